"""Sets and runs for the rummies' simulators, on the masks of `parts.families.melds`."""

import numpy as np

from rehydrate_games.parts.families import melds
from rehydrate_games.parts.families.melds import PACK, RANK, SPADES
from rehydrate_solvers.support.jit import count, helper, lowest
from rehydrate_solvers.support.vectors import scratch
from rehydrate_solvers.tables.rows import Array

BIT_OF = [bit.bit_length() - 1 for bit in melds.BIT]
BIT_AT = np.array(melds.BIT)  # by a card's number
CARD_AT = np.argsort(BIT_OF)  # by its bit
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(bit for bit in melds.BIT if melds.pips(bit) & digit) for digit in (1, 2, 4, 8)
)


@helper
def pips(cards: int) -> int:
    low, high = count(cards & _ONES) + 2 * count(cards & _TWOS), count(cards & _FOURS)
    return low + 4 * high + 8 * count(cards & _EIGHTS)


@helper
def ranks_with(cards: int, least: int) -> int:
    """All four cards of each rank of which there are 1, 2 or 3 at least."""
    s, h, d, c = cards & SPADES, cards >> 1 & SPADES, cards >> 2 & SPADES, cards >> 3 & SPADES
    if least == 3:
        return (s & h & (d | c) | d & c & (s | h)) * 15
    return (s & h | d & c | (s | h) & (d | c) if least == 2 else s | h | d | c) * 15


@helper
def beside(cards: int) -> int:
    return (cards << RANK | cards >> RANK) & PACK


@helper
def in_runs(cards: int, shortest: int) -> int:
    starts = cards & cards >> RANK
    if shortest == 3:
        starts &= starts >> RANK
        starts |= starts << RANK
    return starts | starts << RANK


@helper
def in_melds(cards: int, shortest: int) -> int:
    return cards & ranks_with(cards, shortest) | in_runs(cards, shortest)


@helper
def outs(cards: int, shortest: int) -> int:
    """The other cards that would be in a meld with some of these."""
    up, down = cards << RANK, cards >> RANK
    runs = up | down if shortest == 2 else up & up << RANK | up & down | down & down >> RANK
    return (ranks_with(cards, shortest - 1) | runs) & PACK & ~cards


@helper
def deadwood(cards: int, shortest: int) -> int:
    """The fewest pips that can be left outside melds."""
    sets, runs = cards & ranks_with(cards, shortest), in_runs(cards, shortest)
    if sets & runs:
        return _contested_deadwood(cards, shortest)
    return pips(cards ^ sets ^ runs)


@helper
def _contested_deadwood(hand: int, shortest: int) -> int:
    """Branch and bound on the cards that could join both a set and a run."""
    stack, depth, least = scratch(hand, 512), 1, pips(hand)
    stack[0] = hand  # above its cards, an entry has the pips already left out
    while depth:
        depth -= 1
        cards = stack[depth] & PACK
        sets, runs = cards & ranks_with(cards, shortest), in_runs(cards, shortest)
        lost, cards = (stack[depth] >> 52) + pips(cards & ~(sets | runs)), sets | runs
        if lost >= least or not sets & runs:
            least = min(least, lost)
            continue
        card = lowest(sets & runs)
        stack[depth], depth = cards ^ 1 << card | lost + pips(1 << card) << 52, depth + 1
        for suits in range(3, 16):
            meld = suits << card // RANK * RANK
            if count(suits) >= shortest and meld >> card & 1 and not meld & ~cards:
                stack[depth], depth = cards ^ meld | lost << 52, depth + 1
        for length in range(shortest, 2 * shortest):
            for low in range(card, max(card - RANK * length, -1), -RANK):
                meld = (SPADES & (1 << RANK * length) - 1) << low
                if count(meld & cards) == length:
                    stack[depth], depth = cards ^ meld | lost << 52, depth + 1
    return least


@helper
def threats(card: int, held: int) -> int:
    """How many melds of three this card, as a mask, would make with two of those."""
    alike = count(held & ranks_with(card, 1))
    ends = count(held & beside(card)) == 2
    for side in (card << RANK | card << 2 * RANK, card >> RANK | card >> 2 * RANK):
        ends += count(held & side) == 2
    return alike * (alike - 1) // 2 + ends


@helper
def nearness(card: int, cards: int) -> int:
    """Below 16: how many of those share its rank, and how close they lie in its suit."""
    alike, next_to = count(cards & ranks_with(card, 1) & ~card), count(cards & beside(card))
    further = cards & (card << 2 * RANK | card >> 2 * RANK) != 0
    return 4 * min(alike, 3) + (1 + next_to if next_to else further)


@helper
def list_bits(actions: Array, listed: int, first_action: int, cards: int) -> int:
    """As `list_cards`, for masks in this order."""
    while cards:
        actions[listed], listed = first_action + CARD_AT[lowest(cards)], listed + 1
        cards &= cards - 1
    return listed
