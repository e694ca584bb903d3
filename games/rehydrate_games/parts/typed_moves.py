"""Finding the move that a person means, from the labels of the legal moves alone."""

import itertools
import re
from collections.abc import Mapping

from rehydrate_games.parts.cards import plain_card_text
from rehydrate_games.parts.errors import RehydrateError, quoted

_CARD = r"[2-9TJQKA][SHDC]|[RB]J"
_RUN_OF_CARDS = re.compile(rf"(?:(?:{_CARD})X?)+")
# People put these between or before the words that matter.
_FILLER = {"X", "TO", "FOR", "WITH", "AND", "THE"}


def menu_numbers(labels: Mapping[int, str]) -> dict[int, int]:
    """A number for each action. "say 2" is given 2, so typing 2 can only mean one thing."""
    own = {
        action: int(match[1])
        for action, label in labels.items()
        if (match := re.fullmatch(r"(?:\D+ )?([0-9]{1,6})", label))
    }
    if len(set(own.values())) < len(own):
        own = {}
    free = (number for number in itertools.count(1) if number not in own.values())
    groups: dict[str, list[int]] = {}  # by first word, so that like moves stand together
    for action, label in labels.items():
        groups.setdefault(label.partition(" ")[0], []).append(action)
    listed = itertools.chain(*groups.values())
    return {action: own[action] if action in own else next(free) for action in listed}


def find_move(typed: str, labels: Mapping[int, str], by_number: bool = True) -> int:
    """The action meant by a menu number, a whole label, or enough of its words in order.

    >>> find_move("2hx3♣", {5: "2H takes 3C", 7: "2H takes 4C"})
    5
    """
    words = _words(typed)
    telling = [word for word in words if word not in _FILLER] or words
    spelt = {action: _words(label) for action, label in labels.items()}
    numbers = menu_numbers(labels) if by_number else {}
    for matches in (
        [action for action, label in labels.items() if label == typed.strip() != ""],
        [action for action, number in numbers.items() if words == [str(number)]],
        [action for action in labels if words and words == spelt[action]],
        [action for action in labels if words and _appear_in_order(telling, spelt[action])],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = _listed([labels[action] for action in matches])
            raise RehydrateError(f"{quoted(typed)} could mean {choices}. Say which.")
    raise RehydrateError(
        f"{quoted(typed)} is not a legal move here. Try {_listed(list(labels.values()))}."
    )


def _words(text: str) -> list[str]:
    words = []
    for word in re.findall(r"[^\W_]+", plain_card_text(text)):
        words += re.findall(_CARD, word) if _RUN_OF_CARDS.fullmatch(word) else [word]
    return words


def _appear_in_order(typed: list[str], label: list[str]) -> bool:
    rest = iter(label)
    return all(any(_shortens(word, whole) for whole in rest) for word in typed)


def _shortens(word: str, whole: str) -> bool:
    # Cards and numbers must be typed in full: a slip there would be another move.
    is_plain_word = whole.isalpha() and not re.fullmatch(_CARD, whole)
    return whole.startswith(word) if is_plain_word else word == whole


def _listed(labels: list[str]) -> str:
    return " or ".join(map(quoted, labels[:4])) + (", among others" if len(labels) > 4 else "")
