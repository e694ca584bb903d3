"""A sound mix for a turn that the solution neglects.

After a move that the other seat seldom or never makes, values rest on a guess at its cards, and
the stored mix is often what deters that move. The best-valued move alone would invite it. So a mix
changes only as far as no case is worse for it.
"""

import numpy as np

from rehydrate_solvers.tables.rows import Array

ROUNDING = 1e-6  # more than a tremble adds to a value


def no_worse_in_any_case(odds: Array, weights: Array, values: Array) -> tuple[Array, Array]:
    """The best such mix, and the moves' values under the guess that makes it a best reply.

    That guess adds the programme's duals to `weights`: the cases that hold the mix back count more.

    >>> values = np.array([[-1.0, 1, 0], [-1, -1, 0]])
    >>> mix, worth = no_worse_in_any_case(np.array([0.2, 0.4, 0.4]), np.array([9, 1]), values)
    >>> mix.round(3).tolist(), (worth.round(3) + 0).tolist()
    ([0.0, 0.6, 0.4], [-1.0, 0.0, 0.0])
    """
    from scipy.optimize import linprog  # slow to import, and seldom needed

    weights, whole = weights / weights.sum(), np.ones((1, len(odds)))
    best = linprog(-weights @ values, -values, ROUNDING - values @ odds, whole, [1])
    mix, weights = best.x.clip(0), weights - best.ineqlin.marginals
    return mix / mix.sum(), weights @ values / weights.sum()
