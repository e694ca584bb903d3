"""The user's folder of tables, where `rehydrate solve` writes and bots look."""

import os
from pathlib import Path

import platformdirs
import pyspiel

from rehydrate_games.parts.errors import RehydrateError
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tables.table import StrategyTable, load_table


def cache_path(game: pyspiel.Game, variation: str = "") -> Path:
    folder = os.environ.get("REHYDRATE_CACHE") or platformdirs.user_cache_dir("rehydrate")
    name = game.get_type().short_name.removeprefix("rehydrate_")
    return Path(folder, f"{name}-{fingerprint(game)[:12]}{variation}.safetensors")


def cached_table(game: pyspiel.Game) -> StrategyTable | None:
    """The cached table of this game, if there is one worth playing from."""
    try:
        table = load_table(cache_path(game))
        table.check_game(game)
    except RehydrateError:
        return None
    return table if table.near_equilibrium else None
