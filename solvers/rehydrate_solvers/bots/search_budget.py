"""The budget and the result of one move's search."""

import random
from typing import NamedTuple

from rehydrate_solvers.budget import Budget


class SearchBudget:
    """A number of simulations if one is given, which is repeatable, and otherwise a time."""

    def __init__(self, seed: str, clock: Budget, simulations: int | None) -> None:
        self.rng, self.clock, self.simulations = random.Random(seed), clock, simulations
        self.done = 0

    @property
    def overdue(self) -> bool:
        return not self.simulations and self.clock.overdue

    def go_on(self, simulations: int = 1) -> bool:
        """Whether there is room for more work, which is then counted. The first always fits."""
        is_late = self.clock.spent  # asked in either case, since other threads may be waiting
        is_spent = self.done >= self.simulations if self.simulations else is_late
        if self.done and is_spent:
            return False
        self.done += simulations
        return True


class MoveValues(NamedTuple):
    """For each legal move, in the order of their actions."""

    probabilities: list[float]
    values: list[float]  # the mover's expected return; NaN if not known

    @classmethod
    def greedy(cls, values: list[float], best: int | None = None) -> "MoveValues":
        best = values.index(max(values)) if best is None else best
        return cls([float(index == best) for index in range(len(values))], values)
