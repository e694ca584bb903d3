"""Solving many random deals into a file, with checkpoints."""

import contextlib
import functools
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import pyspiel

from rehydrate.experiments.census_file import CensusFile, usual_path
from rehydrate.experiments.checkpoints import Work, checkpointed
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget, Progress
from rehydrate_solvers.census import LARGEST_SEED, MOST_DEALS, Count, checked_game, counter
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.support import parallel


class Census(NamedTuple):
    game: CardGame
    rows: list[Count]  # in the order of their numbers
    deals: int  # asked for
    path: Path | None  # None if no deal was solved
    fault: str | None  # what ended it early


def take_census(
    game: pyspiel.Game,
    deals: int,
    seed: int,
    out: Path | None,
    resume: bool,
    modules: Sequence[str],
    budget: Budget,
    executor: Executor | None,
) -> Census:
    """Saves and returns the deals solved so far after a fault or Ctrl-C."""
    check_whole("deals", deals, least=1, optional=False)
    check_whole("seed", seed, least=0, optional=False)
    if deals > MOST_DEALS or seed > LARGEST_SEED:
        raise RehydrateError(f"deals may be {MOST_DEALS:,} at most, and seed {LARGEST_SEED:,}.")
    game, deals, seed = checked_game(game), int(deals), int(seed)
    file = CensusFile(out or usual_path(game, seed), game, seed, deals)
    rows = file.resume() if resume else []
    solved = {row.number for row in rows}
    task = parallel.Task(functools.partial(counter, game, seed), modules)
    coming = parallel.as_finished(
        executor, task, (n for n in range(deals) if n not in solved), budget
    )

    def work() -> Work:
        budget.report("Solving deals", len(rows), deals)
        with contextlib.closing(coming):
            for row in coming:
                rows.append(row)
                yield Progress("Solving deals", len(rows), deals, f"{len(rows):,} of {deals:,}")

    path, fault = checkpointed(work(), lambda: file.save(rows) if rows else None, budget)
    return Census(game, sorted(rows), deals, path, fault)
