"""Where a solve writes, such that an unfinished table never replaces a finished one."""

import contextlib
from pathlib import Path

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.support.atomic_write import (
    CannotWrite,
    check_room,
    check_writable,
    unfinished_beside,
)
from rehydrate_solvers.tables.container import NewerFormat, read_container
from rehydrate_solvers.tables.rescuing import rescued
from rehydrate_solvers.tables.table import StrategyTable, load_table

SURE_OF_A_CHECKPOINT = 1e9  # bytes: no solver makes such a table within a minute
INPUT_ENDINGS = (".efg", ".ipynb", ".json", ".py")


class Destination:
    def __init__(self, path: Path, game: pyspiel.Game) -> None:
        check_writable(path)
        _check_is_no_input(path)
        self.path, self.game = path, game
        self.aside = unfinished_beside(path)
        self._resumes = False

    def earlier(self, after: list[int]) -> StrategyTable | None:
        """The table to resume, or None if no run got as far as writing one."""
        path = self.aside if self.aside.exists() else self.path
        if not path.exists():
            return None
        table = load_table(path)
        table.check_game(self.game)
        if table.header.after != after:
            raise RehydrateError(f"{path} is for another position. Give the same moves as before.")
        self._resumes = not table.header.finished
        return table

    def check_room(self, size: float) -> None:
        """For a table of this many bytes, which is written while its last checkpoint still lies."""
        check_writable(self.path, size)
        if size >= SURE_OF_A_CHECKPOINT and not self._resumes:
            check_room(self.path, 2 * size)

    def save(self, table: StrategyTable) -> Path:
        try:
            return self._saved(table)
        except CannotWrite as refusal:
            error = rescued(refusal, table.save, table.header.finished)
            error.table = table
            raise error from None

    def _saved(self, table: StrategyTable) -> Path:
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
        except RehydrateError as error:
            return isinstance(error, NewerFormat)


def _check_is_no_input(path: Path) -> None:
    """A slip must not put a table in the place of a user's game, lock or record."""
    if path.suffix.lower() in INPUT_ENDINGS and path.is_file() and path.stat().st_size:
        try:
            read_container(path)
        except RehydrateError:
            raise RehydrateError(
                f"{path} exists and is not a table. Name another file, such as "
                f"{path.stem}.safetensors."
            ) from None
