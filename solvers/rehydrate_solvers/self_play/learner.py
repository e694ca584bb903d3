"""The learner: play a batch of decisions with the present weights, and take one step."""

import math
from concurrent.futures import Executor

import numpy as np

from rehydrate_solvers.self_play.actors import Actor
from rehydrate_solvers.self_play.gradient import Gradient, Schedule, adam, learn
from rehydrate_solvers.self_play.network import ROWS, first_weights, zero_rows
from rehydrate_solvers.tables.rows import Array

AVERAGED_FROM = 0.45  # of the training. Strategies circle an equilibrium, and their mean is closer.
AVERAGED_EVERY = 32  # steps


class Learner:
    def __init__(self, actors: list[Actor], seed: int) -> None:
        self.actors, self.moments = actors, zero_rows(2, ROWS)
        self.weights = first_weights(seed, actors[0].move_spread)
        self.average, self.steps = zero_rows(ROWS), np.zeros(2, np.int64)  # all, and those averaged
        self.updates = np.zeros(ROWS, np.int64)  # of each row
        self.decisions, self.mean_square = np.zeros(1, np.int64), np.ones(1)  # of late advantages
        self._gradients = Gradient(
            zero_rows(len(actors), ROWS), np.zeros((len(actors), ROWS), bool)
        )

    @property
    def result(self) -> Array:
        return self.average if self.steps[1] else self.weights

    def warm_up(self) -> None:
        """Compile all that a step calls."""
        self._learn(0, 0.0)
        self._gradients.rows[0], self._gradients.is_touched[0] = 0, False
        adam(self.weights, self.moments, self.updates, *self._gradients, 0.0)

    def step(self, done: float, pool: Executor, threads: int) -> None:
        """`done` is the share of the training that is over."""
        parts, found = iter(range(len(self.actors))), np.zeros((len(self.actors), 2))

        def work() -> None:
            for part in parts:
                found[part] = self._learn(part, done)

        others = [pool.submit(work) for _ in range(threads - 1)]
        work()
        for other in others:
            other.result()
        rate = self.actors[0].tuning.rate * (1 - done) ** 2
        adam(self.weights, self.moments, self.updates, *self._gradients, rate)
        self.steps[0] += 1
        if done > AVERAGED_FROM and self.steps[0] % AVERAGED_EVERY == 0:
            self.steps[1] += 1
            met = np.flatnonzero(self.updates)
            change = self.weights[met] - self.average[met]
            self.average[met] += change / np.float32(self.steps[1])
        self.decisions += int(found[:, 0].sum())
        self.mean_square += 0.05 * (found[:, 1].mean() - self.mean_square)

    def _learn(self, part: int, done: float) -> tuple[int, float]:
        """How many decisions one actor made, and the mean square of their advantages."""
        actor, gradient = self.actors[part], Gradient(*(whole[part] for whole in self._gradients))
        bonus, exploration = actor.tuning.entropy_bonus, actor.tuning.exploration
        bonus, exploration = bonus * (1.4 - 0.4 * done), exploration * (1 - 0.8 * done)
        schedule = Schedule(bonus, exploration, max(1 - 1.5 * done, 0.0), actor.tuning.trace)
        stretch = actor.stretch(self.weights, schedule)
        scale = 1 / math.sqrt(self.mean_square[0] + 1e-4)
        units, odds, targets = actor.room.units, actor.room.odds, np.empty(stretch.gains.shape[1])
        square = learn(self.weights, gradient, stretch, units, odds, targets, scale, schedule)
        return len(stretch.decisions), square
