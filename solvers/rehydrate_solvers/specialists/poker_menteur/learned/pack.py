"""A pack's hands and draws, as tables for kernels.

A hand's level is its place among the claims that are the highest true one of some hand. Any other
claim is true just as often as the next level, and is easier to top, so only levels are claimed.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from rehydrate_games.poker_menteur.poker_hands import FULL_HAND, Description
from rehydrate_solvers.specialists.poker_menteur.hands import Hands
from rehydrate_solvers.tables.rows import Array, starts

NO_RANK = 13


class Pack(NamedTuple):
    """Ranks count from 0. Multisets of them are numbered by their highest rank, then the next.

    To keep multiset i and draw multiset j of k cards is `first[k] + i * multisets[-1, k] + j`.
    """

    most: int  # cards that may be thrown
    level: Array  # by hand
    ranks: Array  # [hand, card], rising
    flush: Array  # by hand: the one of the same ranks in one suit, or -1
    multisets: Array  # [r, k]: how many there are of k cards from the lowest r ranks
    counts: Array  # [k, multiset, rank]
    first: Array
    reached: Array  # the hand, but for a flush
    reached_level: Array
    order: Array  # for each multiset kept, its draws by rising hand
    hand_words: Array  # [hand, step]: its category and its ranks, as a claim would name them
    claim_words: Array  # [level + 1, step]


def pack_of(hands: Hands) -> tuple[Pack, Array]:
    """Also gives the claim of each level."""
    settings, size = hands.settings, hands.settings.hand_size
    claims, level = np.unique(hands.highest_true, return_inverse=True)
    by_size = [_in_order(settings.ranks, count) for count in range(FULL_HAND + 1)]
    counts = np.zeros((FULL_HAND + 1, len(by_size[-1]), settings.ranks), np.int8)
    for count, some in enumerate(by_size):
        counts[count, : len(some)] = some
    reached = []
    for count in range(size + 1):
        whole = by_size[size - count][:, None] + by_size[count]
        plain = hands.with_counts(whole, flush=False)
        reached.append(np.where(plain < 0, hands.with_counts(whole, flush=True), plain).clip(0))
    multisets = [
        [math.comb(r + k - 1, k) if k else 1 for k in range(FULL_HAND + 1)]
        for r in range(settings.ranks + 1)
    ]
    flat, lowest = np.concatenate([each.ravel() for each in reached]), settings.kept_ranks[0]
    pack = Pack(
        min(settings.draw, size),
        level,
        np.sort([[card.rank - lowest for card in hand] for hand in hands.examples]),
        hands.with_counts(hands.counts, flush=True),
        np.array(multisets),
        counts,
        starts(np.array([each.size for each in reached])),
        flat.astype(np.uint16),
        level[flat].astype(np.uint16),
        np.concatenate([each.argsort(kind="stable").ravel() for each in reached]).astype(np.uint16),
        _words(hands.descriptions, lowest),
        _words([(0,), *(hands.claims[claim] for claim in claims)], lowest),
    )
    return pack, claims


def _in_order(ranks: int, size: int) -> Array:
    picks = sorted(
        pick[::-1] for pick in itertools.combinations_with_replacement(range(ranks), size)
    )
    return np.array([[pick.count(rank) for rank in range(ranks)] for pick in picks], np.int64)


def _words(descriptions: list[Description], lowest: int) -> Array:
    words = np.full((len(descriptions), FULL_HAND + 1), NO_RANK)
    for row, (category, *ranks) in zip(words, descriptions, strict=True):
        row[: 1 + len(ranks)] = [category, *(max(rank - lowest, 0) for rank in ranks)]
    return words
