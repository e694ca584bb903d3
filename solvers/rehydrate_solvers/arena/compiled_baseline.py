"""Plain IS-MCTS on a game's simulator: Cowling, Powley and Whitehouse (2012), with one observer.

It has the speed of our own search and none of its knowledge: no network, and random rollouts.
"""

import math
import random
import time
from collections.abc import Callable

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.self_play.playing import copy, final_return, fresh_luck
from rehydrate_solvers.simulators.kernel import BY_MARGIN, LUCK, MOST_MOVES, PLAYER, below
from rehydrate_solvers.simulators.protocol import Kernels, Simulation
from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.tables.rows import Array

EXPLORATION = 1.4  # the paper's 0.7, for returns from -1 to 1
VISITS, CHANCES, TOTAL = range(3)  # a node's figures. It has a chance whenever its move is legal.
DEEPEST, MOST_NODES = 200, 1 << 20
MOST_PER_SECOND = 500_000  # simulations, for the size of the tree


class CompiledBaseline:
    """`seconds` gives the CPU time for the next move, unless `simulations` is given."""

    def __init__(
        self,
        simulation: Simulation,
        seconds: Callable[[], float],
        simulations: int | None,
        seed: int,
    ) -> None:
        self.simulations = 0  # of the last move
        self._simulation, self._seconds, self._most = simulation, seconds, simulations
        self._luck = np.array([random.Random(seed).getrandbits(62)])

    def step(self, state: pyspiel.State) -> int:
        began, allowed = time.thread_time(), math.inf if self._most else self._seconds()
        simulation, most = self._simulation, self._most or math.inf
        root = simulation.load(bare(state))
        nodes = min(self._most or math.ceil(allowed * MOST_PER_SECOND), MOST_NODES)
        keys = np.zeros(2 << nodes.bit_length(), np.int64)
        figures, room = np.zeros((len(keys), 3)), np.array([nodes])
        exploration = EXPLORATION * (simulation.tuning.spread if root[BY_MARGIN] else 1.0)
        scratch = root.copy(), np.zeros(MOST_MOVES, np.int32), np.zeros(DEEPEST, np.int64)
        self.simulations = 0
        while self.simulations < most and (
            not self.simulations or time.thread_time() - began < allowed
        ):
            more = int(min(self.simulations // 16 + 1, most - self.simulations))
            tree = keys, figures, room
            _simulate(simulation.kernels, root, *tree, *scratch, self._luck, exploration, more)
            self.simulations += more

        def merit(action: int) -> tuple[float, float]:
            node = figures[_node(keys, _key(len(keys), root[PLAYER], action))]
            return node[VISITS], node[TOTAL]

        return int(max(simulation.moves(root).tolist(), key=merit))


@kernel
def _key(parent: int, mover: int, action: int) -> int:
    return (parent + 1) << 32 | action << 4 | mover


@kernel
def _node(keys: Array, key: int) -> int:
    """The key's place in an open hash table, or the free place that it would take."""
    place = (key * 0x9E3779B97F4A7C1 >> 36) & (len(keys) - 1)
    while keys[place] and keys[place] != key:
        place = (place + 1) & (len(keys) - 1)
    return place


@helper
def _select(
    keys: Array,
    figures: Array,
    parent: int,
    mover: int,
    actions: Array,
    luck: Array,
    exploration: float,
) -> int:
    """An untried action if there is one, and otherwise that with the highest bound."""
    chosen, untried, highest = actions[0], 0, -np.inf
    for action in actions:
        node = _node(keys, _key(parent, mover, np.int64(action)))
        if not keys[node]:
            untried += 1
            chosen = chosen if below(luck, untried) else action
            continue
        figures[node, CHANCES] += 1
        doubt = math.sqrt(math.log(figures[node, CHANCES]) / figures[node, VISITS])
        bound = figures[node, TOTAL] / figures[node, VISITS] + exploration * doubt
        if not untried and bound > highest:
            chosen, highest = action, bound
    return int(np.int64(chosen))


@kernel
def _simulate(
    rules: Kernels,
    root: Array,
    keys: Array,
    figures: Array,
    room: Array,
    state: Array,
    actions: Array,
    path: Array,
    luck: Array,
    exploration: float,
    simulations: int,
) -> None:
    """Each adds one node while `room` lasts. The root is the node after the last place."""
    for _ in range(simulations):
        copy(root, state)
        state[LUCK] = fresh_luck(luck)
        rules.determinize(state, root[PLAYER])
        node, depth, in_tree = len(keys), 0, True
        while state[PLAYER] != TERMINAL:
            moves, mover = rules.moves(state, actions), state[PLAYER]
            if not in_tree or depth == DEEPEST:
                rules.play(state, actions[below(luck, moves)])
                continue
            action = _select(keys, figures, node, mover, actions[:moves], luck, exploration)
            key = _key(node, mover, action)
            node = _node(keys, key)
            in_tree = keys[node] != 0
            if not in_tree and room[0]:
                keys[node], figures[node, CHANCES], room[0] = key, 1, room[0] - 1
            if keys[node]:
                path[depth], depth = node, depth + 1
            rules.play(state, action)
        for node in path[:depth]:
            figures[node, VISITS] += 1
            figures[node, TOTAL] += final_return(state, keys[node] & 15)
