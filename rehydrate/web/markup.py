"""HTML from the templates of web/ and site/, in which every string is text unless it is Markup."""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from rehydrate.text import CARD_NAME
from rehydrate_games.parts.cards.card import card_named

STATIC = Path(__file__).parent / "static"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values, with_cards=with_cards))


def with_cards(text: str) -> Markup:
    """Text with each card's name drawn as a small card."""
    parts = CARD_NAME.split(text)
    for index in range(1, len(parts), 2):
        card = card_named(parts[index])
        name = "Joker" if card.suit is None else card.pretty
        parts[index] = Markup('<span class="rh-chip{}">{}</span>').format(
            " rh-red" * card.is_red, name
        )
    return Markup().join(parts)


def static_text(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
