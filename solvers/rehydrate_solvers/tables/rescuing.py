"""Finding another disk for work that its own file could not take."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from rehydrate_solvers.support.atomic_write import CannotWrite
from rehydrate_solvers.tables.cache import cache_folder


def rescued(refusal: CannotWrite, write: Callable[[Path], object], finished: bool) -> CannotWrite:
    """Try the cache and the temporary folder. Returns the refusal, with what became of the work."""
    mend = "Make room. Then carry on from the last checkpoint, if there is one, with --resume."
    if place := _written_elsewhere(refusal.path.name, write):
        mend = f"The work is safe in {place}. " + (
            "Move it to where you want it."
            if finished
            else "Carry on with that --out and --resume."
        )
    return CannotWrite(refusal.path, refusal.reason, mend)


def _written_elsewhere(name: str, write: Callable[[Path], object]) -> Path | None:
    for parent in (cache_folder(), None):
        with contextlib.suppress(OSError, CannotWrite), contextlib.ExitStack() as on_failure:
            if parent is not None:
                parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="rehydrate-rescued-", dir=parent))
            on_failure.callback(shutil.rmtree, folder, ignore_errors=True)
            write(folder / name)
            on_failure.pop_all()
            return folder / name
    return None
