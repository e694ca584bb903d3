"""The commands `notebook` and `publish`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rehydrate.cli.options import IMPORTED, Game, Import, Json, print_json
from rehydrate.site import CELL_SECONDS
from rehydrate.text import printable


def notebook(
    game: Game,
    out: Annotated[Path | None, typer.Option(help="A new file. Default: GAME.ipynb.")] = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Write a notebook that analyses a game."""
    from rehydrate.starter import write_notebook
    from rehydrate.terminal.progress import progress_bar
    from rehydrate_solvers.budget import Budget

    with progress_bar() as show:
        path, summary = write_notebook(game, out, IMPORTED, Budget(on_progress=show))
    if as_json:
        print_json({"notebook": str(path), "summary": summary})
        return
    print(printable(f"Wrote {path}. {summary}"))
    print("Run it in `jupyter lab`, or run its folder with `rehydrate publish FOLDER --out SITE`.")


def publish(
    folder: Annotated[Path, typer.Argument(help="Holds the notebooks, in sub-folders too.")],
    out: Annotated[Path, typer.Option(help="The site's folder: new, empty, or an earlier site.")],
    cell_seconds: Annotated[int, typer.Option(help="The most time for one cell.")] = CELL_SECONDS,
    jobs: Annotated[
        int | None, typer.Option(help="Notebooks to run at once. Default: one for each core.")
    ] = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Run a folder of notebooks, and write them as a static site."""
    from rehydrate.api.publishing import publish as publish_site

    site = publish_site(
        folder, out, cell_seconds=cell_seconds, jobs=jobs, modules=IMPORTED, progress=True
    )
    for warning in site.warnings:
        print(printable(f"Warning: {warning}"), file=sys.stderr)
    if as_json:
        pages = [page._asdict() for page in site.pages]
        print_json({"index": str(site.index_page), "pages": pages, "warnings": site.warnings})
        return
    for page in site.pages:
        print(printable(f"{page.seconds:5.0f} s  {page.page}: {page.title}"))
    count = len(site.pages)
    print(printable(f"Published {count} notebook{'s' * (count > 1)}. Open {site.index_page}"))


COMMANDS = (notebook, publish)
