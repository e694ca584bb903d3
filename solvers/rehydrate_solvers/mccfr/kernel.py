"""Compiled MCCFR, on a tree that lies in arrays or on a simulator. The other of the two is None.

On a tree, a state is just a node's number. An information set owns a row of `sums` for each move.
"""

from typing import NamedTuple

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_solvers.mccfr.sampler import EXPLORATION
from rehydrate_solvers.self_play.playing import Workspace, copy, final_return, fresh_luck, restart
from rehydrate_solvers.simulators.kernel import END, MOST_MOVES, PLAYER, uniform
from rehydrate_solvers.simulators.protocol import Kernels
from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.tables.rows import Array

REGRET, AVERAGE, VALUE_SUM, WEIGHT_SUM, SHARE, VALUE = range(6)  # the last two are scratch
MOVER, FIRST_CHILD, CHILDREN, FIRST_ROW = range(4)
ROW, MOVES, CHOICE = range(3)
UNSTORED = MOST_MOVES  # the first rows of a simulator's sums serve the sets that have none


class Tree(NamedTuple):
    nodes: Array  # [node, MOVER to FIRST_ROW]. A leaf's row is one of `returns`.
    odds: Array  # by node: chance's, of it and its elder siblings
    returns: Array


class Simulated(NamedTuple):
    rules: Kernels
    blank: Array
    room: Workspace
    keys: Array  # an open hash table of what movers notice
    first_rows: Array  # beside it
    used: Array  # sets, and rows of sums
    most: tuple[int, int]  # of each


class Path(NamedTuple):
    """The learner's decisions, from the root down."""

    states: Array
    marks: Array  # [depth, ROW to CHOICE]
    odds: Array  # [depth]: the choice's, as played and as sampled, and of all choices before


@kernel
def row_of(world: Simulated, state: Array, moves: int, may_add: bool) -> int:
    """For the moves that `room` lists. States that look alike to a network share their rows."""
    features, keys, used = world.room.features, world.keys, world.used
    features[0] = 1
    world.rules.describe(state, world.room.actions, moves, features)
    key = state[PLAYER] + 1
    for at in range(1, features[0]):
        key = (key ^ features[at] - END) * 0x100000001B3
    for at in range(moves):
        key = (key ^ world.room.actions[at]) * 0x100000001B3
    place = (key * 0x9E3779B97F4A7C1 >> 36) & (len(keys) - 1)
    while keys[place] and keys[place] != key | 1:
        place = (place + 1) & (len(keys) - 1)
    if not keys[place] and may_add and used[0] < world.most[0] and used[1] < world.most[1]:
        keys[place], world.first_rows[place] = key | 1, used[1]
        used[0], used[1] = used[0] + 1, used[1] + moves
    return int(world.first_rows[place])


@kernel
def _begin(world: Simulated | None, state: Array, luck: Array) -> None:
    state[0] = 0
    if world is not None:
        restart(world.rules, world.blank, state, fresh_luck(luck))


@kernel
def _decision(
    tree: Tree | None, world: Simulated | None, state: Array, luck: Array
) -> tuple[int, int, int]:
    """Goes on to the next choice. Its mover, its first row and its number of moves."""
    found = TERMINAL, 0, 0
    if tree is not None:
        found = _past_chance(tree, state, luck)
    if world is not None:
        found = _past_forced_moves(world, state)
    return found


@kernel
def _past_chance(tree: Tree, state: Array, luck: Array) -> tuple[int, int, int]:
    nodes, node = tree.nodes, state[0]
    while nodes[node, MOVER] == CHANCE:
        last, drawn = nodes[node, FIRST_CHILD] + nodes[node, CHILDREN] - 1, uniform(luck)
        node = nodes[node, FIRST_CHILD]
        while node < last and tree.odds[node] <= drawn:
            node += 1
    state[0] = node
    return nodes[node, MOVER], nodes[node, FIRST_ROW], nodes[node, CHILDREN]


@kernel
def _past_forced_moves(world: Simulated, state: Array) -> tuple[int, int, int]:
    while state[PLAYER] != TERMINAL:
        moves = world.rules.moves(state, world.room.actions)
        if moves > 1:
            return state[PLAYER], row_of(world, state, moves, True), moves
        world.rules.play(state, world.room.actions[0])
    return TERMINAL, 0, 0


@kernel
def _play(tree: Tree | None, world: Simulated | None, state: Array, choice: int) -> None:
    if tree is not None:
        state[0] = tree.nodes[state[0], FIRST_CHILD] + choice
    if world is not None:
        world.rules.moves(state, world.room.actions)
        world.rules.play(state, world.room.actions[choice])


@kernel
def _return(tree: Tree | None, state: Array, seat: int) -> float:
    if tree is not None:
        return float(tree.returns[tree.nodes[state[0], FIRST_ROW], seat])
    return float(final_return(state, seat))


@helper
def _match_regrets(sums: Array, row: int, moves: int) -> None:
    total = 0.0
    for at in range(row, row + moves):
        total += max(sums[at, REGRET], 0.0)
    for at in range(row, row + moves):
        sums[at, SHARE] = max(sums[at, REGRET], 0.0) / total if total > 0 else 1 / moves


@helper
def _draw(sums: Array, row: int, moves: int, exploration: float, luck: Array) -> int:
    left = uniform(luck)
    for choice in range(moves - 1):
        left -= exploration / moves + (1 - exploration) * sums[row + choice, SHARE]
        if left < 0:
            return choice
    return moves - 1


@kernel
def sample(
    tree: Tree | None,
    world: Simulated | None,
    is_external: bool,
    learner: int,
    weight: float,
    sums: Array,
    path: Path,
    luck: Array,
) -> int:
    """One update of the learner's regrets and the others' averages. Returns the moves made.

    External sampling tries each of the learner's moves in turn, and outcome sampling draws one.
    """
    state, marks, depth, sampled, made = path.states[-1], path.marks, 0, 1.0, 0
    _begin(world, state, luck)
    while True:
        mover, row, moves = _decision(tree, world, state, luck)
        made += 1
        if mover != TERMINAL:
            _match_regrets(sums, row, moves)
            is_learned = mover == learner and depth < len(marks)
            exploration = EXPLORATION if is_learned and not is_external else 0.0
            choice = 0 if is_learned and is_external else _draw(sums, row, moves, exploration, luck)
            if is_learned:
                share = sums[row + choice, SHARE]
                chosen = 1.0 if is_external else exploration / moves + (1 - exploration) * share
                marks[depth, ROW], marks[depth, MOVES], marks[depth, CHOICE] = row, moves, choice
                path.odds[depth, 0], path.odds[depth, 1], path.odds[depth, 2] = (
                    share,
                    chosen,
                    sampled,
                )
                if is_external:
                    copy(state, path.states[depth])
                depth, sampled = depth + 1, max(sampled * chosen, 1e-100)
            elif mover != learner:
                for at in range(row, row + moves):
                    sums[at, AVERAGE] += weight / sampled * sums[at, SHARE]
            _play(tree, world, state, choice)
            continue
        value, onward = _return(tree, state, learner), 1.0
        while depth:
            row, moves, choice = (
                marks[depth - 1, ROW],
                marks[depth - 1, MOVES],
                marks[depth - 1, CHOICE],
            )
            sums[row + choice, VALUE_SUM] += weight * onward * value
            sums[row + choice, WEIGHT_SUM] += weight * onward
            if is_external:
                sums[row + choice, VALUE] = value
                if choice + 1 < moves:
                    break
                value = 0.0
                for at in range(row, row + moves):
                    value += sums[at, SHARE] * sums[at, VALUE]
                for at in range(row, row + moves):
                    sums[at, REGRET] += weight * (sums[at, VALUE] - value)
            else:
                share, chosen, before = (
                    path.odds[depth - 1, 0],
                    path.odds[depth - 1, 1],
                    path.odds[depth - 1, 2],
                )
                estimate = weight * value * onward / (chosen * before)
                for at in range(moves):
                    sums[row + at, REGRET] += estimate * ((at == choice) - share)
                onward *= share / chosen
            depth -= 1
        if not depth:
            return made
        marks[depth - 1, CHOICE] += 1
        copy(path.states[depth - 1], state)
        _play(tree, world, state, marks[depth - 1, CHOICE])


@kernel
def iterate(
    tree: Tree | None,
    world: Simulated | None,
    is_external: bool,
    players: int,
    done: int,
    count: int,
    sums: Array,
    path: Path,
    luck: Array,
) -> int:
    """Iteration t counts t times, as in linear MCCFR: Brown and Sandholm (2019)."""
    made = 0
    for iteration in range(done + 1, done + count + 1):
        for learner in range(players):
            made += sample(tree, world, is_external, learner, float(iteration), sums, path, luck)
    return made
