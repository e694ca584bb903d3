"""Names for the places of a view, and which of them a move touches or has changed."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.seats import EVERYONE
from rehydrate_games.parts.view import Blank, Move, Spot, View, Zone


def zone_key(zone: int) -> str:
    return f"z{zone}"


def cell_key(zone: int, cell: int) -> str:
    return f"z{zone}c{cell}"


def clicks(view: View, move: Move, kind: Callable[[Card], Card]) -> dict[str, Any]:
    """How to make a move by hand. Each step lists the places of which any one will do."""
    cards = [places for card in move.cards if (places := _holding(view, card, kind))]
    targets = [keys for spot in move.targets if (keys := _pointed_at(view, spot))]
    zones = {zone for places in cards for zone, _ in places}
    in_one_hand = len(zones) == 1 and not view.zones[min(zones)].columns
    return {
        "steps": [[_key(view, *place) for place in places] for places in cards]
        + (targets or _captioned(view, move)),
        "loose": len(cards) if in_one_hand else 0,  # how many of the first steps take any order
    }


def changes(before: View, after: View) -> set[str]:
    """The places where a card has come or gone, judged by what the viewer sees alone."""
    changed = set()
    if len(before.zones) != len(after.zones):
        return set()
    in_the_middle = [card for zone in before.zones if zone.owner is None for card in zone.cards]
    for index, (old, new) in enumerate(zip(before.zones, after.zones, strict=True)):
        if new.columns and len(old.cards) == len(new.cards):
            cells = [cell for cell, card in enumerate(new.cards) if card != old.cards[cell]]
            cells += [cell for cell, _ in set(new.tokens) - set(old.tokens)]
        else:
            # A card that is only swept aside, as a trick is, has not been played just now.
            cells, there = [], Counter(in_the_middle if new.owner is None else old.cards)
            for cell, card in enumerate(new.cards):
                there[card] -= 1
                cells += [cell] * (there[card] < 0 and isinstance(card, Card))
        changed |= {cell_key(index, cell) for cell in cells}
    return changed


def _holding(view: View, card: Card, kind: Callable[[Card], Card]) -> list[tuple[int, int]]:
    """Where equal cards lie in several zones, the mover means those that are most their own."""

    def distance(zone: Zone) -> tuple[bool, bool, bool]:
        return zone.owner != view.viewer, zone.seen_by == EVERYONE, zone.owner is not None

    places = [
        (index, cell)
        for index, zone in enumerate(view.zones)
        for cell, held in enumerate(zone.cards)
        if isinstance(held, Card) and kind(held) == kind(card)
    ]
    nearest = min((distance(view.zones[index]) for index, _ in places), default=None)
    return [place for place in places if distance(view.zones[place[0]]) == nearest]


def _pointed_at(view: View, spot: Spot) -> list[str]:
    for index, zone in enumerate(view.zones):
        if zone.name != spot.zone or spot.owner not in (None, zone.owner):
            continue
        if spot.cell is not None and spot.cell < len(zone.cards):
            return [_key(view, index, spot.cell)]
        cells = [cell for cell, card in enumerate(zone.cards) if card == spot.card]
        return [_key(view, index, cell) for cell in cells] or [zone_key(index)]
    return []


def _captioned(view: View, move: Move) -> list[list[str]]:
    """A move that ends in the caption of an empty cell, as "place a1" does, points there."""
    word = move.label.rpartition(" ")[2]
    keys = [
        cell_key(index, cell)
        for index, zone in enumerate(view.zones)
        for cell, caption in enumerate(zone.captions)
        if caption == word and zone.cards[cell] is Blank.GAP and zone.owner is None
    ]
    return [keys] if keys else []


def _key(view: View, zone: int, cell: int) -> str:
    return zone_key(zone) if view.zones[zone].stacked else cell_key(zone, cell)
