"""The best response to a learned strategy, over every stage of a pack without flushes."""

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur.exact import Positions
from rehydrate_solvers.specialists.poker_menteur.hands import Situation, suits_matter
from rehydrate_solvers.specialists.poker_menteur.learned.draws import Outcomes
from rehydrate_solvers.specialists.poker_menteur.learned.response import Responder
from rehydrate_solvers.specialists.poker_menteur.learned.stage import (
    LearnedGuide,
    LearnedStage,
    Takes,
)
from rehydrate_solvers.specialists.poker_menteur.scores import RoundValues
from rehydrate_solvers.tables.rows import Array

# The sides: the responder takes, the bot takes, and the bot takes from itself.
OWN, OTHER, ALONE = range(3)


class ExactResponse(Responder):
    """`values[side, position, level + 1]` is the value of a take."""

    def __init__(self, guide: LearnedGuide, values: Array | None = None) -> None:
        super().__init__(guide, looks_ahead=False)
        if suits_matter(guide.hands.settings):
            raise ValueError("its deck is too large for stage values")
        self.positions = Positions(guide.hands)
        shape = (3, len(self.positions), len(self.dealer.claims) + 1)
        self.values = np.zeros(shape) if values is None else values
        if self.values.shape != shape or not np.all(
            (self.values > -1e-6) & (self.values < 1 + 1e-6)
        ):
            raise ValueError("its values do not fit its game")
        # Claims between two levels are all alike, so one stands for them.
        self.claims = np.union1d(self.dealer.claims, self.dealer.claims - 1)
        self.claims = self.claims[self.claims >= 0]
        self._places = self.dealer.claimed(self.claims) + 1

    def takers_values(self, takes: Takes) -> tuple[Array, Array]:
        values, hands = self._at(takes.outcomes), takes.outcomes.hand
        named = values[:, np.arange(len(hands)), self.dealer.pack.level[hands] + 1]
        own, other, _ = np.dstack([values[..., takes.claimed + 1], named])
        return own.T, other.T

    def claims_for(self, bot: LearnedStage, count: int) -> Array:
        claims: Array = self.claims[self.claims > bot.situation.claim]
        return claims

    def _at(self, outcomes: Outcomes) -> Array:
        """[side, outcome, level + 1]"""
        offset, stride = self.positions.offset[outcomes.hand], self.positions.stride[outcomes.hand]
        values: Array = self.values[:, offset + (outcomes.stock * stride).sum(axis=1)]
        return values

    def solve(self, budget: Budget) -> tuple[RoundValues, float]:
        """What the responder wins in a round, and what the bot does on starting against itself."""
        for done, (position, hand, stock, least) in enumerate(self.positions.backwards()):
            budget.report("Finding the best response", done, self.positions.reachable)
            budget.stop_if_interrupted()
            self._solve_position(position, self.positions.situation(hand, stock, least))
        opening = LearnedStage(self.guide, self.guide.hands.opening)
        outcomes = self.dealer.outcomes(opening.situation, [()])
        holding = self._holding(opening, 0, outcomes, self._at(outcomes)[OTHER])
        other, alone = self._bots_values(opening)
        return RoundValues(2 * holding - 1, 1 - 2 * other), 2 * alone - 1

    def _solve_position(self, position: int, situation: Situation) -> None:
        """From the highest claim down. A subgame changes only at a level that it can reach."""
        dealer, counts = self.dealer, range(situation.most + 1)
        whole = [dealer.outcomes(situation, dealer.throws(situation.hand, k)) for k in counts]
        reached = [set(dealer.pack.level[outcomes.hand].tolist()) for outcomes in whole]
        others, above = [self._at(outcomes)[OTHER] for outcomes in whole], None
        highest = min(max(map(max, reached)), len(dealer.claims) - 1)
        for least in range(highest, dealer.least(situation) - 1, -1):
            stage = LearnedStage(
                self.guide, situation._replace(claim=dealer.claims.item(least) - 1)
            )
            if above is not None:
                stage.subgames = {k: above.subgame(k) for k in counts if least not in reached[k]}
            is_as_above = above is not None and stage.best is above.best
            self.values[OTHER:, position, least] = (
                self.values[OTHER:, position, least + 1]
                if is_as_above
                else self._bots_values(stage)
            )
            others[0], above = self.values[OTHER, position, None], stage
            self.values[OWN, position, least] = max(
                self._holding(stage, k, whole[k], others[k])
                for k in counts
                if least <= max(reached[k])
            )

    def _holding(self, stage: LearnedStage, count: int, outcomes: Outcomes, others: Array) -> float:
        """After a take of the level below `stage.least`."""
        floor = self.dealer.claims[stage.least - 1] if stage.least else -1
        first = self.claims.searchsorted(floor, "right")
        claims, taken = self.claims[first:], 1 - others[:, self._places[first:]]
        truth = self.guide.hands.highest_true[outcomes.hand, None] >= claims
        best = (truth + stage.take(count, claims) * (taken - truth)).max(axis=1)
        return float(np.bincount(outcomes.throw, outcomes.odds * best).max())

    def _bots_values(self, stage: LearnedStage) -> tuple[float, float]:
        """As the holder: against the best verdicts, and against its own."""
        outcomes, levels = (
            stage.holding.takes.outcomes,
            np.arange(stage.least, stage.holding.tops[-1] + 1),
        )
        made = stage.holding.reach * stage.level_odds(np.arange(len(outcomes.hand)), levels)
        true = (made * (self.dealer.pack.level[outcomes.hand] >= levels[:, None])).sum(axis=1)
        taken = (made.T * (1 - self._at(outcomes)[..., levels + 1])).sum(axis=1)
        take = stage.take(len(stage.holding.throws[0]), self.dealer.claims[levels])
        return np.minimum(true, taken[OWN]).sum(), true.sum() + take @ (taken[ALONE] - true)
