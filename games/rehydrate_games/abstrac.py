"""Abstrac, by David Parlett: take cards from an open line to make sets and runs."""

import dataclasses
import functools
import itertools
from collections import Counter

from rehydrate_games.parts import (
    About,
    Blank,
    Cards,
    Fact,
    Limits,
    Packet,
    Rules,
    Settings,
    Suit,
    Zone,
    ace_down,
    counted,
    join_cards,
    joined,
    margins,
    register,
    replaced,
    result_in_words,
    whole_number,
)

PASS, LARGEST_TAKE = 0, 3  # any action but PASS takes that many cards
FOUR_KIND = 8
RUN_POINTS = {3: 3, 4: 4, 5: 6, 6: 12}


@dataclasses.dataclass(frozen=True)
class AbstracSettings(Settings):
    ranks: int = whole_number(6, 3, 6)
    three_kind: int = whole_number(3, 0, FOUR_KIND)
    allow_pass: bool = True

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_down(len(Suit), self.ranks)

    @property
    def limits(self) -> Limits:
        # No card earns more than its share of the best set and the longest run, and the product
        # of two hands' sizes is largest when they are equal.
        per_card = max(FOUR_KIND / 4, self.three_kind / 3) + RUN_POINTS[self.ranks] / self.ranks
        top_score = round(per_card * (len(self.deck) // 2) ** 2)
        return Limits(LARGEST_TAKE + 1, len(self.deck) + 1, top_score)

    def points(self, cards: Cards) -> int:
        sets = Counter(Counter(card.rank for card in cards).values())
        return self.three_kind * sets[3] + FOUR_KIND * sets[4] + run_points(cards)


def run_points(cards: Cards) -> int:
    # Along a run, the rank rises in step with the place in the sorted hand.
    runs = itertools.groupby(enumerate(sorted(cards)), lambda c: (c[1].suit, c[1].rank - c[0]))
    return sum(RUN_POINTS.get(len(list(run)), 0) for _, run in runs)


def final_scores(first: int, second: int) -> tuple[int, int]:
    """A player who alone scores nothing changes scores with the other."""
    return (first, second) if first and second else (second, first)


@register
class Abstrac(Rules[AbstracSettings]):
    about = About(
        name="abstrac",
        title="Abstrac",
        designer="David Parlett",
        summary="Take one to three cards from a line. Make sets and runs with as few as you can.",
        settings=AbstracSettings,
        small="ranks=3,deal=AS-KH-QD-AC-KS-QH-AD-KC",
        hidden_cards=False,
    )

    line: Cards = ()
    taken: tuple[Cards, ...] = ((), ())

    def packets(self) -> list[Packet]:
        return [Packet(len(self.settings.deck), ordered=True)]

    def set_up(self, piles: list[Cards]) -> None:
        (self.line,) = piles

    @property
    def may_pass(self) -> bool:
        return self.settings.allow_pass and self.player == 0 and not any(self.taken)

    def moves(self) -> range:
        return range(PASS if self.may_pass else 1, min(LARGEST_TAKE, len(self.line)) + 1)

    def play(self, action: int) -> None:
        hand = tuple(sorted(self.taken[self.player] + self.line[:action]))
        self.taken, self.line = replaced(self.taken, self.player, hand), self.line[action:]
        self.pass_turn()
        if not self.line:
            self.score()

    def score(self) -> None:
        points, (first, second) = self.settings.points, self.taken
        earned = (points(first) * len(second), points(second) * len(first))
        scores = final_scores(*earned)
        for player, cards in enumerate(self.taken):
            self.remark(
                "{Who} [has|have] {points} in sets and runs, times the other's {size}: {score}.",
                who=player,
                points=points(cards),
                size=counted(len(self.taken[1 - player]), "card"),
                score=earned[player],
            )
        swap = "One score was 0, so they change places." if scores != earned else ""
        self.finish(margins(scores), joined([swap, result_in_words(scores)]))

    def label(self, action: int) -> str:
        return "pass" if action == PASS else f"take {action}"

    def wording(self, player: int, action: int) -> str:
        if player < 0 or action == PASS:
            return super().wording(player, action)
        return f"take {join_cards(self.touches(action), ' ')}"

    def touches(self, action: int) -> Cards:
        return self.line[:action]

    def zones(self) -> list[Zone]:
        cells = len(self.settings.deck)
        line = (Blank.GAP,) * (cells - len(self.line)) + self.line
        taken = [Zone("Taken", cards, owner=player) for player, cards in enumerate(self.taken)]
        return [Zone("Line", line, columns=cells // 2), *taken]

    def facts(self, viewer: int | None) -> list[Fact]:
        facts: list[Fact] = []
        for player, cards in enumerate(self.taken):
            points, factor = self.settings.points(cards), len(self.taken[1 - player])
            text = f"{points} x {factor} = {points * factor}"
            facts.append(
                Fact(f"Score of player {player}", points * factor, text).of(player, "Score")
            )
        return facts

    def prompt(self) -> str:
        choice = ", or pass the first turn" if self.may_pass else ""
        return f"Take cards from the line, starting with {self.line[0]}{choice}."

    def layout(self) -> str:
        return "/".join([join_cards(cards, "") for cards in (self.line, *self.taken)])
