"""The strategy tables that the explorer offers, and what it is sent of them."""

import functools
import random
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rehydrate.explorer import ExploredPosition, Explorer, information_at
from rehydrate.web.board import drawn
from rehydrate.web.replies import Reply, advice_as_json
from rehydrate.web.thinking import unless_busy
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import cache_path
from rehydrate_solvers.tables.listing import shipped_tables, summary_of
from rehydrate_solvers.tables.table import StrategyTable, load_table

LONGEST_PATH = 2000  # moves


class ListedTable(NamedTuple):
    summary: StrategyTable
    origin: str
    path: Path | None  # None if `summary` is the whole table


class ExplorerTables:
    """A request names a table by its place in the list."""

    def __init__(self, given: Sequence[StrategyTable]) -> None:
        self._given = given
        self._open: tuple[int, Explorer] | None = None
        self._thinking = threading.Lock()

    @functools.cached_property
    def entries(self) -> list[ListedTable]:
        games = [REGISTRY[name]() for name in sorted(REGISTRY)]
        own = sorted(cache_path(games[0]).parent.glob("*.safetensors"))
        paths = [(path, "yours") for path in own]
        paths += [(path, "included") for game in games for path in shipped_tables(game)]
        return [ListedTable(table, "given", None) for table in self._given] + [
            ListedTable(summary, origin, path)
            for path, origin in paths
            if (summary := summary_of(path))
        ]

    def listing(self) -> list[Reply]:
        return [described(entry.summary) | {"origin": entry.origin} for entry in self.entries]

    def position(self, index: int, path: list[int] | None, deals: bool) -> Reply:
        """With no path, the table's first choice. If it `deals`, chance acts until the next."""
        with unless_busy(self._thinking):
            explorer = self._explorer(index)
            line = _line(explorer, explorer.table.root().history() if path is None else path)
            while (deals or path is None) and line[-1].actor == CHANCE:
                odds = line[-1].state.chance_outcomes()
                line.append(line[-1].child(spiel.draw(odds, random.Random())))
            return described(explorer.table) | _position(explorer, line)

    def hands(self, index: int, path: list[int]) -> Reply:
        with unless_busy(self._thinking):
            explorer = self._explorer(index)
            node = _line(explorer, path)[-1]
            if node.actor < 0:
                raise RehydrateError("Nobody has a choice there.")
            hands, complete = explorer.hands(node)
        listed = [
            {
                "cards": hand.cards,
                "path": hand.node.path,
                "reach": hand.reach,
                "knows": hand.knows,
            }
            | advice_as_json(hand.advice, hand.node.state, node.actor, [])
            for hand in hands
        ]
        return {"hands": listed, "complete": complete}

    def _explorer(self, index: int) -> Explorer:
        if self._open is None or self._open[0] != index:
            if index in range(len(self._given)):
                table = self._given[index]
            elif index in range(len(self.entries)):
                table = load_table(self.entries[index].path or "")
            else:
                raise RehydrateError("There is no such table. Choose one from the lobby.")
            self._open = index, Explorer(table)
        return self._open[1]


def described(table: StrategyTable) -> Reply:
    game = table.game
    return {
        "title": game.get_type().long_name or short_name(game),
        "game": short_name(game),
        "playable": isinstance(game, CardGame) and not game.has_secret_deal,
        "status": table.status,
        "solved": table.solved,
        "value": table.value,
        "exploitability": table.exploitability,
    }


def _line(explorer: Explorer, path: list[int]) -> list[ExploredPosition]:
    if len(path) > LONGEST_PATH or not all(type(action) is int for action in path):
        raise RehydrateError(f"A path is a list of at most {LONGEST_PATH} whole numbers.")
    return explorer.line(path)


def _position(explorer: Explorer, line: list[ExploredPosition]) -> Reply:
    node, path = line[-1], line[-1].path
    state, actor = node.state, node.actor
    names = [f"Player {seat}" for seat in range(explorer.game.num_players())]
    reply = {
        "path": path,
        "line": [
            {"player": at.actor, "label": at.state.action_to_string(at.actor, action)}
            for at, action in zip(line[:-1], path, strict=False)
        ],
        "actor": actor,
        "felt": drawn(state, actor if actor >= 0 else None, names),
    }
    if actor >= 0:
        return reply | {
            "advice": advice_as_json(explorer.advice(node), state, actor, names),
            "knows": information_at(node),
        }
    if actor != CHANCE:
        return reply | {"returns": state.returns()}
    outcomes = [
        {"action": action, "label": state.action_to_string(CHANCE, action), "probability": odds}
        for action, odds in state.chance_outcomes()
    ]
    return reply | {"outcomes": outcomes}
