"""Games' rules, compiled for self-play and search. A game's file here is found by its name."""

from typing import TYPE_CHECKING

import pyspiel

from rehydrate_solvers.support.plugins import module_for, spec_for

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
    return spec_for(game, __name__) is not None
