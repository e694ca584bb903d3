"""Monte Carlo CFR, for trees too large to walk: Lanctot et al. (2009), by outcome sampling.

Each iteration plays one game for each player, so its cost does not grow with the tree.
"""

import contextlib
import dataclasses
import math
import random
import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.driver import Driver, Result, Step, Steps, TimeIsUp
from rehydrate_solvers.request import Request
from rehydrate_solvers.support.intervals import margin_of
from rehydrate_solvers.support.spiel import (
    State,
    actions_of,
    after,
    draw,
    key_of,
    knowledge_key_kind,
    labels_of,
    movers,
    past_chance,
)
from rehydrate_solvers.tables.rows import Row, Rows
from rehydrate_solvers.tables.table import StrategyTable

EXPLORATION = 0.6
USUAL_ITERATIONS = 100_000
USUAL_MOVES = 3_000_000  # ends a run with no stated budget sooner, if its games are long
MOST_BYTES = 1_000_000_000  # roughly, for stored sets; further ones are played uniformly
TRIAL_GAMES, TRIAL_MOVES, BRIEF_TRIAL_MOVES = 10_000, 300_000, 20_000


class InfoSet(NamedTuple):
    labels: dict[int, str]
    regret: list[float]
    average: list[float]
    value_sum: list[float]  # returns after each action, weighted as in `weight_sum`
    weight_sum: list[float]


class Mccfr:
    def __init__(self, game: pyspiel.Game, seed: int) -> None:
        self.game, self.seed = game, seed
        self.kind = knowledge_key_kind(game)
        self.nodes: dict[tuple[int, str], InfoSet] = {}
        self.iterations = self.moves = self.bytes_used = 0
        self._root = bare(game.new_initial_state())
        self._menus: dict[tuple[tuple[int, str], ...], dict[int, str]] = {}

    def iterate(self) -> None:
        # A stream for each iteration, so that a resumed run needs no stored generator.
        rng = random.Random(self.seed << 40 | self.iterations)
        self.iterations += 1
        for player in range(self.game.num_players()):
            self._episode(player, rng)

    def _episode(self, learner: int, rng: random.Random) -> None:
        state, path, sampled = past_chance(self._root, rng), [], 1.0
        while state.current_player() != TERMINAL:
            choices = {}
            for player in movers(state):
                node = self._node(state, player)
                strategy = _shares([max(regret, 0.0) for regret in node.regret])
                if player == learner:
                    floor = EXPLORATION / len(strategy)
                    odds = [floor + (1 - EXPLORATION) * share for share in strategy]
                    index = draw(enumerate(odds), rng)
                    path.append((node, strategy, index, odds[index], sampled))
                    sampled = max(sampled * odds[index], 1e-100)
                else:
                    # This set is met in proportion to its owner's reach times `sampled`.
                    for index, share in enumerate(strategy):
                        node.average[index] += self.iterations * share / sampled
                    index = draw(enumerate(strategy), rng)
                choices[player] = actions_of(state, player)[index]
            state = past_chance(after(state, choices), rng)
            self.moves += 1
        payoff, onward = state.returns()[learner], 1.0
        for node, strategy, index, chosen, before in reversed(path):
            node.value_sum[index] += self.iterations * onward * payoff
            node.weight_sum[index] += self.iterations * onward
            estimate = payoff * onward / (chosen * before)
            for other in range(len(strategy)):
                node.regret[other] += estimate * ((other == index) - strategy[index])
            onward *= strategy[index] / chosen

    def _node(self, state: State, player: int) -> InfoSet:
        key = (player, key_of(state, player, self.kind))
        node = self.nodes.get(key)
        if node is None:
            labels = labels_of(state, player)
            node = InfoSet(labels, *([0.0] * len(labels) for _ in range(4)))
            if self.bytes_used < MOST_BYTES:
                self._store(key, node)
        return node

    def _store(self, key: tuple[int, str], node: InfoSet) -> None:
        labels = self._menus.setdefault(tuple(node.labels.items()), node.labels)
        self.nodes[key] = node._replace(labels=labels)
        self.bytes_used += 600 + len(key[1]) + 200 * len(labels)

    def strategy_at(self, node: InfoSet) -> list[float]:
        # A lone player is never the one whose average is kept.
        return _shares(node.average if any(node.average) else [max(r, 0.0) for r in node.regret])

    def result(self, request: Request, trial: Iterable[list[float]]) -> Result:
        keys, returns = sorted(self.nodes), list(zip(*trial, strict=True))
        values = [statistics.fmean(column) for column in returns]
        margins = [margin_of(column) for column in returns]
        intervals = [[value - m, value + m] for value, m in zip(values, margins, strict=True)]
        return Result(
            "mccfr",
            self.kind,
            values,
            rows=Rows.of(self._row(*key) for key in keys),
            settings={"asked": request.method, "iterations": self.iterations, "moves": self.moves},
            evidence={"self_play_games": len(returns[0]), "intervals_95": intervals},
        )

    def resumable(self, result: Result) -> Result:
        nodes = [self.nodes[key] for key in sorted(self.nodes)]
        sums = [[x for node in nodes for x in node[part]] for part in range(1, 5)]
        return dataclasses.replace(result, arrays={"resume.sums": np.array(sums, np.float64)})

    def restore(self, earlier: StrategyTable) -> None:
        sums, first = earlier.extras["resume.sums"], earlier.rows.first
        for index, row in enumerate(earlier.rows):
            labels = dict(zip(row.actions, row.labels, strict=True))
            node = InfoSet(labels, *sums[:, first[index] : first[index + 1]].tolist())
            self._store((row.player, row.key), node)
        self.iterations, self.moves = (earlier.header.settings[n] for n in ("iterations", "moves"))

    def _row(self, player: int, key: str) -> Row:
        node = self.nodes[player, key]
        sums = zip(node.value_sum, node.weight_sum, strict=True)
        values = [total / weight if weight else math.nan for total, weight in sums]
        labels = node.labels
        return Row(player, key, list(labels), list(labels.values()), self.strategy_at(node), values)

    def trial(self, most_moves: int) -> Iterator[list[float]]:
        """The returns of games in which the average strategy plays itself."""
        rng, games, moves = random.Random(-1 - self.seed), 0, 0
        while games < 2 or (games < TRIAL_GAMES and moves < most_moves):
            state = past_chance(self._root, rng)
            while state.current_player() != TERMINAL:
                choices = {
                    player: self._average_move(state, player, rng) for player in movers(state)
                }
                state, moves = past_chance(after(state, choices), rng), moves + 1
            games += 1
            yield state.returns()

    def _average_move(self, state: State, player: int, rng: random.Random) -> int:
        node = self.nodes.get((player, key_of(state, player, self.kind)))
        actions = actions_of(state, player)
        if node is None:
            return rng.choice(actions)
        return draw(zip(actions, self.strategy_at(node), strict=True), rng)


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [w / total for w in weights] if total > 0 else [1 / len(weights)] * len(weights)


def solve_by_sampling(driver: Driver) -> Steps:
    request, earlier = driver.request, driver.earlier
    run = Mccfr(request.game, request.seed)
    if earlier is not None:
        if earlier.method != "mccfr" or earlier.header.seed != request.seed:
            raise driver.cannot_resume("another method or seed")
        run.restore(earlier)

    def so_far() -> Result:
        return run.resumable(run.result(request, run.trial(BRIEF_TRIAL_MOVES)))

    budgeted = request.iterations or request.seconds
    last = request.iterations or (math.inf if budgeted else USUAL_ITERATIONS)
    most_moves, done, returns = math.inf if budgeted else USUAL_MOVES, 0.0, []
    with contextlib.suppress(TimeIsUp):
        while (done := max(run.iterations / last, run.moves / most_moves)) < 1:
            run.iterate()
            detail = f"{run.iterations:,} iterations, {len(run.nodes):,} information sets"
            yield Step("Sampling", done, 1, detail, so_far)
    yield Step("Trying it out", so_far=so_far, timed=False)
    # A short solve stays short.
    for game in run.trial(min(TRIAL_MOVES, BRIEF_TRIAL_MOVES + run.moves // 2)):
        returns.append(game)
        yield Step("Trying it out", detail=f"{len(returns):,} games", timed=False)
    result = run.result(request, returns)
    return run.resumable(result) if done < 1 else result
