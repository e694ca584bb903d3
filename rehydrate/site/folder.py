"""The site's folder: which files in it are ours, and changing them all at one stroke.

A manifest lists what `publish` wrote, with checksums. No other file is replaced or removed.
"""

import contextlib
import ctypes
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import parse_json, read_bytes
from rehydrate_solvers.support.atomic_write import CannotWrite, check_room, checksum_of, scratch_in

if sys.platform != "win32":
    import fcntl

MANIFEST, MOST_MANIFEST_BYTES = ".rehydrate-site.json", 50_000_000
FOR_A_HOST = ("CNAME", "robots.txt")  # with hidden files, all that a new site's folder may hold

Checksums = dict[str, list[str]]  # a file has two while it is being replaced


@contextlib.contextmanager
def site_folder(out: Path, folder: Path, names: Iterable[str], size: int) -> Iterator["SiteFolder"]:
    """Refuses at once if a site of these files and bytes could not be put at `out`."""
    site = Path(os.path.realpath(out))
    if folder.resolve().is_relative_to(site):
        raise RehydrateError(f"{out} holds the notebooks. Name a new folder for the site.")
    with contextlib.ExitStack() as stack:
        try:
            check_room(out, size)
            _check_ours(out, names)
            place = SiteFolder(out, site, _scratch_for(site, stack))
            _write(place.scratch / "trial", b"\n")  # a full disk still takes an empty file
        except FileExistsError as error:
            raise CannotWrite(out, f"{error.filename} is not a folder") from None
        except OSError as error:
            raise CannotWrite(out, error.strerror) from None
        yield place


def _scratch_for(site: Path, stack: contextlib.ExitStack) -> Path:
    """Beside the site if that can be, since only then can the two change places."""
    if site.exists():
        with contextlib.suppress(OSError):
            beside = stack.enter_context(scratch_in(site.parent))
            (beside / "trial").touch()
            with scratch_in(site) as inside:
                (beside / "trial").rename(inside / "trial")  # fails if the site is a mount
            return beside
        return stack.enter_context(scratch_in(site))
    site.parent.mkdir(parents=True, exist_ok=True)
    return stack.enter_context(scratch_in(site.parent))


class SiteFolder:
    def __init__(self, out: Path, site: Path, scratch: Path) -> None:
        self.out, self.site, self.scratch = out, site, scratch
        self._new, self._files = scratch / "site", Checksums()

    def add(self, name: str, content: bytes | Path) -> None:
        """Put a file, or a copy of one, in the new site, which stays out of sight."""
        try:
            _write(self._new / name, content)
            self._files[name] = [checksum_of(self._new / name)]
        except OSError as error:
            raise CannotWrite(self.out / name, error.strerror) from None

    def install(self) -> None:
        try:
            _write(self._new / MANIFEST, _manifest(self._files))
            with _alone_in(self.site.parent):
                if os.path.lexists(self.site):
                    self._replace(_check_ours(self.out, self._files))
                else:
                    self._new.rename(self.site)
        except OSError as error:
            raise CannotWrite(self.out, error.strerror) from None

    def _replace(self, old: Checksums) -> None:
        """A twin stands in while the folder is changed, so a shell that is in it loses nothing."""
        twin, has_twin = self.scratch / "twin", False
        if self.scratch.parent != self.site:
            with contextlib.suppress(OSError):
                shutil.copytree(self.site, twin, symlinks=True, copy_function=os.link)
                self._update(twin, old)
                has_twin = exchange(twin, self.site)
        self._update(twin if has_twin else self.site, old)
        if has_twin:
            exchange(twin, self.site)

    def _update(self, folder: Path, old: Checksums) -> None:
        """File by file, in an order that never leaves a page without what it links to."""
        names = sorted({*old, *self._files})
        both = {name: old.get(name, []) + self._files.get(name, []) for name in names}
        (self.scratch / "both").unlink(missing_ok=True)
        _write(self.scratch / "both", _manifest(both))
        self._put(self.scratch / "both", folder / MANIFEST)
        for name in sorted(self._files, key=lambda name: (name in old, name.endswith(".html"))):
            if old.get(name) != self._files[name]:
                self._put(self._new / name, folder / name)
        for name in sorted({*old} - {*self._files}, key=lambda name: not name.endswith(".html")):
            (folder / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (folder / parent).rmdir()
        self._put(self._new / MANIFEST, folder / MANIFEST)

    def _put(self, source: Path, target: Path) -> None:
        moving = self.scratch / "moving"
        moving.unlink(missing_ok=True)
        try:
            os.link(source, moving)
        except OSError:
            _write(moving, source)
        target.parent.mkdir(parents=True, exist_ok=True)
        moving.replace(target)


def _check_ours(site: Path, names: Iterable[str]) -> Checksums:
    """The files that are as `publish` left them. Refuses if any other is in the way of `names`."""
    if not site.exists():
        return {}
    if not site.is_dir():
        raise RehydrateError(f"{site} is a file. Name a folder for the site.")
    listed = _listed(site)
    ours = {}
    for name, checksums in listed.items():
        is_there = _obstacle(site, name) == site / name and _is_plain_file(site / name)
        if is_there and (checksum := checksum_of(site / name)) in checksums:
            ours[name] = [checksum]
    folded = {name.casefold(): name for name in ours}
    for name in names:
        if name not in ours and (obstacle := _obstacle(site, name)) is not None:
            if (twin := folded.get(name.casefold())) and obstacle.samefile(site / twin):
                fault = "differs from a new file only in letter case"
            elif name in listed:
                fault = "was changed after publish wrote it"
            else:
                fault = "is in the way, and publish did not write it"
            raise RehydrateError(f"{obstacle} {fault}. Move it, or name another folder.")
    return ours


def _listed(site: Path) -> Checksums:
    if not os.path.lexists(site / MANIFEST):
        for name in sorted(os.listdir(site)):
            if not name.startswith(".") and name not in FOR_A_HOST:
                raise RehydrateError(
                    f"{site} holds {name}, which publish did not write. Name a new or empty folder."
                )
        return {}
    fault, mend = f"{site / MANIFEST} is damaged", "Name a new or empty folder."
    stored = parse_json(read_bytes(site / MANIFEST, MOST_MANIFEST_BYTES), fault, mend)
    with contextlib.suppress(KeyError, TypeError, AttributeError):
        files = stored["files"]
        if not any(Path(name).anchor or ".." in Path(name).parts for name in files):
            return {name: list(checksums) for name, checksums in files.items()}
    raise RehydrateError(f"{fault}. {mend}")


def _obstacle(site: Path, name: str) -> Path | None:
    """What stands in this file's place, or in that of one of its folders."""
    for parent in reversed(Path(name).parents[:-1]):
        if (site / parent).is_symlink() or (site / parent).is_file():
            return site / parent
    return site / name if os.path.lexists(site / name) else None


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _manifest(files: Checksums) -> bytes:
    return json.dumps({"files": files}, indent=1, sort_keys=True).encode()


def _write(path: Path, content: bytes | Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            with content.open("rb") as source:
                shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two runs that end together take turns, on a disk that has locks."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step. False where the system or the disk cannot."""
    if sys.platform == "win32":
        return False
    system, here, swap = ctypes.CDLL(None), -100, 2  # AT_FDCWD; RENAME_EXCHANGE or RENAME_SWAP
    if hasattr(system, "renameat2"):
        return not system.renameat2(here, bytes(one), here, bytes(other), swap)
    return hasattr(system, "renamex_np") and not system.renamex_np(bytes(one), bytes(other), swap)
