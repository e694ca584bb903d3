"""The first claim of Poker Menteur, for its two studies. Values are the starter's, for one round.

Once a hand is taken both players know it, so the first claim is a small game of its own, paid by
the value of each take. Those are proved in an `exact` pack, and a network's in an `estimated` one.
"""

import numpy as np
import scipy.optimize
import scipy.sparse

from rehydrate_solvers.specialists.poker_menteur.learned.stage import LearnedGuide

SLACK = 1e-9  # of the value, which an equilibrium may give up to rounding
LEARNED_SLACK = 0.02  # and which a stage gives up by merging claims


def takers_values(guide, dealt, claims):
    """[hand, claim]"""
    opening = guide.hands.opening
    if not isinstance(guide, LearnedGuide):
        return guide.takers_values(opening, (), dealt, claims)
    outcomes = guide.dealer.outcomes(opening, [()])
    takes = guide.takes(outcomes.only(outcomes.hand.argsort()), guide.dealer.claimed(claims))
    return 2 * takes.values[:-1].T.astype(float) - 1


class FirstClaim:
    """Arrays are [hand, claim], with the lowest of each first."""

    def __init__(self, guide):
        self.hands = hands = guide.hands
        self.stage, claims = guide.stage(hands.opening), np.arange(len(hands.claims))
        _, self.dealt, self.odds = hands.draw(hands.opening, ())
        self.challenged = hands.truth(self.dealt, claims)
        self.taken = -takers_values(guide, self.dealt, claims)
        self.is_lie = self.challenged < 0
        self.made = self.odds[:, None] * self.stage.claim_odds((), self.dealt, claims)
        self.named = 1.0 * (hands.highest_true[self.dealt, None] == claims)

    def worth(self, made):
        """Of these claims, against the best verdicts."""
        return np.minimum(
            *((made * pay).sum(axis=0) for pay in (self.challenged, self.taken))
        ).sum()

    def conceded(self, challenge):
        """By these odds of a challenge, to the best claims."""
        return self.odds @ (self.taken + challenge * (self.challenged - self.taken)).max(axis=1)

    def bluffing(self, share):
        """The worst `share` of deals claim as one of the rest would. The rest name themselves."""
        worst = np.diff(np.minimum(np.cumsum(self.odds), share), prepend=0)
        true = (self.odds - worst)[:, None] * self.named
        return true + worst[:, None] * true.sum(axis=0) / true.sum()

    def range_of_lies(self):
        """By linear programmes in the odds of each hand and claim, and each claim's value."""
        (hands, claims), sparse = self.made.shape, scipy.sparse
        by_claim = sparse.kron(np.ones((1, hands)), sparse.eye(claims))
        by_hand = sparse.kron(sparse.eye(hands), np.ones((1, claims)))
        at_most = sparse.bmat(
            [
                [-by_claim.multiply(pay.ravel()), sparse.eye(claims)]
                for pay in (self.challenged, self.taken)
            ]
            + [[None, -np.ones((1, claims))]]
        )
        limits = np.append(np.zeros(2 * claims), SLACK - self.stage.value)
        dealt = sparse.hstack([by_hand, np.zeros((hands, claims))])
        bounds = [(0, None)] * self.made.size + [(None, None)] * claims
        lies = np.append(self.is_lie, np.zeros(claims))
        for sign in (1, -1):
            best = scipy.optimize.linprog(sign * lies, at_most, limits, dealt, self.odds, bounds)
            assert best.success, best.message
            yield round(sign * best.fun, 4) + 0.0

    def summary(self, status):
        challenge, value = self.stage.challenge(0), self.stage.value
        within = 1e-8 if status == "exact" else LEARNED_SLACK
        assert np.allclose([self.worth(self.made), self.conceded(challenge)], value, 0, within)
        row = {
            "value": value,
            "value_if_honest": self.odds @ np.where(self.is_lie, -1, self.taken).max(axis=1),
            "lies": self.made[self.is_lie].sum(),
            "challenges": self.made.sum(axis=0) @ challenge,
        }
        if status == "exact":
            row["fewest_lies"], row["most_lies"] = self.range_of_lies()
        return row
