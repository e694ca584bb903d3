"""Bugami."""

from rehydrate_games.bugami import BID, MISERE, BugamiSettings
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    RANK,
    ROUND,
    SCORES,
    SEATS,
    SUIT,
    above,
    below,
    clear,
    deal,
    draw,
    end_features,
    end_round,
    feature,
    list_cards,
    seat_after,
    suit_of,
    top_run,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, HAND_SIZE, SUITS, ROUNDS, FAILURE_IS_ZERO = range(OWN, OWN + 5)
BIDDERS, LEFTOVERS, TRICK, BEST, HOLDER = range(OWN + 5, OWN + 10)
HAND, BIDS, TRICKS, WON, VOID, SIZE = range(OWN + 10, OWN + 52, 7)  # for each player


def parameters(s: BugamiSettings) -> list[int]:
    return [mask_of(s.deck), s.hand_size, s.suits, s.rounds, s.failed_misere == "zero"]


@kernel
def start(s: Array) -> None:
    clear(s, BIDDERS, SIZE)
    s[LEFTOVERS], s[BIDDERS], s[PLAYER] = s[DECK], s[SEATS], s[ROUND] % s[SEATS]
    for player in range(s[SEATS]):
        s[HAND + player] = deal(s, LEFTOVERS, s[HAND_SIZE])
    s[LEFTOVERS] = deal(s, LEFTOVERS, count(s[LEFTOVERS]))


@kernel
def moves(s: Array, actions: Array) -> int:
    if s[BIDDERS]:
        return list_cards(actions, 0, BID, (1 << s[SUITS]) - 1 | 1 << MISERE)
    hand = s[HAND + s[PLAYER]]
    following = hand & suit_of(s[BEST]) if s[TRICK] else 0
    return list_cards(actions, 0, 0, following if following else hand)


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    s[PLAYER] = seat_after(s, player, 1)
    if action >= BID:
        s[BIDS + player], s[BIDDERS] = action - BID, s[BIDDERS] - 1
        return
    if takes_the_lead(s, action):
        s[BEST], s[HOLDER] = action, player
    elif action // 13 != s[BEST] // 13:
        s[VOID + player] |= suit_of(s[BEST])
    s[HAND + player] ^= 1 << action
    s[TRICK] |= 1 << action
    if count(s[TRICK]) < s[SEATS]:
        return
    winner = s[PLAYER] = s[HOLDER]
    s[WON + winner] |= s[TRICK]
    s[TRICKS + winner], s[TRICK] = s[TRICKS + winner] + 1, 0
    if not s[HAND]:
        s[WON + winner] |= s[LEFTOVERS]
        for seat in range(s[SEATS]):
            s[SCORES + seat] += points(s, seat, 0)
        if end_round(s, s[ROUNDS] - s[ROUND] - 1):
            start(s)


@helper
def takes_the_lead(s: Array, card: int) -> bool:
    return not s[TRICK] or above(s[BEST], 1 << card) != 0


@helper
def bugs_of(s: Array, seat: int) -> int:
    return 0 if s[BIDS + seat] == MISERE else SUIT << 13 * s[BIDS + seat]


@helper
def points(s: Array, seat: int, trick: int) -> int:
    """If the deal ended now, with this trick too unless it is empty."""
    tricks, won = s[TRICKS + seat] + (trick != 0), s[WON + seat] | trick
    is_misere, bugs = s[BIDS + seat] == MISERE, count(won & bugs_of(s, seat))
    if tricks == s[HAND_SIZE] or not tricks:
        return 100 if tricks or is_misere else 30
    if is_misere:
        if s[FAILURE_IS_ZERO]:
            return 0
        for suit in range(4):
            bugs = max(bugs, count(won & SUIT << 13 * suit))
    return 10 * tricks // bugs if bugs else 20 * tricks


@helper
def standing(s: Array, seat: int) -> int:
    """Below 64: tricks and bugs, or whether a misere still stands."""
    if s[BIDS + seat] == MISERE:
        return 62 + (s[TRICKS + seat] > 0)
    return 6 * min(s[TRICKS + seat], 9) + min(count(s[WON + seat] & bugs_of(s, seat)), 5)


@helper
def unseen_by(s: Array, player: int) -> int:
    cards = s[LEFTOVERS]
    for seat in range(s[SEATS]):
        cards |= s[HAND + seat] * (seat != player)
    return cards


@helper
def describe_suit(out: Array, group: int, mine: int, theirs: int) -> None:
    length, lows = min(count(mine), 7), count(mine & (theirs & -theirs) - 1)
    feature(out, group, 8 * length + min(top_run(mine, theirs), 7))
    feature(out, group + 1, 8 * length + min(lows, 7))
    while mine:
        card, mine = lowest(mine), mine & (mine - 1)
        feature(out, group + 2, 16 * min(length // 2, 3) + count(above(card, theirs)))


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, trick = s[PLAYER], s[TRICK]
    hand, unseen = s[HAND + player], unseen_by(s, player)
    bugs, to_come = 0 if s[BIDDERS] else bugs_of(s, player), s[SEATS] - 1 - count(trick)
    feature(out, 0, s[SEATS] + 8 * (s[BIDDERS] > 0))
    for suit in range(s[SUITS]):
        cards = SUIT << 13 * suit
        describe_suit(out, 1 + 3 * (cards == bugs), hand & cards, unseen & cards)
    best_other = 0
    if s[BIDDERS]:
        feature(out, 7, s[BIDDERS])
    else:
        feature(out, 8, standing(s, player))
        feature(out, 9, 4 * min(count(hand), 15) + min(to_come, 3))
        feature(out, 10, count(unseen & bugs) + 16 * min(count(trick & bugs), 3))
        for steps in range(1, s[SEATS]):
            seat = seat_after(s, player, steps)
            best_other = max(best_other, points(s, seat, 0))
            feature(out, 11 + (steps <= to_come), standing(s, seat))
            feature(out, 13, 8 * (bugs_of(s, seat) == bugs) + count(s[VOID + seat] & RANK))
        feature(out, 14, best_other // 5)
        feature(out, 15, 32 + (points(s, player, 0) - best_other) // 5)
        if trick:
            feature(out, 16, standing(s, s[HOLDER]))
            feature(out, 17, count(above(s[BEST], unseen)) + 16 * (suit_of(s[BEST]) == bugs))
    end_features(out)
    for move in range(listed):
        action = actions[move]
        if action >= BID:
            feature(out, 0, action - BID == MISERE)
            cards = SUIT << 13 * (action - BID) if action - BID < MISERE else 0
            describe_suit(out, 1, hand & cards, unseen & cards)
        else:
            describe_card(s, out, action, unseen, best_other)
        end_features(out)


@helper
def describe_card(s: Array, out: Array, card: int, unseen: int, best_other: int) -> None:
    player, trick, cards = s[PLAYER], s[TRICK] | 1 << card, suit_of(card)
    mine, theirs, bugs = s[HAND + player] & cards, unseen & cards, bugs_of(s, player)
    role = 1 + takes_the_lead(s, card) if s[TRICK] else 0
    role = 3 if s[TRICK] and cards != suit_of(s[BEST]) else role
    voids = avoiders = 0
    for steps in range(1, s[SEATS] - count(s[TRICK])):
        voids += s[VOID + seat_after(s, player, steps)] & cards != 0
        avoiders += bugs_of(s, seat_after(s, player, steps)) == cards
    feature(out, 4, 16 * role + count(above(card, theirs)))
    feature(out, 5, 16 * role + count(theirs & (1 << card) - 1))
    feature(out, 6, 16 * role + 8 * (cards == bugs) + min(count(mine), 7))
    feature(out, 7, 16 * role + 4 * min(voids, 3) + min(avoiders, 3))
    feature(out, 8, 8 * min(count(above(card, mine)), 7) + min(count(mine & (1 << card) - 1), 7))
    feature(out, 9, count(theirs) + 16 * min(top_run(mine, theirs), 3))
    taker = s[HOLDER] if role & 1 else player
    after = points(s, taker, trick)
    feature(out, 10 + (role & 1), 32 + (after - points(s, taker, 0)) // 4)
    feature(out, 12 + (role & 1), 32 + (after - best_other) // 5)
    feature(out, 14, 16 * role + count(trick & bugs_of(s, taker)))


@kernel
def determinize(s: Array, player: int) -> None:
    """Hands with most voids are dealt first. A deal that gets stuck starts again."""
    unseen, is_stuck = unseen_by(s, player), True
    while is_stuck:
        s[LEFTOVERS], is_stuck = unseen, False
        for voids in range(4, -1, -1):
            for seat in range(s[SEATS]):
                if seat == player or count(s[VOID + seat] & RANK) != voids:
                    continue
                allowed, size, hand = s[LEFTOVERS] & ~s[VOID + seat], count(s[HAND + seat]), 0
                if count(allowed) < size:
                    is_stuck = True
                    continue
                for _ in range(size):
                    hand |= 1 << draw(s, allowed & ~hand)
                s[HAND + seat], s[LEFTOVERS] = hand, s[LEFTOVERS] ^ hand
    for steps in range(s[BIDDERS], s[SEATS] if s[BIDDERS] else 0):
        if seat_after(s, s[PLAYER], steps) != player:
            s[BIDS + seat_after(s, s[PLAYER], steps)] = below(s, s[SUITS])


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize), parameters, SIZE, Tuning(spread=35.0)
)
