"""Solve small card games, check the proof, and play against the solution.

The names in `__all__` are the public interface. See docs/python.md.
"""

import importlib
from typing import TYPE_CHECKING, Any

from rehydrate import startup as _startup  # noqa: F401
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import DrawsItself
from rehydrate_games.registry import game_names, load_game

if TYPE_CHECKING:
    from rehydrate.api.advising import advise
    from rehydrate.api.exporting import export
    from rehydrate.api.measuring import arena, census, exploit
    from rehydrate.api.modelling import model
    from rehydrate.api.publishing import publish
    from rehydrate.api.research import sequence_form
    from rehydrate.api.solving import make_bot, solve, verify
    from rehydrate.api.sweeping import sweep
    from rehydrate.api.training import vector_env
    from rehydrate.api.widgets import explore, play
    from rehydrate_solvers.bots.advice import Advice
    from rehydrate_solvers.sequence_form.locks import Lock
    from rehydrate_solvers.sequence_form.public import SequenceForm
    from rehydrate_solvers.tables.table import StrategyTable, load_table

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "Lock",
    "RehydrateError",
    "SequenceForm",
    "StrategyTable",
    "advise",
    "arena",
    "census",
    "exploit",
    "explore",
    "export",
    "game_names",
    "load_game",
    "load_table",
    "make_bot",
    "model",
    "play",
    "publish",
    "sequence_form",
    "solve",
    "sweep",
    "vector_env",
    "verify",
]

# Imported on first use, so that listing games or printing rules is quick.
_HOMES = {
    "rehydrate.api.advising": ["advise"],
    "rehydrate.api.exporting": ["export"],
    "rehydrate.api.measuring": ["arena", "census", "exploit"],
    "rehydrate.api.modelling": ["model"],
    "rehydrate.api.publishing": ["publish"],
    "rehydrate.api.research": ["sequence_form"],
    "rehydrate.api.solving": ["make_bot", "solve", "verify"],
    "rehydrate.api.sweeping": ["sweep"],
    "rehydrate.api.training": ["vector_env"],
    "rehydrate.api.widgets": ["explore", "play"],
    "rehydrate_solvers.bots.advice": ["Advice"],
    "rehydrate_solvers.sequence_form.locks": ["Lock"],
    "rehydrate_solvers.sequence_form.public": ["SequenceForm"],
    "rehydrate_solvers.tables.table": ["StrategyTable", "load_table"],
}


if not TYPE_CHECKING:  # a type checker would take this to allow any name

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module 'rehydrate' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _picture(thing: object) -> str | None:
    from rehydrate.web.notebook_repr import picture

    return picture(thing)


DrawsItself.artist = _picture
