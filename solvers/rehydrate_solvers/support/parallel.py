"""Numbered pieces of work on any `concurrent.futures.Executor`."""

import contextlib
import itertools
import multiprocessing
import os
import pickle
import queue
import signal
import threading
import uuid
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
)
from typing import Any, Generic, TypeVar

import pyspiel

from rehydrate_games.efg.game import EfgGame
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import game_string
from rehydrate_solvers.budget import Budget, on_one_core, thread_count
from rehydrate_solvers.support.plugins import Parcel

TASKS_AHEAD = 512  # enough to fill a large cluster
GLANCE_SECONDS = 0.1  # between looks for Ctrl-C

T = TypeVar("T")
_worker = threading.local()


class Task(Generic[T]):
    """Call it with a number. Each worker first runs `set_up`, once, to get the real function."""

    def __init__(self, set_up: Callable[[], Callable[[int], T]], modules: Iterable[str]) -> None:
        self._parcels = [Parcel.of(name) for name in dict.fromkeys(modules)]
        self._set_up = pickle.dumps(set_up)  # it may need the modules to be read back
        self._run = uuid.uuid4()

    def __call__(self, number: int) -> T:
        with on_one_core():
            if getattr(_worker, "run", None) != self._run:
                for parcel in self._parcels:
                    parcel.install()
                _worker.work, _worker.run = pickle.loads(self._set_up)(), self._run
            result: T = _worker.work(number)
            return result


def portable(game: pyspiel.Game) -> str | pyspiel.Game:
    """What `load_game` turns back into this game after a pickle. Others' games may not survive."""
    return game if isinstance(game, CardGame | EfgGame) else game_string(game)


def as_finished(
    executor: Executor | None, task: Task[T], numbers: Iterable[int], budget: Budget
) -> Generator[T, None, None]:
    """Results as they come, until Ctrl-C. With no executor, local processes do the work."""
    with contextlib.closing(_finished(executor, task, numbers, budget)) as finished:
        for _, future in finished:
            yield _result(future)


def in_order(
    executor: Executor | None, task: Task[T], count: int, budget: Budget
) -> Generator[T, None, None]:
    """The results of 0, 1, 2 and so on, so that stopping early does not favour quick pieces."""
    early, due = {}, 0
    with contextlib.closing(_finished(executor, task, range(count), budget)) as finished:
        for number, future in finished:
            early[number] = future
            while due in early and not budget.interrupted:
                yield _result(early.pop(due))
                due += 1


def _finished(
    executor: Executor | None, task: Task[T], numbers: Iterable[int], budget: Budget
) -> Generator[tuple[int, Future[T]], None, None]:
    numbers, running = iter(numbers), dict[Future[T], int]()
    done = queue.SimpleQueue[Future[T]]()
    with contextlib.nullcontext(executor) if executor else LocalWorkers() as pool:
        try:
            while not budget.interrupted:
                for number in itertools.islice(numbers, TASKS_AHEAD - len(running)):
                    future = _submitted(pool, task, number)
                    running[future] = number
                    future.add_done_callback(done.put)
                if not running:
                    return
                try:
                    future = done.get(timeout=GLANCE_SECONDS)
                except queue.Empty:
                    continue
                yield running.pop(future), future
        finally:
            if executor:
                for future in running:
                    future.cancel()


def _submitted(pool: Executor, task: Task[T], number: int) -> Future[T]:
    """A refusal becomes a failed task, so that results that are in already come first."""
    try:
        return pool.submit(task, number)
    except Exception as error:
        refused = Future[T]()
        refused.set_exception(error)
        return refused


class WorkerLost(RehydrateError):
    """A process died, so nothing says which piece of work was at fault."""


def _result(future: Future[T]) -> T:
    try:
        return future.result()
    except RehydrateError:
        raise
    except CancelledError:
        raise RehydrateError(
            "The work was cancelled. Check that the scheduler is running."
        ) from None
    except Exception as error:
        # Dask gives up on a task that has killed several workers.
        if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
            raise WorkerLost("A worker process died: it crashed, or memory ran out.") from None
        raise RehydrateError(f"A worker failed. {type(error).__name__}: {error}") from error


class LocalWorkers(ProcessPoolExecutor):
    """A process for each core. They leave Ctrl-C to this one, and do not outlive it."""

    def __init__(self, workers: int | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        super().__init__(workers or thread_count(), context, _become_a_worker)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        """A worker starts in here, and must be deaf to Ctrl-C from its first moment."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(fn, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def __exit__(self, *_: object) -> None:
        # A piece still in hand can take minutes, and nobody wants its result.
        for worker in list(self._processes.values()):
            worker.kill()
        self.shutdown()


def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a bot prints must not mix with a report in JSON
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
