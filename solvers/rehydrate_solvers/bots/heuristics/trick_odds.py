"""Counting cards for the trick games. A set of cards has the bit of each card's number."""

from rehydrate_games.parts.cards.card import Card

_SUIT = [0x1FFF << card // 13 * 13 for card in range(52)]
_ABOVE = [suit & -(2 << card) for card, suit in enumerate(_SUIT)]
_BELOW = [suit & (1 << card) - 1 for card, suit in enumerate(_SUIT)]


def higher(card: Card, among: int) -> int:
    """How many are of its suit and above it."""
    return (among & _ABOVE[card]).bit_count()


def lower(card: Card, among: int) -> int:
    return (among & _BELOW[card]).bit_count()


def length(suit: int, among: int) -> int:
    return (among >> 13 * suit & 0x1FFF).bit_count()
