"""Chinese Ten, traditional: fish for red cards, in pairs that add up to ten."""

import dataclasses
import functools

from rehydrate_games.parts import (
    ACE,
    ACE_LOW,
    ALL_CARDS,
    RETURNS,
    About,
    Card,
    Cards,
    HandRules,
    Limits,
    Packet,
    RankSetSettings,
    RehydrateError,
    Zone,
    card_named,
    one_of,
    register,
    replaced,
    result_in_words,
    says,
    whole_number,
    without_all,
)

PLAY, CLAIM = 0, 52  # add a card's number
BLACK_ACES = ((card_named("AS"), 3, 30), (card_named("AC"), 4, 40))  # fewest players, and points


def partner_rank(card: Card) -> int:
    """The low rank that this card matches."""
    return card.low_rank if card.low_rank >= 10 else 10 - card.low_rank


def card_points(card: Card, players: int) -> int:
    if card.is_red:
        return 20 if card.rank == ACE else 10 if card.rank >= 9 else card.rank
    return sum(points for ace, fewest, points in BLACK_ACES if card == ace and players >= fewest)


@dataclasses.dataclass(frozen=True)
class ChineseTenSettings(RankSetSettings):
    players: int = whole_number(2, 2, 4)
    suits: int = whole_number(4, 2, 4)
    table_size: int = whole_number(4, 0, 48)
    sweep: bool = False
    returns: str = one_of("win", "margin")

    @functools.cached_property
    def points(self) -> dict[Card, int]:
        return {card: card_points(card, self.players) for card in self.deck}

    @property
    def hand_size(self) -> int:
        return (len(self.deck) - self.table_size) // (2 * self.players)

    @property
    def limits(self) -> Limits:
        most = sum(self.points.values()) if self.returns == "margin" else 1
        return Limits(CLAIM + 52, 3 * self.players * self.hand_size, most, draws=True)

    def check(self) -> None:
        if self.suits == 3:
            raise RehydrateError("suits must be 2 or 4, so that every card has a partner, not 3.")
        for card in self.deck:
            if (partner := ACE_LOW[partner_rank(card) - 1]) not in self.rank_set:
                raise RehydrateError(
                    f"rank_set has {card.name[0]} but not its partner. Add {partner} to it."
                )
        share = 2 * self.players
        self.check_deck_has(self.table_size + share, "players or table_size")
        if spare := (len(self.deck) - self.table_size) % share:
            fit = (self.table_size + spare) % share
            raise RehydrateError(
                f"The {len(self.deck) - self.table_size} cards off the table do not share out "
                f"between {self.players} hands and as large a stock. Try table_size={fit}."
            )


@register
class ChineseTen(HandRules[ChineseTenSettings]):
    about = About(
        name="chinese_ten",
        title="Chinese Ten",
        designer="Traditional",
        summary="Claim pairs that add up to ten from the table. The red cards score.",
        settings=ChineseTenSettings,
        small="rank_set=A59K,suits=2,table_size=0",
        hidden_cards=True,
        players=range(2, 5),
    )

    table: Cards = ()
    claimed: Cards = ()  # by all players
    fishing: Card | None = None  # a card that matches several
    has_turned_up = False  # whether the turn is in its second part

    def __init__(self, settings: ChineseTenSettings) -> None:
        self.scores = (0,) * settings.players
        super().__init__(settings)

    def packets(self) -> list[Packet]:
        return [Packet(self.settings.table_size), *self.hand_packets(self.settings.hand_size)]

    def set_up(self, piles: list[Cards]) -> None:
        self.table = piles[0]
        for card in piles[0]:
            if len(cards := self.matches(card)) == 4 and self.sweeps(card):
                self.table = without_all(self.table, cards)
                self.score(self.settings.players - 1, cards)

    def moves(self) -> list[int]:
        if self.fishing is None:
            return [PLAY + card for card in self.hand]
        return [CLAIM + card for card in self.matches(self.fishing)]

    def play(self, action: int) -> None:
        (card,) = self.touches(action)
        if self.fishing is None:
            self.shed(self.player, card)
            self.fish_with(card)
        else:
            self.claim(self.fishing, (card,))

    def matches(self, card: Card) -> Cards:
        rank = partner_rank(card)
        return tuple([other for other in self.table if other.low_rank == rank])

    def sweeps(self, card: Card) -> bool:
        return self.settings.sweep and partner_rank(card) == card.low_rank

    def fish_with(self, card: Card) -> None:
        matches = self.matches(card)
        if not matches:
            self.table = tuple(sorted((*self.table, card)))
            self.go_on()
        elif len(matches) == 1 or (len(matches) == 3 and self.sweeps(card)):
            self.claim(card, matches)
        else:
            self.fishing = card

    def claim(self, card: Card, caught: Cards) -> None:
        self.table, self.fishing = without_all(self.table, caught), None
        self.score(self.player, (card, *caught))
        self.go_on()

    def score(self, player: int, cards: Cards) -> None:
        points = sum([self.settings.points[card] for card in cards])
        self.claimed += cards
        self.scores = replaced(self.scores, player, self.scores[player] + points)
        self.announce(
            says(
                "{Who} [claims|claim] {cards} for {points}.", who=player, cards=cards, points=points
            )
        )

    def go_on(self) -> None:
        self.has_turned_up = not self.has_turned_up
        if self.has_turned_up:
            self.draw(Packet(1))
        elif self.deal.cards_left:
            self.pass_turn()
        else:
            self.finish(RETURNS[self.settings.returns](self.scores), result_in_words(self.scores))

    def receive(self, cards: Cards) -> None:
        self.announce(says("{Who} [turns|turn] up {cards}.", who=self.player, cards=cards))
        self.fish_with(*cards)

    def label(self, action: int) -> str:
        return f"{'claim' if action >= CLAIM else 'play'} {self.touches(action)[0]}"

    def touches(self, action: int) -> Cards:
        return (ALL_CARDS[action % CLAIM],)

    def in_order(self, hand: Cards) -> Cards:
        return tuple(sorted(hand, key=lambda card: card.low_rank))

    def zones(self) -> list[Zone]:
        return [
            Zone("Claimed", self.claimed, stacked=True),
            self.stock_zone(),
            Zone("Table", self.in_order(self.table)),
            Zone("To match", () if self.fishing is None else (self.fishing,), optional=True),
            *self.hand_zones(),
        ]

    def prompt(self) -> str:
        if self.fishing is not None:
            return f"Claim one of the table cards that match {self.fishing}."
        return "Play a card. To claim, make 10 with a table card, or pair a 10, J, Q or K."
