"""Poker Menteur: the hand is asked for whenever it is taken or shown."""

import itertools
from typing import Self

from rehydrate.story.asking import seen_twice
from rehydrate.story.forced import Forcing
from rehydrate.story.questions import Impossible
from rehydrate_games.parts.cards.card import Card, Cards, join_cards
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.rules import Determinization, Determinizer
from rehydrate_games.parts.words import counted
from rehydrate_games.poker_menteur import CHALLENGE, TAKE, PokerMenteur
from rehydrate_games.poker_menteur.passed_hand import rethrower


class PassedHand(Forcing, PokerMenteur):
    closing = "stop"
    finished: tuple[Determinizer, ...] = ()  # for each round so far
    seen: frozenset[Card] = frozenset()  # in this round

    def play(self, action: int) -> None:
        is_seen = action == CHALLENGE or (action == TAKE and self.player == self.seat)
        if is_seen and self.turns[-1].player != self.seat:
            text = "Which cards did you take?" if action == TAKE else "Which cards were shown?"
            self.find(self.teller.cards(self, text, len(self.hand)))
        if action == CHALLENGE:
            by_number = self.settings.by_number
            self.finished += (rethrower(self.turns, self.deal, self.hand, self.seat, by_number),)
            self.seen = frozenset()
        super().play(action)

    def find(self, hand: Cards) -> None:
        own = [number for number, turn in enumerate(self.turns) if turn.player == self.seat]
        passed = self.turns[own[-1]].hand if own else hand
        thrown = sum(len(turn.thrown) for turn in self.turns[own[-1] + 1 :]) if own else 0
        for card in hand:
            if hand.count(card) > 1 or (card in self.seen and card not in passed):
                raise seen_twice(card, self)
        if len(set(hand) - set(passed)) > thrown:
            since = f"{counted(thrown, 'card')} can have changed"
            raise Impossible(f"You passed on {join_cards(passed, ' ')}, and only {since}.")
        self.seen |= set(hand)
        self.update_turn(hand=hand)

    def dealt(self, card: Card) -> Self:
        if self.player != self.seat:
            return super().dealt(card)
        if card in self.seen:
            raise seen_twice(card, self)
        child = super().dealt(card)
        child.seen = self.seen | {card}
        return child

    def determinizer(self, player: int) -> Determinizer:
        rounds = [*self.finished, *[super().determinizer(player)] * (not self.is_terminal())]

        def determinize(sampler: Sampler) -> Determinization:
            plans = [each(sampler) for each in rounds]

            def throw(at: PokerMenteur) -> int:
                return plans[at.shuffles - 1].secret_move(at)  # type: ignore[misc]

            return Determinization(itertools.chain(*(plan.deals for plan in plans)), throw)

        return determinize


FORCING = PassedHand
