"""The folder in which the server keeps a record of each game."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

import platformdirs

from rehydrate.session.messages import headline, names_at
from rehydrate.session.record import LARGEST_FILE, Record, parse_record
from rehydrate.web.lobby import own_game
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import read_text
from rehydrate_solvers.support.atomic_write import check_writable

_KEY = re.compile(r"\w+-[0-9a-f]{16}")


class Summary(NamedTuple):
    key: str
    title: str
    moves: int  # the people's
    over: bool
    result: str
    saved: float | None  # seconds since 1970; None if it is only in memory


class SavedGames:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or platformdirs.user_data_path("rehydrate") / "records"
        check_writable(self.folder / "game.json")

    def save(self, key: str, record: Record) -> None:
        record.save(self.folder / f"{key}.json")

    def load(self, key: str) -> Record | None:
        # A key is only ever looked up in the listing, so it cannot name another file.
        path = self._paths().get(key)
        return None if path is None else _read(path)

    def newest_first(self) -> list[Summary]:
        times = ((path, path.stat().st_mtime_ns) for path in self._paths().values())
        found = filter(None, (_summary(*each) for each in times))
        return sorted(found, key=lambda summary: -(summary.saved or 0))

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for path in self.folder.glob("*.json") if _KEY.fullmatch(path.stem)}


@functools.lru_cache(maxsize=10_000)
def _summary(path: Path, changed: int) -> Summary | None:
    """None for a damaged record, or one in which no person has moved."""
    try:
        record = _read(path)
    except RehydrateError:
        return None
    summary = summary_of(path.stem, record, changed / 1e9)
    return summary if summary.moves else None


def summary_of(key: str, record: Record, saved: float | None) -> Summary:
    own = sum(move.player in record.people for move in record.moves)
    names, is_over = names_at(record.people, record.game.num_players()), bool(record.returns)
    result = headline(record.returns, names) if is_over else ""
    return Summary(key, record.game.get_type().long_name, own, is_over, result, saved)


def _read(path: Path) -> Record:
    return parse_record(read_text(path, LARGEST_FILE), "the saved game", own_game)
