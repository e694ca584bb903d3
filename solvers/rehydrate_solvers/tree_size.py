"""How large is a game's tree? Knuth (1975), "Estimating the efficiency of backtrack programs"."""

import itertools
import math
import random

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.game import CardGame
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
PROBES, DEEPEST_FOR_ALL = 60, 400
STEPS_TO_MEET_AGAIN = 20_000
ENORMOUS = 1e30


class TooLarge(RehydrateError):
    """A method cannot hold this game."""


def exceeds(state: State, histories: float) -> bool:
    """Quick if the tree is far larger."""
    return estimate_histories(state, histories) >= histories


def estimate_histories(state: State, most: float = ENORMOUS, budget: Budget | None = None) -> float:
    """An unbiased guess, the same at every call. One random game may show that the tree is vast."""
    rng = random.Random(0)
    if _sum_of_levels(bare(state), 1, most * PROBES, rng, budget) >= most * PROBES:
        return most
    return min(_sum_of_levels(bare(state), PROBES, most, rng, budget), most)


def _sum_of_levels(
    root: State, probes: int, most: float, rng: random.Random, budget: Budget | None
) -> float:
    """Each level is sampled from the children of the last sample, as by Chen (1992).

    Separate games would nearly all end early where most moves end the game, and miss the rest.
    """
    sample, level, total = [root], 1.0, 1.0
    for depth in itertools.count():
        widths = list(map(_width, sample))
        level *= sum(widths) / len(sample)
        if not level or (total := total + level) >= most:
            break
        if budget is not None:
            budget.report("Estimating the size", detail=f"{depth:,} moves deep")
            budget.stop_if_interrupted()
        parents = rng.choices(sample, widths, k=probes if depth < DEEPEST_FOR_ALL else 1)
        sample = [_any_child(parent, rng) for parent in parents]
    return total


def _width(position: State) -> int:
    if (player := position.current_player()) == SIMULTANEOUS:
        return math.prod(len(actions_of(position, mover)) for mover in movers(position))
    return 0 if player == TERMINAL else len(position.legal_actions())


def _any_child(position: State, rng: random.Random) -> State:
    if position.current_player() == SIMULTANEOUS:
        return random_step(position, rng)
    return position.child(rng.choice(position.legal_actions()))


def meets_states_again(game: pyspiel.Game, histories: float, budget: Budget) -> bool:
    """Whether the longer random games end in a choice that another met. A table needs that."""
    if histories >= ENORMOUS:
        return False
    rng, kind, steps = random.Random(0), knowledge_key_kind(game), 0
    endings: list[tuple[int, str]] = []  # each game's length, and its last choice
    while steps < STEPS_TO_MEET_AGAIN and not (steps and budget.spent):
        position, began, keys = bare(game.new_initial_state()), steps, [""]
        while position.current_player() != TERMINAL and steps < STEPS_TO_MEET_AGAIN:
            choosers = [p for p in movers(position) if len(actions_of(position, p)) > 1]
            keys = [key_of(position, player, kind) for player in choosers] or keys
            position, steps = random_step(position, rng), steps + 1
        endings.append((steps - began, keys[0]))
        steps += 1
    longer = sorted(endings, key=lambda ending: ending[0])[len(endings) // 2 :]
    return len(set(longer)) < 0.98 * len(longer)


def smaller(game: pyspiel.Game) -> str:
    """How to make it so, for the end of a message."""
    if isinstance(game, CardGame) and game.about.small:
        return f"a smaller form, such as {game.about.name}(small)"
    counts = [name for name, value in game.get_parameters().items() if type(value) is int]
    counts = [name for name in counts if "seed" not in name and game.get_parameters()[name] > 2]
    return f"a smaller {' or '.join(counts[:3])}" if counts else "a smaller game"


def about(histories: float) -> str:
    return f"{'over' if histories >= ENORMOUS else 'about'} {histories:.0e} histories"
