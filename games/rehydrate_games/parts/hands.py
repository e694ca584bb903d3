"""Hidden hands, a stock and a discard pile. Moving cards through these methods leaves clues."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from rehydrate_games.parts.cards.card import Card, Cards, replaced, without_all
from rehydrate_games.parts.cards.deal import Deal, Packet
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.determinize.constraints import Clue, Evidence, HandTest, Seen
from rehydrate_games.parts.determinize.rejection import ATTEMPTS, History
from rehydrate_games.parts.determinize.sampler import Guesser
from rehydrate_games.parts.rules import Rules, S
from rehydrate_games.parts.seats import CHANCE, EVERYONE, NOBODY, only
from rehydrate_games.parts.view import Blank, Zone


def redealt_history(
    opening: "HandRules[Any]",
    position: "HandRules[Any]",
    history: History,
    player: int,
    sampler: Sampler,
) -> list[int]:
    """As in resampling.py, for every deal so far. Secret moves stay as `history` has them."""
    deals = (*position.earlier, (position.deal, position.clues))
    guessers = [Guesser(Evidence(*deal, len(position.hands), player)) for deal in deals]
    known = position.information_state_string(player)
    for _ in range(ATTEMPTS):
        cards = (card for g in guessers for pile in g.guess(sampler).piles() for card in pile)
        actions, determinization = _replayed(opening, history, cards)
        if (
            determinization is not None
            and determinization.information_state_string(player) == known
        ):
            return actions
    raise RuntimeError(f"None of {ATTEMPTS} deals fits what player {player} has seen.")


def _replayed(
    position: Rules[Any], history: History, cards: Iterator[Card]
) -> tuple[list[int], Rules[Any] | None]:
    actions: list[int] = []
    for actor, action in history:
        if position.current_player() != actor:
            return actions, None
        actions.append(int(next(cards, -1)) if actor == CHANCE and position.dealing else action)
        if actions[-1] not in position.legal_actions():
            return actions, None
        position = position.child(actions[-1])
    return actions, position


class HandRules(Rules[S]):
    """Hand i is player i's. Any further hands are other places that hide cards.

    A packet with `to` joins that hand by itself. If every other change goes through the methods
    below, the game can resample, and its bots can imagine the hands.
    """

    resampler = staticmethod(redealt_history)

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

    def imaginer(self, player: int) -> Callable[[Sampler], Self] | None:
        """A game with secrets beside its hands must draw those afresh too."""
        evidence, blank = self.evidence(player), self.copied()
        guesser, deal = Guesser(evidence), self.deal.without_piles()
        blank.log, blank.clues, blank.earlier = (), (), ()

        def determinize(sampler: Sampler) -> Any:
            guess, position = guesser.guess(sampler), blank.copied()
            position.hands = tuple(map(guess.hand, evidence.hands))
            position.deal = deal._replace(stock=guess.stock())
            return position

        return determinize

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
