"""Writing a study's rows into results/."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from rehydrate_solvers.support.atomic_write import replacing

RESULTS = Path(__file__).parents[1] / "results"


def write_csv(name: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Floats keep eight digits, so that another processor's rounding seldom changes a file."""
    lines = [{column: _rounded(cell) for column, cell in row.items()} for row in rows]
    columns = list(dict.fromkeys(column for line in lines for column in line))
    path = RESULTS / f"{name}.csv"
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(lines)
    print(f"Wrote results/{path.name}")


def _rounded(cell: object) -> object:
    return float(f"{cell:.8g}") if isinstance(cell, float) else cell
