"""Playing cards, and reading them as people type them."""

import enum
import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from rehydrate_games.errors import RehydrateError, quoted

T = TypeVar("T")

RANK_LETTERS = "23456789TJQKA"
TEN, JACK, QUEEN, KING, ACE = range(10, 15)
JOKER = 0


class Suit(enum.IntEnum):
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3


class Card(int):
    """A card. Its number is its chance action, and sorts by suit and then by rank.

    >>> card = parse_cards("10♥")[0]
    >>> card, card.rank, card.pretty
    (TH, 10, '10♥')
    """

    name: str
    rank: int  # 2 to 14, ace high; JOKER for a joker
    low_rank: int  # 1 to 13, ace low; JOKER for a joker
    pips: int  # the low rank, but 10 for a jack, queen or king
    suit: Suit | None
    pretty: str
    is_red: bool

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return card_named, (self.name,)


Cards = tuple[Card, ...]


def _new_card(number: int) -> Card:
    card = Card(number)
    suit, index = divmod(number, 13)
    if suit < len(Suit):
        card.name = RANK_LETTERS[index] + "SHDC"[suit]
        card.rank, card.suit = index + 2, Suit(suit)
        card.pretty = RANK_LETTERS[index].replace("T", "10") + "♠♥♦♣"[suit]
        card.is_red = card.suit in (Suit.HEARTS, Suit.DIAMONDS)
    else:
        card.name = card.pretty = ("RJ", "BJ")[index]
        card.rank, card.suit, card.is_red = JOKER, None, index == 0
    card.low_rank = 1 if card.rank == ACE else card.rank
    card.pips = min(card.low_rank, 10)
    return card


ALL_CARDS: Cards = tuple(_new_card(number) for number in range(54))
JOKERS = ALL_CARDS[52:]  # red, then black
_BY_NAME = {card.name: card for card in ALL_CARDS}


def card_named(name: str) -> Card:
    return _BY_NAME[name]


def deck_of(suits: Iterable[Suit], ranks: Iterable[int]) -> Cards:
    """Every card of these suits and ranks, sorted."""
    kept_suits, kept_ranks = set(suits), set(ranks)
    return tuple(card for card in ALL_CARDS if card.suit in kept_suits and card.rank in kept_ranks)


def rank_plural(rank: int) -> str:
    return {JACK: "jacks", QUEEN: "queens", KING: "kings", ACE: "aces"}.get(rank, f"{rank}s")


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def without_all(items: tuple[T, ...], gone: Iterable[T]) -> tuple[T, ...]:
    """Each of `gone` takes out its first copy."""
    kept = list(items)
    for item in gone:
        kept.remove(item)
    return tuple(kept)


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


_SUIT_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", "\ufeff\u200b\ufe0e\ufe0f")
_CARD = re.compile(r"[2-9TJQKA] ?[SHDC]|[RB]J")
# A question mark, a lost letter or a picture of a card holds a place, so it is not punctuation.
_WORD = re.compile(r"(?:[^\W_]|[?\ufffd\ud800-\udfff\U0001f0a0-\U0001f0ff])+")
_SUIT_FIRST = re.compile(r"([SHDC]) ?([2-9TJQKA])")


def plain_card_text(text: str) -> str:
    """Upper case, with letters for suit symbols and T for the 10 of a card."""
    letters = unicodedata.normalize("NFKC", text).translate(_SUIT_SYMBOLS).upper()
    return re.sub(r"10(?= ?[SHDC])|(?<=[SHDC])10", "T", letters)


def parse_cards(text: str) -> Cards:
    """Read cards in any letter case, with any punctuation or none between them.

    >>> parse_cards("as, 10♥ 9c-RJ")
    (AS, TH, 9C, RJ)
    """
    plain = plain_card_text(text)
    if not _WORD.search(_SUIT_FIRST.sub("", plain)):
        plain = _SUIT_FIRST.sub(r"\2\1", plain)
    for word in _WORD.findall(re.sub(r"\b(\w) ([SHDC])\b", r"\1\2", plain)):
        if _CARD.sub("", word):
            raise RehydrateError(
                f"{quoted(word)} is not a card. Write rank and suit, as in AS, 10h, 9♣."
            )
    if text.strip() and not _CARD.search(plain):
        raise RehydrateError(f"{quoted(text)} names no card. Write cards as in AS, 10h, 9♣.")
    return tuple(_BY_NAME[name.replace(" ", "")] for name in _CARD.findall(plain))


def join_cards(cards: Iterable[Card], separator: str = "-") -> str:
    return separator.join(card.name for card in cards)
