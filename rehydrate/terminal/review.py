"""A review, a person's habits and a model of them, in the terminal."""

import shlex
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from rehydrate.session.review import Judgement, costliest_habits
from rehydrate.session.session import Session
from rehydrate.terminal.screen import signed, with_cards
from rehydrate.text import printable
from rehydrate_games.registry import short_name
from rehydrate_solvers.tables.table import StrategyTable

MOST_TRAITS = 10
OPINION = "An estimated cost is the bot's opinion, not a proof."


def show_review(console: Console, session: Session, judgements: list[Judgement]) -> None:
    console.print(printable(short_name(session.game)), style="bold", soft_wrap=True)
    if not judgements:
        console.print("No move in this record was a person's free choice.")
        return
    shared = len(session.people) > 1
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in ("", *["Player"] * shared, "Move", "Value", "Cost", "Better", "Status"):
        table.add_column(title, justify="right" if title in ("", "Value", "Cost") else "left")
    for number, (player, played, best, cost, is_blunder) in enumerate(judgements, start=1):
        table.add_row(
            str(number),
            *[str(player)] * shared,
            with_cards(played.label),
            signed(played.value and round(played.value, 3)),
            "?" if cost is None else f"{cost:.3g}{' blunder' * is_blunder}" if cost else "",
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
        console.print(OPINION, style="dim")


def show_habits(console: Console, reviews: dict[str, list[Judgement]]) -> None:
    judgements = [judgement for review in reviews.values() for judgement in review]
    costs = [judgement.cost for judgement in judgements]
    console.print(
        f"{len(reviews):,} games: {costs.count(0):,} of {len(costs):,} moves cost nothing. "
        f"The rest cost {sum(filter(None, costs)) / len(reviews):.3g} a game."
    )
    table = _table("Habit", ">Times", ">Cost a game", "The worst case")
    for words, times, cost, worst in costliest_habits(reviews):
        table.add_row(
            printable(words), f"{times:,.0f}", f"{cost / len(reviews):.3g}", printable(worst)
        )
    if table.row_count:
        console.print("", table)
    if any(judgement.played.status == "estimated" for judgement in judgements):
        console.print(OPINION, style="dim")


def show_model(console: Console, model: StrategyTable, path: Path) -> None:
    evidence, game = model.header.evidence, short_name(model.game)
    title = f"{evidence['moves']:,} moves in {evidence['games']:,} games of {game}"
    console.print(printable(title), style="bold", soft_wrap=True)
    table, traits = (
        _table("Trait of a move", ">Turns", ">They take it", ">We would"),
        evidence["traits"],
    )
    for trait in traits[:MOST_TRAITS]:
        shares = f"{trait['theirs']:.0%}", f"{trait['ours']:.0%}"
        table.add_row(printable(trait["trait"]), f"{trait['turns']:,}", *shares)
    console.print(table if traits else "No habit stands out from our own strategy in these games.")
    if traits[MOST_TRAITS:]:
        console.print(f"--json lists {len(traits) - MOST_TRAITS} more.")
    if foresight := evidence.get("foresight"):
        console.print(
            f"Fitted without every fifth game, it gives the moves made there a probability of "
            f"{foresight['model']:.1%} on average. Our own strategy gives {foresight['ours']:.1%}."
        )
    command = shlex.join(["rehydrate", "exploit", game, str(path), "--out", "response.safetensors"])
    console.print(printable(f"Wrote {path}. To answer it: {command}"), soft_wrap=True)


def _table(*titles: str) -> Table:
    """A title that begins with > is that of a column of numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in titles:
        table.add_column(
            title.lstrip(">"), justify="right" if ">" in title else "left", overflow="fold"
        )
    return table
