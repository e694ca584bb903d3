"""The folder in which the server keeps a record of each game."""

import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from rehydrate.session.record import LARGEST_FILE, Record, parse_record
from rehydrate.web.lobby import own_game
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import read_text
from rehydrate_solvers.support.atomic_write import check_writable

_KEY = re.compile(r"\w+-[0-9a-f]{16}")


class SavedGames:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or platformdirs.user_data_path("rehydrate") / "records"
        check_writable(self.folder / "game.json")
        self._warned = False

    def save(self, key: str, record: Record) -> None:
        """A full disk must not end the game, which is still in memory."""
        try:
            record.save(self.folder / f"{key}.json")
        except RehydrateError as error:
            if not self._warned:
                print(f"Games are not being saved. {error}", file=sys.stderr)
            self._warned = True

    def load(self, key: str) -> Record | None:
        # A key is only ever looked up in the listing, so it cannot name another file.
        path = self._paths().get(key)
        return None if path is None else _read(path)

    def newest(self, most: int) -> Iterator[tuple[str, Record]]:
        paths = sorted(self._paths().items(), key=lambda entry: -entry[1].stat().st_mtime)
        for key, path in paths[:most]:
            with contextlib.suppress(RehydrateError):
                yield key, _read(path)

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for path in self.folder.glob("*.json") if _KEY.fullmatch(path.stem)}


def _read(path: Path) -> Record:
    return parse_record(read_text(path, LARGEST_FILE), "the saved game", own_game)
