"""Fitting a network to a bot's choices, so that compiled code can play in the bot's place."""

import numpy as np

from rehydrate_solvers.self_play.gradient import Gradient, adam, backward
from rehydrate_solvers.self_play.network import ROWS, forward, zero_rows
from rehydrate_solvers.self_play.playing import Workspace
from rehydrate_solvers.simulators.protocol import Simulation
from rehydrate_solvers.support.jit import kernel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array, starts

BATCH, RATE = 64, 3e-3
PASSES, FEWEST_STEPS = 6, 200
MOST_CHOICES = 200_000


class Imitation:
    def __init__(self, simulation: Simulation, weights: Array, seed: int) -> None:
        self.simulation, self.weights, self.room = simulation, weights, Workspace.new()
        self._rng = np.random.default_rng(seed)
        self._features: list[Array] = []
        self._odds: list[list[float]] = []

    def __len__(self) -> int:
        return len(self._odds)

    def watch(self, position: State, odds: list[float]) -> None:
        if len(self) < MOST_CHOICES:
            state, features = self.simulation.load(position), self.room.features
            actions, features[0] = self.simulation.moves(state), 1
            self.simulation.simulator.kernels.describe(state, actions, len(actions), features)
            self._features.append(features[1 : features[0]].copy())
            self._odds.append(odds)

    def fit(self) -> None:
        """With nothing watched, it only compiles."""
        features = np.concatenate([np.zeros(0, np.int32), *self._features])
        odds, parts = np.concatenate([np.zeros(0), *self._odds]), (self._features, self._odds)
        first = [starts(np.array(list(map(len, part)), np.int64)) for part in parts]
        moments, updates = zero_rows(2, ROWS), np.zeros(ROWS, np.int64)
        rows, is_touched = zero_rows(1, ROWS), np.zeros((1, ROWS), bool)
        gradient, steps = Gradient(rows[0], is_touched[0]), PASSES * len(self) // BATCH
        for rate in np.linspace(RATE, 0, max(steps, FEWEST_STEPS)).tolist():
            batch = self._rng.integers(len(self) or 1, size=BATCH * bool(self._odds))
            _imitate(self.weights, gradient, features, odds, *first, batch, self.room)
            adam(self.weights, moments, updates, rows, is_touched, rate)


@kernel
def _imitate(
    weights: Array,
    gradient: Gradient,
    features: Array,
    odds: Array,
    first_feature: Array,
    first_move: Array,
    batch: Array,
    room: Workspace,
) -> None:
    """Adds the gradient of the log-likelihood of these choices."""
    for choice in batch:
        start, moves = first_feature[choice], first_move[choice + 1] - first_move[choice]
        forward(weights, features, start, moves, room.units, room.odds)
        for move in range(moves):
            room.odds[move] = odds[first_move[choice] + move] - room.odds[move]
        backward(weights, gradient, features, start, moves, room.units, room.odds, -1, 0.0, 0.0)
