"""Piles of face-down plays, which a challenge ends, and what a player saw of them."""

from collections.abc import Sequence
from typing import NamedTuple

from rehydrate_games.parts import Card, Cards, Deal
from rehydrate_games.verish_ne_verish.routing import Place


class Play(NamedTuple):
    player: int
    cards: Cards


class Pickup(NamedTuple):
    """A pile that a challenge ended."""

    named: Card
    plays: tuple[Play, ...]
    challenger: int
    loser: int
    discarded: Cards = ()


class Whereabouts:
    """Every hand and play so far, with the cards of those that one player saw."""

    def __init__(
        self, deal: Deal, past: Sequence[Pickup], pile: Sequence[Play], player: int
    ) -> None:
        self.player, self.places, self.plays = player, list[Place](), list[Place]()
        deck = self.add(Place.showing(deal.pools[0]))
        self.dealt: list[Place] = []
        self.hands: list[Place] = []
        for packet, fixed, drawn, _ in deal.piles:
            seen = drawn if packet.to == player else None
            self.dealt.append(self.add(Place(len(drawn), (deck,), seen)))
            if packet.to is not None:
                self.hands.append(self.merged(self.dealt[-1], self.add(Place.showing(fixed))))
        for _, plays, _, loser, discarded in past:
            taken = [self.take(*play, is_shown=play is plays[-1]) for play in plays]
            self.plays += taken
            if loser == player:
                cards = sorted(card for play in plays for card in play.cards)
                taken = [self.add(Place.showing(cards, *taken))]
            self.hands[loser] = self.merged(self.hands[loser], *taken)
            if discarded:
                self.take(loser, discarded, is_shown=True)
        self.plays += [self.take(*play, is_shown=False) for play in pile]

    def add(self, place: Place) -> Place:
        self.places.append(place)
        return place

    def merged(self, *sources: Place) -> Place:
        return self.add(Place(sum(source.size for source in sources), sources))

    def take(self, player: int, cards: Cards, is_shown: bool) -> Place:
        hand, seen = self.hands[player], cards if is_shown or player == self.player else None
        self.hands[player] = self.add(Place(hand.size - len(cards), (hand,)))
        return self.add(Place(len(cards), (hand,), seen))
