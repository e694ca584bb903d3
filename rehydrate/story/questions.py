"""What a story is asked as it is followed, and what answers."""

import abc
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Cards, join_cards


class Option(NamedTuple):
    action: int
    label: str
    words: str
    cards: Cards = ()
    logged: str = ""  # how the information state goes on if this is the answer
    is_likely: bool = True  # false if it needs a card that has been seen elsewhere


class Question(NamedTuple):
    text: str
    size: int = 0  # in cards, if it asks for those
    options: tuple[Option, ...] = ()
    player: int | None = None  # whose move it asks for
    is_ordered: bool = False


class Unanswered(Exception):
    """The story ends here."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Impossible(RehydrateError):
    """The reason alone. `follow` says at which step."""


class Teller(abc.ABC):
    """Answers from one form of a story, and keeps the answers in the form that can be typed."""

    is_whole = False  # whether it has the news too, so that a step either fits it or not

    def __init__(self) -> None:
        self.answers: list[str] = []
        self.own_hand: int | None = None  # which answer gave the player's latest hand

    @property
    @abc.abstractmethod
    def place(self) -> str:
        """Of the last answer, for an error."""

    @abc.abstractmethod
    def choose(self, position: Any, question: Question, offers: Iterable[list[Option]]) -> Option:
        """The likeliest options come first, and the later ones may be slow to list."""

    @abc.abstractmethod
    def read_cards(self, position: Any, questions: Mapping[int, Question]) -> dict[int, Cards]:
        """For the piles of a deal by their numbers, or under -1 for cards that are shown."""

    def fits(self, position: Any) -> bool:
        """Whether a step led to what the story says."""
        return True

    def accept(self, position: Any) -> None:  # noqa: B027 (only some forms keep their place so)
        """The story has come this far."""

    def order(self, movers: Sequence[int], seat: int) -> list[int]:
        """In which those who move at once are asked about."""
        return sorted(movers, key=lambda mover: mover != seat)

    def cards(self, position: Any, text: str, count: int) -> Cards:
        """Those that come to light in the course of a move."""
        return self.deal(position, {-1: Question(text, count)})[-1] if count else ()

    def deal(self, position: Any, questions: Mapping[int, Question]) -> dict[int, Cards]:
        found = self.read_cards(position, questions)
        for number, question in questions.items():
            found[number] = found[number] if question.is_ordered else tuple(sorted(found[number]))
        return found

    def note(self, answer: str | Cards) -> None:
        self.answers.append(answer if isinstance(answer, str) else join_cards(answer, " "))

    def is_so(self, position: Any, text: str, logged: str) -> bool:
        """`logged` is how the information state goes on if it is."""
        options = [Option(1, "yes", "yes"), Option(0, "no", "no")]
        return bool(self.choose(position, Question(text), [options]).action)
