"""The real rules of Liar! on what both players know, with a hand given as a bit mask."""

import functools
from typing import NamedTuple

from rehydrate_games.liar import (
    ACCEPT,
    ASK_RANK,
    ASK_SUIT,
    CHALLENGE,
    FIRST_CARD_ACTION,
    GUESS,
    SAY,
    LiarSettings,
)
from rehydrate_solvers.specialists.liar.symmetry import cards_in

TURN, ANSWER, VERDICT = range(3)

# Each answer that a player gave: the cards asked about, and how many of them it leaves in hand.
Answers = tuple[tuple[int, int], ...]


@functools.cache
def asks(hand: int) -> tuple[int, ...]:
    kinds = (ASK_SUIT, ASK_RANK)
    return tuple(FIRST_CARD_ACTION + 3 * card + kind for card in cards_in(hand) for kind in kinds)


@functools.cache
def guesses(cards: int) -> tuple[int, ...]:
    return tuple(FIRST_CARD_ACTION + 3 * card + GUESS for card in cards_in(cards))


def card_of(action: int) -> int:
    """The card that an ask lays or a guess names, as a mask."""
    return 1 << (action - FIRST_CARD_ACTION) // 3


def is_guess(action: int) -> bool:
    return action >= FIRST_CARD_ACTION and (action - FIRST_CARD_ACTION) % 3 == GUESS


def ends_game(action: int) -> bool:
    return action == CHALLENGE or is_guess(action)


class Public(NamedTuple):
    settings: LiarSettings
    unseen: int  # the cards that are not face up
    sizes: tuple[int, int]  # of the mover's hand and of the other
    answers: tuple[Answers, Answers] = ((), ())  # the mover's and the other's
    mover: int = 0
    step: int = TURN
    subject: int = 0  # the cards that the open question is about

    @classmethod
    def start(cls, settings: LiarSettings, face_up: int) -> "Public":
        unseen = (1 << len(settings.deck)) - 1 - face_up
        return cls(settings, unseen, (settings.cards_each,) * 2)

    def moves(self, hand: int) -> tuple[int, ...]:
        if self.step == TURN:
            return tuple(sorted(asks(hand) + guesses(self.unseen - hand)))
        if self.step == VERDICT:
            return ACCEPT, CHALLENGE
        if lies_in(self.answers[0], hand) >= self.settings.lies:
            return (self.truth(hand),)
        most = min(self.sizes[0], (self.unseen & self.subject).bit_count())
        return tuple(range(SAY, SAY + most + 1))

    def truth(self, hand: int) -> int:
        return SAY + (hand & self.subject).bit_count()

    def other_hands(self, hand: int) -> tuple[int, ...]:
        """The hands that do not overlap this one: one for each card that may be hidden."""
        return _all_but_one(self.unseen - hand)

    def could_hold(self, other: int) -> bool:
        """Whether the other player's answers were legal with this hand."""
        return lies_in(self.answers[1], other) <= self.settings.lies

    def wins(self, action: int, hand: int, other: int) -> bool:
        """Whether the mover's guess or challenge wins."""
        if action != CHALLENGE:
            return card_of(action) == self.unseen - hand - other
        covered = self.answers[1] if self.settings.challenge == "any" else self.answers[1][-1:]
        return lies_in(covered, other) > 0

    def after(self, action: int) -> "Public":
        """After a move that does not end the game."""
        settings, unseen, (size, other_size), (own, others), mover, step, subject = self
        if step == TURN:
            laid, subject = card_of(action), subjects(settings.suits, settings.ranks)[action]
            unseen, size = unseen - laid, size - 1
            own = tuple([(cards, count - bool(cards & laid)) for cards, count in own])
        elif step == ANSWER:
            own += ((subject, action - SAY),)
        sizes, answers = (other_size, size), (others, own)
        return Public(settings, unseen, sizes, answers, 1 - mover, (step + 1) % 3, subject)


def hand_after(hand: int, action: int) -> int:
    return hand - card_of(action) if action >= FIRST_CARD_ACTION else hand


@functools.cache
def _all_but_one(cards: int) -> tuple[int, ...]:
    return tuple(cards - (1 << card) for card in cards_in(cards))


def lies_in(answers: Answers, hand: int) -> int:
    lies = 0
    for cards, count in answers:
        lies += (hand & cards).bit_count() != count
    return lies


@functools.cache
def subjects(suits: int, ranks: int) -> tuple[int, ...]:
    """By action: the cards that an ask is about."""
    found = [0] * (FIRST_CARD_ACTION + 3 * suits * ranks)
    for card in range(suits * ranks):
        (suit, rank), first = divmod(card, ranks), FIRST_CARD_ACTION + 3 * card
        found[first + ASK_SUIT] = ((1 << ranks) - 1) << suit * ranks
        found[first + ASK_RANK] = sum(1 << row * ranks + rank for row in range(suits))
    return tuple(found)
