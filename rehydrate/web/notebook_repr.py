"""How states and strategy tables draw themselves in a notebook, with no script."""

import random
import re

from rehydrate.explorer import ExploredPosition, Explorer, Hand
from rehydrate.web.board import drawn
from rehydrate.web.markup import Html, joined, static_text, tag, with_cards
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

HANDS_SHOWN = 12


def picture(thing: object) -> str | None:
    if isinstance(thing, CardState):
        parts = _state(thing)
    elif isinstance(thing, StrategyTable):
        parts = _table(thing)
    else:
        return None
    style = re.sub(r"/\*.*?\*/|\n *", "", static_text("board.css"), flags=re.DOTALL)
    return tag("div", "rh rh-picture", tag("style", "", Html(style)), *parts)


def _state(state: CardState) -> list[Html]:
    names = [f"Player {seat}" for seat in range(state.num_players())]
    return [
        drawn(state, None, names),
        tag("div", "rh-caption", with_cards(state.view(None).prompt)),
    ]


def _table(table: StrategyTable) -> list[Html]:
    gap = table.exploitability
    claim = f"Value {table.value:.6g} for player 0, {table.status}"
    claim += f", exploitability {gap:.2g}." if gap else "."
    parts = [tag("div", "rh-caption", tag("b", "", short_name(table.game)), " ", claim)]
    node = ExploredPosition(spiel.past_chance(table.root(), random.Random(0)))
    if node.actor >= 0:
        hands, complete = Explorer(table).hands(node, HANDS_SHOWN)
        which = "" if complete else ", for some hands"
        note = f"Player {node.actor}'s first choice{which}. rehydrate.explore(table) walks on."
        parts += [_bars(hands), tag("div", "rh-caption", note)]
    return parts


def _bars(hands: list[Hand]) -> Html:
    labels = list(dict.fromkeys(m.label for hand in hands for m in hand.advice if m.probability))
    rows = []
    for hand in hands:
        shares = [
            tag(
                "span",
                f"rh-share rh-colour{labels.index(move.label) % 8}",
                with_cards(text := f"{move.label}: {move.probability:.0%}"),
                style=f"flex-grow:{100 * move.probability:.2f}",
                title=text,
            )
            for move in hand.advice
            if move.probability >= 0.005
        ]
        cards = [
            with_cards(name) if name[-1] in "SHDC" else tag("span", "rh-chip", name)
            for name in hand.cards
        ]
        label = tag("span", "rh-holding", *cards or [joined(hand.knows)])
        rows.append(tag("div", "rh-hand", label, tag("span", "rh-mix", *shares)))
    return tag("div", "rh-hands", *rows)
