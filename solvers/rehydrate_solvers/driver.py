"""The one driver of all solvers. It owns the clock, Ctrl-C, SIGTERM, checkpoints and the header.

A solver is a generator function. It takes the `Driver`, yields a `Step` often, and returns a
`Result`. To stop it, the driver raises `Stopped` at a step, as a deep search does by itself, and
makes a table of the last `so_far` that it was offered. A solver with a last phase catches
`TimeIsUp`, and goes on with steps that are not `timed`.
"""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.support.spiel import half_range
from rehydrate_solvers.tables.destination import Destination
from rehydrate_solvers.tables.header import Header, Status
from rehydrate_solvers.tables.rows import Array, Rows
from rehydrate_solvers.tables.table import StrategyTable

EXACT_WITHIN = 1e-9  # of half the range: the rounding that a linear programme leaves
RESUME = "resume."  # begins the names of arrays that only an unfinished table keeps
NO_GAME_ENDED = "Too few games ended in the time to tell the values, which are given as 0."


class TimeIsUp(Stopped):
    """The budget is spent, but nobody pressed Ctrl-C."""


@dataclasses.dataclass(frozen=True)
class Result:
    """What a solver found, and what it proved."""

    method: str
    keys: str  # what the rows are listed by, or the name of the arrays' reader
    values: list[float]
    exploitability: float | None = None  # by a full best response in the real game, or none at all
    by_exact_method: bool = False  # complete search or linear programming
    rows: Rows = dataclasses.field(default_factory=lambda: Rows.of([]))
    arrays: dict[str, Array] = dataclasses.field(default_factory=dict)
    settings: dict[str, Any] = dataclasses.field(
        default_factory=dict
    )  # "target" is the one to meet
    evidence: dict[str, Any] = dataclasses.field(default_factory=dict)
    convergence_seconds: Sequence[float] = ()

    def table(self, request: Request, finished: bool, after: Sequence[int] = ()) -> StrategyTable:
        status: Status = "estimated"
        if (gap := self.exploitability) is not None:
            is_exact = self.by_exact_method and gap <= EXACT_WITHIN * half_range(request.game)
            status = "exact" if is_exact else "bounded"
            # Under a lock, only the free rows are held to the target.
            gap = self.evidence.get("lock", {}).get("exploitability", gap)
        header = Header(
            method=self.method,
            keys=self.keys,
            values=self.values,
            status=status,
            exploitability=self.exploitability,
            target_met=gap is not None and gap <= self.settings.get("target", 0),
            finished=finished,
            seed=request.seed,
            after=list(after),
            settings=self.settings,
            evidence=self.evidence,
        )
        kept = {n: a for n, a in self.arrays.items() if not (finished and n.startswith(RESUME))}
        table = StrategyTable(request.game, header, self.rows, kept)
        table.convergence_seconds = list(self.convergence_seconds)
        return table


class Step(NamedTuple):
    """A solver's progress, at a moment when it can be stopped."""

    stage: str
    done: float = 0
    total: float | None = None
    detail: str = ""
    so_far: Callable[[], Result] | None = None  # given at steps where a checkpoint may be written
    timed: bool = True  # if false, only Ctrl-C and SIGTERM stop the work here
    positions: int = 0  # searched since the last step


Steps = Generator[Step, None, Result]


def follow(steps: Iterable[Step], budget: Budget) -> None:
    """Show each step, and raise Stopped if the work should end there. It makes no table."""
    for step in steps:
        done = step.done
        if step.timed and step.total:
            done = max(done, step.total * min(budget.elapsed / budget.seconds, 1))
        budget.report(step.stage, done, step.total, step.detail)
        budget.positions_left -= step.positions
        budget.stop_if_interrupted()
        if step.timed and budget.spent:
            raise TimeIsUp


class Driver:
    """One solve, and what a person should be told about it."""

    def __init__(self, request: Request, budget: Budget, root: pyspiel.State | None = None) -> None:
        self.request, self.budget = request, budget
        self.root = request.game.new_initial_state() if root is None else root
        self.earlier: StrategyTable | None = None  # the checkpoint that is being resumed
        self.notes: list[str] = []
        self.seconds: dict[str, float] = {}  # by phase
        self.written: Path | None = None
        # A long search calls it when the value is proved, and again with the best line.
        self.on_proved: Callable[[StrategyTable], None] | None = None
        self.so_far: Callable[[], Result] | None = None  # the last that a step offered
        self.is_cut_short = False  # a solver that keeps its own time sets it, to be resumable
        self._kept: dict[str, Array] = {}

    def keep(self, name: str, array: Array) -> Array:
        """Checkpoints hold this array, which the solver changes in place. Resuming refills it."""
        if self.earlier is not None:
            stored = self.earlier.extras.get(RESUME + name)
            if stored is None or stored.size != array.size:
                raise self.cannot_resume("another method")
            array[...] = stored.reshape(array.shape)  # a lone number is stored as a row of one
        self._kept[RESUME + name] = array
        return array

    def cannot_resume(self, difference: str) -> RehydrateError:
        return RehydrateError(
            f"That checkpoint was made with {difference}. "
            "Repeat the first command, or leave out resume."
        )

    def drive(
        self, solver: Callable[[Self], Steps], out: Path | None = None, resume: bool = False
    ) -> StrategyTable:
        """Returns the best table so far if time runs out or Ctrl-C is pressed."""
        if resume and out is None:
            raise RehydrateError("resume needs the file to resume from. Name it with out.")
        budget, file = self.budget, None if out is None else Destination(out, self.request.game)
        self.earlier = file.earlier(self.root.history()) if file and resume else None
        is_finished = self.earlier is not None and self.earlier.header.finished
        if is_finished and not (
            self.earlier and self.earlier.reader and self.earlier.reader.can_go_on
        ):
            self.notes.append("The last solve had finished and left no checkpoint: solved anew.")
            self.earlier = None
        started = time.perf_counter()
        budget.has_nothing_to_save = True
        with budget.noting_interrupts(), contextlib.ExitStack() as saving:
            if file is not None:
                budget.on_sized = file.check_room
                saving.enter_context(budget.noting_termination())
            try:
                table = self.table(solver, file)
            except Stopped as stop:
                if budget.interrupted:
                    raise KeyboardInterrupt from None
                reason = "time ran out" if budget.spent else stop
                raise RehydrateError(
                    f"Nothing was proved: {reason}. Allow more seconds, or try another method."
                ) from None
            finally:
                budget.has_nothing_to_save = False
            rest = time.perf_counter() - started - sum(budget.phases.values())
            self.seconds = {"build": 0.0, "solve": rest} | budget.phases
            self.written = file.save(table) if file else None
        return table

    def table(
        self, solver: Callable[[Self], Steps], file: Destination | None = None
    ) -> StrategyTable:
        """For a solve within other work: it leaves signals alone, and may raise Stopped."""
        self._kept, self.so_far, self.is_cut_short = {}, None, False

        def save_checkpoint() -> None:
            if file is not None and self.so_far is not None:
                file.save(self._table_of(self.so_far(), finished=False))

        with contextlib.closing(solver(self)) as steps:
            try:
                step = next(steps)
                while True:
                    if step.so_far is not None:
                        self.so_far, self.budget.deadline = step.so_far, math.inf
                        self.budget.has_nothing_to_save = False
                    try:
                        follow([step], self.budget)
                    except Stopped as stop:
                        self.is_cut_short = True
                        step = steps.throw(stop)
                        continue
                    if step.so_far is not None:
                        self.budget.now_and_then(save_checkpoint)
                    step = next(steps)
            except StopIteration as end:
                return self._table_of(end.value, not self.is_cut_short)
            except Stopped:
                if self.so_far is None:
                    raise
        self.budget.report("Making the table")
        return self._table_of(self.so_far(), finished=False)

    def _table_of(self, result: Result, finished: bool) -> StrategyTable:
        kept = {} if finished else {name: array.copy() for name, array in self._kept.items()}
        result = dataclasses.replace(result, arrays=result.arrays | kept)
        return result.table(self.request, finished, self.root.history())
