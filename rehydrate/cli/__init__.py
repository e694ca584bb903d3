"""The command line. Each command imports what it needs, so that the quick ones stay quick."""

import os
import sys
from typing import Annotated

import typer

from rehydrate import __version__, startup
from rehydrate.cli import (
    advising,
    browsing,
    measuring,
    playing,
    publishing,
    reviewing,
    solving,
    streams,
    sweeping,
)
from rehydrate.cli.options import IMPORTED, INTERRUPTED, MISTAKE, Import
from rehydrate.failures import explained
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError

CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended

app = typer.Typer(
    help="Solve small card games, check the proof, and play against the solution.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _group in (browsing, solving, playing, advising, reviewing, measuring, sweeping, publishing):
    for _command in _group.COMMANDS:
        app.command()(_command)


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    modules: Import = None,
) -> None:
    if version:
        print(f"rehydrate {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    streams.prepare()
    IMPORTED.clear()
    status = _run()
    streams.flush_or_drop()
    if status == INTERRUPTED:
        print("Interrupted.", file=sys.stderr)
        os._exit(status)  # a solver's thread that cannot be stopped must not hold up the exit
    sys.exit(status)


def _run() -> int | None:
    try:
        startup.loaded()
        status: int | None = app(standalone_mode=False)
        sys.stdout.flush()
    except RehydrateError as error:
        return _complain(str(error))
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except SystemExit as stop:
        # typer and rich answer a closed pipe with status 1, which here means a false claim.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        return CLOSED_PIPE
    except Exception as error:
        # typer's usage errors share no public base class.
        if hasattr(error, "format_message"):
            return _complain(f"{error.format_message()} See `rehydrate --help`.")
        if (message := explained(error, bool(IMPORTED))) is None:
            raise
        return _complain(message)
    return status


def _complain(message: str) -> int:
    print(printable(f"Error: {' '.join(message.split())}"), file=sys.stderr)
    return MISTAKE
