"""Long work that is saved as it goes, and also when a fault, Ctrl-C or SIGTERM ends it."""

import contextlib
from collections.abc import Callable, Generator
from pathlib import Path

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.budget import Budget, Progress
from rehydrate_solvers.support.atomic_write import CannotWrite

CHECKPOINT_SECONDS = 2.0

Work = Generator[Progress, None, None]  # it yields whenever it can be saved


def checkpointed(
    work: Work, save: Callable[[], Path | None], budget: Budget
) -> tuple[Path | None, str | None]:
    """The file that was saved last, and the fault that ended the work early, if one did."""
    budget.checkpoint_seconds, fault = CHECKPOINT_SECONDS, None
    with budget.noting_termination(), budget.noting_interrupts(), contextlib.closing(work):
        try:
            for progress in work:
                budget.now_and_then(save)
                budget.report(*progress)
        except CannotWrite:
            raise
        except RehydrateError as error:
            fault = str(error)
        return save(), fault
