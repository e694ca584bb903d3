"""Measuring bots and deals from Python. docs/measuring.md describes the results.

Work runs on `executor`, or on a process for each core. A script that starts processes needs
`if __name__ == "__main__":` around its calls. `modules` are imported by each worker.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

import pyspiel

from rehydrate.api.solving import FilePath
from rehydrate.experiments.census import Census, take_census
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.arena.exploit import Exploit, Exploitation
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.tournament import Outcome, Tournament
from rehydrate_solvers.budget import Budget


@names_wrong_types
def arena(
    game: FilePath | pyspiel.Game,
    bots: Sequence[FilePath],
    *,
    games: int = 100,
    seed: int = 0,
    think_seconds: float | None = None,
    simulations: int | None = None,
    executor: Executor | None = None,
    modules: Sequence[str] = (),
    progress: bool = False,
) -> Outcome:
    """Play named bots against each other, with seats rotated on the same deals.

    After a bot's failure the outcome holds the games so far, and names the bot in `fault`.
    After Ctrl-C it holds the games so far.
    """
    names = (bots,) if isinstance(bots, str) else tuple(map(str, bots))
    thinking = ThinkingTime(think_seconds, simulations)
    with progress_bar(progress) as show:
        tournament = Tournament(load_game(game), names, games, seed, thinking, tuple(modules))
        return tournament.run(Budget(on_progress=show), executor)


@names_wrong_types
def exploit(
    game: FilePath | pyspiel.Game,
    bot: FilePath,
    *,
    seconds: float | None = None,
    iterations: int | None = None,
    out: FilePath | None = None,
    safety: float | None = None,
    exact: bool = True,
    probe: str | None = None,
    games: int | None = None,
    seed: int = 0,
    think_seconds: float | None = None,
    simulations: int | None = None,
    executor: Executor | None = None,
    modules: Sequence[str] = (),
    progress: bool = False,
) -> Exploitation:
    """How much a best response wins from a named bot: exact, or a lower bound.

    Args:
        game: a pyspiel.Game, or anything that `load_game` takes.
        bot: a level, a table's file, ismcts, mcts or module:factory.
        seconds: the time for learning a response and scoring it, usually 60.
        iterations: batches of learning in place of time, which makes the result repeatable.
        out: write the response here, as a table.
        safety: from 0 for the best response to 1 for an equilibrium.
        exact: if false, a response is learned even where the truth could be worked out.
        probe: only play this bot against it.
        games: the games or samples behind a lower bound. By default 100, or as many as time allows.
    """
    thinking, path = ThinkingTime(think_seconds, simulations), None if out is None else Path(out)
    options = (thinking, tuple(modules), seconds, iterations, path, safety, exact)
    with progress_bar(progress) as show:
        job = Exploit(load_game(game), str(bot), probe, games, seed, *options)
        return job.run(Budget(on_progress=show), executor)


@names_wrong_types
def census(
    game: FilePath | pyspiel.Game,
    deals: int,
    *,
    seed: int = 0,
    out: FilePath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    modules: Sequence[str] = (),
    progress: bool = False,
) -> Census:
    """Solve random deals into a Parquet file, which keeps those solved if the work stops."""
    path = None if out is None else Path(out)
    with progress_bar(progress) as show:
        budget = Budget(on_progress=show)
        taken = take_census(load_game(game), deals, seed, path, resume, modules, budget, executor)
    if taken.fault:
        raise RehydrateError(taken.fault)
    if budget.interrupted:
        raise KeyboardInterrupt
    return taken
