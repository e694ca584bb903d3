"""Building a Poker Menteur table."""

import itertools
from typing import Any

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide
from rehydrate_solvers.specialists.poker_menteur.hands import Hands
from rehydrate_solvers.specialists.poker_menteur.learned import training
from rehydrate_solvers.specialists.poker_menteur.learned.network import unpacked
from rehydrate_solvers.specialists.poker_menteur.learned.response import Responder
from rehydrate_solvers.specialists.poker_menteur.learned.stage import LearnedGuide
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.responses import local_best_response
from rehydrate_solvers.specialists.poker_menteur.scores import LowerBound, RoundValues, match_values
from rehydrate_solvers.specialists.poker_menteur.stage import Guide
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.rows import Array

NAME = "Poker Menteur stages"
PROVED_WITHIN = 1e-9
USUAL_ROUNDS, ROUNDS_FOR_A_NETWORK = 300, 100  # in each seat, for the lower bound
LOADING = "Loading the solver (the first run compiles it)"
POSITIONS_PER_REPORT = 200


def opening_values(guide: Guide | LearnedGuide) -> tuple[float, float]:
    """The value of a round to its starter, and that of the match to player 0."""
    value = guide.stage(guide.hands.opening).value
    return value, float(
        match_values(guide.hands.settings.target, RoundValues(value, -value))[0, 0, 0]
    )


def solve_stages(driver: Driver, guide: ExactGuide) -> Steps:
    driver.budget.expect_bytes(guide.values.nbytes)
    done, arrays = 0, {"stage_values": guide.values}
    if (earlier := driver.earlier) is not None:
        guide.values[:], done = earlier.extras["stage_values"], earlier.header.evidence["positions"]

    def so_far() -> Result:
        return result_of(driver.request, arrays, None, {"positions": done})

    yield Step(LOADING, timed=False)
    total = guide.positions.reachable
    for position, hand, stock, least in itertools.islice(guide.positions.backwards(), done, None):
        row, gap = guide.recomputed(hand, stock, least)
        if gap > PROVED_WITHIN:
            raise ArithmeticError(f"A stage of position {position} was left with a gap of {gap}.")
        guide.values[position, : len(row)] = row
        done += 1
        if done % POSITIONS_PER_REPORT == 0:
            yield Step("Solving the stages", done, total, f"{done:,} positions", so_far)
    return result_of(driver.request, arrays, guide, {"positions": done})


def estimated(guide: ModelGuide, request: Request, budget: Budget) -> Result:
    """`iterations` is the number of rounds that the lower bound plays in each seat."""
    budget.expect_bytes(sum(array.nbytes for array in guide.arrays.values()))
    guide.solve(budget)
    rounds = max(request.iterations or USUAL_ROUNDS, 2)
    bound = local_best_response(guide, guide.stage, rounds, request.seed, budget)
    return result_of(request, guide.arrays, guide, _evidence(guide.hands, bound, "a simpler model"))


def learn(driver: Driver, hands: Hands) -> Steps:
    """`iterations` is as in `estimated`."""
    request, budget, lessons = driver.request, driver.budget, training.usual_lessons(hands)
    if driver.earlier is not None and driver.earlier.header.seed != request.seed:
        raise driver.cannot_resume("another seed")
    student = training.new_student(hands, lessons, request.seed)
    budget.expect_bytes(student.fitter.packed.nbytes)
    for name, array in student.state.items():
        driver.keep(name, array)

    def so_far() -> Result:
        return result_of(request, {"network": student.fitter.packed}, None, {})

    yield Step(LOADING, timed=False)
    for lesson in range(student.done.item() // training.LESSON, lessons):
        student.lesson(lesson / lessons)
        detail = f"{student.done.item():,} stages, off by {2 * student.error:.3f}"
        yield Step("Learning what a take is worth", lesson + 1, lessons, detail, so_far)
    arrays = {"network": student.fitter.packed}
    guide = LearnedGuide(hands, unpacked(arrays["network"]))
    return result_of(request, arrays, guide, exploited(guide, request, budget))


def exploited(guide: LearnedGuide, request: Request, budget: Budget) -> dict[str, Any]:
    """By a quick exploiter, which finds the faults of a stage's solution, not of the values."""
    rounds = max(request.iterations or ROUNDS_FOR_A_NETWORK, 2)
    return _evidence(
        guide.hands,
        Responder(guide, looks_ahead=False).scored(rounds, request.seed, budget),
        "a network",
    )


def _evidence(hands: Hands, bound: LowerBound, source: str) -> dict[str, Any]:
    low, high = bound.interval(hands.settings.target)
    note = (
        f"The value is that of {source}. "
        f"One exploiter wins {low:+.3f} to {high:+.3f} from this strategy (95%), "
        f"so its exploitability is at least {max(low, 0):.3f}."
    )
    return {"exploiter_95": [low, high], "rounds": bound.rounds, "notes": [note]}


def result_of(
    request: Request,
    arrays: dict[str, Array],
    guide: Guide | LearnedGuide | None,
    evidence: dict[str, Any],
) -> Result:
    """With no guide it is a checkpoint, which claims nothing."""
    value = 0.0
    if guide is None:
        evidence["notes"] = ["The value is not known until the last stage is solved."]
    else:
        evidence["round_value"], value = opening_values(guide)
    return Result(
        "lp",
        "specialist",
        both_values(request.game, value),
        exploitability=0.0 if isinstance(guide, ExactGuide) else None,
        by_exact_method=True,
        arrays=arrays,
        settings={"asked": "auto", "search": NAME, "target": request.goal},
        evidence=evidence,
    )
