"""The value of a take by the network, and a stage solved from it."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.learned import draws, equilibrium, network
from rehydrate_solvers.specialists.poker_menteur.learned.dealer import dealer_of
from rehydrate_solvers.specialists.poker_menteur.learned.draws import WHOLE, Outcomes
from rehydrate_solvers.tables.rows import Array

COLUMNS, OPENING_COLUMNS = 32, 96
EFFORT, OPENING_EFFORT, GAP = 1.5, 40.0, 5e-4  # in play
RAREST_THROW = 0.02


class Takes(NamedTuple):
    """Takes of some outcomes at the levels `claimed`, and last at each one's own."""

    outcomes: Outcomes
    claimed: Array
    chances: Array  # [k, column, outcome]
    by_count: Array  # the same: the taker's value, on throwing k cards
    values: Array  # [column, outcome]


class LearnedGuide:
    """A judge can always challenge, so no throw is worth more than its chance to top the claim.

    That chance is worked out, dead cards and all. The network gives a second cap: the value that
    is left when the judge would rather take.
    """

    def __init__(self, hands: Hands, weights: Array) -> None:
        self.hands, self.dealer, self.weights = hands, dealer_of(hands), weights

    def takes(self, outcomes: Outcomes, claimed: Array) -> Takes:
        chances = self.dealer.chances(outcomes, claimed)
        heads = network.heads_of(self.weights, self.dealer.pack, outcomes, claimed, chances)
        by_count = np.minimum(chances, np.maximum(heads + network.USUAL_VALUE, 0))
        # To keep all and name the hand is to let the other take it so.
        by_count[0] = chances[0] * (1 - by_count[1:, -1].max(axis=0))
        return Takes(outcomes, claimed, chances, by_count, by_count.max(axis=0))

    def take_at(self, situation: Situation) -> Takes:
        held = self.dealer.held(situation.hand, situation.stock)
        return self.takes(held, np.array([self.dealer.least(situation) - 1]))

    def stage(self, situation: Situation) -> "LearnedStage":
        return LearnedStage(self, situation)

    def listed(self) -> Iterator[tuple[Situation, float]]:
        """Each hand as it is dealt and named in full, with the taker's return."""
        for hand, claim in enumerate(self.hands.highest_true.tolist()):
            if claim < self.hands.top_claim:
                situation = self.hands.fresh(hand, claim)
                yield situation, 2 * self.take_at(situation).values.item(0) - 1

    def solved(
        self, situation: Situation, throws: list[Cards], effort: float, gap: float, wary: bool
    ) -> "Solution":
        """A `wary` judge values each range of claims at its top, where a bluff is worth most."""
        dealer, outcomes = self.dealer, self.dealer.outcomes(situation, throws, effort)
        least = dealer.least(situation)
        most = COLUMNS if situation.hand else OPENING_COLUMNS
        tops, middles = draws.columns_of(dealer.pack, outcomes, least, most)
        takes, level = (
            self.takes(outcomes, tops if wary else middles),
            dealer.pack.level[outcomes.hand],
        )
        own = np.where(level < least, -1, tops.searchsorted(level)) - np.arange(len(tops))[:, None]
        taken = 1 - np.where(own == 0, takes.values[-1], takes.values[:-1])
        truth = (own >= 0).astype(np.float32)
        chosen, plan, take, low, high = equilibrium.solve(
            outcomes.odds, outcomes.throw, truth, taken, gap
        )
        take *= truth.any(axis=1)
        return Solution(
            throws, takes, tops, own == 0, truth, taken, chosen, plan, take, (low + high) / 2
        )


@dataclasses.dataclass
class Solution:
    """Once the number thrown is known. A column is a range of levels."""

    throws: list[Cards]
    takes: Takes
    tops: Array  # of the columns
    is_own: Array  # a hand that claims its own column names itself in full
    truth: Array  # [column, outcome], as are `is_own`, `taken` and `plan`
    taken: Array
    chosen: Array  # by throw
    plan: Array
    take: Array  # by column
    value: float

    @functools.cached_property
    def reach(self) -> Array:
        """By outcome: how often it comes about."""
        reach: Array = self.chosen[self.takes.outcomes.throw] * self.takes.outcomes.odds
        return reach

    @property
    def named(self) -> Array:
        """By outcome: how often it comes about and names itself."""
        named: Array = self.reach * (self.plan * self.is_own).sum(axis=0)
        return named

    @functools.cached_property
    def throw_values(self) -> Array:
        """With the best claim after each draw."""
        best = (self.truth + self.take[:, None] * (self.taken - self.truth)).max(axis=0)
        return np.bincount(self.takes.outcomes.throw, self.takes.outcomes.odds * best)


class LearnedStage:
    """The judge goes by a sample of each throw's draws. The holder's own throws are solved whole.

    Its values as `Advice` are returns, from -1 to 1.
    """

    def __init__(self, guide: LearnedGuide, situation: Situation) -> None:
        self.guide, self.situation = guide, situation
        self.hands, self.dealer = guide.hands, guide.dealer
        self.least = self.dealer.least(situation)
        self.subgames: dict[int, Solution] = {}
        self._claim_values: dict[tuple[Cards, int], Array] = {}

    def subgame(self, count: int) -> Solution:
        if count not in self.subgames:
            throws = self.dealer.throws(self.situation.hand, count)
            effort = EFFORT if self.situation.hand else OPENING_EFFORT
            self.subgames[count] = self.guide.solved(self.situation, throws, effort, GAP, True)
        return self.subgames[count]

    def take(self, count: int, claims: Array) -> Array:
        """How often the judge takes each claim."""
        subgame = self.subgame(count)
        by_column = np.append(subgame.take, 0.0)
        take: Array = by_column[self.dealer.claims[subgame.tops].searchsorted(claims)]
        return take * (claims < self.hands.top_claim)

    @functools.cached_property
    def best(self) -> Solution:
        subgames = map(self.subgame, range(self.situation.most + 1))
        return max(subgames, key=lambda subgame: subgame.value)

    @functools.cached_property
    def holding(self) -> Solution:
        often = zip(self.best.throws, self.best.chosen, strict=True)
        throws = [thrown for thrown, odds in often if odds > RAREST_THROW]
        holding = self.guide.solved(self.situation, throws, WHOLE, GAP, False)
        # A lie that no hand covers is sure to lose. A poor judge may take the least raise.
        can_cover = self.hands.highest_true[holding.takes.outcomes.hand] < self.hands.top_claim
        is_lost = (holding.plan * holding.truth) @ can_cover == 0
        lost = holding.plan * (1 - holding.truth) * is_lost[:, None]
        holding.plan -= lost
        holding.plan[0] += lost.sum(axis=0)
        return holding

    @functools.cached_property
    def wording(self) -> tuple[Array, Array]:
        """By level: its column, and how often a hand from outside that column voices it so.

        Bluffs hide among the hands that name themselves, and most among those that tempt a take.
        """
        holding, levels = self.holding, len(self.dealer.claims)
        tempting = holding.named * (holding.takes.values[-1] + 0.01)
        own_level = self.dealer.pack.level[holding.takes.outcomes.hand]
        cover: Array = np.bincount(own_level, tempting, levels)
        cover[-1] *= 1e-15  # the highest claim is always challenged
        cover[holding.tops] += 1e-40
        column = holding.tops.searchsorted(np.arange(levels)).clip(max=len(holding.tops) - 1)
        return column, cover / np.bincount(column, cover)[column]

    def level_odds(self, rows: Array, levels: Array) -> Array:
        """[level, row]: how often each of these outcomes of `holding` claims each level."""
        holding, (column, share) = self.holding, self.wording
        is_named = self.dealer.pack.level[holding.takes.outcomes.hand[rows]] == levels[:, None]
        at = np.ix_(column[levels], rows)
        odds: Array = holding.plan[at] * np.where(holding.is_own[at], is_named, share[levels, None])
        return odds

    def outcome(self, thrown: Cards, hand: int) -> Outcomes:
        outcomes = self.dealer.outcomes(self.situation, [thrown])
        return outcomes.only(np.flatnonzero(outcomes.hand == hand))

    def place(self, thrown: Cards, throws: list[Cards]) -> int:
        """Of the like throw among these, or -1."""
        kind = functools.partial(self.dealer.kept, self.situation.hand)
        alike = (len(each) == len(thrown) and kind(each) == kind(thrown) for each in throws)
        return next((place for place, is_alike in enumerate(alike) if is_alike), -1)

    @property
    def value(self) -> float:
        return 2 * self.best.value - 1

    @property
    def throws(self) -> dict[Cards, float]:
        return dict(zip(self.holding.throws, self.holding.chosen.tolist(), strict=True))

    def challenge(self, count: int) -> Array:
        return 1 - self.take(count, np.arange(len(self.hands.claims)))

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        """After a throw that the solution never makes, each hand makes its best claim."""
        by_level = np.zeros((len(hands), len(self.dealer.claims) + 1))
        outcomes, levels = (
            self.holding.takes.outcomes,
            np.arange(self.least, len(self.dealer.claims)),
        )
        if (throw := self.place(thrown, self.holding.throws)) >= 0:
            rows = np.zeros(len(self.hands), int)
            rows[outcomes.hand[outcomes.throw == throw]] = np.flatnonzero(outcomes.throw == throw)
            by_level[:, levels] = self.level_odds(rows[hands], levels).T
        else:
            for odds, hand in zip(by_level, hands.tolist(), strict=True):
                values = self.claim_values(thrown, hand)[self.dealer.claims[levels]]
                is_own = levels == self.dealer.pack.level[hand]
                odds[levels[np.argmax(values + 1e-6 * is_own)]] = 1
        claimed = self.dealer.claimed(claims)
        return by_level[:, np.where(self.dealer.claims[claimed] == claims, claimed, -1)]

    def throw_value(self, thrown: Cards) -> float:
        subgame = self.subgame(len(thrown))
        return 2 * float(subgame.throw_values[self.place(thrown, subgame.throws)]) - 1

    def claim_values(self, thrown: Cards, hand: int) -> Array:
        if (thrown, hand) not in self._claim_values:
            claims, levels = (
                np.arange(len(self.hands.claims)),
                np.arange(-1, len(self.dealer.claims)),
            )
            values = self.guide.takes(self.outcome(thrown, hand), levels).values
            taken, truth = (
                1 - values[self.dealer.claimed(claims) + 1, 0],
                claims <= self.hands.highest_true[hand],
            )
            wins = truth + self.take(len(thrown), claims) * (taken - truth)
            self._claim_values[thrown, hand] = 2 * wins - 1
        return self._claim_values[thrown, hand]

    def verdict(self, count: int, claim: int) -> tuple[float, list[float]]:
        """The values are those of the claim's whole column, if the holder ever claims there."""
        subgame, values = self.subgame(count), [math.nan, math.nan]
        column = int(self.dealer.claims[subgame.tops].searchsorted(claim))
        if (
            column < len(subgame.tops)
            and (made := subgame.reach * subgame.plan[column]).sum() > 1e-6
        ):
            values = [
                1 - 2 * float(made @ pay[column] / made.sum())
                for pay in (subgame.truth, subgame.taken)
            ]
        return 1 - self.take(count, np.array([claim])).item(), values
