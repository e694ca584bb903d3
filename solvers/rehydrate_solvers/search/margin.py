"""Exact search of a game for two that the higher score wins, from its margin under best play."""

import abc
import math

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.support.spiel import State


class MarginSearch(ExactSearch):
    """A margin is player 0's final score less player 1's.

    Even where only the win counts, it plays for the best margin. That keeps the value, and it
    does not throw points away in a game that is already won or lost.
    """

    only_the_win_counts = False

    @abc.abstractmethod
    def margin(self, position: State, budget: Budget) -> int:
        """The margin of a position whose cards are all dealt. The game may be over."""

    def margin_after(self, position: State, action: int, budget: Budget) -> int:
        return self.margin(position.child(action), budget)

    def value(self, position: State, budget: Budget) -> float:
        if position.dealing:
            outcomes = position.chance_outcomes()
            return math.fsum(p * self.value(position.child(card), budget) for card, p in outcomes)
        return self._return_for(self.margin(position, budget))

    def value_after(self, position: State, action: int, budget: Budget) -> float:
        return self._return_for(self.margin_after(position, action, budget))

    def best_action(self, position: State, budget: Budget) -> int:
        best = self.margin(position, budget)
        actions: list[int] = position.legal_actions()
        return next(a for a in actions if self.margin_after(position, a, budget) == best)

    def _return_for(self, margin: int) -> float:
        return float((margin > 0) - (margin < 0) if self.only_the_win_counts else margin)
