"""Where a solve writes, such that an unfinished table never replaces a finished one."""

import contextlib
from pathlib import Path

import pyspiel

from rehydrate_games.parts.errors import RehydrateError
from rehydrate_solvers.files import check_writable
from rehydrate_solvers.tables.container import read_container
from rehydrate_solvers.tables.table import StrategyTable, load_table


class Destination:
    def __init__(self, path: Path, game: pyspiel.Game) -> None:
        check_writable(path)
        self.path, self.game = path, game
        self.aside = path.with_name(f"{path.stem}.unfinished{path.suffix}")

    def earlier(self, after: list[int]) -> StrategyTable | None:
        """The table to resume, or None if no run got as far as writing one."""
        path = self.aside if self.aside.exists() else self.path
        if not path.exists():
            return None
        table = load_table(path)
        table.check_game(self.game)
        if table.header.after != after:
            raise RehydrateError(f"{path} is for another position. Give the same moves as before.")
        return table

    def save(self, table: StrategyTable) -> Path:
        if not table.header.finished and self._holds_finished_table():
            table.save(self.aside)
            return self.aside
        table.save(self.path)
        with contextlib.suppress(OSError):
            self.aside.unlink()
        return self.path

    def _holds_finished_table(self) -> bool:
        try:
            return bool(read_container(self.path)[0].get("finished"))
        except RehydrateError:
            return False
