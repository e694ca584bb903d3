"""What the lobby says of each game."""

import dataclasses
import functools
import random
import re
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from rehydrate.catalog import parameter_meanings, rules_page, solved_status
from rehydrate.story.follow import has_turns
from rehydrate.web.card_svg import face
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame
from rehydrate_games.registry import load_game


def own_game(text: str) -> CardGame:
    """Only a registered card game: `load_game` would also open a file or import a module."""
    match = re.fullmatch(r"(\w+)(\(.*\))?", text.strip(), re.DOTALL)
    if match is None or match[1] not in REGISTRY:
        raise RehydrateError(f"{quoted(text)} is not a game of this lobby. Choose one from it.")
    game: CardGame = load_game(match[0])
    return game


@functools.cache
def listing(name: str) -> dict[str, Any]:
    game = REGISTRY[name]()
    about, deck = game.about, sorted(set(game.settings.deck))
    cards = random.Random(name).sample(deck, min(3, len(deck)))
    return {
        "name": name,
        "title": about.title,
        "designer": about.designer,
        "summary": about.summary,
        "players": list(about.players),
        "standing": solved_status(name)._asdict(),
        "has_turns": has_turns(game),
        "for_people": own_game(f"{name}({about.for_people})").changed_parameters,
        "variants": [field.name for field in _parameters(game) if _is_variant(field)],
        "picture": "".join(Markup('<div class="rh-card">{}</div>').format(face(c)) for c in cards),
    }


def details(game: CardGame) -> dict[str, Any]:
    """The rules, and a field for each parameter."""
    meanings, small = parameter_meanings(game), own_game(f"{game.about.name}(small)")
    fields = []
    for field in _parameters(game):
        allowed = field.metadata.get("allowed")
        fields.append(
            {
                "name": field.name,
                "default": field.default,
                "meaning": meanings.get(field.name, ""),
                "choices": allowed if isinstance(allowed, tuple) else None,
                "range": [allowed[0], allowed[-1]] if isinstance(allowed, range) else None,
            }
        )
    return listing(game.about.name) | {
        "seats": game.num_players(),
        "parameters": fields,
        "small": small.changed_parameters,
        "rules": _as_html(rules_page(game)),
    }


def _parameters(game: CardGame) -> list[dataclasses.Field[Any]]:
    fields = [f for f in dataclasses.fields(game.settings) if f.name in game.settings.parameters]
    return sorted(fields, key=lambda field: field.name == "deal")


def _is_variant(field: dataclasses.Field[Any]) -> bool:
    return isinstance(field.default, bool) or isinstance(field.metadata.get("allowed"), tuple)


def _as_html(page: str) -> str:
    """Markup in a page stays text. Its links, and its part on typing moves, are left out."""
    page = re.sub(r"^## In a terminal\n.*?(?=^## |\Z)", "", page, flags=re.DOTALL | re.MULTILINE)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    for rule in ("link_open", "link_close"):
        markdown.add_render_rule(rule, lambda *_: "")
    return str(markdown.render(page))
