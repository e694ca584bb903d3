"""A best response to a bot in the real game: exact against our own, else to a model of it."""

from collections.abc import Callable, Iterator

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Result
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.liar import kernel
from rehydrate_solvers.specialists.liar.interview import Interview
from rehydrate_solvers.specialists.liar.kernel import NOWHERE, Play, Task
from rehydrate_solvers.specialists.liar.positions import RESPONSE, RESPONSE_ARRAYS, Advice
from rehydrate_solvers.specialists.liar.strategy import ARRAYS, Strategy
from rehydrate_solvers.specialists.liar.walker import ADVICE, Notes, Walked, Walker, pure_play
from rehydrate_solvers.specialists.protocol import Leak, Opponent, Response
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.table import StrategyTable

SEATS = (0, 1)
NEAR_TIE = 0.003  # against a model, a move that gains less than this leaves the advice as it is
EXPLORING = 0.2  # how often a survey's player moves at random
RAREST = 1e-7  # of games: a line that a survey leaves out
FIRST_QUESTIONS, MOST_QUESTIONS = 200, 15_000  # in a round
UNTIMED_QUESTIONS = 100_000  # in all, if the budget has no limit
NOTED_AT_FIRST = 13  # moves deep. To note all of the uncut tree would take gigabytes.
LEAST_LEAK = 5e-4
SURE_OF_PACE = 0.2  # of the budget: when a walk's pace tells whether it will end in time

# For each kind of decision: where it is, and the deed that is counted.
PLACES = {
    kernel.PLAIN_LIE: ("When an answer cannot be true", "challenges"),
    kernel.VERDICTS: ("When an answer may be true", "challenges"),
    kernel.ANSWERS: ("While it has a lie left", "lies"),
    kernel.KNOWN_CARD: ("When only one card can be the hidden one", "names a card"),
    kernel.TURNS: ("When the hidden card is in doubt", "guesses"),
}
POOR_CHOICES = {
    kernel.VERDICTS: "it challenges the wrong ones",
    kernel.ANSWERS: "it picks the wrong moments and numbers for it",
    kernel.KNOWN_CARD: "it names another",
    kernel.TURNS: "it picks poor questions or guesses",
}


class TooSlow(Exception):
    """The exact walks will not end within the budget."""


class Responder:
    def __init__(self, table: StrategyTable, budget: Budget) -> None:
        self.game, self.table, self.budget = table.game, table, budget
        self.strategy = Strategy(table.extras)
        self.walker = Walker(self.game.settings, self.strategy)
        budget.report("Loading the best response. A new install compiles it, once")
        with budget.apart("compile"):
            self.walker.compile()

    def exactly(self, opponent: Opponent) -> Response | None:
        """Against the bot that plays from this table. None if the budget is too short."""
        bot = ADVICE._replace(slip=float(opponent.slip), temperature=float(opponent.temperature))
        if RESPONSE in self.table.extras and not opponent.slip:
            bot = pure_play(*(self.table.extras[name] for name in RESPONSE_ARRAYS))
        try:
            best = [
                self._walk(ADVICE, bot, Task(seat, 1, moves_to=NOTED_AT_FIRST), self._pace(seat))
                for seat in SEATS
            ]
            usual = self._walk(bot, bot, Task(0), self._pace(2)).value
        except TooSlow:
            return None
        gains = [max(best[0].value - usual, 0.0), max(best[1].value + usual, 0.0)]
        # With the early moves fixed, far fewer sets are reached, and the rest can be noted.
        late = Task(0, free_from=NOTED_AT_FIRST + 1, moves_to=NOWHERE)
        reply = _joined(self._for_seats(_joined(best), bot, late))
        reply = _joined(self._for_seats(reply, bot, Task(0, moves_to=NOWHERE)))
        return self._response("a best response over the whole game", reply, bot, gains)

    def by_asking(self, opponent: Opponent) -> Response:
        """Rounds of questions, each at the sets that the last round's response leads to."""
        budget, advice = self.budget, Advice(self.game.settings, self.strategy)
        interview, reply, model = Interview(self.game, opponent.odds, advice), ADVICE, ADVICE
        questions, total, reserve = FIRST_QUESTIONS, 0, 0.0

        def go_on() -> bool:
            share = max(budget.elapsed / budget.seconds, total / self._most_questions)
            budget.report("Asking the bot", min(share, 1), 1, f"{len(interview.asked):,} positions")
            budget.stop_if_interrupted()
            return budget.elapsed + reserve < budget.seconds and total < self._most_questions

        while go_on():
            began = budget.elapsed
            explorer = reply._replace(slip=EXPLORING, temperature=np.inf)
            surveys = self._for_seats(explorer, model, Task(0, surveys=True, least=RAREST))
            sets = Notes(*map(np.concatenate, zip(*(s.notes for s in surveys), strict=True)))
            surveying = budget.elapsed - began
            reserve = max(reserve, 3 * surveying)
            if not (asked := interview.ask(sets, questions, go_on)):
                break
            began, model = budget.elapsed, interview.model()
            task = Task(0, free_from=1, margin=NEAR_TIE, moves_to=NOWHERE)
            reply = _joined(self._for_seats(ADVICE, model, task))
            reserve = 2 * (budget.elapsed - began) + surveying
            questions, total = min(3 * questions, MOST_QUESTIONS), total + asked
        reply = _joined(self._for_seats(reply, model, Task(0, moves_to=NOWHERE)))
        method = f"a best response to its play at {len(interview.asked):,} positions"
        return self._response(method, reply, model, None)

    @property
    def _most_questions(self) -> float:
        return UNTIMED_QUESTIONS if np.isinf(self.budget.seconds) else np.inf

    def _response(self, method: str, reply: Play, bot: Play, gains: list[float] | None) -> Response:
        def table() -> StrategyTable:
            replies = zip(
                RESPONSE_ARRAYS, (reply.keys, reply.actions.astype(np.uint8)), strict=True
            )
            value = self.walker.walk(reply, reply, Task(0), lambda _: None).value
            return Result(
                "response",
                "specialist",
                both_values(self.game, value),
                arrays={name: self.table.extras[name] for name in ARRAYS} | dict(replies),
                evidence={"response": method},
            ).table(Request(self.game), finished=True)

        leaks = sorted(self._leaks(reply, bot), key=lambda leak: -leak.cost)
        return Response(method, table, gains, leaks[:3])

    def _leaks(self, reply: Play, bot: Play) -> Iterator[Leak]:
        """A kind of decision costs what the response would win less, if the advice made it."""

        def against(mended: int) -> tuple[float, np.ndarray]:
            task = Task(0, least=RAREST / 100, tallies=True, mended=mended)
            first, second = self._for_seats(reply, bot, task)
            return (first.value + second.value) / 2, first.tally + second.tally

        won, tally = against(-1)
        for kind, (place, deed) in PLACES.items():
            faced, bold, advised = tally[kind]
            if faced and (cost := won - against(kind)[0]) >= LEAST_LEAK:
                fault = f"it {deed} {bold / faced:.0%} of the time, where the solution's share is "
                fault += f"{advised / faced:.0%}"
                if abs(bold - advised) < 0.1 * advised:
                    fault = POOR_CHOICES.get(kind, fault)
                yield Leak(f"{place}, {fault}.", cost)

    def _for_seats(self, own: Play, other: Play, task: Task) -> list[Walked]:
        return [self._walk(own, other, task._replace(seat=seat)) for seat in SEATS]

    def _walk(
        self, own: Play, other: Play, task: Task, pace: Callable[[float], None] | None = None
    ) -> Walked:
        def on_step(done: float) -> None:
            if pace is None:
                self.budget.report(*self.budget.progress)
            else:
                pace(done)
            self.budget.stop_if_interrupted()

        return self.walker.walk(own, other, task, on_step)

    def _pace(self, walks_done: int) -> Callable[[float], None]:
        def pace(done: float) -> None:
            budget, done = self.budget, (walks_done + done) / 3
            budget.report("Walking the whole game", done, 1)
            if budget.elapsed > max(done, SURE_OF_PACE) * budget.seconds:
                raise TooSlow

        return pace


def _joined(walks: list[Walked]) -> Play:
    """The moves that were noted, for both seats."""
    keys, actions = zip(*((each.notes.key, each.notes.action) for each in walks), strict=True)
    return pure_play(np.concatenate(keys), np.concatenate(actions))
