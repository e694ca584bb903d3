"""What one player can tell about the hidden hands, from all that they saw of this deal."""

import dataclasses
import enum
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.cards.deal import Deal
from rehydrate_games.parts.seats import sees

# Whether a hand may include these cards. What it refuses, it must refuse with more cards too.
HandTest = Callable[[Sequence[Card]], bool]


class Seen(enum.Enum):
    """What happened to a hand, and so what a clue's detail is."""

    DEALT = enum.auto()  # the number of a pile of the deal
    SHED = enum.auto()  # cards that left it
    TAKEN = enum.auto()  # cards that joined it
    SHOWN = enum.auto()  # cards that it holds
    LACKS = enum.auto()  # a set of cards that it does not hold
    PASSES = enum.auto()  # a HandTest
    SWAPPED = enum.auto()  # the hand that it changed places with


Clue = tuple[Seen, int, Any, int]  # what happened, to which hand, the detail, and who saw it


class Slot(NamedTuple):
    """A card that was dealt unseen. Times count clues."""

    hand: "HandRecord"
    time: int
    pile: int
    pool: int


class Sighting(NamedTuple):
    """A card that came to light, and so was one of that hand's slots."""

    hand: "HandRecord"
    time: float
    card: Card


class Condition(NamedTuple):
    time: int
    known: Cards  # the rest of the hand at that time
    test: HandTest


@dataclasses.dataclass(eq=False)
class HandRecord:
    known: list[Card] = dataclasses.field(default_factory=list)
    slots: list[int] = dataclasses.field(default_factory=list)
    unknown: int = 0
    lacks: list[tuple[int, frozenset[Card]]] = dataclasses.field(default_factory=list)
    conditions: list[Condition] = dataclasses.field(default_factory=list)
    last_shed: int = -1  # the time at which a card last left it or came to light

    def last_without(self, card: Card, until: float = math.inf) -> int:
        """The last time before then at which none of its slots can have been this card."""
        last = -1
        for time, cards in self.lacks:
            if time < until and card in cards:
                last = time
        for time, known, test in reversed(self.conditions):
            if last < time < until and not test((*known, card)):
                return time
        return last


class Evidence:
    """The clues that one player saw, sorted into unseen cards and the facts about them."""

    def __init__(self, deal: Deal, clues: Sequence[Clue], hands: int, player: int) -> None:
        self.deal, self.player = deal, player
        self.hands = [HandRecord() for _ in range(hands)]
        self.slots: list[Slot] = []
        self.sightings: list[Sighting] = []
        self.unseen = [Counter(pool) for pool in deal.pools]
        for pile in deal.piles:
            if sees(player, pile.packet.seen_by) and not pile.packet.among:
                self.unseen[pile.pool] -= Counter(pile.drawn)
        for time, (seen, hand, detail, audience) in enumerate(clues):
            if sees(player, audience):
                self._note(time, seen, hand, detail)
        # Unseen cards that are in no hand yet, or never will be.
        noted, nobody = {slot.pile for slot in self.slots}, HandRecord()
        for number, pile in enumerate(deal.piles):
            if number not in noted and (pile.drawn or not pile.missing):
                self._note_pile(len(clues), nobody, number)

    def _note(self, time: int, seen: Seen, index: int, detail: Any) -> None:
        hand = self.hands[index]
        if seen is Seen.DEALT:
            self._note_pile(time, hand, detail)
        elif seen is Seen.TAKEN:
            hand.known += detail
        elif seen is Seen.SWAPPED:
            self.hands[index], self.hands[detail] = self.hands[detail], hand
        elif seen in (Seen.SHED, Seen.SHOWN):
            hand.last_shed = time
            for card in detail:
                if card in hand.known:
                    hand.known.remove(card)
                else:
                    hand.unknown -= 1
                    self.sightings.append(Sighting(hand, time, card))
            hand.known += detail if seen is Seen.SHOWN else ()
        elif hand.unknown and seen is Seen.LACKS:
            hand.lacks.append((time, detail))
        elif hand.unknown:
            last = hand.conditions[-1] if hand.conditions else None
            if last and last.test == detail and last.time > hand.last_shed:
                hand.conditions.pop()  # the hand has only grown since, so this says it all
            hand.conditions.append(Condition(time, tuple(hand.known), detail))

    def _note_pile(self, time: int, hand: HandRecord, number: int) -> None:
        pile = self.deal.piles[number]
        if sees(self.player, pile.packet.seen_by):
            hand.known += pile.cards
            return
        hand.known += pile.fixed
        for _ in range(pile.packet.size - len(pile.fixed)):
            hand.unknown += 1
            hand.slots.append(len(self.slots))
            self.slots.append(Slot(hand, time, number, pile.pool))
