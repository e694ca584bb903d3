"""The command `advise`."""

import os
import shlex
import time
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from rehydrate.cli.options import Game, Import, Json, print_json
from rehydrate.cli.playing import ThinkSeconds
from rehydrate.terminal.screen import new_console
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError
from rehydrate_games.registry import load_game, short_name, type_name


def advise(
    game: Game,
    seat: Annotated[int | None, typer.Option(help="Yours. Default: 0, the first to play.")] = None,
    seen: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT|FILE",
            help="What you have seen, as in '2 2 2; score 0-4'. Default: it asks.",
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(help="Where a live game is saved. Default: your data folder.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on from --save.")] = False,
    table: Annotated[Path | None, typer.Option(help="A table to answer from.")] = None,
    think_seconds: ThinkSeconds = None,
    simulations: Annotated[int | None, typer.Option(help="A budget in place of time.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Drives the sampling.")] = 0,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Say what to do in a position, from what one player has seen."""
    from rehydrate.api.advising import read_story
    from rehydrate.session.record import check_unused
    from rehydrate.session.review import chance_of_winning
    from rehydrate.story.advising import Counsel
    from rehydrate.story.follow import follow
    from rehydrate.terminal.advise import LiveGame, show_advice
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.tables.table import load_table

    loaded, console = load_game(game), new_console()
    if seen is None and as_json:
        raise RehydrateError("--json answers for one position. Give it with --seen.")
    if seen is not None and (save or resume):
        raise RehydrateError("--save and --resume are for a live game. Leave out --seen.")
    if resume and save is None:
        raise RehydrateError("--resume needs the file of the game. Add --save FILE.")
    if seen is not None and (os.path.exists(seen) or seen.lower().endswith(".txt")):
        seen = read_story(Path(seen))
    story = follow(loaded, read_story(save) if save and resume else seen or "", seat)
    counsel = Counsel(
        loaded, None if table is None else load_table(table), seed, think_seconds, simulations
    )
    if seen is None:
        if save is None:
            folder = platformdirs.user_data_path("rehydrate") / "stories"
            save = folder / f"{type_name(loaded)}-{time.strftime('%Y%m%d-%H%M%S')}.txt"
        elif not resume:
            check_unused(save, "Add --resume to carry on from it, or name another file.")
        try:
            LiveGame(console, counsel, story, save).run()
        finally:
            if os.path.isfile(save):
                command = shlex.join(["rehydrate", "advise", game, "--save", str(save), "--resume"])
                console.print(printable(f"\nSaved. To carry on: {command}"), soft_wrap=True)
        return
    with progress_bar() as counsel.adviser.on_progress:
        advice = counsel.advise(story)
    if as_json:
        moves = [m._asdict() | {"chance": chance_of_winning(loaded, m.value)} for m in advice]
        print_json({"game": short_name(loaded), "seat": story.seat, "moves": moves})
    else:
        show_advice(console, story, advice)


COMMANDS = (advise,)
