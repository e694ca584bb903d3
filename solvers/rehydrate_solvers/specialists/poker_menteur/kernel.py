"""The linear programme of one stage, once the number of cards thrown is known.

The holder picks a throw, draws an outcome, and makes a claim. A challenge pays the holder
`truth[claim, outcome]`, and a take `taken[claim, outcome]`. With x the odds of each throw and y
those of each outcome and claim, the holder maximises  sum(y * taken) - sum(s)  subject to

    sum over claims of y = odds * x                         for each outcome,
    sum of x = 1,
    sum over outcomes of y * (taken - truth) - s + r = 0    for each claim,

all of them nonnegative. The price of a claim's row is the judge's probability of a challenge.

Claims are listed from the highest down, and a lower one only adds columns and a slack row. So one
run of the revised simplex method, with an explicit inverse, solves the stage for every claim.
"""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.support.jit import cached_njit
from rehydrate_solvers.tables.rows import Array

kernel = cached_njit(nogil=True, error_model="numpy")

LEAST_GAIN, LEAST_PIVOT, ROUNDING = 1e-13, 1e-9, 1e-14
NUDGE = 1e-11  # added unevenly to the right sides, so that no two ratios tie
WIDEST_GAP = 1e-11
MOST_PASSES = 2000

# Rows of `Programme.work`.
LEVEL, NUDGED, PRICE, COLUMN = range(4)


class Programme(NamedTuple):
    """Rows: the outcomes, the sum of x, the claims. Variables: y by claim, x, then r and s."""

    odds: Array  # by outcome, given its throw
    throw: Array  # by outcome, rising from 0
    truth: Array
    taken: Array  # equal to `truth` for claim 0, which must be challenged
    inverse: Array  # of the basis, transposed
    basis: Array
    work: Array
    touched: Array


@kernel
def new_programme(odds: Array, throw: Array, truth: Array, taken: Array) -> Programme:
    rows = len(odds) + 1 + len(truth)
    basis, touched = np.empty(rows, np.int64), np.empty(rows, np.int64)
    programme = Programme(
        odds, throw, truth, taken, np.empty((rows, rows)), basis, np.empty((4, rows)), touched
    )
    _restart(programme, 0)
    return programme


@kernel
def useful_claims(truth: Array) -> Array:
    """A claim is of no use unless it is true somewhere that the next useful one above is not.

    A higher claim leaves a taker fewer raises, so the holder may as well make that one.
    """
    useful, count = np.zeros(len(truth), np.int64), 1
    for claim in range(1, len(truth)):
        for outcome in range(truth.shape[1]):
            if truth[claim, outcome] > truth[useful[count - 1], outcome]:
                useful[count] = claim
                count += 1
                break
    return useful[:count]


@kernel
def solve(programme: Programme, claims: int, plan: Array, challenge: Array) -> tuple[float, float]:
    """Solve with the first `claims` claims, going on from the last call with fewer.

    Fills `plan[claim, outcome]` with y, and `challenge`. Returns what the one secures and what
    the other concedes. Both are worked out from the payoffs, so they hold whatever the simplex did.
    """
    low, high = -1.0, 1.0
    for attempt in range(4):
        if attempt:
            _restart(programme, attempt)
        _optimise(programme, claims)
        low, high = _secured(programme, claims, plan), _conceded(programme, claims, challenge)
        if high - low <= WIDEST_GAP:
            break
    return low, high


@kernel
def _restart(programme: Programme, seed: int) -> None:
    """Make the first throw and the highest claim."""
    odds, throw, truth, taken, inverse, basis, work, _ = programme
    outcomes = len(odds)
    first_throw = len(truth) * outcomes
    first_slack = first_throw + throw[-1] + 1
    inverse[:] = 0.0
    work[:] = 0.0
    for row in range(len(basis)):
        inverse[row, row] = 1.0
        work[NUDGED, row] = NUDGE * (1 + (row + 1) * (seed + 1) * 0.6180339887498949 % 1)
        basis[row] = row if row < outcomes else first_slack + 2 * (row - outcomes - 1)
    basis[outcomes] = first_throw
    work[LEVEL, outcomes] = work[NUDGED, outcomes] = 1.0
    for outcome in range(outcomes):
        work[PRICE, outcome] = taken[0, outcome]
        if throw[outcome] == 0:
            inverse[outcomes, outcome] = work[LEVEL, outcome] = odds[outcome]
            work[NUDGED, outcome] += odds[outcome]
            work[PRICE, outcomes] += odds[outcome] * taken[0, outcome]


@kernel
def _optimise(programme: Programme, claims: int) -> None:
    """Pivot on each outcome's best claim, each slack and each throw, until none of them gains."""
    odds, throw, truth, taken, inverse, _, work, _ = programme
    outcomes, price, column = len(odds), work[PRICE], work[COLUMN]
    rows, throws, first_throw = outcomes + 1 + claims, throw[-1] + 1, len(truth) * outcomes
    for _ in range(MOST_PASSES):
        pivots = 0
        for outcome in range(outcomes):
            best, gain = 0, -np.inf
            for claim in range(claims):
                risk = taken[claim, outcome] - truth[claim, outcome]
                payoff = taken[claim, outcome] - price[outcomes + 1 + claim] * risk
                if payoff > gain:
                    best, gain = claim, payoff
            gain -= price[outcome]
            if gain > LEAST_GAIN:
                risk = taken[best, outcome] - truth[best, outcome]
                for row in range(rows):
                    column[row] = inverse[outcome, row] + risk * inverse[outcomes + 1 + best, row]
                pivots += _pivot(programme, rows, best * outcomes + outcome, gain)
        for claim in range(claims):
            odds_of_challenge = price[outcomes + 1 + claim]
            gain = max(-odds_of_challenge, odds_of_challenge - 1)
            if gain > LEAST_GAIN:
                is_s = int(odds_of_challenge > 0)
                for row in range(rows):
                    column[row] = (1 - 2 * is_s) * inverse[outcomes + 1 + claim, row]
                pivots += _pivot(programme, rows, first_throw + throws + 2 * claim + is_s, gain)
        for choice in range(throws if pivots == 0 else 0):
            gain = -price[outcomes]
            for outcome in range(outcomes):
                gain += odds[outcome] * price[outcome] * (throw[outcome] == choice)
            if gain > LEAST_GAIN:
                for row in range(rows):
                    column[row] = inverse[outcomes, row]
                for outcome in range(outcomes):
                    for row in range(rows if throw[outcome] == choice else 0):
                        column[row] -= odds[outcome] * inverse[outcome, row]
                pivots += _pivot(programme, rows, first_throw + choice, gain)
        if pivots == 0:
            return


@kernel
def _pivot(programme: Programme, rows: int, variable: int, gain: float) -> int:
    """Bring in the variable whose column is in `work`. Returns 0 if no row can leave."""
    inverse, work, touched = programme.inverse, programme.work, programme.touched
    column, leaving, least, count = work[COLUMN], -1, np.inf, 0
    for row in range(rows):
        if abs(column[row]) > ROUNDING:
            touched[count] = row
            count += 1
            if column[row] > LEAST_PIVOT and work[NUDGED, row] < least * column[row]:
                leaving, least = row, work[NUDGED, row] / column[row]
    if leaving < 0:
        return 0
    for line in range(rows):
        if inverse[line, leaving] != 0:
            step = inverse[line, leaving] / column[leaving]
            work[PRICE, line] += gain * step
            for row in touched[:count]:
                entry = inverse[line, row] - step * column[row]
                inverse[line, row] = entry if abs(entry) > ROUNDING else 0.0
            inverse[line, leaving] = step
    for side in (LEVEL, NUDGED):
        step = work[side, leaving] / column[leaving]
        for row in touched[:count]:
            work[side, row] -= step * column[row]
        work[side, leaving] = step
    for row in touched[:count]:
        work[NUDGED, row] = max(work[NUDGED, row], 0.0)
    programme.basis[leaving] = variable
    return 1


@kernel
def _secured(programme: Programme, claims: int, plan: Array) -> float:
    odds, throw, truth, taken, _, basis, work, _ = programme
    outcomes = len(odds)
    first_throw = len(truth) * outcomes
    chosen, total = np.zeros(throw[-1] + 1), np.zeros(outcomes)
    plan[:claims] = 0.0
    for row in range(outcomes + 1 + claims):
        variable, level = basis[row], work[LEVEL, row] * (work[LEVEL, row] > ROUNDING)
        if variable < first_throw:
            plan[variable // outcomes, variable % outcomes] = level
            total[variable % outcomes] += level
        elif variable < first_throw + len(chosen):
            chosen[variable - first_throw] = level
    # Rounding leaves the sums a little off, so each outcome is scaled to its true odds.
    all_chosen = chosen.sum()
    for outcome in range(outcomes):
        if total[outcome] == 0:
            plan[0, outcome] = total[outcome] = 1.0
        total[outcome] = odds[outcome] * chosen[throw[outcome]] / all_chosen / total[outcome]
    secured = 0.0
    for claim in range(claims):
        if_challenged = if_taken = 0.0
        for outcome in range(outcomes):
            plan[claim, outcome] *= total[outcome]
            if_challenged += plan[claim, outcome] * truth[claim, outcome]
            if_taken += plan[claim, outcome] * taken[claim, outcome]
        secured += min(if_challenged, if_taken)
    return secured


@kernel
def _conceded(programme: Programme, claims: int, challenge: Array) -> float:
    odds, throw, truth, taken, _, _, work, _ = programme
    outcomes = len(odds)
    for claim in range(claims):
        challenge[claim] = min(max(work[PRICE, outcomes + 1 + claim], 0.0), 1.0)
    challenge[0] = 1.0
    by_throw = np.zeros(throw[-1] + 1)
    for outcome in range(outcomes):
        best = -1.0
        for claim in range(claims):
            risk = taken[claim, outcome] - truth[claim, outcome]
            best = max(best, taken[claim, outcome] - challenge[claim] * risk)
        by_throw[throw[outcome]] += odds[outcome] * best
    conceded = -1.0
    for value in by_throw:
        conceded = max(conceded, value)
    return conceded


@kernel
def value_each_claim(odds: Array, throw: Array, truth: Array, taken: Array, values: Array) -> float:
    """Raise `values[i]` to what the holder gets with claims 0 to i. Returns the widest gap."""
    useful = useful_claims(truth)
    true, take = np.empty((len(useful), len(odds))), np.empty((len(useful), len(odds)))
    for place in range(len(useful)):
        for outcome in range(len(odds)):
            true[place, outcome] = truth[useful[place], outcome]
            take[place, outcome] = taken[useful[place], outcome]
    programme = new_programme(odds, throw, true, take)
    plan, challenge, widest = np.empty_like(true), np.empty(len(useful)), 0.0
    for place in range(len(useful)):
        low, high = solve(programme, place + 1, plan, challenge)
        widest = max(widest, high - low)
        for claim in range(useful[place], len(values)):
            values[claim] = max(values[claim], low)
    return widest


class Redraws(NamedTuple):
    """Every throw and draw from one hand. Those of k + 1 cards are `first[k]:first[k + 1]`."""

    first: Array
    throw: Array  # numbered afresh for each k
    drawn: Array  # [outcome, rank]
    hand: Array


@kernel
def value_position(
    redraws: Redraws,
    hand: int,
    stock: Array,
    offset: Array,
    stride: Array,
    choose: Array,
    truths: Array,
    values: Array,
    row: Array,
) -> float:
    """Fill `row[i]` with the taker's value if the claims left are 0 to i, the highest being 0.

    `values[position, i]` holds the same for smaller stocks. A position's number is the offset of
    its hand plus its stock's rank counts times that hand's strides. Returns the widest gap.
    """
    first, throws, drawn, hands = redraws
    claims, cards, widest = len(row), stock.sum(), 0.0
    row[:] = -1.0
    all_ways = 1.0
    for count in range(1, min(len(first), cards + 1)):
        all_ways *= (cards - count + 1) / count
        most = first[count] - first[count - 1]
        odds, throw = np.empty(most), np.empty(most, np.int64)
        truth, taken, outcomes = np.empty((claims, most)), np.empty((claims, most)), 0
        for outcome in range(first[count - 1], first[count]):
            ways, position = 1.0, offset[hands[outcome]]
            for rank in range(len(stock)):
                ways *= choose[stock[rank], drawn[outcome, rank]]
                position += (stock[rank] - drawn[outcome, rank]) * stride[hands[outcome], rank]
            if ways > 0:
                odds[outcomes], throw[outcomes] = ways / all_ways, throws[outcome]
                for claim in range(claims):
                    truth[claim, outcomes] = truths[hands[outcome], claim]
                    taken[claim, outcomes] = -values[position, claim - 1]
                taken[0, outcomes] = truth[0, outcomes]
                outcomes += 1
        gap = value_each_claim(
            odds[:outcomes], throw[:outcomes], truth[:, :outcomes], taken[:, :outcomes], row
        )
        widest = max(widest, gap)
    # Keeping every card hides nothing, so the judge picks whichever verdict is worse.
    row[0] = max(row[0], truths[hand, 0])
    for claim in range(1, claims):
        row[claim] = max(row[claim], row[claim - 1], min(truths[hand, claim], -row[claim - 1]))
    return widest
