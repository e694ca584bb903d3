"""The inner loops of CFR and best response. `Tree` and `Matrix` in form.py give the layout.

A strategy holds each sequence's probability within its set. A plan holds the product of those
along the way: the realization plan. Indices are unsigned, which spares numba a test on each.
Everything that a kernel calls is in this file, because numba's cache watches no other.
"""

import numba
import numpy as np

from rehydrate_solvers.sequence_form.form import Matrix, Tree
from rehydrate_solvers.tables.rows import Array

# No kernel allocates, so reference counting (_nrt) would only cost time.
kernel = numba.njit(cache=True, nogil=True, _nrt=False, error_model="numpy")
index = np.uint64

# Columns of a schedule, which has one row for each iteration.
KEEP_POSITIVE, KEEP_NEGATIVE, PREDICTION, AVERAGE_WEIGHT = range(4)


@kernel
def multiply(matrix: Matrix, plan: Array, utility: Array, low: int, high: int) -> None:
    """For rows low:high, what the leaves straight after each sequence pay against `plan`."""
    start, others, weight = matrix
    if others.shape[1] == 1:
        for row in range(index(low), index(high)):
            total = 0.0
            for entry in range(index(start[row]), index(start[row + index(1)])):
                total += weight[entry] * plan[others[entry, 0]]
            utility[row] = total
        return
    for row in range(index(low), index(high)):
        total = 0.0
        for entry in range(index(start[row]), index(start[row + index(1)])):
            term = weight[entry]
            for other in range(others.shape[1]):
                term *= plan[others[entry, other]]
            total += term
        utility[row] = total


@kernel
def fill_plan(low: int, high: int, tree: Tree, strategy: Array, plan: Array) -> None:
    _, first, parent = tree
    for infoset in range(index(low), index(high)):
        reach = plan[parent[infoset]]
        for sequence in range(index(first[infoset]), index(first[infoset + index(1)])):
            plan[sequence] = reach * strategy[sequence]


@kernel
def back_up(tree: Tree, strategy: Array, free: Array, utility: Array) -> None:
    """Add to each sequence's utility all that follows it, for every player.

    A set plays its best action where `free` is true, and `strategy` elsewhere.
    """
    _, first, parent = tree
    for back in range(len(parent)):
        infoset = index(len(parent) - 1 - back)
        expected, best = 0.0, -np.inf
        for sequence in range(index(first[infoset]), index(first[infoset + index(1)])):
            expected += strategy[sequence] * utility[sequence]
            best = max(best, utility[sequence])
        utility[parent[infoset]] += best if free[infoset] else expected


@kernel
def normalise(tree: Tree, weights: Array, strategy: Array) -> None:
    """Scale each set's weights to sum to 1. A set with none is played uniformly."""
    first_set, first, parent = tree
    for player in range(len(first_set) - 1):
        strategy[player] = 1.0
    for infoset in range(index(len(parent))):
        start, stop = index(first[infoset]), index(first[infoset + index(1)])
        total = 0.0
        for sequence in range(start, stop):
            total += weights[sequence]
        for sequence in range(start, stop):
            strategy[sequence] = weights[sequence] / total if total > 0 else 1 / (stop - start)


@kernel
def update(
    low: int,
    high: int,
    tree: Tree,
    matrix: Matrix,
    free: Array,
    step: Array,
    utility: Array,
    regret: Array,
    strategy: Array,
    plan: Array,
    average: Array,
) -> None:
    """Update sets low:high, which are whole subtrees of one player.

    Zinkevich et al. (2007). `step`, a row of a schedule, selects the variant.
    """
    _, first, parent = tree
    multiply(matrix, plan, utility, np.int64(first[low]), np.int64(first[high]))
    keep_positive, keep_negative = step[KEEP_POSITIVE], step[KEEP_NEGATIVE]
    prediction, weight = step[PREDICTION], step[AVERAGE_WEIGHT]
    for back in range(high - low):
        infoset = index(high - 1 - back)
        start, stop = index(first[infoset]), index(first[infoset + index(1)])
        expected = 0.0
        for sequence in range(start, stop):
            expected += strategy[sequence] * utility[sequence]
            average[sequence] += weight * plan[sequence]
        utility[parent[infoset]] += expected
        if not free[infoset]:
            continue
        total = 0.0
        for sequence in range(start, stop):
            gain = utility[sequence] - expected
            summed = regret[sequence] + gain
            kept = max(summed, 0.0) * keep_positive + min(summed, 0.0) * keep_negative
            regret[sequence] = kept
            strategy[sequence] = max(kept + prediction * gain, 0.0)
            total += strategy[sequence]
        for sequence in range(start, stop):
            strategy[sequence] = strategy[sequence] / total if total > 0 else 1 / (stop - start)
    fill_plan(low, high, tree, strategy, plan)


@kernel
def iterate(
    tree: Tree,
    matrix: Matrix,
    free: Array,
    schedule: Array,
    utility: Array,
    regret: Array,
    strategy: Array,
    plan: Array,
    average: Array,
) -> None:
    """One iteration for each row of the schedule, with the players updating by turns."""
    for row in range(len(schedule)):
        for player in range(len(tree.first_set) - 1):
            low, high, step = tree.first_set[player], tree.first_set[player + 1], schedule[row]
            update(low, high, tree, matrix, free, step, utility, regret, strategy, plan, average)
