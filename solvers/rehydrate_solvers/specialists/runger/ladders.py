"""The ladders that hands can make, for many hands at once. Hands lie along the last axis."""

import functools
import itertools

import numpy as np

from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.runger import RungerSettings, miss
from rehydrate_solvers.tables.rows import Array

MISSES = miss(0) + 1  # no ladder of three rungs is further from the goal than an empty one


@functools.lru_cache(maxsize=8)
def misses_of_ladders(settings: RungerSettings) -> Array:
    """[card on the first rung, on the second, ...], by the game's own sums."""
    misses = np.zeros((len(ALL_CARDS),) * settings.rungs, np.int8)
    ladders = itertools.product(settings.deck, repeat=settings.rungs)
    found = np.array([miss(settings.total(ladder)) for ladder in ladders])
    cards = np.ix_(*[np.array(settings.deck)] * settings.rungs)
    misses[cards] = found.reshape((len(settings.deck),) * settings.rungs)
    return misses


def misses_by_order(settings: RungerSettings, hands: Array) -> Array:
    """From [card, hand] to [which card first, which of the rest second, ..., hand]."""
    misses, choices = misses_of_ladders(settings), range(len(hands), 0, -1)[: settings.rungs]
    orders = itertools.permutations(hands, settings.rungs)
    return np.array([misses[order] for order in orders]).reshape(*choices, -1)


def next_cards(orders: Array, placed: int) -> tuple[Array, Array]:
    """For each card left once the first ones are placed: the least miss after it, and its odds.

    This is the strategy. It draws lots among the cards that keep the best total within reach.
    """
    open_orders = orders[(0,) * placed]
    misses = open_orders.min(axis=tuple(range(1, open_orders.ndim - 1)))
    is_best = misses == misses.min(axis=0)
    return misses, is_best / is_best.sum(axis=0)
