"""How OpenSpiel expects a bot or a policy to be driven, in Python or in C++."""

import contextlib
import random
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.registry import open_spiel_errors
from rehydrate_solvers.support import native, spiel


def restart(bot: Any, state: pyspiel.State) -> None:
    """Not every C++ bot can start in mid-game, but each can from the start."""
    if native.is_native(bot) and not state.is_initial_state():
        bot.restart_at(state)
    elif _overrides(bot, "restart_at") and not native.is_native(bot):
        with contextlib.suppress(NotImplementedError):
            bot.restart_at(state.clone())
    elif hasattr(bot, "restart") and state.is_initial_state():
        bot.restart()


def starts_anywhere(bot: Any, game: pyspiel.Game) -> bool:
    if not native.is_native(bot):
        return not (_overrides(bot, "inform_action") or _overrides(bot, "inform_actions"))
    rng = random.Random(0)
    try:
        with open_spiel_errors("restart"):
            bot.restart_at(spiel.past_chance(game.new_initial_state(), rng))
    except RehydrateError:
        return False
    return True


def inform(bot: Any, state: pyspiel.State, actions: list[int]) -> None:
    if state.is_simultaneous_node():
        if hasattr(bot, "inform_actions"):
            bot.inform_actions(state.clone(), actions)
    elif hasattr(bot, "inform_action"):
        bot.inform_action(state.clone(), state.current_player(), *actions)


def is_native(bot: Any) -> bool:
    return native.is_native(bot.policy if isinstance(bot, PolicyBot) else bot)


class PolicyBot:
    def __init__(self, policy: Any, player: int, seed: int) -> None:
        self.policy, self._player, self._rng = policy, player, random.Random(seed)

    def action_probabilities(self, state: pyspiel.State, player: int) -> dict[int, float]:
        return native.probabilities(self.policy, state, player)

    def step(self, state: pyspiel.State) -> int:
        actions = spiel.actions_of(state, self._player)
        odds = odds_of(self, state, self._player)
        return spiel.draw(zip(actions, odds, strict=True), self._rng)


def _overrides(bot: Any, method: str) -> bool:
    usual = getattr(pyspiel.Bot, method)
    return hasattr(bot, method) and getattr(type(bot), method, None) is not usual


def odds_of(policy: Any, state: pyspiel.State, player: int) -> list[float]:
    legal = spiel.actions_of(state, player)
    told = policy.action_probabilities(state, player)
    odds = [float(told.get(action, 0.0)) for action in legal]
    if not (min(odds) >= 0 and abs(sum(odds) - 1) < 1e-4):
        raise RehydrateError(
            f"Its probabilities {quoted(told)} do not add up to 1 over the legal actions."
        )
    return [probability / sum(odds) for probability in odds]
