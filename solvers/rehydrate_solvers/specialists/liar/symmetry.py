"""The symmetries of a deck of suits by ranks. A set of cards is a bit mask over the deck."""

import functools
import itertools
from collections.abc import Iterator

from rehydrate_games.liar import ASK_RANK, ASK_SUIT, FIRST_CARD_ACTION, GUESS
from rehydrate_games.parts.cards.masks import numbers_in


@functools.cache
def cards_in(mask: int) -> tuple[int, ...]:
    return tuple(numbers_in(mask))


@functools.cache
def subsets(mask: int, size: int) -> tuple[int, ...]:
    bits = [1 << card for card in cards_in(mask)]
    return tuple(map(sum, itertools.combinations(bits, size)))


class Symmetry(dict[int, int]):
    """Indexed by a set of cards, it gives their image. `actions` does the same for actions."""

    def __init__(self, cards: list[int], swaps_roles: bool) -> None:
        self._cards = cards
        kinds = (ASK_RANK, ASK_SUIT, GUESS) if swaps_roles else (ASK_SUIT, ASK_RANK, GUESS)
        self.actions = list(range(FIRST_CARD_ACTION))
        self.actions += [FIRST_CARD_ACTION + 3 * card + kind for card in cards for kind in kinds]

    def __missing__(self, mask: int) -> int:
        self[mask] = sum(1 << self._cards[card] for card in cards_in(mask))
        return self[mask]


@functools.cache
def symmetries(suits: int, ranks: int) -> list[Symmetry]:
    """Reorder the suits, reorder the ranks and, in a square deck, swap the two. Identity first."""
    found = []
    for rows in itertools.permutations(range(suits)):
        for columns in itertools.permutations(range(ranks)):
            cells = list(itertools.product(rows, columns))
            found.append(Symmetry([row * ranks + column for row, column in cells], False))
            if suits == ranks:
                found.append(Symmetry([column * ranks + row for row, column in cells], True))
    return found


def unlike(masks: tuple[int, ...], group: list[Symmetry]) -> Iterator[tuple[int, int]]:
    """The least set of each class of like ones, with the size of its class."""
    seen: set[int] = set()
    for mask in sorted(masks):
        if mask not in seen:
            images = {symmetry[mask] for symmetry in group}
            seen |= images
            yield mask, len(images)
