"""How large is a game's tree? Knuth (1975), "Estimating the efficiency of backtrack programs"."""

import math
import random

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.spiel import (
    State,
    actions_of,
    key_of,
    knowledge_key_kind,
    movers,
    random_step,
)

MOST_TO_WALK = 20_000_000  # histories: a few minutes and a few GB
MOST_TO_SEARCH = 1e10  # histories, of which alpha-beta visits a small part
PROBES = 60
STEPS_TO_MEET_AGAIN = 20_000
ENORMOUS = 1e30


class TooLarge(RehydrateError):
    """A method cannot hold this game."""


def exceeds(state: State, histories: float) -> bool:
    """Quick if the tree is far larger."""
    return estimate_histories(state, histories) >= histories


def estimate_histories(state: State, most: float = ENORMOUS, budget: Budget | None = None) -> float:
    """An unbiased guess from random games, the same at every call."""
    rng, total = random.Random(0), 0.0
    for probe in range(PROBES):
        if budget is not None:
            budget.report("Estimating the size", probe, PROBES)
            budget.stop_if_interrupted()
        position, level = bare(state), 1.0
        total += 1
        while (player := position.current_player()) != TERMINAL:
            if player == SIMULTANEOUS:
                level *= math.prod(len(actions_of(position, p)) for p in movers(position))
                position = random_step(position, rng)
            else:
                actions = position.legal_actions()
                level *= len(actions)
                position = position.child(rng.choice(actions))
            total += level
            if total > most * PROBES:
                return most
    return total / PROBES


def meets_states_again(game: pyspiel.Game, histories: float) -> bool:
    """Whether the longer random games end in a choice that another met. A table needs that."""
    if histories >= ENORMOUS:
        return False
    rng, kind, steps = random.Random(0), knowledge_key_kind(game), 0
    endings: list[tuple[int, str]] = []  # each game's length, and its last choice
    while steps < STEPS_TO_MEET_AGAIN:
        position, began, keys = bare(game.new_initial_state()), steps, [""]
        while position.current_player() != TERMINAL and steps < STEPS_TO_MEET_AGAIN:
            choosers = [p for p in movers(position) if len(actions_of(position, p)) > 1]
            keys = [key_of(position, player, kind) for player in choosers] or keys
            position, steps = random_step(position, rng), steps + 1
        endings.append((steps - began, keys[0]))
        steps += 1
    longer = sorted(endings, key=lambda ending: ending[0])[len(endings) // 2 :]
    return len(set(longer)) < 0.98 * len(longer)


def about(histories: float) -> str:
    return f"{'over' if histories >= ENORMOUS else 'about'} {histories:.0e} histories"
