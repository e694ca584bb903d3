"""The commands that write, check and export tables."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rehydrate.cli.options import (
    FALSE_CLAIM,
    IMPORTED,
    INTERRUPTED,
    Deal,
    Game,
    Import,
    Json,
    dealt,
    print_json,
)
from rehydrate.terminal.screen import new_console
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.methods import METHODS

if TYPE_CHECKING:
    from rehydrate_solvers.tables.table import StrategyTable


def solve(
    game: Game,
    method: Annotated[
        str,
        typer.Option(
            help=f"{', '.join(METHODS)}. Some take parameters: dcfr(alpha=1.5,beta=0,gamma=3)."
        ),
    ] = "auto",
    target: Annotated[float | None, typer.Option(help="Stop at this exploitability.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    iterations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    seed: Annotated[int, typer.Option(help="Draws the deal, and drives sampling.")] = 0,
    deal: Deal = None,
    after: Annotated[str, typer.Option(help="Moves to make first, between commas.")] = "",
    lock: Annotated[Path | None, typer.Option(help="A JSON file that fixes some play.")] = None,
    line_only: Annotated[
        bool, typer.Option("--line-only", help="Stop a search at the value and the best line.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Where to write. Default: your cache.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on from a checkpoint.")] = False,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Solve a game and write its strategy table."""
    from rehydrate.terminal import reports
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.budget import Budget
    from rehydrate_solvers.request import Request
    from rehydrate_solvers.solve import Job
    from rehydrate_solvers.support.atomic_write import CannotWrite, check_writable
    from rehydrate_solvers.tables.cache import cache_path

    options = (method.lower(), target, seconds, iterations, seed, after, lock, line_only)
    job, console = Job(Request(dealt(game, deal), *options), Budget(seconds)), new_console()
    if out is None:
        # A partial or locked solve must not take the place of the game's own table.
        variation = repr((job.root.history(), lock and Path(os.path.realpath(lock)))).encode()
        tag = f"-{hashlib.sha256(variation).hexdigest()[:8]}" if job.request.after or lock else ""
        out = cache_path(job.request.game, tag + "-line" * line_only)
        try:
            check_writable(out)
        except CannotWrite as error:
            mend = "Give --out FILE, or set REHYDRATE_CACHE to another folder."
            raise RehydrateError(f"{error.problem} {mend}") from None
    report = reports.SolveReport(console, job)
    with contextlib.ExitStack() as bar:

        def tell(proved: "StrategyTable") -> None:
            bar.close()  # or it would be drawn over the news
            report.print_proved(proved)
            job.budget.on_progress = bar.enter_context(progress_bar())

        if not as_json:
            report.print_start()
            job.on_proved = tell
        job.budget.on_progress = bar.enter_context(progress_bar())
        table = job.run(out, resume)
    if as_json:
        print_json(reports.solve_json(job, table))
    else:
        report.print_end(table, reports.play_options(game, table, job.written))
    if job.budget.interrupted:
        raise typer.Exit(INTERRUPTED)


def verify(
    path: Annotated[Path, typer.Argument(help="A table, a census, or a folder of results.")],
    quick: Annotated[bool, typer.Option("--quick", help="Skip long proofs, and say so.")] = False,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Recompute what a table or a census claims. Exit 1 if a claim is false."""
    from rehydrate.terminal import reports
    from rehydrate.verification import verify_path

    found: dict[str, list[dict[str, Any]]] = {"tables": [], "files": []}
    for finding in verify_path(path, quick, IMPORTED):
        report = reports.verify_json(*finding)
        found["files" if finding.table is None else "tables"].append(report)
        if not as_json:
            reports.print_verify(new_console(), report)
    ok = all(report["ok"] for kind in found.values() for report in kind)
    if as_json:
        print_json({"ok": ok} | found)
    if not ok:
        raise typer.Exit(FALSE_CLAIM)


def export(
    source: Annotated[str, typer.Argument(help="A table's file, or a game.")],
    out: Annotated[Path, typer.Option(help="A .csv, .parquet, .json, .efg or .graphml file.")],
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Write a table's rows, or a game's tree, for other programs."""
    from rehydrate.api import exporting

    exporting.export(source, out, progress=True)
    if as_json:
        print_json({"source": source, "out": str(out)})
    else:
        print(printable(f"Wrote {out}"))


COMMANDS = (solve, verify, export)
