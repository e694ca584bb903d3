"""Progress on stderr: a bar in a terminal, and a line now and then in a log."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

import rich.progress

from rehydrate.terminal.screen import new_console
from rehydrate_solvers.budget import Progress

REDRAW_SECONDS, LOG_SECONDS = 0.1, 5.0


@contextlib.contextmanager
def progress_bar(shown: bool = True) -> Iterator[Callable[[Progress], None] | None]:
    console = new_console(stderr=True)
    if not shown:
        yield None
    elif not console.is_terminal:
        yield _at_most_every(LOG_SECONDS, _log)
    else:
        columns = (
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(bar_width=12),
            rich.progress.TimeElapsedColumn(),
            rich.progress.TextColumn("{task.fields[detail]}", markup=False),
        )
        with rich.progress.Progress(*columns, console=console, transient=True) as bar:
            task = bar.add_task("Starting", total=None, detail="", visible=False)

            def draw(now: Progress) -> None:
                # `update` cannot take a total away again, and a full bar would stop the clock.
                bar.tasks[0].total = now.total and now.total * 1.001
                fields = {"description": now.stage, "detail": now.detail}
                bar.update(task, completed=now.done, visible=True, **fields)  # type: ignore[arg-type]

            yield _at_most_every(REDRAW_SECONDS, draw, or_new_stage=True)


def _at_most_every(
    seconds: float, show: Callable[[Progress], None], or_new_stage: bool = False
) -> Callable[[Progress], None]:
    shown_at, stage = time.monotonic(), ""

    def throttled(now: Progress) -> None:
        nonlocal shown_at, stage
        if time.monotonic() - shown_at >= seconds or (or_new_stage and now.stage != stage):
            shown_at, stage = time.monotonic(), now.stage
            show(now)

    return throttled


def _log(now: Progress) -> None:
    share = f" {now.done / now.total:.0%}" if now.total else ""
    print(f"{now.stage}{share}: {now.detail}".removesuffix(": "), file=sys.stderr, flush=True)
