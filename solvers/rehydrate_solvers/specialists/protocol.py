"""What a solver that knows one game offers, if an exact search does not describe it."""

import abc
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import pyspiel

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.verdict import Verdict

if TYPE_CHECKING:
    from rehydrate_solvers.tables.table import StrategyTable

Checkpoint = Callable[["StrategyTable"], object]


class Answer(NamedTuple):
    row: Row  # lists every legal action, in rising order
    status: Status


class Specialist(abc.ABC):
    """Writes and reads tables whose `keys` are "specialist" and whose own arrays are `extras`.

    Given a table whose arrays do not fit, the constructor raises ValueError or KeyError.
    It runs whenever a table is opened, so it must be quick.
    """

    name: str  # for reports, under "search" in a header's settings
    solves = True  # false if it can only advise, and `solve` must take a general method
    proves = True  # whether `solve` does better than an estimate
    leaves_small_games = False  # to the general solvers under `auto`, whose tables have `rows`
    takes_after = False  # whether `solve` can start in mid-game
    keeps_deal_secret = False  # whether `solve` takes a `deal` as cards that chance has dealt

    def __init__(self, game: CardGame, table: "StrategyTable | None") -> None:
        self.game, self.table = game, table

    @abc.abstractmethod
    def solve(
        self,
        request: Request,
        root: pyspiel.State,
        budget: Budget,
        earlier: "StrategyTable | None",
        checkpoint: Checkpoint | None,
    ) -> "StrategyTable":
        """Once `effort` is spent, return an unfinished table for `earlier`, or raise Stopped."""

    @abc.abstractmethod
    def answer(self, position: State, player: int, budget: Budget) -> Answer | None:
        """How to play here, from what the player can see. None leaves it to the general bots.

        There may be no table. It takes ten seconds at most, even if `effort` has no limit.
        """

    @abc.abstractmethod
    def verify(self, budget: Budget, quick: bool) -> Verdict:
        """Recompute the table's claims. The caller compares the verdict with the header."""

    def has_own_arrays(self, root: pyspiel.State) -> bool:
        """False if from this root `solve` writes a general solver's table."""
        return True

    def rows(self) -> Iterable[Row]:
        """What an export of the table lists."""
        return () if self.table is None else self.table.rows
