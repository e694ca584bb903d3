"""Where a solve writes, such that an unfinished table never replaces a finished one."""

from pathlib import Path

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.support.atomic_write import CannotWrite, check_room, check_writable
from rehydrate_solvers.tables.container import NewerFormat, read_container
from rehydrate_solvers.tables.table import StrategyTable, load_table
from rehydrate_solvers.tables.unfinished import ResumableFile

SURE_OF_A_CHECKPOINT = 1e9  # bytes: no solver makes such a table within a minute
INPUT_ENDINGS = (".efg", ".ipynb", ".json", ".nfg", ".py")


class Destination(ResumableFile):
    def __init__(self, path: Path, game: pyspiel.Game) -> None:
        check_writable(path)
        _check_is_no_input(path)
        super().__init__(path)
        self.game, self._resumes = game, False

    def earlier(self, after: list[int]) -> StrategyTable | None:
        if (path := self.latest()) is None:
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
            return self.store(table.save, table.header.finished)
        except CannotWrite as refusal:
            refusal.table = table
            raise

    def must_be_spared(self) -> bool:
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
