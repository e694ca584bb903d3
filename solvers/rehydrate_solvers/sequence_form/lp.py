"""The sequence-form linear programme: Koller, Megiddo and von Stengel (1994), on HiGHS.

With E x = e and F y = f the constraints on the two plans, and A the payoffs, player 0 solves
    maximise f.q  subject to  F'q <= A'x,  E x = e,  x >= 0,
and the duals of the inequalities are player 1's plan y.
"""

import functools
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse

from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.sequence_form.best_response import certify, normalised_where
from rehydrate_solvers.sequence_form.exact_simplex import maximise
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.highs import on_highs
from rehydrate_solvers.tables.rows import Array

# HiGHS drops coefficients under 1e-9, so payoffs this far apart need fractions.
WIDEST_SPREAD = 1e6
MOST_RATIONAL_SEQUENCES = 200
ROUNDING = 1e-9
TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def solve_lp(form: SequenceForm, free: Array, locked: Array, budget: Budget) -> Array:
    """An equilibrium of a two-player constant-sum game. Sets that are not `free` play `locked`."""
    own, other, payoffs, e, f = _matrices(form, 0, free, locked)
    sizes = _sizes(form, 0)
    rational = (
        sizes.max() > WIDEST_SPREAD * sizes.min() and form.sequences <= MOST_RATIONAL_SEQUENCES
    )
    plan = np.empty(form.sequences)
    if rational:
        plan[own] = _in_fractions(payoffs, e, f, budget)
        plan[other] = _in_fractions(-payoffs.T, f, e, budget)
    else:
        programme = _programme(payoffs / sizes.max(), e, f)
        plan[own], plan[other] = _on_highs(programme, len(own), budget)
        plan[plan < 1e-13] = 0
    return normalised_where(form, free, plan, locked)


def best_safe_reply(
    form: SequenceForm, player: int, strategy: Array, free: Array, rival: Array, budget: Budget
) -> tuple[Array, Array]:
    """The plan that wins most from the plan `rival`, yet guarantees as much as `strategy` does.

    It differs from `strategy` only at the free sets. The second result is the duals: the play of a
    best response, to be added to `rival` so that the plan is a best reply with no guarantee asked.
    Both are 0 at the other seat's sequences.
    """
    others = form.set_player != player
    own, other, payoffs, e, f = _matrices(form, player, free | others, strategy)
    values, gap = certify(form, strategy, others)
    unit = _sizes(form, player).max()
    _, *constraints = _programme(payoffs / unit, e, f)
    objective = np.append(payoffs @ rival[other] / unit, np.zeros(f.shape[0]))
    guarantee = (values[player] - form.offsets[player] - gap * form.players) / unit - ROUNDING
    plan, duals = np.zeros((2, form.sequences))
    plan[own], duals[other] = _on_highs((objective, *constraints), len(own), budget, guarantee)
    return np.maximum(plan, 0), np.maximum(duals, 0)


def _matrices(
    form: SequenceForm, player: int, free: Array, locked: Array
) -> tuple[Array, Array, Any, Any, Any]:
    """The player's sequences and the other's, and then A, E and F."""
    own, other = (np.flatnonzero(form.owner == seat) for seat in (player, 1 - player))
    constraints = plan_constraints(form, free, locked)
    e, f = (_used_rows(constraints[:, part]) for part in (own, other))
    places = form.leaf_sequences.T[[player, 1 - player]].astype(np.int64)
    leaves = (form.leaf_payoffs[:, player], tuple(places))
    payoffs = scipy.sparse.csr_array(leaves, shape=(form.sequences,) * 2)[own][:, other]
    return own, other, payoffs, e, f


def _sizes(form: SequenceForm, player: int) -> Array:
    sizes = np.abs(form.leaf_payoffs[:, player])
    return sizes[sizes > 1e-30] if sizes.max() > 1e-30 else np.ones(1)


def plan_constraints(form: SequenceForm, free: Array, locked: Array) -> Any:
    """Rows that are 0 for a valid plan, after one row for each empty sequence, which is 1."""
    players, first, parent = form.players, form.tree.first, form.tree.parent
    sequences = np.arange(players, form.sequences)
    infoset = np.repeat(np.arange(form.sets), np.diff(first))
    # A free set's sequences share one row. Each locked sequence has a row to itself.
    row = np.where(free[infoset], first[infoset], sequences)
    heads = row == sequences
    share = np.where(free[infoset], 1.0, locked[players:])[heads]
    rows = np.concatenate([np.arange(players), row, row[heads]])
    columns = np.concatenate([np.arange(players), sequences, parent[infoset][heads]])
    values = np.concatenate([np.ones(form.sequences), -share])
    return _used_rows(scipy.sparse.csr_array((values, (rows, columns)), (form.sequences,) * 2))


def _used_rows(matrix: Any) -> Any:
    return matrix[np.flatnonzero(np.diff(matrix.indptr))]


def _programme(payoffs: Any, e: Any, f: Any) -> tuple[Array, Any, Any, Array]:
    """Over (x, q): the objective, the rows that are <= 0, the equalities and their right sides."""
    objective = np.zeros(e.shape[1] + f.shape[0])
    objective[e.shape[1]] = 1
    right = np.zeros(e.shape[0])
    right[0] = 1
    padding = scipy.sparse.csr_array((e.shape[0], f.shape[0]))
    return (
        objective,
        scipy.sparse.hstack([-payoffs.T, f.T]),
        scipy.sparse.hstack([e, padding]),
        right,
    )


def _in_fractions(payoffs: Any, e: Any, f: Any, budget: Budget) -> Array:
    objective, upper, equal, right = _programme(payoffs, e, f)
    solution = maximise(objective, upper.toarray(), equal.toarray(), right, e.shape[1], budget)
    return np.array(solution[: e.shape[1]], np.float64)


def _on_highs(
    programme: tuple[Any, ...], sequences: int, budget: Budget, least_value: float | None = None
) -> tuple[Array, Array]:
    objective, upper, equal, right = programme
    bounds = [(0, None)] * sequences + [(least_value, None)]
    bounds += [(None, None)] * (len(objective) - len(bounds))
    problem = (-objective, upper, np.zeros(upper.shape[0]), equal, right, bounds)
    solve = functools.partial(scipy.optimize.linprog, *problem)
    result = on_highs(solve, "Solving the linear programme", budget, **TIGHT)
    if not result.success:
        raise Stopped(result.message)
    return result.x[:sequences], -result.ineqlin.marginals
