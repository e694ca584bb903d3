"""Timing and printing that the benchmarks share."""

import os
import platform
import time
from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Any, NamedTuple

from rehydrate_solvers.budget import thread_count

GOOFSPIEL = "goofspiel(num_cards=5,imp_info=True,points_order=descending)"
CFR_GAMES = {
    "leduc_poker": "leduc_poker",
    "liars_dice": "liars_dice",
    "goofspiel, 5 cards": f"turn_based_simultaneous_game(game={GOOFSPIEL})",
}


class Time(NamedTuple):
    wall: float
    cpu: float

    def scaled(self, factor: float) -> "Time":
        return Time(self.wall * factor, self.cpu * factor)

    def plus(self, other: "Time") -> "Time":
        return Time(self.wall + other.wall, self.cpu + other.cpu)

    def __str__(self) -> str:
        return f"{self.wall:.3g} ({self.cpu:.3g})"


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, Time]:
    wall, cpu = time.perf_counter(), _cpu_seconds()
    result = work(*arguments)
    return result, Time(time.perf_counter() - wall, _cpu_seconds() - cpu)


def _cpu_seconds() -> float:
    """With those of child processes that have ended."""
    return time.process_time() + sum(os.times()[2:4])


def print_machine() -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("open_spiel", "numba"))
    print(f"Python {platform.python_version()}, {versions}, {thread_count()} threads.")
    print("Times are wall (CPU) seconds. Compilation is left out.")


def print_header(*titles: str) -> None:
    print()
    print_row(titles)
    print("|---" * len(titles) + "|")


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
