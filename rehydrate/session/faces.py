"""Which real card each card on the table is, in games whose rules cannot tell some apart."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.cards.decks import rank_kind
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.view import Blank, View, Zone

Place = tuple[str, int | None]  # a zone's name and owner


def alike(position: Rules[Any], card: Card) -> Card:
    """The same for all cards that make the same move."""
    return rank_kind(card) if position.ignores_suits else card


class Faces:
    """Follows one shuffle from position to position. `order` is the deck as it was shuffled."""

    def __init__(self, position: Rules[Any], order: Cards) -> None:
        settings = position.settings
        self.is_needed = bool(settings.faces or position.ignores_suits)
        self._kind = {face: alike(position, settings.kind_of(face)) for face in order}
        self._off_the_table = list(order)  # the first of a kind is the next to appear
        self._held: dict[Place, list[Card]] = {}

    def follow(self, position: Rules[Any], mover: int | None = None, picked: Cards = ()) -> None:
        """`picked` are the faces that the mover meant, of cards that are alike."""
        if not self.is_needed:
            return
        zones = {(zone.name, zone.owner): zone for zone in position.screen_zones()}
        moving: list[tuple[Place, Card]] = []
        for face in picked:
            places = [place for place, held in self._held.items() if face in held]
            for place in sorted(places, key=lambda place: place[1] != mover)[:1]:
                self._held[place].remove(face)
                moving.append((place, face))
        wanted = {place: self._cards_in(zone) for place, zone in zones.items()}
        for place, held in self._held.items():
            surplus = Counter(map(self._kind.get, held))
            surplus.subtract(alike(position, card) for card in wanted.get(place, ()))
            for face in list(held):  # from the bottom, so that a pile keeps its top card
                if surplus[self._kind[face]] > 0:
                    surplus[self._kind[face]] -= 1
                    held.remove(face)
                    moving.append((place, face))
        for place, cards in wanted.items():
            kept = self._held.get(place, [])
            self._held[place] = [self._face(position, card, place, kept, moving) for card in cards]
        self._off_the_table += [face for _, face in moving]

    def dressed(self, view: View) -> View:
        def dress(zone: Zone) -> Zone:
            faces = iter(self._held.get((zone.name, zone.owner), ()))
            cards = [card if isinstance(card, Blank) else next(faces, card) for card in zone.cards]
            return zone._replace(cards=tuple(cards))

        return dataclasses.replace(view, zones=tuple(map(dress, view.zones)), faces={})

    @staticmethod
    def _cards_in(zone: Zone) -> Sequence[Card]:
        return [card for card in zone.cards if isinstance(card, Card)]

    def _face(
        self,
        position: Rules[Any],
        card: Card,
        place: Place,
        kept: list[Card],
        moving: list[tuple[Place, Card]],
    ) -> Card:
        """One that has stayed here, else one that has left another place, else a new one."""
        kind = alike(position, card)
        for face in kept:
            if self._kind[face] == kind:
                kept.remove(face)
                return face
        if arriving := [move for move in moving if self._kind[move[1]] == kind]:
            move = min(arriving, key=lambda move: (move[0] == place, move[0][1] == place[1]))
            moving.remove(move)
            return move[1]
        spare = [face for face in self._off_the_table if self._kind[face] == kind]
        face = card if position.ignores_suits else spare[0]
        self._off_the_table.remove(face)
        return face
