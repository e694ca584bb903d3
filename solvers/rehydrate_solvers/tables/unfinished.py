"""The file of work that can be resumed: a table or a census."""

import abc
import contextlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from rehydrate_solvers.support.atomic_write import CannotWrite, unfinished_beside
from rehydrate_solvers.tables.cache import cache_folder

_MAKE_ROOM = "Make room. Then carry on from the last checkpoint, if there is one, with --resume."
_RESUME_THERE = "Carry on with that --out and --resume"


class ResumableFile(abc.ABC):
    """Unfinished work goes beside a file that must be spared, until it is finished."""

    def __init__(self, path: Path) -> None:
        self.path, self.aside = path, unfinished_beside(path)

    @abc.abstractmethod
    def must_be_spared(self) -> bool:
        """Whether unfinished work may not take the place of what is at `path`."""

    def latest(self) -> Path | None:
        """The file to resume from, or None if no run got as far as writing one."""
        return next(filter(Path.exists, (self.aside, self.path)), None)

    def store(self, write: Callable[[Path], object], finished: bool) -> Path:
        """If the disk refuses, try the cache and the temporary folder, and then raise."""
        path = self.aside if not finished and self.must_be_spared() else self.path
        try:
            write(path)
        except CannotWrite as refusal:
            mend = _MAKE_ROOM
            if place := _written_elsewhere(path.name, write):
                then = "Move it to where you want it" if finished else _RESUME_THERE
                mend = f"The work is safe in {place}. {then}."
            raise CannotWrite(refusal.path, refusal.reason, mend) from None
        if path == self.path:
            with contextlib.suppress(OSError):
                self.aside.unlink()
        return path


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
