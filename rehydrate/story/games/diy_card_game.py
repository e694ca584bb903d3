"""The DIY Card Game: a card that moves is first put where it comes from."""

import functools
from typing import Any

from rehydrate.story.asking import name_of
from rehydrate.story.forced import Forcing
from rehydrate.story.questions import Impossible
from rehydrate_games.diy_card_game import FIRST_HAND, DiyCardGame, Step, has_not_won
from rehydrate_games.parts.cards.card import Card, Cards, replaced
from rehydrate_games.parts.determinize import passages
from rehydrate_games.parts.seats import sees


class Trails(Forcing, DiyCardGame):
    def holding(self, cards: Cards) -> Forcing:
        copy = self.copied()
        copy.places = replaced(self.places, FIRST_HAND + self.player, cards)
        return copy

    def carry(self, card: Card, source: int, target: int, audience: int, *one_of: Any) -> None:
        own = FIRST_HAND + self.seat
        if source != own and card in self.places[own] and sees(self.seat, audience):
            raise Impossible(f"You hold {card} yourself.")
        if card not in self.places[source]:
            if source == own or not self.places[source]:
                raise Impossible(f"{card} is not there.")
            self.places = replaced(self.places, source, (card, *self.places[source][1:]))
        super().carry(card, source, target, audience, *one_of)

    def ask(self, value: int) -> None:
        assert self.asked is not None
        if self.asked != self.seat and (size := len(self.hand_of(self.asked))):
            text = f"Does {name_of(self.asked, self.seat, self.settings.seats)} have a {value}?"
            has = self.teller.is_so(self, text, f"; Player {self.asked} has a {value}.")
            card = next(card for card in self.settings.deck if (card.rank == value) == has)
            self.places = replaced(self.places, FIRST_HAND + self.asked, (card,) * size)
        super().ask(value)

    def use(self, card: Card) -> None:
        is_shown = self.step is Step.HAND_OVER or (self.step is Step.PAY and self.asked is not None)
        if is_shown and self.player != self.seat and sees(self.seat, self.in_the_know):
            (shown,) = self.shown_by(self.player, 1)
            if shown.rank != card.rank:
                raise Impossible(f"{shown} is not a {card.rank}.")
            card = shown
        super().use(card)

    def test_hand(self) -> None:
        """If another player had won, there would be nothing to ask."""
        settings, hand = self.settings, FIRST_HAND + self.on_turn
        if self.on_turn == self.seat:
            super().test_hand()
        elif len(self.places[hand]) >= min(settings.need, settings.values):
            self.note(passages.Test(hand, functools.partial(has_not_won, settings, hand)))


FORCING = Trails
