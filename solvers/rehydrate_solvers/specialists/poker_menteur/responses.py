"""How much a strategy for two players can be beaten by: exactly, or at least."""

import random
from collections.abc import Callable

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide
from rehydrate_solvers.specialists.poker_menteur.hands import Draw, Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.scores import (
    LowerBound,
    RoundValues,
    sampled_bound,
)
from rehydrate_solvers.specialists.poker_menteur.stage import Guide, Play
from rehydrate_solvers.support.spiel import draw
from rehydrate_solvers.tables.rows import Array

Strategy = Callable[[Situation], Play]

CLAIMS_PER_STAGE = 12  # sampled, to even out the luck of the one that is played on


def best_response(hands: Hands, strategy: Strategy, budget: Budget) -> RoundValues:
    """Over every stage of a deck in which only ranks matter."""
    # The responder's values when they have taken the hand, and those of the other when they have.
    own, others = ExactGuide(hands), ExactGuide(hands)
    for done, (position, hand, stock, least) in enumerate(own.positions.backwards()):
        budget.report("Finding the best response", done, len(own.positions))
        for left, claim in enumerate(range(hands.top_claim - 1, least - 1, -1)):
            play = strategy(own.positions.situation(hand, stock, claim))
            own.values[position, left] = _holding(others, play)[0]
            others.values[position, left] = -_judging(own, play).sum()
    opening = strategy(hands.opening)
    return RoundValues(_holding(others, opening)[0], float(_judging(own, opening).sum()))


def _holding(guide: Guide, play: Play) -> tuple[float, Draw, Array]:
    """The best throw against `play`'s judge: its value, its draw, and each hand's payoffs."""
    hands, situation = guide.hands, play.situation
    claims, options = guide.columns(situation), []
    for count in range(situation.most + 1):
        challenge = play.challenge(count)
        for thrown in hands.throws(situation.hand, count):
            drawn = hands.draw(situation, thrown)
            payoffs = guide.payoffs(situation, thrown, drawn.hands, claims, challenge)
            options.append((float(drawn.odds @ payoffs.max(axis=1)), drawn, payoffs))
    return max(options, key=lambda option: option[0])


def _judging(guide: Guide, play: Play) -> Array:
    """By claim: the better verdict's value, times how often `play` makes that claim."""
    claims = guide.columns(play.situation)
    _, challenged, taken = guide.verdicts(play, play.throws, claims)
    best: Array = np.maximum(challenged, taken)
    return best


def local_best_response(
    guide: Guide, strategy: Strategy, rounds: int, seed: int, budget: Budget
) -> LowerBound:
    """Play real rounds, best-responding within each stage and trusting `guide` beyond it.

    Lisý and Bowling (2017). The luck of each draw is taken out, which leaves the mean as it was.
    """
    opening = strategy(guide.hands.opening)
    return sampled_bound(
        lambda holds, rng: _Round(guide, strategy, rng).played(opening, holds), rounds, seed, budget
    )


class _Round:
    """Each stage gives the exploiter's return if it ends there, and the odds that it does not."""

    def __init__(self, guide: Guide, strategy: Strategy, rng: random.Random) -> None:
        self.guide, self.hands, self.strategy, self.rng = guide, guide.hands, strategy, rng

    def played(self, play: Play, holds: bool) -> float:
        total, weight = 0.0, 1.0
        while True:
            earned, goes_on, situation = (self._hold if holds else self._judge)(play)
            total, weight, holds = total + weight * earned, weight * goes_on, not holds
            if weight == 0:
                return total
            play = self.strategy(situation)

    def _hold(self, play: Play) -> tuple[float, float, Situation]:
        value, drawn, payoffs = _holding(self.guide, play)
        hand, stock = self.hands.redrawn(play.situation, drawn.thrown, self.rng)
        number = np.array([self.hands.number(hand)])
        own = payoffs[np.searchsorted(drawn.hands, number[0])]
        claims = self.guide.columns(play.situation)
        claim = int(claims[len(own) - 1 - own[::-1].argmax()])
        in_full = int(self.hands.highest_true[number[0]])
        is_at_least = self.hands.settings.truth == "at_least"
        if is_at_least and in_full > claim and not np.any((claims > claim) & (claims <= in_full)):
            claim = in_full
        challenged = float(play.challenge(len(drawn.thrown))[claim])
        earned = challenged * self.hands.truth(number, np.array([claim])).item()
        luck = float(own.max()) - value
        return earned - luck, 1 - challenged, self.hands.situation(hand, stock, claim)

    def _judge(self, play: Play) -> tuple[float, float, Situation]:
        samples = [self._sampled(play) for _ in range(CLAIMS_PER_STAGE)]
        claims, place = np.unique([sample.claim for _, sample in samples], return_inverse=True)
        often, challenged, taken = (
            part[place] for part in self.guide.verdicts(play, play.throws, claims)
        )
        expected = float(np.mean(np.maximum(challenged, taken) / often))
        thrown, situation = samples[0]
        if challenged[0] >= taken[0]:
            return expected, 0.0, situation
        hand, claim = np.array([self.hands.number(situation.hand)]), np.array([situation.claim])
        promised = self.guide.takers_values(play.situation, thrown, hand, claim).item()
        return expected - promised, 1.0, situation

    def _sampled(self, play: Play) -> tuple[Cards, Situation]:
        thrown = list(play.throws)[draw(enumerate(play.throws.values()), self.rng)]
        hand, stock = self.hands.redrawn(play.situation, thrown, self.rng)
        number, claims = np.array([self.hands.number(hand)]), np.arange(len(self.hands.claims))
        odds = play.claim_odds(thrown, number, claims)[0]
        claim = draw(((int(c), odds[c]) for c in np.flatnonzero(odds)), self.rng)
        return thrown, self.hands.situation(hand, stock, claim)
