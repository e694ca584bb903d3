"""Liar!, by René Wiersma: find the hidden card by asking an opponent who may lie."""

import dataclasses
import functools
from typing import ClassVar

from rehydrate_games.parts import (
    KING,
    NOBODY,
    About,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rules,
    Settings,
    Suit,
    Zone,
    deck_of,
    one_of,
    only,
    rank_plural,
    register,
    replaced,
    says,
    sole_winner,
    whole_number,
    without,
)

# Actions: two verdicts, the answers 0 to 5, then a block of three for each card of the deck.
ACCEPT, CHALLENGE, SAY, FIRST_CARD_ACTION = 0, 1, 2, 8
ASK_SUIT, ASK_RANK, GUESS = range(3)


@dataclasses.dataclass(frozen=True)
class LiarSettings(Settings):
    suits: int = whole_number(3, 2, 4)
    ranks: int = whole_number(3, 2, 5)
    hand_size: int = whole_number(0, 0)
    lies: int = whole_number(1, 0)
    challenge: str = one_of("last", "any")

    @functools.cached_property
    def deck(self) -> Cards:
        return deck_of(list(Suit)[: self.suits], range(KING + 1 - self.ranks, KING + 1))

    @property
    def largest_hand(self) -> int:
        return (len(self.deck) - 1) // 2

    @property
    def cards_each(self) -> int:
        return self.hand_size or self.largest_hand

    @property
    def limits(self) -> Limits:
        return Limits(FIRST_CARD_ACTION + 3 * len(self.deck), moves=6 * self.cards_each + 1)

    def check(self) -> None:
        if self.hand_size > self.largest_hand:
            raise RehydrateError(
                f"hand_size must be at most {self.largest_hand} with {len(self.deck)} cards, "
                f"not {self.hand_size}."
            )

    def action(self, kind: int, card: Card) -> int:
        return FIRST_CARD_ACTION + 3 * self.deck.index(card) + kind

    def kind_and_card(self, action: int) -> tuple[int, Card]:
        index, kind = divmod(action - FIRST_CARD_ACTION, 3)
        return kind, self.deck[index]


def subject(kind: int, card: Card) -> str:
    assert card.suit is not None
    return card.suit.name.lower() if kind == ASK_SUIT else rank_plural(card.rank)


@register
class Liar(Rules[LiarSettings]):
    about = About(
        name="liar",
        title="Liar!",
        designer="René Wiersma",
        summary="Ask about the other hand to find the hidden card. One answer may be a lie.",
        settings=LiarSettings,
        small="ranks=2",
        hidden_cards=True,
    )

    interchangeable = ("suit", "rank")
    habits: ClassVar = {
        "never lies": lambda liar: liar.true_answer(),
        "never challenges": lambda liar: None if liar.answer is None else ACCEPT,
    }

    face_up: Cards = ()
    hands: tuple[Cards, ...] = ((), ())
    hidden: Cards = ()
    lies_told: tuple[int, ...] = (0, 0)
    question: int | None = None  # the ask that awaits an answer or a verdict
    answer: int | None = None

    def packets(self) -> list[Packet]:
        each = self.settings.cards_each
        left_over = len(self.settings.deck) - 2 * each - 1
        return [Packet(left_over), Packet(each, only(0)), Packet(each, only(1)), Packet(1, NOBODY)]

    def set_up(self, piles: list[Cards]) -> None:
        self.face_up, first_hand, second_hand, self.hidden = piles
        self.hands = (first_hand, second_hand)

    def moves(self) -> list[int]:
        if self.answer is not None:
            return [ACCEPT, CHALLENGE]
        if self.question is not None:
            return [SAY + number for number in self.possible_answers()]
        hand, other = self.hands[self.player], self.hands[1 - self.player]
        asks = [self.settings.action(kind, card) for card in hand for kind in (ASK_SUIT, ASK_RANK)]
        guesses = [self.settings.action(GUESS, card) for card in other + self.hidden]
        return sorted(asks + guesses)

    def possible_answers(self) -> range:
        hand = self.hands[self.player]
        if self.lies_told[self.player] >= self.settings.lies:
            truth = self.count_asked(hand)
            return range(truth, truth + 1)
        not_face_up = self.count_asked(self.hands[0] + self.hands[1] + self.hidden)
        return range(min(len(hand), not_face_up) + 1)

    def true_answer(self) -> int | None:
        is_asked = self.question is not None and self.answer is None
        return SAY + self.count_asked(self.hands[self.player]) if is_asked else None

    def count_asked(self, cards: Cards) -> int:
        assert self.question is not None
        kind, laid = self.settings.kind_and_card(self.question)
        if kind == ASK_SUIT:
            return sum([card.suit == laid.suit for card in cards])
        return sum([card.rank == laid.rank for card in cards])

    def play(self, action: int) -> None:
        if action == CHALLENGE:
            self.challenge()
            return
        if action == ACCEPT:
            self.question = self.answer = None
        elif action < FIRST_CARD_ACTION:
            self.say(action - SAY)
        else:
            kind, card = self.settings.kind_and_card(action)
            if kind == GUESS:
                right = card in self.hidden
                self.remark("The hidden card is {cards}.", cards=self.hidden)
                self.end(mover_wins=right, reason=f"the guess was {'right' if right else 'wrong'}")
                return
            self.hands = replaced(self.hands, self.player, without(self.hands[self.player], card))
            self.face_up += (card,)
            self.question = action
        self.pass_turn()

    def say(self, number: int) -> None:
        self.answer = number
        if number != self.count_asked(self.hands[self.player]):
            self.lies_told = replaced(self.lies_told, self.player, self.lies_told[self.player] + 1)

    def challenge(self) -> None:
        answerer = 1 - self.player
        if self.settings.challenge == "any":
            lied = self.lies_told[answerer] > 0
        else:
            lied = self.answer != self.count_asked(self.hands[answerer])
        truth = self.count_asked(self.hands[answerer])
        self.remark(
            "{Who} said {said}, and [holds|hold] {truth}.",
            who=answerer,
            said=self.answer,
            truth=truth,
        )
        self.end(mover_wins=lied, reason=f"the challenge found {'a' if lied else 'no'} lie")

    def end(self, mover_wins: bool, reason: str) -> None:
        winner = self.player if mover_wins else 1 - self.player
        self.finish(sole_winner(winner), says("{Who} [wins|win]: {why}.", who=winner, why=reason))

    def label(self, action: int) -> str:
        if action < SAY:
            return ("accept", "challenge")[action]
        if action < FIRST_CARD_ACTION:
            return f"say {action - SAY}"
        kind, card = self.settings.kind_and_card(action)
        return (
            f"guess {card.name}" if kind == GUESS else f"lay {card.name} ask {subject(kind, card)}"
        )

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and action >= FIRST_CARD_ACTION:
            kind, card = self.settings.kind_and_card(action)
            if kind != GUESS:
                return f"lay {card} and ask for {subject(kind, card)}"
        return super().wording(player, action)

    def kind_of_move(self, action: int) -> str | None:
        if action >= FIRST_CARD_ACTION:
            return ("ask for a suit", "ask for a rank", "guess")[
                self.settings.kind_and_card(action)[0]
            ]
        return None if action < SAY else "tell the truth" if action == self.true_answer() else "lie"

    def touches(self, action: int) -> Cards:
        return (self.settings.kind_and_card(action)[1],) if action >= FIRST_CARD_ACTION else ()

    def zones(self) -> list[Zone]:
        hands = [Zone("Hand", hand, only(p), owner=p) for p, hand in enumerate(self.hands)]
        return [Zone("Face up", self.face_up), Zone("Hidden card", self.hidden, NOBODY), *hands]

    def facts(self, viewer: int | None) -> list[Fact]:
        left = [self.settings.lies - told for told in self.lies_told]
        if viewer is None:
            lies = Fact("Lies left", sum(left), f"{left[0]} and {left[1]}")
        else:
            lies = Fact("Lies left", left[viewer], str(left[viewer]))
        # The prompt puts the question and the answer in words.
        answer = 0 if self.answer is None else self.answer + 1
        return [lies, Fact("Question", self.question or 0, ""), Fact("Answer", answer, "")]

    def prompt(self) -> str:
        if self.question is None:
            return "Lay a card and ask about its suit or rank, or guess the hidden card."
        asked = subject(*self.settings.kind_and_card(self.question))
        if self.answer is None:
            return f"How many {asked} do you hold?"
        return f"Asked for {asked}, the answer is {self.answer}. Accept it or challenge it."
