"""Hidden hands, a stock and a discard pile. Moving cards through these methods leaves clues."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from rehydrate_games.parts.cards.card import Card, Cards, replaced, without_all
from rehydrate_games.parts.cards.deal import Deal, Packet
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.determinize.constraints import Clue, Evidence, HandTest, Seen
from rehydrate_games.parts.determinize.replay import History, Replayer
from rehydrate_games.parts.determinize.sampler import Namer
from rehydrate_games.parts.rules import Determinization, Determinizer, Rules, S, positions_of
from rehydrate_games.parts.seats import EVERYONE, NOBODY, only
from rehydrate_games.parts.view import Blank, Zone


class HandRules(Rules[S]):
    """Hand i is player i's. Any further hands are other places that hide cards.

    A packet with `to` joins that hand by itself. If every other change goes through the methods
    below, the hands are determinized from those clues, with no replay.
    """

    hands: tuple[Cards, ...] = ()  # each sorted
    discards: Cards = ()  # the top card last
    clues: tuple[Clue, ...] = ()
    earlier: tuple[tuple[Deal, tuple[Clue, ...]], ...] = ()
    _owed: tuple[int, int, Callable[[Any], None]] | None = None

    # What a game may define.

    @property
    def hand_count(self) -> int:
        return self.settings.seats

    def who_sees_hand(self, hand: int) -> int:
        return only(hand) if hand < self.settings.seats else NOBODY

    def in_order(self, hand: Cards) -> Cards:
        """A hand as its holder would arrange it."""
        return hand

    # What a game calls.

    @property
    def hand(self) -> Cards:
        return self.hands[self.player]

    def packet_for(self, hand: int, size: int) -> Packet:
        return Packet(size, self.who_sees_hand(hand), to=hand)

    def hand_packets(self, size: int) -> list[Packet]:
        return [self.packet_for(player, size) for player in range(self.settings.seats)]

    def shed(self, hand: int, *cards: Card) -> None:
        """These cards leave a hand face up."""
        self.hands = replaced(self.hands, hand, without_all(self.hands[hand], cards))
        self.clues += ((Seen.SHED, hand, cards, EVERYONE),)

    def pick_up(self, hand: int, *cards: Card) -> None:
        """These cards join a hand face up."""
        self._add(hand, cards)
        self.clues += ((Seen.TAKEN, hand, cards, EVERYONE),)

    def expose(self, hand: int, audience: int = EVERYONE) -> None:
        """Show a whole hand. Count its cards under `shown` in Limits."""
        self.show(self.hands[hand], audience)
        self.clues += ((Seen.SHOWN, hand, self.hands[hand], audience),)

    def rule_out(self, hand: int, cards: Iterable[Card]) -> None:
        """Everyone can tell that a hand has none of these cards now."""
        self.clues += ((Seen.LACKS, hand, frozenset(cards), EVERYONE),)

    def vouch(self, hand: int, test: HandTest) -> None:
        """Everyone can tell that a hand passes this test now. The test must pickle."""
        self.clues += ((Seen.PASSES, hand, test, EVERYONE),)

    def swap_hands(self, first: int, second: int) -> None:
        hands = replaced(self.hands, first, self.hands[second])
        self.hands = replaced(hands, second, self.hands[first])
        self.clues += ((Seen.SWAPPED, first, second, EVERYONE),)
        for hand in (first, second):
            self.expose(hand, self.who_sees_hand(hand))

    def draw_to(self, hand: int, count: int, then: Callable[[Any], None]) -> None:
        """Draw cards one by one, as far as they last, and then call the unbound method `then`.

        An empty stock is replaced by shuffling the discards, less the top one.
        """
        if count and not self.deal.cards_left and len(self.discards) > 1:
            self.deal, self.discards = self.deal.restocked(self.discards[:-1]), self.discards[-1:]
            self.announce("The discards are shuffled into a new stock.")
        if count and self.deal.cards_left:
            self._owed = (hand, count - 1, then)
            self.draw(self.packet_for(hand, 1), HandRules._draw_what_is_owed)
        else:
            then(self)

    def hand_zones(self) -> list[Zone]:
        return [
            Zone("Hand", self.in_order(hand), self.who_sees_hand(player), player)
            for player, hand in enumerate(self.hands[: self.settings.seats])
        ]

    def stock_zone(self) -> Zone:
        return Zone("Stock", (Blank.FACE_DOWN,) * self.deal.cards_left, stacked=True)

    # What the rest of rehydrate calls.

    def shuffle_and_deal(self) -> None:
        if self.shuffles:
            self.earlier += ((self.deal, self.clues),)
        self.hands, self.discards, self.clues = ((),) * self.hand_count, (), ()
        super().shuffle_and_deal()

    def evidence(self, player: int) -> Evidence:
        return Evidence(self.deal, self.clues, len(self.hands), player)

    def without_past(self) -> Self:
        blank = super().without_past()
        blank.clues, blank.earlier = (), ()
        return blank

    def determinizer(self, player: int) -> Determinizer | None:
        # The clues that a secret move leaves would give it away.
        return None if self.has_secret_moves else self.hand_determinizer(player)

    def hand_determinizer(self, player: int) -> Determinizer:
        """For the hands and the stock alone. A game with other secrets builds on this."""
        evidence, blank = self.evidence(player), self.without_past()
        namer = Namer(evidence)

        @functools.cache
        def earlier() -> list[Namer]:
            return [Namer(Evidence(*deal, len(self.hands), player)) for deal in self.earlier]

        def determinize(sampler: Sampler) -> Determinization:
            naming, position = namer.naming(sampler), blank.copied()
            position.hands = tuple(map(naming.hand, evidence.hands))
            position.deal = blank.deal._replace(stock=naming.stock())

            def deals() -> Iterator[list[Cards]]:
                yield from (old.naming(sampler).piles() for old in earlier())
                yield naming.piles()

            return Determinization(deals(), position=position)

        return determinize

    def imaginer(self, player: int) -> Callable[[Sampler], Self] | None:
        return positions_of(self.determinizer(player) or self.hand_determinizer(player))

    @staticmethod
    def resampler(
        opening: Any, position: Any, history: History, player: int, sampler: Sampler
    ) -> list[int]:
        """Called from a game's own `resampler`, this keeps the secret moves of `history`."""
        replayer = Replayer(opening, position, history, player)
        replayer.keeps_moves = type(position).resampler is not HandRules.resampler
        hook = position.hand_determinizer if replayer.keeps_moves else position.determinizer
        return list(replayer.using(hook(player))(sampler).actions)

    def _hand_over(self) -> None:
        piles = self.deal.piles
        for number in range(len(piles) - 1 if self._then else 0, len(piles)):
            if (hand := piles[number].packet.to) is not None:
                self._add(hand, piles[number].cards)
                self.clues += ((Seen.DEALT, hand, number, EVERYONE),)
        super()._hand_over()

    def _add(self, hand: int, cards: Cards) -> None:
        self.hands = replaced(self.hands, hand, tuple(sorted(self.hands[hand] + cards)))

    def _draw_what_is_owed(self, _: Cards) -> None:
        assert self._owed is not None
        self.draw_to(*self._owed)
