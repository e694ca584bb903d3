"""A batch of games, with a row of `states` for each. Nothing here checks what it is given."""

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.self_play.playing import final_return, fresh_luck, restart
from rehydrate_solvers.simulators.kernel import END, PLAYER, SEATS
from rehydrate_solvers.simulators.protocol import Kernels
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array


@kernel
def deal_all(rules: Kernels, blank: Array, states: Array, luck: Array) -> None:
    for env in range(len(states)):
        restart(rules, blank, states[env], fresh_luck(luck[env]))


@kernel
def play_all(
    rules: Kernels,
    blank: Array,
    states: Array,
    luck: Array,
    actions: Array,
    rewards: Array,
    terminated: Array,
) -> None:
    """A game that ends is dealt again at once."""
    for env in range(len(states)):
        state = states[env]
        rules.play(state, actions[env])
        if state[PLAYER] == TERMINAL:
            terminated[env] = True
            for seat in range(state[SEATS]):
                rewards[env, seat] = final_return(state, seat)
            restart(rules, blank, state, fresh_luck(luck[env]))


@kernel
def list_moves(rules: Kernels, states: Array, mask: Array, legal: Array, starts: Array) -> None:
    """A game's actions go, in rising order, to legal[starts[env]:starts[env + 1]]."""
    for env in range(len(states)):
        actions = legal[starts[env] :]
        moves = rules.moves(states[env], actions)
        for move in range(moves):
            action, place = actions[move], move
            while place and actions[place - 1] > action:
                actions[place], place = actions[place - 1], place - 1
            actions[place], mask[env, action] = action, True
        starts[env + 1] = starts[env] + moves


@kernel
def first_illegal(legal: Array, starts: Array, actions: Array) -> int:
    """-1 if there is none."""
    for env in range(len(actions)):
        is_legal = False
        for move in range(starts[env], starts[env + 1]):
            is_legal |= legal[move] == actions[env]
        if not is_legal:
            return env
    return -1


@kernel
def describe_all(
    rules: Kernels,
    states: Array,
    legal: Array,
    starts: Array,
    described: Array,
    of_positions: Array,
    of_moves: Array,
) -> bool:
    """Fills a row for each position and each move, and says whether all their features fitted."""
    for env in range(len(states)):
        described[0] = 1
        rules.describe(states[env], legal[starts[env] :], starts[env + 1] - starts[env], described)
        at = _copy_row(described, 1, of_positions, env)
        for move in range(starts[env], starts[env + 1]):
            at = _copy_row(described, at, of_moves, move)
        if at != described[0]:
            return False
    return True


@helper
def _copy_row(described: Array, at: int, rows: Array, row: int) -> int:
    """Returns where the next list begins."""
    column = 0
    while column < rows.shape[1] and described[at] != END:
        rows[row, column], at, column = described[at], at + 1, column + 1
    return at + 1


@kernel
def count_bits(masks: Array) -> None:
    for place in range(len(masks)):
        masks[place] = count(masks[place])


@kernel
def spread_bits(masks: Array, columns: Array, rows: Array, first: int) -> None:
    """From column `first` on, each of a row's masks takes a column for each of `columns`."""
    width = len(columns)
    for env in range(len(masks)):
        for index in range(masks.shape[1]):
            bits = masks[env, index] & (1 << width) - 1
            while bits:
                rows[env, first + index * width + columns[lowest(bits)]] = 1
                bits &= bits - 1
