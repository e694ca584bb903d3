"""An environment for people who train their own agents. See docs/training-agents.md."""

import pyspiel

from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.vector_env.env import VectorEnv


@names_wrong_types
def vector_env(
    game: str | pyspiel.Game, num_envs: int, seed: int = 0, *, rich: bool = False
) -> VectorEnv:
    """`num_envs` games on a compiled simulator, with `reset()` and `step(actions)` in numpy arrays.

    The caller moves for every seat, and a game that ends is dealt again in the same step.
    `rich` adds the features that the shipped networks read, which take longer.
    """
    return VectorEnv(load_game(game), num_envs, seed, rich)
