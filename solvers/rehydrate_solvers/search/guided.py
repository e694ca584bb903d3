"""Alpha-beta for a win or a loss, with a specialist to merge positions and order moves."""

import abc
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from rehydrate_games.parts.rules import Rules
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch

R = TypeVar("R", bound=Rules[Any])

HAIR = 1e-7  # less than the odds of any one run of luck
NEARLY_SURE = 1 - HAIR


class GuidedSearch(ExactSearch, Generic[R]):
    """A search between two players, of whom `seat` counts as player 0."""

    may_take_hours = True

    def __init__(self, seat: int = 0) -> None:
        self.seat, self.positions = seat, 0
        self._search = AlphaBeta(-1.0, 1.0)

    @abc.abstractmethod
    def key(self, position: R) -> object:
        """Equal for two positions only if they have the same value."""

    @abc.abstractmethod
    def best_first(self, position: R) -> Sequence[int]:
        """All the legal moves."""

    def outcomes(self, position: R) -> list[tuple[int, float]]:
        """Chance's, of which one may stand for others that are alike."""
        return position.chance_outcomes()

    def value(self, position: R, budget: Budget) -> float:
        guided = _Guided(self, position)
        try:
            # A sure win or loss is the usual answer, and most luck can be left out of its proof.
            if self._search.value(guided, budget, alpha=NEARLY_SURE) > NEARLY_SURE:
                return 1.0
            if self._search.value(guided, budget, beta=-NEARLY_SURE) < -NEARLY_SURE:
                return -1.0
            return round(self._search.value(guided, budget), 12)
        finally:
            self.positions = self._search.positions

    def value_after(self, position: R, action: int, budget: Budget) -> float:
        return self.value(position.child(action), budget)

    def best_action(self, position: R, budget: Budget) -> int:
        best = self.value(position, budget)
        for action in self.best_first(position):
            child = _Guided(self, position).child(action)
            if abs(self._search.value(child, budget, best - HAIR, best + HAIR) - best) < HAIR / 2:
                return action
        raise AssertionError("some move keeps the value")


class _Guided:
    """A position as the general search asks about it."""

    def __init__(self, guide: GuidedSearch[Any], position: Rules[Any]) -> None:
        self.guide, self.position = guide, position

    def current_player(self) -> int:
        player = self.position.current_player()
        return player if player < 0 else int(player != self.guide.seat)

    def returns(self) -> list[float]:
        return [1.0 if self.position.final_returns[self.guide.seat] > 0 else -1.0]

    def legal_actions(self) -> Sequence[int]:
        return self.guide.best_first(self.position)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.guide.outcomes(self.position)

    def position_key(self) -> object:
        return self.guide.key(self.position)

    def child(self, action: int) -> "_Guided":
        if self.position.dealing:
            return _Guided(self.guide, self.position.child(action))
        after = self.position.copied()
        after.log = ()
        after.advance(action)
        return _Guided(self.guide, after)
