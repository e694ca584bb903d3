"""A story as a person types it: answers, on lines or between semicolons."""

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rehydrate.story.asking import OWN_MOVE
from rehydrate.story.questions import Impossible, Option, Question, Teller, Unanswered
from rehydrate.story.spelling import (
    as_a_move,
    is_card_or_number,
    plainer,
    read_cards,
    without_lead_in,
)
from rehydrate.text import CARD_NAME
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import Cards, card_named, plain_card_text
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.text.typed_moves import LONGEST_STEP, find_move
from rehydrate_games.parts.words import counted


class _Answer(NamedTuple):
    number: int
    whole: str
    left: str  # one answer may give several steps
    steps: int = 0


class Typed(Teller):
    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__()
        numbered = (_Answer(n, text, without_lead_in(text)) for n, text in enumerate(answers, 1))
        self._waiting = [answer for answer in numbered if answer.left][::-1]
        self._last = _Answer(0, "", "")

    @property
    def place(self) -> str:
        return f"Step {self._last.number}, {quoted(self._last.whole)}"

    def accept(self, position: Any) -> None:
        if position.is_terminal() and self._waiting:
            self._last = self._waiting[-1]
            raise Impossible("The game is over by then.")

    def choose(self, position: Any, question: Question, offers: Iterable[list[Option]]) -> Option:
        options = list({option.label: option for some in offers for option in some}.values())
        closing = next((o for o in options if o.label == getattr(position, "closing", None)), None)
        if closing and self._last.steps > 1 and not self._last.left:
            return self._noted(closing)  # "pair 9" on a line of its own is a whole claim
        if not self._waiting:
            raise Unanswered(question._replace(options=tuple(options)))
        answer, before = self._waiting[-1], self._last
        try:
            return self._noted(self._take(lambda words: _move_in(words, options)))
        except Impossible:
            if closing is None:
                _check_held(position, question, answer.left)
                raise
            self._waiting.append(answer)
            self._last = before
            return self._noted(closing)

    def read_cards(self, position: Any, questions: Mapping[int, Question]) -> dict[int, Cards]:
        """They may come in any order, where their sizes tell them apart."""
        waiting, found = dict(questions), dict[int, Cards]()

        def cards_in(text: str) -> tuple[tuple[int, Cards], str]:
            first, count, fault = next(iter(waiting)), 0, None
            pieces = re.split(r"(?<=[ ,])", text)
            for end in range(len(pieces), 0, -1):
                try:
                    cards = read_cards("".join(pieces[:end]), position.settings)
                except RehydrateError as error:
                    fault = fault or (None if count else error)
                    continue
                is_whole, count = end == len(pieces), count or len(cards)
                rest = "".join(pieces[end:])
                fitting = [
                    n for n in (waiting if is_whole else [first]) if waiting[n].size == len(cards)
                ]
                if fitting and (is_whole or "," in text or count == len(cards)):
                    return (fitting[0], cards), rest
            wanted = waiting[first]
            size = f"{quoted(wanted.text)} needs {counted(wanted.size, 'card')}, not {count}."
            raise fault or RehydrateError(size)

        while waiting:
            if not self._waiting:
                self._note_all(questions, found)
                raise Unanswered(next(iter(waiting.values())))
            number, found[number] = self._take(cards_in)
            del waiting[number]
        self._note_all(questions, found)
        return found

    def _note_all(self, questions: Mapping[int, Question], found: dict[int, Cards]) -> None:
        for number in questions:
            if number in found:
                self.note(found[number])

    def _noted(self, option: Option) -> Option:
        self.note(option.label)
        return option

    def _take(self, read: Callable[[str], tuple[Any, str]]) -> Any:
        answer = self._last = self._waiting.pop()
        try:
            found, rest = read(answer.left)
        except RehydrateError as error:
            raise Impossible(str(error)) from None
        self._last = answer._replace(left=without_lead_in(rest), steps=answer.steps + 1)
        self._waiting += [self._last] * bool(self._last.left)
        return found


def _check_held(position: Any, question: Question, text: str) -> None:
    """For a clearer reason than that a move is not legal."""
    if question.text != OWN_MOVE or not isinstance(position, HandRules) or position.settings.faces:
        return
    in_sight = {card for zone in position.view(question.player).zones for card in zone.cards}
    for name in CARD_NAME.findall(plain_card_text(as_a_move(text, set())))[:1]:
        if card_named(name) not in in_sight:
            raise Impossible(f"You do not hold {name}.")


def _spellings(option: Option) -> list[str]:
    """`logged` is the rank alone, for a card of OpenSpiel's pokers."""
    return [text.lower() for text in (option.label, option.words, option.logged)]


def _names_another(option: Option, taken: list[str], following: str) -> bool:
    """Whether "play K" would be read as "play", for the only card there is, and then a K."""
    return (
        is_card_or_number(following)
        and not any(map(is_card_or_number, taken))
        and any(map(is_card_or_number, option.label.split()))
    )


def _move_in(text: str, options: list[Option]) -> tuple[Option, str]:
    """The move that the text begins with, and the rest. The most words that make one are taken."""
    labels = {number: option.label for number, option in enumerate(options)}
    wordings = {number: option.words for number, option in enumerate(options)}
    spoken = " ".join([*labels.values(), *wordings.values()]).lower()
    words = as_a_move(text, set(re.findall(r"\w+", spoken))).split()

    def found(typed: str) -> Option:
        exact = [option for option in options if typed.lower() in _spellings(option)]
        with contextlib.suppress(RehydrateError):
            return exact[0] if exact else options[find_move(typed, labels, by_number=False)]
        with contextlib.suppress(RehydrateError):
            return options[find_move(typed, wordings, by_number=False)]
        return options[find_move(typed, labels, by_number=False)]

    clause = next((n for n, word in enumerate(words, 1) if word.endswith(",")), len(words))
    ends = dict.fromkeys([len(words), clause, *range(min(clause, LONGEST_STEP), 0, -1)])
    for end in ends:
        with contextlib.suppress(RehydrateError):
            option = found(" ".join(words[:end]).rstrip(","))
            if end >= clause or not _names_another(option, words[:end], words[end]):
                return option, " ".join(words[end:])
    if (simpler := plainer(" ".join(words))).lower() != " ".join(words).lower():
        with contextlib.suppress(RehydrateError):
            return _move_in(simpler, options)
    return found(" ".join(words[:clause]).rstrip(",")), " ".join(words[clause:])
