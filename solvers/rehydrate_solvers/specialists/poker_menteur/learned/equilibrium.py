"""The game of `kernel.py`, for thousands of outcomes, where the simplex method is too slow.

Predictive regret matching+ with alternating updates and quadratic averaging (Farina, Kroer and
Sandholm 2021). Matrices are [column, outcome], so that the inner loops run over outcomes.
"""

import numpy as np

from rehydrate_solvers.support.jit import cached_njit
from rehydrate_solvers.tables.rows import Array

kernel = cached_njit(nogil=True, error_model="numpy", fastmath=True)

MOST_ITERATIONS, CHECKED_EVERY = 600, 15
ZERO, TINY = np.float32(0), np.float32(1e-12)
RAREST = np.float32(1e-3)  # of the choices that a holder makes at all


@kernel
def solve(
    odds: Array, throw: Array, truth: Array, taken: Array, gap: float
) -> tuple[Array, Array, Array, float, float]:
    """A challenge pays the holder `truth`, and a take `taken`. It stops within `gap`.

    Gives the odds of each throw, of each outcome's columns and of a take by column, and then what
    the holder secures and the judge concedes.
    """
    (columns, rows), throws = truth.shape, throw[-1] + 1
    regret, plan, plans = (
        np.zeros_like(truth),
        np.full_like(truth, 1 / columns),
        np.zeros_like(truth),
    )
    value, whole, reach = np.empty((3, rows), np.float32)
    throw_regret, worth, chosens = np.zeros((3, throws))
    chosen, take = np.full(throws, 1 / throws), np.full(columns, 0.5)
    take_regret, challenge_regret, takes = np.zeros((3, columns))
    weights, low, high = 0.0, 0.0, 1.0
    for iteration in range(1, MOST_ITERATIONS + 1):
        weight = (iteration / CHECKED_EVERY) ** 2
        value[:], whole[:], worth[:] = 0, 0, 0
        for column in range(columns):
            r, true, took, own = (
                np.float32(take[column]),
                truth[column],
                taken[column],
                plan[column],
            )
            for row in range(rows):
                value[row] += own[row] * (true[row] + r * (took[row] - true[row]))
        for column in range(columns):
            r, true, took, own = (
                np.float32(take[column]),
                truth[column],
                taken[column],
                plan[column],
            )
            regrets = regret[column]
            for row in range(rows):
                gain = true[row] + r * (took[row] - true[row]) - value[row]
                regrets[row] = max(regrets[row] + gain, ZERO)
                own[row] = max(regrets[row] + gain, TINY)
                whole[row] += own[row]
        mean, total = 0.0, 0.0
        for row in range(rows):
            worth[throw[row]] += odds[row] * value[row]
        for each in range(throws):
            mean += chosen[each] * worth[each]
        for each in range(throws):
            throw_regret[each] = max(throw_regret[each] + worth[each] - mean, 0.0)
            chosen[each] = max(throw_regret[each] + worth[each] - mean, 1e-12)
            total += chosen[each]
        for each in range(throws):
            chosen[each] /= total
            chosens[each] += weight * chosen[each]
        for row in range(rows):
            reach[row], whole[row] = odds[row] * chosen[throw[row]], 1 / whole[row]
        for column in range(columns):
            true, took, own, sums = truth[column], taken[column], plan[column], plans[column]
            cost = ZERO  # of a take, to the judge
            for row in range(rows):
                own[row] = max(own[row] * whole[row], TINY)
                sums[row] += np.float32(weight) * reach[row] * own[row]
                cost += reach[row] * own[row] * (took[row] - true[row])
            by_take, by_challenge = (take[column] - 1) * cost, take[column] * cost
            take_regret[column] = max(take_regret[column] + by_take, 0.0)
            challenge_regret[column] = max(challenge_regret[column] + by_challenge, 0.0)
            to_take = max(take_regret[column] + by_take, 0.0)
            both = to_take + max(challenge_regret[column] + by_challenge, 0.0)
            take[column] = to_take / both if both > 0 else take[column]
            takes[column] += weight * take[column]
        weights += weight
        if iteration % CHECKED_EVERY == 0:
            low, high = _bounds(odds, throw, truth, taken, plans, takes, weights)
            if high - low <= gap:
                break
    _to_odds(plans)
    for each in range(throws):
        chosens[each] /= weights
    for column in range(columns):
        takes[column] /= weights
    return chosens, plans, takes, low, high


@kernel
def _bounds(
    odds: Array,
    throw: Array,
    truth: Array,
    taken: Array,
    plans: Array,
    takes: Array,
    weights: float,
) -> tuple[float, float]:
    best, worth, low, high = np.zeros(len(odds), np.float32), np.zeros(throw[-1] + 1), 0.0, 0.0
    for column in range(len(truth)):
        r, true, took = np.float32(takes[column] / weights), truth[column], taken[column]
        if_challenged = if_taken = ZERO
        for row in range(len(odds)):
            if_challenged += plans[column, row] * true[row]
            if_taken += plans[column, row] * took[row]
            best[row] = max(best[row], true[row] + r * (took[row] - true[row]))
        low += float(min(if_challenged, if_taken)) / weights
    for row in range(len(odds)):
        worth[throw[row]] += odds[row] * best[row]
        high = max(high, worth[throw[row]])
    return low, high


@kernel
def _to_odds(plans: Array) -> None:
    """Scale each outcome's claims to a sum of 1, twice: the second time without the rarest."""
    for least in (RAREST, ZERO):
        whole = np.zeros(plans.shape[1], np.float32)
        for own in plans:
            for row in range(len(own)):
                whole[row] += own[row]
        for own in plans:
            for row in range(len(own)):
                own[row] = own[row] / whole[row] if own[row] > least * whole[row] else ZERO
