"""What all output to a terminal shares: the console, cards in text, and a table of moves."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rehydrate.text import CARD_NAME, printable
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import card_named

LONGEST_LINE = 10_000  # characters


def new_console(stderr: bool = False) -> Console:
    # Names and labels come from users' files, so they must never be read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def read_line(console: Console) -> str:
    """Raises EOFError at the end of the input."""
    if sys.stdin.isatty():
        typed = input("> ")
    else:
        console.print("> ", end="")
        if not (typed := sys.stdin.readline(LONGEST_LINE + 1)):
            raise EOFError
        if len(typed := typed.rstrip("\r\n")) > LONGEST_LINE:
            raise RehydrateError(
                f"A line of input is over {LONGEST_LINE:,} characters. Give one move."
            )
        console.print(printable(typed))
    return typed.replace("\ufeff", "").strip()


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


def signed(value: float | None) -> str:
    if value is None or value != value:
        return "?"
    shown = round(value, 9) + 0.0 if abs(value) < 1e6 else value
    return f"{shown:+.6g}" if shown else "0"


def draw_moves(
    moves: Iterable[tuple[str, float, float | None]],
    value_title: str,
    chance: Callable[[float | None], float | None] | None = None,
) -> Table:
    """Labels with their probabilities and values, best first. `chance` is that of winning."""

    def rank(move: tuple[str, float, Any]) -> tuple[float, float]:
        known = signed(move[2]) != "?"
        return -round(move[1], 3), -move[2] if known else float("inf")

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Move")
    table.add_column(value_title, justify="right")
    table.add_column("Played", justify="right")
    if chance:
        table.add_column("Wins", justify="right")
    for label, probability, value in sorted(moves, key=rank):
        played = f"{probability:.1%}".replace(".0%", "%") if probability >= 5e-4 else ""
        wins = [f"{share:.1%}"] if chance and (share := chance(value)) is not None else []
        table.add_row(with_cards(label), signed(value), played, *wins)
    return table
