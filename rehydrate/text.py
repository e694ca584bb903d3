"""Names and labels as every screen shows them."""

import re

from rehydrate_games.parts.cards.card import card_named

# Not within Unicode's isolates, which keep a person called JD from being drawn as a card.
CARD_NAME = re.compile(r"\b([2-9TJQKA][SHDC]|[RB]J)\b(?![^\u2068]*\u2069)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("?", text)


def as_a_name(name: str) -> str:
    """For a name that will stand in a sentence."""
    return f"\u2068{name}\u2069" if CARD_NAME.search(name) else name


def with_suits(text: str) -> str:
    """Printable, and with KH written K♥."""
    return CARD_NAME.sub(lambda match: card_named(match[0]).pretty, printable(text))


def spreadsheet_safe(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a CSV file's text as a formula."""
    if not isinstance(cell, str):
        return cell
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r", "'"))
    return f"'{cell}" if risky else cell
