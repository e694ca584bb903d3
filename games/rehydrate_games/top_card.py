"""Top Card, author unknown: play cards that add up to the top card, or draw two."""

import dataclasses
import enum
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rehydrate_games.parts import (
    RANK_KINDS,
    About,
    Card,
    Cards,
    Fact,
    HandRules,
    Limits,
    Packet,
    RehydrateError,
    Settings,
    Spot,
    Zone,
    counted,
    joined,
    margins,
    named_ranks,
    one_of,
    rank_kind,
    register,
    replaced,
    says,
    set_of_ranks,
    whole_number,
    win_shares,
    without,
)

RANKS = RANK_KINDS  # each is worth its number plus 1
KING = RANKS[-1]
# A rank's number is added to UNDER and TOP, a target less 1 to NAME, and a seat to SIP and GIVE.
UNDER, TOP, NAME, DRAW, SIP, GIVE, LATE = 0, 13, 26, 38, 39, 47, 55
WINNERS_SIPS = 3


@dataclasses.dataclass(frozen=True)
class TopCardSettings(Settings):
    players: int = whole_number(4, 2, 8)
    decks: int = whole_number(0, 0, 2)
    one_over: bool = False
    doubles: bool = False
    low_kings: bool = False
    face_card_finish: bool = False
    free_target: int = whole_number(0, 0, 12)
    hand_size: int = whole_number(8, 1, 51)
    shot_clock: int = whole_number(0, 0)
    rank_set: str = set_of_ranks()
    suits: int = whole_number(4, 1, 4)
    max_turns: int = whole_number(300, 1)
    returns: str = one_of("win", "sips")

    @property
    def packs(self) -> int:
        return self.decks or (1 if self.players <= 5 else 2)

    @functools.cached_property
    def deck(self) -> Cards:
        return tuple(sorted(named_ranks(self.suits, self.rank_set) * self.packs))

    def kind_of(self, card: Card) -> Card:
        return rank_kind(card)

    @functools.cached_property
    def highest_target(self) -> int:
        return max(card.low_rank for card in self.kinds if card != KING)

    @property
    def limits(self) -> Limits:
        # A turn brings one player at most a sip for lateness and for each king, or two by others.
        sips = (
            max(bool(self.shot_clock) + self.low_kings * self.suits * self.packs, self.doubles) + 1
        )
        longest_play = max(self.highest_target, self.suits * self.packs * bool(self.free_target))
        return Limits(
            actions=LATE + 1,
            moves=self.max_turns * (longest_play + 5) + 1 + WINNERS_SIPS,
            highest_return=self.max_turns * sips + WINNERS_SIPS if self.returns == "sips" else 1,
            draws=True,
            chances=3 * self.max_turns,
        )

    def check(self) -> None:
        if self.rank_set == "K":
            raise RehydrateError("Kings alone set no target. Add another rank to rank_set.")
        if len(self.deck) <= self.players * self.hand_size + 1:
            raise RehydrateError(
                f"{len(self.deck)} cards leave no stock after {self.players} hands of "
                f"{self.hand_size}. Lower players or hand_size, or add decks, ranks or suits."
            )


class Target(NamedTuple):
    """What a play must add up to. A king is worth whatever it needs, but at least 1."""

    value: int
    one_over: bool
    doubles: bool
    is_free: bool = False  # any cards of one rank will do as well

    def is_double(self, cards: Cards) -> bool:
        return self.doubles and len(cards) == 2 and cards[0] == cards[1] == self.value - 1

    def matches(self, hand: Cards) -> Iterator[Cards]:
        """Each set of cards from a sorted hand that may be played, once."""
        most = self.value + self.one_over
        sets: list[tuple[Cards, int]] = [((), 0)]
        for card in dict.fromkeys(hand):
            worth = 1 if card == KING else card.low_rank
            sets += [
                (cards + (card,) * copies, total + copies * worth)
                for cards, total in sets
                for copies in range(1, min(hand.count(card), (most - total) // worth) + 1)
            ]
        found = [cards for cards, total in sets if total >= self.value or KING in cards]
        pair = (RANKS[self.value - 1],) * 2
        if self.doubles and hand.count(pair[0]) > 1 and 2 * self.value > most:
            found.append(pair)
        if self.is_free:
            found += [(c,) * n for c in hand for n in range(1, hand.count(c) + 1) if c != KING]
        return iter(dict.fromkeys(found))

    def is_missed_by(self, hand: Sequence[Card]) -> bool:
        if self.is_free:
            return False
        sums = 1  # a bit for each total that some of the cards make
        for card in hand:
            sums |= sums << card.low_rank
        return KING not in hand and not sums >> self.value & (3 if self.one_over else 1)


@dataclasses.dataclass(frozen=True)
class Miss:
    """A test of a hand. Equal tests let the clues of several failed turns be merged."""

    target: Target

    def __call__(self, hand: Sequence[Card]) -> bool:
        return self.target.is_missed_by(hand)


@functools.lru_cache(maxsize=4096)
def plays_from(hand: Cards, target: Target) -> tuple[tuple[int, ...], ...]:
    """The actions of each legal play: the buried cards in rising order, and then the top one."""
    return tuple(
        (*[UNDER + card for card in without(cards, top)], TOP + top)
        for cards in target.matches(hand)
        for top in dict.fromkeys(cards)
    )


class Step(enum.IntEnum):
    PLAY = 0
    NAME = 1
    SIP = 2
    GIVE = 3
    TOAST = 4  # the winner hands out sips


@register
class TopCard(HandRules[TopCardSettings]):
    about = About(
        name="top_card",
        title="Top Card",
        designer="Author unknown",
        summary="Shed cards that add up to the top card. Kings are wild.",
        settings=TopCardSettings,
        small="players=2,rank_set=A23K,suits=2,hand_size=2,max_turns=6,deal=3S",
        hidden_cards=True,
        players=range(2, 9),
        for_people="free_target=5",
    )

    step = Step.PLAY
    target = Target(0, False, False)
    laid: Cards = ()  # so far in this play
    used = 0  # cards, in the last turn
    has_bonus = False
    is_late = False
    is_out = False
    turns = 0
    sips: tuple[int, ...] = ()
    sips_to_give = WINNERS_SIPS

    def __init__(self, settings: TopCardSettings) -> None:
        self.sips = (0,) * settings.players
        super().__init__(settings)

    def packets(self) -> list[Packet]:
        return [Packet(1), *self.hand_packets(self.settings.hand_size)]

    def set_up(self, piles: list[Cards]) -> None:
        self.discards = piles[0]
        if self.discards == (KING,):
            self.player, self.step = self.settings.players - 1, Step.NAME
        else:
            self.set_target(self.discards[0].low_rank)

    @property
    def others(self) -> list[int]:
        return [seat for seat in range(self.settings.players) if seat != self.player]

    def plays_open(self) -> Sequence[tuple[int, ...]]:
        """The actions of each play that begins with the cards already laid."""
        hand = tuple(sorted(self.hand + self.laid))
        if not self.laid and self.target.is_missed_by(hand):
            return ()
        plays, begun = plays_from(hand, self.target), len(self.laid)
        return [play for play in plays if play[:begun] == self.laid] if begun else plays

    def moves(self) -> list[int]:
        if self.step is Step.NAME:
            return list(range(NAME, NAME + self.settings.highest_target))
        if self.step is not Step.PLAY:
            return [(GIVE if self.step is Step.GIVE else SIP) + seat for seat in self.others]
        steps = sorted({play[len(self.laid)] for play in self.plays_open()}) or [DRAW]
        return [*steps, LATE] if self.time_limit() else steps

    def time_limit(self) -> tuple[int, int] | None:
        is_opening = self.step is Step.PLAY and not (self.laid or self.is_late)
        return (self.settings.shot_clock, LATE) if self.settings.shot_clock and is_opening else None

    def play(self, action: int) -> None:
        if action < NAME:
            self.laid += (RANKS[action % 13],)
            self.shed(self.player, self.laid[-1])
            if action >= TOP:
                self.complete_play()
        elif action < DRAW:
            self.set_target(action - NAME + 1)
        elif action == DRAW:
            self.vouch(self.player, Miss(self.target))
            self.sip(self.player, "for having no match")
            self.used = 0
            self.draw_to(self.player, 2, TopCard.end_turn)
        elif action == LATE:
            self.sip(self.player, "for being late")
            self.is_late = True
        elif action >= GIVE:
            self.remark(
                "{Who} [draws|draw] two for {whom's} bonus.", who=action - GIVE, whom=self.player
            )
            self.draw_to(action - GIVE, 2, TopCard.end_turn)
        else:
            self.hand_out_sip(action - SIP)

    def sip(self, player: int, why: str, sips: int = 1) -> None:
        self.sips = replaced(self.sips, player, self.sips[player] + sips)
        self.remark(
            "{Who} [takes|take] {sips} {why}.", who=player, sips=counted(sips, "sip"), why=why
        )

    def complete_play(self) -> None:
        cards, self.laid = self.laid, ()
        self.discards += cards
        self.has_bonus, self.used = len(cards) < self.used, len(cards)
        if self.target.is_double(cards):
            self.announce("A double: everyone else sips.")
            for seat in self.others:
                self.sip(seat, "for the double")
        if self.settings.low_kings and len(cards) > 1 and KING in cards:
            self.sip(self.player, "for kings in a sum", cards.count(KING))
        self.is_out = not self.hand and not (self.settings.face_card_finish and KING in cards)
        if cards[-1] == KING or not (self.hand or self.is_out):
            self.step = Step.NAME
        else:
            self.set_target(cards[-1].low_rank)

    def set_target(self, value: int) -> None:
        is_the_deal = not self.target.value
        settings = self.settings
        self.target = Target(
            value, settings.one_over, settings.doubles, value <= settings.free_target
        )
        if is_the_deal:
            self.player, self.step = 0, Step.PLAY
        elif self.is_out:
            self.announce(
                says("{Who} [is|are] out, and [hands|hand] out three sips.", who=self.player)
            )
            self.ask(Step.TOAST)
        elif self.hand:
            self.take_bonus()
        else:
            self.announce(says("A king cannot finish. {Who} [draws|draw] a card.", who=self.player))
            self.draw_to(self.player, 1, TopCard.take_bonus)

    def take_bonus(self) -> None:
        if self.has_bonus:
            told = "{Who} used fewer cards: one player sips, one draws two."
            self.announce(says(told, who=self.player))
            self.ask(Step.SIP)
        else:
            self.end_turn()

    def ask(self, step: Step) -> None:
        """For a seat. With two players there is only one to pick."""
        self.step = step
        if self.settings.players == 2:
            self.play(*self.moves())

    def hand_out_sip(self, player: int) -> None:
        self.sip(player, "for the bonus" if self.step is Step.SIP else "for the winner")
        if self.step is Step.SIP:
            self.ask(Step.GIVE)
        elif self.sips_to_give > 1:
            self.sips_to_give -= 1
            self.ask(Step.TOAST)
        else:
            self.end(says("{Who} [wins|win].", who=self.player))

    def end_turn(self) -> None:
        self.step, self.has_bonus, self.is_late = Step.PLAY, False, False
        self.turns += 1
        self.pass_turn()
        if self.turns == self.settings.max_turns:
            self.hit_limit = True
            self.end(f"The turns run out. The fewest cards win: {min(map(len, self.hands))}.")

    def end(self, news: str) -> None:
        if self.settings.returns == "sips":
            self.finish(
                margins([-sips for sips in self.sips]), joined([news, "Only the sips count."])
            )
        else:
            self.finish(win_shares([-len(hand) for hand in self.hands]), news)

    def label(self, action: int) -> str:
        if action < NAME:
            return f"{'under' if action < TOP else 'top'} {RANKS[action % 13]}"
        if action < DRAW:
            return f"name {action - NAME + 1}"
        if SIP <= action < GIVE:
            return f"sip for player {action - SIP}"
        if GIVE <= action < LATE:
            return f"give two cards to player {action - GIVE}"
        return "draw" if action == DRAW else "late"

    def wording(self, player: int, action: int) -> str:
        if player < 0:
            return super().wording(player, action)
        if action < NAME:
            return f"lay {RANKS[action % 13]} {'underneath' if action < TOP else 'on top'}"
        if action < DRAW:
            return f"make the target {action - NAME + 1}"
        if SIP <= action < GIVE:
            return says("give {whom} a sip", whom=action - SIP)
        if GIVE <= action < LATE:
            return says("make {whom} draw two", whom=action - GIVE)
        return "draw two" if action == DRAW else "be late"

    def touches(self, action: int) -> Cards:
        return (RANKS[action % 13],) if action < NAME else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        if SIP <= action < LATE:
            return (Spot("Hand", action - (SIP if action < GIVE else GIVE)),)
        return (Spot("Stock"),) if action == DRAW else ()

    def zones(self) -> list[Zone]:
        pile = Zone("Pile", self.discards, stacked=True)
        return [
            self.stock_zone(),
            pile,
            Zone("Under", self.laid, optional=True),
            *self.hand_zones(),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        value, left = self.target.value, self.settings.max_turns - self.turns
        target = f"{value} or {value + 1}" if self.target.one_over else str(value)
        last = f"{self.used} card{'s' * (self.used > 1)}" + "; fewer earn a bonus" * (self.used > 1)
        sips = ", ".join(f"player {seat} has {sips}" for seat, sips in enumerate(self.sips))
        clock = self.settings.shot_clock
        turn = ("step", "has_bonus", "is_late", "is_out", "sips_to_give")  # for tensors alone
        return [
            Fact("Target", value, target * (value > 0 and self.step is not Step.NAME)),
            Fact("Last play", self.used, last * (self.used > 0)),
            Fact("Sips", sum(self.sips), sips).of_each("Sips", dict(enumerate(self.sips))),
            Fact("Turns left", left, str(left)),
            Fact("Shot clock", 0, f"{clock} seconds to begin a turn, or sip" * bool(clock)),
            *(Fact(f"Sips of {seat}", sips, "") for seat, sips in enumerate(self.sips)),
            *(Fact(name, int(getattr(self, name)), "") for name in turn),
        ]

    def prompt(self) -> str:
        if self.step is Step.PLAY and self.target.is_free:
            return f"A free target: make {self.target.value}, or lay any cards of one rank."
        if self.step is Step.PLAY:
            return (
                f"Make {self.target.value}: lay any cards under, lowest first, then one on top. "
                "With no match, draw two."
            )
        return {
            Step.NAME: "Name the next target.",
            Step.SIP: "A bonus: which player takes a sip?",
            Step.GIVE: "A bonus: which player gets two cards from the stock?",
            Step.TOAST: f"Which player takes a sip? Left to hand out: {self.sips_to_give}.",
        }[self.step]
