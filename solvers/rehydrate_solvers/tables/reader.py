"""What answers for a table that holds arrays of its own in place of rows."""

import abc
from collections.abc import Iterable
from typing import NamedTuple

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.verdict import Verdict


class Answer(NamedTuple):
    row: Row  # lists every legal action, in rising order
    status: Status


class Reader(abc.ABC):
    """A table's `keys` name its reader in `plugins.READERS`.

    One is made whenever a table is opened, so that must be quick. It raises ValueError or KeyError
    if the table's `extras` do not fit.
    """

    takes_after = False  # whether such a table can start in mid-game
    can_go_on = False  # whether a solver can take a finished one further
    is_played_as_it_is = False  # a search on top would undo what it is for

    @abc.abstractmethod
    def answer(self, position: State, player: int, budget: Budget) -> Answer | None:
        """How to play here, from what the player can see. None leaves it to the general bots.

        It takes ten seconds at most, even if the budget has no limit.
        """

    @abc.abstractmethod
    def verify(self, budget: Budget, quick: bool) -> Verdict:
        """Recompute the table's claims. The caller compares the verdict with the header."""

    def rows(self) -> Iterable[Row]:
        """What an export of the table lists."""
        return ()
