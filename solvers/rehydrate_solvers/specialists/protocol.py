"""What a solver that knows one game offers, if an exact search does not describe it."""

import abc
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyspiel

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.request import Request
from rehydrate_solvers.tables.reader import Reader
from rehydrate_solvers.tables.table import StrategyTable


class Opponent(NamedTuple):
    """A bot, as far as a best response may know it."""

    # The probability of each legal action of this player. A bot that only moves gives one sample.
    odds: Callable[[pyspiel.State, int], list[float]]
    table: StrategyTable | None = None  # if it is our own bot, and plays from this table
    slip: float = 0.0  # of that bot's level, as in `bots.levels.Level`
    temperature: float = 0.0


class Leak(NamedTuple):
    """A way in which a bot loses to a response."""

    words: str  # a sentence that names the place, what the bot does, and what would be better
    cost: float  # to the bot, for each game


class Response(NamedTuple):
    """A counter-strategy for every seat."""

    method: str  # in words, for the report
    table: Callable[[], StrategyTable]  # made only if someone needs it
    by_seat: list[float] | None = None  # exact gains. With none, it is scored on fresh deals.
    leaks: Sequence[Leak] = ()  # the worst first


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

    def best_response(self, opponent: Opponent, budget: Budget, exact: bool) -> Response | None:
        """None leaves it to the general learner. `exact` says whether gains may be proved.

        A response that is not exact must be ready when the budget is spent.
        """
        return None

    def has_own_arrays(self, root: pyspiel.State) -> bool:
        """False if from this root `solve` writes a general solver's table."""
        return True

    def solved_unasked(self) -> StrategyTable:
        """For a game so small that a bot need not wait for a stored table."""
        return Driver(Request(self.game), Budget()).table(self.solve)
