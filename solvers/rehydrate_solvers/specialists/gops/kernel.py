"""The simplex method on many small matrix games at once, one in each lane of a vector.

A game with entries in [1, 2] is the programme "maximise sum(y) subject to A y <= 1" (Dantzig,
1951). Lanes take their own pivots, so choices are made with masks and never with branches.
No answer is trusted: best responses to both strategies bound each value.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.support.vectors import Vector, scratch, where

LANES = 16
SIDE = 14  # of the largest tableau: 13 bids and a border
CELLS, LABELS = SIDE * SIDE, 2 * SIDE
MOST_PIVOTS = 60
NEGLIGIBLE = 1e-11  # a gain or a pivot this small is rounding
SLACK = 1e-13  # added to each limit, so that a tie in the ratio test goes to the larger pivot
LARGEST_GAP = 1e-9  # between the two bounds on a value


NUMBERS = Vector(ir.DoubleType(), LANES)
MASK = NUMBERS.mask()


@intrinsic
def every(typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    return NUMBERS(numba.float64), lambda context, build, _, args: NUMBERS.filled(build, args[0])


@intrinsic
def in_any_lane(typing: Any, mask: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return cgutils.is_true(build, build.bitcast(args[0], ir.IntType(LANES)))

    return numba.boolean(MASK), emit


@intrinsic
def lane_of(typing: Any, numbers: Any, lane: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.extract_element(*args)

    return numba.float64(NUMBERS, numba.int64), emit


@intrinsic
def with_lane(typing: Any, numbers: Any, number: Any, lane: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.insert_element(*args)

    return NUMBERS(NUMBERS, numba.float64, numba.int64), emit


@helper
def least(a: Any, b: Any) -> Any:
    return where(a < b, a, b)


@helper
def most(a: Any, b: Any) -> Any:
    return where(b < a, a, b)


@helper
def bounds(matrix: Any, rows: int, columns: int) -> tuple[Any, Any]:
    """What the row player can guarantee, and what the column player can hold them to."""
    lower, upper, floor = every(-np.inf), every(np.inf), every(np.inf)
    for i in range(rows):
        worst = every(np.inf)
        for j in range(columns):
            worst = least(worst, matrix[i * SIDE + j])
        lower, floor = most(lower, worst), least(floor, worst)
    safest, ceiling = every(0.0), every(-np.inf)
    for j in range(columns):
        best = every(-np.inf)
        for i in range(rows):
            best = most(best, matrix[i * SIDE + j])
        safest = where(best < upper, every(j), safest)
        upper, ceiling = least(upper, best), most(ceiling, best)
    if not in_any_lane(lower < upper):
        return lower, upper  # saddle points

    tableau, labels = scratch(every(0.0), CELLS), scratch(every(0.0), LABELS)
    set_up(tableau, labels, matrix, rows, columns, floor, ceiling)
    optimise(tableau, labels, rows, columns, safest, lower < upper)
    mixed_lower, mixed_upper = best_responses(matrix, tableau, labels, rows, columns)
    return most(mixed_lower, lower), least(mixed_upper, upper)


@helper
def set_up(
    tableau: Any, labels: Any, matrix: Any, rows: int, columns: int, floor: Any, ceiling: Any
) -> None:
    """The first tableau of a matrix whose entries lie from `floor` to `ceiling`."""
    one = every(1.0)
    scale = one / most(ceiling - floor, every(LARGEST_GAP))
    for i in range(rows):
        for j in range(columns):
            tableau[i * SIDE + j] = (matrix[i * SIDE + j] - floor) * scale + one
        tableau[i * SIDE + columns], labels[i] = one, every(i)
    for j in range(columns):
        tableau[rows * SIDE + j], labels[SIDE + j] = every(-1.0), every(SIDE + j)
    tableau[rows * SIDE + columns] = every(0.0)


@helper
def optimise(
    tableau: Any, labels: Any, rows: int, columns: int, entering: Any, active: Any
) -> None:
    """Pivot on the column `entering`, and then always on the one that gains fastest."""
    for _ in range(MOST_PIVOTS):
        pivot(tableau, labels, rows, columns, entering, active)
        steepest = every(-NEGLIGIBLE)
        for j in range(columns):
            cost = tableau[rows * SIDE + j]
            entering = where(cost < steepest, every(j), entering)
            steepest = least(cost, steepest)
        active = active & (steepest < every(-NEGLIGIBLE))
        if not in_any_lane(active):
            break


@helper
def pivot(tableau: Any, labels: Any, rows: int, columns: int, entering: Any, active: Any) -> None:
    """One exchange in each active lane. The last row holds costs and the last column limits.

    labels[i] names the variable of row i and labels[SIDE + j] that of column j.
    """
    column, row = scratch(every(0.0), SIDE), scratch(every(0.0), SIDE)
    zero, one = every(0.0), every(1.0)
    for i in range(rows + 1):
        column[i] = zero
    entering_label = zero
    for j in range(columns):
        here = active & (entering == every(j))
        if in_any_lane(here):
            entering_label = where(here, labels[SIDE + j], entering_label)
            for i in range(rows + 1):
                column[i] = where(here, tableau[i * SIDE + j], column[i])

    leaving, element, tightest = every(-1.0), zero, one
    for i in range(rows):
        limit = most(tableau[i * SIDE + columns], zero) + every(SLACK)
        tighter = (every(NEGLIGIBLE) < column[i]) & (element * limit < column[i] * tightest)
        leaving = where(tighter, every(i), leaving)
        element, tightest = where(tighter, column[i], element), where(tighter, limit, tightest)
    active = zero < element
    inverse = where(active, one / element, zero)

    for j in range(columns + 1):
        row[j] = zero
    leaving_label = zero
    for i in range(rows):
        here = leaving == every(i)
        if in_any_lane(here):
            leaving_label = where(here, labels[i], leaving_label)
            labels[i] = where(here, entering_label, labels[i])
            column[i] = where(here, every(-1.0), column[i])
            for j in range(columns + 1):
                row[j] = where(here, tableau[i * SIDE + j], row[j])
                tableau[i * SIDE + j] = where(here, zero, tableau[i * SIDE + j])

    for j in range(columns + 1):
        here = active & (entering == every(j))
        labels[SIDE + j] = where(here, leaving_label, labels[SIDE + j])
        factor = where(here, inverse, row[j] * inverse)
        for i in range(rows + 1):
            cell = i * SIDE + j
            tableau[cell] = where(here, zero, tableau[cell]) - column[i] * factor


@helper
def best_responses(
    matrix: Any, tableau: Any, labels: Any, rows: int, columns: int
) -> tuple[Any, Any]:
    """The returns of best responses to the two strategies in a tableau. NaN if it has none."""
    weights = scratch(every(0.0), SIDE)
    zero = every(0.0)
    total, lower = zero, every(np.inf)
    for i in range(rows):
        weight = zero
        for j in range(columns):
            weight = where(labels[SIDE + j] == every(i), tableau[rows * SIDE + j], weight)
        weights[i] = most(weight, zero)
        total = total + weights[i]
    for j in range(columns):
        paid = zero
        for i in range(rows):
            paid = paid + weights[i] * matrix[i * SIDE + j]
        lower = least(lower, paid)
    lower = lower / total

    total, upper = zero, every(-np.inf)
    for j in range(columns):
        weight = zero
        for i in range(rows):
            weight = where(labels[i] == every(SIDE + j), tableau[i * SIDE + columns], weight)
        weights[j] = most(weight, zero)
        total = total + weights[j]
    for i in range(rows):
        paid = zero
        for j in range(columns):
            paid = paid + weights[j] * matrix[i * SIDE + j]
        upper = most(upper, paid)
    return lower, upper / total


@kernel
def solve_ladders(
    shape: Any, child: Any, sign: Any, outcome: Any,
    source: Any, gain: Any, target: Any, below: Any, totals: Any,
) -> None:  # fmt: skip
    """Add the value of each ladder's matrix game g to totals[ladder, target[g]].

    Ladder n has shape[n] different bids. Bids i and j give the prize to the row player, nobody or
    the column player, as outcome[n, i, j] is 1, 0 or -1, and lead to row child[n, i, j] of the
    values `below`, with the seats swapped if sign[n, i, j] is -1. Game g reads column
    source[swapped, outcome + 1, g] there, and its prize pays gain[g] at once. `source` and `gain`
    are padded to whole vectors. A value that is not proved within LARGEST_GAP is NaN.
    """
    matrix = scratch(every(0.0), CELLS)
    for ladder in range(len(shape)):
        rows, columns = shape[ladder, 0], shape[ladder, 1]
        for first in range(0, len(target), LANES):
            prize = every(0.0)
            for lane in range(LANES):
                prize = with_lane(prize, gain[np.uint64(first + lane)], lane)
            for i in range(rows):
                for j in range(columns):
                    seat, taker = sign[ladder, i, j], outcome[ladder, i, j]
                    values = below[child[ladder, i, j]]
                    places = source[int(seat < 0), taker + 1, first:]
                    later = every(0.0)
                    for lane in range(LANES):
                        later = with_lane(later, values[places[lane]], lane)
                    matrix[i * SIDE + j] = later * every(seat) + prize * every(taker)
            lower, upper = bounds(matrix, rows, columns)
            proved = upper - lower < every(LARGEST_GAP)
            value = where(proved, (lower + upper) * every(0.5), every(np.nan))
            for lane in range(min(LANES, len(target) - first)):
                totals[ladder, target[first + lane]] += lane_of(value, lane)
