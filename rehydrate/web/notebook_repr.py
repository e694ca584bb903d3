"""How states and strategy tables draw themselves in a notebook, with no script."""

import random
import re
from typing import Any

from rehydrate.explorer.hands import by_kind, hands_at
from rehydrate.explorer.walking import ExploredPosition, Explorer
from rehydrate.session.messages import numbered
from rehydrate.web.board import drawn
from rehydrate.web.markup import render, static_text
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

HANDS_SHOWN = 12


def picture(thing: object) -> str | None:
    parts: dict[str, Any]
    if isinstance(thing, CardState):
        names = numbered(thing.num_players())
        parts = {"board": drawn(thing, None, names), "prompt": thing.view(None).prompt}
    elif isinstance(thing, StrategyTable):
        node = ExploredPosition(spiel.past_chance(thing.root(), random.Random(0)))
        parts = {"table": thing, "game": short_name(thing.game), "player": node.actor}
        if node.actor >= 0:
            hands, complete = hands_at(Explorer(thing), node, HANDS_SHOWN, grouped=True)
            kinds, mixes = by_kind(hands)
            parts |= {"hands": zip(hands, mixes, strict=True), "complete": complete, "kinds": kinds}
    else:
        return None
    style = re.sub(r"/\*.*?\*/|\n *", "", static_text("board.css"), flags=re.DOTALL)
    return str(render("web/templates/picture.html", style=style, **parts))
