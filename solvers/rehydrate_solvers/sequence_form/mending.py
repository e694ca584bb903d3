"""Sensible play at sets that an equilibrium neglects, with no loss of what it guarantees.

Playing the best-valued move there will not do. A mix after a move that the other side never makes
is often the reason why it never does, and the values rest on a guess at who slips with what. In
Leduc poker, trusting them would make a solved table exploitable by almost half a chip.
"""

import contextlib
from collections.abc import Iterator

import numpy as np

from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.sequence_form.best_response import (
    certify,
    normalised_where,
    plan_of,
    trembling,
    values_against,
    with_best_replies,
)
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.tables.rows import Array

# With rarer slips, the sets behind several of them would be lost in the programme's rounding.
TREMBLE_FOR_PROGRAMME = 0.5


def mended(
    form: SequenceForm,
    strategy: Array,
    free: Array,
    has_a_value: bool,
    leeway: float,
    budget: Budget,
) -> tuple[Array, Array] | None:
    """A strategy that is best by its action values at the free sets, and those values.

    Its exploitability is within `leeway` of the old one, or lower. None if none is found.
    """
    allowed = certify(form, strategy).exploitability + leeway
    with contextlib.suppress(Stopped):
        for candidate, rivals in _candidates(form, strategy, free, has_a_value, budget):
            if certify(form, candidate).exploitability <= allowed:
                return candidate, values_against(form, candidate, rivals)
    return None


def _candidates(
    form: SequenceForm, strategy: Array, free: Array, has_a_value: bool, budget: Budget
) -> Iterator[tuple[Array, Array]]:
    """Strategies, each with the others' plan that it is a best reply to. The cheaper is first."""
    rivals = plan_of(form, trembling(form, strategy))
    yield with_best_replies(form, strategy, free, rivals), rivals
    if not (has_a_value and form.players == 2):
        return
    from rehydrate_solvers.sequence_form.lp import best_safe_reply

    rivals = plan_of(form, trembling(form, strategy, TREMBLE_FOR_PROGRAMME))
    replies = [best_safe_reply(form, player, strategy, free, rivals, budget) for player in (0, 1)]
    plan, duals = np.sum(replies, axis=0)
    safe, rivals = normalised_where(form, free, plan, strategy), rivals + duals
    # The programme is blind where its own plan never comes.
    unreached = free & (plan[form.tree.parent] < 1e-10)
    yield with_best_replies(form, safe, unreached, rivals), rivals
