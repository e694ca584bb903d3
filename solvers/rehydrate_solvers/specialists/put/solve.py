"""From a request to a table: how finely to solve each hand, and what the header may claim."""

import dataclasses
import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.put import Put, PutSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.protocol import Checkpoint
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
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Rows
from rehydrate_solvers.tables.table import StrategyTable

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
    request: Request
    root: pyspiel.State
    goal: float

    @property
    def asked(self) -> dict[str, Any]:
        return {"target": self.goal, "most_iterations": self.request.iterations}

    def table(
        self,
        schedule: Schedule,
        solved: Mapping[Stage, Solved],
        induction: Induction | None = None,
        finished: bool = True,
    ) -> StrategyTable:
        """With no `induction`, the stages come from another table."""
        game, settings = self.request.game, {"search": self.name} | self.asked
        # Players who both knew a deal could do better than any strategy that ignores it.
        is_proved = schedule.is_covered_by(solved) and not schedule.settings.deal
        gap = schedule.exploitability(solved) if is_proved else None
        arrays, notes = as_arrays(solved), self._notes(schedule, solved)
        values, strayed = expected_work(bare(self.root), schedule, solved)
        if strayed:
            notes.append("The strategy never plays like this, so the advice here is an estimate.")
        if induction is None:
            notes.append("This comes from a stored table. To solve afresh, give a target.")
        else:
            settings["tolerance"] = induction.tolerance
            arrays |= induction.open_state()
        header = Header(
            method=VARIANT.method,
            keys="specialist",
            values=values,
            status="bounded" if is_proved else "estimated",
            exploitability=gap,
            target_met=gap is not None and gap <= self.goal,
            finished=finished,
            seed=self.request.seed,
            after=self.root.history(),
            settings=settings,
            evidence={"notes": notes},
        )
        return StrategyTable(game, header, Rows.of([]), arrays)

    def _notes(self, schedule: Schedule, solved: Mapping[Stage, Solved]) -> list[str]:
        if not schedule.is_covered_by(solved):
            done = f"{len(solved)} of {len(schedule.stages)} scores"
            return [f"It has strategies for {done}, and the value is a guess."]
        notes = []
        if self.root.history():
            notes.append("The exploitability is that of the whole match, from its first deal.")
        if not schedule.capped:
            notes.append(
                f"The strategy ignores the cap of {schedule.settings.max_hands} hands. That can "
                f"cost at most {schedule.slack(solved):.1e}, which the exploitability includes."
            )
        return notes


def solve_afresh(
    settings: PutSettings,
    writer: Writer,
    budget: Budget,
    earlier: StrategyTable | None,
    checkpoint: Checkpoint | None,
) -> StrategyTable:
    request, goal = writer.request, writer.goal
    induction = _begun(settings, writer, budget, earlier)
    scores = {stage[1:] for stage in induction.schedule.stages}
    budget.expect_bytes(len(scores) * induction.tree.size / SEQUENCES_PER_BYTE)

    def save_if_due(induction: Induction) -> None:
        if checkpoint is not None:
            so_far = (induction.schedule, induction.solved, induction)
            budget.now_and_then(lambda: checkpoint(writer.table(*so_far, finished=False)))

    while True:
        schedule, solved, tolerance = induction.schedule, induction.solved, induction.tolerance
        if schedule.groups is None:
            raise RehydrateError(
                f"That match has over {MOST_STAGES:,} combinations of score and hands left. "
                "Lower its target, or raise max_hands until the cap cannot matter."
            )
        finished = induction.run(functools.partial(save_if_due, induction))
        if not finished or request.iterations or schedule.exploitability(solved) <= goal:
            return writer.table(schedule, solved, induction, finished)
        if schedule.slack(solved) > goal / 4:
            induction = Induction(Schedule(settings, capped=True), tolerance, math.inf, budget)
        elif tolerance > FINEST_TOLERANCE:
            induction = Induction(schedule, tolerance / 2, math.inf, budget)
        else:
            return writer.table(schedule, solved, induction)


def _begun(
    settings: PutSettings, writer: Writer, budget: Budget, earlier: StrategyTable | None
) -> Induction:
    most_iterations = writer.request.iterations or math.inf
    if earlier is None:
        schedule = Schedule.within(settings, writer.goal)
        # Each hand that is played adds its own error, and about this many are.
        hands = min(settings.max_hands, settings.target - min(settings.score0, settings.score1) + 1)
        tolerance = max(writer.goal / hands, FINEST_TOLERANCE) * writer.request.stops_at_goal
        return Induction(schedule, tolerance, most_iterations, budget)
    before = earlier.header.settings
    tolerance = before.get("tolerance", math.nan)
    if any(before.get(name) != asked for name, asked in writer.asked.items()) or not tolerance >= 0:
        raise RehydrateError(
            "That checkpoint was made with another target or number of iterations. "
            "Ask as before, or leave out resume."
        )
    solved = from_arrays(earlier.extras)
    induction = Induction(Schedule.of(settings, solved), tolerance, most_iterations, budget)
    induction.resume(solved, earlier.extras)
    return induction
