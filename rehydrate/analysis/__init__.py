"""Tables as frames, graphs and plots. docs/python.md lists these names.

pandas, matplotlib and networkx are imported on first use, so that this import is quick and
needs no extra.
"""

from rehydrate.analysis.cards import plot_line, plot_states
from rehydrate.analysis.charts import plot_convergence, plot_estimates, plot_grid, plot_move_values
from rehydrate.analysis.columns import estimates_in
from rehydrate.analysis.estimates import Estimate, mean_of, share_of
from rehydrate.analysis.figures import COLOURS, new_figure
from rehydrate.analysis.frames import read_result, shipped_table, table_frame
from rehydrate.analysis.graph_drawing import plot_graph
from rehydrate.analysis.graphs import (
    count_lines,
    critical_positions,
    game_graph,
    node_states,
    optimal_subgraph,
    valued_graph,
)
from rehydrate.analysis.lines import Step, best_line, move_values
from rehydrate.analysis.sweep_plot import plot_sweep

__all__ = [
    "COLOURS",
    "Estimate",
    "Step",
    "best_line",
    "count_lines",
    "critical_positions",
    "estimates_in",
    "game_graph",
    "mean_of",
    "move_values",
    "new_figure",
    "node_states",
    "optimal_subgraph",
    "plot_convergence",
    "plot_estimates",
    "plot_graph",
    "plot_grid",
    "plot_line",
    "plot_move_values",
    "plot_states",
    "plot_sweep",
    "read_result",
    "share_of",
    "shipped_table",
    "table_frame",
    "valued_graph",
]
