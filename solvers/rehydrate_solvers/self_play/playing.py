"""The network at the table of a simulator: to gather decisions, to measure it, or in a rollout."""

from typing import NamedTuple

import numpy as np

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.self_play.gradient import (
    CHOICE,
    ENDS_ROUND,
    MOVER,
    MOVES,
    START,
    Schedule,
    Stretch,
)
from rehydrate_solvers.self_play.network import drawn, forward, zero_rows
from rehydrate_solvers.simulators.kernel import (
    BY_MARGIN,
    LUCK,
    MOST_FEATURES,
    MOST_MOVES,
    PLAYER,
    ROUND,
    SCORES,
    SEATS,
    SEATS_MOST,
    below,
    random_bits,
    uniform,
)
from rehydrate_solvers.simulators.protocol import Kernels
from rehydrate_solvers.support.jit import helper, kernel
from rehydrate_solvers.support.vectors import scratch
from rehydrate_solvers.tables.rows import Array


class Workspace(NamedTuple):
    """Room for one thread's decision."""

    actions: Array
    features: Array
    units: Array
    odds: Array
    luck: Array  # for choices, apart from that of the cards

    @classmethod
    def new(cls, luck: int = 0, moves: int = MOST_MOVES) -> "Workspace":
        actions, features = np.zeros(moves, np.int32), np.zeros(MOST_FEATURES, np.int32)
        return cls(actions, features, zero_rows(3), np.zeros(moves, np.float32), np.array([luck]))


@helper
def copy(source: Array, target: Array) -> None:
    for place in range(len(source)):
        target[place] = source[place]


@helper
def restart(rules: Kernels, blank: Array, state: Array, luck: int) -> None:
    copy(blank, state)
    state[LUCK] = luck
    rules.start(state)


@helper
def fresh_luck(source: Array) -> int:
    return random_bits(source) << 31 | random_bits(source)


@kernel
def think(rules: Kernels, weights: Array, state: Array, moves: int, room: Workspace) -> float:
    """Fills `room.odds` for the listed moves, and returns the mover's value."""
    room.features[0] = 1
    rules.describe(state, room.actions, moves, room.features)
    return forward(weights, room.features, np.int64(1), moves, room.units, room.odds)


@helper
def margin(state: Array, seat: int) -> float:
    others = 0
    for other in range(state[SEATS]):
        others += state[SCORES + other] * (other != seat)
    return state[SCORES + seat] - others / (state[SEATS] - 1)


@kernel
def final_return(state: Array, seat: int) -> float:
    if state[BY_MARGIN]:
        return margin(state, seat)
    top, winners = state[SCORES], 0
    for other in range(state[SEATS]):
        top = max(top, state[SCORES + other])
    for other in range(state[SEATS]):
        winners += state[SCORES + other] == top
    if winners == state[SEATS]:
        return 0.0
    return 1 / winners if state[SCORES + seat] == top else -1 / (state[SEATS] - winners)


@kernel
def gather(
    rules: Kernels,
    weights: Array,
    blank: Array,
    state: Array,
    stretch: Stretch,
    room: Workspace,
    spread: float,
    schedule: Schedule,
    rival: Array,
    rival_seats: int,
) -> int:
    """Plays on until the stretch is full. A round is worth its points, unless it is the game.

    The seats in the mask play by the rival's weights, and their decisions are not kept.
    """
    features, decisions, gains = stretch
    features[0], step, before = 1, 0, scratch(0.0, SEATS_MOST)
    for seat in range(state[SEATS]):
        before[seat] = margin(state, seat)
    # Some parameters leave nobody a choice.
    for _ in range(1000 * len(decisions)):
        moves, choice, rounds = rules.moves(state, room.actions), 0, state[ROUND]
        if moves > 1 and rival_seats >> state[PLAYER] & 1:
            think(rules, rival, state, moves, room)
            choice = drawn(room.odds, moves, uniform(state))
        elif moves > 1:
            if step == len(decisions):
                break
            start = np.int64(features[0])
            rules.describe(state, room.actions, moves, features)
            forward(weights, features, start, moves, room.units, room.odds)
            choice = drawn(room.odds, moves, uniform(state))
            if uniform(state) < schedule.exploration:
                choice = below(state, moves)
            decisions[step, START], decisions[step, MOVES] = start, moves
            decisions[step, MOVER], decisions[step, CHOICE] = state[PLAYER], choice
            decisions[step, ENDS_ROUND], step = False, step + 1
        rules.play(state, room.actions[choice])
        if state[ROUND] == rounds:
            continue
        is_over = state[PLAYER] == TERMINAL
        for seat in range(state[SEATS]):
            gain = (margin(state, seat) - before[seat]) / spread
            if is_over and not rounds and not state[BY_MARGIN]:
                gain += (1 - schedule.shaping) * (final_return(state, seat) - gain)
            if step and not decisions[step - 1, ENDS_ROUND]:
                gains[step - 1, seat] = gain
        if step:
            decisions[step - 1, ENDS_ROUND] = True
        if is_over:
            restart(rules, blank, state, state[LUCK])
        for seat in range(state[SEATS]):
            before[seat] = margin(state, seat)
    return step


@kernel
def play_games(
    rules: Kernels,
    weights: Array,
    blank: Array,
    state: Array,
    room: Workspace,
    random_seats: int,
    returns: Array,
) -> int:
    """Fills a row of `returns` for each new game, and counts the steps. Seats are a mask."""
    steps = 0
    for game in range(len(returns)):
        restart(rules, blank, state, fresh_luck(room.luck))
        while state[PLAYER] != TERMINAL:
            moves = rules.moves(state, room.actions)
            if moves == 1 or random_seats >> state[PLAYER] & 1:
                choice = below(room.luck, moves)
            else:
                think(rules, weights, state, moves, room)
                choice = drawn(room.odds, moves, uniform(room.luck))
            rules.play(state, room.actions[choice])
            steps += 1
        for seat in range(state[SEATS]):
            returns[game, seat] = final_return(state, seat)
    return steps
