"""Values, exact best responses and action values of a strategy in sequence form."""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.sequence_form import kernel
from rehydrate_solvers.sequence_form.form import Matrix, SequenceForm
from rehydrate_solvers.tables.rows import Array

TREMBLE = 1e-3
NEGLIGIBLE = 1e-6


class Certificate(NamedTuple):
    values: list[float]
    exploitability: float  # NashConv / players


def plan_of(form: SequenceForm, strategy: Array) -> Array:
    plan = np.ones(form.sequences)
    kernel.fill_plan(form.players, form.sequences, form.tree, strategy, plan)
    return plan


def normalised(form: SequenceForm, weights: Array) -> Array:
    strategy = np.empty(form.sequences)
    kernel.normalise(form.tree, weights, strategy)
    return strategy


def normalised_where(form: SequenceForm, free: Array, weights: Array, locked: Array) -> Array:
    """A strategy that follows `weights` at the free sets, and `locked` at the others."""
    strategy = normalised(form, weights)
    return strategy if free.all() else np.where(form.by_sequence(free, True), strategy, locked)


def purified(form: SequenceForm, strategy: Array, free: Array, allowed: float) -> Array:
    """Drop the traces of early iterations, unless that lifts the exploitability past `allowed`."""
    purer = normalised_where(form, free, np.where(strategy < NEGLIGIBLE, 0, strategy), strategy)
    before, after = (certify(form, s, free).exploitability for s in (strategy, purer))
    return purer if after <= max(before, allowed) else strategy


def certify(form: SequenceForm, strategy: Array, free: Array | None = None) -> Certificate:
    """`free` limits each best response to those sets."""
    played = _leaf_utility(form, form.payoffs, plan_of(form, strategy))
    best = played.copy()
    kernel.back_up(form.tree, strategy, np.zeros(form.sets, bool), played)
    kernel.back_up(form.tree, strategy, np.ones(form.sets, bool) if free is None else free, best)
    values = played[: form.players]
    gains = np.maximum(best[: form.players] - values, 0)
    return Certificate((values + form.offsets).tolist(), float(gains.sum()) / form.players)


def action_values(form: SequenceForm, strategy: Array) -> Array:
    """The mover's expected return after each action, if all follow `strategy` from there.

    At a set that the others never lead to, they are taken to tremble a little.
    """
    plans = (plan_of(form, others) for others in (trembling(form, strategy), strategy))
    return values_against(form, strategy, *plans)


def values_against(form: SequenceForm, strategy: Array, *plans: Array) -> Array:
    """As `action_values`, if the others follow the last of these plans that leads to the set."""
    chance, values = form.chance, np.full(form.sequences, np.nan)
    for plan in plans:
        payoff, reach = (backed_up(form, m, strategy, plan) for m in (form.payoffs, chance))
        np.divide(payoff, reach, out=values, where=reach > 1e-290)
    return values + np.take(form.offsets, form.owner) if any(form.offsets) else values


def reached(form: SequenceForm, strategy: Array) -> Array:
    """By set: whether play comes there. Random play is the yardstick, so rare deals count too."""
    chance, plans = form.chance, [plan_of(form, s) for s in (strategy, form.uniform())]
    played, at_random = (
        plan[form.tree.parent] * backed_up(form, chance, strategy, plan)[form.tree.first[:-1]]
        for plan in plans
    )
    return np.asarray(played > NEGLIGIBLE * at_random)


def regrets(form: SequenceForm, strategy: Array) -> tuple[Array, Array]:
    """Each sequence's counterfactual loss beside the best of its set, and each set's best."""
    utility = backed_up(form, form.payoffs, strategy, plan_of(form, strategy))
    losses = form.by_sequence(np.maximum.reduceat(utility, form.tree.first[:-1]), 0.0) - utility
    losses[: form.players] = 0
    are_best = np.flatnonzero(losses == 0)
    return losses, are_best[np.searchsorted(are_best, form.tree.first[:-1])]


def with_sensible_replies(form: SequenceForm, strategy: Array, free: Array) -> Array:
    """Play best against trembling opponents at the sets that one's own strategy never reaches.

    No plan changes, and so no value and no exploitability does.
    """
    unreached = free & (plan_of(form, strategy)[form.tree.parent] == 0)
    if not unreached.any():
        return strategy
    return with_best_replies(form, strategy, unreached, plan_of(form, trembling(form, strategy)))


def with_best_replies(form: SequenceForm, strategy: Array, free: Array, plan: Array) -> Array:
    """At the free sets, each player plays best against the others' part of `plan`."""
    utility = _leaf_utility(form, form.payoffs, plan)
    kernel.back_up(form.tree, strategy, free, utility)
    best = form.by_sequence(np.maximum.reduceat(utility, form.tree.first[:-1]), 0.0)
    return normalised_where(form, free, (utility == best).astype(np.float64), strategy)


def trembling(form: SequenceForm, strategy: Array, tremble: float = TREMBLE) -> Array:
    return (1 - tremble) * strategy + tremble * form.uniform()


def backed_up(form: SequenceForm, matrix: Matrix, strategy: Array, plan: Array) -> Array:
    utility = _leaf_utility(form, matrix, plan)
    kernel.back_up(form.tree, strategy, np.zeros(form.sets, bool), utility)
    return utility


def _leaf_utility(form: SequenceForm, matrix: Matrix, plan: Array) -> Array:
    utility = np.zeros(form.sequences)
    kernel.multiply_all(form.tree, matrix, plan, utility)
    return utility
