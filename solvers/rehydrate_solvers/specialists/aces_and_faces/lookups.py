"""The tables that the kernel reads. They follow from the rules, and take no search to build.

Cards that fit in a square of 4 by 4 stay apart when rows and columns are counted modulo 4. So
the kernel folds every grid onto those 16 *spots*, which have 16 lines: 4 rows and 4 columns
(straight), and 4 wrapped diagonals each way (slant). Until the edges settle, the square may still
have several *corners*, and a slant counts only while one of those makes it a true diagonal.

A set of lines is a word with a byte for each. A line's byte holds the *qualities* that all its
cards share: bit t for a trait t that is set, and bit 4 + t for one that is clear.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rehydrate_games.aces_and_faces import SIDE, SPAN, cells_within
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.search.compiled import Ints
from rehydrate_solvers.specialists.aces_and_faces.symmetry import IMAGES, least_shapes

CELLS, CARDS, SPOTS = range(SPAN * SPAN), range(16), range(16)


class Lookups(NamedTuple):
    spot: Ints  # by cell
    reach: Ints  # by cell: the other cells that can share a square with it
    near: Ints  # by cell: those that touch it
    corners: Ints  # by cell: the top rows, and from bit 4 the left columns, of squares around it
    slants: Ints  # by set of corners: the slants that count
    lines: Ints  # by spot: its straight lines and its slants, with 1 in each one's byte
    safe: Ints  # by set of qualities: the cards that have none of them
    images: Ints  # by symmetry and cell of the square
    shapes: Ints  # see `least_shapes`
    last_spots: Ints  # by set of four spots: for each line, four bits for those that are on it
    last_cards: Ints  # by set of four cards: for each quality, four bits for those that have it
    endings: Ints  # see `endings`


def qualities(card: int) -> int:
    return card | (card ^ 15) << 4


def lines_at(row: int, column: int) -> tuple[int, int, int, int]:
    return row % 4, 4 + column % 4, 8 + (row - column) % 4, 12 + (row + column) % 4


@functools.cache
def lookups() -> Lookups:
    places = [divmod(cell, SPAN) for cell in CELLS]
    lines = [lines_at(*divmod(spot, SIDE)) for spot in SPOTS]
    return Lookups(
        spot=_words(SIDE * (row % SIDE) + column % SIDE for row, column in places),
        reach=_words(mask_of(cells_within(SIDE - 1, cell)) for cell in CELLS),
        near=_words(mask_of(cells_within(1, cell)) for cell in CELLS),
        corners=_words(_starts(row) | _starts(column) << 4 for row, column in places),
        slants=_words(map(_slants, range(256))),
        lines=np.array(
            [
                [mask_of(8 * (line % 8) for line in pair) for pair in (at[:2], at[2:])]
                for at in lines
            ]
        ),
        safe=_words(mask_of(c for c in CARDS if not qualities(c) & some) for some in range(256)),
        images=np.array(IMAGES),
        shapes=least_shapes(),
        last_spots=_by_set_of_four([mask_of(4 * line for line in at) for at in lines]),
        last_cards=_by_set_of_four(
            [mask_of(4 * q for q in range(8) if qualities(card) >> q & 1) for card in CARDS]
        ),
        endings=endings(),
    )


def endings() -> Ints:
    """Every way to play the last four cards, side by side in the bits of a few words.

    A *goal* is a line and a quality that can still make four alike. With four cards left it is
    `16 * spots + cards`: which of the four spots it lacks, and which of the four cards suit it.
    Its entry marks each order of play in which a card would complete it, so the entries of all
    goals can be joined by OR.

    Bit `16 * card 1 + 3 * spot 1 + card 2` of a word names the first three choices, and word
    `1 + 2 * spot 2 + card 3` the next two, each counted among those left. Part 0 marks a card 3
    that wins at once. Parts 1 and 2 mark a card 4 that does, one for each spot 3. Word 0 of
    part 0 marks a card 2 that wins, and at bit `16 * card 1 + 12` a card 1.
    """
    orders = np.array(list(itertools.permutations(range(4))))
    by_spots, by_cards = np.divmod(np.arange(len(orders) ** 2), len(orders))
    spots, cards = orders[by_spots], orders[by_cards]
    bit = 1 << 16 * cards[:, 0] + 3 * spots[:, 0] + by_cards % 6 // 2
    word = 1 + by_spots % 6 // 2 * 2 + by_cards % 2
    table = np.zeros((3, 256, 8), np.int64)
    lacking, suiting = np.divmod(np.arange(256)[:, None], 16)
    is_alive = np.ones((256, len(bit)), bool)
    for turn in range(4):
        suits = suiting >> cards[:, turn] & 1 == 1
        goal, play = np.nonzero(is_alive & suits & np.isin(lacking, (1, 2, 4, 8)))
        part = 1 + by_spots[play] % 2 if turn == 3 else 0
        at = np.ravel_multi_index((part, goal, word[play] if turn >= 2 else 0), table.shape)
        marks = bit[play] if turn else 1 << 16 * cards[play, 0] + 12
        np.bitwise_or.at(table.reshape(-1), at, marks)
        is_alive &= suits | (lacking >> spots[:, turn] & 1 == 0)
        lacking = lacking & ~(1 << spots[:, turn])
    return table


def _words(numbers: Iterable[int]) -> Ints:
    return np.array(list(numbers), np.uint64).view(np.int64)


def _starts(row: int) -> int:
    return mask_of(start for start in range(SIDE) if start <= row < start + SIDE)


def _slants(corners: int) -> int:
    lines = set()
    for top, left in itertools.product(range(SIDE), repeat=2):
        if corners >> top & corners >> 4 + left & 1:
            lines |= {lines_at(top, left)[2], lines_at(top, left + SIDE - 1)[3]}
    return 255 * mask_of(8 * (line - 8) for line in lines)


def _by_set_of_four(marks: list[int]) -> Ints:
    """For each set of four items, their marks shifted by 0 to 3 and joined."""
    sets = np.array(list(itertools.combinations(range(16), 4)))
    table = np.zeros(1 << 16, np.int64)
    table[(1 << sets).sum(axis=1)] = (_words(marks)[sets] << np.arange(4)).sum(axis=1)
    return table
