"""What `arena`, `exploit` and `census` tell a person, and the same as JSON."""

import collections
import dataclasses
import itertools
import math
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table

from rehydrate.experiments.census import Census
from rehydrate.terminal.screen import signed
from rehydrate.text import printable
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import game_string, load_game, short_name
from rehydrate_solvers.arena.exploit import Exploit, Exploitation
from rehydrate_solvers.arena.ratings import standing
from rehydrate_solvers.arena.tournament import Outcome
from rehydrate_solvers.solve import KNOWN_CARDS

MOST_BARS, LONGEST_BAR = 16, 30


def arena_json(outcome: Outcome) -> dict[str, Any]:
    bots = [
        standing._asdict()
        | {"rating": rating.points, "rating_margin": rating.margin}
        | {"seconds_per_move": pace.seconds, "simulations_per_move": pace.simulations}
        | {"by_seat": [dict(zip(("mean", "low", "high"), s[1:], strict=True)) for s in seats]}
        | {"table_share": share}
        for standing, rating, pace, seats, share in zip(
            outcome.standings,
            outcome.ratings,
            outcome.paces,
            outcome.by_seat,
            outcome.table_shares,
            strict=True,
        )
    ]
    return {"games": outcome.games, "bots": bots, "fault": outcome.fault}


def print_arena(console: Console, outcome: Outcome) -> None:
    bots = sorted(arena_json(outcome)["bots"], key=lambda bot: -bot["mean"])
    columns = {
        "Mean return": [f"{bot['mean']:+.3f}" for bot in bots],
        "95% interval": [_interval(bot["low"], bot["high"]) for bot in bots],
        "Rating": [_rating(bot["rating"], bot["rating_margin"]) for bot in bots if bots[2:]],
        "ms a move": [f"{1000 * bot['seconds_per_move']:,.1f}" for bot in bots],
    }
    table = Table(box=None, pad_edge=False)
    table.add_column("Bot", overflow="fold")
    for title in filter(columns.get, columns):
        table.add_column(title, justify="right", no_wrap=True)
    for bot, *cells in zip(bots, *filter(None, columns.values()), strict=True):
        table.add_row(printable(bot["name"]), *cells)
    console.print(table)
    console.print(f"{outcome.games:,} games, with seats rotated on the same deals.")
    for bot in bots:
        if simulations := bot["simulations_per_move"]:
            console.print(printable(f"{bot['name']} ran {simulations:,.1f} simulations a move."))
        if (share := bot["table_share"]) is not None:
            rest = "" if share == 1 else " The others were those of `best`."
            console.print(
                printable(f"{share:.1%} of the moves of {bot['name']} came from it.{rest}")
            )
    console.print("", _by_seat(bots))


def _by_seat(bots: list[dict[str, Any]]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Bot", overflow="fold")
    for title in ("Seat", "Mean return", "95% interval"):
        table.add_column(title, justify="right", no_wrap=True)
    for bot in bots:
        for seat, own in enumerate(bot["by_seat"]):
            figures = f"{own['mean']:+.3f}", _interval(own["low"], own["high"])
            table.add_row("" if seat else printable(bot["name"]), str(seat), *figures)
    return table


def _interval(low: float | None, high: float | None) -> str:
    return "needs two deals" if low is None else f"{low:+.3f} to {high:+.3f}"


def _rating(points: float, margin: float | None) -> str:
    return f"{round(points):+d}" + ("" if margin is None else f" ± {margin:3.0f}")


def exploit_json(job: Exploit, found: Exploitation) -> dict[str, Any]:
    about = {"game": game_string(load_game(job.game)), "bot": job.bot, "seed": job.seed}
    extras: dict[str, Any] = {"budget": dataclasses.asdict(found.budget)}
    extras["lower_bound"] = found.lower_bound
    extras |= {"safety": job.safety, "risk": found.risk, "out": found.out and str(found.out)}
    extras["responses"] = [tried._asdict() for tried in found.responses]
    extras["leaks"] = [leak._asdict() for leak in found.leaks]
    return about | found._asdict() | extras


def print_exploit(console: Console, job: Exploit, found: Exploitation) -> None:
    game, (seconds, simulations) = load_game(job.game), dataclasses.astuple(found.budget)
    if found.by_seat is not None:
        seats = (f"{_tidy(gain)} as player {seat}" for seat, gain in enumerate(found.by_seat))
        facts = [("Exploitability", _tidy(found.lower_bound)), ("By seat", ", ".join(seats))]
    else:
        bound = f"at least {found.lower_bound:.3f}, with 97.5% confidence"
        facts = [
            ("Exploitability", bound if found.lower_bound else "none found, which proves nothing"),
        ]
    for name, mean, low, high in found.responses if job.safety or not found.by_seat else ():
        interval = "" if found.by_seat else f" (95%: {_interval(low, high)})"
        facts.append(("Gain", f"{mean:+.3f}{interval} by {name}"))
    if found.risk is not None and (job.safety is not None or found.out):
        facts.append(("Risk", f"{_tidy(found.risk)} to a player who knows the response"))
    for place, leak in enumerate(found.leaks):
        facts.append(("" if place else "It loses most by", f"{leak.cost:.3g} a game: {leak.words}"))
    budget = f"{simulations:,} simulations" if simulations else f"{seconds:g} s"
    facts += [
        ("Status", f"{found.status}: {found.method}"),
        ("Budget", f"{budget} a move, where the bot searches"),
    ]
    if isinstance(game, CardGame) and game.has_secret_deal:
        facts.append(("Note", KNOWN_CARDS))
    _print_facts(console, f"{job.bot} in {short_name(game)}", facts)
    if found.out:
        console.print(printable(f"Wrote {found.out}"), soft_wrap=True)


def _tidy(gain: float) -> str:
    """Rounding leaves a trace of a gain from a strategy that gives none."""
    return f"{round(gain, 12):.4g}"


def census_json(taken: Census) -> dict[str, Any]:
    values = [row.value for row in taken.rows]
    _, mean, low, high = standing("", values) if values else (None,) * 4
    return {
        "game": game_string(taken.game),
        "deals": len(values),
        "finished": len(values) == taken.deals,
        "mean": mean,
        "low": low,
        "high": high,
        "statuses": collections.Counter(row.status for row in taken.rows),
        "out": taken.path and str(taken.path),
        "fault": taken.fault,
    }


def print_census(console: Console, taken: Census) -> None:
    report = census_json(taken)
    interval = _interval(report["low"], report["high"])
    facts = [
        ("Deals", ", ".join(f"{count:,} {status}" for status, count in report["statuses"].items())),
        ("Mean value", f"{report['mean']:+.3f} for player 0 (95%: {interval})"),
    ]
    if taken.game.hidden_cards:
        facts.append(("Note", "Each value is the one that `solve` gives for that `deal`."))
    _print_facts(console, taken.game.short_name, facts)
    console.print("", _histogram([row.value for row in taken.rows]), "")
    console.print(printable(f"Wrote {taken.path}"), soft_wrap=True)
    if not report["finished"]:
        console.print("Stopped early. To carry on, repeat the command with --resume.")


def _histogram(values: list[float]) -> Table:
    bars = [(signed(value), count) for value, count in sorted(collections.Counter(values).items())]
    if len(bars) > MOST_BARS:
        counts, edges = np.histogram(values, MOST_BARS // 2)
        spans = [f"{low:+.3g} to {high:+.3g}" for low, high in itertools.pairwise(edges)]
        bars = list(zip(spans, counts.tolist(), strict=True))
    table, most = Table(box=None, pad_edge=False), max(count for _, count in bars)
    for title in ("Value", "Deals"):
        table.add_column(title, justify="right")
    for label, count in bars:
        table.add_row(label, f"{count:,}", "█" * math.ceil(LONGEST_BAR * count / most))
    return table


def _print_facts(console: Console, title: str, facts: list[tuple[str, str]]) -> None:
    grid = Table.grid(padding=(0, 2))
    for name, text in facts:
        grid.add_row(name, printable(text))
    console.print(printable(title), style="bold", soft_wrap=True)
    console.print(grid)
