"""A review in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table

from rehydrate.session.review import Judgement
from rehydrate.session.session import Session
from rehydrate.terminal.screen import signed, with_cards
from rehydrate.text import printable
from rehydrate_games.registry import short_name


def show_review(console: Console, session: Session, judgements: list[Judgement]) -> None:
    console.print(printable(short_name(session.game)), style="bold", soft_wrap=True)
    if not judgements:
        console.print("No move in this record was a person's free choice.")
        return
    shared = len(session.people) > 1
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in ("", *["Player"] * shared, "Move", "Value", "Cost", "Better", "Status"):
        table.add_column(title, justify="right" if title in ("", "Value", "Cost") else "left")
    for number, (player, played, best, cost) in enumerate(judgements, start=1):
        table.add_row(
            str(number),
            *[str(player)] * shared,
            with_cards(played.label),
            signed(played.value and round(played.value, 3)),
            "?" if cost is None else f"{cost:.3g}" if cost else "",
            with_cards(best.label if cost != 0 and best != played else ""),
            played.status,
        )
    console.print(table, "")
    for seat, name in session.people.items():
        costs = [judgement.cost for judgement in judgements if judgement.player == seat]
        line = f"{name or f'Player {seat}'}: {costs.count(0)} of {len(costs)} moves cost nothing."
        if total := sum(filter(None, costs)):
            line += f" The rest cost {total:.3g} in all."
        if None in costs:
            line += f" {costs.count(None)} could not be valued."
        if session.state.is_terminal():
            line += f" The result was {signed(session.state.returns()[seat])}."
        console.print(printable(line))
    if any(judgement.played.status == "estimated" for judgement in judgements):
        console.print("An estimated cost is the bot's opinion, not a proof.", style="dim")
