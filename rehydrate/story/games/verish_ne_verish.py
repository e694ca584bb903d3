"""Verish' Ne Verish': another's play is only a count, until it is shown or picked up."""

from collections import Counter
from collections.abc import Iterator
from typing import Self

from rehydrate.story.forced import ForcingHands
from rehydrate.story.questions import Impossible, Option
from rehydrate_games.parts.cards.card import Cards, join_cards, replaced
from rehydrate_games.parts.seats import EVERYONE
from rehydrate_games.parts.words import counted
from rehydrate_games.verish_ne_verish import DONE, KEEP, PUT, Step, VerishNeVerish

SEVERAL = KEEP  # plus a count: our own action for a whole play


class FaceDown(ForcingHands, VerishNeVerish):
    closing = "done"
    picked_up: Cards | None = None

    def offers(self) -> Iterator[list[Option]]:
        if self.step is not Step.PUT:
            yield from super().offers()
            return
        one, most = f"; {self.player} put a card face down", self.settings.max_play
        texts = {n: f"put {counted(n, 'card')}" for n in range(1, min(most, len(self.hand)) + 1)}
        yield [Option(SEVERAL + n, text, text, (), one * n) for n, text in texts.items()]

    def forced(self, action: int) -> Self:
        if action <= SEVERAL:
            return super().forced(action)
        child, cards = self.copied(), self.hand[: action - SEVERAL]
        child.log += tuple(self._move_event(PUT + card) for card in cards)
        child.give_up(cards)
        child.putting = cards
        child.note_move(DONE)
        child.claim()
        return child

    def give_up(self, cards: Cards) -> None:
        self.hold(self.player, cards)
        super().give_up(cards)

    def challenge(self) -> None:
        if (last := self.pile[-1]).player != self.seat:
            shown = last._replace(cards=self.shown_by(last.player, len(last.cards)))
            self.pile = (*self.pile[:-1], shown)
        super().challenge()

    def show(self, cards: Cards, audience: int) -> None:
        plays = self.past[-1].plays
        hidden = [n for n, play in enumerate(plays[:-1]) if play.player != self.seat]
        if audience != EVERYONE and self.player == self.seat and hidden:
            cards = self.picked_up = self.teller.cards(self, "What did you pick up?", len(cards))
            known = Counter(
                c for n, play in enumerate(plays) if n not in hidden for c in play.cards
            )
            if missing := known - Counter(cards):
                raise Impossible(f"The pile also held {join_cards(missing.elements(), ' ')}.")
            rest = (Counter(cards) - known).elements()
            for n in hidden:
                plays = replaced(
                    plays, n, plays[n]._replace(cards=tuple(next(rest) for _ in plays[n].cards))
                )
            self.past = (*self.past[:-1], self.past[-1]._replace(plays=plays))
        super().show(cards, audience)

    def _add(self, hand: int, cards: Cards) -> None:
        cards, self.picked_up = self.picked_up or cards, None
        super()._add(hand, cards)

    def could_be_held(self) -> None:
        return None

    def fault(self) -> str | None:
        seen = Counter(self.hands[self.seat] + self.discards) - Counter(self.settings.kinds)
        return next((f"Every {card} has been seen already." for card in seen), None)


FORCING = FaceDown
