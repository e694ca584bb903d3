"""Gops: bid in secret for one prize after another. Every bid is spent, whether it wins or not."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from rehydrate_games.parts import (
    ACE,
    ALL_CARDS,
    CHANCE,
    RETURNS,
    SIMULTANEOUS,
    About,
    Card,
    Cards,
    Limits,
    RehydrateError,
    Settings,
    SimultaneousRules,
    Suit,
    Zone,
    join_cards,
    joined,
    one_of,
    parse_cards,
    register,
    replaced,
    result_in_words,
    says,
    whole_number,
    without,
)

SUITS = (Suit.SPADES, Suit.CLUBS, Suit.HEARTS)  # by seat
PRIZE_SUIT = Suit.DIAMONDS
HANDS = ("hand0", "hand1", "hand2")

# The rules know a card by its value alone. Its action, as a bid or as a prize, is one less.
Values = tuple[int, ...]


def value_of(card: Card) -> int:
    return 1 if card.rank == ACE else card.rank


def card_of(suit: Suit, value: int) -> Card:
    return ALL_CARDS[13 * suit + (value - 2) % 13]


def cards_of(suit: Suit, values: Iterable[int]) -> Cards:
    return tuple(card_of(suit, value) for value in values)


@dataclasses.dataclass(frozen=True)
class GopsSettings(Settings):
    hides_stock = True

    players: int = whole_number(2, 2, 3)
    cards: int = whole_number(13, 2, 13)
    returns: str = one_of("win", "margin")
    hand0: str = ""
    hand1: str = ""
    hand2: str = ""
    prizes: str = ""
    score0: int = whole_number(0, 0)
    score1: int = whole_number(0, 0)
    score2: int = whole_number(0, 0)

    @property
    def deck(self) -> Cards:
        suits, values = (*SUITS[: self.players], PRIZE_SUIT), range(1, self.cards + 1)
        return tuple(sorted(card for suit in suits for card in cards_of(suit, values)))

    @property
    def first_hands(self) -> tuple[Values, ...]:
        return tuple(self._values(HANDS[seat], SUITS[seat]) for seat in range(self.players))

    @property
    def first_prizes(self) -> Values:
        return self._values("deal" if self.deal else "prizes", PRIZE_SUIT)

    @property
    def first_scores(self) -> tuple[int, ...]:
        return (self.score0, self.score1, self.score2)[: self.players]

    @property
    def limits(self) -> Limits:
        scores, prizes = self.first_scores, self.first_prizes
        widest = sum(prizes) + max(scores) - min(scores) if self.returns == "margin" else 1
        return Limits(self.cards, len(prizes) - 1, float(widest), draws=not self.deal)

    @classmethod
    def checked(cls, parameters: Mapping[str, Any]) -> Self:
        sets = {
            name: join_cards(sorted(parse_cards(str(parameters[name])), key=value_of))
            for name in (*HANDS, "prizes")
            if name in parameters
        }
        return super().checked({**parameters, **sets})

    def check(self) -> None:
        if self.deal and self.prizes:
            raise RehydrateError("deal takes the place of prizes. Give only one of them.")
        if self.players == 2 and (self.hand2 or self.score2):
            raise RehydrateError("hand2 and score2 are for a third player. Add players=3.")
        *hands, prizes = sizes = [len(cards) for cards in (*self.first_hands, self.first_prizes)]
        if len(set(sizes)) > 1 or prizes < 2:
            raise RehydrateError(
                f"The hands have {' and '.join(map(str, hands))} cards and the prizes {prizes}. "
                "Give each the same number, at least 2."
            )

    def without_deal(self) -> dict[str, Any]:
        is_whole_suit = len(self.first_prizes) == self.cards
        return {"deal": "", "prizes": "" if is_whole_suit else self.deal}

    def _values(self, name: str, suit: Suit) -> Values:
        suit_in_play = cards_of(suit, range(1, self.cards + 1))
        cards = parse_cards(getattr(self, name)) or suit_in_play
        for card in cards:
            if card not in suit_in_play:
                first, last = suit_in_play[0], suit_in_play[-1]
                raise RehydrateError(f"{name} names {card}. Choose from {first} to {last}.")
            if cards.count(card) > 1:
                raise RehydrateError(f"{name} names {card} more than once. Take one out.")
        return tuple(map(value_of, cards))


@register
class Gops(SimultaneousRules[GopsSettings]):
    about = About(
        name="gops",
        title="Gops",
        designer="Traditional",
        summary="Bid in secret for one prize after another.",
        settings=GopsSettings,
        small="cards=4",
        hidden_cards=False,
        players=range(2, 4),
    )

    hands: tuple[Values, ...] = ()
    prizes: Values = ()  # face down, in the order of `deal` if there is one
    upturned = 0  # the prize on offer, or 0 between rounds
    last_bids: Values = ()

    def set_up(self, piles: list[Cards]) -> None:
        self.hands, self.prizes = self.settings.first_hands, self.settings.first_prizes
        self.scores = self.settings.first_scores
        self.begin_round()

    def begin_round(self) -> None:
        self.player = CHANCE
        if self.settings.deal:
            self.happen(self.prizes[0] - 1)

    def odds(self) -> list[tuple[int, float]]:
        return [(prize - 1, 1 / len(self.prizes)) for prize in self.prizes]

    def happen(self, outcome: int) -> None:
        self.upturned, self.prizes = outcome + 1, without(self.prizes, outcome + 1)
        self.player = SIMULTANEOUS

    def moves_of(self, player: int) -> list[int]:
        return [bid - 1 for bid in self.hands[player]]

    def play_together(self, actions: Sequence[int]) -> None:
        news = self.settle([action + 1 for action in actions])
        if len(self.prizes) > 1:
            self.announce(news)
            self.begin_round()
            return
        last_bids = [hand[0] for hand in self.hands]
        shown = " and ".join(card.name for card in map(card_of, SUITS, last_bids))
        self.happen(self.prizes[0] - 1)
        last = [news, f"The last bids are {shown}.", self.settle(last_bids)]
        returns = RETURNS[self.settings.returns](self.scores)
        self.finish(returns, joined([*last, result_in_words(self.scores)]))

    def settle(self, bids: list[int]) -> str:
        """Spend the bids and award the prize. Returns the news of it."""
        prize, self.upturned, self.last_bids = self.upturned, 0, tuple(bids)
        self.hands = tuple(map(without, self.hands, bids))
        if bids.count(max(bids)) > 1:
            return f"A tie: {card_of(PRIZE_SUIT, prize)} is thrown away."
        taker = bids.index(max(bids))
        self.scores = replaced(self.scores, taker, self.scores[taker] + prize)
        return says("{Who} [takes|take] {card}.", who=taker, card=card_of(PRIZE_SUIT, prize))

    def chance_action(self, order: Cards) -> int:
        face_down = cards_of(PRIZE_SUIT, self.prizes)
        return next(value_of(card) - 1 for card in order if card in face_down)

    def outcome_label(self, outcome: int) -> str:
        return f"{card_of(PRIZE_SUIT, outcome + 1)} pays {outcome + 1}"

    def label_of(self, player: int, action: int) -> str:
        return f"{card_of(SUITS[player], action + 1)} bids {action + 1}"

    def wording(self, player: int, action: int) -> str:
        if player == CHANCE:
            return f"The prize is {card_of(PRIZE_SUIT, action + 1)}."
        return f"bid {card_of(SUITS[player], action + 1)}"

    def touches_of(self, player: int, action: int) -> Cards:
        return (card_of(SUITS[player], action + 1),)

    def zones(self) -> list[Zone]:
        return [
            Zone("Prize", cards_of(PRIZE_SUIT, [self.upturned] if self.upturned else [])),
            Zone("To come", cards_of(PRIZE_SUIT, sorted(self.prizes))),
            *(
                Zone("Hand", cards_of(SUITS[seat], hand), owner=seat)
                for seat, hand in enumerate(self.hands)
            ),
        ]

    def screen_zones(self) -> list[Zone]:
        bids = tuple(map(card_of, SUITS, self.last_bids))
        tokens = tuple((seat, seat) for seat in range(len(bids)))
        return [Zone("Last bids", bids, tokens=tokens, optional=True), *self.zones()]

    def prompt(self) -> str:
        return f"Bid for {card_of(PRIZE_SUIT, self.upturned)}."

    def layout(self) -> str:
        return f"{self.upturned} {self.prizes} {self.hands} {self.scores}"
