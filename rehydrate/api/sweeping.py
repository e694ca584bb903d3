"""Trying a game's rules from Python. docs/sweep.md describes the result."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path

import pyspiel

from rehydrate.api.solving import FilePath
from rehydrate.experiments.sweep import Options, Sweep, Sweeper
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.budget import Budget


@names_wrong_types
def sweep(
    game: FilePath | pyspiel.Game,
    vary: Mapping[str, Iterable[object]],
    *,
    games: int | None = None,
    simulations: int | None = None,
    solve: bool | None = None,
    seed: int = 0,
    out: FilePath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    modules: Sequence[str] = (),
    progress: bool = False,
) -> Sweep:
    """Each seat's return, draws and length, for every combination of some parameters' values.

    It solves the settings that are quick to solve, or with `solve=True` all that can be, and plays
    `games` of each. Work runs on `executor`, or on a process for each core, so a script needs
    `if __name__ == "__main__":`. If the work stops, it is kept beside `out` for `resume`.
    """
    options, path = Options(seed, games, simulations, solve), None if out is None else Path(out)
    with progress_bar(progress) as show:
        budget = Budget(on_progress=show)
        sweeper = Sweeper(load_game(game), vary.items(), options, path, resume, budget)
        swept = sweeper.run(modules, executor)
    if swept.fault:
        raise RehydrateError(swept.fault)
    if budget.interrupted:
        raise KeyboardInterrupt
    return swept
