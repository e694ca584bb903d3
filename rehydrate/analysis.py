"""Reading and drawing what a table shows."""

import math
from typing import TYPE_CHECKING, NamedTuple

import pyspiel

from rehydrate.extras import require
from rehydrate_games.parts.errors import RehydrateError
from rehydrate_games.parts.game import CardGame
from rehydrate_solvers.tables.table import StrategyTable

if TYPE_CHECKING:
    import networkx
    from matplotlib.figure import Figure

__all__ = ["Step", "best_line", "game_graph", "move_values", "plot_line", "plot_move_values"]


class Step(NamedTuple):
    state: pyspiel.State  # before the move
    player: int
    action: int
    label: str


def best_line(table: StrategyTable) -> list[Step]:
    """The table's likeliest moves from its root, until the end or the next chance event."""
    state, steps = table.root(), []
    while (player := state.current_player()) >= 0:
        if (row := table.stored_row(state, player)) is None:
            break
        action = row.actions[row.probabilities.index(max(row.probabilities))]
        steps.append(Step(state, player, action, state.action_to_string(player, action)))
        state = state.child(action)
    return steps


def move_values(table: StrategyTable, state: pyspiel.State | None = None) -> dict[str, float]:
    """The stored value of each move to the player who makes it, best first. Default: the root."""
    state = table.root() if state is None else state
    player = state.current_player()
    row = table.stored_row(state, player) if player >= 0 else None
    if row is None:
        raise RehydrateError("The table stores no row for this state. Ask a bot's advise instead.")
    moves = [move for move in zip(row.labels, row.values, strict=True) if not math.isnan(move[1])]
    return dict(sorted(moves, key=lambda move: -move[1]))


def plot_line(steps: list[Step], per_row: int = 5) -> "Figure":
    """One picture of the cards for each step, with the move marked, and one of the end."""
    require("matplotlib", extra="notebooks")
    from rehydrate import plots

    if not steps or not isinstance(steps[0].state.get_game(), CardGame):
        raise RehydrateError("There is nothing to draw: give a line of play from a rehydrate game.")
    return plots.line_of_play(steps, per_row)


def plot_move_values(table: StrategyTable, state: pyspiel.State | None = None) -> "Figure":
    require("matplotlib", extra="notebooks")
    from rehydrate import plots

    return plots.bars(move_values(table, state))


def game_graph(source: StrategyTable | pyspiel.Game | str) -> "networkx.MultiDiGraph[str]":
    """The game as a graph, with a table's probabilities on its edges. See docs/formats.md."""
    from rehydrate.exporting.graph import graph_of

    return graph_of(source)
