"""The network: from the features that are on, the odds of each legal move and the mover's value.

A position's features each add a row of 128 weights. Then come a ReLU and a dense layer of 64 units.
Each move adds its own features' rows to those, and after a ReLU gives its logit and its advantage.
The value is read from the same 64 units. All weights lie in one array of rows, in the order of the
constants below.
"""

import math
from typing import Any

import numpy as np

from rehydrate_solvers.self_play.rows import WIDTH, every, load, positive_lanes, store, total
from rehydrate_solvers.simulators.kernel import END, MOVE_FEATURES, POSITION_FEATURES
from rehydrate_solvers.support.jit import helper, kernel, lowest
from rehydrate_solvers.support.vectors import where
from rehydrate_solvers.tables.rows import Array

DENSE, BIAS, POLICY, VALUE, ADVANTAGE, MOVE = 0, 128, 129, 130, 131, 132
POSITION = MOVE + MOVE_FEATURES  # two rows for each feature
ROWS = POSITION + 2 * POSITION_FEATURES
SHARED = 2  # the rows of `units`: the first layer in two halves, and then the 64 that moves share


def zero_rows(*shape: int) -> Array:
    """Rows that start on a cache line."""
    room = np.zeros(math.prod(shape) * WIDTH + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    return room[start : start + room.size - 16].reshape(*shape, WIDTH)


def first_weights(seed: int, move_spread: float = 0.05) -> Array:
    weights, spread = zero_rows(ROWS), np.full((ROWS, 1), 0.05)
    spread[DENSE:BIAS], spread[POLICY:MOVE], spread[MOVE:POSITION] = 0.1, 0.02, move_spread
    weights[:] = np.random.default_rng(seed).normal(0, spread, weights.shape)
    return weights


@helper
def relu(row: Any) -> Any:
    return where(every(0) < row, row, every(0))


@helper
def move_units(weights: Array, features: Array, at: int, shared: Any) -> tuple[Any, int]:
    """For the move whose features start there, and where those of the next one start."""
    while features[at] != END:
        shared, at = shared + load(weights, MOVE + features[at]), at + 1
    return relu(shared), at + 1


@kernel
def forward(
    weights: Array, features: Array, at: int, moves: int, units: Array, odds: Array
) -> float:
    """Fills `units` and `odds` from the features that start at `at`, and returns the value."""
    low = high = every(0)
    while features[at] != END:
        row, at = POSITION + 2 * features[at], at + 1
        low, high = low + load(weights, row), high + load(weights, row + 1)
    store(units, 0, low)
    store(units, 1, high)
    shared = load(weights, BIAS)
    for half in range(2):
        active = positive_lanes(load(units, half))
        while active:
            unit, active = lowest(active), active & (active - 1)
            shared = shared + every(units[half, unit]) * load(weights, half * WIDTH + unit)
    store(units, SHARED, shared)
    at, top, whole = at + 1, np.float32(-np.inf), np.float32(0)
    for move in range(moves):
        own, at = move_units(weights, features, at, shared)
        odds[move] = total(own * load(weights, POLICY))
        top = max(top, odds[move])
    for move in range(moves):
        odds[move] = math.exp(max(odds[move] - top, np.float32(-30)))
        whole += odds[move]
    for move in range(moves):
        odds[move] /= whole
    return total(relu(shared) * load(weights, VALUE))


@kernel
def move_advantages(weights: Array, features: Array, at: int, units: Array, gains: Array) -> None:
    """After `forward`: by how much each move is thought to beat the position's value."""
    while features[at] != END:
        at += 1
    at += 1
    for move in range(len(gains)):
        own, at = move_units(weights, features, at, load(units, SHARED))
        gains[move] = total(own * load(weights, ADVANTAGE))


@helper
def drawn(odds: Array, moves: int, uniform: float) -> int:
    for move in range(moves - 1):
        uniform -= odds[move]
        if uniform < 0:
            return move
    return moves - 1
