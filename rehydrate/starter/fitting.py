"""What can be done for a game within the seconds of a notebook, found by trying it."""

import contextlib
import random
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba.core.event
import pyspiel

from rehydrate.analysis.frames import shipped_table
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import load_game
from rehydrate_solvers import tree_size
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.budget import Budget, Stopped, on_one_core
from rehydrate_solvers.deals import with_deal_drawn, without_secret_deal
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job, can_prove
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

SOLVE_SECONDS, TRAINING_SECONDS, ARENA_SECONDS, RANDOM_SECONDS = 8.0, 8.0, 8.0, 2.0  # of CPU time
GRACE_SECONDS = 1.0
MOST_TO_TRY_WALKING = 2_000_000  # histories
COUNTS = (6, 10, 20, 40, 100, 200, 400, 1000)  # round numbers of games
ENOUGH_GAMES, SIMULATIONS, MOVES_TIMED = 40, (4, 16, 64), 6
MATCH_LENGTHS = ("rounds", "lives", "target")


class Solving(NamedTuple):
    table: StrategyTable
    small_form: str | None  # None if the table is of the game itself
    is_shipped: bool = False
    iterations: int | None = None  # if the solve must stop short of its target


class Training(NamedTuple):
    """A network for the game at full size."""

    table: StrategyTable
    iterations: int | None  # None if it ships
    games: int  # that it plays against itself


class Sparring(NamedTuple):
    """The bots against random play."""

    levels: list[str]
    games: int
    simulations: int


class Fit(NamedTuple):
    solving: Solving | None
    played: pyspiel.Game  # the game, or one round of it if a match is too long
    random_games: int
    sparring: Sparring | None
    training: Training | None


class _Clock(numba.core.event.Listener):
    """CPU seconds, less those of compiling, which the notebook will not have to do again."""

    compiling, depth = 0.0, 0

    def __call__(self) -> float:
        return time.process_time() - self.compiling

    def on_start(self, event: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.compiling -= time.process_time()

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.compiling += time.process_time()


class _Trial(Budget):
    """A time limit that also counts the walk of the tree."""

    def __init__(self, clock: _Clock, whole: Budget) -> None:
        super().__init__(on_progress=whole.on_progress)
        self._cpu, self._deadline = clock, clock() + SOLVE_SECONDS

    @property
    def spent(self) -> bool:
        return self.interrupted or self._cpu() > self._deadline

    def stop_if_interrupted(self) -> None:
        if self.spent:
            raise Stopped

    def report(self, *progress: Any, **named: Any) -> None:
        """A walk only reports. A solver is given a moment to return what it has."""
        if self._cpu() > self._deadline + GRACE_SECONDS:
            raise Stopped
        super().report(*progress, **named)


def fit(game: pyspiel.Game, budget: Budget) -> Fit:
    with numba.core.event.install_listener("numba:compiler_lock", _Clock()) as clock, on_one_core():
        solving = _solving(game, clock, budget)
        budget.report("Timing the bots")
        for played in _shortened(game):
            began = clock()
            length, turns = random_turns(without_secret_deal(played)[0])
            seconds = (clock() - began) / 2
            sparring = _sparring(turns, length, seconds, clock)
            if sparring is not None and sparring.games >= ENOUGH_GAMES:
                break
        is_whole = solving is not None and solving.small_form is None
        training = None if is_whole else _training(game, played, clock, budget)
    return Fit(solving, played, _count(RANDOM_SECONDS, seconds) or 2, sparring, training)


def _training(
    game: pyspiel.Game, played: pyspiel.Game, clock: _Clock, budget: Budget
) -> Training | None:
    """None unless it clearly beats random play, since its habits would otherwise mean nothing."""
    table = iterations = None
    with contextlib.suppress(RehydrateError):
        table = shipped_table(game)
    if table is None or table.method != "self-play":
        request = Request(played, method="self-play", seconds=TRAINING_SECONDS)
        try:
            table = Job(request, learning := Budget(TRAINING_SECONDS, budget.on_progress)).run()
        except RehydrateError:
            return None
        if learning.interrupted:
            raise KeyboardInterrupt
        iterations = table.header.settings["iterations"]
    par = sum(table.values) / len(table.values)
    if table.header.evidence.get("against_random_95", [par])[0] <= par:
        return None
    state, rng, began = table.game.new_initial_state(), random.Random(0), None
    while not (state := spiel.past_chance(state, rng)).is_terminal():
        mixes = {seat: table.action_probabilities(state, seat) for seat in spiel.movers(state)}
        state = spiel.after(state, {s: spiel.draw(mix.items(), rng) for s, mix in mixes.items()})
        began = began or clock()  # the first answer loads the network
    games = _count(2 * RANDOM_SECONDS, clock() - began) if began else 0
    return Training(table, iterations, games) if games else None


def _solving(game: pyspiel.Game, clock: _Clock, budget: Budget) -> Solving | None:
    for form in (None, *_small_forms(game)):
        with contextlib.suppress(RehydrateError):
            tried = game if form is None else load_game(form)
            with contextlib.suppress(RehydrateError):
                if (shipped := shipped_table(tried)).method != "self-play":
                    return Solving(shipped, form, is_shipped=True)
            if _is_worth_trying(tried):
                trial = _Trial(clock, budget)
                table = Job(Request(tried), trial).prove()
                if trial.interrupted:
                    raise KeyboardInterrupt
                if not trial.spent and table.status != "estimated":
                    return Solving(table, form)
                if table.convergence and table.specialist is None:
                    return Solving(table, form, iterations=max(1, table.convergence[-1][0]))
    return None


def _small_forms(game: pyspiel.Game) -> list[str]:
    """With the game's own house rules, and failing that without."""
    if not isinstance(game, CardGame):
        return []
    name, usual = game.about.name, type(game)().get_parameters()
    fixed = {"deal", "opening", *(item.partition("=")[0] for item in game.about.small.split(","))}
    kept = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in game.get_parameters().items()
        if value != usual.get(key) and key not in fixed
    ]
    return list(dict.fromkeys([f"{name}({','.join(['small', *kept])})", f"{name}(small)"]))


def _is_worth_trying(game: pyspiel.Game) -> bool:
    spiel.check_supported(game)
    game = with_deal_drawn(game, 0)
    specialist = specialist_for(game)
    if spiel.is_searchable(game) or (specialist is not None and specialist.solves):
        return can_prove(game)
    return not tree_size.exceeds(game.new_initial_state(), MOST_TO_TRY_WALKING)


def _shortened(game: pyspiel.Game) -> Iterator[pyspiel.Game]:
    yield game
    if isinstance(game, CardGame):
        parameters = game.get_parameters()
        key = next((key for key in MATCH_LENGTHS if key in parameters), None)
        if key is not None and parameters[key] not in (0, 1):
            with contextlib.suppress(RehydrateError):
                yield game.with_parameters(**{key: 1})


def random_turns(game: pyspiel.Game) -> tuple[float, list[pyspiel.State]]:
    """The mean number of choices in two random games, and a few states with a choice."""
    rng, count, kept = random.Random(0), 0, list[pyspiel.State]()
    for _ in range(2):
        state = game.new_initial_state()
        while not state.is_terminal():
            if choosers := _choosers(state):
                count += len(choosers)
                kept.append(state)
            state = spiel.random_step(state, rng)
    return count / 2, kept[:: max(1, len(kept) // MOVES_TIMED)]


def _choosers(state: pyspiel.State) -> list[int]:
    return [seat for seat in spiel.movers(state) if len(spiel.actions_of(state, seat)) > 1]


def _sparring(
    turns: list[pyspiel.State], length: float, seconds: float, clock: _Clock
) -> Sparring | None:
    """The largest budget that still allows enough games. None if no bot can play in the time."""
    if not turns or (players := turns[0].num_players()) < 2:
        return None
    try:
        bots = [Bot(turns[0].get_game(), seat, simulations=1) for seat in range(players)]
        began = clock()
        bots[_choosers(turns[0])[0]].step(turns[0])
    except RehydrateError:
        return None
    allowed, chosen = max(ARENA_SECONDS - (clock() - began), ARENA_SECONDS / 2), None
    for bot in bots:
        bot.adviser = bots[_choosers(turns[0])[0]].adviser  # one table serves every seat
    for simulations in SIMULATIONS:
        bots[0].adviser.simulations, began = simulations, clock()
        for state in turns:
            bots[_choosers(state)[0]].step(state)
        each = seconds + (clock() - began) / len(turns) * length / players
        if games := _count(allowed / 2, each, least=ENOUGH_GAMES):
            chosen = Sparring(["easy", "best"], min(games, 200), simulations)
            continue
        if chosen is None and (games := _count(allowed, each, least=2 * players)):
            chosen = Sparring(["best"], games, simulations)
        break
    return chosen


def _count(allowed: float, each: float, least: int = 0) -> int:
    return max((n for n in COUNTS if n >= least and n * each <= allowed), default=0)
