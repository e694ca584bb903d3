"""Thinking on a person's time. It only fills a search's memory, so it changes no proved move."""

import atexit
import contextlib
import ctypes
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import ClassVar

import pyspiel

from rehydrate_solvers.budget import Budget, Stopped, on_one_core
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.specialists import deal_search

LONGEST_PONDERING = 60.0  # CPU seconds for one position
MOST_MEMORIES = 4  # searches that are kept, however many games are open
THREAD_NAME = "rehydrate pondering"


class Thinker:
    """A game's own search, for one user at a time: a bot that must move, or a thread that ponders.

    Of all the thinkers in a process, only the one that was asked last ponders.
    """

    _recent: ClassVar[list["weakref.ref[Thinker]"]] = []  # the latest first
    _listing: ClassVar[threading.Lock] = threading.Lock()

    def __init__(self, game: pyspiel.Game) -> None:
        self._game = game
        self._search: ExactSearch | None = None
        self._in_use = threading.Lock()
        self._pondering = Budget()
        self._thread: threading.Thread | None = None

    @property
    def search(self) -> ExactSearch | None:
        search = self._search = self._search or deal_search(self._game)
        return search

    @property
    def is_pondering(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def ponder(self, think: Callable[[Budget], None]) -> None:
        """Begin to think in the background, and return at once."""
        with self._listing:
            known = filter(None, (ref() for ref in self._recent))
            thinkers = [self, *(other for other in known if other is not self)]
            for thinker in thinkers:
                thinker.rest()
            for thinker in thinkers[MOST_MEMORIES:]:
                thinker._search = None
            self._recent[:] = map(weakref.ref, thinkers[:MOST_MEMORIES])
            with on_one_core():
                self._pondering = Budget(LONGEST_PONDERING)
            self._thread = threading.Thread(
                target=self._run, args=(think, self._pondering), name=THREAD_NAME, daemon=True
            )
            with contextlib.suppress(RuntimeError):  # no thread is to be had
                self._thread.start()

    def rest(self) -> None:
        """Pondering ends within a slice of the search. This does not wait for that."""
        self._pondering.interrupted = True

    @contextlib.contextmanager
    def full_attention(self) -> Iterator[None]:
        while not self._in_use.acquire(timeout=0.005):
            self.rest()
        try:
            yield
        finally:
            self._in_use.release()

    def _run(self, think: Callable[[Budget], None], budget: Budget) -> None:
        with self._in_use, on_one_core(), contextlib.suppress(Stopped, MemoryError):
            budget.restart_clock()  # it is this thread's own
            budget.stop_if_interrupted()
            think(budget)


@atexit.register
def _end_pondering() -> None:
    """Python must not shut down around a thread in compiled code, nor wait while one compiles."""
    for thread in threading.enumerate():
        while thread.name == THREAD_NAME and thread.is_alive():
            exit_there = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*exit_there)
            thread.join(0.1)
