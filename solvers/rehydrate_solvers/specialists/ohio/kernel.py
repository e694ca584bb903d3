"""Ohio for two: can the player to move gain a given margin from here on?

Alpha-beta with a null window, in the fail-soft form, so a search returns a bound on the margin.
At a lead that margin depends on nothing but the two hands, and a table keeps its bounds.
A hand is a set of bits: 0 is the Ohio, and 1 to 10 are the numbers.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.support.jit import kernel

Ints = NDArray[np.int64]
Bounds = NDArray[np.int16]

helper = numba.njit(inline="always")

BEYOND = 1000  # any margin
UNFINISHED = 2 * BEYOND

# The table is indexed by the leader's hand, the other hand, and one of these. It holds how far
# each bound has come in from BEYOND, so that a table of zeros knows nothing.
LOWER, UPPER = range(2)

# Columns of the stack. ALLOWED is the set of cards that may follow, or LEAD.
# UNTRIED is the set of moves left, with a pass in bit 0 and the cards above it.
MOVER, OTHER, ALLOWED, POT, NEED, UNTRIED, BEST, FRAME_SIZE = range(8)
LEAD, PASS = -1, -1
STACK_SHAPE = (48, FRAME_SIZE)  # 22 cards, and at most one pass for each
TOP_MOVE = np.array([moves.bit_length() - 2 for moves in range(1 << 12)], np.int8)

# Entries of the status array, which lets a search pause and go on.
DEPTH, POSITIONS, OHIO_WORTH, AFTER_LED_OHIO, STATUS_SIZE = range(5)


@helper
def known_bound(frame: Ints, table: Bounds, costs: Ints) -> int:
    """A bound that settles the frame's question without a search, or UNFINISHED."""
    mover, other, need = frame[MOVER], frame[OTHER], frame[NEED]
    if frame[ALLOWED] != LEAD:
        after_a_pass = table[other, mover, UPPER] - BEYOND - frame[POT]
        return int(after_a_pass) if after_a_pass >= need else UNFINISHED
    if mover == 0 or other == 0:
        return int(costs[other] - costs[mover])
    low, high = table[mover, other, LOWER] - BEYOND, BEYOND - table[mover, other, UPPER]
    return int(low if low >= need else high if high < need else UNFINISHED)


@helper
def play_next_move(frame: Ints, child: Ints, status: Ints) -> None:
    """High numbers come first, then the Ohio, then a pass. Other orders search many times more."""
    card = np.int64(TOP_MOVE[frame[UNTRIED]])
    frame[UNTRIED] ^= 1 << card + 1
    child[MOVER], child[OTHER], child[NEED] = frame[OTHER], frame[MOVER], 1 - frame[NEED]
    if card == PASS:
        child[ALLOWED], child[POT] = LEAD, 0
        child[NEED] -= frame[POT]
        return
    child[OTHER] ^= 1 << card
    if card:
        child[ALLOWED], child[POT] = (1 << card) - 1, frame[POT] + card
    else:
        child[ALLOWED] = status[AFTER_LED_OHIO] if frame[ALLOWED] == LEAD else frame[ALLOWED]
        child[POT] = frame[POT] + status[OHIO_WORTH]


@kernel
def bound(stack: Ints, table: Bounds, costs: Ints, status: Ints, positions: int) -> int:
    """A lower bound on the margin if the first frame's NEED can be met, or else an upper one.

    `costs` has what each hand loses if the game ends. Returns UNFINISHED after `positions` more
    positions; the same call then carries on.
    """
    depth = status[DEPTH]
    for _ in range(positions):
        status[POSITIONS] += 1
        frame = stack[depth]
        answer: int = known_bound(frame, table, costs)
        frame[UNTRIED] = (frame[MOVER] & frame[ALLOWED]) << 1 | (frame[ALLOWED] != LEAD)
        frame[BEST] = -BEYOND
        while answer != UNFINISHED:
            if depth == 0:
                return answer
            passed = frame[ALLOWED] == LEAD
            depth -= 1
            frame = stack[depth]
            answer = frame[BEST] = max(frame[BEST], -answer - passed * frame[POT])
            if answer < frame[NEED] and frame[UNTRIED]:
                break
            if frame[ALLOWED] == LEAD and answer >= frame[NEED]:
                table[frame[MOVER], frame[OTHER], LOWER] = BEYOND + answer
            elif frame[ALLOWED] == LEAD:
                table[frame[MOVER], frame[OTHER], UPPER] = BEYOND - answer
        depth += 1
        play_next_move(frame, stack[depth], status)
    status[DEPTH] = depth
    return UNFINISHED
