"""Dealing: the cards that `deal` fixes come first, and chance deals the rest one a node."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rehydrate_games.parts.cards.card import Card, Cards, replaced, without, without_all
from rehydrate_games.parts.seats import EVERYONE


class Packet(NamedTuple):
    """Cards dealt to one place.

    Chance deals a packet whose order means nothing in rising order, with odds to match.
    Each hand then occurs once in the tree, not once for each of its permutations.
    """

    size: int
    seen_by: int = EVERYONE
    ordered: bool = False
    to: int | None = None  # the hand that it joins, under HandRules
    at: int | None = None  # its place in the `deal` list, if it does not come off the top
    among: Cards = ()  # sorted cards to deal it from in place of the stock, which stays as it is


class Pile(NamedTuple):
    """A packet as far as it has been dealt."""

    packet: Packet
    fixed: Cards = ()
    drawn: Cards = ()
    pool: int = 0  # which of the deal's `pools` it comes from

    @property
    def cards(self) -> Cards:
        cards = self.fixed + self.drawn
        return cards if self.packet.ordered else tuple(sorted(cards))

    @property
    def missing(self) -> int:
        return self.packet.size - len(self.fixed) - len(self.drawn)


class Deal(NamedTuple):
    """One shuffle of the deck on its way into piles. A card may occur several times."""

    stock: Cards  # sorted
    piles: tuple[Pile, ...] = ()
    on_top: Cards = ()  # fixed cards that no pile has taken yet
    listed: Cards = ()  # all fixed cards
    pools: tuple[Cards, ...] = ()  # the stock at the start, and after each `restocked`
    complete: int = 0  # how many of the piles are

    @classmethod
    def begin(cls, deck: Cards, fixed: Cards, packets: list[Packet]) -> "Deal":
        stock = without_all(deck, fixed)
        deal = cls(stock, (), fixed, fixed, (stock,))
        for packet in packets:
            deal = deal.with_pile(packet)
        return deal

    def with_pile(self, packet: Packet) -> "Deal":
        given: Cards = ()
        if self.on_top and not packet.among:
            source = self.on_top if packet.at is None else self.listed[packet.at :]
            given = source[: packet.size]
        rest = without_all(self.on_top, given)
        pile = Pile(
            packet, given if packet.ordered else tuple(sorted(given)), (), len(self.pools) - 1
        )
        return self._with(self.stock, (*self.piles, pile), rest)

    def with_card(self, card: Card) -> "Deal":
        packet, fixed, drawn, pool = self.piles[self.complete]
        piles = replaced(self.piles, self.complete, Pile(packet, fixed, (*drawn, card), pool))
        return self._with(
            self.stock if packet.among else without(self.stock, card), piles, self.on_top
        )

    def restocked(self, cards: Cards) -> "Deal":
        """With an empty stock replaced by a shuffle of these cards, which all have seen."""
        stock = tuple(sorted(cards))
        return self._replace(stock=stock, pools=(*self.pools, stock))

    def stacked(self, cards: Cards) -> "Deal":
        """With these cards as the next to be dealt, in an order that everyone knows."""
        return self._replace(on_top=cards + self.on_top)

    def without_piles(self) -> "Deal":
        """For a determinization, which must not hold the cards that were really dealt."""
        return self._replace(piles=(), complete=0)

    @property
    def cards_left(self) -> int:
        return len(self.stock) + len(self.on_top)

    @property
    def open_pile(self) -> Pile | None:
        """The pile that the next card goes to."""
        return self.piles[self.complete] if self.complete < len(self.piles) else None

    def equally_likely(self) -> Cards:
        """What the next card is picked from, if every pick is as likely. Else nothing."""
        pile = self.piles[self.complete]
        return self._dealt_from(pile) if pile.packet.ordered or pile.packet.size == 1 else ()

    def odds(self) -> list[tuple[Card, float]]:
        """Each card that can come next, with its probability."""
        if cards := self.equally_likely():
            return [(card, copies / len(cards)) for card, copies in Counter(cards).items()]
        pile = self.piles[self.complete]
        ways = _ways_to_go_on(self._dealt_from(pile), pile.drawn, pile.missing)
        total = sum(ways.values())
        return [(card, count / total) for card, count in ways.items() if count]

    def next_from(self, order: Cards) -> Card:
        """The card that chance deals next if the deck lies in this order, fixed cards first."""
        pile = self.piles[self.complete]
        if pile.packet.at is None:
            left = without_all(order, without_all(order, self.stock))
        else:
            left = without_all(order[pile.packet.at :], pile.fixed + pile.drawn)
        return left[0] if pile.packet.ordered else min(left[: pile.missing])

    def drawn_cards(self) -> Iterator[Card]:
        """The chance actions so far."""
        return (card for pile in self.piles for card in pile.drawn)

    def _dealt_from(self, pile: Pile) -> Cards:
        return without_all(pile.packet.among, pile.drawn) if pile.packet.among else self.stock

    def _with(self, stock: Cards, piles: tuple[Pile, ...], on_top: Cards) -> "Deal":
        complete = self.complete
        while complete < len(piles) and not piles[complete].missing:
            complete += 1
        return Deal(stock, piles, on_top, self.listed, self.pools, complete)


def _ways_to_go_on(stock: Sequence[Card], drawn: Cards, missing: int) -> dict[Card, int]:
    """For each card, how many whole packets begin with the cards `drawn` and then that one."""
    ways, weight = {}, 1
    copies = Counter(card for card in stock if not drawn or card > drawn[-1])
    above = copies.total()
    if drawn:
        last, taken = drawn[-1], drawn.count(drawn[-1])
        every = taken + stock.count(last)
        weight = math.comb(every, taken)
        ways[last] = sum(
            math.comb(every, taken + more) * math.comb(above, missing - more)
            for more in range(1, min(every - taken, missing) + 1)
        )
    for card, count in copies.items():
        ways[card] = weight * (math.comb(above, missing) - math.comb(above - count, missing))
        above -= count
    return ways
