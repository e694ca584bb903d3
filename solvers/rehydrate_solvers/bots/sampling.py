"""Information-set MCTS: Cowling, Powley and Whitehouse (2012), with a tree for each player."""

import dataclasses
import math
import random
from collections.abc import Sequence

import pyspiel

from rehydrate_games.parts.errors import RehydrateError
from rehydrate_games.parts.loading import open_spiel_errors, short_name
from rehydrate_games.parts.position import TERMINAL, bare
from rehydrate_solvers import states
from rehydrate_solvers.effort import Effort
from rehydrate_solvers.states import State
from rehydrate_solvers.tables.rows import Row

EXPLORATION = 0.7  # of the range of returns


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


def sampled_row(
    state: pyspiel.State, player: int, rng: random.Random, effort: Effort, simulations: int | None
) -> Row:
    """Search worlds drawn from what `player` knows. The true state itself is never played on."""
    game = state.get_game()
    kind = states.knowledge_key_kind(game)
    exploration = EXPLORATION * (game.max_utility() - game.min_utility())
    key, labels = states.key_of(state, player, kind), states.labels_of(state, player)
    root = _Node([0] * len(labels), [0.0] * len(labels))
    nodes = {(player, key): root}
    while sum(root.visits) < (simulations or len(labels)) or not (simulations or effort.spent):
        _simulate(_world(state, player, rng), nodes, kind, exploration, rng)
    values = [t / n if n else math.nan for t, n in zip(root.totals, root.visits, strict=True)]
    best = max(range(len(labels)), key=lambda index: (root.visits[index], root.totals[index]))
    probabilities = [float(index == best) for index in range(len(labels))]
    return Row(player, key, list(labels), list(labels.values()), probabilities, values)


def _world(state: pyspiel.State, player: int, rng: random.Random) -> State:
    game = state.get_game()
    if states.hides_nothing(game):
        return bare(state)
    if type(state).resample_from_infostate is not pyspiel.State.resample_from_infostate:
        return bare(state.resample_from_infostate(player, rng.random))
    try:
        with open_spiel_errors("resample"):
            return state.resample_from_infostate(player, rng.random)
    except RehydrateError:
        raise RehydrateError(
            f"{short_name(game)} cannot resample what is hidden, so a bot cannot search it fairly. "
            "Solve it, and give the bot the table."
        ) from None


def _simulate(
    world: State,
    nodes: dict[tuple[int, str], _Node],
    kind: states.KeyKind,
    exploration: float,
    rng: random.Random,
) -> None:
    path, in_tree = [], True
    while in_tree and world.current_player() != TERMINAL:
        choices = {}
        for player in states.movers(world):
            actions: Sequence[int] = states.actions_of(world, player)
            key = (player, states.key_of(world, player, kind))
            if key not in nodes:
                nodes[key], in_tree = _Node([0] * len(actions), [0.0] * len(actions)), False
            index = nodes[key].choose(exploration, rng)
            path.append((nodes[key], index, player))
            choices[player] = actions[index]
        world = states.past_chance(states.after(world, choices), rng)
    while world.current_player() != TERMINAL:
        world = states.random_step(world, rng)
    returns = world.returns()
    for node, index, player in path:
        node.visits[index] += 1
        node.totals[index] += returns[player]
