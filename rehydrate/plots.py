"""Figures, drawn from views alone. They display themselves in a notebook."""

import io
import math
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from rehydrate.terminal.screen import with_cards
from rehydrate_games.parts.cards import Card, Cards
from rehydrate_games.parts.view import Blank, View

if TYPE_CHECKING:
    from rehydrate.analysis import Step

RED, BLACK, BLUE, GOLD, GREY = "#c62828", "#1a1a1a", "#1f5fa8", "#ffe9a8", "#b5b5b5"
INCHES_PER_CARD = 0.46


class _NotebookFigure(Figure):
    """Needs no pyplot, so a script opens no window and a notebook shows it once."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=90)
        return picture.getvalue()


def line_of_play(steps: list["Step"], per_row: int) -> Figure:
    views = [step.state.view(None) for step in steps]
    views.append(steps[-1].state.child(steps[-1].action).view(None))
    cards = [_card_rows(view) for view in views]
    width, height = max(len(row) for rows in cards for row in rows), max(map(len, cards))
    columns, rows = min(per_row, len(views)), math.ceil(len(views) / per_row)
    panel = (max(width * INCHES_PER_CARD, 1.9), height * INCHES_PER_CARD + 0.35)
    figure = _NotebookFigure((columns * panel[0], rows * panel[1]), layout="constrained")
    for index, view in enumerate(views):
        axes = figure.add_subplot(rows, columns, index + 1, aspect="equal")
        title, touched = view.prompt, Cards()
        if index < len(steps):
            title = f"{index + 1}. {steps[index].label}"
            touched = next(move.cards for move in view.moves if move.action == steps[index].action)
        _draw_cards(axes, cards[index], touched)
        axes.set_title(with_cards(title).plain, fontsize=10, parse_math=False)
        axes.set(xlim=(-0.6, width - 0.4), ylim=(height - 0.4, -0.6))
        axes.set_axis_off()
    return figure


def _card_rows(view: View) -> list[tuple[Card | Blank, ...]]:
    return [row for zone in view.zones for row in zone.rows]


def _draw_cards(axes: Axes, rows: list[tuple[Card | Blank, ...]], touched: Cards) -> None:
    places = {}
    for y, row in enumerate(rows):
        for x, card in enumerate(row):
            if not isinstance(card, Card):
                axes.plot(x, y, ".", color=GREY, markersize=3)
                continue
            places[card] = (x, y)
            fill = GOLD if card in touched else "white"
            corner = (x - 0.33, y - 0.33)
            axes.add_patch(FancyBboxPatch(corner, 0.66, 0.66, "round,pad=0.1", fc=fill, ec=GREY))
            ink = RED if card.is_red else BLACK
            axes.text(x, y, card.pretty, color=ink, ha="center", va="center", fontsize=9, zorder=5)
    if len(touched) == 2:
        arrow = {"arrowstyle": "-|>", "color": BLUE, "connectionstyle": "arc3,rad=0.35"}
        ends = {"shrinkA": 8, "shrinkB": 8, "linewidth": 1.6}
        axes.annotate("", places[touched[1]], places[touched[0]], arrowprops=arrow | ends)


def bars(values: dict[str, float]) -> Figure:
    figure = _NotebookFigure((6, 0.9 + 0.24 * len(values)), layout="constrained")
    axes = figure.add_subplot()
    colours = [BLUE if value >= 0 else RED for value in values.values()]
    drawn = axes.barh(range(len(values)), list(values.values()), color=colours)
    axes.bar_label(drawn, fmt="%+.3g", padding=3, fontsize=9)
    labels = [with_cards(label).plain for label in values]
    axes.set_yticks(range(len(values)), labels, parse_math=False)
    axes.axvline(0, color=BLACK, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.12, y=0.01)
    axes.invert_yaxis()
    axes.set_xlabel("Value to the player who moves")
    axes.spines[["top", "right"]].set_visible(False)
    return figure
