"""What the rummies share: a turn begins with a card from the stock or the pile."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import TypeVar

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import ALL_CARDS, Card, Cards, join_cards
from rehydrate_games.parts.cards.deal import Packet
from rehydrate_games.parts.cards.decks import ace_up
from rehydrate_games.parts.families.melds import best_layout, cards_of, meld_mask
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rounds import Rounds
from rehydrate_games.parts.seats import EVERYONE, only
from rehydrate_games.parts.settings import Settings, one_of, whole_number
from rehydrate_games.parts.view import Blank, Fact, Spot, Zone

STOCK, PILE, DISCARD = range(3)  # a discard's action is DISCARD plus the number of its card
OWN_ACTIONS = DISCARD + 52  # where a game's own begin


@dataclasses.dataclass(frozen=True)
class RummiesSettings(Settings):
    ranks: int = whole_number(13, 1, 13)
    suits: int = whole_number(4, 1, 4)
    hand_size: int = whole_number(10, 1, 25)
    max_turns: int = whole_number(100, 1)
    returns: str = one_of("win", "margin")

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_up(self.suits, self.ranks)

    @property
    def cards_each(self) -> int:
        return self.hand_size

    @property
    def shortest(self) -> int:
        """The fewest cards in a meld."""
        return 3

    def most_pips(self, cards: int) -> int:
        return sum(sorted([card.pips for card in self.deck], reverse=True)[:cards])

    def check_stock(self, least: int, other_mends: str) -> None:
        needed = self.seats * self.cards_each + 1 + least
        if len(self.deck) < needed:
            raise RehydrateError(
                f"{self.seats} hands of {self.cards_each}, the pile and a stock of {least} "
                f"need {needed} cards, not {len(self.deck)}. Raise ranks or suits, "
                f"or lower hand_size or {other_mends}."
            )


S = TypeVar("S", bound=RummiesSettings)


class RummyRules(Rounds[S], HandRules[S]):
    """A game extends `play`, `label`, `touches`, `targets` and `prompt` to its own actions."""

    interchangeable = ("suit",)

    turns: int  # finished in this round
    has_drawn: bool
    taken: Card | None  # from the pile in this turn
    open_hands: int  # the players whose hands everyone sees, as an audience

    # What a game defines.

    def moves_after_drawing(self) -> list[int]:
        raise NotImplementedError

    def draw_from_stock(self) -> None:
        self.draw_to(self.player, 1, RummyRules._go_on)

    def end_turn(self) -> None:
        self.turns, self.has_drawn, self.taken = self.turns + 1, False, None
        self.pass_turn()
        if not self.turns_left:
            self.hit_limit = True
            self.end_void_round("The turns have run out.")

    # What a game calls.

    @property
    def turns_left(self) -> int:
        return self.settings.max_turns - self.turns

    def discardable(self) -> list[Card]:
        return [card for card in self.hand if card != self.taken]

    def discard(self, card: Card) -> None:
        self.shed(self.player, card)
        self.discards += (card,)

    def lay_open(self, player: int) -> None:
        self.open_hands |= only(player)
        self.expose(player)

    def end_void_round(self, reason: str) -> None:
        self.end_round([0] * self.settings.seats, f"{reason} Nobody scores.")

    def pile_zones(self) -> list[Zone]:
        return [self.stock_zone(), Zone("Pile", self.discards, stacked=True)]

    def turn_facts(self, viewer: int | None) -> list[Fact]:
        """A sorted hand does not show which card is new, so the player who drew it is told."""
        is_news = self.has_drawn and self.taken is None and viewer == self.current_player()
        drawn = [card for pile in self.deal.piles[-1:] for card in pile.cards if is_news]
        is_late = self.turns_left <= 10 * self.settings.seats and not self.final_returns
        return [
            Fact("You drew", sum(drawn) + len(drawn), join_cards(drawn)),
            self.round_fact(),
            Fact("Turns left", self.turns_left, str(self.turns_left) * is_late),
            Fact("Has drawn", self.has_drawn, ""),
            Fact("Taken", 0 if self.taken is None else self.taken + 1, ""),
        ]

    def what_to_discard(self) -> str:
        is_barred = self.taken in self.hand and self.taken not in self.discardable()
        return f"any card but {self.taken}" if is_barred else "a card"

    # The rules.

    def shuffle_and_deal(self) -> None:
        self.turns, self.has_drawn, self.taken, self.open_hands = 0, False, None, 0
        super().shuffle_and_deal()

    def packets(self) -> list[Packet]:
        return [Packet(1), *self.hand_packets(self.settings.cards_each)]

    def set_up(self, piles: list[Cards]) -> None:
        self.discards, self.player = piles[0], self.starter

    def moves(self) -> list[int]:
        return self.moves_after_drawing() if self.has_drawn else [STOCK, PILE]

    def play(self, action: int) -> None:
        if action == STOCK:
            self.has_drawn = True
            self.draw_from_stock()
        elif action == PILE:
            self.has_drawn, self.taken, self.discards = True, self.discards[-1], self.discards[:-1]
            self.pick_up(self.player, self.taken)
        else:
            self.discard(ALL_CARDS[action - DISCARD])
            self.end_turn()

    def label(self, action: int) -> str:
        if action == STOCK:
            return "draw from stock"
        (card,) = self.touches(action)
        return f"take {card} from pile" if action == PILE else f"discard {card}"

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and action in (STOCK, PILE):
            return "draw from the stock" if action == STOCK else f"take {self.discards[-1]}"
        return super().wording(player, action)

    def touches(self, action: int) -> Cards:
        if action == STOCK:
            return ()
        return self.discards[-1:] if action == PILE else (ALL_CARDS[action - DISCARD],)

    def targets(self, action: int) -> tuple[Spot, ...]:
        return () if action == PILE else (Spot("Stock" if action == STOCK else "Pile"),)

    def prompt(self) -> str:
        return "Draw from the stock, or take the top card of the pile."

    def who_sees_hand(self, hand: int) -> int:
        return EVERYONE if self.open_hands & only(hand) else only(hand)

    def in_order(self, hand: Cards) -> Cards:
        """Melds first, and then the rest from the ace up."""
        melds = best_layout(meld_mask(hand), (), self.settings.shortest).melds
        return tuple(c for part in (*melds, meld_mask(hand) - sum(melds)) for c in cards_of(part))

    def _go_on(self) -> None:
        """The player who drew is still to move."""


def spread_out(melds: Iterable[int]) -> tuple[Card | Blank, ...]:
    """The cards of a zone, with a gap between melds."""
    cards: list[Card | Blank] = []
    for meld in melds:
        cards += [Blank.GAP, *cards_of(meld)]
    return tuple(cards[1:])
