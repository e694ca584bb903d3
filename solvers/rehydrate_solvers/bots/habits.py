"""Mistakes grouped by kind, such as "accept" where "challenge" is better."""

import collections
import functools
import re
from typing import NamedTuple

from rehydrate_games.parts.cards.card import parse_cards

MOST_LEAKS = 3  # that a report of `exploit` names
CARD = re.compile(r"(?<!\S)(?:10|[2-9TJQKA])[SHDC](?![^\s,])")
NUMBER = re.compile(r"(?<!\S)-?\d{1,9}(?![^\s,])")


class Habit(NamedTuple):
    words: str
    times: float
    cost: float  # in all
    worst: str  # the costliest case


class Habits:
    def __init__(self) -> None:
        self._sums: dict[str, list[float]] = collections.defaultdict(lambda: [0.0, 0.0])
        self._worst: dict[str, tuple[float, str]] = {}

    def add(self, played: str, better: str, cost: float, where: str = "", times: float = 1) -> None:
        words = kind_of_mistake(played, better)
        self._sums[words][0] += times
        self._sums[words][1] += cost
        case = cost, f'"{played}" for "{better}"{where and " "}{where}'
        self._worst[words] = max(self._worst.get(words, case), case, key=lambda case: case[0])

    def costliest(self, most: int) -> list[Habit]:
        habits = [
            Habit(kind, n, cost, self._worst[kind][1]) for kind, (n, cost) in self._sums.items()
        ]
        return sorted(habits, key=lambda habit: -habit.cost)[:most]


@functools.lru_cache(maxsize=4096)
def verb_of(label: str) -> str:
    """The first word that is no card and no number. A label with neither of those stays whole."""
    words = NUMBER.sub("", CARD.sub("", label))
    return label if words == label else [*words.replace(",", " ").split(), "play"][0]


@functools.lru_cache(maxsize=4096)
def size_of(label: str) -> int | None:
    """Its first number, or else the rank of its first card."""
    if number := NUMBER.search(label):
        return int(number[0])
    return parse_cards(card[0])[0].rank if (card := CARD.search(label)) else None


def kind_of_mistake(played: str, better: str) -> str:
    verb, own, right = verb_of(played), size_of(played), size_of(better)
    if verb != verb_of(better):
        return f'"{verb}" in place of "{verb_of(better)}"'
    if own is None or right is None or own == right:
        return f'another "{verb}" of the same rank' if own else f'another "{verb}"'
    return f'"{verb}" too {"high" if own > right else "low"}'
