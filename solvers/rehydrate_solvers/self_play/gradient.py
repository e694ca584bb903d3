"""Learning from a stretch of play: actor-critic with an entropy bonus, and Adam.

Returns are TD(λ) along each player's own decisions (Sutton 1988), with importance weights for the
moves made at random. Adam is Kingma and Ba's (2015), applied only to the rows whose features
were met.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rehydrate_solvers.self_play.network import (
    ADVANTAGE,
    BIAS,
    MOVE,
    POLICY,
    POSITION,
    SHARED,
    VALUE,
    forward,
    move_units,
    relu,
)
from rehydrate_solvers.self_play.rows import (
    WIDTH,
    every,
    load,
    positive_lanes,
    square_root,
    store,
    total,
)
from rehydrate_solvers.simulators.kernel import END
from rehydrate_solvers.support.jit import helper, kernel, lowest
from rehydrate_solvers.support.vectors import where
from rehydrate_solvers.tables.rows import Array

START, MOVES, MOVER, CHOICE, ENDS_ROUND = range(5)  # a row of `decisions`
MOMENTUM, MEMORY = 0.9, 0.995


class Stretch(NamedTuple):
    """Decisions in the order that they were made, through any number of rounds."""

    features: Array  # of one decision after another
    decisions: Array
    gains: Array  # by decision and seat: the result of the round that it ends


class Schedule(NamedTuple):
    """The settings of one step."""

    entropy_bonus: float  # in standard deviations of the advantages
    exploration: float  # the share of moves that are made at random
    shaping: float  # how far a game's points stand in for its win
    trace: float = 0.6  # λ


class Gradient(NamedTuple):
    rows: Array
    is_touched: Array  # by row


@helper
def add(gradient: Gradient, row: int, numbers: Any) -> None:
    store(gradient.rows, row, load(gradient.rows, row) + numbers)
    gradient.is_touched[row] = True


@helper
def backward(
    weights: Array,
    gradient: Gradient,
    features: Array,
    start: int,
    moves: int,
    units: Array,
    pulls: Array,
    choice: int,
    advantage: float,
    weight: float,
) -> None:
    """`pulls` say how much each logit should rise. The value was short by `advantage`."""
    zero, shared, at = every(0), load(units, SHARED), start
    add(gradient, VALUE, every(weight * advantage) * relu(shared))
    pull = where(zero < shared, every(weight * advantage) * load(weights, VALUE), zero)
    while features[at] != END:
        at += 1
    end, at = at, at + 1
    for move in range(moves):
        own, after = move_units(weights, features, at, shared)
        if abs(pulls[move]) > 1e-4 or move == choice:
            add(gradient, POLICY, every(pulls[move]) * own)
            own_pull = every(pulls[move]) * load(weights, POLICY)
            if move == choice:
                error = every(advantage - total(own * load(weights, ADVANTAGE)))
                add(gradient, ADVANTAGE, error * own)
                own_pull = own_pull + error * load(weights, ADVANTAGE)
            own_pull = where(zero < own, own_pull, zero)
            pull = pull + own_pull
            for place in range(at, after - 1):
                add(gradient, MOVE + features[place], own_pull)
        at = after
    add(gradient, BIAS, pull)
    for half in range(2):  # each unit's activation gives way to its pull
        active = positive_lanes(load(units, half))
        store(units, half, relu(load(units, half)))
        while active:
            unit, active = lowest(active), active & (active - 1)
            add(gradient, half * WIDTH + unit, every(units[half, unit]) * pull)
            units[half, unit] = total(pull * load(weights, half * WIDTH + unit))
    low, high = load(units, 0), load(units, 1)
    for place in range(start, end):
        add(gradient, POSITION + 2 * features[place], low)
        add(gradient, POSITION + 2 * features[place] + 1, high)


@kernel
def learn(
    weights: Array,
    gradient: Gradient,
    stretch: Stretch,
    units: Array,
    odds: Array,
    targets: Array,
    advantage_scale: float,
    schedule: Schedule,
) -> float:
    """Adds the stretch's gradient, and returns the mean square of its advantages.

    A player's last decision has no outcome yet. It only lends its value to the one before.
    """
    features, decisions, gains = stretch
    squares = 0.0
    for seat in range(len(targets)):
        targets[seat] = np.nan
    for step in range(len(decisions) - 1, -1, -1):
        start, moves, mover = decisions[step, START], decisions[step, MOVES], decisions[step, MOVER]
        if decisions[step, ENDS_ROUND]:
            for seat in range(len(targets)):
                targets[seat] = gains[step, seat]
        value = forward(weights, features, np.int64(start), np.int64(moves), units, odds)
        if math.isnan(targets[mover]):
            targets[mover] = value
            continue
        advantage, entropy, choice = targets[mover] - value, 0.0, decisions[step, CHOICE]
        weight = odds[choice] / (odds[choice] + schedule.exploration * (1 / moves - odds[choice]))
        targets[mover], squares = (
            value + schedule.trace * weight * advantage,
            squares + advantage**2,
        )
        for move in range(moves):
            entropy -= odds[move] * math.log(odds[move])
        for move in range(moves):
            surprise = weight * ((move == choice) - odds[move])
            evening = -odds[move] * (math.log(odds[move]) + entropy)
            odds[move] = advantage * advantage_scale * surprise + schedule.entropy_bonus * evening
        backward(weights, gradient, features, start, moves, units, odds, choice, advantage, weight)
    return squares / max(len(decisions), 1)


@kernel
def adam(
    weights: Array, moments: Array, updates: Array, rows: Array, is_touched: Array, rate: float
) -> None:
    """One step along the sum of several gradients, which are left empty."""
    first, second = moments[0], moments[1]
    for row in range(len(weights)):
        pull, is_met = every(0), False
        for part in range(len(rows)):
            if is_touched[part, row]:
                pull, is_met = pull + load(rows[part], row), True
                store(rows[part], row, every(0))
                is_touched[part, row] = False
        if is_met:
            updates[row] += 1
            # The small terms keep a dead unit's moments from becoming denormal, which is slow.
            mean = load(first, row) * every(MOMENTUM) + pull * every(1 - MOMENTUM) + every(1e-20)
            square = load(second, row) * every(MEMORY) + pull * pull * every(1 - MEMORY)
            square = square + every(1e-8)
            store(first, row, mean)
            store(second, row, square)
            age = float(updates[row])
            step = every(rate * math.sqrt(1 - MEMORY**age) / (1 - MOMENTUM**age))
            store(weights, row, load(weights, row) + step * mean / square_root(square))
