"""A small dense simplex in fractions, for games whose payoffs are too far apart for floats."""

from fractions import Fraction

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables.rows import Array


def maximise(
    objective: Array, upper: Array, equal: Array, right: Array, signed_from: int, budget: Budget
) -> list[Fraction]:
    """Maximise objective.z with upper z <= 0 and equal z = right >= 0.

    Variables before `signed_from` may not be negative. The programme must have a solution.
    """
    variables, slacks = len(objective), len(upper)
    rows = np.vstack([upper, equal])
    # A signed variable is the difference of two. Slack and then artificial variables follow.
    tableau = _fractions(
        np.hstack([
            rows,
            -rows[:, signed_from:],
            np.eye(len(rows)),
            np.concatenate([np.zeros(slacks), right])[:, None],
        ])
    )  # fmt: skip
    first_slack = 2 * variables - signed_from
    artificial = first_slack + slacks
    basis = list(range(first_slack, first_slack + len(rows)))

    gain = np.zeros(tableau.shape[1])
    gain[artificial:-1] = -1
    _optimise(tableau, basis, _fractions(gain), artificial, budget)
    for row, column in enumerate(basis):
        replacements = np.flatnonzero(tableau[row, :artificial])
        if column >= artificial and len(replacements):
            _pivot(tableau, basis, row, int(replacements[0]), budget)
    gain[:] = 0
    gain[:first_slack] = np.concatenate([objective, -objective[signed_from:]])
    _optimise(tableau, basis, _fractions(gain), artificial, budget)

    solution = [Fraction(0)] * tableau.shape[1]
    for row, column in enumerate(basis):
        solution[column] = tableau[row, -1]
    for signed in range(signed_from, variables):
        solution[signed] -= solution[variables + signed - signed_from]
    return solution[:variables]


def _fractions(numbers: Array) -> Array:
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(numbers))


def _optimise(tableau: Array, basis: list[int], gain: Array, columns: int, budget: Budget) -> None:
    """Bland's rule: always the first column and the first basic variable, which cannot cycle."""
    paid = np.flatnonzero(gain[basis])
    reduced = gain - gain[basis][paid] @ tableau[paid]
    while (column := next((c for c in range(columns) if reduced[c] > 0), None)) is not None:
        rows = np.flatnonzero(tableau[:, column] > 0).tolist()
        row = min((tableau[r, -1] / tableau[r, column], basis[r], r) for r in rows)[2]
        _pivot(tableau, basis, row, column, budget)
        reduced = reduced - reduced[column] * tableau[row]


def _pivot(tableau: Array, basis: list[int], row: int, column: int, budget: Budget) -> None:
    budget.report("Solving the linear programme in fractions")
    tableau[row] = tableau[row] / tableau[row, column]
    used = np.flatnonzero(tableau[row])
    for other in np.flatnonzero(tableau[:, column]):
        budget.spend(0)
        if other != row:
            tableau[other, used] -= tableau[other, column] * tableau[row, used]
    basis[row] = column
