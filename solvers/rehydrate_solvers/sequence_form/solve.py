"""From a game to a certified table, by CFR or the linear programme."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.budget import Budget, Stopped, thread_count
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.support.spiel import has_a_value, largest_return
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

EXACT_WITHIN = 1e-9  # of the largest return: the rounding that a linear programme leaves
MOST_SEQUENCES_FOR_AUTO_LP = 200


@dataclasses.dataclass(frozen=True)
class Problem:
    """A walked game. Sets that are not `free` must play as in `locked`."""

    request: Request
    form: SequenceForm
    free: Array
    locked: Array

    @classmethod
    def build(cls, request: Request, budget: Budget, histories: float) -> "Problem":
        if request.lock is None:
            return cls.unlocked(request, walk(request.game, budget, histories))
        from rehydrate_solvers.sequence_form.locks import LockedSets, read_locks

        locks = LockedSets(request.game, read_locks(request.lock))
        form = walk(request.game, budget, histories, locks.visit, locks.needs_full_states)
        return cls(request, form, *locks.apply(form))

    @classmethod
    def unlocked(cls, request: Request, form: SequenceForm) -> "Problem":
        return cls(request, form, np.ones(form.sets, bool), form.uniform())

    @property
    def uses_lp(self) -> bool:
        """`auto` takes the exact answer where it is as quick and no accuracy was asked for."""
        request = self.request
        tiny = self.form.sequences <= MOST_SEQUENCES_FOR_AUTO_LP and has_a_value(request.game)
        two_players = self.form.players == 2
        return request.method == "lp" or (
            request.method == "auto" and tiny and request.is_open_ended and two_players
        )


def solve_problem(
    problem: Problem,
    budget: Budget,
    earlier: StrategyTable | None = None,
    checkpoint: Callable[[StrategyTable], object] | None = None,
) -> StrategyTable:
    if problem.uses_lp:
        return _with_cost_of_lock(problem, _by_lp(problem, budget), budget)
    run = _run_cfr(problem, budget, earlier, checkpoint)
    try:
        return _with_cost_of_lock(problem, _cfr_table(problem, run), budget)
    except Stopped:
        run.reopen()
        return _cfr_table(problem, run)


def _by_lp(problem: Problem, budget: Budget) -> StrategyTable:
    from rehydrate_solvers.sequence_form.lp import solve_lp

    return certified_table(
        problem, solve_lp(problem.form, problem.free, problem.locked, budget), "lp"
    )


def _run_cfr(
    problem: Problem,
    budget: Budget,
    earlier: StrategyTable | None,
    checkpoint: Callable[[StrategyTable], object] | None,
) -> Convergence:
    variant = VARIANTS[problem.request.method]
    run = Convergence(Cfr(problem.form, variant, problem.free, problem.locked, thread_count()))
    if earlier is not None:
        _resume(problem, run, earlier)
    for _ in run.run(problem.request, budget):
        if budget.spent:
            break
        if checkpoint is not None:
            budget.now_and_then(lambda: checkpoint(_cfr_table(problem, run)))
    return run


def _resume(problem: Problem, run: Convergence, earlier: StrategyTable) -> None:
    """Raises RehydrateError unless `earlier` is a checkpoint of this same problem."""
    form, extras = problem.form, earlier.extras
    settings = earlier.header.settings
    held = ~form.by_sequence(problem.free, True)
    if not (
        all(settings.get(name) == value for name, value in run.cfr.variant._asdict().items())
        and len(extras.get("resume.strategy", ())) == form.sequences
        and np.array_equal(extras.get("locked", np.zeros(form.sets)), ~problem.free[form.key_order])
        and np.array_equal(extras["resume.strategy"][held], problem.locked[held])
    ):
        raise RehydrateError(
            f"That checkpoint was made with another method ({settings.get('asked')}) or lock. "
            "Repeat the first command, or leave out resume."
        )
    run.cfr.restore(extras, settings.get("iterations", 0))
    run.curve = earlier.convergence
    strategy = form.uniform()
    strategy[form.row_sequences()] = earlier.rows.probability
    run.best = (best_response.certify(form, strategy, problem.free).exploitability, strategy)


def _cfr_table(problem: Problem, run: Convergence) -> StrategyTable:
    cfr, strategy = run.cfr, run.best_strategy()
    # cfr and cfr+ stay exactly as OpenSpiel's are.
    if problem.request.method not in ("cfr", "cfr+"):
        allowed = problem.request.goal if problem.request.stops_at_goal else 0
        strategy = best_response.purified(problem.form, strategy, problem.free, allowed)
    extras = {"convergence": np.array(run.curve, np.float64).reshape(-1, 2)}
    settings = cfr.variant._asdict() | {"iterations": cfr.iterations}
    if not run.finished:
        extras |= cfr.checkpoint()
    return certified_table(problem, strategy, cfr.variant.method, settings, extras, run.finished)


def certified_table(
    problem: Problem,
    strategy: Array,
    method: str,
    settings: dict[str, Any] | None = None,
    extras: dict[str, Array] | None = None,
    finished: bool = True,
) -> StrategyTable:
    """The table of any strategy, with the status that a best response to it proves."""
    request, form, free = problem.request, problem.form, problem.free
    strategy = best_response.with_sensible_replies(form, strategy, free)
    values, exploitability = best_response.certify(form, strategy)
    gap, evidence, extras = exploitability, {}, dict(extras or {})
    if not free.all():
        gap = best_response.certify(form, strategy, free).exploitability
        players = np.unique(form.set_player[~free]).tolist()
        evidence["lock"] = {"players": players, "sets": int((~free).sum()), "exploitability": gap}
        extras["locked"] = (~free[form.key_order]).astype(np.uint8)
    exact = method == "lp" and free.all() and gap <= EXACT_WITHIN * largest_return(request.game)
    header = Header(
        method=method,
        keys=form.key_kind,
        values=values,
        status="exact" if exact else "bounded",
        exploitability=exploitability,
        target_met=gap <= request.goal,
        finished=finished,
        seed=request.seed,
        settings={"asked": request.method, "target": request.goal} | (settings or {}),
        evidence=evidence,
    )
    rows = form.rows(strategy, best_response.action_values(form, strategy))
    return StrategyTable(request.game, header, rows, extras)


def _with_cost_of_lock(problem: Problem, table: StrategyTable, budget: Budget) -> StrategyTable:
    """Solve the game without the lock too, and note what each player's value loses by it."""
    if problem.free.all() or not table.header.finished:
        return table
    rival = solve_problem(Problem.unlocked(problem.request, problem.form), budget)
    if not rival.header.finished:
        budget.stop_if_interrupted()
    lock = table.header.evidence["lock"]
    lock["values_without"] = rival.values
    lock["exploitability_without"] = rival.exploitability
    lock["costs"] = [free - held for free, held in zip(rival.values, table.values, strict=True)]
    return table
