"""What the explorer is sent of a strategy table."""

import random
import threading
from typing import NamedTuple

from rehydrate.explorer.hands import by_kind, hands_at
from rehydrate.explorer.public_state import dealt_to_the_mover, private_cards
from rehydrate.explorer.walking import ExploredPosition, Explorer, information_at
from rehydrate.poker import card_of
from rehydrate.session.messages import move_in_words, numbered
from rehydrate.web.board import drawn
from rehydrate.web.replies import Reply, advice_as_json, deck_as_json, takes_a_score
from rehydrate.web.tables import Tables, described
from rehydrate.web.thinking import unless_busy
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import CHANCE
from rehydrate_solvers.support import spiel

LONGEST_PATH = 2000  # moves


class Address(NamedTuple):
    table: str
    scores: tuple[int, ...]


class ExplorerPages:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._open: tuple[object, Explorer] | None = None
        self._thinking = threading.Lock()

    def position(
        self, at: Address, path: list[int] | None, deals: bool = False, hand: str = ""
    ) -> Reply:
        """With no path, the table's first choice. If it `deals`, chance acts until the next."""
        with unless_busy(self._thinking):
            explorer = self._explorer(at)
            line = _line(explorer, explorer.table.root().history() if path is None else path)
            while (deals or path is None) and line[-1].actor == CHANCE:
                odds = line[-1].state.chance_outcomes()
                line.append(line[-1].child(spiel.draw(odds, random.Random())))
            if hand:
                line = explorer.line(explorer.with_hand(line[-1], hand).path)
            return described(explorer.table) | {"id": at.table} | _position(explorer, line)

    def node(self, at: Address, path: list[int]) -> ExploredPosition:
        with unless_busy(self._thinking):
            return _line(self._explorer(at), path)[-1]

    def hands(self, at: Address, path: list[int], grouped: bool) -> Reply:
        with unless_busy(self._thinking):
            explorer = self._explorer(at)
            node = _line(explorer, path)[-1]
            if node.actor < 0:
                raise RehydrateError("Nobody has a choice there.")
            hands, complete = hands_at(explorer, node, grouped=grouped)
        kinds, mixes = by_kind(hands)
        names = numbered(explorer.game.num_players())
        listed = [
            {"cards": hand.cards, "path": hand.node.path, "reach": hand.reach, "knows": hand.knows}
            | {"alike": hand.alike, "mix": mix}
            | advice_as_json(hand.advice, hand.node.state, node.actor, names)
            for hand, mix in zip(hands, mixes, strict=True)
        ]
        return {"hands": listed, "kinds": kinds, "complete": complete}

    def _explorer(self, at: Address) -> Explorer:
        table = self._tables.opened(at.table)
        if self._open is None or self._open[0] != at or self._open[1].table is not table:
            self._open = at, Explorer(table, at.scores)
        return self._open[1]


def _line(explorer: Explorer, path: list[int]) -> list[ExploredPosition]:
    if len(path) > LONGEST_PATH or not all(type(action) is int for action in path):
        raise RehydrateError(f"A path is a list of at most {LONGEST_PATH} whole numbers.")
    return explorer.line(path)


def _words(node: ExploredPosition, action: int, names: list[str]) -> str:
    if node.actor != CHANCE:
        return move_in_words(node.state, node.actor, action, names)
    card = card_of(node.state, action)
    return str(node.state.action_to_string(CHANCE, action)) if card is None else f"deal {card}"


def _position(explorer: Explorer, line: list[ExploredPosition]) -> Reply:
    node, path = line[-1], line[-1].path
    state, actor = node.state, node.actor
    names = numbered(explorer.game.num_players())
    reply = {
        "path": path,
        "line": [
            {"player": at.actor, "label": at.state.action_to_string(at.actor, action)}
            | {"words": _words(at, action, names)}
            for at, action in zip(line[:-1], path, strict=False)
        ],
        "actor": actor,
        "seats": len(names),
        "takes_score": explorer.table.reader is not None and takes_a_score(explorer.game),
        "felt": drawn(state, actor if actor >= 0 else None, names),
    }
    if actor >= 0:
        return reply | {
            "advice": advice_as_json(explorer.advice(node), state, actor, names),
            "knows": information_at(node),
            "cards": [card.name for card in private_cards(node)],
            "hand_size": len(dealt_to_the_mover(node)),
            "deck": deck_as_json(explorer.game),
        }
    if actor != CHANCE:
        return reply | {"returns": state.returns()}
    outcomes = [
        {"action": action, "label": state.action_to_string(CHANCE, action), "probability": odds}
        | {"words": _words(node, action, names)}
        for action, odds in state.chance_outcomes()
    ]
    return reply | {"outcomes": outcomes}
