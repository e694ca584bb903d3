"""From a game to a certified table, by CFR or the linear programme."""

import dataclasses
from typing import Any

import numpy as np

from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.support.spiel import has_a_value
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

MOST_SEQUENCES_FOR_AUTO_LP = 200


@dataclasses.dataclass(frozen=True)
class Problem:
    """A walked game. Sets that are not `free` must play as in `locked`."""

    request: Request
    form: SequenceForm
    free: Array
    locked: Array

    @classmethod
    def build(cls, request: Request, budget: Budget, histories: float | None = None) -> "Problem":
        """Walk the tree, which the time limit does not count."""
        with budget.apart("build"):
            if request.lock is None:
                problem = cls.unlocked(request, walk(request.game, budget, histories))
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
    def uses_lp(self) -> bool:
        """`auto` takes the exact answer where it is as quick and no accuracy was asked for."""
        request = self.request
        tiny = self.form.sequences <= MOST_SEQUENCES_FOR_AUTO_LP and has_a_value(request.game)
        two_players = self.form.players == 2
        return request.method == "lp" or (
            request.method == "auto" and tiny and request.is_open_ended and two_players
        )

    def solve(self, driver: Driver) -> Steps:
        driver.budget.report("Solving")
        if self.uses_lp:
            from rehydrate_solvers.sequence_form.lp import solve_lp

            strategy = solve_lp(self.form, self.free, self.locked, driver.budget)
            return self._with_cost_of_lock(self.certified(strategy, "lp"), driver.budget)
        variant = VARIANTS[self.request.method]
        cfr = Cfr(self.form, variant, self.free, self.locked, thread_count())
        run = Convergence(cfr, driver, self._stored_strategy(driver))

        def so_far() -> Result:
            settings = variant._asdict() | {"iterations": cfr.iterations}
            strategy = run.tidied(run.best_strategy())
            return self.certified(strategy, variant.method, settings, run.arrays())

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
            by_exact_method=method == "lp" and bool(free.all()),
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
            VARIANTS[self.request.method]._asdict().items() <= settings.items()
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
