"""Dracula."""

import numpy as np

from rehydrate_games.dracula import CELLS, FACE_UP_CELLS, NEIGHBOURS, DraculaSettings, card_value
from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    ROUND,
    SCORES,
    clear,
    deal,
    end_features,
    end_round,
    feature,
    list_cards,
    suit_of,
    take,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, ROUNDS, RESHUFFLE, HAND_SIZE, STOCK, FILLED, HAND = range(OWN, OWN + 7)
LINE = HAND + 2  # the cards of each row, and then of each column
SIZE = LINE + 6
JOKERS, RED = 3 << 52, (1 << 39) - (1 << 13)
VALUES = np.array([[card_value(card, player) for card in ALL_CARDS] for player in range(2)])
LINE_OF = np.array([[cell // 3 for cell in range(CELLS)], [3 + cell % 3 for cell in range(CELLS)]])
OPEN = np.array(  # by the cells that are filled
    [
        mask_of(c for c in range(CELLS) if mask_of(NEIGHBOURS[c]) & filled) & ~filled
        for filled in range(1 << CELLS)
    ]
)


def parameters(s: DraculaSettings) -> list[int]:
    return [mask_of(s.deck), s.rounds, s.reshuffle, s.hand_size]


@kernel
def start(s: Array) -> None:
    clear(s, FILLED, SIZE)
    if s[RESHUFFLE] or not s[ROUND]:
        s[STOCK] = s[DECK]
    for place in range(CELLS - 2 * s[HAND_SIZE]):
        put(s, take(s, STOCK), FACE_UP_CELLS[place])
    for player in range(2):
        s[HAND + player] = deal(s, STOCK, s[HAND_SIZE])
    s[PLAYER] = s[ROUND] % 2


@helper
def put(s: Array, card: int, cell: int) -> None:
    s[FILLED] |= 1 << cell
    for player in range(2):
        s[LINE + LINE_OF[player, cell]] |= 1 << card


@kernel
def moves(s: Array, actions: Array) -> int:
    cards, listed = s[HAND + s[PLAYER]], 0
    while cards:
        listed = list_cards(actions, listed, CELLS * lowest(cards), OPEN[s[FILLED]])
        cards &= cards - 1
    return listed


@kernel
def play(s: Array, action: int) -> None:
    s[HAND + s[PLAYER]] ^= 1 << action // CELLS
    put(s, action // CELLS, action % CELLS)
    s[PLAYER] = 1 - s[PLAYER]
    if not s[HAND + s[PLAYER]]:
        for player in range(2):
            s[SCORES + player] += best_line(s, player, -1, 0)
        if end_round(s, s[ROUNDS] - s[ROUND] - 1):
            start(s)


@helper
def line_score(cards: int, player: int) -> int:
    if cards & JOKERS or not cards:
        return 0
    suits, whole, rest = 0, 0, cards
    while rest:
        suits, whole = suits | 1 << lowest(rest) // 13, whole + VALUES[player, lowest(rest)]
        rest &= rest - 1
    if count(cards) == 3 and (not cards & RED or not cards & ~RED):
        return whole * (5 if count(suits) == 1 else 3)
    return whole * (2 if count(suits) < count(cards) else 1)


@helper
def best_line(s: Array, player: int, changed: int, cards: int) -> int:
    """The player's best score, with these cards in place of one line."""
    best = 0
    for line in range(3 * player, 3 * player + 3):
        best = max(best, line_score(cards if line == changed else s[LINE + line], player))
    return best


@helper
def kind_of(cards: int) -> int:
    """Below 10: spoilt, empty, or one to three cards of mixed colours, one colour or one suit."""
    if cards & JOKERS or not cards:
        return 0 if cards else 1
    alike = (not cards & RED or not cards & ~RED) + (not cards & ~suit_of(lowest(cards)))
    return 2 if count(cards) == 1 else 3 * count(cards) - 3 + alike


@helper
def reach(cards: int, player: int, spare: int) -> tuple[int, int]:
    """The most and the least that a line scores with one of the spare cards added."""
    if count(cards) == 3 or not spare:
        return line_score(cards, player), line_score(cards, player)
    most, least = 0, 1000
    while spare:
        score, spare = line_score(cards | spare & -spare, player), spare & (spare - 1)
        most, least = max(most, score), min(least, score)
    return most, least


@helper
def describe_line(out: Array, group: int, cards: int, owner: int, hand: int, is_own: bool) -> None:
    score, (most, least) = line_score(cards, owner), reach(cards, owner, hand)
    feature(out, group + min(count(cards), 3), score // 2 if count(cards) == 3 else score)
    feature(out, group + 4, 6 * kind_of(cards) + min(score // 8, 5))
    feature(out, group + 5 + (count(cards) > 1), (most if is_own else least) // 2)


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, other = s[PLAYER], 1 - s[PLAYER]
    hand, unseen = s[HAND + player], s[STOCK] | s[HAND + other]
    own, theirs = best_line(s, player, -1, 0), best_line(s, other, -1, 0)
    feature(out, 0, 4 * count(s[FILLED]) + count(unseen & JOKERS))
    feature(out, 1, 32 + (own - theirs) // 3)
    feature(out, 2, count(unseen) // 2)
    cards = hand
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        feature(out, 3, card_kind(card, player) + 16 * (count(hand & suit_of(card)) - 1))
    for line in range(6):
        is_own = line // 3 == player
        describe_line(out, 4 + 7 * is_own, s[LINE + line], line // 3, hand, is_own)
    end_features(out)
    for move in range(listed):
        card, cell = actions[move] // CELLS, actions[move] % CELLS
        rest, lead = hand ^ 1 << card, 0
        for owner in range(2):
            line, is_own = LINE_OF[owner, cell], owner == player
            cards = s[LINE + line] | 1 << card
            describe_line(out, 4 + 9 * is_own, cards, owner, rest, is_own)
            feature(out, 11 + 9 * is_own, line_score(s[LINE + line], owner))
            is_middle, suited = line % 3 == 1, count(unseen & suit_of(card)) * 8 // count(unseen)
            feature(out, 12 + 9 * is_own, 32 * is_middle + 8 * count(cards) + min(suited, 7))
            lead += best_line(s, owner, line, cards) * (1 if is_own else -1)
        feature(out, 0, card_kind(card, player) + 16 * count(rest & suit_of(card)))
        feature(out, 1, 32 + lead // 3)
        feature(out, 2, 32 + (lead - own + theirs) // 2)
        end_features(out)


@helper
def card_kind(card: int, player: int) -> int:
    """Below 16: its value, or for whom a picture counts."""
    own, theirs = VALUES[player, card], VALUES[1 - player, card]
    return 13 if card >= 52 else own if own == theirs else 11 + (own > theirs)


@kernel
def determinize(s: Array, player: int) -> None:
    s[STOCK] |= s[HAND + 1 - player]
    s[HAND + 1 - player] = deal(s, STOCK, count(s[HAND + 1 - player]))


def is_open(s: Array) -> bool:
    return not s[STOCK] and s[ROUND] == s[ROUNDS] - 1


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(spread=22.0),
    is_open=is_open,
)
