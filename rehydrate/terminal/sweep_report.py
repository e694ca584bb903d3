"""What `sweep` tells a person, and the same as JSON."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from rehydrate.experiments.sweep import Sweep
from rehydrate.experiments.sweep_rows import Row, interval_in, returns_in
from rehydrate.text import printable
from rehydrate_games.registry import game_string, short_name


def sweep_json(swept: Sweep, plot: Path | None) -> dict[str, Any]:
    files = {"out": swept.path and str(swept.path), "plot": plot and str(plot)}
    about = {"game": game_string(swept.game), "finished": swept.finished, "rows": swept.rows}
    return about | {"provable": swept.provable, "fault": swept.fault} | files


def print_sweep(console: Console, swept: Sweep, plot: Path | None) -> None:
    if swept.rows:
        console.print(printable(short_name(swept.game)), style="bold", soft_wrap=True)
        console.print(_table(swept.rows), "")
        for note in _notes(swept):
            console.print(printable(note))
    for path in filter(None, (swept.path, plot)):
        console.print(printable(f"Wrote {path}"), soft_wrap=True)
    if swept.path and not swept.finished:
        console.print("Stopped early. To carry on, repeat the command with --resume.")


def _table(rows: list[Row]) -> Table:
    """Each figure has its interval under it, and seats go down, so that it fits 80 columns."""
    shown = {"draws": ("Draws", ".1%"), "turns": ("Turns", ",.1f"), "cut_off": ("Cut off", ".1%")}
    if not any(row["cut_off"] for row in rows):
        del shown["cut_off"]
    table = Table(box=None, pad_edge=False, padding=(1, 1, 0, 1), collapse_padding=False)
    table.add_column("Setting", overflow="fold")
    for title in ("Return by seat", *(title for title, _ in shown.values())):
        table.add_column(title, justify="right", overflow="fold")
    for row in rows:
        cells = [_cell(interval_in(row, name), spec) for name, (_, spec) in shown.items()]
        label = printable(row["setting"]).replace(", ", "\n")
        table.add_row(label, "\n".join(_returns(row)), *cells)
    return table


def _returns(row: Row) -> Iterator[str]:
    for mean, low, high in returns_in(row):
        digits = max(0, 3 - int(math.log10(max(abs(low), abs(high), 1))))
        margin = max(high - mean, mean - low)
        doubt = f"± {margin:.{digits}f}" if row["status"] == "estimated" else row["status"]
        yield f"{round(mean, digits) + 0.0:+.{digits}f} {doubt:7}"


def _cell(interval: tuple[float, ...] | None, spec: str) -> str:
    if interval is None:
        return "?"
    mean, low, high = (format(number, spec) for number in interval)
    return f"{mean}\n{low.removesuffix('%')}-{high}"


def _notes(swept: Sweep) -> Iterator[str]:
    labels: dict[str, list[str]] = {}
    for row in swept.rows:
        labels.setdefault(_source(row), []).append(row["setting"])
    for source, settings in labels.items():
        yield f"{'; '.join(settings) if len(labels) > 1 else 'Each setting'}: {source}."
    yield "Seat 0 is first. Intervals are 95%, and settings meet the same deals."
    if {row["cut_off"] for row in swept.rows} == {0}:
        yield "No limit on length ended a game."
    if swept.provable:
        yield f"With --solve, and more time, it can prove {'; '.join(swept.provable)}."


def _source(row: Row) -> str:
    games = f"{row['games']:,} games"
    if row["status"] == "exact":
        return f"returns proved by {row['method']}, and the rest from {games} of that solution"
    if row["status"] == "bounded":
        found = f"a strategy with exploitability {row['exploitability']:.1e}"
        return f"the returns of {found}, and the rest from {games} of it"
    if row["solved_deals"] == row["games"]:
        return f"estimated from {games}, each played by exact search"
    exact = f", but {row['solved_deals']:,} by exact search" * bool(row["solved_deals"])
    return f"estimated from {games} played by {row['played_by']}{exact}"
