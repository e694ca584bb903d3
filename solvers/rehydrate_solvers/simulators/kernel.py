"""What every simulator's state begins with, and the functions that they are all written in.

A state is one array of integers. A set of cards is a bit mask. Chance has no turn: a move draws
the cards that follow it.
"""

import numpy as np

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.support.jit import count, helper, highest, lowest
from rehydrate_solvers.tables.rows import Array

SEATS_MOST = 8
# SCRIPT is 0, or where the state lists the next card to be drawn: a real game is being replayed.
# SCORES change only as a round ends, and the highest wins. ROUNDS_LEFT may be a guess.
LUCK, SCRIPT, PLAYER, SEATS, BY_MARGIN, ROUND, ROUNDS_LEFT, SCORES = range(8)
OWN = SCORES + SEATS_MOST  # where a game's parameters begin, and then its position
OFF_SCRIPT = -1

SUIT = (1 << 13) - 1  # spades, where a card's bit is its number
RANK = 1 | 1 << 13 | 1 << 26 | 1 << 39  # twos

MOST_MOVES, MOST_FEATURES = 256, 4096  # of one decision
VALUES = 64  # in a group of features
POSITION_FEATURES, MOVE_FEATURES = 8192, 4096
END = -1  # of the features of a position or a move


@helper
def random_bits(state: Array) -> int:
    """31 of them, from Knuth's MMIX generator."""
    state[LUCK] = np.uint64(state[LUCK]) * np.uint64(6364136223846793005) + np.uint64(1)
    return state[LUCK] >> 33 & 0x7FFFFFFF


@helper
def below(state: Array, limit: int) -> int:
    return random_bits(state) * limit >> 31


@helper
def uniform(state: Array) -> float:
    return random_bits(state) / 2**31


@helper
def draw(state: Array, cards: int) -> int:
    """One of these at random.

    Drawing until one fits keeps two games with the same luck in step, though their stocks differ.
    """
    if 0 < state[SCRIPT] < len(state):
        card = state[state[SCRIPT]]
        state[SCRIPT] = state[SCRIPT] + 1 if cards >> card & 1 else OFF_SCRIPT
        if state[SCRIPT] > 0:
            return card
    if not cards & (cards - 1):
        return lowest(cards)
    while True:
        card = random_bits(state) >> 25
        if cards >> card & 1:
            return card


@helper
def take(state: Array, pile: int) -> int:
    """Draws a card out of the set at this place."""
    card = draw(state, state[pile])
    state[pile] ^= 1 << card
    return card


@helper
def deal(state: Array, pile: int, cards: int) -> int:
    dealt = 0
    for _ in range(cards):
        dealt |= 1 << take(state, pile)
    return dealt


@helper
def clear(state: Array, first: int, last: int) -> None:
    for place in range(first, last):
        state[place] = 0


@helper
def seat_after(state: Array, seat: int, steps: int) -> int:
    seat += steps
    return seat - state[SEATS] if seat >= state[SEATS] else seat


@helper
def next_with(state: Array, seat: int, place: int) -> int:
    """The next seat that has anything at this place, which is by seat. Failing that, the same."""
    for steps in range(1, state[SEATS]):
        if state[place + seat_after(state, seat, steps)]:
            return seat_after(state, seat, steps)
    return seat


@helper
def end_round(state: Array, rounds_left: int) -> bool:
    """Call this once the scores are in. It says whether to deal again."""
    state[ROUND] += 1
    state[ROUNDS_LEFT] = rounds_left
    if rounds_left <= 0:
        state[PLAYER] = TERMINAL
    return rounds_left > 0


@helper
def list_cards(actions: Array, listed: int, first_action: int, cards: int) -> int:
    """Adds an action for each card, and returns the new length of the list."""
    while cards:
        actions[listed], listed = first_action + lowest(cards), listed + 1
        cards &= cards - 1
    return listed


@helper
def feature(features: Array, group: int, value: int) -> None:
    """Turns on one of a group's 64 features. `features[0]` is where the next one goes."""
    features[features[0]] = group * VALUES + min(max(value, 0), VALUES - 1)
    features[0] += 1


@helper
def end_features(features: Array) -> None:
    features[features[0]] = END
    features[0] += 1


@helper
def suit_of(card: int) -> int:
    return SUIT << card // 13 * 13


@helper
def above(card: int, cards: int) -> int:
    """Those of its suit that beat it."""
    return cards & suit_of(card) & -(2 << card)


@helper
def top_run(mine: int, theirs: int) -> int:
    """Within one suit: how many of mine are above all of theirs."""
    return count(mine >> highest(theirs) + 1)


@helper
def unseen_by(state: Array, player: int, hands: int, known: int) -> int:
    """The cards in the others' hands, less those known. Each of the two places is by seat."""
    cards = 0
    for seat in range(state[SEATS]):
        if seat != player:
            cards |= state[hands + seat] & ~state[known + seat]
    return cards


@helper
def deal_again(state: Array, player: int, hands: int, known: int, stock: int) -> None:
    """Shuffles those cards with the stock."""
    state[stock] |= unseen_by(state, player, hands, known)
    for seat in range(state[SEATS]):
        if seat != player:
            hidden = count(state[hands + seat] & ~state[known + seat])
            state[hands + seat] = state[known + seat] | deal(state, stock, hidden)
