"""A sweep as one narrow figure, with a panel for each measure and a row for each setting."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rehydrate.analysis.charts import INCHES_PER_ROW, plot_estimates
from rehydrate.analysis.estimates import Estimate
from rehydrate.analysis.figures import COLOURS, new_figure
from rehydrate.experiments.sweep import Sweep
from rehydrate.experiments.sweep_rows import Row, interval_in, returns_in
from rehydrate.extras import require
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import short_name
from rehydrate_solvers.support.atomic_write import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH, LETTERS_A_LINE, INCHES_PER_SEAT, INCHES_PER_LINE, DOTS_PER_INCH = 5.0, 22, 0.11, 0.18, 150
PANELS = {"turns": "Turns", "draws": "Draws", "cut_off": "Cut off by a limit"}
FORMATS = (".png", ".svg", ".pdf")


@names_wrong_types
def plot_sweep(swept: Sweep) -> "Figure":
    """Returns, length, draws and limits, with 95% intervals. What is always 0 is left out."""
    if not (rows := swept.rows):
        raise RehydrateError("This sweep has no row to draw. Let it run for longer.")
    labels = [_wrapped(row["setting"]) for row in rows]
    panels = [name for name in PANELS if any(row[name] for row in rows)]
    seats, lines = max(row["seats"] for row in rows), max(label.count("\n") + 1 for label in labels)
    row_height = max(INCHES_PER_ROW, INCHES_PER_LINE * lines + 0.04)
    heights = [max(row_height, INCHES_PER_SEAT * (seats + 1)), *[row_height] * len(panels)]
    height = len(rows) * sum(heights) + 0.65 * len(heights) + 0.7
    figure, axes = new_figure(WIDTH, height, len(heights), height_ratios=heights, squeeze=False)
    _draw_returns(axes[0, 0], rows, labels, seats)
    for name, panel in zip(panels, axes[1:, 0], strict=True):
        estimates = {
            label: Estimate(*interval_in(row, name))
            for label, row in zip(labels, rows, strict=True)
        }
        plot_estimates(estimates, line=None, percent=name != "turns", axes=panel)
        panel.set_title(PANELS[name], loc="left", fontsize=11)
        panel.set_xlim(left=0)
    title = textwrap.shorten(printable(short_name(swept.game)), 50, placeholder="...")
    figure.suptitle(title, fontweight="bold", parse_math=False)
    figure.legend(loc="outside lower center", ncols=min(seats, 4), frameon=False, columnspacing=1)
    return figure


def _wrapped(setting: str) -> str:
    return "\n".join(textwrap.fill(part, LETTERS_A_LINE) for part in printable(setting).split(", "))


def _draw_returns(axes: Any, rows: list[Row], labels: list[str], seats: int) -> None:
    for seat in range(seats):
        colour, marker = COLOURS[seat % len(COLOURS)], "os^Dv"[seat % 5]
        axes.plot([], [], marker, color=colour, label=f"seat {seat}")
        for place, row in enumerate(rows):
            for mean, low, high in returns_in(row)[seat : seat + 1]:
                y = place + (seat - (row["seats"] - 1) / 2) / (seats + 1)
                axes.plot([low, high], [y, y], color=colour, linewidth=2)
                axes.plot(mean, y, marker, color=colour, markersize=5)
    for place in range(1, len(rows), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#f4f4f4", zorder=0)
    axes.axvline(0, color=COLOURS.black, linewidth=0.8)
    axes.set_yticks(range(len(rows)), labels, parse_math=False)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_title("Return", loc="left", fontsize=11)
    axes.grid(axis="x", color="#ececec")


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise RehydrateError(f"Cannot draw {path}. End its name with one of {', '.join(FORMATS)}.")
    require("matplotlib", extra="notebooks")
    check_writable(path)


def save_picture(swept: Sweep, path: Path) -> None:
    with replacing(path) as temporary:
        plot_sweep(swept).savefig(temporary, format=path.suffix[1:].lower(), dpi=DOTS_PER_INCH)
