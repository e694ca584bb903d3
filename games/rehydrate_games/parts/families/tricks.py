"""Tricks: follow suit if you can, and the highest trump or card of the suit led wins."""

from rehydrate_games.parts.cards.card import TEN, Card, Cards, Suit
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rules import S
from rehydrate_games.parts.view import Fact, Zone
from rehydrate_games.parts.words import says

SUIT_WORDS = ("spades", "hearts", "diamonds", "clubs")


def beats(card: Card, best: Card, trumps: Suit | None) -> bool:
    """Whether a card takes a trick that `best` has held so far."""
    return card.rank > best.rank if card.suit == best.suit else card.suit == trumps


class TrickRules(HandRules[S]):
    """The action that plays a card is its number."""

    trumps: Suit | None = None
    trick: Cards = ()
    last_trick: Cards = ()
    last_leader = 0

    def take_trick(self, winner: int) -> None:
        """What a game defines. The trick is now `last_trick`, and its winner is to lead."""
        raise NotImplementedError

    def playable(self) -> list[int]:
        following = [card for card in self.hand if self.trick and card.suit == self.trick[0].suit]
        return list(map(int, following or self.hand))

    def play_card(self, action: int) -> None:
        card, led = self.settings.by_number[action], self.trick[:1]
        self.shed(self.player, card)
        if led and card.suit != led[0].suit:
            self.rule_out(self.player, [c for c in self.settings.deck if c.suit == led[0].suit])
        self.trick += (card,)
        self.pass_turn()
        if len(self.trick) == self.settings.seats:
            self.last_leader, self.player = self.player, self.holder
            self.trick, self.last_trick = (), self.trick
            self.take_trick(self.player)

    @property
    def best_card(self) -> Card:
        best = self.trick[0]
        for card in self.trick[1:]:
            best = card if beats(card, best, self.trumps) else best
        return best

    @property
    def holder(self) -> int:
        """Who played the best card of the trick so far."""
        cards_ago = len(self.trick) - self.trick.index(self.best_card)
        return (self.player - cards_ago) % self.settings.seats

    def label(self, action: int) -> str:
        return self.settings.by_number[action].name

    def wording(self, player: int, action: int) -> str:
        label = super().wording(player, action)
        is_card = player >= 0 and self.touches(action)
        return f"{'play' if self.trick else 'lead'} {label}" if is_card else label

    def kind_of_move(self, action: int) -> str | None:
        for card in self.touches(action):
            if not self.trick:
                return (
                    "lead a trump"
                    if card.suit == self.trumps
                    else "lead high"
                    if card.rank > TEN
                    else "lead low"
                )
            return (
                "beat the best card" if beats(card, self.best_card, self.trumps) else "play under"
            )
        return None

    def touches(self, action: int) -> Cards:
        return (self.settings.by_number[action],)

    def trick_zones(self) -> list[Zone]:
        return [Zone("Last trick", self.last_trick), Zone("Trick", self.trick)]

    def screen_zones(self) -> list[Zone]:
        """Each card of a trick has its player's token, and the last trick names its winner."""
        seats, leader = self.settings.seats, self.player - len(self.trick)

        def named(zone: Zone, first: int) -> Zone:
            return zone._replace(
                tokens=tuple((n, (first + n) % seats) for n in range(len(zone.cards)))
            )

        last, trick = self.trick_zones()
        title = says("Won by {who}", last.name, who=leader % seats)
        own = [
            named(last._replace(name=title, optional=True), self.last_leader),
            named(trick, leader),
        ]
        return [next((z for z in own if z.name == zone.name), zone) for zone in self.zones()]

    def trick_fact(self) -> Fact:
        if not self.trick:
            return Fact("Winning", 0, "")
        holding = says("{who} with {card}", who=self.holder, card=self.best_card)
        return Fact("Winning", self.holder + 1, holding)

    def prompt(self) -> str:
        if not self.trick:
            return "Lead a card."
        assert self.trick[0].suit is not None
        return f"Play a card, following {SUIT_WORDS[self.trick[0].suit]} if you can."
