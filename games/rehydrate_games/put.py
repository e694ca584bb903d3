"""Put: three tricks for a point, unless someone stakes the whole game on them."""

import dataclasses
import functools

from rehydrate_games.parts import (
    About,
    Card,
    Cards,
    Fact,
    HandRules,
    Limits,
    Packet,
    RehydrateError,
    Settings,
    Zone,
    joined,
    named_ranks,
    one_of,
    rank_kind,
    register,
    replaced,
    says,
    sole_winner,
    whole_number,
)

LOW_TO_HIGH = "456789TJQKA23"
# Actions: one for each rank, and then these.
CALLS = ("put", "see", "throw in")


@dataclasses.dataclass(frozen=True)
class PutSettings(Settings):
    ranks: int = whole_number(13, 2, 13)
    suits: int = whole_number(4, 1, 4)
    hand_size: int = whole_number(3, 1, 3)
    target: int = whole_number(5, 1)
    score0: int = whole_number(0, 0)
    score1: int = whole_number(0, 0)
    max_hands: int = whole_number(30, 1)
    put_when: str = one_of("any", "lead")

    @functools.cached_property
    def deck(self) -> Cards:
        return named_ranks(self.suits, LOW_TO_HIGH[-self.ranks :])

    def kind_of(self, card: Card) -> Card:
        return rank_kind(card, LOW_TO_HIGH[-self.ranks :])

    def rank_name(self, rank: int) -> str:
        return self.by_number[rank].name

    @property
    def limits(self) -> Limits:
        moves = self.max_hands * (2 * self.hand_size + 2)
        return Limits(self.ranks + len(CALLS), moves, rounds=self.max_hands)

    @property
    def calls(self) -> range:
        """The actions put, see and throw in."""
        return range(self.ranks, self.ranks + len(CALLS))

    def fixed_for(self, shuffle: int) -> Cards:
        size = 2 * self.hand_size
        return self.fixed_cards[shuffle * size : (shuffle + 1) * size]

    def check(self) -> None:
        if len(self.deck) < 2 * self.hand_size:
            raise RehydrateError(
                f"{len(self.deck)} cards are too few for two hands of {self.hand_size}. "
                "Raise ranks or suits, or lower hand_size."
            )
        for name, score in (("score0", self.score0), ("score1", self.score1)):
            if score >= self.target:
                raise RehydrateError(
                    f"{name} must be below the target of {self.target}, not {score}."
                )

    def _check_deal(self) -> None:
        hands, spare = divmod(len(self.fixed_cards), 2 * self.hand_size)
        if spare:
            raise RehydrateError(
                f"The deal needs {2 * self.hand_size} cards for each hand, not {spare}: "
                "player 0's and then player 1's. Name any cards for those that you cannot see."
            )
        if hands > self.max_hands:
            raise RehydrateError(
                f"The deal has {hands} hands, but max_hands is {self.max_hands}. Name fewer cards."
            )
        for hand in range(hands):
            one_hand = dataclasses.replace(self, deal="-".join(map(str, self.fixed_for(hand))))
            Settings._check_deal(one_hand)


@register
class Put(HandRules[PutSettings]):
    about = About(
        name="put",
        title="Put",
        designer="Traditional",
        summary="Win tricks for a point, or stake the whole game on your three cards.",
        settings=PutSettings,
        small="ranks=3,target=2,max_hands=1",
        hidden_cards=True,
    )

    played: tuple[tuple[int, Card], ...] = ()  # who played each rank in this hand
    tricks: tuple[int, ...] = (0, 0)
    put_at: int | None = None  # how many cards were played before the put
    answering = False

    def __init__(self, settings: PutSettings) -> None:
        self.scores = (settings.score0, settings.score1)
        super().__init__(settings)

    @property
    def first_leader(self) -> int:
        return (self.shuffles - 1) % 2

    @property
    def is_leading(self) -> bool:
        return len(self.played) % 2 == 0

    def start_at(self, scores: tuple[int, ...]) -> None:
        self.start_below(self.settings.target, scores)

    def packets(self) -> list[Packet]:
        return self.hand_packets(self.settings.hand_size)

    def set_up(self, piles: list[Cards]) -> None:
        self.player = self.first_leader

    def moves(self) -> list[int]:
        put, see, throw_in = self.settings.calls
        if self.answering:
            return [see, throw_in]
        may_put = self.put_at is None and (self.is_leading or self.settings.put_when == "any")
        return sorted(set(map(int, self.hand))) + [put] * may_put

    def play(self, action: int) -> None:
        put, see, throw_in = self.settings.calls
        if action == put:
            self.put_at, self.answering = len(self.played), True
            self.pass_turn()
        elif action == see:
            self.answering = False
            self.pass_turn()
        elif action == throw_in:
            self.score_point(1 - self.player)
        else:
            self.play_card(*self.touches(action))

    def play_card(self, card: Card) -> None:
        self.shed(self.player, card)
        self.played += ((self.player, card),)
        if self.is_leading:
            self.end_trick()
        else:
            self.pass_turn()

    def end_trick(self) -> None:
        (leader, led), (follower, reply) = self.played[-2:]
        self.player = follower if reply > led else leader
        if reply == led:
            self.remark("The trick is tied.")
        else:
            self.remark("{Who} [wins|win] the trick.", who=self.player)
            self.tricks = replaced(self.tricks, self.player, self.tricks[self.player] + 1)
        margin, tricks_left = self.tricks[0] - self.tricks[1], len(self.hands[0])
        if abs(margin) > tricks_left:
            self.win_hand(int(margin < 0))
        elif not tricks_left:
            self.next_hand("The hand is drawn.")

    def win_hand(self, winner: int) -> None:
        if self.put_at is None:
            self.score_point(winner)
        else:
            self.finish(
                sole_winner(winner), says("{Who} [wins|win] the put, and the game.", who=winner)
            )

    def score_point(self, winner: int) -> None:
        self.scores = replaced(self.scores, winner, self.scores[winner] + 1)
        if self.scores[winner] == self.settings.target:
            news = says("{Who} [scores|score] a point and [wins|win] the game.", who=winner)
            self.finish(sole_winner(winner), news)
        else:
            self.next_hand(says("{Who} [scores|score] a point.", who=winner))

    def next_hand(self, news: str) -> None:
        if self.shuffles == self.settings.max_hands:
            self.hit_limit = True
            first, second = self.scores
            returns = tuple(n / self.settings.target for n in (first - second, second - first))
            self.finish(
                returns, joined([news, f"That was the last hand: it ends {first}-{second}."])
            )
            return
        self.show_round()
        self.announce(news)
        self.played, self.tricks = (), (0, 0)
        self.put_at, self.answering = None, False
        self.shuffle_and_deal()

    def label(self, action: int) -> str:
        ranks = self.settings.ranks
        return (
            f"play {self.settings.rank_name(action)}" if action < ranks else CALLS[action - ranks]
        )

    def kind_of_move(self, action: int) -> str | None:
        if action in self.settings.calls:
            return self.label(action)
        ends = {min(self.hand): "lowest", max(self.hand): "highest"}
        return f"play the {ends.get(self.settings.by_number[action], 'middle')} card"

    def touches(self, action: int) -> Cards:
        return () if action in self.settings.calls else (self.settings.by_number[action],)

    def in_order(self, hand: Cards) -> Cards:
        return hand[::-1]

    def zones(self) -> list[Zone]:
        played = [tuple(card for who, card in self.played if who == p) for p in range(2)]
        return [Zone("Played", played[p], owner=p) for p in range(2)] + self.hand_zones()

    def facts(self, viewer: int | None) -> list[Fact]:
        own, other = self.tricks[viewer or 0], self.tricks[1 - (viewer or 0)]
        tricks = f"{own} and {other}" if viewer is None else f"{own} won, {other} lost"
        stake = 0 if self.put_at is None else 1 if self.answering else 2
        point = f"a point, in a game to {self.settings.target}"
        return [
            Fact("Deal", self.shuffles, f"{self.shuffles} of at most {self.settings.max_hands}"),
            Fact("Tricks", own - other, tricks).of_each("Tricks", dict(enumerate(self.tricks))),
            Fact("At stake", stake, "the game" if stake == 2 else point),
            # The prompt puts this in words.
            Fact("Led", 0 if self.is_leading else self.played[-1][1] + 1, ""),
        ]

    def prompt(self) -> str:
        if self.answering:
            return "A put! See it and play for the whole game, or throw in and give up a point."
        or_put = ", or put" * (self.settings.calls[0] in self.moves())
        if self.is_leading:
            return f"Lead a card{or_put}."
        return f"Play a card to the {self.played[-1][1]}{or_put}."
