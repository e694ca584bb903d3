"""A story as the text of an information state."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rehydrate.story.questions import Impossible, Option, Question, Teller, Unanswered
from rehydrate_games.errors import quoted
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.settings import Settings

OPENING = re.compile(r"Player (\d{1,2}):(?=$| \S|;)", re.IGNORECASE)
_WORD = re.compile(r" ([^ ;]+)")


class Logged(Teller):
    """Its news can hold semicolons, so it is read in step with the rules, and never split."""

    is_whole = True

    def __init__(self, text: str, seat: int, settings: Settings) -> None:
        super().__init__()
        self._text, self._folded, self._seat = text, text.lower(), seat
        self._cards = {card.name.lower(): card for card in settings.kinds}
        self._read = self._entries = 0  # characters; and entries of the log

    @property
    def place(self) -> str:
        return f"At {quoted(self._text[max(self._read - 24, 0) : self._read + 36].strip())}"

    def fits(self, position: Any) -> bool:
        return self._goes_on(self._read, self._news(position))

    def accept(self, position: Any) -> None:
        if not self.fits(position):
            raise Impossible(f"By the rules it would go on {quoted(self._news(position))}.")
        self._read, self._entries = self._at(position), len(position.log)
        if position.is_terminal() and self._read < len(self._text):
            raise Impossible("The game is over by then.")

    def order(self, movers: Sequence[int], seat: int) -> list[int]:
        return list(movers) if self._read < len(self._text) else super().order(movers, seat)

    def choose(self, position: Any, question: Question, offers: Iterable[list[Option]]) -> Option:
        if (at := self._at(position)) >= len(self._text):
            raise Unanswered(question._replace(options=tuple(o for some in offers for o in some)))
        for options in offers:
            if fitting := [option for option in options if self._goes_on(at, option.logged)]:
                chosen = max(fitting, key=lambda option: len(option.logged))
                self.note(chosen.label)
                return chosen
        raise Impossible("That is not a legal move there.")

    def is_so(self, position: Any, text: str, logged: str) -> bool:
        is_told = self._goes_on(self._at(position), logged)
        self.note("yes" if is_told else "no")
        return is_told

    def read_cards(self, position: Any, questions: Mapping[int, Question]) -> dict[int, Cards]:
        at, found = self._at(position), dict[int, Cards]()
        piles = enumerate(position.deal.piles)
        sizes = {-1: questions[-1].size} if -1 in questions else {n: p.missing for n, p in piles}
        for number, size in sizes.items():
            words: list[str] = []
            for _ in range(size):
                if (word := _WORD.match(self._folded, at)) is None:
                    raise Impossible("A card is missing there.")
                at, words = word.end(), [*words, word[1]]
            if number in questions:
                if unknown := [word for word in words if word not in self._cards]:
                    raise Impossible(f"{quoted(unknown[0].upper())} is not a card of this game.")
                found[number] = tuple(self._cards[word] for word in words)
        for number in questions:
            self.note(found[number])
        return found

    def _news(self, position: Any) -> str:
        entries = position.log[self._entries :]
        return "".join(
            [text if seen >> self._seat & 1 else rest for *_, text, seen, rest in entries]
        )

    def _at(self, position: Any) -> int:
        return self._read + len(self._news(position))

    def _goes_on(self, at: int, text: str) -> bool:
        after = self._folded[at + len(text) : at + len(text) + 1]
        return self._folded.startswith(text.lower(), at) and after in " ;"
