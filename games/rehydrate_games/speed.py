"""Speed, traditional: race to play all your cards, each one rank from the top of a pile."""

import dataclasses
import functools

from rehydrate_games.parts import (
    NOBODY,
    RANK_KINDS,
    WAIT,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RealTime,
    RealTimeSettings,
    RehydrateError,
    Spot,
    Zone,
    ace_up,
    one_of,
    rank_kind,
    register,
    replaced,
    says,
    whole_number,
    without,
)

DRAW, FIRST_PLAY = 1, 2
BOTH = (0, 1)  # players, piles or stacks
SIDES = ("left", "right")


def play_action(card: Card, pile: int) -> int:
    return FIRST_PLAY + 2 * card + pile


def card_and_pile(action: int) -> tuple[Card, int]:
    rank, pile = divmod(action - FIRST_PLAY, 2)
    return RANK_KINDS[rank], pile


@dataclasses.dataclass(frozen=True)
class SpeedSettings(RealTimeSettings):
    ranks: int = whole_number(13, 3, 13)
    suits: int = whole_number(4, 1, 4)
    hand_size: int = whole_number(5, 1, 24)
    deck_size: int = whole_number(10, 0, 23)
    wrap: bool = True
    hold: bool = True
    refill: str = one_of("stuck", "any")
    returns: str = one_of("margin", "win")

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_up(self.suits, self.ranks)

    def kind_of(self, card: Card) -> Card:
        return rank_kind(card)

    @property
    def goal(self) -> int:
        return self.hand_size + self.deck_size

    @property
    def stack_size(self) -> int:
        """Once its top card has opened a pile."""
        return len(self.deck) // 2 - self.goal - 1

    @functools.cached_property
    def neighbours(self) -> tuple[frozenset[Card], ...]:
        """For each rank, those that may be played on it."""
        gaps = (1, self.ranks - 1) if self.wrap else (1,)
        ranks = RANK_KINDS[: self.ranks]
        return tuple(frozenset(c for c in ranks if abs(c - top) in gaps) for top in ranks)

    @property
    def limits(self) -> Limits:
        return Limits(
            actions=FIRST_PLAY + 2 * len(RANK_KINDS),
            moves=4 * self.max_steps,
            highest_return=self.goal if self.returns == "margin" else 1,
            draws=True,
            shown=2 * self.hand_size,
            chances=2 * self.max_steps,
        )

    def check(self) -> None:
        if len(self.deck) % 2 or self.stack_size < 1:
            raise RehydrateError(
                f"{len(self.deck)} cards, less {self.goal} for each player, do not make two equal "
                "stacks of at least 2. Change ranks, suits, hand_size or deck_size."
            )


@register
class Speed(RealTime[SpeedSettings]):
    about = About(
        name="speed",
        title="Speed",
        designer="Traditional",
        summary="No turns: race to play out your cards, each one rank up or down.",
        settings=SpeedSettings,
        small="ranks=4,suits=2,hand_size=2,deck_size=0,max_steps=4,deal=AS-2S",
        hidden_cards=True,
    )

    piles: tuple[Cards, ...] = ((), ())  # the top card last
    decks: tuple[int, ...] = (0, 0)  # sizes: chance names a card only when it is taken
    stacks: tuple[int, ...] = (0, 0)
    reshuffled: tuple[Cards, ...] = ((), ())  # the cards of a stack that was made from its pile
    stalled = False  # both have waited since the last move

    def packets(self) -> list[Packet]:
        return [Packet(2, ordered=True), *self.hand_packets(self.settings.hand_size)]

    def set_up(self, piles: list[Cards]) -> None:
        self.piles = tuple((card,) for card in piles[0])
        self.decks = (self.settings.deck_size,) * 2
        self.stacks = (self.settings.stack_size,) * 2
        self.go_on()

    @property
    def playable(self) -> frozenset[Card]:
        neighbours, (left, right) = self.settings.neighbours, self.piles
        return neighbours[left[-1]] | neighbours[right[-1]]

    @property
    def may_hold_back(self) -> bool:
        return self.settings.hold and not self.stalled

    def room(self, player: int) -> int:
        """How many cards a draw would bring."""
        return min(self.settings.hand_size - len(self.hands[player]), self.decks[player])

    def somebody_can_move(self) -> bool:
        first, second = self.hands
        return not self.playable.isdisjoint(first + second) or any(map(self.room, BOTH))

    def moves(self) -> list[int]:
        moves = sorted(
            play_action(card, pile)
            for pile in BOTH
            for card in self.settings.neighbours[self.piles[pile][-1]].intersection(self.hand)
        )
        if self.room(self.player) and (not moves or self.settings.refill == "any"):
            moves = [DRAW, *moves]
        return [WAIT, *moves] if self.may_hold_back or not moves else moves

    def make_move(self, action: int) -> None:
        self.stalled = False
        if action == DRAW:
            self.refill()
        else:
            card, pile = card_and_pile(action)
            self.shed(self.player, card)
            self.cover(pile, card)
            self.end_step()

    def cover(self, pile: int, card: Card) -> None:
        self.piles = replaced(self.piles, pile, (*self.piles[pile], card))

    def refill(self) -> None:
        settings, player, count = self.settings, self.player, self.room(self.player)
        if settings.refill == "stuck":
            self.rule_out(player, self.playable)
        place = 2 + 2 * settings.hand_size + (player + 1) * settings.deck_size - self.decks[player]
        self.decks = replaced(self.decks, player, self.decks[player] - count)
        self.draw(self.packet_for(player, count)._replace(at=place))

    def receive(self, cards: Cards) -> None:
        self.end_step()

    def wait(self) -> None:
        if not self.may_hold_back:
            self.rule_out(self.player, self.playable)
        super().wait()

    def stall(self) -> None:
        self.stalled, self.sleepers = True, NOBODY
        self.announce("Both wait. Whoever has a move must now make it.")
        self.pick_player()

    def pick_player(self) -> None:
        if self.sleepers or self.somebody_can_move():
            super().pick_player()
        else:
            for player in BOTH:
                self.rule_out(player, self.playable)
            self.announce("Nobody can move.")
            self.draw(self.take_from_stack(0), Speed.flip_first)

    def take_from_stack(self, stack: int) -> Packet:
        if not self.stacks[stack]:
            *under, top = self.piles[stack]
            self.piles = replaced(self.piles, stack, (top,))
            self.stacks = replaced(self.stacks, stack, len(under))
            self.reshuffled = replaced(self.reshuffled, stack, tuple(sorted(under)))
            stored = f"Pile {stack} is shuffled into a new stack."
            self.announce(says(f"The {SIDES[stack]} pile is shuffled into a new stack.", stored))
        settings, size = self.settings, self.stacks[stack]
        place = 2 + 2 * settings.goal + (stack + 1) * settings.stack_size - size
        self.stacks = replaced(self.stacks, stack, size - 1)
        return Packet(1, at=place, among=self.reshuffled[stack])

    def flip_first(self, cards: Cards) -> None:
        self.turn_up(0, *cards)
        self.draw(self.take_from_stack(1), Speed.flip_second)

    def flip_second(self, cards: Cards) -> None:
        self.turn_up(1, *cards)
        self.announce(f"The flip brings {self.piles[0][-1]} and {cards[0]}.")
        self.end_step()

    def turn_up(self, stack: int, card: Card) -> None:
        self.cover(stack, card)
        if known := self.reshuffled[stack]:
            self.reshuffled = replaced(self.reshuffled, stack, without(known, card))

    def could_go_on(self) -> bool:
        return self.somebody_can_move()

    def standings(self) -> list[int]:
        return [self.settings.goal - len(self.hands[p]) - self.decks[p] for p in BOTH]

    def victory(self) -> str:
        return f"by {self.settings.goal - min(self.standings())}, with no card left"

    def measure(self) -> str:
        return "cards played"

    def label(self, action: int) -> str:
        if action < FIRST_PLAY:
            return "wait" if action == WAIT else "draw"
        return "play {} on pile {}".format(*card_and_pile(action))

    def wording(self, player: int, action: int) -> str:
        if player < 0 or action < FIRST_PLAY:
            return super().wording(player, action)
        card, pile = card_and_pile(action)
        return f"play {card} on the {SIDES[pile]} pile"

    def touches(self, action: int) -> Cards:
        return card_and_pile(action)[:1] if action >= FIRST_PLAY else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        if action < FIRST_PLAY:
            return (Spot("Deck", self.player),) if action == DRAW else ()
        return (Spot(f"Pile {card_and_pile(action)[1]}"),)

    def zones(self) -> list[Zone]:
        back = (Blank.FACE_DOWN,)
        return [
            *(Zone(f"Stack {n}", back * self.stacks[n], stacked=True) for n in BOTH),
            *(Zone(f"Pile {n}", self.piles[n], stacked=True) for n in BOTH),
            *self.hand_zones(),
            *(Zone("Deck", back * self.decks[p], owner=p, stacked=True) for p in BOTH),
        ]

    def screen_zones(self) -> list[Zone]:
        """The piles lie between their stacks."""
        left_stack, right_stack, left, right, *rest = self.zones()
        middle = left_stack, left, right, right_stack
        titles = "Stack", "Left pile", "Right pile", "Stack"
        return [
            z._replace(name=says(t, z.name)) for z, t in zip(middle, titles, strict=True)
        ] + rest

    def facts(self, viewer: int | None) -> list[Fact]:
        tops = [pile[-1].low_rank if pile else 0 for pile in self.piles]
        return [
            *self.clock_facts(),
            *(Fact(f"Top of pile {n}", tops[n], "") for n in BOTH),
            Fact("Stalled", self.stalled, ""),
        ]

    def prompt(self) -> str:
        draw = "draw if stuck" if self.settings.refill == "stuck" else "draw"
        wait = "or wait" if self.may_hold_back else "or wait if you must"
        return f"Play one rank above or below a pile's top, {draw}, {wait}."
