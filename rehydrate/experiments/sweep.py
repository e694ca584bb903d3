"""A sweep: solving the settings that allow it, and then playing the others on the same deals."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import pyspiel

from rehydrate.experiments.checkpoints import Work, checkpointed
from rehydrate.experiments.sweep_file import SweepFile
from rehydrate.experiments.sweep_rows import Row, rows_of
from rehydrate.experiments.sweep_settings import settings_of
from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.budget import Budget, Progress
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.support import parallel
from rehydrate_solvers.sweep.worker import (
    BATCH,
    FEWEST_GAMES,
    USUAL_GAMES,
    USUAL_SECONDS,
    Findings,
    Worker,
    is_enough,
)
from rehydrate_solvers.tables.header import fingerprint

MOST_GAMES = 1_000_000  # of all settings together


class Options(NamedTuple):
    seed: int = 0
    games: int | None = None
    simulations: int | None = None
    solve: bool | None = None

    def checked(self) -> "Options":
        check_whole("seed", self.seed, least=0, optional=False)
        check_whole("games", self.games, least=2)
        check_whole("simulations", self.simulations, least=1)
        games, simulations = (n and int(n) for n in (self.games, self.simulations))
        solve = None if self.solve is None else bool(self.solve)
        return Options(int(self.seed), games, simulations, solve)


class Sweep(NamedTuple):
    game: pyspiel.Game
    rows: list[Row]  # one for each setting, in order
    finished: bool
    provable: list[str]  # the settings that were played, but that a longer solve could prove
    path: Path | None
    fault: str | None  # what ended it early


class Sweeper:
    """Making one checks the whole request."""

    def __init__(
        self,
        game: pyspiel.Game,
        varied: Iterable[tuple[str, Iterable[object]]],
        options: Options,
        out: Path | None,
        resume: bool,
        budget: Budget,
    ) -> None:
        self.game, self.options, self.budget = game, options.checked(), budget
        self.settings = settings_of(game, varied, budget)
        if (self.options.games or 0) * len(self.settings) > MOST_GAMES:
            raise RehydrateError(f"A sweep may have {MOST_GAMES:,} games in all. Ask for fewer.")
        if resume and out is None:
            raise RehydrateError("resume needs the file to resume from. Name it with out.")
        rules = [fingerprint(setting.game) for setting in self.settings]
        self.file = out and SweepFile(out, {"settings": rules} | self.options._asdict())
        self.findings = self.file.resume() if self.file and resume else {}

    def run(self, modules: Sequence[str], executor: Executor | None) -> Sweep:
        """Saves and returns the work so far after a fault or Ctrl-C."""
        path, fault = checkpointed(self._work(modules, executor), self._save, self.budget)
        findings = sorted(self.findings.items())
        provable = [self.settings[number].label for number, found in findings if found.is_provable]
        rows = rows_of(self.settings, self.findings)
        return Sweep(self.game, rows, self._is_finished(), provable, path, fault)

    def _work(self, modules: Sequence[str], executor: Executor | None) -> Work:
        changes, budget = [setting.changes for setting in self.settings], self.budget
        worker = functools.partial(Worker, parallel.portable(self.game), changes, *self.options)
        with contextlib.nullcontext(executor) if executor else parallel.LocalWorkers() as pool:
            untried = [number for number in range(len(changes)) if number not in self.findings]
            task = parallel.Task(functools.partial(_solver, worker), modules)
            yield Progress("Solving settings", len(self.findings), len(changes))
            with contextlib.closing(parallel.as_finished(pool, task, untried, budget)) as solved:
                for number, found in solved:
                    self.findings[number] = found
                    yield Progress("Solving settings", len(self.findings), len(changes))
            if not budget.interrupted and not self._is_finished():
                yield from self._play(worker, modules, pool)

    def _play(self, worker: Callable[[], Worker], modules: Sequence[str], pool: Executor) -> Work:
        """Every setting gets a batch of deals before any gets the next."""
        numbers, first = self._unsolved(), self._played()[0]
        task = parallel.Task(functools.partial(_player, worker, numbers, first), modules)
        pieces = len(numbers) * math.ceil(((self.options.games or USUAL_GAMES) - first) / BATCH)
        batches: list[Findings] = []
        yield self._progress()
        with contextlib.closing(parallel.in_order(pool, task, pieces, self.budget)) as coming:
            for batch in coming:
                batches.append(batch)
                if len(batches) == len(numbers):
                    for number in numbers:
                        self.findings[number].extend(batches.pop(0))
                    yield self._progress()
                    if self._is_finished():
                        return

    def _unsolved(self) -> list[int]:
        return sorted(number for number, found in self.findings.items() if found.proof is None)

    def _played(self) -> tuple[int, float]:
        """The games of each unsolved setting so far, and the share of the usual time they took."""
        unsolved = [self.findings[number] for number in self._unsolved()]
        return len(unsolved[0].games), math.fsum(f.seconds for f in unsolved) / USUAL_SECONDS

    def _progress(self) -> Progress:
        games, share = self._played()
        done = min(games / FEWEST_GAMES, max(share, games / USUAL_GAMES))
        done = games / self.options.games if self.options.games else done
        return Progress("Playing", min(done, 1), 1, f"{games:,} games of each setting")

    def _is_finished(self) -> bool:
        if len(self.findings) < len(self.settings) or not self._unsolved():
            return len(self.findings) == len(self.settings)
        games, share = self._played()
        return is_enough(games, self.options.games, share)

    def _save(self) -> Path | None:
        if not (self.file and self.findings):
            return None
        rows = rows_of(self.settings, self.findings)
        return self.file.save(rows, self.findings, self._is_finished())


def _solver(worker: Callable[[], Worker]) -> Callable[[int], tuple[int, Findings]]:
    return worker().solved


def _player(
    worker: Callable[[], Worker], numbers: list[int], first: int
) -> Callable[[int], Findings]:
    played = worker().played
    return lambda piece: played(
        numbers[piece % len(numbers)], first + piece // len(numbers) * BATCH
    )
