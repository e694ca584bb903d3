"""Rummy. Masks are in the order of `melds`."""

import numpy as np

from rehydrate_games.parts.families.melds import meld_mask
from rehydrate_games.parts.families.rummy import DISCARD, PILE, STOCK
from rehydrate_games.rummy import LAY_ON_RUN, LAY_ON_SET, MELD, THREES, RummySettings
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    ROUND,
    SCORES,
    SEATS,
    clear,
    deal,
    deal_again,
    draw,
    end_features,
    end_round,
    feature,
    seat_after,
    take,
    unseen_by,
)
from rehydrate_solvers.simulators.melds import (
    BIT_AT,
    BIT_OF,
    beside,
    deadwood,
    in_melds,
    list_bits,
    nearness,
    outs,
    pips,
    ranks_with,
    threats,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, HAND_SIZE, MAX_TURNS, ROUNDS, RESHUFFLE = range(OWN, OWN + 5)
HAS_DRAWN, HAS_LAID, TURNS, UNDEALT, TAKEN, SETS, RUNS = range(OWN + 5, OWN + 12)
# QUEUE is a ring of bits: a stock that was turned over from FIRST on, and the pile up to LAST.
FIRST, BOTTOM, LAST = range(OWN + 12, OWN + 15)
HAND, KNOWN, SPURNED, QUEUE = range(OWN + 15, OWN + 39, 6)  # the first three for each player
SIZE = QUEUE + 64
MELDS = np.array(THREES)


def parameters(s: RummySettings) -> list[int]:
    return [meld_mask(s.deck), s.cards_each, s.max_turns, s.rounds, s.reshuffle]


@kernel
def start(s: Array) -> None:
    clear(s, HAS_DRAWN, QUEUE)
    s[UNDEALT], s[PLAYER] = s[DECK], s[ROUND] % s[SEATS]
    s[QUEUE], s[LAST] = 1 << take(s, UNDEALT), 1
    for player in range(s[SEATS]):
        s[HAND + player] = deal(s, UNDEALT, s[HAND_SIZE])


@helper
def queued(s: Array, place: int) -> int:
    return s[QUEUE + (place & 63)]


@helper
def fitting(sets: int, runs: int) -> int:
    return ranks_with(sets, 1) | beside(runs)


@helper
def laying(s: Array, action: int) -> tuple[int, int, int]:
    """The cards that it lays, and the table's sets and runs afterwards."""
    if action < LAY_ON_SET:
        cards = MELDS[action - MELD]
        is_run = beside(cards) & cards != 0
    else:
        cards, is_run = BIT_AT[(action - LAY_ON_SET) % 52], action >= LAY_ON_RUN
    return cards, s[SETS] | cards * (not is_run), s[RUNS] | cards * is_run


@kernel
def moves(s: Array, actions: Array) -> int:
    if not s[HAS_DRAWN]:
        actions[0], actions[1] = STOCK, PILE
        return 2
    hand = s[HAND + s[PLAYER]]
    listed = kept = list_bits(actions, 0, DISCARD, hand & ~s[TAKEN])
    if not s[HAS_LAID] and in_melds(hand, 3):
        for index in range(len(MELDS)):
            actions[listed] = MELD + index
            listed += not MELDS[index] & ~hand
    listed = list_bits(actions, listed, LAY_ON_SET, hand & ranks_with(s[SETS], 1))
    for move in range(kept, list_bits(actions, listed, LAY_ON_RUN, hand & beside(s[RUNS]))):
        cards, sets, runs = laying(s, actions[move])
        # The card from the pile cannot be discarded, so it may not be left alone.
        if not s[TAKEN] or hand ^ cards != s[TAKEN] or fitting(sets, runs) & s[TAKEN]:
            actions[kept], kept = actions[move], kept + 1
    return kept


@kernel
def play(s: Array, action: int) -> None:
    player, top = s[PLAYER], queued(s, s[LAST] - 1)
    if action == STOCK:
        s[SPURNED + player] |= top
        draw_from_stock(s, player)
    elif action == PILE:
        s[TAKEN], s[LAST] = top, s[LAST] - 1
        s[HAND + player] |= top
        s[KNOWN + player] |= top
    elif action < MELD:
        card = BIT_AT[action - DISCARD]
        s[QUEUE + (s[LAST] & 63)], s[LAST] = card, s[LAST] + 1
        s[HAND + player] ^= card
        s[SPURNED + player] |= card
        s[HAS_LAID], s[TAKEN], s[TURNS] = False, 0, s[TURNS] + 1
        s[PLAYER] = seat_after(s, player, 1)
    else:
        cards, s[SETS], s[RUNS] = laying(s, action)
        s[HAND + player] ^= cards
        s[HAS_LAID] = True
    s[KNOWN + player] &= s[HAND + player]
    s[HAS_DRAWN] = not DISCARD <= action < MELD
    if not s[HAND + player] or s[TURNS] == s[MAX_TURNS]:
        for seat in range(0 if s[HAND + player] else s[SEATS]):
            s[SCORES + player] += pips(s[HAND + seat])
        if end_round(s, s[ROUNDS] - s[ROUND] - 1):
            start(s)


@helper
def draw_from_stock(s: Array, player: int) -> None:
    if not s[UNDEALT] and s[FIRST] == s[BOTTOM]:
        if s[SEATS] == 2:  # each can tell the other's hand by now
            s[KNOWN], s[KNOWN + 1] = s[HAND], s[HAND + 1]
        while s[RESHUFFLE] and s[LAST] > s[BOTTOM]:
            s[LAST] -= 1
            s[UNDEALT] |= queued(s, s[LAST])
        s[BOTTOM] = s[LAST]
    if s[UNDEALT]:
        s[HAND + player] |= 1 << take(s, UNDEALT)
    else:
        card, s[FIRST] = 1 << draw(s, queued(s, s[FIRST])), s[FIRST] + 1
        s[HAND + player] |= card
        s[KNOWN + player] |= card


@helper
def prospects(hand: int, sets: int, runs: int, live: int) -> tuple[int, int]:
    """The cards that neither meld nor fit the table, and how many live ones would help them."""
    while beside(runs) & hand & ~runs:
        runs |= beside(runs) & hand
    loose = hand & ~(runs | ranks_with(sets, 1) | in_melds(hand, 3))
    helpers = outs(hand, 3) & ~outs(hand ^ loose, 3) | beside(runs) & beside(loose)
    return loose, count(helpers & live)


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, step = s[PLAYER], s[HAS_DRAWN] + s[HAS_LAID]
    hand, rival, top = s[HAND + player], seat_after(s, player, 1), queued(s, s[LAST] - 1)
    live = s[UNDEALT] | unseen_by(s, player, HAND, KNOWN)
    for place in range(s[FIRST], s[BOTTOM] if s[UNDEALT] else s[LAST]):
        live |= queued(s, place)
    loose, helpers = prospects(hand, s[SETS], s[RUNS], live)
    known, fewest, now = s[KNOWN + rival], 15, deadwood(hand, 3)
    for steps in range(1, s[SEATS]):
        fewest = min(fewest, count(s[HAND + seat_after(s, player, steps)]))
    feature(out, 0, 8 * step + s[SEATS])
    feature(out, 1, 16 * step + count(hand))
    feature(out, 2, 16 * step + count(loose))
    feature(out, 3, 8 * min(count(loose), 7) + min(helpers, 7))
    feature(out, 4, fewest)
    feature(out, 5, 8 * min(count(s[HAND + rival]), 7) + min(count(known), 7))
    feature(out, 6, pips(hand) // 2)
    feature(out, 7, pips(loose) // 2)
    feature(out, 8, count(s[UNDEALT]))
    feature(out, 9, count(fitting(s[SETS], s[RUNS]) & live))
    feature(out, 10, min(s[MAX_TURNS] - s[TURNS], 20))
    feature(out, 11, pips(known) // 2)
    end_features(out)
    for move in range(listed):
        action, sets, runs = actions[move], s[SETS], s[RUNS]
        if action < DISCARD:
            coming = queued(s, s[FIRST]) * (not s[UNDEALT] and not s[RESHUFFLE])
            card = top if action == PILE else coming
            kind, after = action if card else 5, hand | card
            feature(out, 8, 16 * kind + nearness(card, hand))
            feature(out, 9, 16 * action + pips(card))
        elif action < MELD:
            card = BIT_AT[action - DISCARD]
            kind, after, fits = 2, hand ^ card, fitting(sets, runs) & card != 0
            feature(out, 10, lowest(card) // 4 + 16 * (card & loose == 0) + 32 * fits)
            feature(out, 11, nearness(card, after))
            feature(out, 12, 8 * min(threats(card, known), 2) + threats(card, live | known))
            feature(out, 13, nearness(card, known))
            feature(out, 14, nearness(card, s[SPURNED + rival]))
        else:
            cards, sets, runs = laying(s, action)
            kind, after = 3 + (action >= LAY_ON_SET), hand ^ cards
            opened = fitting(sets, runs) & ~fitting(s[SETS], s[RUNS])
            feature(out, 15, 8 * count(opened & known) + count(opened & live))
            feature(out, 16, pips(cards))
        left, more = prospects(after, sets, runs, live)
        feature(out, 0, 8 * kind + min(count(after), 7))
        feature(out, 1, 8 * kind + min(max(count(left) - count(loose) + 4, 0), 7))
        feature(out, 2, 8 * min(count(left), 7) + min(more, 7))
        feature(out, 3, 32 + more - helpers)
        feature(out, 4, 32 + pips(left) - pips(loose))
        feature(out, 5, 32 + deadwood(after, 3) - now)
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    deal_again(s, player, HAND, KNOWN, UNDEALT)


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(spread=25.0, horizon=40),
    bit_of=BIT_OF,
)
