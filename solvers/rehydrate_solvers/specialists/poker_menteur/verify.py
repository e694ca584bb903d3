"""Recomputing what a Poker Menteur table claims."""

import contextlib
import itertools
from typing import Any

import numpy as np

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide
from rehydrate_solvers.specialists.poker_menteur.learned.stage import LearnedGuide
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.solve import (
    POSITIONS_PER_REPORT,
    PROVED_WITHIN,
    estimated,
    exploited,
    opening_values,
)
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.header import is_number
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict, misstated

QUICK_POSITIONS = 2000
LEARNED_WITHIN = 0.005  # a stage is solved in 32 bits, which machines round differently


def check(
    table: StrategyTable, guide: ExactGuide | ModelGuide, budget: Budget, quick: bool
) -> Verdict:
    verdict = Verdict()
    if any(array.dtype != np.float64 for array in table.extras.values()):
        return Verdict(["Its values are not stored in 64 bits."])
    if not -1 - PROVED_WITHIN <= guide.values.min() <= guide.values.max() <= 1 + PROVED_WITHIN:
        return Verdict(["Some of its positions are wrong: their values are beyond any return."])
    if not table.header.finished:
        verdict.unchecked.append("It is a checkpoint, with no value. No stage was checked.")
    elif isinstance(guide, ExactGuide):
        _check_stages(guide, budget, quick, verdict)
    else:
        _check_model(table, guide, budget, quick, verdict)
    if table.header.finished:
        of_round, of_match = opening_values(guide)
        verdict.values = both_values(table.game, of_match)
        stated = table.header.evidence.get("round_value", of_round)
        verdict.faults += misstated("The value of a round", stated, of_round, PROVED_WITHIN)
    if table.status != "estimated" and not (
        table.header.finished and isinstance(guide, ExactGuide)
    ):
        verdict.faults.append(f"Nothing can have proved this table {table.status}.")
    return verdict


def check_network(
    table: StrategyTable, guide: LearnedGuide, budget: Budget, quick: bool
) -> Verdict:
    verdict = Verdict(unchecked=["The value is a network's, and no exploitability is claimed."])
    if table.status != "estimated":
        verdict.faults.append(f"Nothing can have proved this table {table.status}.")
    if not table.header.finished:
        verdict.unchecked.append("It is a checkpoint, with no value.")
        return verdict
    of_round, of_match = opening_values(guide)
    stated = table.header.evidence.get("round_value", of_round)
    verdict.faults += misstated("The value of a round", stated, of_round, LEARNED_WITHIN)
    values = both_values(table.game, of_match)
    verdict.faults += misstated("The value", table.values, values, LEARNED_WITHIN)
    if any(name.startswith("response_") for name in table.extras):
        verdict.unchecked.append("It is a response to that network. What it wins was not checked.")
    elif quick:
        verdict.unchecked.append("The exploiter was not played again.")
    elif request := _exploiters_request(table, verdict):
        _compare_exploiters(exploited(guide, request, budget), table.header.evidence, verdict)
    return verdict


def _check_stages(guide: ExactGuide, budget: Budget, quick: bool, verdict: Verdict) -> None:
    """Each stored value must lie between what a holder secures and what a judge concedes."""
    total = guide.positions.reachable
    stride, wrong = 1 + total // QUICK_POSITIONS if quick else 1, 0
    chosen = itertools.islice(guide.positions.backwards(), 0, None, stride)
    for done, (position, hand, stock, least) in enumerate(chosen):
        if done % POSITIONS_PER_REPORT == 0:
            budget.report("Checking the stages", done * stride, total)
        row, gap = guide.recomputed(hand, stock, least)
        wrong += not np.abs(row - guide.values[position, : len(row)]).max() + gap <= PROVED_WITHIN
    if wrong:
        verdict.faults.append(f"The values of {wrong:,} positions are wrong.")
    elif stride > 1:
        verdict.unchecked.append(f"Only one position in {stride} was solved again.")
    else:
        verdict.exploitability = 0.0


def _check_model(
    table: StrategyTable, guide: ModelGuide, budget: Budget, quick: bool, verdict: Verdict
) -> None:
    verdict.unchecked.append("The value is a model's, and no exploitability is claimed.")
    if quick:
        verdict.unchecked.append("The model was not solved again, nor the exploiter played again.")
        return
    if request := _exploiters_request(table, verdict):
        fresh = estimated(type(guide)(guide.hands), request, budget)
        pairs = [(fresh.arrays[name], own) for name, own in guide.arrays.items()]
        if not all(np.allclose(*pair, rtol=0, atol=1e-6) for pair in pairs):
            verdict.faults.append("Its values are not those of the model.")
        _compare_exploiters(fresh.evidence, table.header.evidence, verdict)


def _exploiters_request(table: StrategyTable, verdict: Verdict) -> Request | None:
    evidence = table.header.evidence
    stated, request = evidence.get("exploiter_95"), None
    with contextlib.suppress(RehydrateError):
        request = Request(table.game, iterations=evidence.get("rounds"), seed=table.header.seed)
    is_interval = isinstance(stated, list) and len(stated) == 2 and all(map(is_number, stated))
    if request is None or not is_interval or not is_number(request.iterations):
        verdict.faults.append("It does not say how its exploiter was played, or what that won.")
        return None
    return request


def _compare_exploiters(fresh: dict[str, Any], stated: dict[str, Any], verdict: Verdict) -> None:
    """Another machine may round its way to another of equal moves, and so to other games."""
    (low, high), (stated_low, stated_high) = fresh["exploiter_95"], stated["exploiter_95"]
    found = f"The exploiter wins {low:+.3f} to {high:+.3f}"
    if not (stated_low <= high and low <= stated_high):
        verdict.faults.append(f"{found}, not {quoted(stated['exploiter_95'])}.")
    elif max(abs(stated_low - low), abs(stated_high - high)) > 1e-6:
        verdict.unchecked.append(f"{found} here, which only overlaps the table's interval.")
