"""A model of any bot, from asking it how it plays at the positions that matter most.

The bot is taken to treat like positions alike, and to follow our advice where it was not asked.
"""

import heapq
from collections.abc import Callable

import numpy as np
import pyspiel
from scipy.special import gammaln

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.specialists.liar.kernel import Play
from rehydrate_solvers.specialists.liar.positions import Advice, Position
from rehydrate_solvers.specialists.liar.public import TURN, card_of
from rehydrate_solvers.specialists.liar.symmetry import cards_in
from rehydrate_solvers.specialists.liar.walker import Notes
from rehydrate_solvers.tables.rows import Array, starts

TRUSTS = 10.0 ** np.arange(-2, 6.5, 0.5)  # as how many samples our advice may count
STRAY = 1e-4  # added to the advice, so that a sample of any move has a likelihood
MOST_SAMPLES = 2000  # of one set


class Interview:
    def __init__(
        self, game: CardGame, odds: Callable[[pyspiel.State, int], list[float]], advice: Advice
    ) -> None:
        self.game, self.odds, self.advice = game, odds, advice
        self.tells_odds = False  # until an answer is a mix, each is taken for one sample
        self.asked: dict[int, int] = {}  # how often, by key
        self._sums: dict[int, list[float]] = {}  # of the answers
        self._moves: dict[int, list[int]] = {}
        self._priors: dict[int, tuple[int, list[float]]] = {}  # the step, and our own odds
        self._dealt: dict[tuple[int, ...], pyspiel.State] = {}

    def ask(self, sets: Notes, most: int, go_on: Callable[[], bool]) -> int:
        """Ask up to so many questions, the weightiest first. Returns how many were asked."""
        keys, weights = sets.key.tolist(), sets.weight.tolist()

        def urgency(at: int) -> tuple[float, int]:
            # Another sample is worth what it takes off the error of their mean.
            return -weights[at] / (1 + self.asked.get(keys[at], 0)) ** 1.5, at

        waiting, done = sorted(map(urgency, range(len(keys)))), 0
        while waiting and done < most and go_on():
            _, at = heapq.heappop(waiting)
            if self.asked.get(keys[at], 0) < (1 if self.tells_odds else MOST_SAMPLES):
                self._ask_at(sets, at)
                heapq.heappush(waiting, urgency(at))
                done += 1
        return done

    def model(self) -> Play:
        keys = sorted(self.asked)
        first = starts(np.array([len(self._moves[key]) for key in keys], np.int64))
        actions = np.array([action for key in keys for action in self._moves[key]], np.int64)
        odds = np.array([often for key in keys for often in self._sums[key]], np.float64)
        if keys and not self.tells_odds:
            steps = np.array([self._priors[key][0] for key in keys])
            prior = np.array([often for key in keys for often in self._priors[key][1]])
            odds += _trust(odds, prior + STRAY, first, steps) * prior
        return Play(np.array(keys, np.int64), first.astype(np.int64), actions, odds, 0.0, 0.0)

    def _ask_at(self, sets: Notes, at: int) -> None:
        key, actions = sets.key.item(at), [a for a in sets.history[at].tolist() if a >= 0]
        position = Position(sets.face_up.item(at), tuple(actions), sets.hand.item(at))
        state = self._state(position, sets.other.item(at))
        moves, odds = list(state.position.legal_actions()), self.odds(state, len(actions) % 2)
        self.tells_odds = self.tells_odds or max(odds) < 1 - 1e-9
        if key in self.asked:
            odds = [new + old for new, old in zip(odds, self._sums[key], strict=True)]
        elif not self.tells_odds:
            own = dict(self.advice.strategy.odds(self.advice.node(position), position.hand))
            self._priors[key] = len(actions) % 3, [own.get(action, 0.0) for action in moves]
        self.asked[key], self._moves[key], self._sums[key] = self.asked.get(key, 0) + 1, moves, odds

    def _state(self, position: Position, other: int) -> pyspiel.State:
        hands = [other, position.hand] if len(position.actions) % 2 else [position.hand, other]
        for turn, ask in enumerate(position.actions[TURN::3]):
            hands[turn % 2] += card_of(ask)
        if (piles := (position.face_up, *hands)) not in self._dealt:
            deck, state = self.game.settings.deck, self.game.new_initial_state()
            hidden = (1 << len(deck)) - 1 - sum(piles)
            order = tuple(deck[card] for pile in (*piles, hidden) for card in cards_in(pile))
            while state.is_chance_node():
                state.apply_action(state.position.chance_action(order))
            self._dealt[piles] = state
        state = self._dealt[piles].clone()
        for action in position.actions:
            state.apply_action(action)
        return state


def _trust(counts: Array, prior: Array, first: Array, steps: Array) -> Array:
    """By entry: as how many samples to count the advice, so that noise is not taken for a habit.

    For asks, answers and verdicts apart, it is the number that makes the counts likeliest under a
    Dirichlet prior around the advice.
    """
    samples, mass = (np.add.reduceat(part, first[:-1]) for part in (counts, prior))
    likelihoods = []
    for trust in TRUSTS:
        by_set = np.add.reduceat(
            gammaln(trust * prior + counts) - gammaln(trust * prior), first[:-1]
        )
        by_set += gammaln(trust * mass) - gammaln(trust * mass + samples)
        likelihoods.append(np.bincount(steps, by_set, minlength=3))
    return np.repeat(TRUSTS[np.argmax(likelihoods, axis=0)][steps], np.diff(first))
