"""Games without turns. Chance picks who acts next, by the speeds of the players who are awake.

That is the order of events if reaction times are independent and exponential. A player who waits
sleeps until somebody moves. Every move is one step, and wakes everyone.
"""

import dataclasses
import functools
from typing import TypeVar

from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.chance_events import ChanceRules
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rules import Determinization, Determinizer
from rehydrate_games.parts.scoring import RETURNS
from rehydrate_games.parts.seats import CHANCE, NOBODY, only, sees
from rehydrate_games.parts.settings import Settings, one_of, whole_number
from rehydrate_games.parts.view import Fact
from rehydrate_games.parts.words import joined, says

WAIT = 0  # the same action in every such game


@dataclasses.dataclass(frozen=True)
class RealTimeSettings(Settings):
    """Add a `speed2` and so on for each further seat."""

    speed0: int = whole_number(1, 1)
    speed1: int = whole_number(1, 1)
    max_steps: int = whole_number(200, 1)
    unfinished: str = one_of("lead", "draw")

    @property
    def goal(self) -> int:
        """The standing that wins."""
        raise NotImplementedError

    @functools.cached_property
    def speeds(self) -> tuple[int, ...]:
        return tuple(getattr(self, f"speed{seat}") for seat in range(self.seats))


T = TypeVar("T", bound=RealTimeSettings)


@functools.lru_cache(maxsize=256)
def _odds_of_acting(speeds: tuple[int, ...], sleepers: int) -> tuple[tuple[int, float], ...]:
    awake = {seat: speed for seat, speed in enumerate(speeds) if not sees(seat, sleepers)}
    return tuple((seat, speed / sum(awake.values())) for seat, speed in awake.items())


class RealTime(ChanceRules[T], HandRules[T]):
    """Call `go_on` once the cards are out, and `end_step` at the end of every move."""

    steps = 0
    sleepers = NOBODY

    # What a game defines, beside `moves` and `label`, which must include WAIT.

    def make_move(self, action: int) -> None:
        """As `play`, for any action but WAIT."""
        raise NotImplementedError

    def standings(self) -> list[int]:
        """How far each player has come, up to the `goal` of the settings."""
        raise NotImplementedError

    def victory(self) -> str:
        """What a winner has done, to follow "Player 0 wins"."""
        raise NotImplementedError

    def measure(self) -> str:
        """What the standings count."""
        raise NotImplementedError

    # What a game may define.

    def wait(self) -> None:
        self.sleepers |= only(self.player)
        self.pick_player()

    def stall(self) -> None:
        """Everyone is asleep."""
        self._end_unfinished("Everyone waits")

    def could_go_on(self) -> bool:
        """Whether these hidden cards fit the public fact that somebody is to move."""
        return max(self.standings()) < self.settings.goal

    # What a game calls.

    def end_step(self) -> None:
        self.steps, self.sleepers = self.steps + 1, NOBODY
        self.go_on()

    def go_on(self) -> None:
        standings = self.standings()
        if max(standings) == self.settings.goal:
            self._end(standings, self._win_in_words(standings, self.victory()))
        elif self.steps == self.settings.max_steps:
            self.hit_limit = True
            self._end_unfinished("The steps have run out")
        else:
            self.pick_player()

    def pick_player(self) -> None:
        awake = _odds_of_acting(self.settings.speeds, self.sleepers)
        if awake:
            self.player = CHANCE if len(awake) > 1 else awake[0][0]
        else:
            self.stall()

    def clock_facts(self) -> list[Fact]:
        left = self.settings.max_steps - self.steps
        asleep = [seat for seat in range(self.settings.seats) if sees(seat, self.sleepers)]
        return [
            Fact("Steps left", left, str(left)),
            Fact("Waiting", self.sleepers, says("{Who}", who=asleep) if asleep else ""),
        ]

    @property
    def is_last_awake(self) -> bool:
        return len(_odds_of_acting(self.settings.speeds, self.sleepers)) == 1

    def or_wait(self) -> str:
        """The end of a prompt."""
        return "or wait, which ends the game" if self.is_last_awake else "or wait"

    # What the rest of rehydrate calls.

    def play(self, action: int) -> None:
        if action == WAIT:
            self.wait()
        else:
            self.make_move(action)

    def odds(self) -> list[tuple[int, float]]:
        return list(_odds_of_acting(self.settings.speeds, self.sleepers))

    def happen(self, outcome: int) -> None:
        self.player = outcome

    def outcome_label(self, outcome: int) -> str:
        return f"player {outcome} is next"

    def wording(self, player: int, action: int) -> str:
        if player == CHANCE:
            return ""  # the move that follows says who was next
        if action == WAIT and type(self).stall is RealTime.stall:
            return "wait, and end the game" + " if nobody else moves" * (not self.is_last_awake)
        return super().wording(player, action)

    def determinizer(self, player: int) -> Determinizer | None:
        if (with_hands := super().determinizer(player)) is None:
            return None

        def determinize(sampler: Sampler) -> Determinization:
            if self.current_player() < 0:
                return with_hands(sampler)._replace(position=None)
            while not (drawn := with_hands(sampler)).position.could_go_on():
                pass
            return drawn

        return determinize

    def _end_unfinished(self, cause: str) -> None:
        standings = self.standings()
        if self.settings.unfinished == "draw" or min(standings) == max(standings):
            self._end([0] * len(standings), f"{cause}. The game is drawn.")
        else:
            counts = ", ".join(map(str, standings))
            stored = self._win_in_words(standings, f"on {self.measure()}: {counts}")
            each = [says("{who} [has|have] {n}", who=seat, n=n) for seat, n in enumerate(standings)]
            why = says("on {what}: {each}", what=self.measure(), each=joined(each, ", "))
            news = self._win_in_words(standings, why)
            self._end(
                standings, says("{cause}. {news}", f"{cause}. {stored}", cause=cause, news=news)
            )

    def _end(self, standings: list[int], news: str) -> None:
        for hand in range(self.hand_count):
            self.expose(hand)
        self.finish(RETURNS[getattr(self.settings, "returns", "win")](standings), news)

    @staticmethod
    def _win_in_words(standings: list[int], why: str) -> str:
        leaders = [seat for seat, standing in enumerate(standings) if standing == max(standings)]
        return says("{Who} [wins|win|share the win] {why}.", who=leaders, why=why)
