"""Poker hands as tuples that compare as the hands do: a category, then the ranks that matter."""

import enum
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from rehydrate_games.parts import ACE, RANK_LETTERS, Cards, rank_plural

Description = tuple[int, ...]

FULL_HAND = 5


class Category(enum.IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def main_ranks(self) -> int:
        """How many ranks it takes to name such a hand, kickers aside."""
        return 2 if self in (Category.TWO_PAIR, Category.FULL_HOUSE) else 1


_BY_GROUPS = {
    (): Category.HIGH_CARD,
    (2,): Category.PAIR,
    (2, 2): Category.TWO_PAIR,
    (3,): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4,): Category.FOUR_OF_A_KIND,
}


def describe(cards: Cards) -> Description:
    """Describe one to five cards.

    >>> from rehydrate_games.parts import parse_cards
    >>> in_words(describe(parse_cards("9S 9H KD 6C 2S")))
    'pair of 9s with K 6 2'
    """
    return describe_ranks([card.rank for card in cards], len({card.suit for card in cards}) == 1)


def describe_ranks(ranks: Sequence[int], one_suit: bool) -> Description:
    groups = sorted(((size, rank) for rank, size in Counter(ranks).items()), reverse=True)
    ordered = [rank for _, rank in groups]
    category = _BY_GROUPS[tuple(size for size, _ in groups if size > 1)]
    if len(ordered) == FULL_HAND:
        top = 5 if ordered == [ACE, 5, 4, 3, 2] else ordered[0]
        if top - ordered[-1] <= FULL_HAND - 1:
            return int(Category.STRAIGHT_FLUSH if one_suit else Category.STRAIGHT), top
        category = Category.FLUSH if one_suit else category
    return int(category), *ordered


def all_hands(suits: int, ranks: range, size: int) -> Iterator[tuple[tuple[int, ...], bool]]:
    """Each hand of such a deck, as its ranks and whether it counts as a flush."""
    for hand in itertools.combinations_with_replacement(ranks, size):
        may_be_flush = len(set(hand)) == FULL_HAND
        if may_be_flush:
            yield hand, True
        if max(map(hand.count, hand)) <= suits and not (may_be_flush and suits == 1):
            yield hand, False


def beginnings_within(cards: Cards) -> set[Description]:
    """Every beginning of the description of any of these cards."""
    sizes = range(1, len(cards) + 1)
    whole = {describe(some) for size in sizes for some in itertools.combinations(cards, size)}
    return {part[:end] for part in whole for end in range(1, len(part) + 1)}


def by_rank(cards: Cards) -> Cards:
    return tuple(sorted(cards, key=lambda card: (-card.rank, card)))


def _rank_word(rank: int) -> str:
    return RANK_LETTERS[rank - 2].replace("T", "10")


def in_words(description: Description) -> str:
    """Also words the beginning of a description."""
    if not description:
        return ""
    category, ranks = Category(description[0]), description[1:]
    main, kickers = ranks[: category.main_ranks], ranks[category.main_ranks :]
    text = category.words
    if main and category == Category.HIGH_CARD:
        text += f" {_rank_word(main[0])}"
    elif main and category in (Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH):
        text += f", {_rank_word(main[0])} high"
    elif main:
        joint = " over " if category == Category.FULL_HOUSE else " and "
        text += (" of " if category == Category.PAIR else ", ") + joint.join(map(rank_plural, main))
    return f"{text} with {' '.join(map(_rank_word, kickers))}" if kickers else text
