"""Ohio, by Reiner Knizia: play ever lower cards, and win them all when the others pass."""

import dataclasses
import functools
import itertools
from typing import ClassVar

from rehydrate_games.parts import (
    RETURNS,
    About,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    Rules,
    Settings,
    Suit,
    Zone,
    card_named,
    join_cards,
    mask_of,
    one_of,
    register,
    replaced,
    result_in_words,
    says,
    whole_number,
    without,
)

OHIO, PASS = 0, 11  # the actions between them play that number
ANY_NUMBER = 11  # a ceiling that every number is below
# For each player, the card of each action. The fifth player's come from a second pack.
CARDS = tuple(tuple(card_named(rank + suit) for rank in "JA23456789T") for suit in "SHDCS")
ACTION_OF = {card: action for suit in CARDS for action, card in enumerate(suit)}


@dataclasses.dataclass(frozen=True)
class OhioSettings(Settings):
    takes_deal: ClassVar[bool] = False
    players: int = whole_number(2, 2, 5)
    ranks: int = whole_number(10, 1, 10)
    ohio_penalty: int = whole_number(10, 0, 100)
    ohio_lead: str = one_of("high", "low")
    returns: str = one_of("win", "margin")
    opening: str = ""

    @functools.cached_property
    def hands(self) -> tuple[Cards, ...]:
        return tuple(suit[: self.ranks + 1] for suit in CARDS[: self.players])

    @functools.cached_property
    def deck(self) -> Cards:
        return tuple(sorted(set(itertools.chain(*self.hands))))

    @property
    def packs(self) -> int:
        return 1 if self.players <= len(Suit) else 2

    @property
    def limits(self) -> Limits:
        # Each card counts for or against just one player.
        top = 1 if self.returns == "win" else self.players * self.cost_of_holding(self.hands[0])
        return Limits(PASS + 1, self.players**2 * (self.ranks + 1), top, rounds=0)

    def worth(self, card: Card) -> int:
        """What a card scores for the player who wins it."""
        return -self.ohio_penalty if ACTION_OF[card] == OHIO else ACTION_OF[card]

    def cost_of_holding(self, hand: Cards) -> int:
        return sum([abs(self.worth(card)) for card in hand])

    @property
    def ceiling_after_led_ohio(self) -> int:
        return ANY_NUMBER if self.ohio_lead == "high" else 1


@register
class Ohio(Rules[OhioSettings]):
    about = About(
        name="ohio",
        title="Ohio",
        designer="Reiner Knizia",
        summary="Play a lower card or pass. The last player in wins the table, good and bad.",
        settings=OhioSettings,
        small="ranks=3",
        hidden_cards=False,
        players=range(2, 6),
    )

    hands: tuple[Cards, ...]
    table: Cards
    ceiling: int  # a number must be below this
    passed: tuple[bool, ...]
    last_won: tuple[int, Cards] = (0, ())

    def packets(self) -> list[Packet]:
        return []

    def set_up(self, piles: list[Cards]) -> None:
        self.hands, self.scores = self.settings.hands, (0,) * self.settings.players
        self.clear_table()

    def clear_table(self) -> None:
        self.table, self.ceiling, self.passed = (), ANY_NUMBER, (False,) * self.settings.players

    @property
    def pot(self) -> int:
        return sum([self.settings.worth(card) for card in self.table])

    def moves(self) -> list[int]:
        held = [ACTION_OF[card] for card in self.hands[self.player]]
        playable = [action for action in held if action == OHIO or action < self.ceiling]
        return [*playable, PASS] if self.table else playable

    def play(self, action: int) -> None:
        if action == PASS:
            self.passed = replaced(self.passed, self.player, True)
        else:
            self.lay(action)
        self.pass_turn()
        while self.passed[self.player]:
            self.pass_turn()
        if self.passed.count(False) == 1:
            self.win_round()

    def lay(self, action: int) -> None:
        # An Ohio is just under the card before it, so the same numbers may follow both.
        if action != OHIO:
            self.ceiling = action
        elif not self.table:
            self.ceiling = self.settings.ceiling_after_led_ohio
        card = CARDS[self.player][action]
        self.hands = replaced(self.hands, self.player, without(self.hands[self.player], card))
        self.table += (card,)

    def win_round(self) -> None:
        pot = self.pot
        self.scores = replaced(self.scores, self.player, self.scores[self.player] + pot)
        self.announce(says("{Who} [takes|take] the table for {pot}.", who=self.player, pot=pot))
        self.last_won = self.player, self.table
        self.clear_table()
        if not all(self.hands):
            costs = list(map(self.settings.cost_of_holding, self.hands))
            for player, cost in enumerate(costs):
                if cost:
                    self.remark(
                        "{Who} [loses|lose] {cost} for cards still held.", who=player, cost=cost
                    )
            self.scores = tuple([won - cost for won, cost in zip(self.scores, costs, strict=True)])
            self.finish(RETURNS[self.settings.returns](self.scores), result_in_words(self.scores))

    def label(self, action: int) -> str:
        return "pass" if action == PASS else CARDS[self.player][action].name

    def wording(self, player: int, action: int) -> str:
        return "pass" if action == PASS else f"play {self.label(action)}"

    def touches(self, action: int) -> Cards:
        return () if action == PASS else (CARDS[self.player][action],)

    def zones(self) -> list[Zone]:
        hands = [Zone("Hand", hand, owner=player) for player, hand in enumerate(self.hands)]
        return [Zone("Table", self.table), *hands]

    def screen_zones(self) -> list[Zone]:
        winner, cards = self.last_won
        return [Zone(says("Won by {who}", who=winner), cards, optional=True), *self.zones()]

    def facts(self, viewer: int | None) -> list[Fact]:
        out = [player for player, passed in enumerate(self.passed) if passed]
        return [
            Fact("Table is worth", self.pot, str(self.pot) if self.table else ""),
            Fact("Passed", mask_of(out), ", ".join(f"player {p}" for p in out)).of_each(
                "", dict.fromkeys(out, "passed")
            ),
            Fact("Ceiling", self.ceiling, ""),  # the prompt puts it in words
        ]

    def prompt(self) -> str:
        if not self.table:
            return "Lead any card."
        if self.ceiling == ANY_NUMBER:
            return "Play any card, or pass."
        lower = f"a number below {self.ceiling} or " if self.ceiling > 1 else ""
        return f"Play {lower}the Ohio (your jack), or pass."

    def layout(self) -> str:
        hands = "/".join([join_cards(hand, "") for hand in self.hands])
        passed = "".join(["-" if passed else "+" for passed in self.passed])
        this_round = f"{self.pot}<{self.ceiling} {passed}" if self.table else "lead"
        return (
            f"{hands} {this_round} {' '.join([str(s - self.scores[0]) for s in self.scores[1:]])}"
        )
