"""From a game to a certified table, by CFR or a programme on HiGHS."""

import contextlib
import dataclasses
from typing import Any

import numpy as np

from rehydrate_solvers.budget import Budget, Stopped, thread_count
from rehydrate_solvers.driver import EXACT_WITHIN, Driver, Result, Step, Steps
from rehydrate_solvers.methods import PROGRAMMES
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import form_of, walk
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.variants import VARIANTS, Variant
from rehydrate_solvers.support.spiel import half_range, has_a_value
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

MOST_SEQUENCES_FOR_AUTO_LP = 200
SECONDS_TO_FINISH = 1e-6  # for each sequence and leaf: to certify the table and write it
MOST_NODES_FOR_AUTO = 5_000  # of the mixed-integer search: up to a minute


@dataclasses.dataclass(frozen=True)
class Problem:
    """A walked game. Sets that are not `free` must play as in `locked`."""

    request: Request
    form: SequenceForm
    free: Array
    locked: Array

    @classmethod
    def build(cls, request: Request, budget: Budget, histories: float | None = None) -> "Problem":
        """Walk the tree, which only a `strict` budget counts."""
        with budget.apart("build"):
            if request.lock is None:
                problem = cls.unlocked(request, form_of(request.game, budget, histories))
            else:
                from rehydrate_solvers.sequence_form.locks import LockedSets, read_locks

                locks = LockedSets(request.game, read_locks(request.lock))
                form = walk(request.game, budget, histories, locks.visit, locks.needs_full_states)
                problem = cls(request, form, *locks.apply(form))
        budget.expect_bytes(problem.form.table_bytes)
        return problem

    @classmethod
    def unlocked(cls, request: Request, form: SequenceForm) -> "Problem":
        return cls(request, form, np.ones(form.sets, bool), form.uniform())

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.request.method].with_parameters(self.request.parameters)

    @property
    def programme(self) -> str | None:
        """`auto` takes the exact answer where it is as quick, or where CFR may never find one."""
        request, form = self.request, self.form
        if request.method != "auto":
            return request.method if request.method in PROGRAMMES else None
        if form.players != 2 or form.sequences > MOST_SEQUENCES_FOR_AUTO_LP:
            return None
        if has_a_value(request.game):
            return "lp" if request.is_open_ended else None
        return "milp" if request.stops_at_goal else None

    def _by_programme(self, name: str, budget: Budget) -> Array:
        from rehydrate_solvers.sequence_form.lp import solve_lp
        from rehydrate_solvers.sequence_form.milp import solve_milp

        if name == "lp":
            return solve_lp(self.form, self.free, self.locked, budget)
        nodes = MOST_NODES_FOR_AUTO if self.request.method == "auto" else None
        within = EXACT_WITHIN * half_range(self.request.game) / 2
        return solve_milp(self.form, self.free, self.locked, within, budget, nodes)

    def solve(self, driver: Driver) -> Steps:
        budget = driver.budget
        budget.report("Solving")
        if name := self.programme:
            strategy = None
            with contextlib.suppress(*[Stopped] * (self.request.method == "auto")):
                strategy = self._by_programme(name, budget)
            if strategy is not None:
                return self._with_cost_of_lock(self.certified(strategy, name), budget)
            if budget.interrupted:
                raise Stopped
            driver.notes.append("HiGHS did not soon find an exact answer, so CFR went on.")
        if budget.is_strict:
            budget.seconds -= SECONDS_TO_FINISH * (self.form.sequences + len(self.form.leaf_chance))
        variant = self.variant
        cfr = Cfr(self.form, variant, self.free, self.locked, thread_count())
        run = Convergence(cfr, driver, self._stored_strategy(driver))

        def so_far() -> Result:
            settings = variant._asdict() | {"iterations": cfr.iterations, "as": variant.spelled}
            strategy = run.tidied(run.best_strategy())
            result = self.certified(strategy, variant.method, settings, run.arrays())
            return dataclasses.replace(result, convergence_seconds=list(run.seconds))

        yield from run.steps(so_far)
        if not self.free.all():
            yield Step("Pricing the lock", so_far=so_far, timed=False)
        return self._with_cost_of_lock(so_far(), driver.budget)

    def certified(
        self,
        strategy: Array,
        method: str,
        settings: dict[str, Any] | None = None,
        arrays: dict[str, Array] | None = None,
    ) -> Result:
        """Any strategy, with what a best response to it proves."""
        request, form, free = self.request, self.form, self.free
        strategy = best_response.with_sensible_replies(form, strategy, free)
        evidence, arrays = {}, dict(arrays or {})
        if not free.all():
            evidence["lock"] = {
                "players": np.unique(form.set_player[~free]).tolist(),
                "sets": int((~free).sum()),
                "exploitability": best_response.certify(form, strategy, free).exploitability,
            }
            arrays["locked"] = (~free[form.key_order]).astype(np.uint8)
        arrays["reached"] = best_response.reached(form, strategy)[form.key_order].astype(np.uint8)
        values, exploitability = best_response.certify(form, strategy)
        return Result(
            method,
            form.key_kind,
            values,
            exploitability,
            by_exact_method=method in PROGRAMMES and bool(free.all()),
            rows=form.rows(strategy, best_response.action_values(form, strategy)),
            arrays=arrays,
            settings={"asked": request.method, "target": request.goal} | (settings or {}),
            evidence=evidence,
        )

    def _stored_strategy(self, driver: Driver) -> Array | None:
        """The checkpoint's. Raises RehydrateError unless that is of this same problem."""
        if (earlier := driver.earlier) is None:
            return None
        form, extras, settings = self.form, earlier.extras, earlier.header.settings
        held = ~form.by_sequence(self.free, True)
        if not (
            self.variant._asdict().items() <= (Variant._field_defaults | settings).items()
            and len(extras.get("resume.strategy", ())) == form.sequences
            and np.array_equal(
                extras.get("locked", np.zeros(form.sets)), ~self.free[form.key_order]
            )
            and np.array_equal(extras["resume.strategy"][held], self.locked[held])
        ):
            raise driver.cannot_resume(f"another method ({settings.get('asked')}) or lock")
        strategy = form.uniform()
        strategy[form.row_sequences()] = earlier.rows.probability
        return strategy

    def _with_cost_of_lock(self, result: Result, budget: Budget) -> Result:
        """Solve the game without the lock too, and note what each player's value loses by it."""
        if self.free.all():
            return result
        rival = solve_problem(Problem.unlocked(self.request, self.form), budget)
        if not rival.header.finished:
            budget.stop_if_interrupted()
        result.evidence["lock"] |= {
            "values_without": rival.values,
            "exploitability_without": rival.exploitability,
            "costs": np.subtract(rival.values, result.values).tolist(),
        }
        return result


def solve_problem(problem: Problem, budget: Budget) -> StrategyTable:
    return Driver(problem.request, budget).table(problem.solve)


def certified_table(
    problem: Problem,
    strategy: Array,
    method: str,
    settings: dict[str, Any] | None = None,
    extras: dict[str, Array] | None = None,
    finished: bool = True,
) -> StrategyTable:
    """The table of a strategy that was found without the driver."""
    return problem.certified(strategy, method, settings, extras).table(problem.request, finished)
