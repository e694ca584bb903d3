"""The command for a game's designer."""

from pathlib import Path
from typing import Annotated

import typer

from rehydrate.cli.measuring import Scheduler, Seed
from rehydrate.cli.options import IMPORTED, INTERRUPTED, Game, Import, Json, print_json
from rehydrate.terminal.screen import new_console
from rehydrate_games.errors import RehydrateError
from rehydrate_games.registry import load_game


def sweep(
    game: Game,
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=A,B,C", help="A parameter and its values. Repeat it for more."),
    ],
    games: Annotated[
        int | None, typer.Option(help="Of each setting. Default: as many as take about a minute.")
    ] = None,
    simulations: Annotated[
        int | None, typer.Option(help="Play the best bot, with this many a move. Slower.")
    ] = None,
    solve: Annotated[
        bool | None,
        typer.Option(help="Solve all that can be, or nothing. Default: what is quick."),
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(help="A .csv or .json file. Default: a .csv here.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw it in a .png, .svg or .pdf file.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from where it stopped.")] = False,
    scheduler: Scheduler = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Find how fair and how long a game is, for each setting of some parameters."""
    from rehydrate.analysis.sweep_plot import check_picture, save_picture
    from rehydrate.experiments.cluster import executor_at
    from rehydrate.experiments.sweep import Options, Sweeper
    from rehydrate.experiments.sweep_file import usual_path
    from rehydrate.experiments.sweep_settings import read_vary
    from rehydrate.terminal.progress import progress_bar
    from rehydrate.terminal.sweep_report import print_sweep, sweep_json
    from rehydrate_solvers.budget import Budget

    loaded, options, budget = load_game(game), Options(seed, games, simulations, solve), Budget()
    if plot is not None:
        check_picture(plot)
    with progress_bar() as budget.on_progress:
        sweeper = Sweeper(
            loaded, read_vary(vary), options, out or usual_path(loaded), resume, budget
        )
        with executor_at(scheduler, budget) as executor:
            swept = sweeper.run(IMPORTED, executor)
    if plot := plot if swept.finished else None:
        save_picture(swept, plot)
    if as_json:
        print_json(sweep_json(swept, plot))
    else:
        print_sweep(new_console(), swept, plot)
    if swept.fault:
        raise RehydrateError(swept.fault)
    if budget.interrupted:
        raise typer.Exit(INTERRUPTED)


COMMANDS = (sweep,)
