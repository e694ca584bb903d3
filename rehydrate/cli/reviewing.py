"""The commands that study a person's records."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rehydrate.cli.options import Import, Json, print_json
from rehydrate.cli.playing import ThinkSeconds
from rehydrate.terminal.screen import new_console
from rehydrate_games.registry import short_name

Records = Annotated[
    list[Path], typer.Argument(help="Games that `play` or the browser saved, or their folder.")
]
Seat = Annotated[int | None, typer.Option(help="The person's seat in every record.")]
Name = Annotated[str | None, typer.Option(help="The person's name in the records.")]


def review(
    record: Records,
    seat: Seat = None,
    name: Name = None,
    table: Annotated[Path | None, typer.Option(help="A table to judge the moves by.")] = None,
    think_seconds: ThinkSeconds = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Show what each of your moves in a saved game cost, or your costliest habits in many."""
    from rehydrate.session.person import load_records, of_one_person, replayed
    from rehydrate.session.review import Judgement, costliest_habits, decisions, judge
    from rehydrate.terminal.progress import progress_bar
    from rehydrate.terminal.review import show_habits, show_review
    from rehydrate_solvers.budget import Budget
    from rehydrate_solvers.tables.table import load_table

    loaded, records = None if table is None else load_table(table), load_records(record)
    is_one = len(record) == 1 and not record[0].is_dir()
    if not (is_one and seat is None and name is None):
        records = of_one_person(records, seat, name)
    reviews, reports, budget = dict[str, list[Judgement]](), list[dict[str, Any]](), Budget()
    with progress_bar() as budget.on_progress, budget.noting_interrupts():
        for path, session in zip(records, replayed(records, loaded, think_seconds), strict=True):
            made, judgements = decisions(session), reviews.setdefault(str(path), [])
            for done, decision in enumerate(made):
                if budget.interrupted:
                    break
                detail = f"move {done + 1} of {len(made)}"
                budget.report("Reviewing", len(reports) + done / len(made), len(records), detail)
                judgements.append(judge(session, decision))
            returns, moves = list(session.record().returns), [j.as_json() for j in judgements]
            reports.append(
                {"game": short_name(session.game), "returns": returns or None, "moves": moves}
            )
            if budget.interrupted:
                break
    if as_json:
        many = {"records": dict(zip(reviews, reports, strict=True))}
        habits = [habit._asdict() for habit in costliest_habits(reviews)]
        print_json((reports[0] if is_one else many) | {"habits": habits})
    elif is_one:
        show_review(new_console(), session, judgements)
    else:
        show_habits(new_console(), reviews)
    if budget.interrupted:
        raise KeyboardInterrupt


def model(
    record: Records,
    out: Annotated[Path, typer.Option(help="Save the model here, as a table.")],
    seat: Seat = None,
    name: Name = None,
    as_json: Json = False,
    modules: Import = None,
) -> None:
    """Fit a strategy to one person's play, for `exploit` to answer."""
    from rehydrate.api.modelling import model as fit
    from rehydrate.terminal.review import show_model

    table = fit(record, seat=seat, name=name, out=out, progress=True)
    if as_json:
        print_json({"game": short_name(table.game), "out": str(out)} | table.header.evidence)
    else:
        show_model(new_console(), table, out)


COMMANDS = (review, model)
