"""Naming the cards that were dealt unseen, so that they fit a player's evidence.

Each sighting is given a slot, and the slots left over take the cards left over. A step that finds
no room makes some by undoing the fewest others: the iterative forward search of Müller (2005).
Every fitting naming can occur. With no voids, conditions or reshuffles all are equally likely.
"""

import functools
import math
from collections import Counter, defaultdict

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.chance import Sampler, one, shuffled
from rehydrate_games.parts.determinize.constraints import Condition, Evidence, HandRecord

MOST_STEPS = 1_000_000
STEPS_A_SLOT = 3  # at first; a search that has not settled by then does better to start afresh


class Namer:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, slots = evidence, evidence.slots
        self.places = [
            [s for s in hand.slots if since < slots[s].time < time and self._is_in_pool(s, card)]
            for hand, time, card in evidence.sightings
            for since in [hand.last_without(card, time)]
        ]
        self.tightest_first = sorted(range(len(self.places)), key=lambda s: len(self.places[s]))
        self._last_without = functools.cache(HandRecord.last_without)
        self._options: dict[int, list[Card]] = {}

    def options(self, index: int) -> list[Card]:
        """What a slot can be if it is still in the hand."""
        if index not in self._options:
            hand, time, _, pool = self.evidence.slots[index]
            cards = sorted(self.evidence.unseen[pool])
            self._options[index] = [c for c in cards if self._last_without(hand, c) < time]
        return self._options[index]

    def _is_in_pool(self, slot: int, card: Card) -> bool:
        return card in self.evidence.unseen[self.evidence.slots[slot].pool]

    def naming(self, sampler: Sampler) -> "Naming":
        steps = STEPS_A_SLOT * (len(self.evidence.slots) + 10)
        while steps < MOST_STEPS:
            naming = Naming(self, sampler)
            for _ in range(steps):
                if naming.waiting:
                    naming.place(naming.waiting.pop())
                elif not naming.fill():
                    return naming
            steps += steps // 10
        raise RuntimeError(f"No deal that fits was found in {MOST_STEPS} steps.")


class Naming:
    def __init__(self, namer: Namer, sampler: Sampler) -> None:
        self.namer, self.sampler = namer, sampler
        self.slots, self.sightings = namer.evidence.slots, namer.evidence.sightings
        self.cards: dict[int, Card] = {}  # by slot
        self.sighted: dict[int, int] = {}  # the sighting of a slot
        self.left = [Counter(pool) for pool in namer.evidence.unseen]
        self.users = defaultdict[tuple[int, Card], list[int]](list)  # slots, by pool and card
        self.held = defaultdict[int, list[int]](list)  # slots, by the time of a condition on them
        self.undoings = [1] * len(self.slots)
        self.waiting = namer.tightest_first[::-1]

    def hand(self, record: HandRecord) -> Cards:
        held = [self.cards[slot] for slot in record.slots if slot not in self.sighted]
        return tuple(sorted(record.known + held))

    def stock(self) -> Cards:
        return tuple(sorted(self.left[-1].elements()))

    def piles(self) -> list[Cards]:
        """What chance has drawn for each pile."""
        piles, named = self.namer.evidence.deal.piles, dict[int, list[Card]]()
        for index, slot in enumerate(self.slots):
            named.setdefault(slot.pile, []).append(self.cards[index])
        drawn = [pile.drawn for pile in piles]
        for number, cards in named.items():
            in_order = cards if piles[number].packet.ordered else sorted(cards)
            drawn[number] = tuple(in_order[: len(drawn[number])])
        return drawn

    def place(self, sighting: int) -> None:
        _, time, card = self.sightings[sighting]
        places = self.namer.places[sighting]
        free = shuffled([slot for slot in places if slot not in self.cards], self.sampler)
        slot = next((slot for slot in free if self._fits(slot, card, time)), None)
        if slot is None:
            slot = min(places, key=lambda slot: self._cost(slot, card, time))
        self._put(slot, card, sighting)

    def fill(self) -> bool:
        """Give cards to the empty slots, the tightest first. False if there were none."""
        empty = [slot for slot in range(len(self.slots)) if slot not in self.cards]
        empty = sorted(shuffled(empty, self.sampler), key=lambda s: len(self.namer.options(s)))
        for slot in empty:
            left, options = self.left[self.slots[slot].pool], self.namer.options(slot)
            spare = [card for card in options for _ in range(left[card])]
            while spare and not self._fits(slot, card := one(spare, self.sampler), math.inf):
                spare = [other for other in spare if other != card]
            if not spare:
                self._force(slot)
                break
            self._set(slot, card, math.inf)
        return bool(empty)

    def _force(self, slot: int) -> None:
        """No card left fits this slot. Take one from another, or let a sighting move here."""
        ways: list[tuple[float, Card, int | None]] = [
            (self._cost(slot, card, math.inf), card, None) for card in self.namer.options(slot)
        ]
        for other, sighting in self.sighted.items():
            if slot in self.namer.places[sighting]:
                _, time, card = self.sightings[sighting]
                ways.append((self._cost(slot, card, time, leaving=other), card, sighting))
        _, card, moving = min(ways, key=lambda way: way[0])
        if moving is not None:
            self._clear(next(s for s, sighting in self.sighted.items() if sighting == moving))
            self.waiting.remove(moving)
        self._put(slot, card, moving)

    def _fits(self, slot: int, card: Card, until: float) -> bool:
        return self.left[self.slots[slot].pool][card] > 0 and not self._clash(slot, card, until)

    def _cost(self, slot: int, card: Card, until: float, leaving: int | None = None) -> float:
        """Of undoing what is in the way, with some luck. What was often undone costs more."""
        undone = {other for other in (slot, leaving) if other is not None and other in self.cards}
        for rivals in (self._twins(slot, card), self._clash(slot, card, until)):
            if rivals and undone.isdisjoint(rivals):
                undone.add(min(rivals, key=self.undoings.__getitem__))
        costs = [
            math.sqrt(self.undoings[other]) / (2 - (other in self.sighted)) for other in undone
        ]
        return sum(costs) + self.sampler()

    def _twins(self, slot: int, card: Card) -> list[int]:
        """The slots that have this card, if its pool has no copy left."""
        pool = self.slots[slot].pool
        return [] if self.left[pool][card] else self.users[pool, card]

    def _clash(self, slot: int, card: Card, until: float) -> list[int]:
        """The slots with which this card would fail a condition."""
        for time, known, test in self._conditions(slot, until):
            held = [other for other in self.held[time] if other != slot]
            if held and not test((*known, card, *[self.cards[other] for other in held])):
                return held
        return []

    def _conditions(self, slot: int, until: float) -> list[Condition]:
        hand, since, *_ = self.slots[slot]
        return [condition for condition in hand.conditions if since < condition.time < until]

    def _put(self, slot: int, card: Card, sighting: int | None) -> None:
        """Whatever is in the way."""
        until = math.inf if sighting is None else self.sightings[sighting].time
        if slot in self.cards:
            self._clear(slot)
        while rivals := self._clash(slot, card, until) or self._twins(slot, card):
            self._clear(min(rivals, key=lambda other: self.undoings[other] + self.sampler()))
        self._set(slot, card, until)
        if sighting is not None:
            self.sighted[slot] = sighting

    def _set(self, slot: int, card: Card, until: float) -> None:
        pool, self.cards[slot] = self.slots[slot].pool, card
        self.left[pool][card] -= 1
        self.users[pool, card].append(slot)
        if self.slots[slot].hand.conditions:
            for condition in self._conditions(slot, until):
                self.held[condition.time].append(slot)

    def _clear(self, slot: int) -> None:
        pool, card, until = self.slots[slot].pool, self.cards.pop(slot), math.inf
        self.left[pool][card] += 1
        self.users[pool, card].remove(slot)
        self.undoings[slot] += 1
        if slot in self.sighted:
            self.waiting.append(self.sighted.pop(slot))
            until = self.sightings[self.waiting[-1]].time
        for condition in self._conditions(slot, until):
            self.held[condition.time].remove(slot)
