"""Solving a game, checking a table and making a bot."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel

from rehydrate.terminal.progress import progress_bar
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.tables.table import StrategyTable, load_table
from rehydrate_solvers.tables.verdict import Verdict
from rehydrate_solvers.verify.table import verify_table

FilePath = str | os.PathLike[str]


@names_wrong_types
def solve(
    game: FilePath | pyspiel.Game,
    *,
    method: str = "auto",
    target: float | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    after: str | Sequence[int | str] | None = None,
    lock: Any = None,
    line_only: bool = False,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = False,
) -> StrategyTable:
    """Solve a game as far as asked. The table's `status` says how much that proved.

    Args:
        game: a pyspiel.Game, or anything that `load_game` takes.
        method: auto, minimax, backward-induction, cfr, cfr+, lcfr, dcfr, pcfr+, mccfr, self-play,
            lp, milp or specialist. Some take parameters, as in "dcfr(alpha=1.5,beta=0,gamma=3)".
        target: the exploitability to stop at, usually 1e-4.
        seconds: stop after this long. A named method walks the tree before the clock starts.
        iterations: stop after this many. With no target, run just this many.
        seed: draws the deal of a large open-card game, and drives sampling.
        after: moves to make first, as labels or actions. For games with nothing hidden.
        lock: a `Lock`, a list of them, or the path of a lock file.
        line_only: stop a minimax search at the value and the best line, which is much quicker.
        out: write the table here, with checkpoints on the way and on Ctrl-C.
        resume: carry on from the checkpoint at `out`.
        progress: show a progress bar on stderr.
    """
    moves = after.tolist() if isinstance(after, np.ndarray) else after or ()
    options = (method, target, seconds, iterations, seed, moves, lock, line_only)
    request = Request(load_game(game), *options)
    with progress_bar(progress) as show:
        job = Job(request, Budget(seconds, show))
        table = job.run(None if out is None else Path(out), resume)
    if job.budget.interrupted:
        raise KeyboardInterrupt
    return table


@names_wrong_types
def verify(
    table: StrategyTable | FilePath, *, quick: bool = False, progress: bool = False
) -> Verdict:
    """Recompute a table's claims. The verdict has `ok`, `faults` and `unchecked`.

    `quick` skips long proofs, and lists them in `unchecked`.
    """
    with progress_bar(progress) as show:
        return verify_table(as_table(table), Budget(on_progress=show), quick)


@names_wrong_types
def make_bot(
    game: FilePath | pyspiel.Game,
    player: int = 0,
    level: str = "best",
    seed: int = 0,
    *,
    table: StrategyTable | FilePath | None = None,
    think_seconds: float | None = None,
    simulations: int | None = None,
) -> Bot:
    """A `pyspiel.Bot` for one seat, with `step(state)` and `advise(state)`.

    Args:
        game: a pyspiel.Game, or anything that `load_game` takes.
        player: the seat, from 0.
        level: random, easy, medium, hard or best.
        seed: drives every random choice.
        table: a table to play from. The default is one in the user's cache, or a shipped one.
        think_seconds: the most time for a move. By default sampling takes one second,
            and `best` lets an exact search finish.
        simulations: a budget in place of time, which makes play repeatable.
    """
    loaded = None if table is None else as_table(table)
    bot = Bot(load_game(game), player, level, seed, loaded, think_seconds, simulations)
    if think_seconds and level != "random":  # or the first move would overrun
        bot.adviser.prepare()
    return bot


def as_table(table: StrategyTable | FilePath) -> StrategyTable:
    return table if isinstance(table, StrategyTable) else load_table(table)
