"""Where bots look for tables: the user's folder, which `rehydrate solve` fills, and ours."""

import functools
import logging
import math
import os
import re
from pathlib import Path

import platformdirs
import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import short_name, type_name
from rehydrate_solvers.tables.header import fingerprint, same_game
from rehydrate_solvers.tables.table import StrategyTable, load_table

WELL_TRAINED = 10_000_000  # decisions: about half a minute


def cache_folder() -> Path:
    return Path(os.environ.get("REHYDRATE_CACHE") or platformdirs.user_cache_dir("rehydrate"))


def cache_path(game: pyspiel.Game, variation: str = "") -> Path:
    name = type_name(game)
    return cache_folder() / f"{name}-{fingerprint(game)[:12]}{variation}.safetensors"


def results_folder() -> Path:
    package = Path(__file__).parents[1]
    in_a_wheel = package / "results"
    return in_a_wheel if in_a_wheel.is_dir() else package.parents[1] / "results"


def shipped_path(game: pyspiel.Game) -> Path:
    """`gops(cards=11)` is results/gops-cards=11.safetensors. A deal is cut to its first cards."""
    name = re.sub(r"(deal=.{11}).*", r"\1", short_name(game))
    return results_folder() / (re.sub(r"[^\w=]+", "-", name).strip("-")[:200] + ".safetensors")


def table_that_ships(game: pyspiel.Game) -> StrategyTable | None:
    is_a_users = isinstance(game, CardGame) and not game.is_built_in
    return None if is_a_users else _opened(shipped_path(game), game)


def known_table(game: pyspiel.Game) -> StrategyTable | None:
    """The best table of this game that is worth playing from: the user's own, or a shipped one."""
    own, shipped = _opened(cache_path(game), game), table_that_ships(game)
    if own is not None and own.header.keys == "network":
        return own if _is_well_trained(own, shipped) else shipped
    if own is None or not (own.header.finished if own.reader else own.near_equilibrium):
        return shipped
    return own if shipped is None or _doubt(own) <= _doubt(shipped) else shipped


def trained_table(game: CardGame) -> StrategyTable | None:
    """The shipped network of the usual game, which serves for its variants too."""
    usual = type(game)()
    table = _opened(shipped_path(usual), usual) if game.is_built_in else None
    return table if table is not None and table.header.keys == "network" else None


def _is_well_trained(own: StrategyTable, shipped: StrategyTable | None) -> bool:
    """A quick try must not weaken the bots, and nor must a network that they cannot search with."""
    least = WELL_TRAINED if shipped is None else shipped.header.settings.get("decisions", math.inf)
    settings = own.header.settings
    return (
        own.header.finished
        and settings["features"] == "simulator"
        and settings["decisions"] >= least
    )


def _doubt(table: StrategyTable) -> float:
    return math.inf if table.exploitability is None else table.exploitability


def _opened(path: Path, game: pyspiel.Game) -> StrategyTable | None:
    if not os.path.isfile(path):
        return None
    try:
        table = load_table(path)
    except RehydrateError as error:
        _warn_once(f"Warning: going on without a stored table. {error}")
        return None
    return table if same_game(table.game, game) else None


@functools.cache
def _warn_once(message: str) -> None:
    logging.getLogger("rehydrate").warning(message)
