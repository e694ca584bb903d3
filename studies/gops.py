"""Gops with 13 cards, for the margin: the first round's matrices, and what matching costs.

Name the parts to run: first_round, matching.
"""

import random
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from rehydrate import analysis
from rehydrate_games.gops import Gops
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.gops import GopsSpecialist
from rehydrate_solvers.specialists.gops.payoffs import Round
from rehydrate_solvers.specialists.gops.positions import Start
from rehydrate_solvers.support import spiel
from working import for_each_number
from writing import write_csv

GAME = "gops(returns=margin)"
BATCHES, GAMES_PER_BATCH = 8, 40
STORED_ROUNDS = 2  # the shipped table answers these, and the next needs seconds of search

Row = dict[str, Any]


def first_round() -> Iterator[Row]:
    """Player 0's margin after each bid, with a column for each of player 1's."""
    table = analysis.shipped_table(GAME)
    start = table.root().position
    for prize in start.prizes:
        payoffs = Round(Start.of(start.child(prize - 1))).payoffs(table.specialist.stored)
        for bid, margins in enumerate(payoffs.round(7) + 0.0, start=1):
            against = {str(other): margin for other, margin in enumerate(margins.tolist(), start=1)}
            yield {"prize": prize, "bid": bid} | against


def play_matching(
    solver: GopsSpecialist, position: Gops, rounds: int, rng: random.Random
) -> tuple[list[float], Gops]:
    """Player 0 matches each prize and player 1 bids optimally. Gives the cost of each match.

    A cost is the value of the position less the value of that bid. The costs of a whole game have
    the same mean as the margin by which it is lost, with far less noise.
    """
    costs = []
    for _ in range(rounds):
        position = spiel.past_chance(position, rng)
        mine, theirs = answers = [solver.answer(position, seat, Budget()) for seat in (0, 1)]
        assert all(answer.status == "exact" for answer in answers)
        match = position.upturned - 1
        costs.append(max(mine.row.values) - mine.row.values[mine.row.actions.index(match)])
        bid = spiel.draw(zip(theirs.row.actions, theirs.row.probabilities, strict=True), rng)
        position = position.joint_child([match, bid])
    return costs, position


def matching_batch(seed: int) -> Row:
    """The mean cost of each round. Later rounds all follow one opening, and share its search."""
    table, rng = analysis.shipped_table(GAME), random.Random(seed)
    solver, start = table.specialist, table.root().position
    openings = [play_matching(solver, start, STORED_ROUNDS, rng) for _ in range(GAMES_PER_BATCH)]
    middle = spiel.past_chance(openings[0][1], rng)
    rounds = len(middle.prizes)  # the last round leaves no choice
    endings = [play_matching(solver, middle, rounds, rng) for _ in range(GAMES_PER_BATCH)]
    costs = np.mean([a + b for (a, _), (b, _) in zip(openings, endings, strict=True)], axis=0)
    return {"batch": seed} | {str(n): round(float(cost), 6) for n, cost in enumerate(costs, 1)}


def matching() -> Iterator[Row]:
    return for_each_number(matching_batch, BATCHES, "Matching the prize")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first_round, matching)}
    for name in sys.argv[1:] or parts:
        write_csv(f"gops-{name}", parts[name]())
