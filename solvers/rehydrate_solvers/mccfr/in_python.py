"""MCCFR on any game, with a dictionary of the information sets that it has met."""

import math
import random
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.mccfr.sampler import EXPLORATION, IN_PYTHON, Listed, Sampler, play, shares
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable

MOST_BYTES = 1_000_000_000  # roughly, for stored sets; further ones are played uniformly
SECONDS_FOR_A_BYTE = 1.5e-8  # to make a table of them


class InfoSet(NamedTuple):
    labels: dict[int, str]
    regret: list[float]
    average: list[float]
    value_sum: list[float]  # returns after each action, weighted as in `weight_sum`
    weight_sum: list[float]

    def strategy(self) -> list[float]:
        return shares([max(regret, 0.0) for regret in self.regret])

    def add_to_average(self, strategy: list[float], weight: float) -> None:
        for index, share in enumerate(strategy):
            self.average[index] += weight * share


class PythonSampler(Sampler):
    name = IN_PYTHON

    def __init__(self, root: State, game: pyspiel.Game, seed: int, is_external: bool) -> None:
        super().__init__(root, game, seed, is_external)
        self.nodes: dict[tuple[int, str], InfoSet] = {}
        self.bytes_used = 0
        self._menus: dict[tuple[tuple[int, str], ...], dict[int, str]] = {}

    def run(self, iterations: int, budget: Budget) -> None:
        for _ in range(iterations):
            # A stream for each iteration, so that a resumed run needs no stored generator.
            rng = random.Random(self.seed << 40 | self.iterations)
            self.iterations += 1
            for player in range(self.game.num_players()):
                (self._traverse if self.is_external else self._episode)(player, rng, budget)

    def _episode(self, learner: int, rng: random.Random, budget: Budget) -> None:
        path: list[tuple[InfoSet, list[float], int, float, float]] = []
        sampled = 1.0

        def choose(state: State, player: int) -> int:
            nonlocal sampled
            node = self._node(state, player)
            strategy = node.strategy()
            if player == learner:
                floor = EXPLORATION / len(strategy)
                odds = [floor + (1 - EXPLORATION) * share for share in strategy]
                index = spiel.draw(enumerate(odds), rng)
                path.append((node, strategy, index, odds[index], sampled))
                sampled = max(sampled * odds[index], 1e-100)
            else:
                # This set is met in proportion to its owner's reach times `sampled`.
                node.add_to_average(strategy, self.iterations / sampled)
                index = spiel.draw(enumerate(strategy), rng)
            return spiel.actions_of(state, player)[index]

        returns, moves = play(self.root, choose, rng, budget)
        if returns is None:
            raise Stopped
        payoff, onward, self.moves = returns[learner], 1.0, self.moves + moves
        for node, strategy, index, chosen, before in reversed(path):
            node.value_sum[index] += self.iterations * onward * payoff
            node.weight_sum[index] += self.iterations * onward
            estimate = payoff * onward / (chosen * before)
            for other in range(len(strategy)):
                node.regret[other] += estimate * ((other == index) - strategy[index])
            onward *= strategy[index] / chosen

    def _traverse(self, learner: int, rng: random.Random, budget: Budget) -> None:
        visits, value = [self._visit(self.root, learner, rng)], None
        while visits:
            try:
                child = next(visits[-1]) if value is None else visits[-1].send(value)
            except StopIteration as done:
                visits.pop()
                value = done.value
                continue
            visits.append(self._visit(child, learner, rng))
            value, self.moves = None, self.moves + 1
            if self.moves % 64 == 0 and budget.overdue:
                raise Stopped

    def _visit(
        self, state: State, learner: int, rng: random.Random
    ) -> Generator[State, float, float]:
        """The learner's return, who tries every move. The others' moves and chance's are drawn."""
        state = spiel.past_chance(state, rng)
        if state.current_player() == TERMINAL:
            return float(state.returns()[learner])
        choices = dict.fromkeys(spiel.movers(state), 0)
        for player in [mover for mover in choices if mover != learner]:
            node = self._node(state, player)
            node.add_to_average(strategy := node.strategy(), self.iterations)
            choices[player] = spiel.draw(zip(node.labels, strategy, strict=True), rng)
        if learner not in choices:
            return (yield spiel.after(state, choices))
        node, values = self._node(state, learner), []
        for action in node.labels:
            values.append((yield spiel.after(state, choices | {learner: action})))
        expected = sum(share * value for share, value in zip(node.strategy(), values, strict=True))
        for index, value in enumerate(values):
            node.regret[index] += value - expected
            node.value_sum[index] += self.iterations * value
            node.weight_sum[index] += self.iterations
        return expected

    def _node(self, state: State, player: int) -> InfoSet:
        key = (player, spiel.key_of(state, player, self.kind))
        node = self.nodes.get(key)
        if node is None:
            labels = spiel.labels_of(state, player)
            node = InfoSet(labels, *([0.0] * len(labels) for _ in range(4)))
            if self.bytes_used < MOST_BYTES:
                self._store(key, node)
        return node

    def _store(self, key: tuple[int, str], node: InfoSet) -> None:
        labels = self._menus.setdefault(tuple(node.labels.items()), node.labels)
        self.nodes[key] = node._replace(labels=labels)
        self.bytes_used += 600 + len(key[1]) + 200 * len(labels)

    def listed(self, budget: Budget) -> Listed:
        return {key: _row(*key, node) for key, node in self.nodes.items()}

    def seconds_to_finish(self, seconds_so_far: float) -> float:
        return SECONDS_FOR_A_BYTE * self.bytes_used

    def arrays(self) -> dict[str, Array]:
        nodes = [self.nodes[key] for key in sorted(self.nodes)]
        sums = [[x for node in nodes for x in node[part]] for part in range(1, 5)]
        return {"resume.sums": np.array(sums, np.float64)}

    def restore(self, earlier: StrategyTable) -> None:
        sums, first = earlier.extras["resume.sums"], earlier.rows.first
        for index, row in enumerate(earlier.rows):
            labels = dict(zip(row.actions, row.labels, strict=True))
            node = InfoSet(labels, *sums[:, first[index] : first[index + 1]].tolist())
            self._store((row.player, row.key), node)


def _row(player: int, key: str, node: InfoSet) -> Row:
    sums = zip(node.value_sum, node.weight_sum, strict=True)
    values = [total / weight if weight else math.nan for total, weight in sums]
    # A lone player is never the one whose average is kept.
    odds = shares(node.average) if any(node.average) else node.strategy()
    return Row(player, key, list(node.labels), list(node.labels.values()), odds, values)
