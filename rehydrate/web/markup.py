"""Building HTML in which every string is text unless it was built here."""

import html
import re
from pathlib import Path

from rehydrate_games.parts.cards.card import card_named

STATIC = Path(__file__).parent / "static"
_CARD = re.compile(r"\b([2-9TJQKA][SHDC]|[RB]J)\b")


class Html(str):
    """Markup that is safe to insert."""


def joined(*parts: str | None) -> Html:
    return Html("".join(p if isinstance(p, Html) else html.escape(p or "") for p in parts))


def tag(name: str, classes: str, *children: str | None, **attributes: object) -> Html:
    """An attribute of None is left out, and `aria_label` is written `aria-label`."""
    written = "".join(
        f' {key.replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in ({"class": classes.strip() or None} | attributes).items()
        if value is not None
    )
    return Html(f"<{name}{written}>{joined(*children)}</{name}>")


def with_cards(text: str) -> Html:
    """Text with each card's name drawn as a small card."""
    parts = _CARD.split(text)
    for index in range(1, len(parts), 2):
        card = card_named(parts[index])
        name = "Joker" if card.suit is None else card.pretty
        parts[index] = tag("span", "rh-chip" + " rh-red" * card.is_red, name)
    return joined(*parts)


def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
