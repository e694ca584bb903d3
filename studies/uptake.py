"""Uptake's rules of thumb against perfect play and each other, and its smaller grids.

Name the parts to run: perfect, duels, grids. The first two read results/census-uptake.parquet.
"""

import collections
import functools
import itertools
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import rehydrate
from rehydrate import analysis
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.uptake import Uptake, rays
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.census import counter
from rehydrate_solvers.specialists import exact_search
from working import on_every_core
from writing import write_csv

DEALS_AGAINST_PERFECT = 100
DEALS_BY_GRID = {(2, 3): 1000, (3, 3): 1000, (3, 4): 1000, (3, 5): 1000, (4, 4): 1000, (4, 5): 400}

Row = dict[str, Any]


class Capture(NamedTuple):
    victim: int  # its rank
    escapes: bool  # the mover could be taken where it stands
    exposed: bool  # the mover could be taken where it lands


# Each rule takes the capture that it ranks highest, and draws lots between equals.
RULES: dict[str, Callable[[Capture], Any]] = {
    "random": lambda move: 0,
    "greed": lambda move: move.victim,
    "safety": lambda move: (move.escapes - move.exposed, -move.victim),
}


def capture(position: Uptake, action: int) -> Capture:
    settings, grid = position.settings, position.grid
    mover, victim = position.touches(action)

    def attacked(cell: int) -> bool:
        in_line = (grid[other] for ray in rays(settings.rows, settings.cols)[cell] for other in ray)
        return any(card and card.suit != mover.suit and card.rank < mover.rank for card in in_line)

    return Capture(victim.rank, *map(attacked, divmod(action, settings.cells)))


def by_rule(rule: str, position: Uptake, rng: random.Random) -> int:
    return max(position.moves(), key=lambda a: (RULES[rule](capture(position, a)), rng.random()))


def games_against_perfect(deal: Row) -> list[Row]:
    """Each rule takes the side that can force a win."""
    game = rehydrate.load_game(f"uptake(deal={deal['deal']})")
    search, budget, seat = exact_search(game), Budget(), int(deal["value"] < 0)
    root, rows = bare(game.new_initial_state()), []
    if seat == 1:  # the census has found a best first move already
        root = root.child(next(a for a in root.moves() if root.label(a) == deal["best_move"]))
    for rule in RULES:
        position, rng, moves, slip = root, random.Random(deal["number"]), 0, None
        while not position.is_terminal():
            if position.player != seat:
                position = position.child(search.best_action(position, budget))
                continue
            position, moves = position.child(by_rule(rule, position, rng)), moves + 1
            if slip is None and (search.value(position, budget) < 0) != seat:
                slip = moves
        result = {"value": abs(deal["value"]), "result": position.returns()[seat], "slip": slip}
        rows.append({"number": deal["number"], "rule": rule, "seat": seat} | result)
    return rows


def perfect() -> Iterator[Row]:
    deals = analysis.read_result("census-uptake").head(DEALS_AGAINST_PERFECT).to_dict("records")
    for rows in on_every_core(functools.partial(_player_of, deals), len(deals), "Playing deals"):
        yield from rows


def _player_of(deals: list[Row]) -> Callable[[int], list[Row]]:
    return lambda number: games_against_perfect(deals[number])


def duels() -> Iterator[Row]:
    """A column `A v B` has the points of hearts, playing by rule A, against rule B."""
    for deal in analysis.read_result("census-uptake").itertuples():
        root = bare(rehydrate.load_game(f"uptake(deal={deal.deal})").new_initial_state())
        row = {"number": deal.number}
        for rules in itertools.product(RULES, repeat=2):
            position, rng = root, random.Random(deal.number)
            while not position.is_terminal():
                position = position.child(by_rule(rules[position.player], position, rng))
            row[" v ".join(rules)] = int(position.returns()[0])
        yield row


def grids() -> Iterator[Row]:
    for (rows, cols), deals in DEALS_BY_GRID.items():
        set_up = functools.partial(
            counter, rehydrate.load_game(f"uptake(rows={rows},cols={cols})"), 0
        )
        values = collections.Counter(c.value for c in on_every_core(set_up, deals, "Solving deals"))
        for value, count in sorted(values.items()):
            yield {"grid": f"{rows}x{cols}", "value": value, "deals": count}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (perfect, duels, grids)}
    for name in sys.argv[1:] or parts:
        write_csv(f"uptake-{name}", parts[name]())
