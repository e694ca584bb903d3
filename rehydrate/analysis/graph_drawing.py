"""A game graph drawn from left to right. All lengths are in inches."""

import itertools
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import pyspiel

from rehydrate.analysis.figures import COLOURS, new_figure
from rehydrate.analysis.graphs import Graph, checked, in_order
from rehydrate.analysis.layering import Layout, Node, lay_out
from rehydrate.text import with_suits
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import Blank

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.path import Path

MOST_MOVES, MOST_INCHES, PAGE = 400, 30, 10
FONT_SIZE, LETTER, LINE, CARD = 8, 0.068, 0.15, 0.25
DOT, PADDING, GAP, BEND, MARGIN, KEY = 0.11, 0.07, 0.06, 0.2, 0.1, (6.5, 0.35)
PALE = {1: "#cfe0f5", 0: "#e8e8e8", -1: "#f8d3d3"}  # by the sign of the value
BOLD = {1: COLOURS.blue, 0: COLOURS.grey, -1: COLOURS.red}
TEXT = dict[str, Any](ha="center", va="center_baseline", size=FONT_SIZE, parse_math=False)

_Span = tuple[float, float]  # the left and right of a column
_Stop = tuple[_Span, float]  # and the height at which a line passes it


class _End(NamedTuple):
    """An end as one move reaches it. Lines from everywhere to one box would cross all the rest."""

    move: int


class _Box(NamedTuple):
    caption: str  # with none, the box is a dot
    board: list[tuple[Card | Blank, ...]]
    fill: str
    is_end: bool

    @property
    def width(self) -> float:
        contents = max([LETTER * len(self.caption), *(CARD * len(row) for row in self.board)])
        return contents + PADDING if self.caption else DOT

    @property
    def height(self) -> float:
        return LINE * (1 + len(self.board)) + PADDING / 2 if self.caption else DOT


@names_wrong_types
def plot_graph(
    graph: Graph,
    states: Mapping[str, pyspiel.State] | None = None,
    *,
    marked: Collection[str] = (),
    labels: bool = True,
) -> "Figure":
    """A small game graph, or part of one, coloured by value if it has values.

    Args:
        graph: from `game_graph`, `valued_graph` or `optimal_subgraph`.
        states: from `node_states`. These nodes show their cards.
        marked: nodes to ring in gold, such as the critical positions.
        labels: with False, positions are dots and moves are bare lines.
    """
    graph = checked(graph)
    _check_fits(graph.number_of_edges() <= MOST_MOVES and len(graph) <= MOST_MOVES + 1, graph)
    boxes, edges = _boxes_and_edges(graph, states or {}, labels)
    moves = [move for *_, move in graph.edges(data=True)]
    words = [_move_in_words(move) if labels else "" for move in moves]
    heights = {node: box.height + (GAP if labels else GAP / 2) for node, box in boxes.items()}
    layout = lay_out(heights, edges, LINE if labels else GAP, GAP)
    widths = {node: box.width for node, box in boxes.items()}
    widths |= {route[1]: LETTER * len(w) for route, w in zip(layout.routes, words, strict=True)}
    spans = _column_spans(layout, widths)
    height = max(y + heights.get(node, LINE) / 2 for node, y in layout.y.items())
    _check_fits(max(spans[-1][1], height) <= MOST_INCHES, graph)

    figure, axes = _canvas(spans[-1][1], height)
    for route, move, text in zip(layout.routes, moves, words, strict=True):
        _draw_move(axes, [(spans[layout.column[n]], layout.y[n]) for n in route], move, text)
    for node, box in boxes.items():
        _draw_box(axes, sum(spans[layout.column[node]]) / 2, layout.y[node], box, node in marked)
    _draw_key(figure, boxes.values(), moves)
    return figure


def _check_fits(fits: bool, graph: Graph) -> None:
    if not fits:
        raise RehydrateError(
            f"A graph of {len(graph):,} nodes and {graph.number_of_edges():,} moves is too large "
            "to read. Draw its optimal_subgraph or another part, or with labels=False."
        )


def _boxes_and_edges(
    graph: Graph, states: Mapping[str, pyspiel.State], labels: bool
) -> tuple[dict[Node, _Box], list[tuple[Node, Node]]]:
    nodes, boxes, edges = graph.nodes, dict[Node, _Box](), list[tuple[Node, Node]]()
    for node in in_order(graph):
        if nodes[node]["kind"] != "end" or not graph.in_degree[node]:
            boxes[node] = _box(nodes[node], states.get(node), labels)
    for index, (source, target) in enumerate(graph.edges()):
        if target not in boxes:
            boxes[_End(index)] = _box(nodes[target], None, labels)
        edges.append((source, target if target in boxes else _End(index)))
    return boxes, edges


def _box(data: dict[str, Any], state: pyspiel.State | None, labels: bool) -> _Box:
    is_end, value = data["kind"] == "end", data.get("value", data.get("return0"))
    value = None if value is None else round(value, 9)
    shades = PALE if labels else BOLD
    fill = "white" if value is None else shades[(value > 0) - (value < 0)]
    if not labels:
        return _Box("", [], fill, is_end)
    mover = "" if is_end else "chance" if data["kind"] == "chance" else f"P{data['player']}"
    worth = "" if value is None else f"{value:+.3g}" if value else "0"
    return _Box(": ".join(filter(None, [mover, worth])), _board(state), fill, is_end)


def _board(state: pyspiel.State | None) -> list[tuple[Card | Blank, ...]]:
    if state is None:
        return []
    if not isinstance(state, CardState):
        raise RehydrateError("Only a rehydrate game has cards to draw. Leave out the states.")
    zones = [zone for zone in state.view(None).zones if not zone.is_left_out]
    return [row for zone in zones for row in zone.rows or [(Blank.GAP,)]]


def _move_in_words(move: dict[str, Any]) -> str:
    shows_odds = "probability" in move and "loss" not in move
    return with_suits(move["label"]) + (f" ({move['probability']:.0%})" if shows_odds else "")


def _is_faint(move: dict[str, Any]) -> bool:
    return bool(move["loss"] if "loss" in move else move.get("probability", 1) < 0.005)


def _column_spans(layout: Layout, widths: dict[Node, float]) -> list[_Span]:
    widest = [0.0] * (max(layout.column.values()) + 1)
    for node, width in widths.items():
        widest[layout.column[node]] = max(widest[layout.column[node]], width)
    # Steep lines are hard to tell apart, so a narrow graph spreads out over the page.
    bend = max(BEND, min(3 * BEND, (PAGE - sum(widest)) / len(widest)))
    lefts = itertools.accumulate((width + bend for width in widest), initial=0.0)
    return [(left, left + width) for left, width in zip(lefts, widest, strict=False)]


def _canvas(width: float, height: float) -> "tuple[Figure, Axes]":
    """Axes whose unit is the inch, with room below for the key."""
    side = max(MARGIN, (KEY[0] - width) / 2)
    figure, axes = new_figure(width + 2 * side, height + MARGIN + KEY[1])
    figure.set_layout_engine("none")
    axes.set(position=(0, 0, 1, 1), xlim=(-side, width + side), ylim=(height + KEY[1], -MARGIN))
    axes.set_axis_off()
    return figure, axes


def _line_style(faint: bool) -> dict[str, Any]:
    return {"color": "#b5b5b5", "lw": 0.8} if faint else {"color": COLOURS.black, "lw": 1.3}


def _curve(stops: list[_Stop]) -> "Path":
    """Level through each column, and curved between them, so that it runs over nothing."""
    from matplotlib.path import Path

    points, codes = [(sum(stops[0][0]) / 2, stops[0][1])], [Path.MOVETO]
    for ((_, right), y), ((left, _), next_y) in itertools.pairwise(stops):
        middle = (right + left) / 2
        points += [(right, y), (middle, y), (middle, next_y), (left, next_y)]
        codes += [Path.LINETO, *[Path.CURVE4] * 3]
    return Path([*points, (sum(stops[-1][0]) / 2, stops[-1][1])], [*codes, Path.LINETO])


def _draw_move(axes: "Axes", stops: list[_Stop], move: dict[str, Any], text: str) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    path = _curve(stops) if text else Path([(sum(span) / 2, y) for span, y in stops])
    faint = _is_faint(move)
    axes.add_artist(PathPatch(path, fill=False, zorder=1 if faint else 2, **_line_style(faint)))
    if text:
        ink, backing = "#707070" if faint else COLOURS.black, {"fc": "w", "lw": 0, "pad": 0.5}
        axes.text(sum(stops[1][0]) / 2, stops[1][1], text, color=ink, bbox=backing, **TEXT)


def _draw_box(axes: "Axes", x: float, y: float, box: _Box, marked: bool) -> None:
    from matplotlib.patches import FancyBboxPatch

    top, shape = y - box.height / 2, f"round,pad=0,rounding_size={0 if box.is_end else DOT / 2}"
    rim = {"ec": COLOURS.gold, "lw": 2.4} if marked else {"ec": "#707070", "lw": 0.6}
    corner, look = (x - box.width / 2, top), dict[str, Any](rim, fc=box.fill, zorder=2.5)
    axes.add_artist(FancyBboxPatch(corner, box.width, box.height, shape, **look))
    first_line = top + PADDING / 4 + LINE / 2
    if box.caption:
        axes.text(x, first_line, box.caption, weight="bold" if box.board else "normal", **TEXT)
    for line, row in enumerate(box.board, start=1):
        for place, card in enumerate(row):
            face, ink = "·" if card is Blank.GAP else "?", "#707070"
            if isinstance(card, Card):
                face, ink = card.pretty, COLOURS.red if card.is_red else COLOURS.black
            across = x + CARD * (place - (len(row) - 1) / 2)
            axes.text(across, first_line + LINE * line, face, color=ink, **TEXT)


def _draw_key(figure: "Figure", boxes: Collection[_Box], moves: list[dict[str, Any]]) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    fills, key = {box.fill for box in boxes}, list[Any]()
    for sign, name in {1: "player 0 gains", 0: "even", -1: "player 0 loses"}.items():
        shades = fills & {PALE[sign], BOLD[sign]}
        key += [Patch(fc=shade, ec="#707070", lw=0.6, label=name) for shade in shades]
    valued = {_is_faint(move) for move in moves if "loss" in move}
    for faint in sorted(valued):
        key.append(Line2D([], [], label="mistake" if faint else "best move", **_line_style(faint)))
    if key:
        figure.legend(handles=key, loc="lower center", ncols=5, frameon=False, fontsize=FONT_SIZE)
