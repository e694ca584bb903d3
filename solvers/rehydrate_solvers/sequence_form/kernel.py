"""The inner loops of CFR and best response. `Tree` and `Matrix` in form.py give the layout.

A strategy holds each sequence's probability within its set. A plan holds the product of those
along the way: the realization plan. Indices are unsigned, which spares numba a test on each.
"""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.sequence_form.form import Matrix, Tree
from rehydrate_solvers.support.jit import kernel
from rehydrate_solvers.tables.rows import Array

index = np.uint64

# Columns of a schedule, which has one row for each iteration.
KEEP_POSITIVE, KEEP_NEGATIVE, PREDICTION, AVERAGE_WEIGHT = range(4)


class Run(NamedTuple):
    free: Array  # by set; the others keep their strategy
    regret: Array
    strategy: Array
    plan: Array
    average: Array
    utility: Array  # zero between updates


@kernel
def multiply(
    player: int, low: int, high: int, tree: Tree, matrix: Matrix, plan: Array, utility: Array
) -> None:
    """Add what the leaves straight after each of the player's sequences low:high pay.

    Regret matching plays most sequences with probability 0, and their rows are skipped.
    """
    start, own, rest, weight = matrix
    begin, end, further_players = index(low), index(high), rest.shape[1]
    lead = (player + 1) % (len(tree.first_set) - 1)
    first, last = (
        index(tree.first[tree.first_set[lead]]),
        index(tree.first[tree.first_set[lead + 1]]),
    )
    for rows in ((index(lead), index(lead + 1)), (first, last)):
        for row in range(rows[0], rows[1]):
            reach = plan[row]
            if reach == 0:
                continue
            for entry in range(index(start[row]), index(start[row + index(1)])):
                target = index(own[entry])
                if target - begin < end - begin:  # unsigned, so also not below `begin`
                    term = weight[entry] * reach
                    for other in range(further_players):
                        term *= plan[rest[entry, other]]
                    utility[target] += term


@kernel
def multiply_all(tree: Tree, matrix: Matrix, plan: Array, utility: Array) -> None:
    first_set, first = tree.first_set, tree.first
    for player in range(len(first_set) - 1):
        low, high = np.int64(first[first_set[player]]), np.int64(first[first_set[player + 1]])
        multiply(player, low, high, tree, matrix, plan, utility)
        multiply(player, player, player + 1, tree, matrix, plan, utility)


@kernel
def fill_plan(low: int, high: int, tree: Tree, strategy: Array, plan: Array) -> None:
    before = tree.before
    for sequence in range(index(low), index(high)):
        plan[sequence] = plan[before[sequence]] * strategy[sequence]


@kernel
def back_up(tree: Tree, strategy: Array, free: Array, utility: Array) -> None:
    """Add to each sequence's utility all that follows it, for every player.

    A set plays its best action where `free` is true, and `strategy` elsewhere.
    """
    first, parent = tree.first, tree.parent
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
    first_set, first, parent = tree.first_set, tree.first, tree.parent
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
    player: int, low: int, high: int, tree: Tree, matrix: Matrix, step: Array, run: Run
) -> None:
    """Update the player's sets low:high, which are whole subtrees.

    Zinkevich et al. (2007). `step`, a row of a schedule, selects the variant.
    """
    first, parent, before = tree.first, tree.parent, tree.before
    free, regret, strategy, plan, average, utility = run
    keep_positive, keep_negative = step[KEEP_POSITIVE], step[KEEP_NEGATIVE]
    prediction, weight = step[PREDICTION], step[AVERAGE_WEIGHT]
    begin, end = np.int64(first[low]), np.int64(first[high])
    multiply(player, begin, end, tree, matrix, plan, utility)
    for back in range(high - low):
        infoset = index(high - 1 - back)
        start, stop = index(first[infoset]), index(first[infoset + index(1)])
        second = start + index(1)
        if stop == second:
            utility[parent[infoset]] += utility[start]
            continue
        expected = strategy[start] * utility[start] + strategy[second] * utility[second]
        for sequence in range(start + index(2), stop):
            expected += strategy[sequence] * utility[sequence]
        utility[parent[infoset]] += expected
        if not free[infoset]:
            continue
        total = 0.0
        for sequence in range(start, stop):
            gain = utility[sequence] - expected
            summed = regret[sequence] + gain
            kept = summed * (keep_positive if summed > 0 else keep_negative)
            regret[sequence] = kept
            share = kept + prediction * gain
            share = share if share > 0 else 0.0
            strategy[sequence] = share
            total += share
        for sequence in range(start, stop):
            strategy[sequence] = strategy[sequence] / total if total > 0 else 1 / (stop - start)
    for sequence in range(index(begin), index(end)):
        average[sequence] += weight * plan[sequence]
        plan[sequence] = plan[before[sequence]] * strategy[sequence]
        utility[sequence] = 0.0


@kernel
def iterate(tree: Tree, matrix: Matrix, schedule: Array, run: Run) -> None:
    """One iteration for each row of the schedule, with the players updating by turns."""
    for row in range(len(schedule)):
        for player in range(len(tree.first_set) - 1):
            low, high = tree.first_set[player], tree.first_set[player + 1]
            update(player, low, high, tree, matrix, schedule[row], run)
