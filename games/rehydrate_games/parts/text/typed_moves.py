"""Finding the move that a person means, from the labels of the legal moves alone."""

import contextlib
import itertools
import re
from collections.abc import Mapping
from typing import Any

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import ACE, card_named, plain_card_text

LONGEST_STEP, LONGEST_RUN = 6, 100  # words

_CARD = r"[2-9TJQKA][SHDC]|[RB]J"
_RUN_OF_CARDS = re.compile(rf"(?:(?:{_CARD})X?)+")
_SUITS = frozenset("SHDC")
# People put these between or before the words that matter.
_FILLER = {"X", "TO", "FOR", "WITH", "AND", "THE", "OF", "OVER", "CLAIM"}


def menu_numbers(labels: Mapping[int, str]) -> dict[int, int]:
    """A number for each action. "say 2" is given 2, so typing 2 can only mean one thing."""
    own, ranks = _own_numbers(labels), _ranks_in_one_suit(labels)
    # Numbers start past the ranks, so that the rank of a card not on offer means nothing.
    free = (n for n in itertools.count(ACE if ranks else 1) if n not in own.values())
    groups: dict[
        tuple[str, ...], list[int]
    ] = {}  # by first word, so that like moves stand together
    for action, label in labels.items():
        groups.setdefault(label.partition(" ")[:2], []).append(action)
    listed = itertools.chain(*groups.values())
    return {action: own[action] if action in own else next(free) for action in listed}


def find_move(typed: str, labels: Mapping[int, str], by_number: bool = True) -> int:
    """The action meant by a menu number, a whole label, or enough of its words in order.

    >>> find_move("2hx3♣", {5: "2H takes 3C", 7: "2H takes 4C"})
    5
    >>> find_move("t♥", {6: "play 10", 13: "put"})
    6
    """
    words = _words(typed)
    telling = [word for word in words if word not in _FILLER] or words
    spelt = {action: _words(label) for action, label in labels.items()}
    numbers = menu_numbers(labels) if by_number else {}
    for matches in (
        [action for action, label in labels.items() if label == typed.strip() != ""],
        [action for action, number in numbers.items() if words == [str(number)]],
        [action for action in labels if words and spelt[action] in (words, telling)],
        [action for action in labels if _names_the_same_cards(telling, spelt[action])],
        [action for action in labels if words and _appear_in_order(telling, spelt[action])],
        [action for action in labels if _is_card_of_rank(telling, spelt[action])],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = _listed([labels[action] for action in matches])
            raise RehydrateError(f"{quoted(typed)} could mean {choices}. Say which.")
    raise RehydrateError(
        f"{quoted(typed)} is not a legal move here. Try {_listed(list(labels.values()))}."
    )


def find_steps(typed: str, position: Any, has_menu: bool = True) -> list[int]:
    """One move, or several in a row by one player, as in "pair 9 6". `position` has `child`."""
    player = position.current_player()
    labels = {a: position.action_to_string(player, a) for a in position.legal_actions()}
    # The 2 of "offer 2" must not pick from a menu that nobody has seen.
    by_number = has_menu or typed.strip() in map(str, _own_numbers(labels).values())
    try:
        return [find_move(typed, labels, by_number)]
    except RehydrateError:
        words = typed.replace(",", " ").split()
        if len(words) > LONGEST_RUN:
            raise
        for end in range(min(len(words) - 1, LONGEST_STEP), 0, -1):
            with contextlib.suppress(RehydrateError):
                first = find_move(" ".join(words[:end]), labels, by_number=False)
                if (child := position.child(first)).current_player() == player:
                    return [first, *find_steps(" ".join(words[end:]), child, has_menu=False)]
        raise


def find_typed(
    typed: str,
    position: Any,
    labels: Mapping[int, str],
    wordings: Mapping[int, str],
    has_menu: bool = True,
) -> list[int]:
    """As `find_steps`, in the words of a move's label or in those that a screen shows."""
    exact = [action for action, text in wordings.items() if _words(text) == _words(typed) != []]
    if len(exact) == 1 and typed.strip() not in labels.values():
        return exact
    try:
        if position.current_player() >= 0:
            return find_steps(typed, position, has_menu)
        return [find_move(typed, labels, has_menu)]
    except RehydrateError:
        with contextlib.suppress(RehydrateError):
            return [find_move(typed, wordings, by_number=False)]
        raise


def _own_numbers(labels: Mapping[int, str]) -> dict[int, int]:
    """The numbers that labels name themselves, unless two name the same."""
    own = {
        action: int(match[1])
        for action, label in labels.items()
        if (match := re.fullmatch(rf"(?:(?:{_CARD})?\D+ )?([0-9]{{1,6}})", label))
        and not re.search(r"\b[AJQK]\b", label)  # "swap K for 7" is no more a 7 than "swap 9 for 7"
    }
    own |= _ranks_in_one_suit(labels)
    return own if len(set(own.values())) == len(own) else {}


def _ranks_in_one_suit(labels: Mapping[int, str]) -> dict[int, int]:
    """Where the cards on offer are of one suit, typing 7 should play the seven. An ace is 1."""
    cards = {a: card_named(label) for a, label in labels.items() if re.fullmatch(_CARD, label)}
    if len({card.suit for card in cards.values()}) > 1:
        return {}
    return {action: 1 if card.rank == ACE else card.rank for action, card in cards.items()}


def _words(text: str) -> list[str]:
    words = []
    for word in re.findall(r"[^\W_]+", plain_card_text(text)):
        words += re.findall(_CARD, word) if _RUN_OF_CARDS.fullmatch(word) else [word]
    return words


def _appear_in_order(typed: list[str], label: list[str]) -> bool:
    # The words of "play 0" and "play s 0" are not short for a "player" or a "stack" further on.
    in_full = {"PLAY"} if _SUITS.isdisjoint(label) else {"PLAY", *_SUITS}
    rest = enumerate(label)
    return all(
        any(
            word == whole if at and word in in_full else _shortens(word, whole)
            for at, whole in rest
        )
        for word in typed
    )


def _names_the_same_cards(typed: list[str], label: list[str]) -> bool:
    """In any order."""
    cards = [
        sorted(word for word in words if re.fullmatch(_CARD, word)) for words in (typed, label)
    ]
    rest = [word for word in typed if word not in cards[0]]
    return len(cards[0]) > 1 and cards[0] == cards[1] and _appear_in_order(rest, label)


def _is_card_of_rank(typed: list[str], label: list[str]) -> bool:
    """Where suits never matter a label names ranks, but people type the cards that they see."""
    cards = [word for word in typed if re.fullmatch(r"[2-9TJQKA][SHDC]|T", word)]
    ranks = {card: card[0].replace("T", "10") for card in cards}
    spelt = [ranks.get(word, word) for word in typed]
    return bool(ranks) and set(ranks.values()) <= set(label) and _appear_in_order(spelt, label)


def _shortens(word: str, whole: str) -> bool:
    # Cards and numbers must be typed in full: a slip there would be another move.
    is_plain_word = whole.isalpha() and not re.fullmatch(_CARD, whole)
    return f"{whole}S".startswith(word) if is_plain_word else word == whole


def _listed(labels: list[str]) -> str:
    return " or ".join(map(quoted, labels[:4])) + (", among others" if len(labels) > 4 else "")
