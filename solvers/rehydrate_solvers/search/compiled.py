"""What compiled searches share: calling a kernel in slices, so that progress and Ctrl-C get in."""

import math
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.exact import ExactSearch

Ints = NDArray[np.int64]

POSITIONS_PER_CALL = 100_000
POSITIONS_PER_SECOND = 200_000  # low, so that a short time limit is looked at several times


class CompiledSearch(ExactSearch):
    """A search whose kernel keeps its stack in arrays, and so can pause."""

    releases_gil = True

    def __init__(self) -> None:
        self.positions = 0
        self._counting = threading.Lock()

    def run(
        self,
        kernel: Any,
        arguments: tuple[Any, ...],
        searched: Callable[[], int],
        unfinished: int,
        budget: Budget,
    ) -> int:
        """Call `kernel(*arguments, positions)` until it returns other than `unfinished`.

        `searched` reads the kernel's own count of positions. Raises Stopped if the budget runs out.
        """
        if not kernel.signatures:
            progress = budget.progress
            budget.report("Loading the search (the first run compiles it)")
            with budget.apart("build"):
                kernel.compile(tuple(map(kernel.typeof_pyval, (*arguments, POSITIONS_PER_CALL))))
            budget.report(*progress)
        at_once = math.ceil(min(POSITIONS_PER_CALL, max(budget.seconds * POSITIONS_PER_SECOND, 1)))
        while True:
            before = searched()
            answer: int = kernel(*arguments, at_once)
            with self._counting:
                self.positions += searched() - before
            if answer != unfinished:
                return answer
            budget.spend(at_once, f"{self.positions / 1e6:.1f} million positions")


def aligned_table(bits: int) -> Ints:
    """2 ** bits buckets of eight words, each bucket on one cache line."""
    words = np.zeros((8 << bits) + 8, np.int64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + (8 << bits)].reshape(-1, 8)
