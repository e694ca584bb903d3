"""A counter-strategy to a learned one, and what it wins.

In each stage it knows the bot's solution, and replies as well as its own values of a take allow.
A second network learns how those differ from the bot's (Timbers et al. 2022). At a close decision
it also solves the stages that may follow.
"""

import functools
import math
import random

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur.hands import Situation
from rehydrate_solvers.specialists.poker_menteur.learned import network
from rehydrate_solvers.specialists.poker_menteur.learned.draws import COUNTS, Outcomes
from rehydrate_solvers.specialists.poker_menteur.learned.stage import (
    LearnedGuide,
    LearnedStage,
    Solution,
    Takes,
)
from rehydrate_solvers.specialists.poker_menteur.learned.training import Student
from rehydrate_solvers.specialists.poker_menteur.scores import LowerBound, sampled_bound
from rehydrate_solvers.support.spiel import draw
from rehydrate_solvers.tables.rows import Array

CLOSE = 0.03  # moves this near to the best get a second look
MOST_LOOKS = 8
LEAST_SHARE = 0.04  # of a claim, for a hand that makes it to be looked at
LESSON = 32  # stages
UNIT = np.float32(0.03)  # of a head. Corrections are small, and a fit's noise must be smaller.


class Responder:
    """As it stands here, it trusts the bot's own values."""

    def __init__(self, guide: LearnedGuide, looks_ahead: bool = True) -> None:
        self.guide, self.dealer, self.looks_ahead = guide, guide.dealer, looks_ahead
        self.hands = guide.hands
        self._later = functools.lru_cache(maxsize=16)(functools.partial(ResponseStage, self))
        self.opening = ResponseStage(self, self.hands.opening)

    def stage(self, situation: Situation) -> "ResponseStage":
        return self._later(situation) if situation.hand else self.opening

    def takers_values(self, takes: Takes) -> tuple[Array, Array]:
        """As `takes.values`: if the responder takes, and if the bot does."""
        return takes.values, takes.values

    def claims_for(self, bot: LearnedStage, count: int) -> Array:
        """Those to choose from, besides the hand's own: the highest that get each verdict."""
        claims: Array = self.dealer.claims[bot.subgame(count).tops]
        return claims

    def scored(self, rounds: int, seed: int, budget: Budget) -> LowerBound:
        return sampled_bound(self._played, rounds, seed, budget)

    def _played(self, holds: bool, rng: random.Random) -> float:
        """A real round. Each stage adds what it is expected to give, less what was promised of it.

        That takes out most of the luck, and leaves the mean as it was, whatever the values are.
        """
        stage, won, weight = self.opening, 0.0, 1.0
        while True:
            earned, goes_on, situation = stage.held(rng) if holds else stage.judged(rng)
            won, weight, holds = won + weight * earned, weight * goes_on, not holds
            if weight < 1e-9:
                return 2 * won - 1
            stage = self.stage(situation)


class LearnedResponder(Responder):
    """Head k corrects its own value on throwing k cards, and head 0 the bot's value."""

    def __init__(self, guide: LearnedGuide, weights: Array, looks_ahead: bool = True) -> None:
        super().__init__(guide, looks_ahead)
        self.weights = weights

    def takers_values(self, takes: Takes) -> tuple[Array, Array]:
        heads = UNIT * network.heads_of(self.weights, self.dealer.pack, *takes[:3])
        other = (takes.values + heads[0]).clip(0, 1)
        own = (takes.by_count + heads * (takes.chances > 0)).clip(0, 1)
        own[0] = takes.chances[0] * (1 - other[-1])
        return own.max(axis=0), other


class ResponseStage:
    def __init__(self, responder: Responder, situation: Situation) -> None:
        self.responder, self.situation, self.dealer = responder, situation, responder.dealer
        self.bot, self.hands = responder.guide.stage(situation), responder.hands
        self._choices: dict[tuple[Cards, int], tuple[int, float]] = {}

    def _payoffs(self, count: int, outcomes: Outcomes) -> tuple[Array, Array, Array]:
        """[option, outcome]: the claim, its value, and the part of that which rests on a take."""
        claims, takes = self.responder.claims_for(self.bot, count), self.bot.subgame(count).takes
        claimed, highest = self.dealer.claimed(claims), self.hands.highest_true[outcomes.hand]
        if outcomes is not takes.outcomes or not np.array_equal(claimed, takes.claimed):
            takes = self.bot.guide.takes(outcomes, claimed)
        options = np.vstack(
            [np.broadcast_to(claims[:, None], (len(claims), len(highest))), highest]
        )
        take = self.bot.take(count, options)
        promised = take * (1 - self.responder.takers_values(takes)[1])
        values = promised + (1 - take) * (options <= highest)
        return options, np.where(options > self.situation.claim, values, -1), promised

    def throw_values(self, count: int, outcomes: Outcomes | None = None) -> Array:
        """By the bot's own sample of the draws, unless others are given."""
        outcomes = outcomes or self.bot.subgame(count).takes.outcomes
        best = self._payoffs(count, outcomes)[1].max(axis=0)
        return np.bincount(outcomes.throw, outcomes.odds * best)

    @functools.cached_property
    def _sampled_throws(self) -> dict[Cards, float]:
        return {
            thrown: value
            for count in range(self.situation.most + 1)
            for thrown, value in zip(
                self.bot.subgame(count).throws, self.throw_values(count).tolist(), strict=True
            )
        }

    @functools.cached_property
    def _best_throw(self) -> tuple[float, Cards]:
        """The likely ones are valued over all their draws."""
        sampled = self._sampled_throws
        ranked = sorted(sampled, key=sampled.__getitem__, reverse=True)[:MOST_LOOKS]
        return max(
            (
                self.throw_values(
                    len(thrown), self.dealer.outcomes(self.situation, [thrown])
                ).item(),
                thrown,
            )
            for thrown in ranked
            if sampled[thrown] > sampled[ranked[0]] - CLOSE / 2
        )

    def _choice(self, thrown: Cards, hand: int) -> tuple[int, float]:
        """The claim, and what it gives over the best one by the first values, but for a take."""
        if (thrown, hand) not in self._choices:
            outcome = self.bot.outcome(thrown, hand)
            options, values, promised = map(np.ravel, self._payoffs(len(thrown), outcome))
            order = np.argsort(-values, kind="stable")
            order = order[np.sort(np.unique(options[order], return_index=True)[1])]
            close = order[values[order] > values.max() - CLOSE][:MOST_LOOKS]
            looks, takes = values[close], self.bot.take(len(thrown), options[close])
            if self.responder.looks_ahead and len(close) > 1:
                for place in np.flatnonzero(takes > CLOSE):
                    after = self.dealer.after(
                        self.situation, thrown, outcome, options.item(close[place])
                    )
                    looks[place] += (
                        takes[place] * self.responder.stage(after).judging - promised[close[place]]
                    )
            pick = close[looks.argmax()]
            self._choices[thrown, hand] = (
                options.item(pick),
                values[pick] - promised[pick] - values.max(),
            )
        return self._choices[thrown, hand]

    @functools.cached_property
    def _verdicts(self) -> Array:
        """[often, a challenge, a take; level], as sums. A column's middle stands for its takes."""
        holding, (column, share) = self.bot.holding, self.bot.wording
        own, level = (
            self.responder.takers_values(holding.takes)[0],
            self.dealer.pack.level[holding.takes.outcomes.hand],
        )
        voiced, named = holding.reach * holding.plan * ~holding.is_own, holding.named
        by_column = [(voiced * by).sum(axis=1) for by in (1, 1 - holding.truth, own[:-1])]
        by_level = [np.bincount(level, named * by, len(share)) for by in (1, 0, own[-1])]
        sums: Array = np.array(by_column)[:, column] * share + by_level
        return sums

    @functools.cached_property
    def judging(self) -> float:
        return float(self._verdicts[1:].max(axis=0).sum())

    def _weighed(self, level: int) -> tuple[float, float, bool]:
        """The values of a challenge and a take at a level that the bot claims, and if it takes."""
        holding = self.bot.holding
        made = (
            holding.reach * self.bot.level_odds(np.arange(len(holding.reach)), np.array([level]))[0]
        )
        rows = np.flatnonzero(made)
        outcomes, shares = holding.takes.outcomes.only(rows), made[rows] / made.sum()
        own = self.responder.takers_values(self.bot.guide.takes(outcomes, np.array([level])))[0][0]
        challenge, take = (
            float(shares @ (self.dealer.pack.level[outcomes.hand] < level)),
            float(shares @ own),
        )
        claim, look = self.dealer.claims.item(level), take
        if claim == self.hands.top_claim:
            return challenge, take, False
        if self.responder.looks_ahead and abs(take - challenge) < CLOSE:
            for row in np.argsort(-shares, kind="stable")[:MOST_LOOKS]:
                if shares[row] > LEAST_SHARE:
                    thrown = holding.throws[outcomes.throw[row]]
                    after = self.dealer.after(self.situation, thrown, outcomes.only([row]), claim)
                    look += shares[row] * (
                        max(self.responder.stage(after)._sampled_throws.values()) - own[row]
                    )
        return challenge, take, look > challenge

    def held(self, rng: random.Random) -> tuple[float, float, Situation]:
        """One stage of a real round: what it earns, the odds of a take, and what is taken."""
        value, thrown = self._best_throw
        hand, stock = self.hands.redrawn(self.situation, thrown, rng)
        claim, gain = self._choice(thrown, self.hands.number(hand))
        take = self.bot.take(len(thrown), np.array([claim])).item()
        return value + gain, take, self.hands.situation(hand, stock, claim)

    def judged(self, rng: random.Random) -> tuple[float, float, Situation]:
        thrown = list(self.bot.throws)[draw(enumerate(self.bot.throws.values()), rng)]
        hand, stock = self.hands.redrawn(self.situation, thrown, rng)
        odds = self.bot.claim_odds(thrown, np.array([self.hands.number(hand)]), self.dealer.claims)[
            0
        ]
        level = draw(((int(level), odds[level]) for level in np.flatnonzero(odds)), rng)
        situation = self.hands.situation(hand, stock, self.dealer.claims.item(level))
        (often, *sums), (challenge, take, takes) = self._verdicts[:, level], self._weighed(level)
        earned = self.judging - max(sums) / often
        if not takes:
            return earned + challenge, 0.0, situation
        promised = self.responder.takers_values(self.bot.guide.take_at(situation))[0].item(0)
        return earned + take - promised, 1.0, situation

    @property
    def throws(self) -> dict[Cards, float]:
        return {self._best_throw[1]: 1.0}

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        chosen = np.array([self._choice(thrown, hand)[0] for hand in hands.tolist()])
        return np.array(chosen[:, None] == claims, float)

    def throw_value(self, thrown: Cards) -> float:
        throws = self.bot.subgame(len(thrown)).throws
        return 2 * self._sampled_throws[throws[self.bot.place(thrown, throws)]] - 1

    def claim_values(self, thrown: Cards, hand: int) -> Array:
        return self.bot.claim_values(thrown, hand)

    def verdict(self, count: int, claim: int) -> tuple[float, list[float]]:
        """It judges as the bot would after play that is not the bot's."""
        level = int(self.dealer.claimed(claim))
        is_level = self.dealer.claims[level] == claim
        if count != len(self.bot.holding.throws[0]) or not (is_level and self._verdicts[0, level]):
            return self.bot.verdict(count, claim)
        *values, takes = self._weighed(level)
        return 1.0 - takes, [2 * value - 1 for value in values]


class _Rival(Student):
    is_capped = False

    def __init__(self, guide: LearnedGuide, room: int, seed: int) -> None:
        super().__init__(guide, network.Fitter(guide.dealer.pack, seed), room, seed)
        self.responder = LearnedResponder(guide, self.fitter.weights)

    def study(
        self, situation: Situation, takes: Takes, count: int
    ) -> tuple[Solution, Array, float]:
        stage, target = ResponseStage(self.responder, situation), np.full(COUNTS, math.nan)
        target[0] = 1 - stage.judging - takes.values[0, 0]
        for each in range(1, situation.most + 1):
            target[each] = stage.throw_values(each).max() - takes.by_count[each, 0, 0]
        error = self.responder.takers_values(takes)[1][0, 0] - (1 - stage.judging)
        return stage.bot.subgame(count), target / UNIT, abs(error)


def learn_response(guide: LearnedGuide, stages: int, seed: int, budget: Budget) -> Array:
    """The weights as a table holds them, after so many stages or when the budget is spent."""
    lessons, rival = math.ceil(stages / LESSON), _Rival(guide, stages + LESSON, seed)
    for lesson in range(lessons):
        if budget.spent:
            break
        progress = min(max(lesson / lessons, budget.elapsed / budget.seconds), 1)
        budget.report("Learning a response", progress, 1, f"{lesson * LESSON:,} stages")
        rival.lesson(progress, LESSON)
    return rival.fitter.packed
