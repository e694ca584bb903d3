"""Solve small card games, check the proof, and play against the solution.

The names in `__all__` are the public interface. See docs/python.md.
"""

import importlib
from typing import TYPE_CHECKING, Any

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import DrawsItself
from rehydrate_games.registry import game_names, load_game

if TYPE_CHECKING:
    from rehydrate.api.measuring import arena, census, exploit
    from rehydrate.api.solving import make_bot, solve, verify
    from rehydrate.api.widgets import explore, play
    from rehydrate.exports import export
    from rehydrate.site import publish
    from rehydrate_solvers.bots.advice import Advice
    from rehydrate_solvers.sequence_form.locks import Lock
    from rehydrate_solvers.tables.table import StrategyTable, load_table

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "Lock",
    "RehydrateError",
    "StrategyTable",
    "arena",
    "census",
    "exploit",
    "explore",
    "export",
    "game_names",
    "load_game",
    "load_table",
    "make_bot",
    "play",
    "publish",
    "solve",
    "verify",
]

# Imported on first use, so that listing games or printing rules is quick.
_HOMES = {
    "Advice": "rehydrate_solvers.bots.advice",
    "Lock": "rehydrate_solvers.sequence_form.locks",
    "StrategyTable": "rehydrate_solvers.tables.table",
    "arena": "rehydrate.api.measuring",
    "census": "rehydrate.api.measuring",
    "exploit": "rehydrate.api.measuring",
    "explore": "rehydrate.api.widgets",
    "export": "rehydrate.exports",
    "load_table": "rehydrate_solvers.tables.table",
    "make_bot": "rehydrate.api.solving",
    "play": "rehydrate.api.widgets",
    "publish": "rehydrate.site",
    "solve": "rehydrate.api.solving",
    "verify": "rehydrate.api.solving",
}


if not TYPE_CHECKING:  # a type checker would take this to allow any name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rehydrate' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _picture(thing: object) -> str | None:
    from rehydrate.web.notebook_repr import picture

    return picture(thing)


DrawsItself.artist = _picture
