"""Bugami, by David Parlett: win tricks, but none of the suit that you said you would avoid."""

import dataclasses
import functools
from collections.abc import Sequence

from rehydrate_games.parts import (
    EVERYONE,
    NOBODY,
    SUIT_WORDS,
    About,
    Cards,
    Determinization,
    Determinizer,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rounds,
    Sampler,
    Settings,
    TrickRules,
    Zone,
    ace_down,
    counted,
    joined,
    one,
    one_of,
    register,
    replaced,
    says,
    whole_number,
)

BID = 52  # plus the bid, which is a suit or MISERE
MISERE = 4
BID_WORDS = (*(f"avoid {suit}" for suit in SUIT_WORDS), "misere")


@dataclasses.dataclass(frozen=True)
class BugamiSettings(Settings):
    players: int = whole_number(4, 3, 7)
    ranks: int = whole_number(13, 2, 13)
    suits: int = whole_number(4, 2, 4)
    rounds: int = whole_number(1, 1)
    failed_misere: str = one_of("zero", "worst_suit")
    returns: str = one_of("win", "margin")

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_down(self.suits, self.ranks)

    @property
    def hand_size(self) -> int:
        return len(self.deck) // self.players

    @property
    def leftovers(self) -> int:
        return len(self.deck) % self.players

    @property
    def bids(self) -> list[int]:
        return [*range(self.suits), MISERE]

    @property
    def limits(self) -> Limits:
        margin = self.rounds * max(100, 20 * (self.hand_size - 1))
        return Limits(
            actions=BID + MISERE + 1,
            moves=self.rounds * self.players * (self.hand_size + 1),
            highest_return=margin if self.returns == "margin" else 1,
            rounds=self.rounds,
            shown=self.rounds * self.leftovers,
        )

    def check(self) -> None:
        if self.hand_size < 2:
            raise RehydrateError(
                f"{len(self.deck)} cards do not give {self.players} players 2 each. "
                "Raise ranks or suits, or lower players."
            )

    def points(self, bid: int, tricks: int, taken: Sequence[int]) -> int:
        """`taken` counts a player's won cards of each suit."""
        if tricks == self.hand_size:
            return 100
        if not tricks:
            return 100 if bid == MISERE else 30
        if bid == MISERE and self.failed_misere == "zero":
            return 0
        bugs = max(taken) if bid == MISERE else taken[bid]
        return 10 * tricks // bugs if bugs else 20 * tricks


@register
class Bugami(Rounds[BugamiSettings], TrickRules[BugamiSettings]):
    about = About(
        name="bugami",
        title="Bugami",
        designer="David Parlett",
        summary="Win tricks, but none of the suit that you said you would avoid.",
        settings=BugamiSettings,
        small="players=3,ranks=3,suits=2",
        hidden_cards=True,
        players=range(3, 8),
    )

    # Each by player.
    bids: tuple[int | None, ...]
    tricks: tuple[int, ...]
    taken: tuple[tuple[int, ...], ...]  # won cards, counted by suit

    @property
    def hand_count(self) -> int:
        return self.settings.players + 1  # the last holds the leftovers

    @property
    def is_bidding(self) -> bool:
        return None in self.bids

    def shuffle_and_deal(self) -> None:
        players = self.settings.players
        self.bids = (None,) * players
        self.tricks = (0,) * players
        self.taken = ((0,) * 4,) * players
        self.last_trick = ()
        super().shuffle_and_deal()

    def packets(self) -> list[Packet]:
        leftovers = self.packet_for(self.settings.players, self.settings.leftovers)
        return [*self.hand_packets(self.settings.hand_size), leftovers]

    def set_up(self, piles: list[Cards]) -> None:
        self.player = self.starter

    def moves(self) -> list[int]:
        return [BID + bid for bid in self.settings.bids] if self.is_bidding else self.playable()

    def play(self, action: int) -> None:
        if action < BID:
            self.play_card(action)
            return
        self.bids = replaced(self.bids, self.player, action - BID)
        self.pass_turn()
        if not self.is_bidding:
            bids = [
                says("{who} {bid}", who=p, bid=BID_WORDS[self.bid_of(p)])
                for p in range(len(self.bids))
            ]
            self.announce(says("The bids: {bids}.", bids=joined(bids, ", ")))

    def bid_of(self, player: int) -> int:
        bid = self.bids[player]
        assert bid is not None
        return bid

    def take_trick(self, winner: int) -> None:
        self.tricks = replaced(self.tricks, winner, self.tricks[winner] + 1)
        self.take(winner, self.last_trick)
        if self.hand:
            self.announce(says("{Who} [takes|take] the trick.", who=winner))
            return
        self.expose(self.settings.players)
        self.take(winner, leftovers := self.hands[-1])
        also = f", and the leftovers {' '.join(map(str, leftovers))}" * bool(leftovers)
        points = [
            self.settings.points(self.bid_of(player), tricks, self.taken[player])
            for player, tricks in enumerate(self.tricks)
        ]
        news = says("{Who} [takes|take] the last trick{also}.", who=winner, also=also)
        each = joined([self.score_in_words(player, n) for player, n in enumerate(points)])
        scores = says("{each}", f"The deal scores {', '.join(map(str, points))}.", each=each)
        self.end_round(points, joined([news, scores]))

    def score_in_words(self, player: int, points: int) -> str:
        bid, tricks, taken = self.bid_of(player), self.tricks[player], self.taken[player]
        if tricks in (0, self.settings.hand_size):
            why = "every trick" if tricks else "a misere" if bid == MISERE else "no trick"
        elif bid == MISERE and self.settings.failed_misere == "zero":
            why = "a failed misere"
        else:
            bugs = max(taken) if bid == MISERE else taken[bid]
            sum_ = (
                f"{counted(bugs, 'bug')} (10 x {tricks} / {bugs})" if bugs else "no bug (20 each)"
            )
            why = f"{counted(tricks, 'trick')} and {sum_}"
        return says("{Who} [scores|score] {points} for {why}.", who=player, points=points, why=why)

    def take(self, player: int, cards: Cards) -> None:
        taken = list(self.taken[player])
        for card in cards:
            taken[card.suit or 0] += 1
        self.taken = replaced(self.taken, player, tuple(taken))

    def hides_bid(self, bidder: int, viewer: int | None) -> bool:
        return self.is_bidding and viewer not in (bidder, None)

    def determinizer(self, player: int) -> Determinizer:
        with_hands = self.hand_determinizer(player)
        made = [action for actor, action, *_ in self.log if actor >= 0 and action >= BID]
        settled = len(made) - len(made) % len(self.bids)  # those of the finished auctions are known

        def determinize(sampler: Sampler) -> Determinization:
            drawn, known = with_hands(sampler), iter(made[:settled])
            bids = drawn.position.bids = tuple(
                one(self.settings.bids, sampler)
                if bid is not None and self.hides_bid(bidder, player)
                else bid
                for bidder, bid in enumerate(self.bids)
            )
            return drawn._replace(
                secret_move=lambda at: next(known, 0) or BID + (bids[at.player] or 0)
            )

        return determinize

    def label(self, action: int) -> str:
        return super().label(action) if action < BID else BID_WORDS[action - BID]

    def public_label(self, action: int) -> str | None:
        return None if action < BID else "a secret bid"

    def touches(self, action: int) -> Cards:
        return super().touches(action) if action < BID else ()

    def zones(self) -> list[Zone]:
        aside = Zone("Leftovers", self.hands[-1], EVERYONE if self.final_returns else NOBODY)
        return [*[aside] * bool(self.settings.leftovers), *self.trick_zones(), *self.hand_zones()]

    def facts(self, viewer: int | None) -> list[Fact]:
        facts = [self.trick_fact(), self.round_fact()]
        for player, (tricks, taken) in enumerate(zip(self.tricks, self.taken, strict=True)):
            bid = None if self.hides_bid(player, viewer) else self.bids[player]
            facts.append(
                Fact(f"Player {player}", tricks, _standing(bid, tricks, taken)).of(player, "")
            )
            facts.append(Fact(f"Bid {player}", 0 if bid is None else bid + 1, ""))
            facts += [Fact(f"{SUIT_WORDS[s]} {player}", taken[s], "") for s in range(4)]
        return facts

    def prompt(self) -> str:
        if self.is_bidding:
            return "Bid in secret: a suit to avoid in your tricks, or misere to take no trick."
        return super().prompt()


def _standing(bid: int | None, tricks: int, taken: Sequence[int]) -> str:
    if bid is None:
        return ""
    bugs = "" if bid == MISERE else f", {counted(taken[bid], 'bug')}"
    return f"{BID_WORDS[bid]}: {counted(tricks, 'trick')}{bugs}"
