"""German Whist, traditional: play for the cards of the stock, and then play them for tricks."""

import dataclasses
import functools

from rehydrate_games.parts import (
    RETURNS,
    SUIT_WORDS,
    About,
    Cards,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Settings,
    TrickRules,
    Zone,
    ace_down,
    one_of,
    register,
    replaced,
    result_in_words,
    says,
    whole_number,
)


@dataclasses.dataclass(frozen=True)
class GermanWhistSettings(Settings):
    ranks: int = whole_number(13, 1, 13)
    suits: int = whole_number(4, 1, 4)
    hand_size: int = whole_number(13, 1, 25)
    returns: str = one_of("win", "margin")

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_down(self.suits, self.ranks)

    @property
    def limits(self) -> Limits:
        return Limits(
            52, len(self.deck), self.hand_size if self.returns == "margin" else 1, draws=True
        )

    def check(self) -> None:
        stock = len(self.deck) - 2 * self.hand_size
        if stock < 2 or stock % 2:
            raise RehydrateError(
                f"{len(self.deck)} cards and hands of {self.hand_size} leave a stock of {stock}. "
                "It must be even and at least 2: change ranks, suits or hand_size."
            )


@register
class GermanWhist(TrickRules[GermanWhistSettings]):
    about = About(
        name="german_whist",
        title="German Whist",
        designer="Traditional",
        summary="Play thirteen tricks for better cards, and then thirteen for points.",
        settings=GermanWhistSettings,
        small="ranks=4,suits=2,hand_size=2,deal=QS",
        hidden_cards=True,
    )

    interchangeable = ("suit",)

    scores: tuple[int, ...] = (0, 0)
    prize: Cards = ()  # the face-up card of the stock

    def packets(self) -> list[Packet]:
        return [Packet(1), *self.hand_packets(self.settings.hand_size)]

    def set_up(self, piles: list[Cards]) -> None:
        self.prize, self.trumps = piles[0], piles[0][0].suit

    def moves(self) -> list[int]:
        return self.playable()

    def play(self, action: int) -> None:
        self.play_card(action)

    def take_trick(self, winner: int) -> None:
        if self.prize:
            (card,), self.prize = self.prize, ()
            told = "{Who} [wins|win] the trick and [takes|take] {card}."
            self.announce(says(told, f"Player {winner} takes {card}.", who=winner, card=card))
            self.pick_up(winner, card)
            self.draw_to(1 - winner, 1, GermanWhist.turn_up)
            return
        self.scores = replaced(self.scores, winner, self.scores[winner] + 1)
        if self.hand:
            self.announce(says("{Who} [scores|score] the trick.", who=winner))
        else:
            self.remark("{Who} [scores|score] the last trick.", who=winner)
            self.finish(RETURNS[self.settings.returns](self.scores), result_in_words(self.scores))

    def turn_up(self) -> None:
        if self.deal.cards_left:
            self.draw(Packet(1))

    def receive(self, cards: Cards) -> None:
        self.prize = cards

    def zones(self) -> list[Zone]:
        middle = [self.stock_zone(), Zone("Prize", self.prize), *self.trick_zones()]
        return middle + self.hand_zones()

    def facts(self, viewer: int | None) -> list[Fact]:
        if self.trumps is None:
            return [Fact("Trumps", 0, ""), Fact("Playing for", 0, "")]
        stake = "the prize; the loser draws from the stock" if self.prize else "a point a trick"
        return [
            Fact("Trumps", self.trumps + 1, SUIT_WORDS[self.trumps]),
            Fact("Playing for", not self.prize, stake * (self.current_player() >= 0)),
        ]
