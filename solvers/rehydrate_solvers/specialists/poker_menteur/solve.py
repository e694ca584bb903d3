"""Building a Poker Menteur table."""

import functools
import itertools
from typing import Any

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.responses import local_best_response
from rehydrate_solvers.specialists.poker_menteur.scores import RoundValues, match_values
from rehydrate_solvers.specialists.poker_menteur.stage import Guide, Stage
from rehydrate_solvers.specialists.protocol import Checkpoint
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Array, Rows
from rehydrate_solvers.tables.table import StrategyTable

NAME = "Poker Menteur stages"
PROVED_WITHIN = 1e-9
USUAL_ROUNDS = 300  # in each seat, for the lower bound
POSITIONS_PER_REPORT = 200


def opening_values(guide: Guide) -> tuple[float, float]:
    """The value of a round to its starter, and that of the match to player 0."""
    value = Stage(guide, guide.hands.opening).best.value
    return value, float(
        match_values(guide.hands.settings.target, RoundValues(value, -value))[0, 0, 0]
    )


def exact_table(
    guide: ExactGuide,
    request: Request,
    budget: Budget,
    earlier: StrategyTable | None,
    checkpoint: Checkpoint | None,
) -> StrategyTable:
    budget.expect_bytes(guide.values.nbytes)
    done = 0
    if earlier is not None:
        guide.values[:], done = earlier.extras["stage_values"], earlier.header.evidence["positions"]

    def unfinished() -> StrategyTable:
        return _table(request, {"stage_values": guide.values}, None, {"positions": done})

    budget.report("Loading the solver (the first run compiles it)")
    total = guide.positions.reachable
    for position, hand, stock, least in itertools.islice(guide.positions.backwards(), done, None):
        row, gap = guide.recomputed(hand, stock, least)
        if gap > PROVED_WITHIN:
            raise ArithmeticError(f"A stage of position {position} was left with a gap of {gap}.")
        guide.values[position, : len(row)] = row
        done += 1
        if done % POSITIONS_PER_REPORT == 0:
            budget.report("Solving the stages", done, total, f"{done:,} positions")
            if budget.spent:
                return unfinished()
            if checkpoint is not None:
                budget.now_and_then(lambda: checkpoint(unfinished()))
    return _table(request, {"stage_values": guide.values}, guide, {"positions": done})


def estimated_table(guide: ModelGuide, request: Request, budget: Budget) -> StrategyTable:
    """`iterations` is the number of rounds that the lower bound plays in each seat."""
    budget.expect_bytes(sum(array.nbytes for array in guide.arrays.values()))
    guide.solve(budget)
    rounds = max(request.iterations or USUAL_ROUNDS, 2)
    bound = local_best_response(
        guide, functools.partial(Stage, guide), rounds, request.seed, budget
    )
    low, high = bound.interval(guide.hands.settings.target)
    note = (
        "The value is that of a simpler model. "
        f"One exploiter wins {low:+.3f} to {high:+.3f} from this strategy (95%), "
        f"so its exploitability is at least {max(low, 0):.3f}."
    )
    evidence = {"exploiter_95": [low, high], "rounds": rounds, "notes": [note]}
    return _table(request, guide.arrays, guide, evidence)


def _table(
    request: Request, arrays: dict[str, Array], guide: Guide | None, evidence: dict[str, Any]
) -> StrategyTable:
    """With no guide it is a checkpoint, which claims nothing."""
    is_exact, value = isinstance(guide, ExactGuide), 0.0
    if guide is None:
        evidence["notes"] = ["The value is not known until the last stage is solved."]
    else:
        evidence["round_value"], value = opening_values(guide)
    header = Header(
        method="lp",
        keys="specialist",
        values=both_values(request.game, value),
        status="exact" if is_exact else "estimated",
        exploitability=0.0 if is_exact else None,
        target_met=is_exact,
        finished=guide is not None,
        seed=request.seed,
        settings={"asked": "auto", "search": NAME, "target": request.goal},
        evidence=evidence,
    )
    return StrategyTable(request.game, header, Rows.of([]), arrays)
