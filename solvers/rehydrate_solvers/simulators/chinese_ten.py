"""Chinese Ten."""

import numpy as np

from rehydrate_games.chinese_ten import CLAIM, PLAY, ChineseTenSettings, card_points, partner_rank
from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    RANK,
    SCORES,
    SEATS,
    deal,
    deal_again,
    end_features,
    end_round,
    feature,
    list_cards,
    seat_after,
    take,
    unseen_by,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, TABLE_SIZE, HAND_SIZE, SWEEP, STOCK, TABLE, FISHING, HAS_TURNED_UP = range(OWN, OWN + 8)
HAND, KNOWN, CLAIMED, SIZE = range(OWN + 8, OWN + 24, 4)  # for each player; no card is ever KNOWN
NO_CARD = -1
_PACK = ALL_CARDS[:52]
POINTS = np.array([[card_points(card, seats) for card in _PACK] for seats in range(5)])
PARTNERS = np.array(
    [mask_of(c for c in _PACK if c.low_rank == partner_rank(card)) for card in _PACK]
)


def parameters(s: ChineseTenSettings) -> list[int]:
    return [mask_of(s.deck), s.table_size, s.hand_size, s.sweep]


@kernel
def start(s: Array) -> None:
    s[STOCK], s[FISHING] = s[DECK], NO_CARD
    s[TABLE] = deal(s, STOCK, s[TABLE_SIZE])
    for seat in range(s[SEATS]):
        s[HAND + seat] = deal(s, STOCK, s[HAND_SIZE])
    for card in range(13):
        if sweeps(s, card) and count(s[TABLE] & PARTNERS[card]) == 4:
            s[TABLE] ^= PARTNERS[card]
            s[CLAIMED + s[SEATS] - 1] += points(s, PARTNERS[card])


@helper
def sweeps(s: Array, card: int) -> bool:
    return s[SWEEP] != 0 and PARTNERS[card] >> card & 1 != 0


@helper
def points(s: Array, cards: int) -> int:
    whole = 0
    while cards:
        whole, cards = whole + POINTS[s[SEATS], lowest(cards)], cards & (cards - 1)
    return whole


@kernel
def moves(s: Array, actions: Array) -> int:
    if s[FISHING] == NO_CARD:
        return list_cards(actions, 0, PLAY, s[HAND + s[PLAYER]])
    return list_cards(actions, 0, CLAIM, s[TABLE] & PARTNERS[s[FISHING]])


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    if action >= CLAIM:
        card, caught, s[FISHING] = s[FISHING], 1 << action - CLAIM, NO_CARD
    else:
        card, caught = np.int64(action - PLAY), s[TABLE] & PARTNERS[action - PLAY]
        s[HAND + player] ^= 1 << card
    while count(caught) < 2 or (count(caught) == 3 and sweeps(s, card)):
        s[TABLE] ^= caught if caught else 1 << card
        s[CLAIMED + player] += points(s, caught | 1 << card) if caught else 0
        s[HAS_TURNED_UP] = not s[HAS_TURNED_UP]
        if not s[HAS_TURNED_UP]:
            s[PLAYER] = seat_after(s, player, 1)
            if not s[STOCK]:
                for seat in range(s[SEATS]):
                    s[SCORES + seat] = s[CLAIMED + seat]
                end_round(s, 0)
            return
        card = take(s, STOCK)
        caught = s[TABLE] & PARTNERS[card]
    s[FISHING] = card


@helper
def grade(s: Array, cards: int) -> int:
    """Below 8: the points of these cards, roughly."""
    whole = points(s, cards)
    return whole // 3 if whole < 10 else min(3 + whole // 10, 7)


@helper
def richest(s: Array, cards: int) -> int:
    best = 0
    while cards:
        card, cards = cards & -cards, cards & (cards - 1)
        best = card if not best or points(s, card) > points(s, best) else best
    return best


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, table = s[PLAYER], s[TABLE]
    hand, unseen, others = s[HAND + player], s[STOCK] | unseen_by(s, player, HAND, KNOWN), 0
    for steps in range(1, s[SEATS]):
        others = max(others, s[CLAIMED + seat_after(s, player, steps)])
    feature(out, 0, 4 * s[SEATS] + 2 * (s[FISHING] != NO_CARD) + s[HAS_TURNED_UP])
    feature(out, 1, count(s[STOCK]))
    feature(out, 2, 32 + (s[CLAIMED + player] - others) // 5)
    feature(out, 3, points(s, unseen) // 4)
    for group, cards in ((4, hand), (8, table)):
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            partners, worth = PARTNERS[card] & ~(1 << card), 8 * grade(s, 1 << card)
            feature(
                out, group, worth + grade(s, richest(s, partners & table)) + (partners & table != 0)
            )
            feature(out, group + 1, worth + count(partners & unseen) + 4 * (partners & hand != 0))
            feature(out, group + 2, worth + grade(s, partners & unseen))
    end_features(out)
    for move in range(listed):
        is_claim = actions[move] >= CLAIM
        card = actions[move] - CLAIM * is_claim
        partners, alike = PARTNERS[card] & ~(1 << card), RANK << card % 13 & ~(1 << card)
        caught = 0 if is_claim else richest(s, partners & table)
        kind = 3 if is_claim else min(count(partners & table), 2)
        group = 8 * min(kind, 1)
        feature(out, 0, 8 * kind + grade(s, 1 << card))
        feature(out, group + 1, points(s, caught | 1 << card))
        feature(out, group + 2, 8 * count(partners & unseen) + grade(s, partners & unseen))
        feature(out, group + 3, 8 * count(partners & hand) + grade(s, partners & hand))
        feature(out, group + 4, 8 * count(alike & unseen) + grade(s, alike & unseen))
        feature(out, group + 5, 8 * count(alike & hand) + grade(s, alike & hand))
        feature(out, group + 6, 8 * grade(s, alike & table) + grade(s, partners & table ^ caught))
        feature(out, group + 7, 8 * grade(s, caught | 1 << card) + count(partners & unseen))
        feature(out, 16, card % 13 + 16 * kind)
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    deal_again(s, player, HAND, KNOWN, STOCK)


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize), parameters, SIZE, Tuning(spread=45.0)
)
