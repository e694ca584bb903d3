"""Obstacle Race, one card further from the end: every pair of hands, at every total at once.

A layer is a flat array with one row for each pair of hands. A row has one byte for each total:
the margin that the player to move gains from there on. Playing a card shifts a row by the card's
value, so a move is a subtraction and a maximum of whole rows, which compile to vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.support.jit import cached_njit

Bytes = NDArray[np.int8]
Ints = NDArray[np.int64]

index = np.uint64  # an unsigned index spares numba its test for negative ones

# A row runs from four queens below 0 to an ace above the highest total. Shifts read a little way
# into the rows on either side, but only for totals that play cannot reach or that are reset.
ZERO, PAST_THE_TOP, ROW = 12, 133, 144  # places in a row
BARRED = -80  # the points for an illegal move: below any margin, yet safe from overflow
NOT_HELD = -1
FINISHED, UNFINISHED = 0, -1


@cached_njit(nogil=True, _nrt=False, error_model="numpy")
def fill_layer(
    layer: Bytes,
    later: Bytes,
    first: Ints,
    second: Ints,
    steps: Ints,
    points: Bytes,
    filled: Ints,
    rows: int,
) -> int:
    """Fill `layer` from `later`, the layer one move on. Each has a spare row at both ends.

    Rows are in order of player 0's hand a and then player 1's hand b. An action leads to row
    `first[a, action] + second[b, action]` of `later`, unless either is NOT_HELD. It adds
    `steps[action]` to the total and scores `points[action, place]`.

    `filled[0]` counts the rows done. Returns UNFINISHED after about `rows` more; the same call
    then carries on.
    """
    pause_at = filled[0] + rows
    for a in range(filled[0] // len(second), len(first)):
        if filled[0] >= pause_at:
            return UNFINISHED
        for b in range(len(second)):
            filled[0] += 1
            row = index(filled[0] * ROW)
            for place in range(index(ROW)):
                layer[row + place] = BARRED
            for action in range(len(steps)):
                if first[a, action] == NOT_HELD or second[b, action] == NOT_HELD:
                    continue
                child = index((1 + first[a, action] + second[b, action]) * ROW + steps[action])
                for place in range(index(ROW)):
                    margin = np.int8(points[action, place] - later[child + place])
                    layer[row + place] = max(layer[row + place], margin)
            after_reset = layer[row + index(ZERO)]
            for place in range(index(PAST_THE_TOP), index(ROW)):
                layer[row + place] = after_reset
    return FINISHED
