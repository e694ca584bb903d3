"""The commands that measure bots and deals."""

from pathlib import Path
from typing import Annotated

import typer

from rehydrate.cli.options import IMPORTED, INTERRUPTED, Game, Import, Json, print_json
from rehydrate.terminal.screen import new_console
from rehydrate_games.errors import RehydrateError
from rehydrate_games.registry import load_game

Seed = Annotated[int, typer.Option(help="Draws the deals, and drives the bots.")]
Seconds = Annotated[float | None, typer.Option(help="CPU time for a move.")]
Simulations = Annotated[int | None, typer.Option(help="In place of time: repeatable.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")
]


def arena(
    game: Game,
    bots: Annotated[
        list[str], typer.Argument(help="Levels, table files, ismcts, mcts or module:factory.")
    ],
    games: Annotated[int, typer.Option(help="Rounded up to a whole turn of the seats.")] = 100,
    seed: Seed = 0,
    think_seconds: Seconds = None,
    simulations: Simulations = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Play bots against each other, with seats rotated on the same deals."""
    from rehydrate.experiments.cluster import executor_at
    from rehydrate.terminal import measurements
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.arena.players import ThinkingTime
    from rehydrate_solvers.arena.tournament import Tournament
    from rehydrate_solvers.budget import Budget

    thinking, budget = ThinkingTime(think_seconds, simulations), Budget()
    tournament = Tournament(load_game(game), tuple(bots), games, seed, thinking, tuple(IMPORTED))
    with progress_bar() as budget.on_progress, executor_at(scheduler, budget) as executor:
        outcome = tournament.run(budget, executor)
    if as_json:
        print_json(measurements.arena_json(outcome))
    elif outcome.games:
        measurements.print_arena(new_console(), outcome)
    _end(outcome.fault, budget.interrupted)


def exploit(
    game: Game,
    bot: Annotated[
        str, typer.Argument(help="A level, table file, ismcts, mcts or module:factory.")
    ],
    seconds: Annotated[
        float | None, typer.Option(help="For learning a response and scoring it. Default: 60.")
    ] = None,
    iterations: Annotated[int | None, typer.Option(help="In place of time: repeatable.")] = None,
    out: Annotated[Path | None, typer.Option(help="Save the response as a table.")] = None,
    safety: Annotated[
        float | None, typer.Option(help="From 0, the best response, to 1, an equilibrium.")
    ] = None,
    exact: Annotated[bool, typer.Option(help="Work out the truth where that can be done.")] = True,
    probe: Annotated[
        str | None, typer.Option(metavar="BOT", help="Only play this bot against it.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help="Behind a lower bound. Default: 100, or as time allows.")
    ] = None,
    seed: Seed = 0,
    think_seconds: Seconds = None,
    simulations: Simulations = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Find how much a best response wins from a bot: exactly, or a lower bound."""
    from rehydrate.experiments.cluster import executor_at
    from rehydrate.terminal import measurements
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.arena.exploit import Exploit
    from rehydrate_solvers.arena.players import ThinkingTime
    from rehydrate_solvers.budget import Budget

    thinking, budget = ThinkingTime(think_seconds, simulations), Budget()
    options = (thinking, tuple(IMPORTED), seconds, iterations, out, safety, exact)
    job = Exploit(load_game(game), bot, probe, games, seed, *options)
    with progress_bar() as budget.on_progress, executor_at(scheduler, budget) as executor:
        found = job.run(budget, executor)
    if as_json:
        print_json(measurements.exploit_json(job, found))
    else:
        measurements.print_exploit(new_console(), job, found)
    _end(found.fault, budget.interrupted)


def census(
    game: Game,
    deals: Annotated[int, typer.Option(help="How many random deals to solve.")],
    seed: Annotated[int, typer.Option(help="Draws the deals.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A .parquet file. Default: one here.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Keep the file's deals.")] = False,
    scheduler: Scheduler = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Solve many random deals into a Parquet file."""
    from rehydrate.experiments.census import take_census
    from rehydrate.experiments.cluster import executor_at
    from rehydrate.terminal import measurements
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.budget import Budget

    loaded, budget = load_game(game), Budget()
    with progress_bar() as budget.on_progress, executor_at(scheduler, budget) as executor:
        taken = take_census(loaded, deals, seed, out, resume, IMPORTED, budget, executor)
    if as_json:
        print_json(measurements.census_json(taken))
    elif taken.rows:
        measurements.print_census(new_console(), taken)
    _end(taken.fault, budget.interrupted)


def _end(fault: str | None, interrupted: bool) -> None:
    """After the results so far have been shown."""
    if fault:
        raise RehydrateError(fault)
    if interrupted:
        raise typer.Exit(INTERRUPTED)


COMMANDS = (arena, exploit, census)
