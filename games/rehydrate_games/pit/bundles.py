"""Cards of which only the suit matters, and the bundles in which Pit trades them."""

import functools
import itertools
from collections import Counter

from rehydrate_games.parts import Card, Cards, card_named, kind

SUITS = tuple(
    kind(number, letter, card_named(f"A{letter}")) for number, letter in enumerate("SHDC")
)
KING, JOKER = kind(4, "K", card_named("KS")), kind(5, "J", card_named("RJ"))
LONGEST_SUIT = 9

_WORDS = ("spade", "heart", "diamond", "club", "king", "joker")
_EXTRAS: tuple[Cards, ...] = ((), (KING,), (JOKER,), (KING, JOKER))
BUNDLES: tuple[Cards, ...] = (
    *(
        (suit,) * count + extras
        for suit, count, extras in itertools.product(SUITS, range(1, LONGEST_SUIT + 1), _EXTRAS)
    ),
    *_EXTRAS[1:],
)
FIRST_BUNDLE = 7  # the actions before it are the calls
BUNDLE_ACTIONS = {bundle: action for action, bundle in enumerate(BUNDLES, FIRST_BUNDLE)}


def suit_kind(card: Card) -> Card:
    if card.suit is None:
        return JOKER
    return KING if card == KING.like else SUITS[card.suit]


@functools.cache
def bundles_in(hand: Cards) -> tuple[Cards, ...]:
    """In the order of BUNDLES."""
    extras = [extras for extras in _EXTRAS if all(card in hand for card in extras)]
    runs = [(suit,) * count for suit in SUITS for count in range(1, hand.count(suit) + 1)]
    return (*(run + more for run in runs for more in extras), *extras[1:])


@functools.cache
def longest_suit(hand: Cards) -> int:
    return 0 if JOKER in hand else max(map(hand.count, SUITS)) + (KING in hand)


@functools.cache
def in_words(bundle: Cards) -> str:
    """
    >>> in_words((SUITS[1], SUITS[1], JOKER))
    '2 hearts and joker'
    """
    return " and ".join(
        f"{count} {_WORDS[card]}{'s' * (count > 1)}" if card in SUITS else _WORDS[card]
        for card, count in Counter(bundle).items()
    )
