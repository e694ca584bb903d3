"""Uptake on bitboards, for the claim "this player wins with a card of rank k or more".

The player who makes that claim is side 0 and the other is side 1, whatever their suits.
Card `2 * (rank - 2) + side` is one bit of a set of cards, and `bar` is side 0's card of rank k.
The board is ten such sets, one for each line: rows are lines 0-4 and columns are lines 5-9.
"""

import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.support.jit import helper, highest, lowest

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


def laid_out(places: dict[int, tuple[int, int]]) -> Ints:
    """The board with each card in its row and column, both counted from 0."""
    board = np.zeros(BOARD_SHAPE, np.int64)
    for card, (row, column) in places.items():
        for kind, line in ((ROW, row), (COLUMN, 5 + column)):
            board[kind, card] = line
            board[LINE_CARDS, line] |= 1 << card
    return board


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
def settle(board: Ints, cards: int, bar: int, blocking: int) -> tuple[int, int]:
    """The answer if it is plain to see, or else UNFINISHED, and the cards that still matter."""
    top0, top1 = highest(cards & SIDE_0), highest(cards & ~SIDE_0)
    if top0 < bar:
        return FALSE, cards
    in_play = cards_in_play(board, cards)
    frozen, exposed = cards ^ in_play, 0
    for side in range(2):
        exposed |= in_play & HIGHER[index(lowest(in_play & SIDE_0 << side | 1 << 23))]
    if highest(cards & ~exposed & SIDE_0) >= max(bar, top1):
        return TRUE, cards
    if highest(cards & ~exposed & ~SIDE_0) > top0 + 1:
        return FALSE, cards
    if blocking:
        return UNFINISHED, cards
    # A frozen card matters only as the top card at the end.
    return UNFINISHED, cards ^ frozen & (1 << max(highest(frozen) & ~1, bar)) - 1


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
