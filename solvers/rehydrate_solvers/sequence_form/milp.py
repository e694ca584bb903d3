"""A Nash equilibrium of any game for two, by a mixed-integer programme on HiGHS.

In sequence form an equilibrium solves a complementarity problem: Koller, Megiddo and von Stengel
(1996). With C x = c the constraints on both plans, and U x each sequence's payoff to its owner,
    x >= 0,  C x = c,  r = C'v - U x >= 0,  and each sequence has x = 0 or the regret r = 0.
A binary variable says which, as Sandholm, Gilpin and Conitzer (2005) do for matrices. A linear
programme then solves for that choice alone, to the last digits.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse

from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.sequence_form.best_response import certify, normalised_where, plan_of
from rehydrate_solvers.sequence_form.cfr import WORK_PER_SLICE, Cfr
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.highs import on_highs
from rehydrate_solvers.sequence_form.lp import TIGHT, plan_constraints
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.tables.rows import Array

STAGE = "Solving the mixed-integer programme"
GUESSING_ITERATIONS = 3000
MOST_TRIES = 20  # HiGHS allows a binary to be off by 1e-6, so its choice may not be quite right


def solve_milp(
    form: SequenceForm,
    free: Array,
    locked: Array,
    within: float,
    budget: Budget,
    most_nodes: int | None = None,
) -> Array:
    """Raises Stopped unless it finds a strategy with an exploitability of `within` or less."""
    constraints = plan_constraints(form, free, locked)
    size, rows = form.sequences, constraints.shape[0]
    payoffs, right = _scaled_payoffs(form), (np.arange(rows) < 2).astype(float)
    regrets = scipy.sparse.hstack([-payoffs, constraints.T]).tocsr()
    one = scipy.sparse.eye_array(size)
    plans = scipy.sparse.hstack([constraints, scipy.sparse.csr_array((rows, rows))])
    own = scipy.sparse.eye_array(size, size + rows)
    # Over (x, v, z), where z is 1 for a sequence that may be played. No regret is above 1.
    matrix = scipy.sparse.block_array([[plans, None], [regrets, None], [regrets, one], [own, -one]])
    low = np.concatenate([right, np.zeros(size), np.full(2 * size, -np.inf)])
    high = np.concatenate([right, np.full(size, np.inf), np.ones(size), np.zeros(size)])
    limits = [scipy.optimize.LinearConstraint(matrix, low, high)]
    kinds = np.repeat([0, 1, 2], [size, rows, size])
    programme = functools.partial(
        scipy.optimize.milp,
        np.zeros(len(kinds)),
        integrality=kinds == 2,
        bounds=scipy.optimize.Bounds(
            np.where(kinds == 1, -np.inf, 0), np.where(kinds == 1, np.inf, 1)
        ),
        constraints=limits,
    )

    def choices() -> Iterator[Array]:
        yield from _guesses(form, free, locked)
        for _ in range(MOST_TRIES):
            found = on_highs(programme, STAGE, budget, node_limit=most_nodes)
            if found.x is None:
                raise Stopped(found.message)
            yield (played := found.x[-size:] > 0.5)
            other = np.append(np.zeros(size + rows), np.where(played, -1, 1))
            limits.append(scipy.optimize.LinearConstraint(other, 1 - played.sum(), np.inf))

    for played in choices():
        if (plan := _polished(regrets, plans, right, played, budget)) is not None:
            strategy = normalised_where(form, free, np.where(plan < 1e-13, 0, plan), locked)
            if certify(form, strategy, free).exploitability <= within:
                return strategy
    raise Stopped("its payoffs are too far apart for HiGHS")


def _guesses(form: SequenceForm, free: Array, locked: Array) -> Iterator[Array]:
    """What CFR plays. It often settles near an equilibrium, and then spares a long search."""
    for method in ("auto", "pcfr+", "dcfr", "cfr+"):
        cfr = Cfr(form, VARIANTS[method], free, locked)
        cfr.run(min(GUESSING_ITERATIONS, WORK_PER_SLICE // cfr.size + 1))
        for strategy in (cfr.average_strategy(), cfr.strategy):
            yield plan_of(form, np.where(strategy < 1e-3, 0, strategy)) > 0


def _scaled_payoffs(form: SequenceForm) -> Any:
    """U, with each player's returns mapped to the range from 0 to 1."""
    returns = form.leaf_payoffs / form.leaf_chance[:, None]
    returns = returns - returns.min(axis=0)
    scaled = returns / np.where(returns.any(axis=0), returns.max(axis=0), 1)
    places = form.leaf_sequences.astype(np.int64)
    entries = (scaled * form.leaf_chance[:, None]).ravel()
    shape = (form.sequences,) * 2
    return scipy.sparse.csr_array((entries, (places.ravel(), places[:, ::-1].ravel())), shape)


def _polished(
    regrets: Any, plans: Any, right: Array, played: Array, budget: Budget
) -> Array | None:
    """The plans that play no other sequences, with no regret for these."""
    tight = scipy.sparse.vstack([plans, regrets[np.flatnonzero(played)]])
    bounds = [(0, None if may else 0) for may in played] + [(None, None)] * len(right)
    sides = np.zeros(len(played)), tight, np.append(right, np.zeros(played.sum()))
    programme = functools.partial(
        scipy.optimize.linprog, np.zeros(len(bounds)), -regrets, *sides, bounds
    )
    found = on_highs(programme, STAGE, budget, **TIGHT)
    return found.x[: len(played)] if found.success else None
