"""Searching on a simulator, with the network as the policy and the judge of what is left."""

import math

import numpy as np

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.self_play.network import drawn
from rehydrate_solvers.self_play.playing import (
    Workspace,
    copy,
    final_return,
    fresh_luck,
    margin,
    think,
)
from rehydrate_solvers.simulators.kernel import (
    BY_MARGIN,
    LUCK,
    PLAYER,
    ROUND,
    ROUNDS_LEFT,
    SCORES,
    SEATS,
    uniform,
)
from rehydrate_solvers.simulators.protocol import Kernels
from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.tables.rows import Array

DEEPEST = 100
ALPHA, BETA, BEST, DEPTH, UNTRIED, FRAME = range(6)  # a frame, then the odds of each move
STEP_COST, SURPRISE_COST = 1.0, 0.25  # in depth: an unlikely move is followed less far


@kernel
def worth(state: Array, seat: int, value: float, spread: float) -> float:
    """The seat's expected return at this score, if the network's value for the round is right."""
    if state[PLAYER] == TERMINAL:
        return final_return(state, seat)
    if state[BY_MARGIN]:
        return margin(state, seat) + value * spread
    if not state[ROUND] and state[ROUNDS_LEFT] == 1:
        return min(max(value, -1 / (state[SEATS] - 1)), 1.0)
    # Each round moves a lead by about `spread`. This curve is within 1% of the normal distribution.
    slope, rivals = 1.7 / (spread * math.sqrt(state[ROUNDS_LEFT])), 0.0
    for other in range(state[SEATS]):
        lead = state[SCORES + other] - state[SCORES + seat] - value * spread
        rivals += math.exp(min(slope * lead, 30)) * (other != seat)
    return (state[SEATS] / (1 + rivals) - 1) / (state[SEATS] - 1)


@kernel
def roll_out(
    rules: Kernels,
    weights: Array,
    root: Array,
    states: Array,
    room: Workspace,
    actions: Array,
    results: Array,
    horizon: int,
    spread: float,
) -> None:
    """Fills a row of `results` for each determinization, in which all moves meet the same luck."""
    player, dealt, state = root[PLAYER], states[0], states[1]
    for row in range(len(results)):
        copy(root, dealt)
        dealt[LUCK] = fresh_luck(room.luck)
        rules.determinize(dealt, player)
        choices, onward = fresh_luck(room.luck), room.luck[0]
        for column in range(len(actions)):
            copy(dealt, state)
            rules.play(state, actions[column])
            room.luck[0], value, decisions = choices, 0.0, 0
            while state[ROUND] == root[ROUND]:
                moves, choice = rules.moves(state, room.actions), 0
                if moves > 1:
                    is_last = decisions >= horizon and state[PLAYER] == player
                    estimate = think(rules, weights, state, 0 if is_last else moves, room)
                    if is_last:
                        value = estimate
                        break
                    choice, decisions = drawn(room.odds, moves, uniform(room.luck)), decisions + 1
                rules.play(state, room.actions[choice])
            results[row, column] = worth(state, player, value, spread)
        room.luck[0] = onward


@helper
def _judged(rules: Kernels, weights: Array, state: Array, room: Workspace, player: int) -> float:
    value = min(max(think(rules, weights, state, 0, room), -0.98), 0.98)
    return value if state[PLAYER] == player else -value / (state[SEATS] - 1)


@kernel
def alpha_beta(
    rules: Kernels,
    weights: Array,
    states: Array,
    frames: Array,
    actions: Array,
    room: Workspace,
    player: int,
    depth: float,
    alpha: float,
    haste: float,
    counts: Array,
) -> float:
    """The value of `states[0]` if all the others are against `player`; at `alpha`, only a bound.

    `counts` holds the positions left, which ends the search at 0, and then the values guessed.
    A result counts `haste` less for each step that it takes.
    The search looks no further than a draw of cards, of which it sees one outcome.
    """
    ply, beta, has_drawn = 0, np.inf, states[0, LUCK] != room.luck[0]
    while counts[0] > 0:
        counts[0] -= 1
        state, value = states[ply], np.nan
        if state[PLAYER] == TERMINAL:
            value = final_return(state, player) * (1 - haste * ply)
        else:
            moves = rules.moves(state, room.actions)
            if has_drawn or (depth <= 0 and moves > 1) or ply == DEEPEST - 1:
                value, counts[1] = _judged(rules, weights, state, room, player), counts[1] + 1
            else:
                room.odds[0] = 1
                if moves > 1:
                    think(rules, weights, state, moves, room)
                for move in range(moves):  # the likeliest last
                    place = move
                    while place and frames[ply, FRAME + place - 1] > room.odds[move]:
                        frames[ply, FRAME + place] = frames[ply, FRAME + place - 1]
                        actions[ply, place], place = actions[ply, place - 1], place - 1
                    frames[ply, FRAME + place] = room.odds[move]
                    actions[ply, place] = room.actions[move]
                frames[ply, ALPHA], frames[ply, BETA], frames[ply, UNTRIED] = alpha, beta, moves
                frames[ply, DEPTH] = depth - STEP_COST * (moves > 1)
                frames[ply, BEST] = -np.inf if state[PLAYER] == player else np.inf
        while not math.isnan(value):
            if not ply:
                return value
            ply -= 1
            if states[ply, PLAYER] == player:
                frames[ply, BEST] = max(frames[ply, BEST], value)
                frames[ply, ALPHA] = max(frames[ply, ALPHA], value)
            else:
                frames[ply, BEST] = min(frames[ply, BEST], value)
                frames[ply, BETA] = min(frames[ply, BETA], value)
            is_open = frames[ply, UNTRIED] > 0 and frames[ply, ALPHA] < frames[ply, BETA]
            value = np.nan if is_open else frames[ply, BEST]
        frames[ply, UNTRIED] -= 1
        move, alpha, beta = int(frames[ply, UNTRIED]), frames[ply, ALPHA], frames[ply, BETA]
        depth = frames[ply, DEPTH] + SURPRISE_COST * max(math.log(frames[ply, FRAME + move]), -8)
        copy(states[ply], states[ply + 1])
        rules.play(states[ply + 1], actions[ply, move])
        has_drawn, ply = states[ply + 1, LUCK] != states[ply, LUCK], ply + 1
    return np.nan
