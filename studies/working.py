"""Running a study's numbered pieces on every core, with progress."""

import functools
from collections.abc import Callable, Iterator
from typing import TypeVar

from rehydrate.terminal.progress import progress_bar
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import parallel

T = TypeVar("T")


def on_every_core(set_up: Callable[[], Callable[[int], T]], count: int, stage: str) -> Iterator[T]:
    """Each worker calls `set_up` once, for the function that does a piece."""
    with progress_bar() as show:
        budget = Budget(on_progress=show)
        for done, result in enumerate(
            parallel.in_order(None, parallel.Task(set_up, ()), count, budget)
        ):
            budget.report(stage, done + 1, count)
            yield result
    if budget.interrupted:  # or part of a study would replace the whole
        raise KeyboardInterrupt


def for_each_number(piece: Callable[[int], T], count: int, stage: str) -> Iterator[T]:
    """For pieces that need no setting up."""
    return on_every_core(functools.partial(functools.partial, piece), count, stage)
