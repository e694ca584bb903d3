"""Bots in a game that someone watches, or steers."""

import random
from collections.abc import Callable
from typing import Any

import pyspiel

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.support import spiel

MOST_REMEMBERED = 200_000  # information states

Watcher = Callable[[pyspiel.State, int, list[float]], None]  # takes a state, a player and the odds


class Watched(BotMaker):
    """Another maker's bots. One that tells its odds is asked only once in an information state."""

    def __init__(self, maker: BotMaker, seed: int) -> None:
        super().__init__(maker.spec, maker.game, maker.thinking)
        self.watcher: Watcher | None = None  # is told of each choice
        self._maker, self._rng, self.is_outsider = maker, random.Random(seed), maker.is_outsider
        self._kind, self._known = spiel.knowledge_key_kind(maker.game), dict[Any, list[float]]()
        bot = maker.bot(0, 0)
        self._asks_for_odds = maker.tells_odds(bot) and maker.starts_anywhere(bot)

    def bot(self, player: int, seed: int) -> Any:
        return self._maker.bot(player, seed)

    def begin(self, bot: Any, state: pyspiel.State) -> None:
        self._maker.begin(bot, state)

    def inform(self, bot: Any, state: pyspiel.State, actions: list[int]) -> None:
        self._maker.inform(bot, state, actions)

    def move(self, bot: Any, state: pyspiel.State, player: int) -> int:
        legal = spiel.actions_of(bare(state), player)
        if self._asks_for_odds:
            key = player, spiel.key_of(bare(state), player, self._kind)
            odds = self._known.get(key) or self._maker.odds(bot, state, player)
            if len(self._known) < MOST_REMEMBERED:
                self._known[key] = odds
            played = spiel.draw(zip(legal, odds, strict=True), self._rng)
        else:
            played = self._maker.move(bot, state.clone() if self.watcher else state, player)
            odds = [float(action == played) for action in legal]
        if self.watcher is not None and len(legal) > 1:
            self.watcher(state, player, odds)
        return played


class Steered(BotMaker):
    """`choose` takes a bare state and a player, and gives the action."""

    def __init__(self, like: BotMaker, choose: Callable[[Any, int], int]) -> None:
        super().__init__(like.spec, like.game, like.thinking)
        self._choose = choose

    def bot(self, player: int, seed: int) -> None:
        return None

    def move(self, bot: Any, state: pyspiel.State, player: int) -> int:
        return self._choose(bare(state), player)
