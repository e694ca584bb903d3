"""Uptake on bitboards: prove or refute "this player wins with a card of rank k or more".

The player who makes that claim is side 0 and the other is side 1, whatever their suits.
Card `2 * (rank - 2) + side` is one bit of a set of cards, and `bar` is side 0's card of rank k.
The board is ten such sets, one for each line: rows are lines 0-4 and columns are lines 5-9.

A claim is true or false, so the search needs no window and a stored answer is final."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.support.jit import count, helper, highest, kernel, lowest

Ints = NDArray[np.int64]

index = np.uint64  # an unsigned index spares numba its test for negative ones

FALSE, TRUE, UNFINISHED = 0, 1, -1
SIDE_0 = 0x555555
# For each card, the enemy cards that could take it, and those that it could take.
LOWER = np.array([SIDE_0 << 1 - card % 2 & (1 << (card & ~1)) - 1 for card in range(24)])
HIGHER = np.array([SIDE_0 << 1 - card % 2 & -4 << (card & ~1) for card in range(24)])

# A key is the board as a number of 25 digits in base 25, split over two words.
LOW_DIGIT = np.array([25**cell if cell < 13 else 0 for cell in range(25)])
HIGH_DIGIT = np.array([25 ** (cell - 13) if cell >= 13 else 0 for cell in range(25)])
SCATTER = np.array([pow(7, 5 * digit + 11, 16777213) << 3 for digit in range(25)])

# Rows of the board array. These are indexed by card,
ROW, COLUMN, NEIGHBOURS, DIGIT, AS_VICTIM = range(5)
LINE_CARDS, LINE_SUM, LINE_PLACE = range(5, 8)  # and these by line.
BOARD_SHAPE = (8, 24)

# Columns of the stack. A frame's moves follow them.
CARDS, TURN, KEY_LOW, KEY_HIGH, FIRST_POSITION = range(5)
MOVES_LEFT, PLAYED, KILLER, LEFT_ROW, LEFT_COLUMN, MOVES = range(5, 11)
STACK_SHAPE = (24, 128)

# Entries of the status array, which lets a search pause and go on.
DEPTH, POSITIONS, BAR, BLOCKING, STUCK_ENDS, STATUS_SIZE = range(6)


@helper
def place(board: Ints, card: int, row: int, column: int) -> None:
    """Taken cards stay in their lines, where the set of live cards masks them out."""
    for line in (board[ROW, index(card)], board[COLUMN, index(card)], row, column):
        board[LINE_CARDS, index(line)] ^= 1 << card
    board[ROW, index(card)], board[COLUMN, index(card)] = row, column


@helper
def cards_in_play(board: Ints, cards: int) -> int:
    """The cards that a chain of shared lines links to some capture. The rest are frozen for good.

    Also fills in each card's neighbours: the other cards in its row and column.
    """
    rest, linked = cards, 0
    while rest:
        card = index(lowest(rest))
        rest &= rest - 1
        row, column = index(board[ROW, card]), index(board[COLUMN, card])
        neighbours = (board[LINE_CARDS, row] ^ board[LINE_CARDS, column]) & cards
        board[NEIGHBOURS, card] = neighbours
        linked |= neighbours & (LOWER[card] | HIGHER[card])
    joined = linked
    while joined:
        rest, joined = cards & ~linked, 0
        while rest:
            joined |= rest & -rest if board[NEIGHBOURS, index(lowest(rest))] & linked else 0
            rest &= rest - 1
        linked |= joined
    return linked


@helper
def canonical_key(board: Ints, cards: int, bar: int, turn: int, blocking: int) -> tuple[int, int]:
    """Two words that are equal only for positions in which the claim has the same answer.

    Ranks matter only against enemy ranks and the bar, so a run of one side's ranks becomes one
    level. Without blocking, rows and columns are also sorted, and perhaps swapped. The words
    spell out the whole board that results: they are no hash, and cannot collide.
    """
    for line in range(10):
        board[LINE_SUM, line] = line % 5  # breaks ties in the sort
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
        digit = 2 * level + side + 1
        board[DIGIT, index(card)] = digit
        board[LINE_SUM, index(board[ROW, index(card)])] += SCATTER[index(digit)]
        board[LINE_SUM, index(board[COLUMN, index(card)])] += SCATTER[index(digit)]
    lean = 0
    for line in range(5):
        lean += (board[LINE_SUM, line] >> 3) ** 2 - (board[LINE_SUM, line + 5] >> 3) ** 2
    row_step = 5 if lean > 0 or blocking else 1
    for line in range(5):
        row = column = 0
        for other in range(5):
            row += board[LINE_SUM, other] > board[LINE_SUM, line]
            column += board[LINE_SUM, other + 5] > board[LINE_SUM, line + 5]
        board[LINE_PLACE, line] = (line if blocking else row) * row_step
        board[LINE_PLACE, line + 5] = (line if blocking else column) * (6 - row_step)
    rest, low, high = cards, 0, 0
    while rest:
        card = index(lowest(rest))
        rest &= rest - 1
        row, column = board[ROW, card], board[COLUMN, card]
        cell = index(board[LINE_PLACE, index(row)] + board[LINE_PLACE, index(column)])
        low += board[DIGIT, card] * LOW_DIGIT[cell]
        high += board[DIGIT, card] * HIGH_DIGIT[cell]
    return low, (high * 13 + levels_below_bar) * 2 + turn


# The table has buckets of four entries, one cache line. An entry is the two words of a key, with
# the answer under the first and three bits of cost under the second. Threads share the table
# without locks, so the second word is masked by the first: a half-written entry then fits no key
# (Hyatt and Mann, 2002).


@helper
def scrambled(word: int) -> int:
    word *= 0x2545F4914F6CDD1D
    return (word ^ word >> 32) * 0x1E3779B97F4A7C15


@helper
def locate(table: Ints, low: int, high: int) -> tuple[Any, int, int]:
    """A key's bucket, and its two words as they are stored."""
    second = (high << 3 ^ scrambled(low)) & ~7
    return index(scrambled(second) >> 36 & len(table) - 1), low << 1, second


@helper
def recall(table: Ints, low: int, high: int) -> int:
    bucket, first, second = locate(table, low, high)
    answer = UNFINISHED
    for slot in range(0, 8, 2):
        stored = table[bucket, slot]
        found = (stored & ~1 == first) & (table[bucket, slot + 1] & ~7 == second)
        answer = stored & 1 if found else answer
    return answer


@helper
def remember(table: Ints, low: int, high: int, answer: int, positions: int) -> None:
    """Store an answer in place of the one that was cheapest to find."""
    bucket, first, second = locate(table, low, high)
    cheapest = 64
    for slot in range(0, 8, 2):
        cheapest = min(cheapest, (table[bucket, slot + 1] & 7) << 3 | slot)
    table[bucket, index(cheapest & 7)] = first | answer
    table[bucket, index((cheapest & 7) + 1)] = second | min(7, 1 + highest(positions) // 2)


@helper
def is_blocked(board: Ints, card: int, victim: int) -> bool:
    # Along one line, row + column grows with each step.
    source = board[ROW, card] + board[COLUMN, card]
    target = board[ROW, victim] + board[COLUMN, victim]
    rest = board[NEIGHBOURS, card] & board[NEIGHBOURS, victim]
    while rest:
        other = board[ROW, lowest(rest)] + board[COLUMN, lowest(rest)]
        if min(source, target) < other < max(source, target):
            return True
        rest &= rest - 1
    return False


# The priorities favour moves that leave the opponent few replies. That makes for smaller proofs
# than favouring the moves likeliest to win. They order the search, and cannot change a value.

KILLER_PRIORITY = 30  # for the move that last won at the same depth


@helper
def victim_priority(cards: int, victim: int, neighbours: int, bar: int) -> int:
    lower, higher = LOWER[index(victim)], HIGHER[index(victim)]
    could_win = 5 * (victim >= bar) + 10 * (cards >> victim & SIDE_0 == 1)
    return int(
        40 * count(neighbours & higher)
        + 35 * (neighbours & higher != 0)
        - 28 * count(neighbours & lower)
        + 16 * count(cards & higher)
        - 12 * count(cards & lower)
        + 5 * count(neighbours)
        + could_win * (victim & 1 == 0)
    )


@helper
def leaving_priority(card: int, neighbours: int, bar: int) -> int:
    attackers, prey = neighbours & LOWER[index(card)], neighbours & HIGHER[index(card)]
    escape = 45 * count(attackers) + 80 * (attackers != 0)
    return int(escape - 15 * count(prey) - 10 * (card >= bar) - card)


@helper
def landing_priority(card: int, neighbours: int, bar: int) -> int:
    attackers, prey = neighbours & LOWER[index(card)], neighbours & HIGHER[index(card)]
    danger = 60 + 10 * (card >= bar) + 20 * (neighbours & LOWER[index(card ^ 1)] != 0)
    risk = 15 * count(attackers) + danger * (attackers != 0)
    return int(10 * count(prey) + 10 * (prey != 0) - risk)


@helper
def pack_move(priority: int, card: int, victim: int) -> int:
    return priority << 10 | card << 5 | victim


@helper
def unpack_move(move: int) -> tuple[int, int]:
    return move >> 5 & 31, move & 31


@helper
def list_moves(board: Ints, cards: int, turn: int, bar: int, blocking: int, frame: Ints) -> int:
    """Write the moves of `turn` into the frame, and count them."""
    rest = cards & SIDE_0 << 1 - turn
    while rest:
        victim = lowest(rest)
        rest &= rest - 1
        neighbours = board[NEIGHBOURS, index(victim)]
        board[AS_VICTIM, index(victim)] = victim_priority(cards, victim, neighbours, bar)
    rest, end = cards & SIDE_0 << turn, np.int64(MOVES)
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        leaving = leaving_priority(card, board[NEIGHBOURS, index(card)], bar)
        victims = board[NEIGHBOURS, index(card)] & HIGHER[index(card)]
        while victims:
            victim = lowest(victims)
            victims &= victims - 1
            if blocking and is_blocked(board, card, victim):
                continue
            priority = leaving + board[AS_VICTIM, index(victim)]
            priority += landing_priority(card, board[NEIGHBOURS, index(victim)], bar)
            priority += KILLER_PRIORITY * (card << 5 | victim == frame[KILLER])
            frame[index(end)] = pack_move(priority, card, victim)
            end += 1
    return int(end - MOVES)


@helper
def take_best_move(frame: Ints) -> int:
    """Most positions need only one move, so picking beats sorting."""
    frame[MOVES_LEFT] -= 1
    last = index(MOVES + frame[MOVES_LEFT])
    best = frame[last]
    for slot in range(index(MOVES), last):
        best, frame[slot] = max(best, frame[slot]), min(best, frame[slot])
    return int(best)


@helper
def open_frame(board: Ints, table: Ints, status: Ints, frame: Ints, cards: int, turn: int) -> int:
    """The answer if it needs no search. Otherwise UNFINISHED, with the frame ready to search.

    `turn` is the side that did not move last, which may yet be skipped.
    """
    bar, blocking = status[BAR], status[BLOCKING]
    top0, top1 = highest(cards & SIDE_0), highest(cards & ~SIDE_0)
    if top0 < bar:
        return FALSE
    in_play = cards_in_play(board, cards)
    frozen, exposed = cards ^ in_play, 0
    for side in range(2):
        exposed |= in_play & HIGHER[index(lowest(in_play & SIDE_0 << side | 1 << 23))]
    if highest(cards & ~exposed & SIDE_0) >= max(bar, top1):
        return TRUE
    if highest(cards & ~exposed & ~SIDE_0) > top0 + 1:
        return FALSE
    if not blocking:
        # A frozen card matters only as the top card at the end.
        cards ^= frozen & (1 << max(highest(frozen) & ~1, bar)) - 1
    low, high = canonical_key(board, cards, bar, turn, blocking)
    answer: int = recall(table, low, high)
    if answer != UNFINISHED:
        return answer
    for skips in range(1 if status[STUCK_ENDS] else 2):
        frame[MOVES_LEFT] = list_moves(board, cards, turn ^ skips, bar, blocking, frame)
        if frame[MOVES_LEFT]:
            frame[CARDS], frame[TURN], frame[KEY_LOW], frame[KEY_HIGH] = (
                cards,
                turn ^ skips,
                low,
                high,
            )
            frame[FIRST_POSITION] = status[POSITIONS]
            return UNFINISHED
    return int(top0 > top1 or (top0 + 1 == top1 and turn == 1))


@kernel
def first_moves(board: Ints, frame: Ints, status: Ints) -> int:
    """List the moves of the frame's position without searching them, and count them."""
    cards_in_play(board, frame[CARDS])
    return int(list_moves(board, frame[CARDS], frame[TURN], status[BAR], status[BLOCKING], frame))


@kernel
def prove(board: Ints, stack: Ints, table: Ints, status: Ints, positions: int) -> int:
    """Search the position whose cards and turn are in frame `status[DEPTH]` of the stack.

    Returns UNFINISHED after `positions` more positions; the same call then carries on.
    """
    depth = status[DEPTH]
    cards, turn = stack[depth, CARDS], stack[depth, TURN]
    for _ in range(positions):
        status[POSITIONS] += 1
        frame = stack[index(depth)]
        answer: int = open_frame(board, table, status, frame, cards, turn)
        while answer != UNFINISHED:
            if depth == 0:
                return answer
            depth -= 1
            frame = stack[index(depth)]
            place(board, unpack_move(frame[PLAYED])[0], frame[LEFT_ROW], frame[LEFT_COLUMN])
            mover_won = answer != frame[TURN]
            if mover_won:
                frame[KILLER] = frame[PLAYED] & 1023
            elif frame[MOVES_LEFT]:
                break
            budget = status[POSITIONS] - frame[FIRST_POSITION]
            remember(table, frame[KEY_LOW], frame[KEY_HIGH], answer, budget)
        frame[PLAYED] = take_best_move(frame)
        card, victim = unpack_move(frame[PLAYED])
        frame[LEFT_ROW], frame[LEFT_COLUMN] = board[ROW, index(card)], board[COLUMN, index(card)]
        place(board, card, board[ROW, index(victim)], board[COLUMN, index(victim)])
        cards, turn = frame[CARDS] ^ 1 << victim, 1 - frame[TURN]
        depth += 1
    status[DEPTH], stack[depth, CARDS], stack[depth, TURN] = depth, cards, turn
    return UNFINISHED
