"""Writing files so that the old one or the new one is always whole."""

import contextlib
import hashlib
import math
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from rehydrate_games.errors import RehydrateError

if sys.platform != "win32":
    import fcntl
    import resource

_SCRATCH = re.compile(r"\.rehydrate-[0-9a-f]{12}\.tmp")
_IN_USE = ".in-use"
ABANDONED_AFTER_SECONDS = 24 * 3600  # where no lock can tell


class CannotWrite(RehydrateError):
    """The disk is full, or refuses the file. Whatever was there before is unharmed."""

    table: object = None  # what a solve had found, for Python callers

    def __init__(self, path: Path, reason: object, mend: str = "Choose another place.") -> None:
        super().__init__(path, reason, mend)
        self.path, self.reason, self.mend = path, reason, mend

    @property
    def problem(self) -> str:
        return f"Cannot write {self.path}: {self.reason}."

    def __str__(self) -> str:
        return f"{self.problem} {self.mend}"


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file to fill, which then takes the place of `path`."""
    with _temporary_beside(path) as temporary:
        mode = temporary.stat().st_mode
        yield temporary
        temporary.chmod(mode)  # some writers make a private file of their own
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(os.path.realpath(path))


def unfinished_beside(path: Path) -> Path:
    """Where work goes that must not yet replace a finished file."""
    return path.with_name(f"{path.stem}.unfinished{path.suffix}")


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_writable(path: Path, size: float = 0) -> None:
    """Fail now, not after long work, if a file of `size` bytes cannot be written here."""
    with _temporary_beside(path):
        if size > (most := _largest_file()):
            allowed = f"and a file may have {_in_units(most)} (`ulimit -f`)"
            raise CannotWrite(path, f"it needs about {_in_units(size)}, {allowed}")
    check_room(path, size)


def check_room(path: Path, size: float) -> None:
    """Fail if the disk lacks `size` bytes for this file or folder, which need not exist yet."""
    place = Path(os.path.realpath(path))
    try:
        disk = shutil.disk_usage(next(p for p in (place, *place.parents) if p.exists()))
    except OSError:
        return
    if disk.total and size > disk.free:  # some network disks report no size at all
        free = f"and the disk has {_in_units(disk.free)} free"
        raise CannotWrite(path, f"it needs about {_in_units(size)}, {free}")


@contextlib.contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder for work in hand. If its process is killed, the next one here removes it."""
    _remove_abandoned(folder)
    while True:
        scratch = folder / f".rehydrate-{secrets.token_hex(6)}.tmp"
        scratch.mkdir()
        with contextlib.ExitStack() as held:
            held.callback(shutil.rmtree, scratch, ignore_errors=True)
            # Until it is locked, another process may take it for abandoned.
            with contextlib.suppress(FileNotFoundError, BlockingIOError):
                held.enter_context(_locking(scratch))
                if not (scratch / _IN_USE).exists():
                    continue
                kept = held.pop_all()
                break
    with kept:
        yield scratch


@contextlib.contextmanager
def _temporary_beside(path: Path) -> Iterator[Path]:
    """It lies in a scratch folder, since some writers make temporary files of their own."""
    try:
        if path.exists() and not path.is_file():
            raise RehydrateError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        folder = Path(os.path.realpath(path)).parent
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_in(folder) as scratch:
            temporary = scratch / "new"
            temporary.write_bytes(b"\n")  # a full disk still takes an empty file
            os.truncate(temporary, 0)
            yield temporary
    except FileExistsError as error:
        raise CannotWrite(path, f"{error.filename} is not a folder") from None
    except OSError as error:
        raise CannotWrite(path, os.strerror(error.errno) if error.errno else error) from None


@contextlib.contextmanager
def _locking(scratch: Path) -> Iterator[bool]:
    """Yields whether this disk has locks. Raises BlockingIOError if another holds this one."""
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
    with open(os.open(scratch / _IN_USE, flags, 0o600), "rb") as mark:
        has_locks = False
        if sys.platform != "win32":
            try:
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                has_locks = True
            except BlockingIOError:
                raise
            except OSError:
                pass
        yield has_locks


def _remove_abandoned(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for scratch in [folder / name for name in os.listdir(folder) if _SCRATCH.fullmatch(name)]:
            with contextlib.suppress(OSError):
                is_old = time.time() - scratch.lstat().st_mtime > ABANDONED_AFTER_SECONDS
                if scratch.is_dir() and not scratch.is_symlink():
                    with _locking(scratch) as has_locks:
                        if has_locks or is_old:
                            shutil.rmtree(scratch, ignore_errors=True)
                elif is_old:
                    scratch.unlink()


def _largest_file() -> float:
    if sys.platform == "win32":
        return math.inf
    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return math.inf if limit == resource.RLIM_INFINITY else limit


def _in_units(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size:.0f} bytes"
