"""For gops.py: the exact exploitability of a strategy that bids by estimated values.

Each matrix game is solved with the estimates. Best responses to its two mixes are then paid with
what best responses get in the layer below, so the top layer has those of the whole game.
"""

import numpy as np

from rehydrate_solvers.specialists.gops.kernel import (
    CELLS,
    LABELS,
    LANES,
    SIDE,
    best_responses,
    every,
    lane_of,
    optimise,
    set_up,
    with_lane,
)
from rehydrate_solvers.specialists.gops.positions import bids_of, rounds_of
from rehydrate_solvers.support.jit import kernel
from rehydrate_solvers.support.vectors import scratch


@kernel
def respond(shape, child, sign, outcome, source, target, below, totals):
    """As `solve_ladders`. `below` is [ladder, column, the estimate and the two bounds]."""
    guess, low, high = (
        scratch(every(0.0), CELLS),
        scratch(every(0.0), CELLS),
        scratch(every(0.0), CELLS),
    )
    tableau, labels = scratch(every(0.0), CELLS), scratch(every(0.0), LABELS)
    for ladder in range(len(shape)):
        rows, columns = shape[ladder, 0], shape[ladder, 1]
        for first in range(0, len(target), LANES):
            for i in range(rows):
                for j in range(columns):
                    seat, cell = sign[ladder, i, j], i * SIDE + j
                    swapped, values = int(seat < 0), below[child[ladder, i, j]]
                    a = b = c = every(0.0)
                    for lane in range(LANES):
                        game = min(first + lane, len(target) - 1)
                        place = source[swapped, outcome[ladder, i, j] + 1, game]
                        a = with_lane(a, seat * values[place, 0], lane)
                        b = with_lane(b, seat * values[place, 1 + swapped], lane)
                        c = with_lane(c, seat * values[place, 2 - swapped], lane)
                    guess[cell], low[cell], high[cell] = a, b, c
            set_up(tableau, labels, guess, rows, columns, every(-1.0), every(1.0))
            optimise(tableau, labels, rows, columns, every(0.0), every(0.0) < every(1.0))
            lower = best_responses(low, tableau, labels, rows, columns)[0]
            upper = best_responses(high, tableau, labels, rows, columns)[1]
            for lane in range(min(LANES, len(target) - first)):
                totals[ladder, target[first + lane], 0] += lane_of(lower, lane)
                totals[ladder, target[first + lane], 1] += lane_of(upper, lane)


def exploitability(exact, estimates, exact_from):
    """`estimates(layer)` gives a layer's values. Hands of `exact_from` cards are played exactly."""
    bounds = np.repeat(exact.values[exact_from][..., None], 2, axis=-1)
    for cards in range(exact_from + 1, len(exact.start.prizes) + 1):
        layer, below = exact.layers[cards], exact.layers[cards - 1]
        bids, (source, _, target) = (
            bids_of(layer.ladders, cards),
            rounds_of(exact.start, layer, below),
        )
        later, bounds = np.dstack([estimates(below), bounds]), np.zeros((*layer.shape, 2))
        children, source = below.rows(bids.ladders), np.ascontiguousarray(source)
        respond(bids.shape, children, bids.sign, bids.outcome, source, target, later, bounds)
        bounds /= len(target) // layer.shape[1]
    lower, upper = bounds[0, 0]
    return (upper - lower) / 2
