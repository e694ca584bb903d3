"""The matrix game of one round: player 0's return for each pair of bids, looked up or estimated."""

import math
from collections.abc import Sequence

import numpy as np

from rehydrate_solvers.specialists.gops.fit import Fit
from rehydrate_solvers.specialists.gops.positions import HOLDS, Start, ladders_of, value_mask
from rehydrate_solvers.specialists.gops.solution import Solution
from rehydrate_solvers.tables.rows import Array

# Fitted to the solved games of 10 and 11 cards.
PRICE_SCALE = 0.9
MARGIN_SPREAD = 0.6  # of the root of the sum of the squares of the prizes


class Round:
    """Where each pair of bids leads, from a start whose first prize is turned up."""

    def __init__(self, start: Start) -> None:
        first, second = (np.array(hand) for hand in start.hands)
        self.hands = np.broadcast_arrays(
            (value_mask(start.hands[0]) ^ 1 << first - 1)[:, None],
            (value_mask(start.hands[1]) ^ 1 << second - 1)[None, :],
        )
        self.leads = start.lead + start.prizes[0] * np.sign(first[:, None] - second)
        self.prizes = start.prizes[1:]

    def payoffs(self, solution: Solution | None) -> Array | None:
        """None unless the solution has every position that can follow."""
        if solution is None:
            return None
        (ladders, sign), prizes = ladders_of(*self.hands), np.array(value_mask(self.prizes))
        later = solution.find(len(self.prizes), ladders, prizes, sign * self.leads)
        return None if later is None else sign * later + self.leads * solution.start.for_margin

    def fitted(self, fit: Fit) -> Array | None:
        (ladders, sign), prizes = ladders_of(*self.hands), np.array(value_mask(self.prizes))
        later = fit.find(len(self.prizes), ladders, prizes, sign * self.leads)
        return None if later is None else sign * later

    def estimated_margins(self) -> Array:
        return np.asarray(self.leads + _advantage(self.hands, self.prizes))

    def estimated_wins(self, margins: Array) -> Array:
        wins = _wins(margins, self.prizes)
        return np.where(np.abs(self.leads) > sum(self.prizes), np.sign(self.leads), wins)


def estimated_value(start: Start) -> float:
    margin = start.lead + _advantage(
        [np.array(value_mask(hand)) for hand in start.hands], start.prizes
    )
    return float(margin if start.for_margin else _wins(margin, start.prizes))


def _wins(margins: Array, prizes: tuple[int, ...]) -> Array:
    """Takes the final margin to be normally distributed about the expected one."""
    return np.asarray(np.vectorize(math.erf)(margins / (MARGIN_SPREAD * math.hypot(*prizes))))


def _advantage(hands: Sequence[Array], prizes: tuple[int, ...]) -> Array:
    """An estimate of the points by which the first hand outscores the second.

    If bids were paid in points, they would be spread evenly from 0 to twice the prize, as in any
    all-pay auction. A card is priced at the bid that has the same place among all those bids as
    the card has in the two hands.
    """
    mine, theirs = (HOLDS[hand] for hand in hands)
    held = mine + theirs
    places = (np.cumsum(held, axis=-1) - held / 2) / (2 * len(prizes))
    bids = 2.0 * np.array([0, *sorted(prizes)])
    share_below = np.minimum(bids[:, None] / bids[1:], 1).mean(axis=1)
    prices = PRICE_SCALE * np.interp(places, share_below, bids)
    return np.asarray(np.sum(prices * (mine - theirs), axis=-1))
