"""Players who are cheap enough for thousands of games. None goes by the clock."""

import random
from collections.abc import Callable

import pyspiel

from rehydrate_games.parts.chance import one
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.depth_limited import DepthLimited
from rehydrate_solvers.bots.heuristic import Heuristic, heuristic_of
from rehydrate_solvers.bots.search_budget import SearchBudget
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import table_that_ships, trained_table
from rehydrate_solvers.tables.table import StrategyTable

BLIND_SIMULATIONS = 30  # for a game of which nothing is known but its rules

Player = Callable[[pyspiel.State, int, random.Random], int]  # from a state and a seat, an action


def at_random(state: pyspiel.State, seat: int, rng: random.Random) -> int:
    return one(spiel.actions_of(bare(state), seat), rng.random)


def by_table(table: StrategyTable) -> Player:
    return lambda state, seat, rng: spiel.draw(table.action_probabilities(state, seat).items(), rng)


class QuickPlayer:
    """The cheapest player that knows the game, or with `simulations` the best bot.

    `kind` says what it goes by. It reads no table of the user's.
    """

    def __init__(self, game: pyspiel.Game, seed: int, simulations: int | None = None) -> None:
        self.move: Player
        self.adviser: Adviser | None = None
        knows_it = isinstance(game, CardGame) and not simulations
        if knows_it and has_simulator(game) and (usual := trained_table(game)):
            self.kind = "network"
            self.move = by_table(StrategyTable(game, usual.header, usual.rows, usual.extras))
        elif knows_it and type(heuristic := heuristic_of(game)) is not Heuristic:
            self._heuristic, searches = heuristic, isinstance(heuristic, DepthLimited)
            self.kind = "short search" if searches else "rule of thumb"
            self.move = self._by_search if searches else self._by_thumb
        else:
            simulations = simulations or (1 if specialist_for(game) else BLIND_SIMULATIONS)
            self.kind, self.move = "bot", self._by_bot
            self.adviser = Adviser(game, None, seed, think_seconds=None, simulations=simulations)
            self.adviser.table = table_that_ships(game)

    def _by_bot(self, state: pyspiel.State, seat: int, rng: random.Random) -> int:
        assert self.adviser is not None
        advice = self.adviser.advise(state, seat, with_values=False)
        return spiel.draw([(move.action, move.probability) for move in advice], rng)

    def _by_search(self, state: pyspiel.State, seat: int, rng: random.Random) -> int:
        estimate = self._heuristic.search(state, seat, SearchBudget(str(rng.random()), Budget(), 1))
        assert estimate is not None
        actions = state.position.legal_actions()
        return spiel.draw(zip(actions, estimate.probabilities, strict=True), rng)

    def _by_thumb(self, state: pyspiel.State, seat: int, rng: random.Random) -> int:
        position = state.position
        if getattr(position, "inventors", ()):  # priors do not cover the choice of a new rule
            return self._by_search(state, seat, rng)
        if self._heuristic.priors_read_hidden:
            position = self._heuristic.determinizer(state, seat)(rng.random)
        if (priors := self._heuristic.root_priors(state, position)) is None:
            return at_random(state, seat, rng)
        most, actions = max(priors), position.legal_actions()
        best: list[int] = [
            action for action, prior in zip(actions, priors, strict=True) if prior == most
        ]
        return best[0] if len(best) == 1 else one(best, rng.random)
