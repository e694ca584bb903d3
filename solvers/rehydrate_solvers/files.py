"""Writing files so that the old one or the new one is always whole."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from rehydrate_games.parts.errors import RehydrateError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file to fill, which then takes the place of `path`."""
    with _temporary_beside(path) as temporary:
        mode = temporary.stat().st_mode
        yield temporary
        temporary.chmod(mode)  # some writers make a private file of their own
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path.resolve())


def check_writable(path: Path) -> None:
    """Fail now, not after a long solve."""
    with _temporary_beside(path):
        pass


@contextlib.contextmanager
def _temporary_beside(path: Path) -> Iterator[Path]:
    temporary = path.resolve().parent / f".rehydrate-{secrets.token_hex(6)}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise RehydrateError(f"Cannot write {path}: it is a folder or a device. Name a file.")
        temporary.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch()
        yield temporary
    except OSError as error:
        reason = error.strerror or error
        raise RehydrateError(f"Cannot write {path}: {reason}. Choose another place.") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
