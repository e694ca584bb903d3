"""Cards of a game's own, which no ordinary pack has. Screens draw them by `pretty` alone."""

import functools
from typing import Any

from rehydrate_games.parts.cards.card import Card, Suit


class Piece(Card):
    """Its number is its chance action."""

    def __reduce__(self) -> Any:
        return piece, (int(self), self.name, self.pretty, self.rank, self.suit)


@functools.cache
def piece(number: int, name: str, pretty: str, rank: int, suit: Suit | None) -> Piece:
    made = Piece(number)
    made.name, made.pretty, made.suit = name, pretty, suit
    made.rank = made.low_rank = made.pips = rank
    made.is_red = suit in (Suit.HEARTS, Suit.DIAMONDS)
    return made
