"""A bot as the policy of a lock."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.arena.players import USUAL_THINKING, BotSpec, Outsiders
from rehydrate_solvers.arena.trying import try_out
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.support import spiel

SAMPLES = 100  # of each move of a bot that does not tell its odds


def play_of(
    game: pyspiel.Game, player: int, bot: Any
) -> Callable[[pyspiel.State], dict[int, float]]:
    """`bot` is a name as `arena` takes it, or a bot or a policy itself."""
    if isinstance(bot, Bot):
        return lambda state: {move.action: move.probability for move in bot.advise(state)}
    if isinstance(bot, str):
        spec = BotSpec.named(bot)
        maker = spec.maker(game, USUAL_THINKING)
    else:
        spec = BotSpec(type(bot).__name__, "factory")
        maker = Outsiders(spec, game, USUAL_THINKING, lambda *_: bot)
    try_out(maker, [player])
    made = maker.bot(player, 0)
    if not maker.starts_anywhere(made):
        raise RehydrateError(
            f"The bot {quoted(spec.name)} must follow a game from its start, but a lock asks about "
            "positions in any order. Give a policy."
        )
    samples = 1 if maker.tells_odds(made) else SAMPLES

    def play(state: pyspiel.State) -> dict[int, float]:
        odds = np.mean([maker.ask(made, state, player) for _ in range(samples)], axis=0)
        return dict(zip(spiel.actions_of(state, player), odds.tolist(), strict=True))

    return play
