"""Steps a second of `rehydrate.vector_env`, beside OpenSpiel's `rl_environment` on the same game.

Both play at random on one core. Only their `step` and `reset` are timed, not the choice of moves.
"""

import pkgutil
import random
import sys

import numpy as np
from open_spiel.python import rl_environment

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.vector_env import layouts

ENVS, STEPS, THEIR_STEPS = 1024, 500, 500


def ours(name: str, rich: bool) -> float:
    env = rehydrate.vector_env(name, ENVS, seed=0, rich=rich)
    rng, seconds = np.random.default_rng(0), 0.0
    step = env.step(env.reset().legal_action_mask.argmax(1))  # compiles
    for _ in range(STEPS):
        games, actions = step.legal_moves.T[:2]
        counts = np.bincount(games)
        step, took = timed(env.step, actions[counts.cumsum() - 1 - rng.integers(counts)])
        seconds += took.cpu
    return ENVS * STEPS / seconds


def theirs(name: str, kind: rl_environment.ObservationType) -> float:
    sampler, rng = rl_environment.ChanceEventSampler(seed=0), random.Random(0)
    game = rehydrate.load_game(name)
    env = rl_environment.Environment(game, chance_event_sampler=sampler, observation_type=kind)
    step, seconds = env.reset(), 0.0
    for _ in range(THEIR_STEPS):
        legal = step.observations["legal_actions"][step.current_player()]
        step, took = timed(env.step, [rng.choice(legal)])
        if step.last():
            step, dealing = timed(env.reset)
            took = took.plus(dealing)
        seconds += took.cpu
    return THEIR_STEPS / seconds


def main() -> None:
    print_machine()
    print_header("game", "`vector_env`", "with `rich`", "`rl_environment`", "on observations")
    kinds = rl_environment.ObservationType
    for name in sys.argv[1:] or [found.name for found in pkgutil.iter_modules(layouts.__path__)]:
        rates = [ours(name, rich) for rich in (False, True)]
        rates += [theirs(name, kind) for kind in (kinds.INFORMATION_STATE, kinds.OBSERVATION)]
        print_row([name, *(f"{float(f'{rate:.3g}'):,.0f}" for rate in rates)])


if __name__ == "__main__":
    main()
