"""Information-set MCTS: Cowling, Powley and Whitehouse (2012), with a tree for each player."""

import dataclasses
import math
import random
from collections.abc import Callable, Sequence

import pyspiel

from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State

EXPLORATION = 1.4  # of what a win is worth


@dataclasses.dataclass
class _Node:
    visits: list[int]
    totals: list[float]

    def choose(self, exploration: float, rng: random.Random) -> int:
        untried = [index for index, visits in enumerate(self.visits) if not visits]
        if untried:
            return rng.choice(untried)
        doubt = exploration * math.sqrt(math.log(sum(self.visits)))
        bounds = [
            total / visits + doubt / math.sqrt(visits)
            for total, visits in zip(self.totals, self.visits, strict=True)
        ]
        return bounds.index(max(bounds))


def by_ismcts(
    game: pyspiel.Game,
    player: int,
    determinize: Callable[[Sampler], State],
    roll_out: Callable[[State], Sequence[float]],
    worth_of_a_win: float,
    budget: SearchBudget,
) -> MoveValues:
    kind, rng = spiel.knowledge_key_kind(game), budget.rng
    nodes: dict[tuple[object, ...], _Node] = {}
    while budget.go_on():
        position, in_tree = determinize(rng.random), True
        path: list[tuple[_Node, int, int]] = []
        while in_tree and position.current_player() != TERMINAL:
            choices = {}
            for mover in spiel.movers(position):
                actions = spiel.actions_of(position, mover)
                if len(actions) == 1 and len(path) >= len(spiel.movers(position)):
                    choices[mover] = actions[0]
                    continue
                # A determinization has no past, so its key may not tell the hands apart.
                key = (mover, spiel.key_of(position, mover, kind), *actions)
                if key not in nodes:
                    nodes[key], in_tree = _Node([0] * len(actions), [0.0] * len(actions)), False
                index = nodes[key].choose(EXPLORATION * worth_of_a_win, rng)
                path.append((nodes[key], index, mover))
                choices[mover] = actions[index]
            position = spiel.past_chance(spiel.after(position, choices), rng)
        returns = roll_out(position)
        for node, index, mover in path:
            node.visits[index] += 1
            node.totals[index] += returns[mover]
    root = next(node for key, node in nodes.items() if key[0] == player)
    values = [t / n if n else math.nan for t, n in zip(root.totals, root.visits, strict=True)]
    best = max(range(len(values)), key=lambda index: (root.visits[index], root.totals[index]))
    return MoveValues.greedy(values, best)
