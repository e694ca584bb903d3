"""Sets and runs: finding the best ones in a hand, and laying off on those of the table.

A mask holds cards as bits, four to a rank from the ace up, so a shift by RANK moves along a suit.
`shortest` is the fewest cards in a meld, 2 or 3.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rehydrate_games.parts.cards.card import ALL_CARDS, Card, Cards, join_cards

RANK = 4
PACK = (1 << 52) - 1
SPADES = PACK // 0b1111

_CARD_AT = sorted(ALL_CARDS[:52], key=lambda card: (card.low_rank, card.suit))
BIT = tuple(1 << _CARD_AT.index(card) for card in ALL_CARDS[:52])  # by a card's number
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(BIT[card] for card in _CARD_AT if card.pips & digit) for digit in (1, 2, 4, 8)
)

Worth = Callable[[int], int]  # what the cards of a mask count as deadwood


class Layout(NamedTuple):
    deadwood: int
    melds: tuple[int, ...]
    laid_off: int = 0


def meld_mask(cards: Iterable[Card]) -> int:
    """In this file's order of bits. `bit_sets.mask_of` goes by the cards' numbers."""
    return sum([BIT[card] for card in cards])


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def cards_of(mask: int) -> Cards:
    """From the ace up."""
    return tuple([_CARD_AT[bit.bit_length() - 1] for bit in bits_of(mask)])


def named(*masks: int) -> str:
    return ", ".join([join_cards(cards_of(mask), " ") for mask in masks])


def pips(mask: int) -> int:
    return (
        (mask & _ONES).bit_count()
        + 2 * (mask & _TWOS).bit_count()
        + 4 * (mask & _FOURS).bit_count()
        + 8 * (mask & _EIGHTS).bit_count()
    )


def is_set(meld: int) -> bool:
    return meld < (meld & -meld) << RANK


@functools.cache
def all_melds(shortest: int) -> tuple[int, ...]:
    """Every set, and then every run that is too short to be split in two."""
    sets = [
        sum(1 << suit for suit in suits) << RANK * rank
        for rank in range(13)
        for size in range(shortest, 5)
        for suits in itertools.combinations(range(4), size)
    ]
    runs = [
        sum(1 << RANK * rank for rank in range(low, low + size)) << suit
        for suit in range(4)
        for low in range(13)
        for size in range(shortest, min(2 * shortest, 14 - low))
    ]
    return (*sets, *runs)


@functools.cache
def _melds_up_from(lowest: int, shortest: int) -> list[int]:
    melds = [meld for meld in all_melds(shortest) if meld & -meld == lowest]
    return sorted(melds, key=int.bit_count, reverse=True)


def meldable(hand: int, shortest: int = 3) -> int:
    """The cards that are in some meld."""
    s, h, d, c = hand & SPADES, hand >> 1 & SPADES, hand >> 2 & SPADES, hand >> 3 & SPADES
    starts = hand & hand >> RANK
    if shortest == 2:
        ranks = s & h | d & c | (s | h) & (d | c)
    else:
        ranks = s & h & (d | c) | d & c & (s | h)
        starts &= starts >> RANK
        starts |= starts << RANK
    return starts | starts << RANK | hand & ranks * 0b1111


def melds_in(hand: int, shortest: int = 3) -> list[int]:
    hand = meldable(hand, shortest)
    return [m for low in bits_of(hand) for m in _melds_up_from(low, shortest) if m & hand == m]


def deadwood(hand: int, shortest: int = 3, worth: Worth = pips) -> int:
    """The least that can be left outside melds."""
    useful = meldable(hand, shortest)
    return worth(hand ^ useful) + _arranged(useful, shortest, worth).deadwood


def best_layout(
    hand: int, table: Iterable[int] = (), shortest: int = 3, worth: Worth = pips
) -> Layout:
    """The melds, and the lay-offs on the melds of `table`, that leave the least deadwood."""
    choices = {0}
    for addition in _additions(hand, table):
        choices |= {laid | addition for laid in choices}
    least, _, laid = min([(deadwood(hand ^ c, shortest, worth), c.bit_count(), c) for c in choices])
    return Layout(least, _arranged(meldable(hand ^ laid, shortest), shortest, worth).melds, laid)


def fits(meld: int) -> int:
    """The cards of which any one can be added to a meld."""
    if is_set(meld):
        return 0b1111 << (meld.bit_length() - 1) // RANK * RANK ^ meld
    return (meld << RANK | meld >> RANK) & PACK & ~meld


def _additions(hand: int, table: Iterable[int]) -> Iterator[int]:
    """Each card that can be laid off, with those that must go before it."""
    for meld in table:
        for added in bits_of(fits(meld) & hand):
            yield added
            while not is_set(meld) and (onward := fits(meld | added) & ~fits(meld) & hand):
                yield (added := added | onward)


@functools.lru_cache(maxsize=1 << 16)
def _arranged(cards: int, shortest: int, worth: Worth) -> Layout:
    """The lowest card either starts a meld or is deadwood."""
    if not cards:
        return Layout(0, ())
    lowest, layouts = cards & -cards, []
    for meld in _melds_up_from(lowest, shortest):
        if meld & cards == meld:
            rest = _arranged(cards ^ meld, shortest, worth)
            layouts.append(Layout(rest.deadwood, (meld, *rest.melds)))
    rest = _arranged(cards ^ lowest, shortest, worth)
    layouts.append(Layout(rest.deadwood + worth(lowest), rest.melds))
    return min(layouts, key=lambda layout: layout.deadwood)
