"""Drawing a view, its menu of moves and advice. Nothing here knows a game."""

import functools
import itertools
from collections.abc import Mapping, Sequence

import pyspiel
from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from rehydrate.session.messages import facts_in_words, move_in_words, worded
from rehydrate.session.review import chance_of_winning, winning_returns
from rehydrate.terminal.screen import draw_moves, with_cards
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.text.typed_moves import menu_numbers
from rehydrate_games.parts.view import Blank, View, Zone
from rehydrate_solvers.bots.advice import Advice

CARDS_A_LINE = 13
MOST_BACKS = 8  # more face-down cards than this are counted, not drawn
TOKEN_COLOURS = (220, 81, 120, 213)


def card_face(card: Card | Blank) -> Text:
    if isinstance(card, Card):
        # Fixed colours, since a theme may make its "black" and "white" alike.
        ink = "color(160)" if card.is_red else "color(16)"
        return Text(f"{card.pretty:>3} ", f"bold {ink} on color(255)")
    if card is Blank.FACE_DOWN:
        return Text(" ?? ", "color(255) on color(25)")
    return Text("  · ", "dim")


def draw_view(view: View, names: Sequence[str]) -> RenderableType:
    view = view.dressed()
    grids = [_draw_grid(zone, names) for zone in view.zones if zone.columns]
    lines = Table.grid(padding=(0, 2))
    for zone in view.zones:
        if not zone.columns and not zone.is_left_out:
            by = ", ".join(names[player].lower() for _, player in zone.tokens)
            lines.add_row(_title(zone, names), _draw_row(zone) + Text(f" {by}".rstrip(), "dim"))
            lines.add_row()
    for (_, title), facts in itertools.groupby(facts_in_words(view, names), _line_of):
        texts = [text if p is None else f"{names[p].lower()}: {text}" for p, _, text in facts]
        lines.add_row(title, with_cards(", ".join(texts)))
    if view.scores:
        scores = [f"{names[seat].lower()}: {score}" for seat, score in enumerate(view.scores)]
        lines.add_row("Scores", ", ".join(scores))
    return Group(*[Columns(grids, padding=(0, 3))] * bool(grids), *[lines] * bool(lines.rows))


def _line_of(fact: tuple[int | None, str, str]) -> tuple[object, str]:
    """What is said of each player under one title shares a line."""
    return bool(fact[1]) or fact[0], fact[1]


def _title(zone: Zone, names: Sequence[str]) -> str:
    title = worded(zone.name, names)
    return title if zone.owner is None else f"{title}: {names[zone.owner].lower()}"


def _draw_row(zone: Zone) -> Text:
    cards = zone.cards
    if not cards:
        return Text("none", "dim")
    if zone.stacked or (len(cards) > MOST_BACKS and set(cards) == {Blank.FACE_DOWN}):
        return Text.assemble(card_face(cards[-1]), (f" {len(cards)} in all", "dim"))
    lines = [cards[start : start + CARDS_A_LINE] for start in range(0, len(cards), CARDS_A_LINE)]
    return Text("\n").join(Text(" ").join(map(card_face, line)) for line in lines)


def _draw_grid(zone: Zone, names: Sequence[str]) -> Table:
    grid = Table(box=box.ROUNDED, show_header=False, show_lines=True, padding=0, border_style="dim")
    grid.title = None if zone.owner is None else _title(zone, names)
    faces = [card_face(card) for card in zone.cards]
    for cell, caption in enumerate(zone.captions):
        if zone.cards[cell] is Blank.GAP:
            faces[cell] = Text(f"{caption:>3} ", "dim")
        elif zone.cards[cell] is Blank.FACE_DOWN:
            faces[cell] = Text(f"{caption:>3} ", faces[cell].style)
    for cell, player in zone.tokens:
        faces[cell] = Text("\n").join([faces[cell], _token(player, names[player].lower())])
    for start in range(0, len(faces), zone.columns):
        grid.add_row(*faces[start : start + zone.columns])
    return grid


def _token(player: int, name: str) -> Text:
    """As wide as a card, and named, so that it can be read without its colour."""
    short = name.replace(" ", "")
    colour = TOKEN_COLOURS[player % len(TOKEN_COLOURS)]
    text = short if len(short) <= 4 else f"P{player}"
    return Text.assemble((f"{text:^4}", f"bold color(16) on color({colour})"))


def draw_menu(labels: Mapping[int, str], words: Mapping[int, str]) -> Columns:
    numbers = menu_numbers(labels)
    entries = [
        Text.assemble((f"{numbers[action]:>2} ", "cyan"), with_cards(words[action]))
        for action in sorted(labels, key=numbers.__getitem__)
    ]
    return Columns(entries, padding=(0, 3), column_first=True)


def draw_advice(
    advice: list[Advice], state: pyspiel.State, seat: int, names: Sequence[str]
) -> Table:
    moves = [(move_in_words(state, seat, m.action, names), m.probability, m.value) for m in advice]
    game = state.get_game()
    chance = functools.partial(chance_of_winning, game) if winning_returns(game) else None
    return draw_moves(moves, f"Your value ({advice[0].status})", chance)
