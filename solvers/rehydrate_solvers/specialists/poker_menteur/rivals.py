"""Simple players to measure a strategy against. In an arena, name `MODULE:truthful`."""

import functools
import random

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.poker_menteur import Phase, PokerMenteurSettings
from rehydrate_solvers.specialists.poker_menteur import choices
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation, hands_of
from rehydrate_solvers.support.spiel import draw
from rehydrate_solvers.tables.rows import Array

BLUFF_RATE = 0.25
BLUFF_REACH = 0.3  # a bluff copies the hands among this share of those just above one's own


class PlainPlay:
    """Throws for the best chance of a true raise, and names its hand if that is one.

    With no true raise, or on a bluff, it claims a little more than it has or must. It challenges
    when the other more likely than not had to lie, and else as often as it bluffs.
    """

    def __init__(self, hands: Hands, bluff_rate: float, situation: Situation) -> None:
        self.hands, self.bluff_rate, self.situation = hands, bluff_rate, situation

    @functools.cached_property
    def throws(self) -> dict[Cards, float]:
        best = [self._best_throw(count) for count in range(self.situation.most + 1)]
        return {max(best, key=self._raises): 1.0}

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        drawn = self.hands.draw(self.situation, thrown)
        reached, below = self.hands.highest_true[drawn.hands], np.cumsum(drawn.odds)
        honest = np.maximum(self.hands.highest_true[hands], self.situation.claim + 1)
        beaten = below[np.searchsorted(reached, honest, "right") - 1]
        copied = np.searchsorted(below, beaten + BLUFF_REACH * (1 - beaten) - 1e-12)
        bluff = np.maximum(reached[np.minimum(copied, len(reached) - 1)], honest)
        rate = self.bluff_rate
        odds: Array = (1 - rate) * (honest[:, None] == claims) + rate * (bluff[:, None] == claims)
        return odds

    def challenge(self, count: int) -> Array:
        must_lie = self._raises(self._best_throw(count)) < 0.5
        possible = self.hands.can_be_true(self.situation, count)
        challenge = np.where(possible & (not must_lie), self.bluff_rate, 1.0)
        challenge[-1] = 1.0
        return challenge

    def _best_throw(self, count: int) -> Cards:
        return max(self.hands.throws(self.situation.hand, count), key=self._raises)

    def _raises(self, thrown: Cards) -> float:
        _, hands, odds = self.hands.draw(self.situation, thrown)
        return round(float(odds @ (self.hands.highest_true[hands] > self.situation.claim)), 9)


class PlainBot(pyspiel.Bot):
    def __init__(self, bluff_rate: float, game: pyspiel.Game, player: int, seed: int) -> None:
        pyspiel.Bot.__init__(self)
        settings = getattr(game, "settings", None)
        if not isinstance(settings, PokerMenteurSettings) or settings.players != 2:
            raise RehydrateError("This bot plays only Poker Menteur for two.")
        self._hands, self._bluff_rate = hands_of(settings), bluff_rate
        self._rng = random.Random(f"{seed} {player}")

    def odds(self, state: pyspiel.State) -> dict[int, float]:
        position, hands = state.position, self._hands
        play = PlainPlay(hands, self._bluff_rate, choices.situation_of(hands, position))
        if position.phase == Phase.JUDGE:
            count, claim = choices.last_claim(hands, position)
            odds = choices.verdict_odds(position, play.challenge(count).item(claim))
        else:
            odds = choices.holders_odds(hands, play, position)
        return dict(zip(position.legal_actions(), odds, strict=True))

    def step(self, state: pyspiel.State) -> int:
        return draw(self.odds(state).items(), self._rng)

    def restart_at(self, state: pyspiel.State) -> None:
        """It keeps no memory of a game."""


truthful = functools.partial(PlainBot, 0.0)
bluffer = functools.partial(PlainBot, BLUFF_RATE)
