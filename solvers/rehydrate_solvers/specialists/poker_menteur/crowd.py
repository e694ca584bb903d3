"""Three or more players. A claim that passes seldom comes back, so the aim is to survive one turn.

Others have changed the hand since the judge last saw it. The judge follows some guesses through
their turns, and weighs each by how well it explains the claims.
"""

import functools
import math

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.poker_menteur import PokerMenteur
from rehydrate_solvers.specialists.poker_menteur.choices import situation_of
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.learned.dealer import dealer_of
from rehydrate_solvers.specialists.poker_menteur.learned.draws import Outcomes
from rehydrate_solvers.tables.rows import Array

GUESSES = 16
# How others are taken to claim. With a true raise they name their hand, or claim less, or anything.
NAMES, UNDERSTATES, STRAYS = 0.6, 0.3, 0.1
# With none they copy a hand that has one, or make some claim that may be true, or any.
COPIES, INVENTS, GIVES_UP = 0.4, 0.4, 0.2
CAUGHT = 0.7  # how often a bluff is challenged
COMES_BACK = 0.1  # the chance to lose later all the same, with three players
DOUBT = 0.1  # the judge mixes its verdicts where their risks are this near


class Turn:
    """A holder throws for the best chance of a true raise, and names its hand if that is one."""

    def __init__(self, hands: Hands, situation: Situation) -> None:
        self.hands, self.dealer, self.situation = hands, dealer_of(hands), situation
        self.best_throw = functools.cache(self._best_throw)
        self.outcomes = functools.cache(lambda thrown: self.dealer.outcomes(situation, [thrown]))

    def _best_throw(self, count: int) -> tuple[float, Cards]:
        throws = self.dealer.throws(self.situation.hand, count)
        hands, _, odds, throw = self.dealer.outcomes(self.situation, throws, effort=0.5)
        claims = self.hands.highest_true[hands]
        # Of two safe throws, the one that ends higher is likelier to end the round.
        worth = (claims > self.situation.claim) + 1e-3 * claims / len(self.hands.claims)
        chances = np.bincount(throw, odds * worth)
        return float(chances.max()), throws[chances.argmax()]

    @property
    def throws(self) -> dict[Cards, float]:
        return {max(map(self.best_throw, range(self.situation.most + 1)))[1]: 1.0}

    def reached(self, thrown: Cards) -> Array:
        """By claim: how often it is a raise and the highest true one."""
        hands, _, odds, _ = self.outcomes(thrown)
        often = np.bincount(self.hands.highest_true[hands], odds, len(self.hands.claims))
        often[: self.situation.claim + 1] = 0
        return often

    def bluffs(self, thrown: Cards) -> Array:
        """By claim. They copy the true raises, and most of all the modest ones."""
        often = self.reached(thrown)
        often *= often[::-1].cumsum()[::-1]
        often[self.situation.claim + 1] += not often.any()
        return often / float(often.sum())

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        highest = self.hands.highest_true[hands, None]
        return np.where(
            highest > self.situation.claim, highest == claims, self.bluffs(thrown)[claims]
        )

    def fit(self, count: int, claim: int) -> tuple[Cards, Array]:
        """Another player's likely throw, and how often each outcome leads to just this claim."""
        chance, thrown = self.best_throw(count)
        outcomes, first = self.outcomes(thrown), self.situation.claim + 1
        highest, idle = self.hands.highest_true[outcomes.hand], _idle_odds(self.hands)[first:]
        below, own = idle.cumsum(), idle[claim - first]
        plausible = idle * (self.reached(thrown)[first:][::-1].cumsum()[::-1] + 1e-9)
        with_raise = (
            NAMES * (highest == claim)
            + UNDERSTATES * (highest >= claim) * own / below[np.maximum(highest - first, 0)]
            + STRAYS * own / below[-1]
        )
        without = (
            COPIES * self.bluffs(thrown)[claim]
            + INVENTS * plausible[claim - first] / plausible.sum()
            + GIVES_UP * own / below[-1]
        )
        # Whoever keeps every card most likely has a raise already.
        sense = STRAYS + chance if count == 0 else 1.0
        return thrown, sense * outcomes.odds * np.where(highest >= first, with_raise, without)


@functools.lru_cache(maxsize=4)
def _idle_odds(hands: Hands) -> Array:
    """By claim: how often it is made by taking each step at random."""
    steps = hands.settings.steps
    ways = [math.prod(len(steps[c[:said]]) for said in range(len(c) + 1)) for c in hands.claims]
    return np.array([1 / count for count in ways])


def challenge_odds(hands: Hands, position: PokerMenteur) -> float:
    """It challenges if the claim is less likely true than a take is to lose."""
    seats = [turn.player for turn in reversed(position.turns)]
    unseen = seats.index(position.player) if position.player in seats else len(seats)
    dealer, guesses = dealer_of(hands), {situation_of(hands, position): 1}
    for turn in position.turns[-unseen:]:
        claim, turns = hands.claim_number(turn.claim), [Turn(hands, guess) for guess in guesses]
        throws, fits = zip(*(each.fit(len(turn.thrown), claim) for each in turns), strict=True)
        belief = np.concatenate([fit * n for fit, n in zip(fits, guesses.values(), strict=True)])
        parts = (each.outcomes(thrown) for each, thrown in zip(turns, throws, strict=True))
        outcomes = Outcomes(*map(np.concatenate, zip(*parts, strict=True)))
        picks = belief.cumsum().searchsorted(belief.sum() * (np.arange(GUESSES) + 0.5) / GUESSES)
        source, guesses = np.repeat(np.arange(len(turns)), list(map(len, fits))), {}
        for row, often in zip(*np.unique(picks, return_counts=True), strict=True):
            before, thrown = turns[source[row]].situation, throws[source[row]]
            guess = dealer.after(before, thrown, outcomes.only([row]), claim)
            guesses[guess] = guesses.get(guess, 0) + often
    is_true = hands.truth(outcomes.hand, np.array([claim]))[:, 0] > 0
    chances = dealer.chances(outcomes.only(picks), dealer.claimed(np.array([claim])))[:, 0]
    must_bluff = 1 - chances[: position.most_to_throw + 1].max(axis=0).mean()
    later = COMES_BACK / (hands.settings.players - 2)
    risk_of_take = later + (1 - later) * CAUGHT * must_bluff
    if not (risk := belief @ is_true / belief.sum()):
        return 1.0
    return float(np.clip(0.5 + (risk_of_take - risk) / DOUBT, 0, 1))
