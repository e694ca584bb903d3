"""The standard charts. One that takes `axes` draws there, as part of a larger figure."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pyspiel

from rehydrate.analysis.estimates import Estimate
from rehydrate.analysis.figures import COLOURS, new_figure
from rehydrate.analysis.lines import move_values
from rehydrate.text import with_suits
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_solvers.tables.table import StrategyTable

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

INCHES_PER_ROW = 0.26


@names_wrong_types
def plot_move_values(table: StrategyTable, state: pyspiel.State | None = None) -> "Figure":
    """A bar for each move, best first. Default: the root."""
    values = move_values(table, state)
    figure, axes = new_figure(6, 0.9 + INCHES_PER_ROW * len(values))
    colours = [COLOURS.blue if value >= 0 else COLOURS.red for value in values.values()]
    bars = axes.barh(range(len(values)), list(values.values()), color=colours)
    axes.bar_label(bars, fmt="%+.3g", padding=3, fontsize=9)
    axes.set_yticks(range(len(values)), _labels(values), parse_math=False)
    axes.axvline(0, color=COLOURS.black, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.12, y=0.01)
    axes.invert_yaxis()
    axes.set_xlabel("Value to the player who moves")
    return figure


@names_wrong_types
def plot_estimates(
    estimates: Mapping[str, Estimate],
    label: str = "",
    *,
    line: float | None = 0.0,
    percent: bool = False,
    axes: Any = None,
) -> "Figure":
    """A dot and an interval for each estimate: blue above `line`, red below, grey if unclear."""
    figure, axes = _given_or_new(axes, 7, 0.9 + INCHES_PER_ROW * len(estimates))
    for y, (mean, low, high) in enumerate(estimates.values()):
        above, below = line is None or low > line, line is not None and high < line
        colour = COLOURS.blue if above else COLOURS.red if below else COLOURS.grey
        axes.plot([low, high], [y, y], color=colour, linewidth=2)
        axes.plot(mean, y, "o", color=colour, markersize=5)
    if line is not None:
        axes.axvline(line, color=COLOURS.black, linewidth=0.8)
    if percent:
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.set_yticks(range(len(estimates)), _labels(estimates), parse_math=False)
    axes.set(xlabel=label, ylim=(len(estimates) - 0.4, -0.6))
    axes.grid(color="#ececec")
    return figure


def plot_grid(
    frame: "pandas.DataFrame", title: str = "", *, spec: str = ".0%", axes: Any = None
) -> "Figure":
    """A frame as shaded cells, each with its number in the format `spec`.

    Negative numbers are red. A missing number leaves its cell empty, and a zero shows as a dot.
    """
    from matplotlib.colors import LinearSegmentedColormap

    numbers = frame.to_numpy(dtype=float)
    rows, columns = numbers.shape
    figure, axes = _given_or_new(axes, 1.8 + 0.55 * columns, 1.1 + 0.3 * rows)
    largest = np.abs(np.nan_to_num(numbers)).max(initial=0) or 1.0
    shades = LinearSegmentedColormap.from_list("", [COLOURS.red, "#f7f7f7", COLOURS.blue])
    axes.imshow(numbers, cmap=shades, vmin=-largest, vmax=largest, aspect="auto")
    for y, x in np.argwhere(~np.isnan(numbers)):
        number = numbers[y, x]
        ink = "white" if abs(number) > 0.6 * largest else COLOURS.black
        text = format(number, spec) if abs(number) > 1e-9 * largest else "·"
        axes.text(x, y, text, color=ink, ha="center", va="center", fontsize=8)
    axes.set_xticks(range(columns), _labels(frame.columns), parse_math=False)
    axes.set_yticks(range(rows), _labels(frame.index), parse_math=False)
    axes.set(title=title, xlabel=frame.columns.name or "", ylabel=frame.index.name or "")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


@names_wrong_types
def plot_convergence(tables: Mapping[str, StrategyTable], *, axes: Any = None) -> "Figure":
    """Exploitability by iteration, with a line for each named CFR table."""
    figure, axes = _given_or_new(axes, 7, 3.6)
    for name, table in tables.items():
        if not table.convergence:
            raise RehydrateError(f"{name} has no iterations to draw. Solve it with a CFR method.")
        axes.loglog(*zip(*table.convergence, strict=True), label=name)
    axes.set(xlabel="Iterations", ylabel="Exploitability")
    axes.grid(color="#ececec")
    axes.legend(frameon=False)
    return figure


def _given_or_new(axes: Any, width: float, height: float) -> "tuple[Figure, Any]":
    return new_figure(width, height) if axes is None else (axes.figure, axes)


def _labels(names: Iterable[object]) -> list[str]:
    return [with_suits(str(name)) for name in names]
