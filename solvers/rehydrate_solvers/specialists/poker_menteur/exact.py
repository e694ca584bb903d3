"""The value of every stage, worked backwards, for decks in which only ranks matter."""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.poker_menteur import PokerMenteurSettings
from rehydrate_solvers.specialists.poker_menteur import kernel
from rehydrate_solvers.specialists.poker_menteur.hands import CHOOSE, Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.stage import Guide
from rehydrate_solvers.tables.rows import Array, starts


class Positions:
    """Numbers each pair of a hand and a stock, both as rank counts."""

    def __init__(self, hands: Hands) -> None:
        self.hands, self.settings = hands, hands.settings
        self._radix = self.settings.suits - hands.counts + 1
        self.stride = np.cumprod(self._radix, axis=1) // self._radix
        self.offset = starts(self._radix.prod(axis=1))

    def __len__(self) -> int:
        return int(self.offset[-1])

    def after(self, situation: Situation, thrown: Cards, hands: Array) -> Array:
        """The positions in which this throw has led to these hands."""
        counts = self.hands.rank_counts
        stocks = (
            counts(situation.hand + situation.stock) - counts(thrown) - self.hands.counts[hands]
        )
        positions: Array = self.offset[hands] + (stocks * self.stride[hands]).sum(axis=1)
        return positions

    @functools.cached_property
    def reachable(self) -> int:
        return sum(
            int(np.isin(sizes, list(self._least_claims)).sum()) for sizes in self._stock_sizes
        )

    def backwards(self) -> Iterator[tuple[int, int, Array, int]]:
        """Small stocks first: each position, its hand, its stock and the least claim there."""
        for size, least in self._least_claims.items():
            for hand, sizes in enumerate(self._stock_sizes):
                places = np.flatnonzero(sizes == size)
                for place, stock in zip(places.tolist(), self._stocks(hand, places), strict=True):
                    yield self.offset.item(hand) + place, hand, stock, least

    def situation(self, hand: int, stock: Array, claim: int) -> Situation:
        """One with real cards."""
        cards, left = self.hands.examples[hand], stock.tolist()
        spare = [
            [c for c in self.settings.deck if c.rank == rank and c not in cards]
            for rank in self.settings.kept_ranks
        ]
        chosen = itertools.chain(*(some[:count] for some, count in zip(spare, left, strict=True)))
        return self.hands.situation(cards, tuple(sorted(chosen)), claim)

    @functools.cached_property
    def _least_claims(self) -> dict[int, int]:
        """By size of stock. Each draw needs a raise, so a low claim leaves it nearly full."""
        settings = self.settings
        full, most = len(settings.deck) - settings.hand_size, min(settings.draw, settings.hand_size)
        sizes = range(0 if most else full, full + 1)
        least = {size: math.ceil((full - size) / (most or 1)) for size in sizes}
        return {size: claim for size, claim in least.items() if claim < self.hands.top_claim}

    @functools.cached_property
    def _stock_sizes(self) -> list[Array]:
        return [
            self._stocks(hand, np.arange(stocks)).sum(axis=1).astype(np.uint8)
            for hand, stocks in enumerate(np.diff(self.offset))
        ]

    def _stocks(self, hand: int, places: Array) -> Array:
        stocks: Array = places[:, None] // self.stride[hand] % self._radix[hand]
        return stocks


def count_positions(settings: PokerMenteurSettings) -> int:
    by_hand_size = [1] + [0] * settings.hand_size
    for _ in range(settings.ranks):
        by_hand_size = [
            sum(
                by_hand_size[size - held] * max(settings.suits - held + 1, 0)
                for held in range(size + 1)
            )
            for size in range(settings.hand_size + 1)
        ]
    return by_hand_size[-1]


class ExactGuide(Guide):
    """`values[position, i]` is the taker's value when i + 1 claims are left above the one taken."""

    def __init__(self, hands: Hands, values: Array | None = None) -> None:
        self.hands, self.positions = hands, Positions(hands)
        shape = (len(self.positions), max(hands.top_claim, 1))
        self.values = np.zeros(shape) if values is None else values
        if self.values.shape != shape or self.values.dtype != np.float64:
            raise ValueError("its values do not fit its game")
        self._redraws = functools.cache(self._redraws_from)

    def takers_values(
        self, situation: Situation, thrown: Cards, hands: Array, claims: Array
    ) -> Array:
        positions = self.positions.after(situation, thrown, hands)
        left = self.hands.top_claim - claims
        return np.where(left > 0, self.values[positions[:, None], left - 1], -1.0)

    def listed(self) -> Iterator[tuple[Situation, float]]:
        for position, hand, stock, least in self.positions.backwards():
            situation = self.positions.situation(hand, stock, least)
            for left, claim in enumerate(range(self.hands.top_claim - 1, least - 1, -1)):
                yield situation._replace(claim=claim), self.values.item(position, left)

    def recomputed(self, hand: int, stock: Array, least: int) -> tuple[Array, float]:
        """A position's values from those of smaller stocks, and the widest gap in their proofs."""
        row, positions = np.empty(self.hands.top_claim - least), self.positions
        tables = (positions.offset, positions.stride, CHOOSE, self._truths, self._readable)
        return row, kernel.value_position(self._redraws(hand), hand, stock, *tables, row)

    @functools.cached_property
    def _readable(self) -> Array:
        """numba compiles anew for a read-only array, so it is always given one."""
        view = self.values.view()
        view.flags.writeable = False
        return view

    @functools.cached_property
    def _truths(self) -> Array:
        highest_first = np.arange(len(self.hands.claims))[::-1]
        return np.ascontiguousarray(self.hands.truth(np.arange(len(self.hands)), highest_first))

    def _redraws_from(self, hand: int) -> kernel.Redraws:
        hands, situation = self.hands, self.hands.fresh(hand, 0)
        first, throws, drawn, reached = [0], [], [], []
        for count in range(1, situation.most + 1):
            for number, thrown in enumerate(hands.throws(situation.hand, count)):
                after = hands.draw(situation, thrown).hands
                throws += [number] * len(after)
                drawn += list(hands.counts[after] - hands.counts[hand] + hands.rank_counts(thrown))
                reached += list(after)
            first.append(len(throws))
        counts = np.array(drawn, np.int64).reshape(-1, hands.settings.ranks)
        return kernel.Redraws(
            np.array(first), np.array(throws, np.int64), counts, np.array(reached, np.int64)
        )
