"""Short decks, as parameters name them, and decks in which some cards count as the same."""

import dataclasses
import functools
import re
from typing import Any

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import (
    ACE,
    RANK_LETTERS,
    Card,
    Cards,
    Suit,
    card_named,
    deck_of,
    plain_card_text,
)

ACE_LOW = "A23456789TJQK"


def ace_down(suits: int, ranks: int) -> Cards:
    """The first suits of S, H, D, C, with this many ranks from the ace down."""
    return deck_of(list(Suit)[:suits], range(ACE + 1 - ranks, ACE + 1))


def ace_up(suits: int, ranks: int) -> Cards:
    return named_ranks(suits, ACE_LOW[:ranks])


def named_ranks(suits: int, letters: str) -> Cards:
    return deck_of(list(Suit)[:suits], [RANK_LETTERS.index(letter) + 2 for letter in letters])


def set_of_ranks() -> Any:
    """A parameter that lists ranks, typed in any order, case and spacing."""
    return dataclasses.field(default=ACE_LOW, metadata={"tidy": _tidy_ranks})


def _tidy_ranks(name: str, typed: str) -> str:
    letters = re.sub(r"[\W_]", "", plain_card_text(typed).replace("10", "T"))
    if not letters or set(letters) - set(ACE_LOW) or len(set(letters)) < len(letters):
        raise RehydrateError(f"{name} must name ranks of {ACE_LOW} once each, not {quoted(typed)}.")
    if letters.isdecimal():
        raise RehydrateError(
            f"OpenSpiel would read {name}={letters} as a number. Include one of A, T, J, Q and K."
        )
    return "".join(letter for letter in ACE_LOW if letter in letters)


class Kind(Card):
    """Stands for all cards that a game cannot tell apart. Its number is its chance action."""

    like: Card

    def __reduce__(self) -> Any:
        return kind, (int(self), self.name, self.like)


@functools.cache
def kind(number: int, name: str, like: Card) -> Kind:
    """It has the rank and suit of the card `like`."""
    made = Kind(number)
    vars(made).update(vars(like), like=like, name=name, pretty=name)
    return made


def rank_kind(card: Card, low_to_high: str = ACE_LOW) -> Kind:
    """For a game in which suits never matter. The lowest rank has the number 0.

    >>> ten = rank_kind(card_named("TH"))
    >>> ten, int(ten)
    (10, 9)
    """
    letter = card.name[0]
    return kind(low_to_high.index(letter), card.pretty[:-1], card_named(f"{letter}S"))


RANK_KINDS: Cards = tuple(sorted(map(rank_kind, ace_up(1, 13))))  # by number, the ace first
