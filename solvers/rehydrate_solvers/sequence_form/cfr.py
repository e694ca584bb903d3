"""A run of CFR: its arrays, stepping it on, and checking it against its target."""

import concurrent.futures
import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import kernel
from rehydrate_solvers.sequence_form.best_response import certify, normalised_where, plan_of
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.variants import Variant
from rehydrate_solvers.support.spiel import has_a_value
from rehydrate_solvers.tables.rows import Array

# Below this many sequences and matrix entries, a second thread measured no faster than one.
THREADS_PAY_FROM = 800_000


class Cfr:
    def __init__(
        self,
        form: SequenceForm,
        variant: Variant,
        free: Array,
        first_strategy: Array,
        threads: int = 1,
    ) -> None:
        """Sets that are not `free` keep their `first_strategy` throughout."""
        self.form, self.variant, self.free = form, variant, free
        self.iterations = 0
        self.strategy = first_strategy.copy()
        self.regret, self.average, self._utility = np.zeros((3, form.sequences))
        self._plan = plan_of(form, self.strategy)
        self.size = form.sequences + len(form.payoffs.weight)
        self._threads = threads if self.size >= THREADS_PAY_FROM else 1

    def run(self, iterations: int) -> None:
        tree, payoffs = self.form.tree, self.form.payoffs
        schedule = self.variant.schedule(self.iterations, iterations)
        run = kernel.Run(
            self.free, self.regret, self.strategy, self._plan, self.average, self._utility
        )
        if self._threads == 1:
            kernel.iterate(tree, payoffs, schedule, run)
        else:
            # Threads own whole subtrees of one player, so no sum depends on how many there are.
            shares = [self.form.subtrees(p, self._threads) for p in range(self.form.players)]
            with concurrent.futures.ThreadPoolExecutor(self._threads - 1) as pool:
                for step, (player, (own, *rest)) in itertools.product(schedule, enumerate(shares)):
                    shared = (tree, payoffs, step, run)
                    jobs = [pool.submit(kernel.update, player, *sets, *shared) for sets in rest]
                    kernel.update(player, *own, *shared)
                    for job in jobs:
                        job.result()
        self.iterations += iterations

    def average_strategy(self) -> Array:
        return normalised_where(self.form, self.free, self.average, self.strategy)

    def checkpoint(self) -> dict[str, Array]:
        arrays = {"regret": self.regret, "average": self.average, "strategy": self.strategy}
        return {f"resume.{name}": array.copy() for name, array in arrays.items()}

    def restore(self, checkpoint: dict[str, Array], iterations: int) -> None:
        for name in ("regret", "average", "strategy"):
            getattr(self, name)[:] = checkpoint[f"resume.{name}"]
        self._plan = plan_of(self.form, self.strategy)
        self.iterations = iterations


WORK_PER_SLICE = 40_000_000  # sequences and entries: about a tenth of a second
# CFR need not converge outside two-player constant-sum games, so a run there needs an end.
UNGUARANTEED_ITERATIONS = 10_000


@dataclasses.dataclass
class Convergence:
    cfr: Cfr
    curve: list[tuple[int, float]] = dataclasses.field(default_factory=list)
    best: tuple[float, Array] | None = None  # the least exploitable strategy so far
    finished: bool = False

    def run(self, request: Request, budget: Budget) -> Iterator[None]:
        """Yields after each slice of work, so that the caller can save or stop."""
        cfr, last = self.cfr, request.iterations or math.inf
        if not (has_a_value(request.game) or request.iterations or request.seconds):
            last = UNGUARANTEED_ITERATIONS
        while True:
            due = int(min(self._next_check(request), last))
            if cfr.iterations < due:
                cfr.run(min(due - cfr.iterations, max(1, WORK_PER_SLICE // cfr.size)))
            if cfr.iterations >= due:
                gap, strategy = self.check()
                self.curve.append((cfr.iterations, gap))
                if cfr.iterations >= last or self.has_met(request):
                    self.best, self.finished = (gap, strategy), True
                    return
            if self.curve:
                self._report(request, budget, last)
            yield

    def reopen(self) -> None:
        """Take back the check that finished the run, which a resumed one then makes again."""
        self.curve.pop()
        self.finished = False

    def has_met(self, request: Request) -> bool:
        """Whether the last check was of the present strategy, and met what was asked."""
        done, gap = self.curve[-1] if self.curve else (-1, math.inf)
        enough = done == request.iterations or (request.stops_at_goal and gap <= request.goal)
        return enough and done == self.cfr.iterations

    def check(self) -> tuple[float, Array]:
        strategy = self.cfr.average_strategy()
        gap = certify(self.cfr.form, strategy, self.cfr.free).exploitability
        if self.best is None or gap < self.best[0]:
            self.best = (gap, strategy)
        return gap, strategy

    def best_strategy(self) -> Array:
        if not self.finished:
            self.check()
        assert self.best is not None
        return self.best[1]

    def _report(self, request: Request, budget: Budget, last: float) -> None:
        checked, gap = self.curve[-1]
        shares = [self.cfr.iterations / last, budget.elapsed / budget.seconds]
        if request.stops_at_goal:
            shares.append(request.goal / gap * self.cfr.iterations / checked)  # it falls as 1 / t
        detail = f"exploitability {gap:.2e} after {self.cfr.iterations:,} iterations"
        budget.report("Solving", min(max(shares), 1), 1, detail)

    def _next_check(self, request: Request) -> int:
        """A check costs a few iterations, so they come rarely until the target is near."""
        done, gap = self.curve[-1] if self.curve else (0, 0.0)
        # Exploitability seldom falls faster than 1 / iterations ** 2. Go half of that way.
        far = (math.sqrt(gap / request.goal) - 1) / 2 if request.stops_at_goal else 0
        return done + max(10, int(done * min(max(far, 1 / 16), 1 / 2)))
