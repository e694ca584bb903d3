"""Naming cards that passed face down from place to place, so that they fit what a player saw.

Each card that came to light is traced back to where one like it was last seen. A route that
finds no room pushes others out, and places that are often fought over grow dearer: the
negotiated routing of McMurchie and Ebeling (1995). The cards left over then flow at random.
Every fitting past can occur, but they are not equally likely.

A Tracer bounds each card by its own sightings. Among twins it has no bounds, and stalls.
"""

import dataclasses
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rehydrate_games.parts import Card, Cards, Sampler, one, picked

MOST_STEPS = 1_000_000
COST_OF_A_PUSH = 100.0  # far more than any route through free places


@dataclasses.dataclass(frozen=True, eq=False)
class Place:
    """Cards that lay together for a while: some of one source's, or all that several had left."""

    size: int
    sources: tuple["Place", ...] = ()
    seen: Cards | None = None  # what they were, if the player knows

    @classmethod
    def showing(cls, cards: Iterable[Card], *sources: "Place") -> "Place":
        seen = tuple(cards)
        return cls(len(seen), sources, seen)


# What a route takes up: room in an unseen place, or one card of a seen one.
Berth = tuple[Place, Card | None]


@dataclasses.dataclass(eq=False)
class _Route:
    card: Card
    end: Place
    berths: list[Berth] = dataclasses.field(default_factory=list)  # from the oldest place on


def routed(places: Sequence[Place], sampler: Sampler) -> dict[Place, list[Card]]:
    """The cards of each place. Sources come first, and a place with none must be seen."""
    routes = [_Route(card, p) for p in places if p.sources and p.seen for card in p.seen]
    _Router(sampler).route(routes)
    cards: dict[Place, list[Card]] = {place: list(place.seen or ()) for place in places}
    spare = {place: list(place.seen or ()) for place in places}
    for route in routes:
        for place, card in route.berths:
            if card is None:
                cards[place].append(route.card)
            else:
                spare[place].remove(card)
    for place in places:
        if place.seen is None:
            for source in place.sources:
                missing = min(place.size - len(cards[place]), len(spare[source]))
                for card in picked(spare[source], missing, sampler):
                    spare[source].remove(card)
                    cards[place].append(card)
                    spare[place].append(card)
    return cards


class _Router:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self.users: dict[Berth, list[_Route]] = defaultdict(list)
        self.fights = Counter[Berth]()

    def route(self, routes: list[_Route]) -> None:
        waiting = routes[::-1]
        for _ in range(MOST_STEPS):
            if not waiting:
                return
            route = waiting.pop()
            route.berths = self._cheapest(route)
            for berth in route.berths:
                if not self._room(berth):
                    self.fights[berth] += 1
                    waiting.append(pushed := one(self.users[berth], self.sampler))
                    for held in pushed.berths:
                        self.users[held].remove(pushed)
                self.users[berth].append(route)
        raise RuntimeError(f"No cards that fit were found in {MOST_STEPS} steps.")

    def _room(self, berth: Berth) -> int:
        place, card = berth
        size = place.size if place.seen is None else place.seen.count(card)
        return size - len(self.users[berth])

    def _cheapest(self, route: _Route) -> list[Berth]:
        """By Dijkstra's method, back in time. Costs are random, and lower where there is room."""
        after: dict[Place, Place] = {}
        queue: list[tuple[float, int, Place]] = []
        cost, place = 0.0, route.end
        while place is route.end or place.seen is None:
            for source in place.sources:
                holds = source.size if source.seen is None else route.card in source.seen
                if holds and source not in after:
                    after[source] = place
                    step = self._cost((source, None if source.seen is None else route.card))
                    heapq.heappush(queue, (cost + step, len(after), source))
            cost, _, place = heapq.heappop(queue)
        berths: list[Berth] = [(place, route.card)]
        while (place := after[place]) is not route.end:
            berths.append((place, None))
        return berths

    def _cost(self, berth: Berth) -> float:
        luck, room = -math.log(1 - self.sampler()), self._room(berth)
        return luck / room if room else COST_OF_A_PUSH * (1 + self.fights[berth]) * (0.5 + luck)
