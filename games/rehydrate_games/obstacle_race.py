"""Obstacle Race, by Jürgen Göring: add cards to a total, and land on the obstacles."""

import dataclasses
import functools
import math
from collections import Counter

from rehydrate_games.parts import (
    ACE,
    EVERYONE,
    JACK,
    KING,
    QUEEN,
    RETURNS,
    About,
    Card,
    Cards,
    Determinization,
    Determinizer,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rules,
    Sampler,
    Settings,
    Suit,
    Zone,
    deck_of,
    one_of,
    only,
    register,
    replaced,
    result_in_words,
    says,
    shuffled,
    whole_number,
    without,
)

DECK = deck_of(Suit, range(7, ACE + 1))
OBSTACLES = (55, 66, 77, 88, 99, 111)
HIGHEST_TOTAL = 120

# By action: the rank that it plays, what it adds to the total, and its label.
RANKS = (7, 8, 9, 10, JACK, QUEEN, KING, ACE, QUEEN)
STEPS = (7, 8, 9, 10, 2, 3, 4, 11, -3)
LABELS = ("7", "8", "9", "10", "jack", "queen up", "king", "ace", "queen down")


@dataclasses.dataclass(frozen=True)
class ObstacleRaceSettings(Settings):
    players: int = whole_number(2, 2, 6)
    hand_size: int = whole_number(0, 0)
    below_zero: bool = True
    returns: str = one_of("win", "margin")
    open_hands: bool = False

    @property
    def deck(self) -> Cards:
        return DECK

    @property
    def largest_hand(self) -> int:
        return len(DECK) // self.players

    @functools.cached_property
    def cards_each(self) -> int:
        return self.hand_size or self.largest_hand

    @property
    def shows_all(self) -> bool:
        return self.open_hands or self.players == 2  # of two, each holds what the other cannot see

    @property
    def limits(self) -> Limits:
        top = 1 if self.returns == "win" else 2 * self.cards_each
        return Limits(len(STEPS), self.players * self.cards_each, top)

    def check(self) -> None:
        if self.hand_size > self.largest_hand:
            raise RehydrateError(
                f"hand_size must be at most {self.largest_hand} with {self.players} players, "
                f"not {self.hand_size}."
            )

    def allows(self, total: int, step: int) -> bool:
        return self.below_zero or total + step >= 0

    def who_sees_hand(self, player: int) -> int:
        return EVERYONE if self.shows_all else only(player)


@functools.cache
def points_for(total: int, step: int) -> int:
    low, high = sorted((total, total + step))
    return (total + step in OBSTACLES) - sum(low < obstacle < high for obstacle in OBSTACLES)


def moved(total: int, step: int) -> int:
    return total + step if total + step <= HIGHEST_TOTAL else 0


def redealt(position: "ObstacleRace", player: int, sampler: Sampler) -> Determinization:
    """Deal the other hands afresh, each with the ranks that it has played.

    Late in a game hardly any blind shuffle would fit, so those ranks are dealt first. A deal can
    then arise in several ways, and is kept once in that many: all that fit are equally likely.
    """
    piles, seats = position.deal.piles, position.settings.players
    owed = {
        other: Counter(RANKS[action] for action in position.played[other::seats])
        - Counter(card.rank for card in piles[other].fixed)
        for other in range(seats)
        if other != player
    }
    unseen = sorted(card for other in owed for card in piles[other].drawn)
    while True:
        pool, ways = shuffled(unseen, sampler), 1
        hands: dict[int, list[Card]] = {other: [] for other in owed}
        for other, ranks in owed.items():
            for rank in ranks.elements():
                hands[other].append(next(card for card in pool if card.rank == rank))
                pool.remove(hands[other][-1])
        pool = shuffled(pool, sampler)
        for other, hand in hands.items():
            hand += [pool.pop() for _ in range(len(piles[other].drawn) - len(hand))]
            held = Counter(card.rank for card in hand)
            ways *= math.prod(math.comb(held[rank], n) for rank, n in owed[other].items())
        if sampler() * ways < 1:
            break
    return Determinization([[tuple(sorted(hands.get(seat, ()))) for seat in range(seats)]])


@register
class ObstacleRace(Rules[ObstacleRaceSettings]):
    """A move shows a rank and no suit. A suit would tell which others its player lacks."""

    about = About(
        name="obstacle_race",
        title="Obstacle Race",
        designer="Jürgen Göring",
        summary="Add cards to a running total. Land on its obstacles, and do not jump them.",
        settings=ObstacleRaceSettings,
        small="hand_size=3,deal=QS-AC-KH-JH-8D-7H-JS-QH-TC-9C-7C-TH-JC-AS-8C-9S-KC-7D-TS-9H-QD-7S"
        "-9D-QC-AD-KD-TD-8S-JD-KS-8H-AH",
        hidden_cards=True,
        players=range(2, 7),
    )

    ignores_suits = True

    leftovers: Cards = ()
    played: tuple[int, ...] = ()  # the actions so far
    total = 0

    def __init__(self, settings: ObstacleRaceSettings) -> None:
        self.hands: tuple[Cards, ...] = ((),) * settings.players
        self.scores = (0,) * settings.players
        super().__init__(settings)

    def packets(self) -> list[Packet]:
        settings, each = self.settings, self.settings.cards_each
        hands = [Packet(each, settings.who_sees_hand(p)) for p in range(settings.players)]
        return [*hands, Packet(len(DECK) - each * len(hands), ordered=True)]

    def set_up(self, piles: list[Cards]) -> None:
        *hands, self.leftovers = piles
        self.hands = tuple(tuple(sorted(hand, key=lambda card: card.rank)) for hand in hands)
        for card in self.leftovers:
            self.total = moved(self.total, STEPS[RANKS.index(card.rank)])

    def moves(self) -> list[int]:
        held = {card.rank for card in self.hands[self.player]}
        return [
            action
            for action, rank in enumerate(RANKS)
            if rank in held and self.settings.allows(self.total, STEPS[action])
        ]

    def play(self, action: int) -> None:
        player, (card,) = self.player, self.touches(action)
        self.hands = replaced(self.hands, player, without(self.hands[player], card))
        self.played += (action,)
        if points := points_for(self.total, STEPS[action]):
            self.scores = replaced(self.scores, player, self.scores[player] + points)
            deed = "[lands|land] on" if points > 0 else "[jumps|jump]"
            self.announce(says(f"{{Who}} {deed} an obstacle: {points:+}.", who=player))
        self.total = moved(self.total, STEPS[action])
        self.pass_turn()
        if not self.hands[self.player]:
            self.finish(RETURNS[self.settings.returns](self.scores), result_in_words(self.scores))

    def determinizer(self, player: int) -> Determinizer | None:
        return None if self.dealing else functools.partial(redealt, self, player)

    def label(self, action: int) -> str:
        return LABELS[action]

    def wording(self, player: int, action: int) -> str:
        if player < 0:
            return super().wording(player, action)
        card, total = LABELS[action].split()[0], moved(self.total, STEPS[action])
        return f"play {'an' if card in ('8', 'ace') else 'a'} {card} to make {total}"

    def touches(self, action: int) -> Cards:
        return tuple([card for card in self.hands[self.player] if card.rank == RANKS[action]][:1])

    def zones(self) -> list[Zone]:
        hands = [
            Zone("Hand", hand, self.settings.who_sees_hand(player), owner=player)
            for player, hand in enumerate(self.hands)
        ]
        return [Zone("Leftovers", self.leftovers, optional=True), *hands]

    def facts(self, viewer: int | None) -> list[Fact]:
        counts = [
            Fact(f"Played: {name}", self.played.count(a), "") for a, name in enumerate(LABELS)
        ]
        return [
            *counts,
            Fact("Played", len(self.played), ", ".join([LABELS[a] for a in self.played])),
            Fact("Obstacles", len(OBSTACLES), " ".join(map(str, OBSTACLES))),
            Fact("Total", self.total, str(self.total)),
        ]

    def prompt(self) -> str:
        return (
            f"Add a card to {self.total}. A jack is 2, a queen 3 up or down, a king 4, an ace 11."
        )

    def layout(self) -> str:
        hands = "/".join(["".join([card.name[0] for card in hand]) for hand in self.hands])
        return f"{hands} {self.total} {self.scores[0] - self.scores[1]:+}"
