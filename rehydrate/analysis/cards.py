"""Positions drawn as cards, from their views alone."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pyspiel

from rehydrate.analysis.figures import COLOURS, new_figure
from rehydrate.analysis.lines import Step
from rehydrate.text import with_suits
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import Blank, View, Zone
from rehydrate_solvers.request import check_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INCHES_PER_CARD, MARKED, BACK = 0.46, "#ffe9a8", "#c5d5ea"
LONGEST_ROW, WIDEST_INCHES = 9, 8.0  # a row then reads on a phone, and a figure on a page


class _Panel(NamedTuple):
    title: str
    view: View
    marked: Cards = ()


@names_wrong_types
def plot_line(steps: list[Step], per_row: int = 5) -> "Figure":
    """One picture of the cards for each step, with the move marked, and one of the end."""
    _check_drawable([step.state for step in steps])
    panels = []
    for number, step in enumerate(steps, start=1):
        view = step.state.view(None)
        cards = next(move.cards for move in view.moves if move.action == step.action)
        panels.append(_Panel(f"{number}. {step.label}", view, cards))
    end = steps[-1].state.child(steps[-1].action).view(None)
    return _drawn([*panels, _Panel(end.prompt, end)], per_row, named=False)


@names_wrong_types
def plot_states(states: Mapping[str, pyspiel.State], per_row: int = 3) -> "Figure":
    """Each state under its title, with every card face up and each zone named."""
    _check_drawable(list(states.values()))
    panels = [_Panel(title, state.view(None)) for title, state in states.items()]
    return _drawn(panels, per_row, named=True)


def _check_drawable(states: Sequence[pyspiel.State]) -> None:
    if not states or not all(isinstance(state, CardState) for state in states):
        raise RehydrateError("There is nothing to draw: give play from a rehydrate game.")


def _drawn(panels: list[_Panel], per_row: int, named: bool) -> "Figure":
    check_whole("per_row", per_row, least=1, optional=False)
    layouts = [_named_rows(panel.view, named) for panel in panels]
    width = max((len(row) for layout in layouts for _, row in layout), default=1)
    height = max(1, *map(len, layouts))
    margin = 0.17 * max((len(name) for layout in layouts for name, _ in layout), default=0)
    inches = (max((width + margin) * INCHES_PER_CARD, 1.9), height * INCHES_PER_CARD + 0.35)
    columns = min(per_row, len(panels), max(1, int(WIDEST_INCHES / inches[0])))
    rows = math.ceil(len(panels) / columns)
    figure, _ = new_figure(columns * inches[0], rows * inches[1], rows, columns)
    for axes in figure.axes:
        axes.set_axis_off()
    for axes, panel, layout in zip(figure.axes, panels, layouts, strict=False):
        _draw_cards(axes, layout, panel.marked)
        axes.set_title(with_suits(panel.title), fontsize=10, parse_math=False)
        axes.set(xlim=(-0.6 - margin, width - 0.4), ylim=(height - 0.4, -0.6), aspect="equal")
    return figure


_Layout = list[tuple[str, tuple[Card | Blank, ...]]]


def _named_rows(view: View, named: bool) -> _Layout:
    """A zone's name stands by its first row. Only a line of play keeps room for empty zones."""
    zones = [zone for zone in view.zones if not named or any(zone.rows)]
    return [
        (_name_of(zone) if named and len(zones) > 1 and not index else "", row)
        for zone in zones
        for index, row in enumerate(_rows_of(zone))
    ]


def _is_unseen(zone: Zone) -> bool:
    """A pile of which there is nothing to show but its size."""
    return not zone.columns and set(zone.cards) == {Blank.FACE_DOWN}


def _rows_of(zone: Zone) -> list[tuple[Card | Blank, ...]]:
    if _is_unseen(zone):
        return [zone.cards[:1]]
    if zone.columns or len(zone.cards) <= LONGEST_ROW:
        return zone.rows
    rows = math.ceil(len(zone.cards) / LONGEST_ROW)
    return zone._replace(columns=math.ceil(len(zone.cards) / rows)).rows


def _name_of(zone: Zone) -> str:
    name = zone.name if zone.owner is None else f"{zone.name} {zone.owner}"
    return name + f" ({len(zone.cards)})" * _is_unseen(zone)


def _draw_cards(axes: "Axes", layout: _Layout, marked: Cards) -> None:
    from matplotlib.patches import FancyBboxPatch

    places, grey = {}, COLOURS.grey
    for y, (name, row) in enumerate(layout):
        axes.text(-0.6, y, name, ha="right", va="center", fontsize=9, parse_math=False)
        for x, card in enumerate(row):
            if card is Blank.GAP:
                axes.plot(x, y, ".", color=grey, markersize=3)
                continue
            fill = BACK if card is Blank.FACE_DOWN else MARKED if card in marked else "white"
            corner = (x - 0.33, y - 0.33)
            axes.add_patch(FancyBboxPatch(corner, 0.66, 0.66, "round,pad=0.1", fc=fill, ec=grey))
            if isinstance(card, Card):
                places[card], ink = (x, y), COLOURS.red if card.is_red else COLOURS.black
                axes.text(x, y, card.pretty, color=ink, ha="center", va="center", size=9, zorder=5)
    if len(marked) == 2 and set(marked) <= places.keys():
        arrow = {"arrowstyle": "-|>", "color": COLOURS.blue, "connectionstyle": "arc3,rad=0.35"}
        ends = {"shrinkA": 8, "shrinkB": 8, "linewidth": 1.6}
        axes.annotate("", places[marked[1]], places[marked[0]], arrowprops=arrow | ends)
