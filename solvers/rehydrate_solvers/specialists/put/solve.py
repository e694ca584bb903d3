"""From a request to a table: how finely to solve each hand, and what the header may claim."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.put import Put, PutSettings
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.driver import Driver, Result, Steps
from rehydrate_solvers.specialists.put.induction import Induction
from rehydrate_solvers.specialists.put.playing import Player
from rehydrate_solvers.specialists.put.stages import (
    MOST_STAGES,
    Schedule,
    Solved,
    Stage,
    as_arrays,
    from_arrays,
)
from rehydrate_solvers.specialists.put.training import VARIANT

FINEST_TOLERANCE = 1e-8  # regrets have 32 bits
SEQUENCES_PER_BYTE = 10  # of a packed strategy


def expected_work(
    position: Put, schedule: Schedule, solved: Mapping[Stage, Solved]
) -> tuple[list[float], bool]:
    """Each player's value, and whether the mover has strayed from the stored strategy.

    In mid-hand, the value is what the mover can expect from what the mover knows.
    """
    if position.is_terminal():
        return list(position.returns()), False
    stage = schedule.at(position)
    if position.dealing or stage not in solved:
        bounds = solved[stage].bounds if stage in solved else schedule.guess(stage)
        player, value, strayed = position.first_leader, bounds.value, False
    else:
        row, status = Player(schedule, solved, "bounded").answer(position, Budget())
        player, value = row.player, float(np.dot(row.probabilities, row.values))
        strayed = status == "estimated"
    return [-value, value] if player else [value, -value], strayed


@dataclasses.dataclass(frozen=True)
class Writer:
    name: str
    driver: Driver
    goal: float

    @property
    def asked(self) -> dict[str, Any]:
        return {"target": self.goal, "most_iterations": self.driver.request.iterations}

    def result(
        self, schedule: Schedule, solved: Mapping[Stage, Solved], induction: Induction | None = None
    ) -> Result:
        """With no `induction`, the stages come from another table."""
        settings = {"search": self.name} | self.asked
        # Players who both knew a deal could do better than any strategy that ignores it.
        is_proved = schedule.is_covered_by(solved) and not schedule.settings.deal
        gap = schedule.exploitability(solved) if is_proved else None
        arrays, notes = as_arrays(solved), self._notes(schedule, solved)
        values, strayed = expected_work(bare(self.driver.root), schedule, solved)
        if strayed:
            notes.append("The strategy never plays like this, so the advice here is an estimate.")
        if induction is None:
            notes.append("This comes from a stored table. To solve afresh, give a target.")
        else:
            settings["tolerance"] = induction.tolerance
            arrays |= induction.open_state
        evidence = {"notes": notes}
        return Result(
            VARIANT.method,
            "specialist",
            values,
            gap,
            arrays=arrays,
            settings=settings,
            evidence=evidence,
        )

    def _notes(self, schedule: Schedule, solved: Mapping[Stage, Solved]) -> list[str]:
        if not schedule.is_covered_by(solved):
            done = f"{len(solved)} of {len(schedule.stages)} scores"
            return [f"It has strategies for {done}, and the value is a guess."]
        notes = []
        if self.driver.root.history():
            notes.append("The exploitability is that of the whole match, from its first deal.")
        if not schedule.capped:
            notes.append(
                f"The strategy ignores the cap of {schedule.settings.max_hands} hands. That can "
                f"cost at most {schedule.slack(solved):.1e}, which the exploitability includes."
            )
        return notes


def solve_afresh(settings: PutSettings, writer: Writer) -> Steps:
    driver, goal = writer.driver, writer.goal
    induction = _begun(settings, writer)
    scores = {stage[1:] for stage in induction.schedule.stages}
    driver.budget.expect_bytes(len(scores) * induction.tree.size / SEQUENCES_PER_BYTE)

    def so_far() -> Result:
        return writer.result(induction.schedule, induction.solved, induction)

    while True:
        schedule, solved, tolerance = induction.schedule, induction.solved, induction.tolerance
        if schedule.groups is None:
            raise RehydrateError(
                f"That match has over {MOST_STAGES:,} combinations of score and hands left. "
                "Lower its target, or raise max_hands until the cap cannot matter."
            )
        try:
            yield from induction.steps(so_far)
        except Stopped:
            induction.break_off()
            return so_far()
        if driver.request.iterations or schedule.exploitability(solved) <= goal:
            return so_far()
        if schedule.slack(solved) > goal / 4:
            induction = Induction(Schedule(settings, capped=True), tolerance, math.inf)
        elif tolerance > FINEST_TOLERANCE:
            induction = Induction(schedule, tolerance / 2, math.inf)
        else:
            return so_far()


def _begun(settings: PutSettings, writer: Writer) -> Induction:
    request, earlier = writer.driver.request, writer.driver.earlier
    most_iterations = request.iterations or math.inf
    if earlier is None:
        schedule = Schedule.within(settings, writer.goal)
        # Each hand that is played adds its own error, and about this many are.
        hands = min(settings.max_hands, settings.target - min(settings.score0, settings.score1) + 1)
        tolerance = max(writer.goal / hands, FINEST_TOLERANCE) * request.stops_at_goal
        return Induction(schedule, tolerance, most_iterations)
    before = earlier.header.settings
    tolerance = before.get("tolerance", math.nan)
    if any(before.get(name) != asked for name, asked in writer.asked.items()) or not tolerance >= 0:
        raise writer.driver.cannot_resume("another target or number of iterations")
    solved = from_arrays(earlier.extras)
    induction = Induction(Schedule.of(settings, solved), tolerance, most_iterations)
    induction.resume(solved, earlier.extras)
    return induction
