"""A census in Parquet. The file is always whole, and a finished one never gives way to a part."""

import functools
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from rehydrate.extras import require
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.text.files import parse_json
from rehydrate_solvers.census import Count
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tables.unfinished import ResumableFile

KEY, CHECKSUM = b"rehydrate", b"rehydrate.checksum"
BYTES_PER_ROW = 8  # at least, and one more for each card drawn


def usual_path(game: CardGame, seed: int) -> Path:
    name = re.sub(r"[^\w=]+", "-", game.short_name).strip("-")[:200]
    return Path(f"census-{name}-seed={seed}.parquet")


class CensusFile(ResumableFile):
    def __init__(self, path: Path, game: CardGame, seed: int, deals: int) -> None:
        require("pyarrow", extra="notebooks")
        if path.suffix.lower() != ".parquet":
            raise RehydrateError(f"A census is written as Parquet. End {path} with .parquet.")
        check_writable(path, deals * (BYTES_PER_ROW + _cards_drawn(game)))
        super().__init__(path)
        self.deals, self._holds_other_work = deals, path.exists()
        self._about = {"game": game.short_name, "fingerprint": fingerprint(game), "seed": seed}

    def resume(self) -> list[Count]:
        """The rows so far, of which there are none if no run got as far as writing."""
        if (path := self.latest()) is None:
            return []
        about, rows = read_census(path)
        if any(about[name] != self._about[name] for name in ("fingerprint", "seed")):
            raise RehydrateError(
                f"{path} is a census of {about['game']} with seed {about['seed']}, or of an older "
                "version of its rules. Name that game and seed, or another file."
            )
        if any(row.number >= self.deals for row in rows):
            raise RehydrateError(
                f"{path} is a census of {about['deals']:,} deals. Ask for that many or more."
            )
        self._holds_other_work = path == self.aside
        return rows

    def save(self, rows: list[Count]) -> Path:
        return self.store(functools.partial(self._write, rows), len(rows) == self.deals)

    def must_be_spared(self) -> bool:
        return self._holds_other_work

    def _write(self, rows: list[Count], path: Path) -> None:
        import pyarrow
        import pyarrow.parquet

        about = self._about | {"deals": self.deals, "finished": len(rows) == self.deals}
        rows = sorted(rows)
        schema = _schema().with_metadata({KEY: json.dumps(about), CHECKSUM: _checksum(about, rows)})
        table = pyarrow.Table.from_pylist([row._asdict() for row in rows], schema)
        with replacing(path) as temporary:
            pyarrow.parquet.write_table(table, temporary, write_page_checksum=True)


def _checksum(about: dict[str, Any], rows: list[Count]) -> bytes:
    """Parquet's own checksums leave out its page headers and metadata. Early files lack this."""
    digest = hashlib.sha256(f"{about['game']} {about['fingerprint']}".encode())
    digest.update(f" {about['seed']} {about['deals']}".encode())
    for row in rows:
        gap = None if row.exploitability is None else float(row.exploitability)
        numbers = [float(value) for value in (row.value, *row.values)]
        texts = (row.deal, row.status, row.method, row.best_move)
        digest.update(json.dumps([row.number, row.seed, numbers, gap, texts]).encode())
    return digest.hexdigest().encode()


def _cards_drawn(game: CardGame) -> int:
    return sum(pile.missing for pile in game.opening.deal.piles)


def _schema() -> Any:
    import pyarrow

    whole, text, real = pyarrow.int64(), pyarrow.string(), pyarrow.float64()
    types = (whole, whole, text, real, pyarrow.list_(real), text, real, text, text)
    return pyarrow.schema(zip(Count._fields, types, strict=True))


def is_census(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" and path.is_file()


def read_census(path: Path) -> tuple[dict[str, Any], list[Count]]:
    require("pyarrow", extra="notebooks")
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read(use_threads=False)
        stored = parse_json(table.schema.metadata[KEY].decode(), "Its description")
        about = {name: stored[name] for name in ("game", "fingerprint", "seed", "deals")}
        rows = [Count(**row) for row in table.to_pylist()]
        if not (table.schema.equals(_schema()) and _makes_sense(about, rows)):
            raise ValueError
        if table.schema.metadata.get(CHECKSUM) not in (None, _checksum(about, rows)):
            raise ValueError
        return about, rows
    except (OSError, KeyError, TypeError, ValueError, RehydrateError, pyarrow.ArrowException):
        raise RehydrateError(
            f"{path} is damaged, or is not a census. Name another file, or take the census anew."
        ) from None


def _makes_sense(about: dict[str, Any], rows: list[Count]) -> bool:
    needed = ([row.number, row.seed, row.deal, row.status, row.value, *row.values] for row in rows)
    counts = (about["seed"], about["deals"])
    return all(isinstance(n, int) and n >= 0 for n in counts) and not any(None in r for r in needed)
