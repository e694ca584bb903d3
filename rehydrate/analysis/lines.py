"""Reading moves and lines of play from a table."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.solve import fill_values
from rehydrate_solvers.tables.table import StrategyTable


class Step(NamedTuple):
    state: pyspiel.State  # before the move
    player: int
    action: int
    label: str


@names_wrong_types
def best_line(table: StrategyTable) -> list[Step]:
    """The table's likeliest moves from its root, until the end or the next chance event."""
    return list(likeliest_steps(table))


def likeliest_steps(table: StrategyTable) -> Iterator[Step]:
    """One at a time, since each state holds a copy of its history."""
    state = table.root()
    while (player := state.current_player()) >= 0:
        if (row := table.stored_row(state, player)) is None:
            break
        action = row.actions[row.probabilities.index(max(row.probabilities))]
        yield Step(state, player, action, state.action_to_string(player, action))
        state = state.child(action)


@names_wrong_types
def move_values(table: StrategyTable, state: pyspiel.State | None = None) -> dict[str, float]:
    """The value of each move to the player who makes it, best first. Default: the root.

    Where a finished search's table stores only some of a row's values, the rest are searched.
    """
    state = table.root() if state is None else state
    player = state.current_player()
    row = table.stored_row(state, player) if player >= 0 else None
    if row is None:
        raise RehydrateError("The table stores no row for this state. Ask a bot's advise instead.")
    if table.is_searched and table.header.finished and table.reader is None:
        fill_values(table.game, table.search, bare(state), row, Budget(), "Valuing each move")
    moves = [move for move in zip(row.labels, row.values, strict=True) if not math.isnan(move[1])]
    return dict(sorted(moves, key=lambda move: -move[1]))
