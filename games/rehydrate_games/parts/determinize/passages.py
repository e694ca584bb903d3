"""Naming cards that moved unseen from place to place, so that all which was seen comes true.

A pass back through time finds where each card can be and still meet its own sightings. Then the
past is played forward at random within those bounds. Where it fails for want of a card, an earlier
passage is made to bring that card, and play goes on from there. Every fitting past can occur, but
only roughly with its true odds.

A set of cards is a mask with a bit for each card's number. All cards start in place 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rehydrate_games.parts.cards.masks import numbers_in
from rehydrate_games.parts.chance import Sampler, one, shuffled

Places = tuple[int, ...]  # the cards in each

FIRST_MENDS, MOST_ATTEMPTS = 100, 200  # each fresh attempt may make that many more mends
PERSISTENCE = 0.9  # the odds of keeping a wish that could not be met at once
SHORT_PAST = 300  # signs; a longer one is renamed less often, since that reads all of it
RECENCY = 0.6  # the odds of mending the latest passage that could help, and so on back


class Passage(NamedTuple):
    """One of these cards went from one place to another. To the same place, it was just there."""

    source: int
    target: int
    cards: int


class Absence(NamedTuple):
    place: int
    cards: int


class Test(NamedTuple):
    """A condition which, if it fails, other cards in this place might meet."""

    place: int
    holds: Callable[[Places], bool]


Sign = Passage | Absence | Test
ANY_CARD = 2**128 - 1


class Tracer:
    """`allowed[time][place]` has the cards that can be there just before the sign of that time."""

    def __init__(self, signs: Sequence[Sign], places: int, deck: int) -> None:
        self.signs, self.start = signs, (deck, *[0] * (places - 1))
        backward, later = [(deck,) * places], [deck] * places
        for sign in reversed(signs):
            if isinstance(sign, Absence):
                later[sign.place] &= ~sign.cards
            elif isinstance(sign, Passage):
                movable = sign.cards & later[sign.target]
                if sign.cards.bit_count() == 1:
                    later = [cards & ~sign.cards for cards in later]
                later[sign.source] |= movable
            backward.append(tuple(later))
        self.allowed = [self.start]
        for sign, bounds in zip(signs, reversed(backward[:-1]), strict=True):
            reach = list(self.allowed[-1])
            if isinstance(sign, Passage):
                reach[sign.target] |= reach[sign.source] & sign.cards
                if sign.cards.bit_count() == 1 and sign.source != sign.target:
                    reach[sign.source] &= ~sign.cards
            self.allowed.append(tuple(map(int.__and__, reach, bounds)))

    def trace(self, sampler: Sampler) -> "Past":
        for attempt in range(1, MOST_ATTEMPTS + 1):
            past = Past(self, sampler)
            if past.complete(FIRST_MENDS * attempt + len(self.signs)):
                return past
        raise RuntimeError("No way for the cards to have moved fits what was seen.")


class Past:
    """One try at it, as far as it has come."""

    def __init__(self, tracer: Tracer, sampler: Sampler) -> None:
        self.signs, self.allowed, self.sampler = tracer.signs, tracer.allowed, sampler
        self.places = [tracer.start]  # before each sign, and at the end
        self.moved = [0] * len(self.signs)  # by each passage; kept through mends if it still fits
        self.wishes: dict[int, int] = {}  # cards that a passage should move one of

    def moved_at(self, times: Iterable[int]) -> list[int]:
        """The numbers of the cards that these passages moved, in rising order."""
        return sorted([self.moved[time].bit_length() - 1 for time in times])

    def complete(self, mends: int) -> bool:
        while (time := len(self.places) - 1) < len(self.signs):
            sign, now = self.signs[time], self.places[-1]
            if isinstance(sign, Passage):
                mends -= not self._follow(sign, time)
            elif isinstance(sign, Absence) or sign.holds(now):
                self.places.append(now)
            else:
                mends -= 1
                if not self._rename(now[sign.place], ~now[sign.place]):
                    self._reroute(sign.place, wanted=0, unwanted=now[sign.place])
            if mends < 0:
                return False
        return True

    def _follow(self, passage: Passage, time: int) -> bool:
        """Move a card, or else mend the past and return False."""
        source, target, cards = passage
        now, allowed = self.places[-1], self.allowed[time + 1]
        leaving = now[source] & ~allowed[source]
        wished = self.wishes.pop(time, cards & allowed[target] & self.allowed[time][source])
        options = (leaving or now[source]) & wished
        if leaving.bit_count() > 1 or not options:
            if not self._rename(leaving or now[source], allowed[source] if leaving else wished):
                self._reroute(source, 0 if leaving else wished, leaving)
            if len(self.places) <= time and self.sampler() < PERSISTENCE:
                self.wishes[time] = wished
            return False
        if not (old := self.moved[time]) & options:
            new = self.moved[time] = self._one_of(options)
            if old & now[source]:  # the two change roles, which disturbs the rest least
                later = self.moved[time + 1 :]
                self.moved[time + 1 :] = [c ^ old ^ new if c in (old, new) else c for c in later]
        after = list(now)
        after[source] ^= self.moved[time]
        after[target] |= self.moved[time]
        self.places.append(tuple(after))
        return True

    def _rename(self, cards: int, names: int) -> bool:
        """Give one of these cards one of these names, by passing names round a ring of cards."""
        if self.sampler() * len(self.places) > SHORT_PAST or self.sampler() > PERSISTENCE:
            return False
        aliases = self._aliases()
        for card in shuffled(numbers_in(cards), self.sampler):
            takers, seen = {}, aliases[card] & names & ~(1 << card)
            queue = [(card, name) for name in shuffled(numbers_in(seen), self.sampler)]
            for taker, name in queue:
                takers[name] = taker
                if aliases[name] >> card & 1:
                    ring = {1 << name: 1 << card}
                    while name != card:
                        ring[1 << takers[name]], name = 1 << name, takers[name]
                    self.moved = [ring.get(bit, bit) for bit in self.moved]
                    first = next((t for t, bit in enumerate(self.moved) if bit in ring), 0)
                    del self.places[first + 1 :]
                    return True
                queue += [(name, other) for other in numbers_in(aliases[name] & ~seen)]
                seen |= aliases[name]
        return False

    def _aliases(self) -> dict[int, int]:
        """For each card, those that could have gone the way that it has."""
        places = zip(self.places[-1], self.allowed[len(self.places) - 1], strict=True)
        aliases = {card: allowed for cards, allowed in places for card in numbers_in(cards)}
        for sign, before, moved in zip(self.signs, self.places[:-1], self.moved, strict=False):
            if isinstance(sign, Passage):
                aliases[moved.bit_length() - 1] &= sign.cards
            elif isinstance(sign, Absence):
                for card in numbers_in(before[sign.place]):
                    aliases[card] &= ~sign.cards
        return aliases

    def _reroute(self, place: int, wanted: int, unwanted: int) -> None:
        """Go back to a passage that could bring one of some cards here, or keep one away."""
        choice = None
        for remedy in self._remedies(place, wanted, unwanted):
            choice = remedy
            if self.sampler() < RECENCY:
                break
        if choice is not None:
            time, cards = choice
            self.wishes[time] = cards
            del self.places[time + 1 :]

    def _remedies(self, place: int, wanted: int, unwanted: int) -> Iterator[tuple[int, int]]:
        """Passages, the latest first, each with what it might move instead."""
        for time in range(len(self.places) - 2, -1, -1):
            if not wanted | unwanted:
                return
            sign, moved, allowed = self.signs[time], self.moved[time], self.allowed[time + 1]
            wanted &= allowed[place]
            if not isinstance(sign, Passage) or sign.source == sign.target:
                continue
            others = sign.cards & allowed[sign.target] & self.allowed[time][sign.source] & ~moved
            if sign.target == place:
                instead = others if moved & unwanted else others & wanted
                unwanted &= ~moved
            else:
                instead = (others if moved & wanted else others & unwanted) * (sign.source == place)
            if instead:
                yield time, instead

    def _one_of(self, cards: int) -> int:
        return cards if cards.bit_count() == 1 else 1 << one(list(numbers_in(cards)), self.sampler)
