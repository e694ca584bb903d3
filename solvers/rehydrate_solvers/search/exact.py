"""What every exact search offers, and the table rows that follow from it."""

from typing import Protocol

from rehydrate_solvers.effort import Effort
from rehydrate_solvers.states import State, labels_of
from rehydrate_solvers.tables.rows import Row, row_without_values


class ExactSearch(Protocol):
    """Searches bare positions of one game. Each method may raise Stopped."""

    name: str
    positions: int  # searched so far

    def value(self, position: State, effort: Effort) -> float:
        """Player 0's return under best play by all."""

    def best_action(self, position: State, effort: Effort) -> int:
        """A move that keeps the value: always the same one, whatever was searched before."""

    def value_after(self, position: State, action: int, effort: Effort) -> float:
        """The value of a child, which the value of its parent may help to find."""


def best_move_row(search: ExactSearch, position: State, key: str, effort: Effort) -> Row:
    """A row that plays the best move, with no action values yet."""
    player, best = position.current_player(), search.best_action(position, effort)
    labels = labels_of(position, player)
    return row_without_values(player, key, labels, [float(action == best) for action in labels])
