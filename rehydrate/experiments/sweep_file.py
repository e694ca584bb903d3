"""A sweep's file: CSV for a spreadsheet, or JSON with every game. Unfinished work is JSON."""

import csv
import functools
import hashlib
import json
import re
from pathlib import Path
from typing import Any

import pyspiel

from rehydrate.experiments.sweep_rows import Row
from rehydrate.text import spreadsheet_safe
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import parse_json, read_text
from rehydrate_games.registry import short_name
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.sweep.tally import Tally
from rehydrate_solvers.sweep.worker import Findings, Proof
from rehydrate_solvers.tables.unfinished import ResumableFile

FORMAT, MOST_BYTES = 1, 300_000_000


def usual_path(game: pyspiel.Game) -> Path:
    return Path("sweep-" + re.sub(r"[^\w=]+", "-", short_name(game)).strip("-")[:200] + ".csv")


class SweepFile(ResumableFile):
    """`request` is all that decides the result."""

    def __init__(self, path: Path, request: dict[str, Any]) -> None:
        if path.suffix.lower() not in (".csv", ".json"):
            raise RehydrateError(
                f"A sweep is written as CSV or JSON. End {path} with .csv or .json."
            )
        check_writable(path)
        super().__init__(path)
        self.aside, self._request = self.aside.with_suffix(".json"), request

    def must_be_spared(self) -> bool:
        return True

    def resume(self) -> dict[int, Findings]:
        """By the number of the setting."""
        if (path := self.latest()) is None or path.suffix.lower() != ".json":
            return {}
        mend = "Name another file, or leave out resume."
        stored = parse_json(read_text(path, MOST_BYTES), f"{path} is not a sweep", mend)
        work = stored.get("work") if isinstance(stored, dict) else None
        if not isinstance(work, dict) or stored.get("checksum") != _checksum(work):
            raise RehydrateError(f"{path} is damaged, or is not a sweep. {mend}")
        if work.get("format") != FORMAT:
            raise RehydrateError(f"{path} is from a newer version of rehydrate. {mend}")
        for name, asked in self._request.items():
            if work["request"][name] != asked:
                raise RehydrateError(
                    f"{path} is of a sweep that differs in its {name}. "
                    "Repeat the first command, or leave out resume."
                )
        return {int(number): _findings(**found) for number, found in work["findings"].items()}

    def save(self, rows: list[Row], findings: dict[int, Findings], finished: bool) -> Path:
        return self.store(functools.partial(self._write, rows, findings, finished), finished)

    def _write(
        self, rows: list[Row], findings: dict[int, Findings], finished: bool, path: Path
    ) -> None:
        with (
            replacing(path) as temporary,
            temporary.open("w", encoding="utf-8", newline="") as file,
        ):
            if path.suffix.lower() == ".csv":
                lines = [rows[0], *(row.values() for row in rows)]
                csv.writer(file).writerows(map(spreadsheet_safe, line) for line in lines)
                return
            stored = {str(number): _plain(findings[number]) for number in sorted(findings)}
            work = {"format": FORMAT, "request": self._request, "findings": stored}
            whole = {"finished": finished, "rows": rows, "work": work, "checksum": _checksum(work)}
            file.write(json.dumps(whole) + "\n")


def _plain(found: Findings) -> dict[str, Any]:
    return vars(found) | {"games": list(map(vars, found.games))}


def _findings(proof: list[Any] | None, games: list[dict[str, Any]], **rest: Any) -> Findings:
    tallies = [Tally(tuple(game.pop("returns")), **game) for game in games]
    return Findings(Proof(*proof) if proof else None, games=tallies, **rest)


def _checksum(work: dict[str, Any]) -> str:
    """Of the values, so that an editor's changes of layout do no harm."""
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()
