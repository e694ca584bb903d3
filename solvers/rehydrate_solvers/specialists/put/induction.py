"""Backward induction over the stages, with a best response to each strategy as it is stored."""

import dataclasses
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.driver import Result, Step
from rehydrate_solvers.specialists.put.building import tree_of
from rehydrate_solvers.specialists.put.hand import HandStrategy
from rehydrate_solvers.specialists.put.holdings import most_draws
from rehydrate_solvers.specialists.put.last_trick import Stakes
from rehydrate_solvers.specialists.put.packing import pack, unpack
from rehydrate_solvers.specialists.put.stages import Bounds, Schedule, Solved, Stage, shape_of
from rehydrate_solvers.specialists.put.training import Trainer
from rehydrate_solvers.tables.rows import Array

TRAINING_SHARE = 0.7  # of a hand's tolerance; rounding may take the rest
ROUNDING = 2e-4  # the error of one choice, as a share of that tolerance
SETTLED = 1e-10
STAGE = "Solving each score"
FEWEST_ITERATIONS = 20  # between checks, which cost about four
SEQUENCES_PER_SLICE = 10_000_000  # about a tenth of a second


def bounds_of(strategy: HandStrategy, stakes: list[Stakes]) -> Bounds:
    """Carry the bounds of the next stages back through one hand."""
    low, value, high = stakes
    return Bounds(
        strategy.worth(1, low, responds=True),
        strategy.worth(0, value, responds=False),
        strategy.worth(0, high, responds=True),
    )


def run_in_slices(trainer: Trainer, until: int) -> Iterator[int]:
    """Yields the iterations done. A stop comes after a slice, so there is an average to play."""
    most = max(1, SEQUENCES_PER_SLICE // trainer.tree.size)
    while trainer.iterations < until:
        trainer.run(min(until - trainer.iterations, most))
        yield trainer.iterations


class Check(NamedTuple):
    """What was found when a trainer was last looked at."""

    iterations: int
    gap: float  # the exploitability within the hand
    estimate: Bounds


@dataclasses.dataclass
class Induction:
    schedule: Schedule
    tolerance: float  # the exploitability allowed within one hand
    most_iterations: float  # for one hand
    solved: dict[Stage, Solved] = dataclasses.field(default_factory=dict)
    trainers: dict[Stage, Trainer] = dataclasses.field(default_factory=dict)  # of an open group

    def __post_init__(self) -> None:
        self.tree = tree_of(shape_of(self.schedule.settings))
        self._total = len(self.schedule.stages)
        self._checks: dict[Stage, Check] = {}
        self._waiting: list[Stage] = []  # for their turn to be trained
        self.open_state: dict[str, Array] = {}

    def steps(self, so_far: Callable[[], Result] | None = None) -> Iterator[Step]:
        """A checkpoint can be written between groups. After a stop, call `break_off`."""
        for group in self.schedule.groups or []:
            if group[0] in self.solved:
                continue
            if self.solved and not self.trainers:
                yield Step(STAGE, len(self.solved), self._total, so_far=so_far)
            if not self._reuse(group[0]):
                yield from self._train(group)
                self._store({stage: self._packed(stage) for stage in group})
            self.trainers = {}

    def break_off(self) -> None:
        """Keep the open group's state for a resumed run, and only then store it as it stands."""
        group = next((g for g in self.schedule.groups or [] if g[0] in self.trainers), [])
        self.open_state = {name: a for stage in group for name, a in self._state(stage).items()}
        for stage in self._waiting:
            self.trainers[stage].stakes = self._stakes(stage)
            if not self.trainers[stage].iterations:
                next(self._advance(stage))
            self._check(stage)
        self._store({stage: self._packed(stage) for stage in group})

    def resume(self, solved: dict[Stage, Solved], arrays: dict[str, Array]) -> None:
        for stage, part in solved.items():
            prefix = _prefix(stage)
            state = {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}
            if not state:
                self.solved[stage] = part
                continue
            self.trainers[stage] = Trainer(self.tree, part.stakes)
            try:
                self._restore(stage, state, part.bounds)
            except (KeyError, ValueError, IndexError):
                raise RehydrateError("That checkpoint is damaged. Leave out resume.") from None

    def _state(self, stage: Stage) -> dict[str, Array]:
        trainer, (iterations, gap, estimate) = self.trainers[stage], self._checks[stage]
        turn = [stage in self._waiting, iterations, gap, *estimate, *trainer.stakes]
        state = trainer.state() | {"turn": np.array(turn, np.float64)}
        return {_prefix(stage) + name: array.copy() for name, array in state.items()}

    def _restore(self, stage: Stage, state: dict[str, Array], bounds: Bounds) -> None:
        trainer = self.trainers[stage]
        trainer.restore(state)
        self._checks[stage] = Check(trainer.iterations, math.inf, bounds)
        if "turn" in state:  # early checkpoints lack it
            is_waiting, iterations, gap, low, value, high, lost, drawn, won = state["turn"].tolist()
            self._checks[stage] = Check(int(iterations), gap, Bounds(low, value, high))
            self._waiting += [stage] * bool(is_waiting)
            trainer.stakes = Stakes(lost, drawn, won)

    def _bounds(self, stage: Stage) -> Bounds:
        if stage in self.solved:
            return self.solved[stage].bounds
        return self._checks[stage].estimate if stage in self._checks else self.schedule.guess(stage)

    def _stakes(self, stage: Stage) -> Stakes:
        return self.schedule.stakes(stage, self._bounds)[1]

    def _reuse(self, stage: Stage) -> bool:
        """Far from the cap, the strategy for two hands fewer does as well as a new one."""
        near = self.solved.get(stage._replace(hands_left=stage.hands_left - 2))
        if near is None or self.trainers:
            return False
        stakes = self._stakes(stage)
        if (
            max(abs(new - old) for new, old in zip(stakes, near.stakes, strict=True))
            > self.tolerance
        ):
            return False
        strategy = unpack(self.tree, near.stakes, near.packed)
        if strategy.exploitability(stakes) > self.tolerance:
            return False
        self._store({stage: (strategy, near.packed)})
        return True

    def _train(self, group: list[Stage]) -> Iterator[Step]:
        """What a draw is worth depends on the group itself, so that is revised at each check."""
        goal, draws = TRAINING_SHARE * self.tolerance, most_draws(self.tree.shape)
        if not self.trainers:
            self.trainers = {stage: Trainer(self.tree, self._stakes(stage)) for stage in group}
            self._checks = {stage: Check(0, math.inf, self._bounds(stage)) for stage in group}

        def is_open(stage: Stage) -> bool:
            trainer, gap = self.trainers[stage], self._checks[stage].gap
            drift = abs(self._stakes(stage).drawn - trainer.stakes.drawn)
            return gap + draws * drift > goal and trainer.iterations < self.most_iterations

        while waiting := self._waiting or list(filter(is_open, group)):
            self._waiting = waiting
            yield from self._advance(waiting[0])
            self._check(waiting.pop(0))

    def _advance(self, stage: Stage) -> Iterator[Step]:
        """Train until the next check is due."""
        goal = TRAINING_SHARE * self.tolerance
        trainer, (done, gap, _) = self.trainers[stage], self._checks[stage]
        trainer.stakes = self._stakes(stage)
        # Exploitability seldom falls faster than 1 / iterations ** 2.
        growth = min(max(math.sqrt(gap / goal) - 1, 1 / 16), 1) if goal else 1
        due = min(done + max(FEWEST_ITERATIONS, int(done * growth)), self.most_iterations)
        for iterations in run_in_slices(trainer, int(due)):
            yield Step(STAGE, len(self.solved), self._total, f"{stage}, {iterations:,} iterations")

    def _check(self, stage: Stage) -> None:
        trainer = self.trainers[stage]
        low, high = trainer.average_strategy().span(trainer.stakes)
        estimate = Bounds(low, (low + high) / 2, high)
        self._checks[stage] = Check(trainer.iterations, (high - low) / 2, estimate)

    def _packed(self, stage: Stage) -> tuple[HandStrategy, bytes]:
        """The average strategy, rounded as coarsely as the tolerance lets it be."""
        trainer, (low, _, high) = self.trainers[stage], self._checks[stage].estimate
        average = trainer.average_strategy()
        allowed = max(self.tolerance, (high - low) / 2 / TRAINING_SHARE, SETTLED)
        error = ROUNDING * allowed
        while True:
            packed = pack(average, error)
            strategy = unpack(self.tree, trainer.stakes, packed)
            if strategy.exploitability(trainer.stakes) <= allowed:
                return strategy, packed
            error /= 2

    def _store(self, group: dict[Stage, tuple[HandStrategy, bytes]]) -> None:
        """Bounds that depend on each other are carried back again until they settle."""
        draws = {stage: strategy.most_draws() for stage, (strategy, _) in group.items()}
        change = math.inf
        while change > SETTLED:
            change = 0.0
            for stage, (strategy, packed) in group.items():
                old = self._bounds(stage)
                new = bounds_of(strategy, self.schedule.stakes(stage, self._bounds))
                self.solved[stage] = Solved(new, draws[stage], strategy.stakes, packed)
                if not self.schedule.capped:
                    change = max(change, *(abs(a - b) for a, b in zip(old, new, strict=True)))


def _prefix(stage: Stage) -> str:
    return f"resume.{'.'.join(map(str, stage))}."
