"""Backward induction, for any payoffs and any number of players: Zermelo (1913), Kuhn (1953).

It finds one subgame-perfect equilibrium. A player who gains the same by two moves takes the first,
and another rule for ties could give the others other returns.
"""

import math
from collections.abc import Generator

import pyspiel

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.exact import MOST_ENTRIES, ExactSearch, without_recursion
from rehydrate_solvers.support.spiel import State, half_range

TIE = 1e-12  # of half the range: rounding in a sum over chance must not break a tie

Returns = tuple[float, ...]
Visit = Generator[tuple[State], Returns, Returns]


class BackwardInduction(ExactSearch):
    name, method = "every position", "backward-induction"

    def __init__(self, game: pyspiel.Game) -> None:
        self.positions, self._tie = 0, TIE * half_range(game)
        self._known: dict[object, Returns] = {}

    def values(self, game: pyspiel.Game, position: State, budget: Budget) -> list[float]:
        return list(without_recursion(self, self._visit, (position,), budget))

    def value(self, position: State, budget: Budget) -> float:
        return self.values(None, position, budget)[0]

    def value_after(self, position: State, action: int, budget: Budget) -> float:
        return self.value(position.child(action), budget)

    def movers_value(
        self, game: pyspiel.Game, position: State, action: int, budget: Budget
    ) -> float:
        player: int = position.current_player()
        return self.values(game, position.child(action), budget)[player]

    def best_action(self, position: State, budget: Budget) -> int:
        actions: list[int] = position.legal_actions()
        return actions[self._best([self.movers_value(None, position, a, budget) for a in actions])]

    def _best(self, own: list[float]) -> int:
        enough = max(own) - self._tie
        return next(index for index, value in enumerate(own) if value >= enough)

    def _visit(self, position: State) -> Visit:
        player = position.current_player()
        if player == TERMINAL:
            return tuple(map(float, position.returns()))
        key = position.position_key() if hasattr(position, "position_key") else None
        if key in self._known:
            return self._known[key]
        after = []
        if player == CHANCE:
            for action, odds in position.chance_outcomes():
                if odds > 0:
                    returns = yield (position.child(action),)
                    after.append(tuple(odds * each for each in returns))
            found = tuple(map(math.fsum, zip(*after, strict=True)))
        else:
            for action in position.legal_actions():
                after.append((yield (position.child(action),)))
            found = after[self._best([returns[player] for returns in after])]
        if key is not None:
            if len(self._known) >= MOST_ENTRIES:
                self._known.clear()
            self._known[key] = found
        return found
