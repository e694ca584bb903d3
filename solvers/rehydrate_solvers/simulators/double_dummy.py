"""Whist for two with open hands: can the player to move take so many of the tricks left?

Only the order of the cards in play matters, so a position is two words of four 16-bit lanes, with
trumps in the lowest. `cards` has a bit for each card of a suit, packed down from the lowest card,
and `mine` has those of the player to move. Touching cards of one hand count as one move.
"""

import threading

import numpy as np
from numpy.typing import NDArray

from rehydrate_games.parts.cards.masks import numbers_in
from rehydrate_solvers.support import jit

Ints = NDArray[np.int64]

LANE, SUIT, LANE_FLOORS = 16, 0x1FFF, 0x0001_0001_0001_0001
NO_CARD = -1
NO, YES, OPEN = 0, 1, -1

# A row of the stack. LED is a bit of `cards`. SAME says that the row below asks on behalf of the
# same player. From MOVES on are the bits of the moves left, the likeliest last.
CARDS, MINE, LED, NEED, SAME, LEFT, MOVES = range(7)
KEY, LEAST, MOST = range(3)  # a row of the table, which holds bounds on the leader's tricks

MOST_CARDS = 13  # in a hand; so many take about a millisecond
TABLE_ROWS = 1 << 16

compiled = jit.cached_njit(_nrt=False, error_model="numpy")


@compiled
def _without(bits: int, card: int) -> int:
    """The cards above it in its suit move down."""
    above = (SUIT << card // LANE * LANE) & -(1 << card)
    return bits & ~above | bits >> 1 & above


@compiled
def _top_run(cards: int, mine: int) -> int:
    """How many of a suit's highest cards are mine."""
    run, card = 0, (cards + 1) >> 1
    while card & mine:
        run, card = run + 1, card >> 1
    return run


@compiled
def _sure_trumps(cards: int, mine: int) -> int:
    """A trump takes a trick unless a higher one is spent on it."""
    sure, higher, card = 0, 0, (cards + 1) >> 1
    while card:
        if not card & mine:
            higher += 1
        elif higher:
            higher -= 1
        else:
            sure += 1
        card >>= 1
    return sure


@compiled
def _entry(table: Ints, cards: int, mine: int) -> int:
    """The table's row for a position on lead. A new one starts from the tricks that are plain."""
    key = cards + LANE_FLOORS + mine  # a bit above each suit marks its length
    a, b, c = key >> LANE & 0xFFFF, key >> 2 * LANE & 0xFFFF, key >> 3 * LANE
    low, high = min(a, b, c), max(a, b, c)
    key = key & 0xFFFF | low << LANE | (a + b + c - low - high) << 2 * LANE | high << 3 * LANE
    row = ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 36) & (len(table) - 1)
    if table[row, KEY] != key:
        theirs = cards ^ mine
        least = _sure_trumps(cards & SUIT, mine & SUIT)
        for lane in range(LANE, 4 * LANE, LANE):
            run = _top_run(cards >> lane & SUIT, mine >> lane & SUIT)
            least += min(run, jit.count(theirs >> lane & SUIT)) if theirs & SUIT else run
        table[row, KEY], table[row, LEAST] = key, least
        table[row, MOST] = jit.count(mine) - _sure_trumps(cards & SUIT, theirs & SUIT)
    return row


@compiled
def _beats(card: int, led: int) -> bool:
    return card > led if card // LANE == led // LANE else card < LANE


@compiled
def _appeal(cards: int, mine: int, led: int, card: int) -> int:
    """A guess that orders the moves."""
    lane, height = card // LANE * LANE, card % LANE
    own, theirs = mine >> lane & SUIT, (cards ^ mine) >> lane & SUIT
    held: int = jit.count(own)
    if led != NO_CARD:
        return (100 if _beats(card, led) else 0) - 4 * height + held
    length: int = held - jit.count(theirs)
    if not theirs:
        return 60 if lane else 0
    if theirs < 1 << height:
        return 40 + length
    return 20 + 4 * length - height


@compiled
def _list_moves(stack: Ints, depth: int) -> None:
    cards, mine, led = stack[depth, CARDS], stack[depth, MINE], stack[depth, LED]
    following = 0 if led == NO_CARD else mine & SUIT << led // LANE * LANE
    moves, count = (following if following else mine) & ~(mine << 1), 0
    for lane in range(0, 4 * LANE, LANE):
        card = lane
        while moves >> card & SUIT >> card - lane:
            if moves >> card & 1:
                move, place = _appeal(cards, mine, led, card) << 6 | card, MOVES + count
                while place > MOVES and stack[depth, place - 1] > move:
                    stack[depth, place], place = stack[depth, place - 1], place - 1
                stack[depth, place], count = move, count + 1
            card += 1
    stack[depth, LEFT] = count


@compiled
def _step_down(stack: Ints, depth: int) -> None:
    """Play a row's next move, and write the question that it leaves into the row below."""
    stack[depth, LEFT] -= 1
    card = stack[depth, MOVES + stack[depth, LEFT]] & 63
    cards, mine, led = stack[depth, CARDS], stack[depth, MINE], stack[depth, LED]
    need, to_deny = stack[depth, NEED], jit.count(mine) - stack[depth, NEED] + 1
    same = led != NO_CARD and _beats(card, led)
    if led == NO_CARD:
        led, need = card, to_deny
    else:
        high, low = max(card, led), min(card, led)
        cards, mine = _without(_without(cards, high), low), _without(_without(mine, high), low)
        led, need = NO_CARD, (need if same else to_deny) - 1
    stack[depth, SAME] = same
    stack[depth + 1, CARDS], stack[depth + 1, MINE] = cards, mine if same else cards ^ mine
    stack[depth + 1, LED], stack[depth + 1, NEED] = led, need


@compiled
def _can_take(stack: Ints, table: Ints, cards: int, mine: int, need: int) -> bool:
    depth = 0
    stack[0, CARDS], stack[0, MINE], stack[0, LED], stack[0, NEED] = cards, mine, NO_CARD, need
    while True:
        answer, need = OPEN, stack[depth, NEED]
        if stack[depth, LED] == NO_CARD:
            row = _entry(table, stack[depth, CARDS], stack[depth, MINE])
            answer = YES if need <= table[row, LEAST] else NO if need > table[row, MOST] else answer
        if answer == OPEN:
            _list_moves(stack, depth)
        while answer != OPEN:
            if depth == 0:
                return answer == YES
            depth -= 1
            answer = YES if answer == stack[depth, SAME] else NO
            if answer == NO and stack[depth, LEFT]:
                answer = OPEN
            elif stack[depth, LED] == NO_CARD:
                row = _entry(table, stack[depth, CARDS], stack[depth, MINE])
                if answer == YES:
                    table[row, LEAST] = stack[depth, NEED]
                else:
                    table[row, MOST] = stack[depth, NEED] - 1
        _step_down(stack, depth)
        depth += 1


_own = threading.local()


def leaders_tricks(leader: int, other: int, trumps: int) -> int:
    """If both play their best. The hands are masks by the cards' numbers."""
    if not hasattr(_own, "table"):
        _own.stack = np.zeros((2 * MOST_CARDS + 1, MOVES + MOST_CARDS), np.int64)
        _own.table = np.zeros((TABLE_ROWS, 3), np.int64)
    cards = mine = 0
    for card in numbers_in(leader | other):
        lane = (card // 13 - trumps) % 4 * LANE
        bit = (cards >> lane & SUIT) + 1 << lane
        cards, mine = cards | bit, mine | bit * (leader >> card & 1)
    least, most = 0, leader.bit_count()
    while least < most:
        need = (least + most + 1) // 2
        if _can_take(_own.stack, _own.table, cards, mine, need):
            least = need
        else:
            most = need - 1
    return least
