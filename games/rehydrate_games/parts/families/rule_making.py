"""Rounds of shedding cards, after each of which the winner invents a rule."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import ClassVar, TypeVar

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.families.rule_grammar import KINDS, TESTS, WORDS, Grammar, Rule, Words
from rehydrate_games.parts.families.rule_parser import TypedRule, join_rules, read_rules
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rounds import Rounds
from rehydrate_games.parts.settings import Settings, one_of, whole_number
from rehydrate_games.parts.view import Fact
from rehydrate_games.parts.words import says


@dataclasses.dataclass(frozen=True)
class InventingSettings(Settings):
    must_match: ClassVar[bool]
    turned_up: ClassVar[int] = 0  # cards that start the pile

    players: int = whole_number(3, 2, 10)
    rounds: int = whole_number(5, 1, 100)
    hand_size: int = whole_number(5, 1, 26)
    ranks: int = whole_number(13, 1, 13)
    suits: int = whole_number(4, 1, 4)
    grammar: str = one_of("full", "tiny")
    rules: str = dataclasses.field(default="", metadata={"tidy": join_rules})
    max_turns: int = whole_number(200, 1)
    returns: str = one_of("win", "margin")

    @property
    def deck(self) -> Cards:
        return self.full_grammar.cards

    @functools.cached_property
    def full_grammar(self) -> Grammar:
        return Grammar(self.suits, self.ranks, self.must_match)

    @functools.cached_property
    def inventable(self) -> Grammar:
        return self.full_grammar._replace(tiny=self.grammar == "tiny")

    @functools.cached_property
    def first_rules(self) -> tuple[TypedRule, ...]:
        return read_rules(self.rules)

    @property
    def highest_return(self) -> int:
        return self.rounds if self.returns == "margin" else 1

    def check(self) -> None:
        if len(self.deck) <= self.players * self.hand_size + self.turned_up:
            raise RehydrateError(
                f"{len(self.deck)} cards leave no stock after {self.players} hands of "
                f"{self.hand_size}. Lower players or hand_size, or add ranks or suits."
            )
        for typed in self.first_rules:
            if typed.rule.kind not in self.full_grammar.kinds:
                raise RehydrateError(
                    f"The rule {typed} has no place here. Use ban or require: a rule only forbids."
                )
            if fault := self.full_grammar.fault_of(typed.rule):
                raise RehydrateError(f"The rule {typed} is not permitted: {fault}. Change a test.")
            if self.first_rules.count(typed) > 1:
                raise RehydrateError(f"The rule {typed} is listed twice. Keep one.")


S = TypeVar("S", bound=InventingSettings)


class InventingRules(HandRules[S], Rounds[S]):
    """The game plays the turns, and leaves each move to this class while there are `inventors`."""

    first_word: ClassVar[int]  # the action of WORDS[0]

    top: Card | None = None  # the card that the next must follow
    turns = 0  # in this round
    leader = 0  # who starts this round
    inventors: tuple[int, ...] = ()  # who has a rule to make, the next first
    chosen: Words = ()  # the start of that rule

    # What a game defines.

    def rules_taken(self, player: int) -> tuple[Rule, ...]:
        """Those that this player may not invent."""
        raise NotImplementedError

    def adopt(self, rule: Rule) -> None:
        """Put the rule of `self.player` in force."""
        raise NotImplementedError

    def after_inventing(self) -> None:
        self.shuffle_and_deal()

    # What a game calls.

    def seat_after(self, player: int, steps: int = 1) -> int:
        return (player + steps) % self.settings.players

    def go_out(self) -> None:
        news = says("{Who} [goes|go] out and [wins|win] the round.", who=self.player)
        self._win_round(self.player, news)

    def end_turn(self, next_player: int) -> None:
        self.player, self.turns = next_player, self.turns + 1
        if self.turns < self.settings.max_turns:
            return
        self.hit_limit = True
        sizes = [len(hand) for hand in self.hands]
        if sizes.count(min(sizes)) > 1:
            self._win_round(None, "The turns run out, and nobody wins the round.")
        else:
            winner = sizes.index(min(sizes))
            news = says("The turns run out. {Who} [has|have] the fewest cards.", who=winner)
            self._win_round(winner, news)

    def call_on(self, inventors: Sequence[int]) -> None:
        """Have these players each invent a rule, if one is left for them."""
        grammar = self.settings.inventable
        self.inventors = tuple(p for p in inventors if grammar.next_words((), self.rules_taken(p)))
        if self.inventors:
            self.player = self.inventors[0]
        else:
            self.after_inventing()

    def word_of(self, action: int) -> str:
        return WORDS[action - self.first_word]

    def table_facts(self) -> list[Fact]:
        left = self.settings.max_turns - self.turns
        return [self.round_fact(), Fact("Turns left", left, str(left))]

    def rule_in_the_making(self) -> Fact:
        number = sum((WORDS.index(word) + 1) * 64**place for place, word in enumerate(self.chosen))
        if not self.chosen:
            return Fact("New rule", number, "")
        card = TESTS[self.chosen[1]].phrase if self.chosen[1:] else "..."
        return Fact("New rule", number, KINDS[self.chosen[0]].format(card, "..."))

    # The moves of an inventor.

    def moves(self) -> Sequence[int]:
        words = self.settings.inventable.next_words(self.chosen, self.rules_taken(self.player))
        return [self.first_word + word for word in words]

    def play(self, action: int) -> None:
        self.chosen += (self.word_of(action),)
        if len(self.chosen) == len(Rule._fields):
            rule, self.chosen = Rule(*self.chosen), ()
            self.adopt(rule)
            self.call_on(self.inventors[1:])

    def label(self, action: int) -> str:
        word = self.word_of(action)
        return word if word in KINDS else "on " * (len(self.chosen) == 2) + TESTS[word].word

    def wording(self, player: int, action: int) -> str:
        label = super().wording(player, action)
        return f"{label}: {KINDS[label].format('X', 'Y')}" if label in KINDS else label

    def prompt(self) -> str:
        if self.chosen[1:]:
            return "On which top cards does the rule act? Low is A-7, and pip is A-10."
        if self.chosen:
            return "Which cards played is the rule about? Low is A-7, and pip is A-10."
        kinds = 'Ban means "no X on Y", and require means "only X on Y".'
        if "allow" in self.settings.inventable.kinds:
            kinds += " Allow lifts the need to match. The others give X on Y an effect."
        return f'Invent a rule, such as "ban clubs on hearts". First choose its kind. {kinds}'

    def next_round(self) -> None:
        self.call_on(self.inventors)

    def shuffle_and_deal(self) -> None:
        self.top, self.turns = None, 0
        super().shuffle_and_deal()

    def _win_round(self, winner: int | None, news: str) -> None:
        self.inventors = () if winner is None else (winner,)
        self.leader = self.seat_after(self.leader if winner is None else winner)
        self.end_round([int(p == winner) for p in range(self.settings.players)], news)
