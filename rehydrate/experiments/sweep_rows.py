"""A sweep's table: a flat row for each setting, with 95% intervals."""

from collections.abc import Sequence
from typing import Any

from rehydrate.experiments.sweep_settings import Setting
from rehydrate_games.registry import short_name
from rehydrate_solvers.arena.ratings import standing
from rehydrate_solvers.support.intervals import wilson
from rehydrate_solvers.support.spiel import has_a_value
from rehydrate_solvers.sweep.worker import Findings

Row = dict[str, Any]
Interval = tuple[float | None, ...]  # the figure, and its lowest and highest
UNKNOWN = (None,) * 3


def rows_of(settings: Sequence[Setting], findings: dict[int, Findings]) -> list[Row]:
    """A setting with under two games has no row yet."""
    seats = max(setting.game.num_players() for setting in settings)
    ready = sorted(number for number, found in findings.items() if found.games[1:])
    return [_row(settings[number], findings[number], seats) for number in ready]


def interval_in(row: Row, name: str) -> Any:
    """The figure and its two ends, or None."""
    return None if row.get(name) is None else (row[name], row[f"{name}_low"], row[f"{name}_high"])


def returns_in(row: Row) -> list[Any]:
    return [interval_in(row, f"return_{seat}") for seat in range(row["seats"])]


def _row(setting: Setting, found: Findings, seats: int) -> Row:
    games, proof = found.games, found.proof
    row = {"setting": setting.label, "game": short_name(setting.game)}
    row |= {f"parameter_{name}": value for name, value in setting.changes.items()}
    about = {
        "seats": setting.game.num_players(),
        "status": proof.status if proof else "estimated",
        "method": proof and proof.method,
        "exploitability": proof and proof.exploitability,
        "played_by": found.played_by,
        "games": len(games),
        "solved_deals": found.solved_deals,
    }
    figures = {f"return_{seat}": _return(setting, found, seat) for seat in range(seats)} | {
        "draws": _share([game.drawn for game in games]),
        "turns": standing("", [game.turns for game in games])[1:],
        "cut_off": _share([game.cut_off for game in games]),
    }
    for name, interval in figures.items():
        about |= zip((name, f"{name}_low", f"{name}_high"), interval, strict=True)
    return row | about


def _return(setting: Setting, found: Findings, seat: int) -> Interval:
    game, proof = setting.game, found.proof
    if seat >= game.num_players():
        return UNKNOWN
    if proof is None:
        limits = (game.min_utility(), game.max_utility())
        return standing("", [tally.returns[seat] for tally in found.games], limits)[1:]
    # No player can gain more than NashConv, so the game's value is that near.
    doubt = game.num_players() * proof.exploitability
    doubt *= proof.status == "bounded" and has_a_value(game)
    return proof.values[seat], proof.values[seat] - doubt, proof.values[seat] + doubt


def _share(events: Sequence[bool | None]) -> Interval:
    if None in events:
        return UNKNOWN
    share = sum(map(bool, events)) / len(events)
    low, high = wilson(share, len(events))
    return share, min(low, share), max(high, share)  # rounding may leave it just outside
