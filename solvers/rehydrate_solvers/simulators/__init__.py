"""Games' rules, compiled for self-play and search. A game's file here is found by its name."""

import importlib.util
from typing import TYPE_CHECKING

import pyspiel

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.support.plugins import module_for

if TYPE_CHECKING:
    from rehydrate_solvers.simulators.protocol import Simulation


def simulation_of(game: pyspiel.Game) -> "Simulation | None":
    """numba is loaded only if there is one."""
    if (module := module_for(game, __name__)) is None:
        return None
    from rehydrate_solvers.simulators.protocol import Simulation

    return Simulation(module.SIMULATOR, game)


def has_simulator(game: pyspiel.Game) -> bool:
    """This loads nothing."""
    is_ours = isinstance(game, CardGame) and game.is_built_in
    return is_ours and importlib.util.find_spec(f"{__name__}.{game.about.name}") is not None
