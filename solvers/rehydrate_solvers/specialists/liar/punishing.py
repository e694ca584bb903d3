"""Making a solution sound where a player has slipped, at no cost to its exploitability.

CFR stops work on a line once the line does not pay, so its replies there only just deter.
Here the opponent is made to slip now and then, and plays their best from there, as in Miltersen
and Sørensen (2010), "Computing a quasi-perfect equilibrium of a two-player game". A linear
programme gives the replies that win the most, among those that let no slip pay. Its dual is how
such an opponent plays, and the replies are valued against that.
"""

from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse
import scipy.sparse.csgraph

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form import kernel
from rehydrate_solvers.sequence_form.best_response import (
    action_values,
    normalised,
    normalised_where,
    plan_of,
    values_against,
    with_best_replies,
)
from rehydrate_solvers.sequence_form.form import Matrix, SequenceForm
from rehydrate_solvers.specialists.liar.strategy import RARE
from rehydrate_solvers.tables.rows import Array

PUNISHES_SLIPS = "punishes_slips"  # in the evidence of a table that has been through this
STAGE = "Finding replies to slips"
SLIP = 0.1  # how often the opponent moves at random
SOUND_WITHIN = 0.01  # of the best move's value
COLUMNS_AT_ONCE, SECONDS_AT_ONCE = 3000, 60
COST_SCALE = 1e3  # so that lines behind several slips still count for more than the tolerance
NEVER, HARDLY_EVER = 1e-12, 1e-8


def with_slips_punished(form: SequenceForm, old: Array, budget: Budget) -> tuple[Array, Array]:
    """A strategy that differs from `old` only after a slip, and its action values."""
    usual = _usual_plan(form, old)
    after_slip = _reach(form, usual) == 0
    weights, slipping = plan_of(form, old), np.ones(form.sequences)
    for player in range(2):
        _solve_replies(form, old, usual, after_slip, player, weights, slipping, budget)
    strategy = normalised_where(form, after_slip, weights, old)

    # What a player does after a slip of their own is no part of the exploitability.
    plan = plan_of(form, strategy)
    idle = plan[form.tree.parent] < HARDLY_EVER
    led_to = (_reach(form, plan) > NEVER) & (idle | ~after_slip)
    strategy = with_best_replies(form, strategy, idle & ~led_to, slipping)
    strategy = with_best_replies(form, strategy, idle & led_to, plan)

    is_covered, uniform = covered(form, strategy), plan_of(form, form.uniform())
    values = np.select(
        [form.by_sequence(sets, True) for sets in (is_covered, led_to)],
        [action_values(form, strategy), values_against(form, strategy, plan)],
        values_against(form, strategy, uniform, slipping).clip(-1, 1),
    )
    # A few rare lines keep the mix that CFR gave them, though the replies to it have changed.
    first = form.tree.first[:-1]
    loss = np.maximum.reduceat(values, first) - np.add.reduceat(strategy * values, first)
    stale = (loss > SOUND_WITHIN) & ~after_slip & ~is_covered
    return strategy, np.where(form.by_sequence(stale, False), action_values(form, old), values)


def covered(form: SequenceForm, strategy: Array) -> Array:
    """By set: whether both players' usual play leads there. Its values are those of playing on."""
    plan = plan_of(form, strategy)
    usual = plan * (plan >= RARE)
    return (usual[form.tree.parent] > 0) & (_reach(form, usual) > 0)


def _usual_plan(form: SequenceForm, strategy: Array) -> Array:
    """Without the rare lines. Each set keeps its likeliest move, so that every line has an end."""
    likeliest = form.by_sequence(np.maximum.reduceat(strategy, form.tree.first[:-1]), 1.0)
    is_kept = (plan_of(form, strategy) >= RARE) | (strategy == likeliest)
    return plan_of(form, normalised(form, strategy * is_kept))


def _solve_replies(
    form: SequenceForm,
    strategy: Array,
    usual: Array,
    after_slip: Array,
    player: int,
    weights: Array,
    slipping: Array,
    budget: Budget,
) -> None:
    """Fills in the player's part of the plan `weights`, and the opponent's part of `slipping`.

    The unknowns are the player's plan after a slip, and what the opponent's best response gets at
    each of their sets after one. At their usual sets it must get no more than it does now.
    """
    tree, other, plan = form.tree, 1 - player, plan_of(form, strategy)
    could_be = plan_of(form, normalised_where(form, after_slip, form.uniform(), strategy))
    own_sets = after_slip & (form.set_player == player) & (could_be[tree.parent] > 0)
    is_usual = usual[tree.parent] > 0
    open_sets = (form.set_player == other) & ~is_usual
    own, others = (form.by_sequence(sets, False) for sets in (own_sets, form.set_player == other))

    scale, ends = 1 / form.leaf_chance.max(), form.leaf_sequences
    leaves = (form.leaf_payoffs[:, other] * scale, (ends[:, other], ends[:, player]))
    pays, flow = scipy.sparse.csr_array(leaves, (form.sequences,) * 2), _flow(form)
    best = _most(form, form.payoffs, plan) * scale
    # The least that the opponent plays of each sequence. After a slip, the rest is their choice.
    least = (1 - SLIP) * strategy * form.by_sequence(is_usual, True) + SLIP * form.uniform()
    least, fixed = plan_of(form, least), plan * ~own

    no_values = scipy.sparse.csr_array((own_sets.sum(), open_sets.sum()))
    found, dual = _minimise(
        np.concatenate([(least @ pays)[own], -(flow @ least)[open_sets]]),
        scipy.sparse.hstack([pays[others][:, own], -flow[open_sets][:, others].T], "csr"),
        ((best * is_usual) @ flow - pays @ fixed)[others],
        scipy.sparse.hstack([flow[own_sets][:, own], no_values], "csr"),
        -(flow @ fixed)[own_sets],
        np.repeat([0, -np.inf], [own.sum(), open_sets.sum()]),
        np.concatenate([plan[own], best[open_sets]]),
        player,
        budget,
    )
    weights[own], slipping[others] = found[: own.sum()].clip(0), least[others] + dual.clip(0)


def _minimise(
    cost: Array,
    upper: Any,
    most: Array,
    equal: Any,
    sums: Array,
    low: Array,
    feasible: Array,
    player: int,
    budget: Budget,
) -> tuple[Array, Array]:
    """The unknowns, and the duals of `upper`. Slips that share no row are solved apart."""
    upper.eliminate_zeros()
    rows = abs(scipy.sparse.vstack([upper, equal]))
    links = scipy.sparse.block_array([[None, rows.T], [rows, None]])
    count, part = scipy.sparse.csgraph.connected_components(links, directed=False)
    batch = np.cumsum(np.bincount(part[: len(cost)], minlength=count))[part] // COLUMNS_AT_ONCE
    batches = np.split(batch, [len(cost), len(cost) + len(most)])
    found, dual = feasible.copy(), np.zeros(len(most))
    for number in np.unique(batches[0]):
        budget.report(STAGE, player + float(np.mean(batches[0] < number)), 2)
        budget.stop_if_interrupted()
        columns, uppers, equals = (each == number for each in batches)
        result = scipy.optimize.linprog(
            cost[columns] * COST_SCALE,
            upper[uppers][:, columns],
            most[uppers],
            equal[equals][:, columns],
            sums[equals],
            [(bound, None) for bound in low[columns]],
            method="highs-ds",
            options={
                "primal_feasibility_tolerance": 1e-9,
                "dual_feasibility_tolerance": 1e-9,
                "time_limit": SECONDS_AT_ONCE,
            },
        )
        if result.success:  # or else these replies stay as they were
            found[columns], dual[uppers] = result.x, -result.ineqlin.marginals / COST_SCALE
    return found, dual


def _flow(form: SequenceForm) -> Any:
    """A row for each set: its sequences, less its parent."""
    sets = np.arange(form.sets)
    rows = np.concatenate([np.repeat(sets, np.diff(form.tree.first)), sets])
    columns = np.concatenate([np.arange(2, form.sequences), form.tree.parent])
    signs = np.repeat([1.0, -1.0], [form.sequences - 2, form.sets])
    return scipy.sparse.csr_array((signs, (rows, columns)), (form.sets, form.sequences))


def _reach(form: SequenceForm, plan: Array) -> Array:
    """By set: how often chance and the other player's part of `plan` lead there."""
    return _most(form, form.chance, plan)


def _most(form: SequenceForm, matrix: Matrix, plan: Array) -> Array:
    """By set: the most of the matrix that its player can collect, against `plan`."""
    utility = np.zeros(form.sequences)
    kernel.multiply_all(form.tree, matrix, plan, utility)
    kernel.back_up(form.tree, form.uniform(), np.ones(form.sets, bool), utility)
    return np.maximum.reduceat(utility, form.tree.first[:-1])
