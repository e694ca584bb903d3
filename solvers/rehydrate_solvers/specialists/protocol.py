"""What a solver that knows one game offers, if an exact search does not describe it."""

import abc

import pyspiel

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.request import Request
from rehydrate_solvers.tables.reader import Reader
from rehydrate_solvers.tables.table import StrategyTable


class Specialist(Reader):
    """Writes and reads tables whose `keys` are "specialist". It may answer with no table, too."""

    name: str  # for reports, under "search" in a header's settings
    solves = True  # false if it can only advise, and `solve` must take a general method
    proves = True  # whether `solve` does better than an estimate
    leaves_small_games = False  # to the general solvers under `auto`, whose tables have `rows`
    keeps_deal_secret = False  # whether `solve` takes a `deal` as cards that chance has dealt

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        self.game, self.table = game, table

    @abc.abstractmethod
    def solve(self, driver: Driver) -> Steps:
        """A solver, as `driver.py` describes it."""

    def has_own_arrays(self, root: pyspiel.State) -> bool:
        """False if from this root `solve` writes a general solver's table."""
        return True

    def solved_unasked(self) -> StrategyTable:
        """For a game so small that a bot need not wait for a stored table."""
        return Driver(Request(self.game), Budget()).table(self.solve)
