"""Sharing the processor among the tables whose bots and coaches are thinking."""

import collections
import contextlib
import threading
import time
from collections.abc import Iterator

from rehydrate_solvers.budget import giving_way

SLICE = 0.05  # seconds
LONGEST_SLICE = 0.3  # then the next goes on regardless: loading and compiling never give way


class Busy(Exception):
    """An earlier request is still thinking. Ask again soon."""


class Turns:
    """Lets one thread think at a time, and a newcomer first.

    Python shares its time evenly among threads, so twenty at once would slow every other request.
    """

    def __init__(self) -> None:
        self._queue: collections.deque[int] = collections.deque()  # the first has the turn
        self._changed, self._since = threading.Condition(), 0.0

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            self._queue.appendleft(threading.get_ident())
            self._begin_slice()
        try:
            with giving_way(self._wait):
                yield
        finally:
            with self._changed:
                self._queue.remove(threading.get_ident())
                self._begin_slice()

    def _begin_slice(self) -> None:
        self._since = time.monotonic()
        self._changed.notify_all()

    def _wait(self) -> None:
        own = threading.get_ident()
        with self._changed:
            while True:
                has_turn = self._queue[0] == own
                if time.monotonic() - self._since > (SLICE if has_turn else LONGEST_SLICE):
                    self._queue.rotate(-1)
                    self._begin_slice()
                if self._queue[0] == own:
                    return
                self._changed.wait(LONGEST_SLICE)


_TURNS = Turns()


@contextlib.contextmanager
def unless_busy(lock: threading.Lock) -> Iterator[None]:
    """Waiting for the lock would tie up a thread that another table may need."""
    if not lock.acquire(blocking=False):
        raise Busy
    try:
        with _TURNS.taken():
            yield
    finally:
        lock.release()
