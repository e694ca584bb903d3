"""Thirty One, traditional: swap cards with the table, and do not be left with the lowest hand."""

import dataclasses
from collections.abc import Sequence

from rehydrate_games.parts import (
    ACE,
    ALL_CARDS,
    About,
    Card,
    Cards,
    Fact,
    HandRules,
    Limits,
    Packet,
    RankSetSettings,
    Rounds,
    Zone,
    joined,
    next_among,
    players_who,
    register,
    says,
    tally_facts,
    whole_number,
    win_shares,
    without,
)

PASS, KNOCK, TAKE, GIVE = 0, 1, 2, 54  # add a card's number to TAKE or GIVE


@dataclasses.dataclass(frozen=True)
class ThirtyOneSettings(RankSetSettings):
    players: int = whole_number(3, 2, 8)
    lives: int = whole_number(4, 1)
    suits: int = whole_number(4, 2, 4)
    hand_size: int = whole_number(3, 2, 3)
    table_size: int = whole_number(3, 1, 3)
    max_turns: int = whole_number(100, 1)

    @property
    def limits(self) -> Limits:
        rounds = self.players * self.lives - 1
        moves = 2 * (self.max_turns + self.players) * rounds
        shown = self.players * self.hand_size * rounds
        return Limits(GIVE + 52, moves, rounds=rounds, draws=True, shown=shown)

    def check(self) -> None:
        cards = self.players * self.hand_size + self.table_size
        self.check_deck_has(cards, "players, hand_size or table_size")


def worth(hand: Sequence[Card]) -> float:
    """The total of the best suit. Three of a kind are 30½, and a pair in a hand of two is 20½."""
    if len({card.rank for card in hand}) == 1:
        return 10 * len(hand) + 0.5
    totals = [0, 0, 0, 0]
    for card in hand:
        totals[card.suit or 0] += 11 if card.rank == ACE else card.pips
    return max(totals)


def worth_in_words(hand: Cards) -> str:
    return str(worth(hand)).replace(".5", "½")


@register
class ThirtyOne(Rounds[ThirtyOneSettings], HandRules[ThirtyOneSettings]):
    about = About(
        name="thirty_one",
        title="Thirty One",
        designer="Traditional",
        summary="Swap cards to build one suit, and knock when you dare. The lowest hand loses.",
        settings=ThirtyOneSettings,
        small="players=2,lives=1,rank_set=58TA,suits=2,hand_size=2,table_size=1,max_turns=4,"
        "deal=8S",
        hidden_cards=True,
        players=range(2, 9),
    )

    interchangeable = ("suit",)

    table: Cards = ()
    taken: Card | None = None  # in the middle of a swap
    knocker: int | None = None
    opener = turns = passes = 0

    def __init__(self, settings: ThirtyOneSettings) -> None:
        self.lives = (settings.lives,) * settings.players
        self.still_in = tuple(range(settings.players))
        super().__init__(settings)
        self.scores = ()

    def start_at(self, scores: tuple[int, ...]) -> None:
        self.start_below(self.settings.lives + 1, scores, lowest=1)
        self.lives, self.scores = scores, ()

    def packets(self) -> list[Packet]:
        hands = [self.packet_for(player, self.settings.hand_size) for player in self.still_in]
        return [Packet(self.settings.table_size), *hands]

    def set_up(self, piles: list[Cards]) -> None:
        self.table, self.player = piles[0], self.opener

    def moves(self) -> list[int]:
        if self.taken is not None:
            return [GIVE + card for card in self.hand]
        calls = [PASS, KNOCK] if self.knocker is None else [PASS]
        return calls + [TAKE + card for card in self.table]

    def play(self, action: int) -> None:
        if action >= GIVE:
            self.give(ALL_CARDS[action - GIVE])
        elif action >= TAKE:
            self.taken = ALL_CARDS[action - TAKE]
            self.table = without(self.table, self.taken)
            return
        elif action == KNOCK:
            self.knocker = self.player
        self.passes = self.passes + 1 if action == PASS else 0
        self.end_turn()

    def give(self, card: Card) -> None:
        assert self.taken is not None
        self.shed(self.player, card)
        self.pick_up(self.player, self.taken)
        self.table, self.taken = tuple(sorted((*self.table, card))), None

    def end_turn(self) -> None:
        self.turns += 1
        self.player = next_among(self.still_in, self.player)
        if self.knocker is not None:
            if self.player == self.knocker:
                self.show_down()
        elif self.turns == self.settings.max_turns:
            self.hit_limit = True
            self.announce("That was the last turn of the round.")
            self.show_down()
        elif self.passes == len(self.still_in):
            self.replace_table()

    def replace_table(self) -> None:
        if self.deal.cards_left < self.settings.table_size:
            self.announce("All have passed, and the stock cannot fill the table.")
            self.show_down()
            return
        self.announce("All have passed, so the table is dealt anew.")
        self.discards, self.table, self.passes = self.discards + self.table, (), 0
        self.draw(Packet(self.settings.table_size))

    def receive(self, cards: Cards) -> None:
        self.table = cards

    def show_down(self) -> None:
        for player in self.still_in:
            self.expose(player)
            hand = self.hands[player]
            told = "{Who} [has|have] {cards}: {worth}."
            self.announce(says(told, who=player, cards=hand, worth=worth_in_words(hand)))
        worths = {player: worth(self.hands[player]) for player in self.still_in}
        losers = [player for player in worths if worths[player] == min(worths.values())]
        self.lives = tuple([lives - (p in losers) for p, lives in enumerate(self.lives)])
        news = players_who(losers, "loses a life", "each lose a life", "lose a life")
        # If all go out together, they stay in to share the win.
        if any(self.lives) and (out := [player for player in losers if not self.lives[player]]):
            self.still_in = tuple([player for player in self.still_in if player not in out])
            news = joined([news, players_who(out, "is out", "are out", "are out")])
        self.close_round(news)

    def is_decided(self) -> bool:
        return len(self.still_in) == 1 or not any(self.lives)

    def next_round(self) -> None:
        self.opener = next_among(self.still_in, self.opener)
        self.table, self.knocker, self.turns, self.passes = (), None, 0, 0
        self.shuffle_and_deal()

    def outcome(self) -> tuple[tuple[float, ...], str]:
        returns = win_shares([player in self.still_in for player in range(len(self.lives))])
        return returns, players_who(self.still_in, "wins", "share the win", "win")

    def label(self, action: int) -> str:
        if action < TAKE:
            return "knock" if action == KNOCK else "pass"
        return f"{'give' if action >= GIVE else 'take'} {self.touches(action)[0]}"

    def touches(self, action: int) -> Cards:
        return () if action < TAKE else (ALL_CARDS[action - (GIVE if action >= GIVE else TAKE)],)

    def zones(self) -> list[Zone]:
        return [
            self.stock_zone(),
            Zone("Thrown out", self.discards, optional=True),
            Zone("Table", self.table),
            Zone("Taken", () if self.taken is None else (self.taken,), optional=True),
            *self.hand_zones(),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        hand, knocker = () if viewer is None else self.hands[viewer], self.knocker
        passes = f"{self.passes} of {len(self.still_in)}" if self.passes and knocker is None else ""
        turns_left = self.settings.max_turns - self.turns
        return [
            Fact("Your hand", int(2 * worth(hand)), f"worth {worth_in_words(hand)}" * bool(hand)),
            Fact("Knocked", 0, "")
            if knocker is None
            else Fact("Knocked", knocker + 1, says("{who}", who=knocker)),
            Fact("Passes in a row", self.passes, passes),
            Fact(
                "Turns left", turns_left, str(turns_left) * (turns_left <= 10 and knocker is None)
            ),
            Fact("Started the round", self.opener, ""),
            *tally_facts("Lives", self.lives),
        ]

    def prompt(self) -> str:
        if self.taken is not None:
            return f"Give a card of your own to the table, in place of {self.taken}."
        if self.knocker is not None:
            told = "{Who} [has|have] knocked. Take one last card from the table, or pass."
            return says(told, who=self.knocker)
        return "Take a card from the table, pass, or knock to give the others one last turn."
