"""Two-player positions between rounds, and where each lies in a layer of values.

Sets of cards are bit masks, with the ace as bit 0. Only the merged order of the two hands matters,
so both are pushed down until no rank is missing from both: that is their *ladder*. Swapping seats
negates a value, so a ladder puts the greater mask first.

A layer holds the positions with one number of cards in each hand. It has a row for each ladder,
and a column for each set of prizes and each lead. Under `margin` the only lead is 0.
"""

import dataclasses
import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rehydrate_games.gops import Gops
from rehydrate_solvers.tables.rows import Array

RANKS = 13
WHOLE_SUIT = (1 << RANKS) - 1
HOLDS = np.arange(1 << RANKS)[:, None] >> np.arange(RANKS) & 1
SIZES, POINTS = HOLDS.sum(axis=1), HOLDS @ np.arange(1, RANKS + 1)  # of each set


class Start(NamedTuple):
    """A position to solve from. Cards are their values, from 1 to 13."""

    hands: tuple[tuple[int, ...], ...]
    prizes: tuple[int, ...]  # any upturned one among them
    known: int  # this many prizes come first, as listed, and the rest are shuffled
    lead: int  # player 0's
    for_margin: bool

    @classmethod
    def of(cls, position: Gops) -> "Start":
        upturned = (position.upturned,) if position.upturned else ()
        prizes, settings = upturned + position.prizes, position.settings
        known = len(prizes if settings.deal else upturned)
        lead = position.scores[0] - position.scores[1]
        return cls(position.hands, prizes, known, lead, settings.returns == "margin")

    def next_prize(self, cards: int) -> int | None:
        """The prize that is turned up when each hand has this many cards, if that is known."""
        gone = len(self.prizes) - cards
        return self.prizes[gone] if gone < self.known else None

    def prize_sets(self, cards: int) -> Array:
        """The sets of prizes that can be left by then, sorted."""
        if self.next_prize(cards):
            return np.array([value_mask(self.prizes[-cards:])])
        others = WHOLE_SUIT ^ value_mask(self.prizes[self.known :])
        return np.flatnonzero((cards == SIZES) & (np.arange(1 << RANKS) & others == 0))


def value_mask(values: Sequence[int]) -> int:
    return sum(1 << value - 1 for value in values)


def ladders_of(mine: Array, theirs: Array) -> tuple[Array, Array]:
    """The ladder of each pair of hands, and -1 where it swaps their seats.

    >>> ladder, sign = ladders_of(np.array(0b00101), np.array(0b10100))
    >>> f"{ladder >> RANKS:03b} {ladder & WHOLE_SUIT:03b}", int(sign)
    ('110 011', -1)
    """
    mine, theirs = mine.astype(np.int16), theirs.astype(np.int16)
    for rank in reversed(range(RANKS - 1)):
        gap = ~(mine | theirs) >> rank & 1
        above = gap * (-1 << rank)
        mine = mine - ((mine & above) >> 1)
        theirs = theirs - ((theirs & above) >> 1)
    ladders = np.maximum(mine, theirs).astype(np.int32) << RANKS | np.minimum(mine, theirs)
    return ladders, np.where(mine < theirs, np.int8(-1), np.int8(1))


class Bids(NamedTuple):
    """What each pair of bids does to each of some ladders."""

    shape: Array  # how many different bids each player has
    ladders: Array
    sign: Array
    outcome: Array  # 1 if the first player takes the prize, -1 if the second does


def bids_of(ladders: Array, cards: int) -> Bids:
    mine, theirs = ladders >> RANKS, ladders & WHOLE_SUIT
    rows, heights = _choices(mine, theirs, cards)
    columns, widths = _choices(theirs, mine, cards)
    left = np.broadcast_arrays(
        (mine[:, None] ^ rows)[:, :, None], (theirs[:, None] ^ columns)[:, None, :]
    )
    outcome = np.sign(rows[:, :, None] - columns[:, None, :]).astype(np.int8)
    return Bids(np.stack([heights, widths], axis=1), *ladders_of(*left), outcome)


def _choices(hands: Array, others: Array, cards: int) -> tuple[Array, Array]:
    """Each hand's cards as bits, the different ones first, and how many those are.

    Neighbours in a ladder that only one player holds are the same bid.
    """
    alone = hands & ~others
    different = hands & ~(alone & alone << 1)
    order = np.argsort(-HOLDS[hands] - HOLDS[different], axis=1, kind="stable")[:, :cards]
    return (1 << order).astype(np.int32), SIZES[different]


@dataclasses.dataclass(frozen=True)
class Layer:
    """Which position each row and column stands for."""

    cards: int
    ladders: Array  # sorted
    prizes: Array  # sorted
    reach: Array  # each set of prizes has the leads from -reach to reach

    @classmethod
    def of(cls, start: Start, cards: int, ladders: Array) -> "Layer":
        prizes = start.prize_sets(cards)
        left = POINTS[prizes]
        reach = np.minimum(left + 1, abs(start.lead) + sum(start.prizes) - left)
        return cls(cards, ladders, prizes, reach * (not start.for_margin))

    @functools.cached_property
    def level(self) -> Array:
        """The column of each set of prizes with no lead."""
        return np.asarray(np.cumsum(2 * self.reach + 1) - self.reach - 1)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ladders), int(np.sum(2 * self.reach + 1))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def rows(self, ladders: Array) -> Array:
        return np.searchsorted(self.ladders, ladders)

    def columns(self, prizes: Array, leads: Array) -> Array:
        """A lead that the prizes left cannot overturn counts as the least such lead."""
        index = np.searchsorted(self.prizes, prizes)
        return np.asarray(self.level[index] + np.clip(leads, -self.reach[index], self.reach[index]))

    def contents(self) -> tuple[Array, Array]:
        """The prizes and the lead of each column."""
        index = np.repeat(np.arange(len(self.prizes)), 2 * self.reach + 1)
        return self.prizes[index], np.arange(len(index)) - self.level[index]

    def holds(self, ladders: Array, prizes: Array, leads: Array) -> bool:
        if not (np.isin(ladders, self.ladders).all() and np.isin(prizes, self.prizes).all()):
            return False
        reach = self.reach[np.searchsorted(self.prizes, prizes)]
        return bool(np.all((np.abs(leads) <= reach) | (reach > POINTS[prizes])))


def layers_from(start: Start, most_positions: float = math.inf) -> list[Layer]:
    """The layers that play can reach, from 0 cards up. Empty if they hold too many positions."""
    ladders = ladders_of(*(np.array([value_mask(hand)]) for hand in start.hands))[0]
    layers: list[Layer] = []
    for cards in reversed(range(len(start.prizes) + 1)):
        layers.insert(0, Layer.of(start, cards, ladders))
        if sum(layer.size for layer in layers) > most_positions:
            return []
        ladders = np.unique(bids_of(ladders, cards).ladders)
    return layers


class Rounds(NamedTuple):
    """The matrix games of any one ladder in a layer: one for each column and upturned prize."""

    source: Array  # [seats swapped, outcome + 1, game]: the column of the layer below
    gain: Array  # what taking the prize adds to the return at once
    target: Array  # the game's own column


def rounds_of(start: Start, layer: Layer, below: Layer) -> Rounds:
    prizes, leads = layer.contents()
    known = start.next_prize(layer.cards)
    # Games that follow each other are alike, and so need about as many pivots.
    ranks, target = np.nonzero(HOLDS[prizes & (value_mask([known]) if known else WHOLE_SUIT)].T)
    after = leads[target] + np.outer([-1, 0, 1], ranks + 1)
    source = below.columns(prizes[target] ^ 1 << ranks, np.stack([after, -after]))
    gain = (ranks + 1.0) * start.for_margin
    return Rounds(source.astype(np.uint32), gain, target.copy())
