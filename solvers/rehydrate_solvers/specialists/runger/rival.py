"""How the other ladder will end, as far as its first rungs and one's own cards tell."""

import collections
import functools
import itertools
from typing import NamedTuple

import numpy as np

from rehydrate_games.parts.cards.card import ACE, ALL_CARDS, TEN, Card, Cards, Suit
from rehydrate_games.runger import RungerSettings
from rehydrate_solvers.specialists.runger.ladders import MISSES, misses_by_order, next_cards
from rehydrate_solvers.tables.rows import Array

TREMBLE = 1e-12  # so that some hand explains any ladder


class Holdings(NamedTuple):
    """All that a player with some ladder may still hold. Cards that count alike are one kind."""

    members: Array  # [kind, card]: 1 if the card is of that kind
    kinds: Array  # [place, holding]
    repeats: Array  # [place, holding]: the earlier places with the same kind
    odds: Array  # that the strategy lays this ladder
    misses: Array  # of the best way to finish it


def final_misses(settings: RungerSettings, ladder: Cards, mine: Cards) -> tuple[Array, bool]:
    """The odds of each miss, and whether the strategy can have laid this ladder at all."""
    members, kinds, repeats, odds, misses = _holdings(settings, ladder)
    unseen = members.sum(axis=1) - members[:, mine].sum(axis=1)
    ways = ((unseen[kinds] - repeats).clip(0) / (repeats + 1)).prod(axis=0)
    weights = np.bincount(misses, ways * (odds + TREMBLE), MISSES)
    return weights / weights.sum(), bool(ways @ odds > 0)


@functools.lru_cache(maxsize=256)
def _holdings(settings: RungerSettings, ladder: Cards) -> Holdings:
    rest = [card for card in settings.deck if card not in ladder]
    aces, size = [card for card in rest if card.rank == ACE], settings.cards_each - len(ladder)
    groups, parts = [[ace] for ace in aces], []
    for count in range(min(size, len(aces)) + 1):
        for held in itertools.combinations(range(len(aces)), count):
            suits = {c.suit for c in (*ladder, *(aces[i] for i in held)) if c.rank == ACE}
            alike = _alike([card for card in rest if card.rank != ACE], suits)
            numbers = range(len(groups), len(groups) + len(alike))
            others = itertools.combinations_with_replacement(numbers, size - count)
            parts += [held + kinds for kinds in others]
            groups += alike
    kinds = np.array(parts, np.int64).T
    members = np.zeros((len(groups), len(ALL_CARDS)), np.int64)
    for member, group in zip(members, groups, strict=True):
        member[group] = 1
    repeats = np.zeros(kinds.shape, np.int8)
    for place in range(1, size):
        repeats[place] = (kinds[:place] == kinds[place]).sum(axis=0)
    laid = np.repeat(np.array(ladder, np.int64)[:, None], len(parts), axis=1)
    orders = misses_by_order(settings, np.vstack([laid, members.argmax(axis=1)[kinds]]))
    odds = np.ones(len(parts))
    for placed in range(len(ladder)):
        odds *= next_cards(orders, placed)[1][0]
    misses = orders[(0,) * len(ladder)].reshape(-1, len(parts)).min(axis=0)
    return Holdings(members, kinds, repeats, odds, misses)


def _alike(cards: list[Card], suits_of_aces: set[Suit | None]) -> list[list[Card]]:
    """Blocks are all alike, and a number's suit matters only if an ace can copy it."""
    groups = collections.defaultdict(list)
    for card in cards:
        suit = card.suit if card.suit in suits_of_aces else None
        groups[(card.rank, suit) if card.rank <= TEN else None].append(card)
    return list(groups.values())
