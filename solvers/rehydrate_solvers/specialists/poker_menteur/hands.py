"""Hands and claims by number, lowest first, and the odds of a draw."""

import bisect
import functools
import itertools
import math
import random
from typing import NamedTuple

import numpy as np

from rehydrate_games.parts.cards.card import ALL_CARDS, Cards, Suit
from rehydrate_games.parts.chance import shuffled
from rehydrate_games.poker_menteur import PokerMenteurSettings
from rehydrate_games.poker_menteur.poker_hands import (
    FULL_HAND,
    Description,
    all_hands,
    beginnings_within,
    describe,
    describe_ranks,
)
from rehydrate_solvers.tables.rows import Array

NO_CLAIM = -1
CHOOSE = np.array([[math.comb(n, k) for k in range(FULL_HAND + 1)] for n in range(5)], np.float64)


class Situation(NamedTuple):
    """The start of a stage. With two players both know all of it. The deal has an empty hand."""

    hand: Cards
    stock: Cards
    claim: int
    most: int  # cards that may be thrown


class Draw(NamedTuple):
    """The hands that a throw can lead to."""

    thrown: Cards
    hands: Array
    odds: Array


class Hands:
    """A hand's number stands for its description, so it forgets all suits but a flush."""

    def __init__(self, settings: PokerMenteurSettings) -> None:
        self.settings, self.claims = settings, settings.all_claims
        self.top_claim = len(self.claims) - 1
        shapes = all_hands(settings.suits, settings.kept_ranks, settings.hand_size)
        described = sorted((describe_ranks(*shape), shape) for shape in shapes)
        self.descriptions = [description for description, _ in described]
        self.examples = [self._example(*shape) for _, shape in described]
        self.counts = np.array([self.rank_counts(hand) for hand in self.examples])
        self.highest_true = self.highest_among(self.claims)
        # Rank counts are looked up as numbers in base 5, doubled, plus 1 for a flush.
        self._places = 2 * 5 ** np.arange(settings.ranks)
        keys = self.counts @ self._places + [is_flush for _, (_, is_flush) in described]
        self._by_key = np.argsort(keys)
        self._keys = keys[self._by_key]
        self.draw = functools.lru_cache(maxsize=128)(self._drawn)
        self._ways = functools.lru_cache(maxsize=64)(self._ways_to_draw)

    def __len__(self) -> int:
        return len(self.descriptions)

    @property
    def opening(self) -> Situation:
        return Situation((), self.settings.deck, NO_CLAIM, 0)

    def situation(self, hand: Cards, stock: Cards, claim: int) -> Situation:
        return Situation(hand, stock, claim, min(self.settings.draw, len(hand), len(stock)))

    def fresh(self, hand: int, claim: int) -> Situation:
        """An example of this hand, with every other card in the stock."""
        cards = self.examples[hand]
        return self.situation(cards, tuple(c for c in self.settings.deck if c not in cards), claim)

    def number(self, hand: Cards) -> int:
        return bisect.bisect_left(self.descriptions, describe(hand))

    def with_counts(self, counts: Array, flush: bool) -> Array:
        """The hands of these rank counts, and -1 where the deck has none."""
        keys = counts @ self._places + flush
        places = self._keys.searchsorted(keys).clip(max=len(self) - 1)
        return np.where(self._keys[places] == keys, self._by_key[places], -1)

    def redrawn(
        self, situation: Situation, thrown: Cards, rng: random.Random
    ) -> tuple[Cards, Cards]:
        """A hand and a stock that this throw may lead to."""
        kept = [card for card in situation.hand if card not in thrown]
        stock, count = shuffled(situation.stock, rng.random), self.settings.hand_size - len(kept)
        return tuple(sorted(kept + stock[:count])), tuple(sorted(stock[count:]))

    def highest_among(self, claims: tuple[Description, ...]) -> Array:
        """For each hand, the place of the highest of these claims that it reaches."""
        return np.array([bisect.bisect_right(claims, hand) - 1 for hand in self.descriptions])

    def rank_counts(self, cards: Cards) -> Array:
        lowest = self.settings.kept_ranks[0]
        ranks = np.array([card.rank - lowest for card in cards], np.int64)
        return np.bincount(ranks, minlength=self.settings.ranks)

    def truth(self, hands: Array, claims: Array) -> Array:
        """[hand, claim]: what a challenge pays the claimer, 1 or -1. No claim may repeat."""
        if self.settings.truth == "at_least":
            return np.where(self.highest_true[hands, None] >= claims, 1.0, -1.0)
        column = np.full(len(self.claims) + 1, len(claims))
        column[claims] = np.arange(len(claims))
        truth = np.full((len(hands), len(claims) + 1), -1.0)
        truth[np.arange(len(hands))[:, None], column[self._contained[hands]]] = 1
        return truth[:, :-1]

    def throws(self, hand: Cards, count: int) -> list[Cards]:
        """The throws that differ, those of low cards first."""
        ordered = sorted(hand, key=lambda card: (card.rank, card))
        throws: dict[tuple[int, ...], Cards] = {}
        for some in itertools.combinations(ordered, count):
            like = some if suits_matter(self.settings) else tuple(card.rank for card in some)
            throws.setdefault(like, tuple(sorted(some)))
        return list(throws.values())

    def can_be_true(self, situation: Situation, count: int) -> Array:
        """By claim: whether some throw of `count` cards can reach it."""
        throws = self.throws(situation.hand, count)
        highest = max(self.draw(situation, thrown).hands[-1] for thrown in throws)
        possible: Array = np.arange(len(self.claims)) <= self.highest_true[highest]
        return possible

    def claim_number(self, claim: Description) -> int:
        return bisect.bisect_left(self.claims, claim) if claim else NO_CLAIM

    def _drawn(self, situation: Situation, thrown: Cards) -> Draw:
        kept = tuple(card for card in situation.hand if card not in thrown)
        count, stock = self.settings.hand_size - len(kept), situation.stock
        keys = (_multisets(self.settings.ranks, count) + self.rank_counts(kept)) @ self._places
        ways: Array = self._ways(stock, count)
        flushes = np.zeros(len(ways))
        for suit in Suit if suits_matter(self.settings) else ():
            if all(card.suit == suit for card in kept):
                flushes += self._ways(tuple(card for card in stock if card.suit == suit), count)
        ways = np.concatenate([ways - flushes, flushes])
        possible = np.flatnonzero(ways)
        hands = self._with_keys(np.concatenate([keys, keys + 1])[possible])
        order = np.argsort(hands)
        return Draw(thrown, hands[order], ways[possible][order] / math.comb(len(stock), count))

    def _with_keys(self, keys: Array) -> Array:
        hands: Array = self._by_key[np.searchsorted(self._keys, keys)]
        return hands

    def _ways_to_draw(self, stock: Cards, count: int) -> Array:
        by_rank = CHOOSE[self.rank_counts(stock), _multisets(self.settings.ranks, count)]
        ways: Array = by_rank.prod(axis=1)
        return ways

    def _example(self, ranks: tuple[int, ...], is_flush: bool) -> Cards:
        suits = itertools.cycle(range(1 if is_flush else self.settings.suits))
        return tuple(sorted(ALL_CARDS[13 * next(suits) + rank - 2] for rank in ranks))

    @functools.cached_property
    def _contained(self) -> Array:
        """For each hand, the claims that some of its cards make, padded with -1."""
        number = {claim: index for index, claim in enumerate(self.claims)}
        made = [
            [number[c] for c in beginnings_within(hand) if c in number] for hand in self.examples
        ]
        width = max(map(len, made))
        return np.array([claims + [-1] * (width - len(claims)) for claims in made])


hands_of = functools.lru_cache(maxsize=4)(Hands)


def suits_matter(settings: PokerMenteurSettings) -> bool:
    return min(settings.hand_size, settings.ranks) >= FULL_HAND


@functools.cache
def _multisets(ranks: int, size: int) -> Array:
    """Each way to take this many ranks, with repeats, as a row of counts."""
    picks = itertools.combinations_with_replacement(range(ranks), size)
    return np.array([[pick.count(rank) for rank in range(ranks)] for pick in picks], np.int64)
