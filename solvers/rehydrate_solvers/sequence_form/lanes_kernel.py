"""The inner loops for lanes.py. A vector has one number for each of eight sets or blocks."""

from typing import NamedTuple

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]

from rehydrate_solvers.sequence_form.kernel import (
    AVERAGE_WEIGHT,
    KEEP_NEGATIVE,
    KEEP_POSITIVE,
    PREDICTION,
)
from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.support.vectors import Vector, accessors, where
from rehydrate_solvers.tables.rows import Array

LANES, WIDEST_BLOCK = 8, 256
load, store, every = accessors(Vector(ir.FloatType(), LANES))
# Numbers far below these would be subnormal, and slow. FLOOR makes a set with no regret uniform.
FLOOR, LEAST_SHARE, LEAST_REACH = np.float32(1e-30), np.float32(1e-12), np.float32(1e-18)
index = np.uint64


class Runs(NamedTuple):
    """One player's groups of eight sets, parents first."""

    groups: Array  # each one's first place, and its number of actions
    parents: Array  # [group, lane]


class Slices(NamedTuple):
    """One player's payoffs. The last three hold eight at a time, slice after slice."""

    shapes: Array  # each one's rows and columns
    rows: Array  # the player's own places
    columns: Array  # the other's
    weights: Array  # row by row


@kernel
def join(rows: Array, columns: Array, component: Array) -> None:
    """Union-find. `component` starts as each sequence's own number."""
    for entry in range(len(rows)):
        component[_root(component, rows[entry])] = _root(component, columns[entry])
    for sequence in range(len(component)):
        component[sequence] = _root(component, sequence)


@helper
def _root(component: Array, at: int) -> int:
    while component[at] != at:
        component[at] = component[component[at]]
        at = component[at]
    return at


@kernel
def number_within(
    block: Array,
    rows: Array,
    columns: Array,
    is_dense: Array,
    seen: Array,
    shapes: Array,
    down: Array,
    across: Array,
) -> None:
    """Each entry's row and column in its block. A lone row has a column for each entry."""
    for entry in range(len(block)):
        shape, row, column = shapes[block[entry]], rows[entry], columns[entry]
        if seen[row] < 0:
            seen[row], shape[0] = shape[0], shape[0] + 1
        if seen[column] < 0 or not is_dense[entry]:
            seen[column], shape[1] = shape[1], shape[1] + 1
        down[entry], across[entry] = seen[row], seen[column]


@helper
def _multiply(slices: Slices, plan: Array, utility: Array, gathered: Array) -> None:
    shapes, rows, columns, weights = slices
    row = column = index(0)
    weight = 0
    for number in range(len(shapes)):
        height, width = shapes[number, 0], shapes[number, 1]
        for at in range(index(width * LANES)):
            gathered[at] = plan[columns[column + at]]
        column += index(width * LANES)
        for _ in range(height):
            total = every(np.float32(0))
            for across in range(width):
                total = total + load(weights, weight + across) * load(gathered, across)
            weight += width
            for lane in range(LANES):
                utility[rows[row + index(lane)]] = total[lane]
            row += index(LANES)


@helper
def _match_regrets(runs: Runs, step: Array, own: Array) -> None:
    regret, strategy, utility = own[0], own[1], own[3]
    keep_positive = every(np.float32(step[KEEP_POSITIVE]))
    keep_negative = every(np.float32(step[KEEP_NEGATIVE]))
    prediction, zero = every(np.float32(step[PREDICTION])), every(np.float32(0))
    for group in range(len(runs.groups) - 1, -1, -1):
        start = runs.groups[group, 0] // LANES
        stop, expected, total = start + runs.groups[group, 1], zero, zero
        for at in range(start, stop):
            expected = expected + load(strategy, at) * load(utility, at)
        for at in range(start, stop):
            gain = load(utility, at) - expected
            summed = load(regret, at) + gain
            kept = summed * where(zero < summed, keep_positive, keep_negative)
            kept = where(kept < every(FLOOR), where(every(-FLOOR) < kept, zero, kept), kept)
            share = kept + prediction * gain
            share = where(zero < share, share, zero) + every(FLOOR)
            total = total + share
            store(regret, at, kept)
            store(strategy, at, share)
            store(utility, at, zero)
        least, scale = total * every(LEAST_SHARE), every(np.float32(1)) / total
        for at in range(start, stop):
            share = load(strategy, at)
            store(strategy, at, where(share < least, zero, share) * scale)
        for lane in range(LANES):
            utility[runs.parents[group, lane]] += expected[lane]


@helper
def _fill_plan(runs: Runs, own: Array, gathered: Array) -> None:
    strategy, plan, zero = own[1], own[2], every(np.float32(0))
    for group in range(len(runs.groups)):
        for lane in range(LANES):
            gathered[lane] = plan[runs.parents[group, lane]]
        above, start = load(gathered, 0), runs.groups[group, 0] // LANES
        for at in range(start, start + runs.groups[group, 1]):
            reach = above * load(strategy, at)
            store(plan, at, where(reach < every(LEAST_REACH), zero, reach))


@kernel
def iterate(
    runs: tuple[Runs, Runs],
    slices: tuple[Slices, Slices],
    schedule: Array,
    own: Array,
    average: Array,
    gathered: Array,
) -> None:
    """As `kernel.iterate`. The rows of `own` are the regret, strategy, plan and utility."""
    plan, utility = own[2], own[3]
    plan[0] = plan[1] = 1
    for player in range(2):
        _fill_plan(runs[player], own, gathered)
    for turn in range(2 * len(schedule)):
        player, step = turn % 2, schedule[turn // 2]
        groups, weight = runs[player].groups, step[AVERAGE_WEIGHT]
        if not len(groups):
            continue
        _multiply(slices[player], plan, utility, gathered)
        _match_regrets(runs[player], step, own)
        for at in range(index(groups[0, 0]), index(groups[-1, 0] + LANES * groups[-1, 1])):
            average[at] += weight * plan[at]
        _fill_plan(runs[player], own, gathered)
