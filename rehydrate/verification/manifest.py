"""A folder's manifest.json: the command, seed, status and checksum of each file."""

import json
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.text.files import parse_json, read_bytes
from rehydrate_solvers.support.atomic_write import checksum_of, replacing

NAME, KEY, FORMAT = "manifest.json", "rehydrate_manifest", 1
STATUSES = ("exact", "bounded", "estimated", "measured")
MOST_BYTES = 10_000_000


class ListedFile(NamedTuple):
    command: str
    seed: int
    status: str
    sha256: str


class Manifest(NamedTuple):
    folder: Path
    entries: dict[str, ListedFile]  # by path within the folder, in the order in which to rebuild

    @classmethod
    def of(cls, folder: Path) -> "Manifest | None":
        """None if the folder has none. Other programs use the same file name."""
        path = folder / NAME
        if not path.is_file() or KEY.encode() not in (data := read_bytes(path, MOST_BYTES)):
            return None
        stored = parse_json(data, f"{path} is damaged", "Restore it.")
        try:
            newer = stored[KEY] > FORMAT
            entries = {} if newer else dict(_entry(*item) for item in stored["files"].items())
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise RehydrateError(f"{path} is damaged ({error}). Restore it.") from None
        if newer:
            raise RehydrateError(f"{path} has a newer format. Upgrade rehydrate to open it.")
        return cls(folder, entries)

    def save(self) -> None:
        files = {name: entry._asdict() for name, entry in self.entries.items()}
        with replacing(self.folder / NAME) as temporary:
            temporary.write_bytes(
                f"{json.dumps({KEY: FORMAT, 'files': files}, indent=2)}\n".encode()
            )

    def entry(self, file: Path) -> ListedFile | None:
        return self.entries.get(file.relative_to(self.folder).as_posix())

    def listed_and_present(self) -> list[Path]:
        """A folder's own papers and hidden files need no entry."""
        present = {
            file
            for file in self.folder.rglob("*")
            if file.is_file() and file.name not in (NAME, "README.md") and file.name[0] != "."
        }
        return sorted(present | {self.folder / name for name in self.entries})

    def faults(self, file: Path, **own: object) -> list[str]:
        """`own` has the fields of an entry that the file states for itself."""
        if (entry := self.entry(file)) is None:
            return ["The manifest does not list it."]
        if not file.is_file():
            return [f"It is missing. To rebuild it: {entry.command}"]
        return [
            f"Its {field} is {true}, but the manifest says {getattr(entry, field)}."
            for field, true in ({"sha256": sha256_of(file)} | own).items()
            if getattr(entry, field) != true
        ]


def _entry(name: str, fields: dict[str, object]) -> tuple[str, ListedFile]:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name:
        raise ValueError(f"{quoted(name)} is not a file in its folder")
    command, seed, status, sha256 = (fields.get(field) for field in ListedFile._fields)
    if not (isinstance(command, str) and isinstance(seed, int) and isinstance(sha256, str)):
        raise ValueError(f"{quoted(name)} needs a command, a seed and a sha256")
    if not (isinstance(status, str) and status in STATUSES):
        raise ValueError(f"the status of {quoted(name)} must be one of {', '.join(STATUSES)}")
    return path.as_posix(), ListedFile(command, seed, status, sha256.lower())


def sha256_of(file: Path) -> str:
    try:
        return checksum_of(file)
    except OSError as error:
        raise RehydrateError(f"Cannot read {file}: {error.strerror}.") from None
