"""Bartok, traditional: follow suit or rank, and the winner of each round adds a rule."""

import dataclasses
import functools
from collections.abc import Sequence

from rehydrate_games.parts import (
    ALL_CARDS,
    JOKERS,
    About,
    Card,
    Cards,
    Fact,
    InventingRules,
    InventingSettings,
    Limits,
    Packet,
    RehydrateError,
    Rule,
    Spot,
    Zone,
    counted,
    register,
    rule_grammar,
    says,
    whole_number,
)

# A card's number is added to PLAY and to NAME.
DRAW, PLAY, NAME, BARTOK, SILENT, INVENT = 0, 1, 55, 107, 108, 109


@dataclasses.dataclass(frozen=True)
class BartokSettings(InventingSettings):
    must_match, turned_up = True, 1

    hand_size: int = whole_number(5, 2, 26)
    jokers: int = whole_number(2, 0, 2)
    fouls: bool = True
    foul_ends_turn: bool = True

    @functools.cached_property
    def deck(self) -> Cards:
        return self.full_grammar.cards + JOKERS[: self.jokers]

    @property
    def most_rules(self) -> int:
        return len(self.first_rules) + self.rounds - 1

    @property
    def limits(self) -> Limits:
        turns = self.rounds * self.max_turns
        return Limits(
            actions=INVENT + len(rule_grammar.WORDS),
            moves=3 * turns + 3 * (self.rounds - 1),
            highest_return=self.highest_return,
            rounds=self.rounds,
            draws=True,
            chances=turns * max(self.most_rules, 1),
        )

    def check(self) -> None:
        for typed in self.first_rules:
            if typed.inventor is not None:
                raise RehydrateError(f"A rule of Bartok has no owner. Write {typed.rule}.")
        super().check()


@register
class Bartok(InventingRules[BartokSettings]):
    about = About(
        name="bartok",
        title="Bartok",
        designer="Traditional",
        summary="Shed your cards by suit or rank. Each round's winner adds a rule.",
        settings=BartokSettings,
        small=(
            "players=2,rounds=2,hand_size=2,ranks=3,suits=2,jokers=0,fouls=false,grammar=tiny,"
            "max_turns=4,deal=AS-2S-3H-3S-2H"
        ),
        hidden_cards=True,
        players=range(2, 11),
    )
    first_word = INVENT

    direction = 1
    laid: Card | None = None  # on its way to the pile, until it is named and the call is made
    named: Card | None = None  # what that card counts as
    follower = 0  # who moves once the cards that this turn calls for are drawn

    def __init__(self, settings: BartokSettings) -> None:
        self.enforce(tuple(typed.rule for typed in settings.first_rules))
        super().__init__(settings)

    def enforce(self, rules: tuple[Rule, ...]) -> None:
        self.rules, self.eligible = rules, rule_grammar.legal_plays(rules, must_match=True)

    def rules_taken(self, player: int) -> tuple[Rule, ...]:
        return self.rules

    def adopt(self, rule: Rule) -> None:
        self.enforce((*self.rules, rule))
        self.announce(f"New rule: {rule.meaning}.")

    def packets(self) -> list[Packet]:
        return [Packet(1), *self.hand_packets(self.settings.hand_size)]

    def set_up(self, piles: list[Cards]) -> None:
        self.discards, self.player, self.direction = piles[0], self.leader, 1
        self.top = None if piles[0][0] in JOKERS else piles[0][0]

    def playable(self, cards: Sequence[Card], top: Card | None) -> list[Card]:
        """Those that may go on `top`. A joker may if it has an eligible name."""
        if top is None:
            return list(cards)
        mask = rule_grammar.cards_on(self.eligible, top)
        return [
            c for c in cards if mask >> c & 1 or (c in JOKERS and self.playable(self.names, top))
        ]

    @property
    def names(self) -> Cards:
        return self.settings.full_grammar.cards

    def effects(self, card: Card) -> list[str]:
        """Of playing this card now: one for each rule that fires."""
        return [rule.kind for rule in self.rules_fired(card)]

    def rules_fired(self, card: Card) -> list[Rule]:
        top = self.top
        if top is None:
            return []
        return [
            rule
            for rule in self.rules
            if rule.kind in rule_grammar.EFFECTS and rule.fires(card, top)
        ]

    def moves(self) -> Sequence[int]:
        if self.inventors:
            return super().moves()
        if self.named is not None:
            return [BARTOK, SILENT]
        cards = self.hand if self.laid is None else self.names
        offered = cards if self.settings.fouls else self.playable(cards, self.top)
        if self.laid is None:
            return [DRAW, *[PLAY + card for card in offered]]
        return [NAME + card for card in offered]

    def play(self, action: int) -> None:
        if self.inventors:
            super().play(action)
        elif action == DRAW:
            self.deal_out(self.player, 1, self.neighbour())
        elif action < NAME:
            self.laid = ALL_CARDS[action - PLAY]
            self.shed(self.player, self.laid)
            if self.laid not in JOKERS:
                self.judge(self.laid)
        elif action < BARTOK:
            self.judge(rule_grammar.CARDS[action - NAME])
        elif action == BARTOK:
            self.add_to_pile()
        else:
            self.foul('"Bartok" was not said', 'the last card but one needs the call "Bartok"')

    def judge(self, named: Card) -> None:
        self.named = named
        if not self.playable([named], self.top):
            self.foul("that card is not eligible", self.fault_of(named))
        elif len(self.hand) != 1 or not self.settings.fouls:
            self.add_to_pile()

    def fault_of(self, card: Card) -> str:
        """Why it may not be played."""
        assert self.top is not None
        for rule in self.rules:
            if rule.kind in rule_grammar.FORBIDDING and rule.fires(card, self.top):
                return rule.meaning
        return f"it has neither the suit nor the rank of {self.top}"

    def foul(self, stored: str, why: str) -> None:
        assert self.laid is not None
        self.announce(
            says(
                "Foul with {card}: {why}. {Who} [takes|take] it back with a penalty card.",
                f"Foul: {stored}. Player {self.player} takes it back with a penalty card.",
                who=self.player,
                card=self.laid,
                why=why,
            )
        )
        self.pick_up(self.player, self.laid)
        self.laid = self.named = None
        self.deal_out(self.player, 1, self.neighbour(int(self.settings.foul_ends_turn)))

    def add_to_pile(self) -> None:
        assert self.laid is not None
        assert self.named is not None
        fired = self.rules_fired(self.named)
        effects = [rule.kind for rule in fired]
        self.discards, self.top = (*self.discards, self.laid), self.named
        self.laid = self.named = None
        if not self.hand:
            self.go_out()
            return
        self.direction *= (-1) ** effects.count("reverse")
        follower = self.neighbour(0 if "again" in effects else 1 + effects.count("skip"))
        if effects:
            self.announce(
                says(
                    "By the rules, {why}. {Who} [is|are] next.",
                    f"Rules fire: {', '.join(effects)}. Player {follower} is next.",
                    who=follower,
                    why=", and ".join([rule.meaning for rule in fired]),
                )
            )
        if fed := effects.count("feed"):
            self.remark(
                "{Who} must draw {count}.", who=self.neighbour(), count=counted(fed, "card")
            )
        self.deal_out(self.neighbour(), fed, follower)

    def neighbour(self, steps: int = 1) -> int:
        return self.seat_after(self.player, steps * self.direction)

    def deal_out(self, player: int, cards: int, follower: int) -> None:
        self.follower = follower
        self.draw_to(player, cards, Bartok.hand_on)

    def hand_on(self) -> None:
        self.end_turn(self.follower)

    def label(self, action: int) -> str:
        if action >= INVENT:
            return super().label(action)
        if PLAY <= action < NAME:
            return f"play {ALL_CARDS[action - PLAY]}"
        if NAME <= action < BARTOK:
            # Not the card itself, which may be hidden.
            return f"name {rule_grammar.CARDS[action - NAME].pretty}"
        return {DRAW: "draw", BARTOK: "say Bartok", SILENT: "stay silent"}[action]

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and NAME <= action < BARTOK:
            return f"play the joker as {rule_grammar.CARDS[action - NAME].pretty}"
        return super().wording(player, action)

    def touches(self, action: int) -> Cards:
        return (ALL_CARDS[action - PLAY],) if PLAY <= action < NAME else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        return (Spot("Stock"),) if action == DRAW else ()

    def zones(self) -> list[Zone]:
        pile = self.discards if self.laid is None else (*self.discards, self.laid)
        return [self.stock_zone(), Zone("Pile", pile, stacked=True), *self.hand_zones()]

    def facts(self, viewer: int | None) -> list[Fact]:
        top, named = self.top, self.named
        is_shown = self.laid is None and self.discards[-1:] == (top,)
        counts_as = "" if top is None or is_shown else top.pretty
        order = "rising seats" if self.direction > 0 else "falling seats"
        rules = [(rule.number, rule.meaning) for rule in self.rules]
        rules += [(0, "")] * (self.settings.most_rules - len(rules))
        return [
            Fact("Top counts as", 0 if top is None else top + 1, counts_as),
            Fact("Named", 0 if named is None else named + 1, ""),
            Fact("Order", self.direction, order * (self.settings.players > 2)),
            *self.table_facts(),
            *(Fact(f"Rule {number}", *rule) for number, rule in enumerate(rules, start=1)),
            self.rule_in_the_making(),
        ]

    def prompt(self) -> str:
        if self.inventors:
            return super().prompt()
        if self.named is not None:
            return 'One card is left. Say "Bartok", or it is a foul.'
        task = "Play" if self.laid is None else "Name the joker as"
        card = (
            "any card" if self.top is None else f"a card of the suit or rank of {self.top.pretty}"
        )
        rules = ", as the rules allow" * bool(self.rules and self.top is not None)
        return f"{task} {card}{rules}{', or draw' * (self.laid is None)}."
