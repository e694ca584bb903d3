"""The strategy tables that the server offers."""

import functools
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyspiel

from rehydrate.poker import SMALL_POKERS
from rehydrate.web.replies import Reply, variant_in_words
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame
from rehydrate_games.registry import load_game, short_name, type_name
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.tables.cache import cache_folder
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.listing import shipped_tables, summary_of
from rehydrate_solvers.tables.table import StrategyTable, load_table


class ListedTable(NamedTuple):
    name: str  # the same after a restart, whatever other tables have come or gone
    summary: StrategyTable
    origin: str
    path: Path | None  # None if `summary` is the whole table


class Tables:
    """A request names a table by its `id`, or else by its place in the list."""

    def __init__(self, given: Sequence[StrategyTable]) -> None:
        self._given = [ListedTable(_name_of(table), table, "given", None) for table in given]

    def entries(self) -> list[ListedTable]:
        paths = [(path, "yours") for path in sorted(cache_folder().glob("*.safetensors"))]
        paths += [(path, "included") for path in _included()]
        found = [
            (path, origin, _summary(path, path.stat().st_mtime_ns))
            for path, origin in paths
            if path.is_file()
        ]
        listed = [
            ListedTable(path.stem, table, origin, path) for path, origin, table in found if table
        ]
        return self._given + listed

    def listing(self) -> list[Reply]:
        return [
            described(summary) | {"id": name, "origin": origin}
            for name, summary, origin, _ in self.entries()
        ]

    def id_of(self, table: int | str) -> str:
        entries = self.entries() if isinstance(table, int) else []
        return (
            entries[table].name
            if isinstance(table, int) and table in range(len(entries))
            else str(table)
        )

    def id_for(self, game: pyspiel.Game) -> str | None:
        return next((e.name for e in self.entries() if same_game(e.summary.game, game)), None)

    def opened(self, name: str) -> StrategyTable:
        if name in SMALL_POKERS:
            return _solved(name)
        for entry in self.entries():
            if entry.name == name:
                return (
                    entry.summary
                    if entry.path is None
                    else _loaded(entry.path, entry.path.stat().st_mtime_ns)
                )
        raise RehydrateError("There is no such table. Choose one from the lobby.")


def described(table: StrategyTable) -> Reply:
    game = table.game
    return {
        "title": game.get_type().long_name or short_name(game),
        "game": short_name(game),
        "variant": variant_in_words(game)
        if isinstance(game, CardGame)
        else short_name(game).partition("(")[2].rstrip(")"),
        "playable": not (isinstance(game, CardGame) and game.has_secret_deal),
        "method": table.method,
        "status": table.status,
        "solved": table.solved,
        "value": table.value,
        "exploitability": table.exploitability,
    }


def _name_of(table: StrategyTable) -> str:
    traits = short_name(table.game), table.method, table.values, table.exploitability
    digest = hashlib.sha256(
        repr(traits).encode(errors="replace") + table.rows.probability[:999].tobytes()
    )
    return f"{type_name(table.game)}-{digest.hexdigest()[:8]}"


def _included() -> list[Path]:
    return [path for name in sorted(REGISTRY) for path in shipped_tables(REGISTRY[name]())]


@functools.lru_cache(maxsize=1000)
def _summary(path: Path, changed: int) -> StrategyTable | None:
    return summary_of(path)


@functools.lru_cache(maxsize=2)
def _loaded(path: Path, changed: int) -> StrategyTable:
    return load_table(path)


@functools.cache
def _solved(name: str) -> StrategyTable:
    table = Adviser(load_game(name), None, 0, None, None).table
    assert table is not None
    return table
