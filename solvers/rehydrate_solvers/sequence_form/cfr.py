"""A run of CFR: its arrays, stepping it on, and checking it against its target."""

import concurrent.futures
import functools
import itertools
import math
from collections.abc import Callable, Generator

import numpy as np

from rehydrate_solvers.driver import Driver, Result, Step
from rehydrate_solvers.sequence_form import kernel
from rehydrate_solvers.sequence_form.best_response import (
    certify,
    normalised,
    normalised_where,
    plan_of,
    purified,
)
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.lanes import Lanes, lanes_of
from rehydrate_solvers.sequence_form.variants import Variant
from rehydrate_solvers.support.spiel import half_range, has_a_value
from rehydrate_solvers.tables.rows import Array

# Below this many sequences and matrix entries, a second thread measured no faster than one.
THREADS_PAY_FROM = 800_000
LANES_PAY_FROM = 2_000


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

    @functools.cached_property
    def _lanes(self) -> Lanes | None:
        fits = LANES_PAY_FROM <= self.size < THREADS_PAY_FROM and self.free.all()
        return lanes_of(self.form) if fits else None

    def run(self, iterations: int, in_32_bits: bool = False) -> None:
        tree, payoffs = self.form.tree, self.form.payoffs
        schedule = self.variant.schedule(self.iterations, iterations)
        if in_32_bits and self._lanes is not None:
            self._lanes.iterate(schedule, self.regret, self.strategy, self.average)
            self.resume(self.iterations + iterations)
            return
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

    def result(self) -> Array:
        return (
            normalised(self.form, self.strategy) if self.variant.last else self.average_strategy()
        )

    def resume(self, iterations: int) -> None:
        """Once the arrays hold what they held after so many."""
        self._plan, self.iterations = plan_of(self.form, self.strategy), iterations


WORK_PER_SLICE = 40_000_000  # sequences and entries: about a tenth of a second
# CFR need not converge with any parameters, or outside two-player constant-sum games.
UNGUARANTEED_ITERATIONS = 10_000
FIRST_CHECKS = (1, 2, 5, 10)  # iterations
# 32 bits serve down to this share of half the range, and for this many iterations.
FINEST_IN_32_BITS, MOST_IN_32_BITS = 3e-6, 5_000
AS_OPEN_SPIEL = ("cfr", "cfr+")  # they keep every bit and every trace


class Convergence:
    """Runs CFR as far as the driver's request asks, from its checkpoint if it has one."""

    def __init__(self, cfr: Cfr, driver: Driver, stored_best: Array | None = None) -> None:
        self.cfr, self.request, self._budget = cfr, driver.request, driver.budget
        self._began = driver.budget.elapsed
        self.seconds: list[float] = []  # by point of the curve; NaN for those of a checkpoint
        self.curve: list[tuple[int, float]] = []
        self._best: tuple[float, Array] | None = None  # the least exploitable strategy so far
        self._last = self.request.iterations or math.inf
        converges = has_a_value(self.request.game) and not self.request.parameters
        if not (converges or self.request.iterations or self.request.seconds):
            self._last = UNGUARANTEED_ITERATIONS
        for name in ("regret", "average", "strategy"):
            driver.keep(name, getattr(cfr, name))
        if driver.earlier is not None and stored_best is not None:
            cfr.resume(driver.earlier.header.settings.get("iterations", 0))
            self.curve = driver.earlier.convergence
            self.seconds = [math.nan] * len(self.curve)
            self._check(stored_best)

    def steps(self, so_far: Callable[[], Result] | None = None) -> Generator[Step, None, None]:
        cfr = self.cfr
        while not self.finished:
            due = int(min(self._next_check(), self._last))
            if cfr.iterations < due:
                count = min(due - cfr.iterations, max(1, WORK_PER_SLICE // cfr.size))
                cfr.run(count, self._suits_32_bits)
            if cfr.iterations >= due:
                self.curve.append((cfr.iterations, self._check(cfr.result())))
                self.seconds.append(self._budget.elapsed - self._began)
            if not self.finished:
                yield Step("Solving", *self._progress(), so_far=so_far)

    @property
    def finished(self) -> bool:
        """Whether the last check was of the present strategy, and met what was asked."""
        done, gap = self.curve[-1] if self.curve else (-1, math.inf)
        enough = done >= self._last or (self.request.stops_at_goal and gap <= self.request.goal)
        return enough and done == self.cfr.iterations

    def best_strategy(self) -> Array:
        """A finished run's is its last, so that checkpoints on the way change nothing."""
        strategy = self.cfr.result()
        if self.finished:
            return strategy
        self._check(strategy)
        assert self._best is not None
        return self._best[1]

    def tidied(self, strategy: Array) -> Array:
        if self.request.method in AS_OPEN_SPIEL:
            return strategy
        allowed = self.request.goal if self.request.stops_at_goal else 0
        return purified(self.cfr.form, strategy, self.cfr.free, allowed)

    def arrays(self) -> dict[str, Array]:
        return {"convergence": np.array(self.curve, np.float64).reshape(-1, 2)}

    @property
    def _suits_32_bits(self) -> bool:
        """By the checks alone, so that a resumed run changes over where an unbroken one does."""
        done, gap = self.curve[-1] if self.curve else (0, math.inf)
        is_rough = gap > FINEST_IN_32_BITS * half_range(self.request.game)
        return is_rough and done < MOST_IN_32_BITS and self.request.method not in AS_OPEN_SPIEL

    def _check(self, strategy: Array) -> float:
        gap = certify(self.cfr.form, strategy, self.cfr.free).exploitability
        if self._best is None or gap < self._best[0]:
            self._best = (gap, strategy)
        return gap

    def _progress(self) -> tuple[float, float, str]:
        if not self.curve:
            return 0, 1, ""
        (checked, gap), done = self.curve[-1], self.cfr.iterations
        share = done / self._last
        if self.request.stops_at_goal:
            share = max(share, self.request.goal / gap * done / checked)  # it falls as 1 / t
        return min(share, 1), 1, f"exploitability {gap:.2e} after {done:,} iterations"

    def _next_check(self) -> int:
        """A check costs a few iterations, so they come rarely until the target is near."""
        done, gap = self.curve[-1] if self.curve else (0, 0.0)
        if done < FIRST_CHECKS[-1]:
            return next(check for check in FIRST_CHECKS if check > done)
        # Exploitability seldom falls faster than 1 / iterations ** 2. Go half of that way.
        far = (math.sqrt(gap / self.request.goal) - 1) / 2 if self.request.stops_at_goal else 0
        return done + max(10, int(done * min(max(far, 1 / 16), 1 / 2)))
