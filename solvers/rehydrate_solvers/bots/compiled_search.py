"""A value for each legal move: the network's opinion, corrected by as much search as time allows.

Rollouts follow Tesauro and Galperin (1996). All moves meet the same hidden cards and the same luck,
so their differences are far less noisy than their results. Each difference is weighed against the
network's by the two variances, and a move is dropped once it is clearly behind.
"""

import math
import random
from typing import Any

import numpy as np

from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.self_play import search_kernel
from rehydrate_solvers.self_play.actors import CompiledActor
from rehydrate_solvers.self_play.playing import Workspace, final_return
from rehydrate_solvers.self_play.reader import unpacked
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.simulators.kernel import LUCK, MOST_MOVES, SCORES
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

FIRST_ROLLOUTS = 4  # of every move
CLEARLY = 2.5  # standard deviations
ROLLOUTS_PER_SIMULATION, POSITIONS_PER_SIMULATION = 10, 100
POSITIONS_PER_SECOND = 400_000  # on the low side
FIRST_POSITIONS = 10_000  # for the shallowest look, which no budget may cut short
HASTE, PROVED = 1e-4, 0.985  # a quick win is better; a guess is never worth as much as a slow one
SLICE = 0.02  # seconds between two looks at the clock


class TrainedPlayer:
    """A network, which may have learned another variant, on this game's simulator."""

    def __init__(self, game: CardGame, table: StrategyTable) -> None:
        simulation, self.weights = simulation_of(game), unpacked(table.extras)
        assert simulation is not None
        self.simulation = simulation
        # Compile now, so that no move's time goes on it.
        position = spiel.past_chance(game.opening, random.Random(0))
        if not position.is_terminal():
            self.search(position, SearchBudget("", Budget(), 1))

    def search(self, position: Rules[Any], budget: SearchBudget) -> MoveValues:
        return _Search(CompiledActor(self.simulation, 0), self.weights, position, budget).run()


class _Search:
    def __init__(
        self, actor: CompiledActor, weights: Array, position: Rules[Any], budget: SearchBudget
    ) -> None:
        self.simulation, self.weights, self.budget = actor.simulation, weights, budget
        self.rules, self.tuning = self.simulation.kernels, self.simulation.tuning
        self.player, self.room = position.player, Workspace.new(budget.rng.getrandbits(62))
        self.root = self.simulation.load(position)
        self.root[LUCK] = budget.rng.getrandbits(62)
        self.simulation.simulator.kernels.determinize(self.root, self.player)
        # From here on nothing can depend on the true cards.
        self.actions = self.simulation.moves(self.root)
        self.odds, values = actor.opinion_at(weights, self.root)
        self.values = np.array([self._worth(value) for value in values])

    def run(self) -> MoveValues:
        endgame = self.simulation.simulator.endgame
        if endgame and (ends := endgame(self.root, self.actions.tolist())):
            return self._from_final_scores(ends)
        if self.simulation.simulator.is_open(self.root):
            order, search = np.argsort(-self.odds), _AlphaBeta(self)
            if (values := search.values(order, math.inf, math.inf, 0.0, share=0.7)) is not None:
                return self._best_of(values, values)
        if not self.tuning.doubt:
            # The mix stays, but with less of the blur that the entropy bonus gave it.
            return self._clipped(self.odds**2, self.values)
        return self._by_minimax() if self.tuning.by_minimax else self._by_rollouts()

    def _from_final_scores(self, ends: list[list[int]]) -> MoveValues:
        values, end = [], self.root.copy()
        for scores in ends:
            end[SCORES : SCORES + len(scores)] = scores
            values.append(final_return(end, self.player))
        # Among equals, the most points: the other player may yet slip.
        best = max(range(len(ends)), key=lambda move: (ends[move][self.player], self.odds[move]))
        return MoveValues.greedy(values, best)

    def _worth(self, value: float) -> float:
        return float(search_kernel.worth(self.root, self.player, value, self.tuning.spread))

    def _by_rollouts(self) -> MoveValues:
        unit, favourite = max(self._worth(0.5) - self._worth(-0.5), 1e-6), int(self.odds.argmax())
        priors = self.values - self.values[favourite]
        doubts = (unit * self.tuning.doubt - priors / 2) ** 2
        counts, sums, squares = np.zeros((3, len(priors)))
        is_open, rows, total = np.ones(len(priors), bool), FIRST_ROLLOUTS, 0.0
        while rows:
            began, results = self.budget.clock.elapsed, self._roll_out(is_open, rows)
            took, own = self.budget.clock.elapsed - began, results[:, is_open[:favourite].sum()]
            gains, total = results - own[:, None], total + own.sum()
            counts[is_open] += rows
            sums[is_open] += gains.sum(axis=0)
            squares[is_open] += (gains**2).sum(axis=0)
            # One large difference is added: a few equal results prove little.
            noise = (squares - sums**2 / counts + unit**2) / counts
            variances = 1 / (1 / doubts + counts / noise)
            means = variances * (priors / doubts + sums / noise)
            is_open &= means + CLEARLY * np.sqrt(variances) >= means.max()
            is_open[favourite] = True
            rows = self._next_rows(rows, took, is_open.sum(), results.size)
        # The network's own value counts as a few rollouts.
        value = (total + FIRST_ROLLOUTS * self.values[favourite]) / (counts.max() + FIRST_ROLLOUTS)
        return self._clipped(np.arange(len(means)) == means.argmax(), value + means)

    def _roll_out(self, is_open: Array, rows: int) -> Array:
        actions, states = self.actions[is_open], np.zeros((2, len(self.root)), np.int64)
        results, tuning = np.zeros((rows, len(actions))), self.tuning
        arrays = self.weights, self.root, states, self.room, actions, results
        search_kernel.roll_out(self.rules, *arrays, tuning.horizon, tuning.spread)
        return results

    def _next_rows(self, rows: int, took: float, moves: int, rollouts: int) -> int:
        """Twice as many, as far as the budget goes. None once the choice is clear."""
        self.budget.done += math.ceil(rollouts / ROLLOUTS_PER_SIMULATION)
        if moves == 1 or not self.budget.go_on(0):
            return 0
        if self.budget.simulations:
            room = (self.budget.simulations - self.budget.done) * ROLLOUTS_PER_SIMULATION
        else:
            clock = self.budget.clock
            room = int(min(clock.seconds - clock.elapsed, SLICE) * rollouts / max(took, 1e-6))
        return max(min(2 * rows, room // moves), 0)

    def _by_minimax(self) -> MoveValues:
        """One step deeper each time. A move that is far behind gets only a bound."""
        values, search = self.odds, _AlphaBeta(self)
        for depth in range(search_kernel.DEEPEST):
            order = np.lexsort((-self.odds, -values))
            deeper = search.values(order, depth, self.tuning.doubt, HASTE, share=1.0)
            if deeper is None:
                break
            values, is_lost = deeper, deeper.max() < PROVED * self._worth(-1)
            if is_lost or values.max() > PROVED or not search.guesses:
                break
        return self._best_of(values, np.where(abs(values) > PROVED, np.sign(values), values))

    def _best_of(self, values: Array, shown: Array) -> MoveValues:
        best = np.lexsort((-self.odds, -values))[0]
        return self._clipped(np.arange(len(values)) == best, shown)

    def _clipped(self, odds: Array, values: Array) -> MoveValues:
        game = self.simulation.game
        values = np.clip(values, game.min_utility(), game.max_utility())
        return MoveValues((odds / odds.sum()).tolist(), values.tolist())


class _AlphaBeta:
    def __init__(self, search: _Search) -> None:
        self.search, self.searched, self.guesses = search, 0, 0
        self.states = np.zeros((search_kernel.DEEPEST, len(search.root)), np.int64)
        self.frames = np.zeros((len(self.states), search_kernel.FRAME + MOST_MOVES))
        self.actions = np.zeros((len(self.states), MOST_MOVES), np.int32)

    def values(
        self, order: Array, depth: float, window: float, haste: float, share: float
    ) -> Array | None:
        """Of each move, if that takes no more than this share of the budget."""
        search, values, counts = self.search, np.full(len(order), -np.inf), np.zeros(2, np.int64)
        room = search.room._replace(luck=search.root[LUCK : LUCK + 1])
        arrays = search.weights, self.states, self.frames, self.actions, room
        for move in order:
            counts[0] = allowed = self._positions_left(share) if depth else FIRST_POSITIONS
            self.states[0], alpha = search.root, values.max() - window
            search.simulation.simulator.kernels.play(self.states[0], int(search.actions[move]))
            values[move] = search_kernel.alpha_beta(
                search.rules, *arrays, search.player, float(depth), alpha, haste, counts
            )
            self.searched += allowed - int(counts[0])
            if math.isnan(values[move]):
                return None
        self.guesses = counts[1]
        return values

    def _positions_left(self, share: float) -> int:
        budget = self.search.budget
        if budget.simulations:
            return int(share * budget.simulations * POSITIONS_PER_SIMULATION) - self.searched
        spare = share * budget.clock.seconds - budget.clock.elapsed
        return 0 if budget.clock.spent else int(spare * POSITIONS_PER_SECOND)
