"""Publishing a folder of notebooks. See docs/publishing.md."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rehydrate.extras import require
from rehydrate.site import CELL_SECONDS
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.support.plugins import Parcel

NEEDS = ("nbclient", "ipykernel", "latex2mathml", "linkify_it", "mdit_py_plugins")


class PublishedPage(NamedTuple):
    notebook: str  # its path within the folder
    page: str  # its path within the site
    title: str
    answer: str
    plots: int
    seconds: float


class Publication(NamedTuple):
    index_page: Path
    pages: list[PublishedPage]
    warnings: list[str]  # of links and pictures that were left out


@names_wrong_types
def publish(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    cell_seconds: int = CELL_SECONDS,
    jobs: int | None = None,
    modules: Sequence[str] = (),
    progress: bool = False,
) -> Publication:
    """Run every notebook in a folder, and write a static site. A failure leaves the old site.

    Args:
        folder: holds the notebooks, in sub-folders too. They are not changed.
        out: the site's folder: a new or empty one, or a site that this function wrote.
        cell_seconds: the most time for one cell.
        jobs: how many notebooks run at once. Default: one for each core.
        modules: imported by each kernel before its first cell, to register your own games.
        progress: show a progress bar on stderr.
    """
    for module in NEEDS:
        require(module, extra="notebooks")
    from rehydrate.site.contents import Site
    from rehydrate.site.folder import site_folder
    from rehydrate.site.running import Runner
    from rehydrate.site.sources import read_folder

    check_whole("cell_seconds", cell_seconds, least=1, optional=False)
    check_whole("jobs", jobs, least=1)
    folder, out = Path(folder).expanduser(), Path(out).expanduser()
    parcels = [Parcel.of(name) for name in ([modules] if isinstance(modules, str) else modules)]
    site = Site(folder, read_folder(folder))
    runner = Runner(folder, cell_seconds, jobs or thread_count(), parcels)
    with site_folder(out, folder, site.fixed_names(), site.likely_size()) as place:
        with progress_bar(progress) as show:
            budget = Budget(on_progress=show)
            with budget.noting_interrupts():
                seconds = runner.run(site.sources, budget)
        articles = site.write(place.add)
        place.install()
    pages = [
        PublishedPage(one.name, one.page, one.title_text, one.answer_text, len(one.plots), took)
        for one, took in zip(articles, seconds, strict=True)
    ]
    return Publication(out / "index.html", pages, site.targets.warnings)
