"""Drawing views, cards and advice. Nothing here knows a game."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from rehydrate.text import CARD_NAME, printable
from rehydrate_games.parts.cards.card import Card, card_named
from rehydrate_games.parts.text.typed_moves import menu_numbers
from rehydrate_games.parts.view import Blank, View, Zone

CARDS_A_LINE = 13
MOST_BACKS = 8  # more face-down cards than this are counted, not drawn
TOKEN_COLOURS = (220, 81, 120, 213)


def new_console(stderr: bool = False) -> Console:
    # Names and labels come from users' files, so they must never be read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def with_cards(text: str, style: str = "") -> Text:
    """Text with each card's name drawn in its colour."""
    text = printable(text)
    drawn, last = Text(style=style), 0
    for match in CARD_NAME.finditer(text):
        card = card_named(match[0])
        drawn.append(text[last : match.start()])
        drawn.append(card.pretty, "bold red" if card.is_red else "bold")
        last = match.end()
    return drawn.append(text[last:])


def card_face(card: Card | Blank) -> Text:
    if isinstance(card, Card):
        # Fixed colours, since a theme may make its "black" and "white" alike.
        ink = "color(160)" if card.is_red else "color(16)"
        return Text(f"{card.pretty:>3} ", f"bold {ink} on color(255)")
    if card is Blank.FACE_DOWN:
        return Text(" ?? ", "color(255) on color(25)")
    return Text("  · ", "dim")


def draw_view(view: View, name_of: Callable[[int], str]) -> RenderableType:
    view = view.dressed()
    grids = [_draw_grid(zone, name_of) for zone in view.zones if zone.columns]
    lines = Table.grid(padding=(0, 2))
    for zone in view.zones:
        if not zone.columns and not zone.is_left_out:
            lines.add_row(_title(zone, name_of), _draw_row(zone))
            lines.add_row()
    for fact in view.facts:
        if fact.text:
            lines.add_row(fact.name, with_cards(fact.text))
    if view.scores:
        lines.add_row("Scores", ", ".join(f"{name_of(p)}: {n}" for p, n in enumerate(view.scores)))
    return Group(*[Columns(grids, padding=(0, 3))] * bool(grids), *[lines] * bool(lines.rows))


def _title(zone: Zone, name_of: Callable[[int], str]) -> str:
    return zone.name if zone.owner is None else f"{zone.name}: {name_of(zone.owner)}"


def _draw_row(zone: Zone) -> Text:
    cards = zone.cards
    if not cards:
        return Text("none", "dim")
    if zone.stacked or (len(cards) > MOST_BACKS and set(cards) == {Blank.FACE_DOWN}):
        return Text.assemble(card_face(cards[-1]), (f" {len(cards)} in all", "dim"))
    lines = [cards[start : start + CARDS_A_LINE] for start in range(0, len(cards), CARDS_A_LINE)]
    return Text("\n").join(Text(" ").join(map(card_face, line)) for line in lines)


def _draw_grid(zone: Zone, name_of: Callable[[int], str]) -> Table:
    grid = Table(box=box.ROUNDED, show_header=False, show_lines=True, padding=0, border_style="dim")
    grid.title = None if zone.owner is None else _title(zone, name_of)
    faces = [card_face(card) for card in zone.cards]
    for cell, caption in enumerate(zone.captions):
        if zone.cards[cell] is Blank.GAP:
            faces[cell] = Text(f"{caption:>3} ", "dim")
        elif zone.cards[cell] is Blank.FACE_DOWN:
            faces[cell] = Text(f"{caption:>3} ", faces[cell].style)
    for cell, player in zone.tokens:
        faces[cell] = Text("\n").join([faces[cell], _token(player, name_of(player))])
    for start in range(0, len(faces), zone.columns):
        grid.add_row(*faces[start : start + zone.columns])
    return grid


def _token(player: int, name: str) -> Text:
    """As wide as a card, and named, so that it can be read without its colour."""
    short = name.replace(" ", "")
    colour = TOKEN_COLOURS[player % len(TOKEN_COLOURS)]
    text = short if len(short) <= 4 else f"P{player}"
    return Text.assemble((f"{text:^4}", f"bold color(16) on color({colour})"))


def draw_menu(labels: Mapping[int, str]) -> Columns:
    numbers = menu_numbers(labels)
    entries = [
        Text.assemble((f"{numbers[action]:>2} ", "cyan"), with_cards(labels[action]))
        for action in sorted(labels, key=numbers.__getitem__)
    ]
    return Columns(entries, padding=(0, 3), column_first=True)


def signed(value: float | None) -> str:
    if value is None or value != value:
        return "?"
    shown = round(value, 9) + 0.0 if abs(value) < 1e6 else value
    return f"{shown:+.6g}" if shown else "0"


def draw_moves(moves: Iterable[tuple[str, float, float | None]], value_title: str) -> Table:
    """Labels with their probabilities and values, best first."""

    def rank(move: tuple[str, float, Any]) -> tuple[float, float]:
        known = signed(move[2]) != "?"
        return -round(move[1], 3), -move[2] if known else float("inf")

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Move")
    table.add_column(value_title, justify="right")
    table.add_column("Played", justify="right")
    for label, probability, value in sorted(moves, key=rank):
        played = f"{probability:.1%}".replace(".0%", "%") if probability >= 5e-4 else ""
        table.add_row(with_cards(label), signed(value), played)
    return table
