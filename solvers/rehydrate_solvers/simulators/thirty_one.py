"""Thirty One. The scores are the lives left."""

import numpy as np

from rehydrate_games.parts.cards.card import ACE, ALL_CARDS
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_games.thirty_one import GIVE, KNOCK, PASS, TAKE, ThirtyOneSettings
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    RANK,
    ROUND,
    SCORES,
    SEATS,
    SUIT,
    clear,
    deal,
    end_features,
    end_round,
    feature,
    list_cards,
    next_with,
    unseen_by,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, LIVES, HAND_SIZE, TABLE_SIZE, MAX_TURNS, OPENER = range(OWN, OWN + 6)
STOCK, TABLE, TAKEN, KNOCKER, TURNS, PASSES, STILL_IN = range(OWN + 6, OWN + 13)
HAND, KNOWN, SIZE = range(OWN + 13, OWN + 37, 8)  # for each player
NOBODY = -1
_POINTS = [11 if card.rank == ACE else card.pips for card in ALL_CARDS[:13]]
SUIT_TOTALS = np.array([1 << rank & np.arange(1 << 13) > 0 for rank in range(13)]).T @ _POINTS


def parameters(s: ThirtyOneSettings) -> list[int]:
    return [mask_of(s.deck), s.lives, s.hand_size, s.table_size, s.max_turns]


@kernel
def start(s: Array) -> None:
    clear(s, STOCK, SIZE)
    s[STOCK], s[KNOCKER], s[PLAYER] = s[DECK], NOBODY, s[OPENER]
    s[TABLE] = deal(s, STOCK, s[TABLE_SIZE])
    for seat in range(s[SEATS]):
        if not s[ROUND]:
            s[SCORES + seat] = s[LIVES]
        if s[SCORES + seat]:
            s[HAND + seat], s[STILL_IN] = deal(s, STOCK, s[HAND_SIZE]), s[STILL_IN] + 1


@kernel
def moves(s: Array, actions: Array) -> int:
    if s[TAKEN]:
        return list_cards(actions, 0, GIVE, s[HAND + s[PLAYER]])
    actions[0], actions[1] = PASS, KNOCK
    return list_cards(actions, 1 + (s[KNOCKER] == NOBODY), TAKE, s[TABLE])


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    if action >= GIVE:
        card = 1 << action - GIVE
        s[HAND + player] ^= card | s[TAKEN]
        s[KNOWN + player] = s[KNOWN + player] & ~card | s[TAKEN]
        s[TABLE], s[TAKEN] = s[TABLE] | card, 0
    elif action >= TAKE:
        s[TAKEN] = 1 << action - TAKE
        s[TABLE] ^= s[TAKEN]
        return
    elif action == KNOCK:
        s[KNOCKER] = player
    s[PASSES] = s[PASSES] + 1 if action == PASS else 0
    s[TURNS], s[PLAYER] = s[TURNS] + 1, next_with(s, player, SCORES)
    if s[KNOCKER] != NOBODY:
        if s[PLAYER] == s[KNOCKER]:
            show_down(s)
    elif s[TURNS] == s[MAX_TURNS] or (s[PASSES] == s[STILL_IN] and count(s[STOCK]) < s[TABLE_SIZE]):
        show_down(s)
    elif s[PASSES] == s[STILL_IN]:
        s[TABLE], s[PASSES] = deal(s, STOCK, s[TABLE_SIZE]), 0


@helper
def worth(s: Array, hand: int) -> int:
    """In half points. Part of a hand is worth its best suit."""
    if count(hand & RANK << lowest(hand) % 13) == s[HAND_SIZE]:
        return 20 * s[HAND_SIZE] + 1
    best = 0
    for suit in range(4):
        best = max(best, SUIT_TOTALS[hand >> 13 * suit & SUIT])
    return 2 * best


@helper
def show_down(s: Array) -> None:
    least, lives, alive = 1000, 0, 0
    for seat in range(s[SEATS]):
        least = min(least, worth(s, s[HAND + seat]) if s[HAND + seat] else least)
    for seat in range(s[SEATS]):
        s[SCORES + seat] -= s[HAND + seat] != 0 and worth(s, s[HAND + seat]) == least
        lives, alive = lives + s[SCORES + seat], alive + (s[SCORES + seat] > 0)
    for seat in range(0 if alive else s[SEATS]):  # those who go out together share the win
        s[SCORES + seat] = s[HAND + seat] != 0
    if end_round(s, lives - 1 if alive > 1 else 0):
        s[OPENER] = next_with(s, s[OPENER], SCORES)
        start(s)


@helper
def best_swap(s: Array, hand: int, table: int) -> tuple[int, int]:
    """The best hand after one swap, and the card given for it."""
    most, best, given = -1, hand, 0
    while table:
        taken, table, cards = table & -table, table & (table - 1), hand
        while cards:
            card, cards = cards & -cards, cards & (cards - 1)
            order = 16 * worth(s, hand ^ card | taken) - lowest(card) % 13
            if order > most:
                most, best, given = order, hand ^ card | taken, card
    return best, given


@helper
def shape(hand: int) -> int:
    """Below 4: the length of its longest suit, or 0 for a pair in odd suits."""
    longest = 0
    for suit in range(4):
        longest = max(longest, count(hand & SUIT << 13 * suit))
    return 0 if longest == 1 and hand & (hand >> 13 | hand >> 26 | hand >> 39) else longest


@helper
def outlook(s: Array, seat: int, table: int) -> int:
    """What a player's known cards are worth after one swap."""
    known = s[KNOWN + seat]
    most = max(worth(s, known), worth(s, best_swap(s, known, table)[0]))
    while table and count(known) < s[HAND_SIZE]:
        most, table = max(most, worth(s, known | table & -table)), table & (table - 1)
    return most


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, is_last = s[PLAYER], s[KNOCKER] != NOBODY
    hand, rival = s[HAND + player], next_with(s, player, SCORES)
    now, live = worth(s, hand), s[STOCK] | unseen_by(s, player, HAND, KNOWN)
    feature(out, 0, 4 * s[STILL_IN] + 2 * is_last + (s[TAKEN] != 0))
    feature(out, 1 + is_last, now)
    feature(out, 3, 4 * min(s[TURNS] // s[STILL_IN], 15) + shape(hand))
    feature(out, 4, min(s[STILL_IN] - s[PASSES], 3) + 4 * min(count(s[STOCK]) // 3, 15))
    feature(out, 5 + is_last, worth(s, best_swap(s, hand, s[TAKEN] or s[TABLE])[0]))
    feature(out, 7, min(s[MAX_TURNS] - s[TURNS], 10))
    seat, has_a_turn, weakest = rival, True, 63
    while seat != player:
        has_a_turn &= seat != s[KNOCKER]
        known = count(s[KNOWN + seat])
        best = outlook(s, seat, s[TABLE] if has_a_turn else 0)
        feature(out, 8 + known + 4 * (seat != rival) + 8 * (not has_a_turn), best)
        feature(out, 24, 4 * known + shape(s[KNOWN + seat]) + 16 * (seat == rival))
        weakest, seat = min(weakest, best + 12 * (s[HAND_SIZE] - known)), next_with(s, seat, SCORES)
    feature(out, 25, 32 + now - weakest)
    end_features(out)
    for move in range(listed):
        action, after, table = actions[move], hand, s[TABLE]
        if action >= GIVE:
            after, table = hand ^ 1 << action - GIVE | s[TAKEN], table | 1 << action - GIVE
        elif action >= TAKE:
            after, given = best_swap(s, hand, 1 << action - TAKE)
            table = table ^ 1 << action - TAKE | given
        kind, then, helpers = min(action, TAKE) + (action >= GIVE), worth(s, after), 0
        for suit in range(4):
            if count(after & SUIT << 13 * suit) >= s[HAND_SIZE] - 1:
                helpers = count((live | table) & (SUIT & -1 << 6) << 13 * suit)
        feature(out, 0, 16 * shape(after) + 4 * kind + shape(hand))
        feature(out, 1 + (kind == KNOCK), then)
        feature(out, 3, 32 + then - now)
        feature(out, 4 + (kind == KNOCK), 32 + then - weakest)
        feature(out, 6, 8 * shape(after) + helpers)
        feature(out, 7, worth(s, best_swap(s, after, table)[0]))
        feature(out, 8, 32 + outlook(s, rival, table) - outlook(s, rival, s[TABLE]))
        feature(out, 9 + (kind == KNOCK), 32 + then - outlook(s, rival, table))
        feature(out, 11, worth(s, table))
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    """Whoever has kept cards for several turns, or has knocked, tends to hold good ones."""
    s[STOCK] |= unseen_by(s, player, HAND, KNOWN)
    for seat in range(s[SEATS]):
        if seat != player:
            known, stock, best = s[KNOWN + seat], s[STOCK], 0
            hidden = count(s[HAND + seat] & ~known)
            for _ in range(1 + min(s[TURNS] // s[STILL_IN], 3) + 6 * (seat == s[KNOCKER])):
                hand, s[STOCK] = known | deal(s, STOCK, hidden), stock
                best = hand if not best or worth(s, hand) > worth(s, best) else best
            s[HAND + seat], s[STOCK] = best, stock & ~best


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize), parameters, SIZE, Tuning(spread=0.7)
)
