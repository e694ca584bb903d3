"""A tournament between named bots: one deal to a task, and the sum of them."""

import contextlib
import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.registry import load_game
from rehydrate_solvers.arena.match import MatchRunner, Sheet, seatings
from rehydrate_solvers.arena.players import BotSpec, ThinkingTime
from rehydrate_solvers.arena.ratings import Pace, Rating, Standing, paces, ratings, standing
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import without_secret_deal
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.support import parallel, spiel

T = TypeVar("T")


class _Outcome(NamedTuple):
    games: int
    standings: list[Standing]
    fault: str | None  # what ended the tournament early
    ratings: list[Rating]
    paces: list[Pace]


class Outcome(_Outcome):
    """Each list has the bots in the order that they were named, or is empty with no games.

    Programs unpack the tuple, so these two are attributes only.
    """

    by_seat: Sequence[list[Standing]] = ()
    table_shares: Sequence[float | None] = ()  # of a table's moves with a choice: those it held


@dataclasses.dataclass(frozen=True)
class Tournament:
    """Bots are given by name, since they do not pickle."""

    game: str | pyspiel.Game
    bots: tuple[str, ...]
    games: int = 100
    seed: int = 0
    thinking: ThinkingTime = dataclasses.field(default_factory=ThinkingTime)
    modules: tuple[str, ...] = ()
    least_simulations: int = 0  # a move, for a baseline that has no simulator

    def run(self, budget: Budget, executor: Executor | None = None) -> Outcome:
        """Returns the deals finished so far after a bot's fault or Ctrl-C."""
        if len(self.bots) < 2:
            raise RehydrateError("Name at least two bots, as in `arena liar best random`.")
        check_whole("games", self.games, least=1, optional=False)
        check_whole("seed", self.seed, least=0, optional=False)
        game, least = load_game(self.game), self.least_simulations
        specs = [dataclasses.replace(BotSpec.named(n), least_simulations=least) for n in self.bots]
        per_deal = len(seatings(game.num_players(), len(specs)))
        set_up = functools.partial(
            _set_up, parallel.portable(game), specs, self.thinking, self.seed
        )
        _runner(game, specs, self.thinking, self.seed)  # refuses a mistake before work starts
        sheets, fault = play_deals(
            set_up, specs, self.modules, self.games, per_deal, budget, executor
        )
        if not sheets:
            return Outcome(0, [], fault, [], [])
        means = np.array([sheet.means for sheet in sheets]).T
        limits = (game.min_utility(), game.max_utility())
        outcome = Outcome(
            len(sheets) * per_deal,
            [standing(name, own, limits) for name, own in zip(self.bots, means, strict=True)],
            fault,
            ratings(np.array([sheet.wins for sheet in sheets])),
            paces(sheets),
        )
        by_seat = np.transpose([sheet.by_seat for sheet in sheets], (1, 2, 0))
        outcome.by_seat = [
            [standing(name, deals, limits) for deals in seats]
            for name, seats in zip(self.bots, by_seat, strict=True)
        ]
        work = np.sum([sheet.work for sheet in sheets], axis=0).tolist()
        outcome.table_shares = [
            stored / moves if spec.kind == "table" and moves else None
            for spec, (moves, *_, stored) in zip(specs, work, strict=True)
        ]
        return outcome


def play_deals(
    set_up: Callable[[], Callable[[int], T]],
    specs: Sequence[BotSpec],
    modules: Sequence[str],
    games: int,
    per_deal: int,
    budget: Budget,
    executor: Executor | None,
) -> tuple[list[T], str | None]:
    """The results of the deals in order, and the fault that cut them short, if one did."""
    task = parallel.Task(set_up, [*modules, *(name for spec in specs for name in spec.modules)])
    deals, results = math.ceil(games / per_deal), list[T]()
    coming = parallel.in_order(executor, task, deals, budget)
    with budget.noting_interrupts(), contextlib.closing(coming):
        budget.report("Playing", 0, deals)
        try:
            for result in coming:
                results.append(result)
                budget.report("Playing", len(results), deals, f"{len(results) * per_deal:,} games")
        except parallel.WorkerLost as error:
            suspects = " or ".join(quoted(spec.name) for spec in specs if spec.modules)
            return results, f"{error} The likely cause is {suspects}." if suspects else str(error)
        except RehydrateError as error:
            return results, str(error)
    return results, None


def _runner(
    name: str | pyspiel.Game, specs: list[BotSpec], thinking: ThinkingTime, seed: int
) -> MatchRunner:
    game, secret = without_secret_deal(load_game(name))
    spiel.check_supported(game)
    return MatchRunner(game, secret, [spec.maker(game, thinking) for spec in specs], seed)


def _set_up(
    name: str | pyspiel.Game, specs: list[BotSpec], thinking: ThinkingTime, seed: int
) -> Callable[[int], Sheet]:
    return _runner(name, specs, thinking, seed).warmed_up().play_deal
