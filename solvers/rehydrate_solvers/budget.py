"""How long a piece of work may go on, and how it tells of its progress."""

import contextlib
import contextvars
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple


class Progress(NamedTuple):
    stage: str
    done: float = 0
    total: float | None = None
    detail: str = ""


class Stopped(Exception):
    """The time or the positions ran out, or the user pressed Ctrl-C."""


GRACE_SECONDS = 0.3

_ON_ONE_CORE = contextvars.ContextVar("on_one_core", default=False)


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Work begun in here starts no threads, and counts its time in this thread's CPU seconds.

    A time limit then buys the same work however busy the machine is.
    """
    before = _ON_ONE_CORE.set(True)
    try:
        yield
    finally:
        _ON_ONE_CORE.reset(before)


_GIVE_WAY = contextvars.ContextVar[Callable[[], None]]("give_way", default=lambda: None)


@contextlib.contextmanager
def giving_way(wait: Callable[[], None]) -> Iterator[None]:
    """Work in here calls `wait` whenever it looks at its budget, so that threads can take turns."""
    before = _GIVE_WAY.set(wait)
    try:
        yield
    finally:
        _GIVE_WAY.reset(before)


def thread_count() -> int:
    if _ON_ONE_CORE.get():
        return 1
    asked = os.environ.get("REHYDRATE_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(asked)) if asked.isdecimal() else min(cores or 1, 8)


class Budget:
    checkpoint_seconds = 60.0
    seconds_compiling = 0.0  # in this process so far, as support/jit.py counts them

    def __init__(
        self,
        seconds: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        positions: float = math.inf,
    ) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self.on_progress = on_progress
        self.on_sized: Callable[[float], None] | None = None
        self.positions_left = positions
        self.interrupted = False
        self.is_strict = False  # if so, its time covers the phases that are timed `apart`
        self.deadline = math.inf  # for work that has nothing to show until it ends
        self.has_nothing_to_save = False  # if so, a signal need not wait for a good moment
        self._overdue_at = math.inf
        self.progress = Progress("")
        self.phases: dict[str, float] = {}
        self._whole: Budget | None = None
        self._clock = time.thread_time if _ON_ONE_CORE.get() else time.perf_counter
        self.restart_clock()

    def restart_clock(self) -> None:
        self.started = self._saved = self._clock()
        self._compiled = Budget.seconds_compiling

    def limited_to(self, positions: float) -> "Budget":
        """A part of this work with a budget of its own. Ctrl-C and the deadline end both."""
        part = Budget(on_progress=self.on_progress, positions=positions)
        part._whole = self
        return part

    def for_share(self, share: float) -> "Budget":
        """As `limited_to`, for a share of the time that is left."""
        part = self.limited_to(math.inf)
        part.seconds = share * self.left
        return part

    @contextlib.contextmanager
    def apart(self, phase: str) -> Iterator[None]:
        """Time some work under its own name in `phases`. Only a strict limit counts it."""
        began, before = self._clock(), self.elapsed
        try:
            yield
        finally:
            took = self._clock() - began
            self.phases[phase] = self.phases.get(phase, 0.0) + took
            self._saved += took
            self.started += 0 if self.is_strict else self.elapsed - before

    def expect_bytes(self, size: float) -> None:
        """Say how large the result will be. Raises RehydrateError if it has nowhere to go."""
        if self.on_sized is not None:
            self.on_sized(size)

    def now_and_then(self, save: Callable[[], object]) -> None:
        """Call `save` if a checkpoint is due. A slow one comes rarely enough to cost a tenth."""
        began = self._clock()
        if began - self._saved > self.checkpoint_seconds:
            save()
            ended = self._clock()
            self._saved = max(ended, ended + 10 * (ended - began) - self.checkpoint_seconds)

    @property
    def elapsed(self) -> float:
        """Wall time leaves out compiling."""
        is_wall = self._clock is time.perf_counter
        return max(
            self._clock() - self.started - is_wall * (Budget.seconds_compiling - self._compiled), 0
        )

    @property
    def left(self) -> float:
        return min(self.seconds, self.deadline) - self.elapsed

    @property
    def overdue(self) -> bool:
        """Spent for so long that even a step which would soon end is better dropped."""
        if self.interrupted:
            self._overdue_at = min(self._overdue_at, self.elapsed + GRACE_SECONDS)
        return self.elapsed > min(self.seconds + GRACE_SECONDS, self._overdue_at)

    @property
    def spent(self) -> bool:
        _GIVE_WAY.get()()
        is_called_off = self._whole is not None and self._whole._is_called_off
        return self.interrupted or is_called_off or self.positions_left <= 0 or self.left <= 0

    @property
    def _is_called_off(self) -> bool:
        return self.interrupted or (self.deadline < math.inf and self.elapsed > self.deadline)

    def spend(self, positions: int, detail: str | None = None) -> None:
        """Count searched positions, and raise Stopped if the search should end."""
        self.positions_left -= positions
        if detail is not None:
            self.report(*self.progress._replace(detail=detail))
        if self.spent:
            raise Stopped

    def stop_if_interrupted(self) -> None:
        """For work that the time limit does not count. It heeds the deadline too."""
        if self._is_called_off:
            raise Stopped

    def report(
        self, stage: str, done: float = 0, total: float | None = None, detail: str = ""
    ) -> None:
        self.progress = Progress(stage, done, total, detail)
        if self.on_progress is not None:
            self.on_progress(self.progress)

    def noting_interrupts(self) -> contextlib.AbstractContextManager[object]:
        """Let the first Ctrl-C set `interrupted`, so that work stops where it can be saved."""
        return self._noting(signal.SIGINT, signal.default_int_handler)

    @contextlib.contextmanager
    def noting_termination(self) -> Iterator[None]:
        """Let the first SIGTERM do the same. It ends the process once this block is left."""
        noted: list[int] = []
        try:
            with self._noting(signal.SIGTERM, signal.SIG_DFL) as noted:
                yield
        except Exception:
            noted.clear()  # an error must be heard
            raise
        finally:
            if noted:
                signal.raise_signal(signal.SIGTERM)

    @contextlib.contextmanager
    def _noting(self, number: int, usual: Any) -> Iterator[list[int]]:
        """Yields a list that gets the signal if it comes. A program's own handler is left alone."""
        noted: list[int] = []
        in_main_thread = threading.current_thread() is threading.main_thread()
        if not in_main_thread or signal.getsignal(number) is not usual:
            yield noted
            return

        def note(*_: object) -> None:
            self.interrupted = True
            noted.append(number)
            signal.signal(number, usual)
            if self.has_nothing_to_save:
                raise KeyboardInterrupt

        signal.signal(number, note)
        try:
            yield noted
        finally:
            signal.signal(number, usual)
