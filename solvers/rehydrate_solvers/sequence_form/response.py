"""A response to fixed play: the best, or one that is also hard to punish.

The second is the restricted Nash response of Johanson, Zinkevich and Bowling (2007): an equilibrium
of the game in which a hidden coin decides whether the other player is free or plays as fixed.
"""

import dataclasses

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.best_response import plan_of, with_best_replies
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.solve import Problem, solve_problem
from rehydrate_solvers.tables.rows import Array


def best_response(form: SequenceForm, plan: Array, tremble: float) -> Array:
    """For every seat. The tremble makes it sensible where the plan never goes."""
    trembling = (1 - tremble) * plan + tremble * plan_of(form, form.uniform())
    return with_best_replies(form, form.uniform(), np.ones(form.sets, bool), trembling)


def restricted_response(
    request: Request, form: SequenceForm, plan: Array, safety: float, budget: Budget
) -> Array:
    """For both seats of a constant-sum game. `safety` is the chance that the other is free."""
    response, total = form.uniform(), (request.game.utility_sum() or 0.0) - sum(form.offsets)
    for player in (0, 1):
        other = 1 - player
        # A leaf of the fixed player's depends on no choice of the free one's.
        fixed = form.leaf_sequences.copy()
        fixed[:, other] = other
        reach = (1 - safety) * plan[form.leaf_sequences[:, other]]
        chance = np.concatenate([safety * form.leaf_chance, reach * form.leaf_chance])
        won = form.leaf_payoffs[:, player] - total / 2 * form.leaf_chance
        won = np.concatenate([safety * won, reach * won]) * (1, -1)[player]
        coin = dataclasses.replace(
            form,
            leaf_sequences=np.concatenate([form.leaf_sequences, fixed]),
            leaf_chance=chance,
            offsets=(0.0, 0.0),
            leaf_payoffs=np.column_stack([won, -won]),
        )
        solved = form.uniform()
        table = solve_problem(Problem.unlocked(request, coin), budget)
        solved[form.row_sequences()] = table.rows.probability
        response = np.where(form.by_sequence(form.set_player == player, False), solved, response)
    return response
