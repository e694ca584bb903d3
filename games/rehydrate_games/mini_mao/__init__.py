"""Mini Mao, traditional: any card may be played, unless a secret rule forbids it."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from rehydrate_games.mini_mao.secret_rules import (
    BIT,
    Objection,
    Secret,
    after_play,
    all_of,
    any_rule,
    redrawn,
)
from rehydrate_games.parts import (
    EVERYONE,
    About,
    Card,
    Cards,
    Deal,
    Determinization,
    Determinizer,
    Fact,
    InventingRules,
    InventingSettings,
    Limits,
    Packet,
    RehydrateError,
    Rule,
    Sampler,
    Zone,
    register,
    rule_grammar,
    says,
)

INVENT = 52  # a lower action plays the card of that number
REFUSALS_SHOWN = 8


@dataclasses.dataclass(frozen=True)
class MiniMaoSettings(InventingSettings):
    must_match = False

    invent_first: bool = False

    @property
    def first_inventors(self) -> tuple[int, ...]:
        return () if self.rules else (0, 1) if self.players == 2 else (0,)

    @property
    def most_rules(self) -> int:
        return len(self.first_rules) + len(self.first_inventors) + self.rounds - 1

    @property
    def limits(self) -> Limits:
        turns = self.rounds * self.max_turns
        return Limits(
            actions=INVENT + len(rule_grammar.WORDS),
            moves=turns + 3 * (len(self.first_inventors) + self.rounds - 1),
            highest_return=self.highest_return,
            rounds=self.rounds,
            draws=True,
            shown=turns * self.players,  # objections
            chances=turns,
        )

    def check(self) -> None:
        for typed in self.first_rules:
            if typed.inventor not in range(self.players):
                raise RehydrateError(
                    f"The rule {typed} must begin with the seat of its inventor, from 0 to "
                    f"{self.players - 1}, as in 0.{typed.rule}."
                )
        super().check()


@register
class MiniMao(InventingRules[MiniMaoSettings]):
    about = About(
        name="mini_mao",
        title="Mini Mao",
        designer="Traditional",
        summary="Shed your cards, and work out the secret rules from what is refused.",
        settings=MiniMaoSettings,
        small="players=2,rounds=1,hand_size=2,ranks=2,suits=3,grammar=tiny,max_turns=4",
        hidden_cards=True,
        players=range(2, 11),
    )
    first_word = INVENT

    secrets: tuple[Secret, ...] = ()
    objections: tuple[Objection, ...] = ()  # the first of each inventor to each play

    def __init__(self, settings: MiniMaoSettings) -> None:
        self.secrets = tuple(
            Secret(inventor or 0, rule, all_of(settings.full_grammar))
            for inventor, rule in settings.first_rules
        )
        self.inventors = settings.first_inventors
        latest = self.inventors[-1] if self.inventors else self.secrets[-1].inventor
        self.leader = (latest + 1) % settings.players
        super().__init__(settings)

    def shuffle_and_deal(self) -> None:
        if self.inventors and self.settings.invent_first:
            self.hands, self.deal = ((),) * self.hand_count, Deal.begin(self.settings.deck, (), [])
            self.call_on(self.inventors)
        else:
            super().shuffle_and_deal()

    def packets(self) -> list[Packet]:
        return self.hand_packets(self.settings.hand_size)

    def set_up(self, piles: list[Cards]) -> None:
        self.call_on(self.inventors)

    @property
    def is_dealt(self) -> bool:
        """Whether the cards of the coming round are out."""
        return self.shuffles > self.rounds_played

    def after_inventing(self) -> None:
        if self.is_dealt:
            self.player = self.leader
        else:
            self.shuffle_and_deal()

    def rules_taken(self, player: int) -> tuple[Rule, ...]:
        return tuple([secret.rule for secret in self.secrets if secret.inventor == player])

    def adopt(self, rule: Rule) -> None:
        self.secrets += (Secret(self.player, rule, all_of(self.settings.inventable)),)
        self.announce(says("{Who} [has|have] made a secret rule.", who=self.player))

    def moves(self) -> Sequence[int]:
        return super().moves() if self.inventors else [int(card) for card in self.hand]

    def play(self, action: int) -> None:
        if self.inventors:
            super().play(action)
            return
        card = rule_grammar.CARDS[action]
        self.shed(self.player, card)
        if self.top is not None and self.is_refused(card, self.top):
            self.remark("{Who} [takes|take] it back with a penalty card.", who=self.player)
            self.pick_up(self.player, card)
            self.draw_to(self.player, 1, MiniMao.hand_on)
            return
        self.discards, self.top = (*self.discards, card), card
        if self.hand:
            self.hand_on()
        else:
            self.go_out()

    def is_refused(self, card: Card, top: Card) -> bool:
        """Every inventor whose rule the play breaks says so."""
        secrets, objectors = after_play(self.secrets, card, top)
        self.secrets = tuple(secrets)
        for inventor in objectors:
            self.log += ((inventor, int(card), "", EVERYONE, ""),)  # for tensors, which skip news
            told = "{Whom's} {card} on {top} breaks {who's} secret rule."
            stored = f"Player {inventor} objects to {card} on {top}."
            self.announce(says(told, stored, who=inventor, whom=self.player, card=card, top=top))
            if all(earlier[:3] != (inventor, card, top) for earlier in self.objections):
                self.objections += (Objection(inventor, card, top, len(secrets)),)
        return bool(objectors)

    def hand_on(self) -> None:
        self.end_turn(self.seat_after(self.player))

    def drawn_secrets(
        self, given: Sequence[Secret], player: int, sampler: Sampler
    ) -> tuple[tuple[Secret, ...], rule_grammar.Words]:
        """Rules that fit all that `player` has seen, and the start of any rule in the making."""
        secrets = redrawn((*given, *self.secrets[len(given) :]), self.objections, player, sampler)
        if not self.chosen or player == self.player:
            return secrets, self.chosen
        taken = sum(BIT[secret.rule] for secret in secrets if secret.inventor == self.player)
        rule = any_rule(all_of(self.settings.inventable) & ~taken, sampler)
        return secrets, rule[: len(self.chosen)]

    def determinizer(self, player: int) -> Determinizer:
        with_hands = self.hand_determinizer(player)
        # A replay starts from the parameter `rules`. A search takes those for secrets too.
        first = self.secrets[: len(self.settings.first_rules)]
        given = [secret._replace(suspects=BIT[secret.rule]) for secret in first]

        def words(sampler: Sampler) -> Iterator[int]:
            secrets, chosen = self.drawn_secrets(given, player, sampler)
            for word in itertools.chain(*(s.rule for s in secrets[len(given) :]), chosen):
                yield INVENT + rule_grammar.WORDS.index(word)

        def determinize(sampler: Sampler) -> Determinization:
            drawn, moves = with_hands(sampler), words(sampler)
            drawn.position.secrets, drawn.position.chosen = self.drawn_secrets((), player, sampler)
            return drawn._replace(secret_move=lambda _: next(moves))

        return determinize

    def label(self, action: int) -> str:
        return super().label(action) if action >= INVENT else f"play {rule_grammar.CARDS[action]}"

    def public_label(self, action: int) -> str | None:
        parts = ("a kind of rule", "the cards that it is about", "the top cards that it acts on")
        return f"choose {parts[len(self.chosen)]}" if action >= INVENT else None

    def touches(self, action: int) -> Cards:
        return () if action >= INVENT else (rule_grammar.CARDS[action],)

    def zones(self) -> list[Zone]:
        return [self.stock_zone(), Zone("Pile", self.discards), *self.hand_zones()]

    def facts(self, viewer: int | None) -> list[Fact]:
        rules: list[tuple[int, str]] = [
            (rule.number, says("by {who}: {rule}", who=inventor, rule=rule.meaning))
            if viewer in (inventor, None)
            else (-1 - inventor, says("by {who}: secret", who=inventor))
            for inventor, rule, _ in self.secrets
        ]
        rules += [(0, "")] * (self.settings.most_rules - len(rules))
        refusals = [
            ", ".join(
                [f"{o.card} on {o.top}" for o in self.objections if o.inventor == p][
                    -REFUSALS_SHOWN:
                ]
            )
            for p in range(self.settings.players)
        ]
        making = self.rule_in_the_making()
        return [
            Fact("Top card", 0 if self.top is None else self.top + 1, ""),
            *self.table_facts(),
            *(Fact(f"Rule {number}", *rule) for number, rule in enumerate(rules, start=1)),
            *(
                Fact(says("{Who} refused", who=p), bool(text), text)
                for p, text in enumerate(refusals)
            ),
            making if viewer in (self.player, None) else Fact(making.name, 0, ""),
        ]

    def prompt(self) -> str:
        if self.inventors:
            return super().prompt()
        if self.top is None:
            return "Play any card to start the pile."
        return f"Try a card on {self.top}. If a rule forbids it, you take it back and draw one."
