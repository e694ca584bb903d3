"""Uptake on bitboards: prove or refute "this player wins with a card of rank k or more".

The player who makes that claim is side 0 and the other is side 1, whatever their suits.
Card `2 * (rank - 2) + side` is one bit of a card set, and `bar` is the claimant's card of rank k.
Cell `5 * row + column` is one bit of a board, on every size of grid.

A claim is true or false, so the search needs no window and a stored answer is final.
Everything that `prove` calls is in this file, because numba's cache watches no other.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

Ints = NDArray[np.int64]

# No kernel allocates, so reference counting (_nrt) would only cost time.
kernel = numba.njit(cache=True, nogil=True, _nrt=False, error_model="numpy")
inline = numba.njit(inline="always")
index = np.uint64  # an unsigned index spares numba its test for negative ones

FALSE, TRUE, UNFINISHED = 0, 1, -1
CLAIMANT_CARDS = 0x555555
FIRST_COLUMN, FIRST_ROW = 0x108421, 31
LINES = np.array([(FIRST_ROW << c // 5 * 5 | FIRST_COLUMN << c % 5) ^ 1 << c for c in range(25)])
ROW_OF = np.arange(25) // 5
COLUMN_OF = np.arange(25) % 5 + 5  # columns follow the rows in one list of ten lines

# A key is the board as a number of 25 digits in base 25, split over two words.
LOW_DIGIT = np.array([25**cell if cell < 13 else 0 for cell in range(25)])
HIGH_DIGIT = np.array([25 ** (cell - 13) if cell >= 13 else 0 for cell in range(25)])
SCATTER = np.array([pow(7, 5 * digit + 11, 16777213) for digit in range(25)])

# Rows of the scratch array, each indexed by card unless it says otherwise.
CELL, REACH, SWEEP, LOWER, HIGHER, DIGIT, PRIORITY = range(7)
CARD_AT, LINE_SUM, LINE_PLACE = range(7, 10)  # by cell, by line, by line
SCRATCH_SHAPE = (10, 32)

# Columns of the stack. A frame's moves follow them.
CARDS, TURN, KEY_LOW, KEY_HIGH, MOVE_COUNT, NEXT_MOVE, FIRST_POSITION, VACATED, MOVES = range(9)
STACK_SHAPE = (24, 128)

# Entries of the status array, which lets a search pause and go on.
DEPTH, POSITIONS, BAR, BLOCKING, STUCK_ENDS = range(5)

CARD_FEATURES, LANDING_FEATURES = 11, 8
FEATURES = 2 * CARD_FEATURES + LANDING_FEATURES


@intrinsic
def count(typing: Any, bits: Any) -> Any:
    return numba.int64(numba.int64), lambda context, build, _, args: build.ctpop(args[0])


@intrinsic
def lowest(typing: Any, bits: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.cttz(args[0], context.get_constant(numba.boolean, True))

    return numba.int64(numba.int64), emit


@intrinsic
def highest(typing: Any, bits: Any) -> Any:
    """The top set bit, or -1 if there is none."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        zeros = build.ctlz(args[0], context.get_constant(numba.boolean, False))
        return build.sub(context.get_constant(numba.int64, 63), zeros)

    return numba.int64(numba.int64), emit


@inline
def lines_through(board: int) -> int:
    columns = (board | board >> 5 | board >> 10 | board >> 15 | board >> 20) & FIRST_ROW
    rows = (board | board >> 1 | board >> 2 | board >> 3 | board >> 4) & FIRST_COLUMN
    return columns * FIRST_COLUMN | rows * FIRST_ROW


@inline
def fates(scratch: Ints, cards: int) -> tuple[int, int]:
    """The cards that can never be taken, and those of them that can never move either.

    A card can only go where a higher enemy can be, so one pass from the top bounds each card's
    reach. A pass from the bottom then asks whether any lower enemy can line up with it.
    """
    rest, mobile, reach0, reach1, reach1_before = cards, 0, 0, 0, 0
    while rest:
        card = highest(rest)
        rest ^= 1 << card
        side, has_twin = card & 1, cards >> (card ^ 1) & 1
        prey = reach0 if side else reach1_before if has_twin else reach1
        cell = scratch[CELL, index(card)]
        reach, sweep = 1 << cell, LINES[index(cell)]
        mobile |= (sweep & prey != 0) << card
        while sweep & prey & ~reach:
            reach |= sweep & prey
            sweep = lines_through(reach)
        scratch[REACH, index(card)], scratch[SWEEP, index(card)] = reach, sweep
        reach1_before = reach1
        reach0 |= reach & (side - 1)
        reach1 |= reach & -side
    rest, safe, sweep0, sweep1, sweep0_before = cards, 0, 0, 0, 0
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        side, has_twin = card & 1, cards >> (card ^ 1) & 1
        danger = sweep1 if not side else sweep0_before if has_twin else sweep0
        safe |= (scratch[REACH, index(card)] & danger == 0) << card
        sweep0_before = sweep0
        sweep0 |= scratch[SWEEP, index(card)] & (side - 1)
        sweep1 |= scratch[SWEEP, index(card)] & -side
    return safe, safe & ~mobile


@inline
def canonical_key(scratch: Ints, cards: int, bar: int, turn: int, blocking: int) -> tuple[int, int]:
    """Two words that are equal only for positions in which the claim has the same answer.

    Ranks matter only against enemy ranks and the bar, so a run of one side's ranks becomes one
    level. Without blocking, rows and columns are also sorted, and perhaps swapped. The words
    spell out the whole board that results: they are no hash, and cannot collide.
    """
    for line in range(10):
        scratch[LINE_SUM, line] = 0
    rest, level, last_run, levels_below_bar = cards, -1, -1, 0
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        side, has_twin = card & 1, cards >> (card ^ 1) & 1
        below_bar = (side == 0) & (card < bar)
        run = 4 + (card >> 1) if has_twin else side + 2 * below_bar
        level += run != last_run
        last_run = run
        levels_below_bar = level + 1 if below_bar else levels_below_bar
        digit, cell = 2 * level + side + 1, index(scratch[CELL, index(card)])
        scratch[DIGIT, index(card)] = digit
        scratch[LINE_SUM, index(ROW_OF[cell])] += SCATTER[index(digit)]
        scratch[LINE_SUM, index(COLUMN_OF[cell])] += SCATTER[index(digit)]
    lean = 0
    for line in range(5):
        lean += scratch[LINE_SUM, line] ** 2 - scratch[LINE_SUM, line + 5] ** 2
    row_step = 5 if lean > 0 or blocking else 1
    for line in range(5):
        row = column = 0
        for other in range(5):
            row += scratch[LINE_SUM, other] + (other < line) > scratch[LINE_SUM, line]
            column += scratch[LINE_SUM, other + 5] + (other < line) > scratch[LINE_SUM, line + 5]
        scratch[LINE_PLACE, line] = (line if blocking else row) * row_step
        scratch[LINE_PLACE, line + 5] = (line if blocking else column) * (6 - row_step)
    rest, low, high = cards, 0, 0
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        cell = index(scratch[CELL, index(card)])
        place = (
            scratch[LINE_PLACE, index(ROW_OF[cell])] + scratch[LINE_PLACE, index(COLUMN_OF[cell])]
        )
        low += scratch[DIGIT, index(card)] * LOW_DIGIT[index(place)]
        high += scratch[DIGIT, index(card)] * HIGH_DIGIT[index(place)]
    return low, (high * 13 + levels_below_bar) * 2 + turn


# The table has buckets of four entries, one cache line. An entry is the two words of a key,
# with the answer under the first and three bits of effort under the second.


@inline
def bucket_of(table: Ints, low: int, high: int) -> Any:
    mixed = low * 0x2545F4914F6CDD1D + high
    return index((mixed ^ mixed >> 32) * 0x1E3779B97F4A7C15 >> 36 & len(table) - 1)


@inline
def recall(table: Ints, low: int, high: int) -> int:
    bucket, answer = bucket_of(table, low, high), UNFINISHED
    for slot in range(0, 8, 2):
        found = (table[bucket, slot] & ~1 == low << 1) & (table[bucket, slot + 1] & ~7 == high << 3)
        answer = table[bucket, slot] & 1 if found else answer
    return answer


@inline
def remember(table: Ints, low: int, high: int, answer: int, positions: int) -> None:
    """Store an answer in place of the one that was cheapest to find."""
    bucket, cheapest = bucket_of(table, low, high), 64
    for slot in range(0, 8, 2):
        cheapest = min(cheapest, (table[bucket, slot + 1] & 7) << 3 | slot)
    table[bucket, index(cheapest & 7)] = low << 1 | answer
    table[bucket, index((cheapest & 7) + 1)] = high << 3 | min(7, 1 + highest(positions) // 2)


@inline
def survey(scratch: Ints, cards: int, bar: int) -> tuple[int, int]:
    """Fill in each card's lower and higher enemies. Return all cells, and those from the bar up."""
    board0 = board1 = below_bar = 0
    for card in range(0, 24, 2):
        scratch[LOWER, card], scratch[LOWER, card + 1] = board1, board0
        board0 |= (cards >> card & 1) << scratch[CELL, card]
        board1 |= (cards >> card + 1 & 1) << scratch[CELL, card + 1]
        scratch[HIGHER, card], scratch[HIGHER, card + 1] = board1, board0
        below_bar = board0 | board1 if card < bar else below_bar
    for card in range(0, 24, 2):
        scratch[HIGHER, card] ^= board1
        scratch[HIGHER, card + 1] ^= board0
    return board0 | board1, (board0 | board1) ^ below_bar


@inline
def nearest_in_lines(cell: int, board: int) -> int:
    row = LINES[index(cell)] & FIRST_ROW << 5 * ROW_OF[index(cell)]
    nearest = 0
    for line in (row, LINES[index(cell)] ^ row):
        before, after = board & line & (1 << cell) - 1, board & line & -1 << cell
        nearest |= after & -after | (1 << highest(before) if before else 0)
    return int(nearest)


@inline
def card_priority(
    scratch: Ints, cards: int, card: int, board: int, top_cells: int, w: Ints, at: int
) -> int:
    """How much a move gains from having this card as its mover, or as its victim."""
    cell = scratch[CELL, index(card)]
    lines, lower, higher = (
        LINES[index(cell)],
        scratch[LOWER, index(card)],
        scratch[HIGHER, index(card)],
    )
    reaches_bar, attacked = top_cells >> cell & 1, lines & lower != 0
    return int(
        w[at] * count(lines & lower)
        + w[at + 1] * attacked
        + w[at + 2] * count(lines & higher)
        + w[at + 3] * (lines & higher != 0)
        + w[at + 4] * count(lower)
        + w[at + 5] * count(higher)
        + w[at + 6] * reaches_bar
        + w[at + 7] * (reaches_bar & attacked)
        + w[at + 8] * (cards >> card & CLAIMANT_CARDS == 1)
        + w[at + 9] * count(lines & board)
        + w[at + 10] * (lines & higher & top_cells != 0)
    )


@inline
def landing_priority(scratch: Ints, card: int, target: int, top_cells: int, w: Ints) -> int:
    """How much a move gains from where it puts its mover."""
    cell, lines = scratch[CELL, index(card)], LINES[index(target)]
    attackers, prey = lines & scratch[LOWER, index(card)], lines & scratch[HIGHER, index(card)]
    attacked, at = attackers != 0, 2 * CARD_FEATURES
    guarded = lines & scratch[LOWER, index(card ^ 1)] != 0
    return int(
        w[at] * count(attackers)
        + w[at + 1] * attacked
        + w[at + 2] * count(prey)
        + w[at + 3] * (prey != 0)
        + w[at + 4] * (attacked & top_cells >> cell & 1)
        + w[at + 5] * (attacked & guarded)
        + w[at + 6] * (prey & top_cells != 0)
        + w[at + 7] * (attacked & (prey != 0))
    )


@inline
def pack_move(priority: int, card: int, victim: int) -> int:
    return priority << 10 | card << 5 | victim


@inline
def unpack_move(move: int) -> tuple[int, int]:
    return move >> 5 & 31, move & 31


@kernel
def list_moves(
    scratch: Ints, cards: int, turn: int, bar: int, blocking: int, weights: Ints, frame: Ints
) -> int:
    """Write the moves of `turn` into the frame, most promising first, and count them."""
    board, top_cells = survey(scratch, cards, bar)
    w = weights[index(turn), index(count(cards))]
    rest = cards & CLAIMANT_CARDS << 1 - turn
    while rest:
        victim = lowest(rest)
        rest &= rest - 1
        scratch[CARD_AT, index(scratch[CELL, index(victim)])] = victim
        scratch[PRIORITY, index(victim)] = card_priority(
            scratch, cards, victim, board, top_cells, w, CARD_FEATURES
        )
    rest, end = cards & CLAIMANT_CARDS << turn, MOVES
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        cell = scratch[CELL, index(card)]
        targets = nearest_in_lines(cell, board) if blocking else LINES[index(cell)]
        targets &= scratch[HIGHER, index(card)]
        if not targets:
            continue
        leaving = card_priority(scratch, cards, card, board, top_cells, w, 0)
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            victim = scratch[CARD_AT, index(target)]
            landing = landing_priority(scratch, card, target, top_cells, w)
            move = pack_move(leaving + landing + scratch[PRIORITY, index(victim)], card, victim)
            slot = end
            while slot > MOVES and frame[index(slot - 1)] < move:
                frame[index(slot)] = frame[index(slot - 1)]
                slot -= 1
            frame[index(slot)] = move
            end += 1
    return end - MOVES


@inline
def open_frame(
    scratch: Ints, table: Ints, status: Ints, weights: Ints, frame: Ints, cards: int, turn: int
) -> int:
    """The answer if it needs no search. Otherwise UNFINISHED, with the frame ready to search.

    `turn` is the side that did not move last, which may yet be skipped.
    """
    bar, blocking = status[BAR], status[BLOCKING]
    top0, top1 = highest(cards & CLAIMANT_CARDS), highest(cards & ~CLAIMANT_CARDS)
    if top0 < bar:
        return FALSE
    safe, frozen = fates(scratch, cards)
    if highest(safe & CLAIMANT_CARDS) >= max(bar, top1):
        return TRUE
    if highest(safe & ~CLAIMANT_CARDS) > top0 + 1:
        return FALSE
    if not blocking:
        # A frozen card matters only as the top card at the end.
        cards &= ~(frozen & (1 << max(highest(frozen) & ~1, bar)) - 1)
    low, high = canonical_key(scratch, cards, bar, turn, blocking)
    answer: int = recall(table, low, high)
    if answer != UNFINISHED:
        return answer
    mover = turn
    moves = list_moves(scratch, cards, mover, bar, blocking, weights, frame)
    if moves == 0 and not status[STUCK_ENDS]:
        mover = 1 - turn
        moves = list_moves(scratch, cards, mover, bar, blocking, weights, frame)
    if moves == 0:
        return int(top0 > top1 or (top0 + 1 == top1 and turn == 1))
    frame[CARDS], frame[TURN], frame[KEY_LOW], frame[KEY_HIGH] = cards, mover, low, high
    frame[MOVE_COUNT], frame[NEXT_MOVE], frame[FIRST_POSITION] = moves, 0, status[POSITIONS]
    return UNFINISHED


@kernel
def prove(
    scratch: Ints, stack: Ints, table: Ints, status: Ints, weights: Ints, positions: int
) -> int:
    """Search the position whose cards and turn are in frame `status[DEPTH]` of the stack.

    Returns UNFINISHED after `positions` more positions; the same call then carries on.
    """
    depth = status[DEPTH]
    cards, turn = stack[depth, CARDS], stack[depth, TURN]
    for _ in range(positions):
        status[POSITIONS] += 1
        frame = stack[index(depth)]
        answer: int = open_frame(scratch, table, status, weights, frame, cards, turn)
        while answer != UNFINISHED:
            if depth == 0:
                return answer
            depth -= 1
            frame = stack[index(depth)]
            card, _ = unpack_move(frame[index(MOVES + frame[NEXT_MOVE])])
            scratch[CELL, index(card)] = frame[VACATED]
            frame[NEXT_MOVE] += 1
            mover_failed = answer == frame[TURN]
            if mover_failed and frame[NEXT_MOVE] < frame[MOVE_COUNT]:
                break
            effort = status[POSITIONS] - frame[FIRST_POSITION]
            remember(table, frame[KEY_LOW], frame[KEY_HIGH], answer, effort)
        card, victim = unpack_move(frame[index(MOVES + frame[NEXT_MOVE])])
        frame[VACATED] = scratch[CELL, index(card)]
        scratch[CELL, index(card)] = scratch[CELL, index(victim)]
        cards, turn = frame[CARDS] ^ 1 << victim, 1 - frame[TURN]
        depth += 1
    status[DEPTH], stack[depth, CARDS], stack[depth, TURN] = depth, cards, turn
    return UNFINISHED
