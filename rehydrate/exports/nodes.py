"""A game's tree as plain nodes, for the writers. Moves made at once become moves in turn."""

from collections.abc import Iterator
from typing import NamedTuple

import pyspiel

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable


class TreeNode(NamedTuple):
    state: spiel.State
    chosen: tuple[int, ...] = ()  # by the movers so far, where several move at once

    @property
    def player(self) -> int:
        movers = spiel.movers(self.state)
        return movers[len(self.chosen)] if movers else int(self.state.current_player())

    def branches(self) -> Iterator[tuple[int, str, float | None]]:
        """Each action and its label, with its probability if chance takes it."""
        if self.player == CHANCE:
            for action, odds in self.state.chance_outcomes():
                yield action, self.state.action_to_string(CHANCE, action), odds
        elif self.player != TERMINAL:
            for action, label in spiel.labels_of(self.state, self.player).items():
                yield action, label, None

    def child(self, action: int) -> "TreeNode":
        movers, chosen = spiel.movers(self.state) or [CHANCE], (*self.chosen, action)
        if len(chosen) < len(movers):
            return TreeNode(self.state, chosen)
        return TreeNode(spiel.after(self.state, dict(zip(movers, chosen, strict=True))))


def game_of(source: StrategyTable | pyspiel.Game) -> pyspiel.Game:
    game = source.game if isinstance(source, StrategyTable) else source
    spiel.check_supported(game)
    return game


def too_large(game: pyspiel.Game, what: str, most: int) -> tree_size.TooLarge:
    return tree_size.TooLarge(
        f"{short_name(game)} has over {most:,} nodes, too many for {what}. "
        f"Use {tree_size.smaller(game)}."
    )
