"""German Whist."""

from collections.abc import Sequence

import numpy as np

from rehydrate_games.german_whist import GermanWhistSettings
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.simulators.double_dummy import MOST_CARDS, leaders_tricks
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    SCORES,
    SUIT,
    above,
    deal,
    draw,
    end_features,
    end_round,
    feature,
    list_cards,
    suit_of,
    take,
    top_run,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, highest, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, HAND_SIZE, STOCK, TRUMPS, PRIZE, LED = range(OWN, OWN + 6)
HAND, KNOWN, TRICKS, ROOM = range(OWN + 6, OWN + 14, 2)  # for each player
# ROOM is by player and suit: how many of their unseen cards, the newest, can be of that suit.
SIZE = ROOM + 8
NO_CARD = -1


def parameters(settings: GermanWhistSettings) -> list[int]:
    return [mask_of(settings.deck), settings.hand_size]


@kernel
def start(s: Array) -> None:
    s[STOCK], s[LED] = s[DECK], NO_CARD
    s[PRIZE] = take(s, STOCK)
    s[TRUMPS] = s[PRIZE] // 13
    for player in range(2):
        s[HAND + player] = deal(s, STOCK, s[HAND_SIZE])
    for place in range(ROOM, SIZE):
        s[place] = s[HAND_SIZE]


@kernel
def moves(s: Array, actions: Array) -> int:
    hand = s[HAND + s[PLAYER]]
    following = 0 if s[LED] == NO_CARD else hand & suit_of(s[LED])
    return list_cards(actions, 0, 0, following if following else hand)


@kernel
def play(s: Array, card: int) -> None:
    player, led = s[PLAYER], s[LED]
    room = ROOM + 4 * player
    if not s[KNOWN + player] >> card & 1:
        oldest = s[room + card // 13]  # the unseen card that it is taken to be
        for suit in range(4):
            s[room + suit] -= s[room + suit] >= oldest
    s[HAND + player] ^= 1 << card
    s[KNOWN + player] &= ~(1 << card)
    if led == NO_CARD:
        s[LED], s[PLAYER] = card, 1 - player
        return
    if card // 13 != led // 13:
        s[room + led // 13] = 0
    winner = player if beats(s, card, led) else 1 - player
    s[LED], s[PLAYER] = NO_CARD, winner
    if s[PRIZE] != NO_CARD:
        s[HAND + winner] |= 1 << s[PRIZE]
        s[KNOWN + winner] |= 1 << s[PRIZE]
        s[HAND + 1 - winner] |= 1 << take(s, STOCK)
        for suit in range(4):
            s[ROOM + 4 * (1 - winner) + suit] += 1
        s[PRIZE] = take(s, STOCK) if s[STOCK] else NO_CARD
        return
    s[TRICKS + winner] += 1
    if not s[HAND]:
        s[SCORES], s[SCORES + 1] = s[TRICKS], s[TRICKS + 1]
        end_round(s, 0)


@helper
def beats(s: Array, card: int, led: int) -> bool:
    return card > led if card // 13 == led // 13 else card // 13 == s[TRUMPS]


@helper
def unseen_by(s: Array, player: int) -> int:
    return s[STOCK] | s[HAND + 1 - player] & ~s[KNOWN + 1 - player]


@helper
def kind_of(s: Array, card: int, live: int) -> int:
    """Below 32: whether it is a trump, and how many cards in play are above it."""
    return 16 * (card // 13 == s[TRUMPS]) + count(above(card, live))


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, led, prize = s[PLAYER], s[LED], s[PRIZE]
    hand, unseen, known = s[HAND + player], unseen_by(s, player), s[KNOWN + 1 - player]
    is_late, theirs = prize == NO_CARD, unseen | known
    live = hand | theirs | (0 if is_late else 1 << prize)
    feature(out, 0, 2 * (count(s[STOCK]) + 1 >> 1) + (led == NO_CARD))
    if is_late:
        feature(out, 1, 32 + s[TRICKS + player] - s[TRICKS + 1 - player])
        feature(out, 2, count(hand))
        known, unseen = theirs, 0
    else:
        feature(out, 3, kind_of(s, prize, live) + 32 * (led == NO_CARD))
        feature(out, 4, 8 * min(count(hand & suit_of(prize)), 7) + count(above(prize, theirs)) // 2)
    if led != NO_CARD:
        feature(out, 5, kind_of(s, led, live))
    for suit in range(4):
        cards, is_trumps = SUIT << 13 * suit, suit == s[TRUMPS]
        mine, others = min(count(hand & cards), 7), min(count(known & cards), 7)
        feature(out, 6 + is_trumps + 2 * is_late, 8 * mine + others)
        if not is_late:
            room = min(s[ROOM + 4 * (1 - player) + suit], 3)
            feature(out, 10 + is_trumps, 16 * room + count(unseen & cards))
    for group, cards in ((12, hand), (14, known), (16, unseen)):
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            length = count(hand & suit_of(card)) > count(theirs & suit_of(card))
            feature(out, group + is_late, kind_of(s, card, live) + 32 * length)
    end_features(out)
    for move in range(listed):
        card = actions[move]
        cards, room = suit_of(card), s[ROOM + 4 * (1 - player) + card // 13]
        role = 0 if led == NO_CARD else 1 + beats(s, card, led)
        higher, lower = above(card, hand), hand & cards & (1 << card) - 1
        group = 8 * is_late
        feature(out, group, kind_of(s, card, live) + 32 * (role == 2))
        feature(out, group + 1, 16 * role + count(above(card, theirs)))
        feature(out, group + 2, 8 * min(count(higher), 7) + min(count(lower), 7))
        feature(
            out, group + 3, 8 * min(count(above(card, known)), 7) + min(count(known & cards), 7)
        )
        feature(out, group + 4, 16 * min(room, 3) + count(theirs & cards & (1 << card) - 1))
        is_spare = lower != 0 and role == (
            0 if led == NO_CARD else 1 + beats(s, highest(lower), led)
        )
        is_alike = not is_late and card // 13 == prize // 13
        feature(out, group + 5, 8 * role + 4 * (card // 13 == s[TRUMPS]) + 2 * is_spare + is_alike)
        tops = min(top_run(hand & cards, theirs & cards), 7)
        feature(out, group + 6, 8 * tops + min(count(hand & cards), 7))
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    other = 1 - player
    hidden, s[STOCK] = count(s[HAND + other] & ~s[KNOWN + other]), unseen_by(s, player)
    s[HAND + other] = s[KNOWN + other]
    for age in range(hidden, 0, -1):  # the oldest has the fewest suits left
        allowed = 0
        for suit in range(4):
            allowed |= (SUIT << 13 * suit) * (age <= s[ROOM + 4 * other + suit])
        card = 1 << draw(s, s[STOCK] & allowed)
        s[HAND + other] |= card
        s[STOCK] ^= card


def endgame(state: Array, actions: Sequence[int]) -> list[list[int]] | None:
    """With no stock left, the other hand is all that is unseen."""
    if state[PRIZE] != NO_CARD or int(state[HAND + state[PLAYER]]).bit_count() > MOST_CARDS:
        return None
    return [_after_best_play(state, action) for action in actions]


def _after_best_play(state: Array, card: int) -> list[int]:
    s, replies = state.copy(), np.zeros(MOST_CARDS, np.int32)
    play(s, card)
    mover, scores = int(s[PLAYER]), s[TRICKS : TRICKS + 2].tolist()
    if s[LED] != NO_CARD:
        ends = [_after_best_play(s, int(reply)) for reply in replies[: moves(s, replies)]]
        return max(ends, key=lambda end: end[mover])
    if mover >= 0:
        hand, other = int(s[HAND + mover]), int(s[HAND + 1 - mover])
        scores[mover] += leaders_tricks(hand, other, int(s[TRUMPS]))
        scores[1 - mover] = int(s[HAND_SIZE]) - scores[mover]
    return scores


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(spread=4.0),
    endgame=endgame,
)
