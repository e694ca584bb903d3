"""A table's rows as CSV, Parquet or JSON, written a batch at a time."""

import csv
import dataclasses
import itertools
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rehydrate.extras import require
from rehydrate.text import spreadsheet_safe
from rehydrate_games.registry import game_string
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable

COLUMNS = ("player", "key", "action", "label", "probability", "value")
BATCH = 10_000


def write_csv(table: StrategyTable, path: Path, budget: Budget) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for entry in entries(table, budget):
            writer.writerow(map(spreadsheet_safe, entry))


def write_parquet(table: StrategyTable, path: Path, budget: Budget) -> None:
    require("pyarrow", extra="notebooks")
    import pyarrow
    import pyarrow.parquet

    types = ("int16", "string", "int64", "string", "float64", "float64")
    about = {"rehydrate": json.dumps(_about(table))}
    schema = pyarrow.schema(list(zip(COLUMNS, types, strict=True)), metadata=about)
    lines = entries(table, budget)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while batch := list(itertools.islice(lines, BATCH)):
            writer.write_batch(pyarrow.record_batch(list(zip(*batch, strict=True)), schema=schema))


def write_json(table: StrategyTable, path: Path, budget: Budget) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(_about(table)).removesuffix("}") + ', "rows": [')
        for number, row in enumerate(_rows(table, budget)):
            fields = row._asdict() | {"values": _known(row.values)}
            file.write("," * bool(number) + "\n" + json.dumps(fields))
        file.write("\n]}\n")


def _about(table: StrategyTable) -> dict[str, Any]:
    return {"game": game_string(table.game), "value": table.value} | dataclasses.asdict(
        table.header
    )


def _known(values: list[float]) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values]


def _rows(table: StrategyTable, budget: Budget) -> Iterator[Row]:
    reader = table.reader
    for number, row in enumerate(table.rows if reader is None else reader.rows()):
        if number % BATCH == 0:
            budget.report("Writing rows", number, None if reader else len(table.rows))
        yield row


def entries(table: StrategyTable, budget: Budget) -> Iterator[tuple[Any, ...]]:
    for row in _rows(table, budget):
        for move in zip(
            row.actions, row.labels, row.probabilities, _known(row.values), strict=True
        ):
            yield (row.player, row.key, *move)
