"""Recomputing what a Liar! table claims."""

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.specialists.liar.folding import fold
from rehydrate_solvers.specialists.liar.positions import RESPONSE, RESPONSE_ARRAYS
from rehydrate_solvers.specialists.liar.proof import prove
from rehydrate_solvers.specialists.liar.punishing import PUNISHES_SLIPS, covered
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import AGREE_WITHIN, Verdict, misstated

MOST_SETS_FOR_QUICK = 10_000
SINGLE_PRECISION = 1e-6


def check(table: StrategyTable, budget: Budget, quick: bool) -> Verdict:
    folded, stored = fold(table.game.settings, budget), Strategy(table.extras)
    form, strategy = folded.form, np.concatenate([[1.0, 1.0], stored.probability])
    if not (
        np.array_equal(stored.keys, folded.keys)
        and np.array_equal(stored.first + 2, form.tree.first)
    ):
        return Verdict(["Its sets are not the folded information sets of its game."])
    is_share = np.all((strategy >= 0) & (strategy <= 1 + 1e-9))
    if not is_share or (
        form.sets and np.abs(np.add.reduceat(strategy, form.tree.first[:-1]) - 1).max() > 1e-9
    ):
        return Verdict(["A set's probabilities are negative or do not sum to 1."])

    if RESPONSE in table.extras:
        return _check_response(table, stored, budget)

    values, gap = best_response.certify(form, strategy)
    verdict, true = Verdict(values=values), best_response.action_values(form, strategy)[2:]
    wrong = ~np.isclose(stored.value, true, rtol=0, atol=SINGLE_PRECISION, equal_nan=True)
    evidence = table.header.evidence
    if evidence.get(PUNISHES_SLIPS) is True:
        is_covered = form.by_sequence(covered(form, strategy), True)[2:]
        wrong = np.where(is_covered, wrong, ~(np.abs(stored.value) <= 1 + SINGLE_PRECISION))
    if wrong.any():
        verdict.faults.append(f"{wrong.sum()} action values are wrong.")
    stated = evidence.get("cut_exploitability", gap)
    verdict.faults += misstated("The cut game's exploitability", stated, gap, AGREE_WITHIN)
    if table.status == "estimated":
        verdict.unchecked.append("No exploitability is claimed.")
    elif quick and form.sets > MOST_SETS_FOR_QUICK:
        if gap > (table.exploitability or 0) + 1e-9:
            verdict.faults.append(f"Even in the cut game its exploitability is {gap:.3g}.")
        verdict.unchecked.append(
            f"The best response in the real game was skipped. In the cut game it gains {gap:.3g}."
        )
    else:
        proof = prove(table.game.settings, stored, budget)
        verdict.values = both_values(table.game, proof.value)
        verdict.exploitability = proof.exploitability
        stated = evidence.get("best_responses", proof.best)
        verdict.faults += misstated("A best response's return", stated, proof.best, AGREE_WITHIN)
    return verdict


def _check_response(table: StrategyTable, stored: Strategy, budget: Budget) -> Verdict:
    from rehydrate_solvers.specialists.liar.kernel import Task
    from rehydrate_solvers.specialists.liar.walker import Walker, pure_play

    if table.status != "estimated":
        return Verdict([f"A response to one bot cannot be {table.status}."])
    play = pure_play(*(table.extras[name] for name in RESPONSE_ARRAYS))
    walker = Walker(table.game.settings, stored)
    value = walker.walk(play, play, Task(0), lambda _: budget.stop_if_interrupted()).value
    unchecked = ["No exploitability is claimed, and the bot that it answers was not asked again."]
    return Verdict(unchecked=unchecked, values=both_values(table.game, value))
