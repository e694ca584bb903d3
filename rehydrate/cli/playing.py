"""The commands for people who play."""

import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rehydrate.cli.options import Deal, Import, dealt
from rehydrate.terminal.screen import new_console
from rehydrate_games.errors import RehydrateError

if TYPE_CHECKING:
    from rehydrate.session.session import Session
    from rehydrate_solvers.tables.table import StrategyTable

ThinkSeconds = Annotated[
    float | None,
    typer.Option(help="The most time for a move. Default: 10 for a proof, 1 for an estimate."),
]
Table = Annotated[Path | None, typer.Option(help="A table for the bot to play from.")]


def play(
    game: Annotated[str | None, typer.Argument(help="The game. Default: the table's.")] = None,
    level: Annotated[
        str | None, typer.Option(help="random, easy, medium, hard or best (the default).")
    ] = None,
    seat: Annotated[int | None, typer.Option(help="Your seat. Default: 0, the first.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: a fresh one.")] = None,
    deal: Deal = None,
    table: Table = None,
    record: Annotated[Path | None, typer.Option(help="Save the game here as it goes.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on from --record.")] = False,
    think_seconds: ThinkSeconds = None,
    modules: Import = None,
) -> None:
    """Play against a bot."""
    from rehydrate.session.record import check_unused
    from rehydrate.session.session import Session
    from rehydrate.terminal.play import TerminalPlay
    from rehydrate_solvers.tables.table import load_table

    loaded = None if table is None else load_table(table)
    level = level and level.lower()
    if resume:
        if (seat, seed, deal) != (None, None, None):
            raise RehydrateError("The record gives the seat, seed and deal. Leave those out.")
        session = _resumed(record, game, level, loaded, think_seconds)
    else:
        if record is not None:
            check_unused(record, "Add --resume to carry on from it, or name another file.")
        if game is None and loaded is None:
            raise RehydrateError("Name a game, as in `rehydrate play uptake`, or give --table.")
        chosen = dealt(loaded.game if game is None and loaded else game, deal)
        seed = secrets.randbelow(10**6) if seed is None else seed
        session = Session(chosen, seat or 0, level or "best", seed, loaded, think_seconds)
    TerminalPlay(new_console(), session, record).run()


def _resumed(
    path: Path | None,
    game: str | None,
    level: str | None,
    table: "StrategyTable | None",
    think_seconds: float | None,
) -> "Session":
    from rehydrate.session.record import load_record
    from rehydrate.session.session import Session

    if path is None:
        raise RehydrateError("--resume needs the file of the game. Add --record FILE.")
    record = load_record(path).continued(game, level)
    if len(record.people) > 1:
        raise RehydrateError(
            f"Several people share the game in {path}. Open it from `rehydrate serve`."
        )
    return Session.resumed(record, table, think_seconds)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    table: Annotated[
        list[Path] | None, typer.Option(help="A table to explore and play against. Repeatable.")
    ] = None,
    records: Annotated[
        Path | None, typer.Option(help="Where games are saved. Default: your data folder.")
    ] = None,
    think_seconds: ThinkSeconds = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
    modules: Import = None,
) -> None:
    """Open a card table in the browser."""
    from rehydrate.web import server
    from rehydrate.web.api import Api
    from rehydrate.web.saved import SavedGames
    from rehydrate_solvers.support.atomic_write import CannotWrite
    from rehydrate_solvers.tables.table import load_table

    try:
        saved = SavedGames(records)
    except CannotWrite as error:
        if records is not None:
            raise
        print(f"Games will not be saved: give --records FOLDER. {error.problem}", file=sys.stderr)
        saved = None
    api = Api(saved, [load_table(path) for path in table or []], think_seconds)
    server.run(api, host, port, opens_browser=browser and sys.stdout.isatty())


COMMANDS = (play, serve)
