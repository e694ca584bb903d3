"""OpenSpiel's own solvers, for a C++ game that is too large to walk."""

from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.registry import open_spiel_errors
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.mccfr.sampler import BY_OPEN_SPIEL, Listed, Sampler, listed_by_play
from rehydrate_solvers.support import memory, native, spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

LONGEST_GAME = 200  # moves: it recurses, and a batch cannot be stopped
MOST_BYTES = 500_000_000  # a checkpoint is a copy as text


def open_spiel_can_sample(game: pyspiel.Game) -> bool:
    kind = game.get_type()
    return bool(
        native.is_native(game)
        and kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
        and not spiel.hides_nothing(game)
        and game.num_players() > 1
        and game.max_game_length() <= LONGEST_GAME
    )


class OpenSpielSampler(Sampler):
    name = BY_OPEN_SPIEL

    def __init__(self, root: State, game: pyspiel.Game, seed: int, is_external: bool) -> None:
        super().__init__(root, game, seed, is_external)
        external, outcome = pyspiel.ExternalSamplingMCCFRSolver, pyspiel.OutcomeSamplingMCCFRSolver
        self._solver = (external if is_external else outcome)(game, seed=seed % 2**31)
        self.batch = 1 if is_external else 50
        self._most_memory = memory.used() + min(MOST_BYTES, memory.room() // 4)

    def run(self, iterations: int, budget: Budget) -> None:
        for _ in range(iterations):
            self._solver.run_iteration()
        self.iterations += iterations
        self.moves += iterations * self.game.num_players() * self.game.max_game_length()  # at most
        self.is_full = memory.used() > self._most_memory

    def listed(self, budget: Budget) -> Listed:
        policy = self._solver.average_policy()

        def odds_at(state: State, player: int) -> list[float]:
            odds = native.probabilities(policy, state, player)
            return [odds.get(action, 0.0) for action in state.legal_actions()]

        return listed_by_play(self, odds_at, budget)

    def seconds_to_finish(self, seconds_so_far: float) -> float:
        return seconds_so_far

    def arrays(self) -> dict[str, Array]:
        return {"resume.solver": np.frombuffer(self._solver.__getstate__().encode(), np.uint8)}

    def restore(self, earlier: StrategyTable) -> None:
        kind: Any = type(self._solver)
        with open_spiel_errors("OpenSpiel cannot read that checkpoint"):
            self._solver = kind.__new__(kind)
            self._solver.__setstate__(earlier.extras["resume.solver"].tobytes().decode())
