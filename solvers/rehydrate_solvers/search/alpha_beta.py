"""Alpha-beta for any game with nothing hidden, with expectation at chance nodes.

Knuth and Moore (1975), in the fail-soft form. Positions merge only through `position_key()`:
a state's text may leave out something that matters.
"""

import math
from collections.abc import Generator

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.exact import MOST_ENTRIES, ExactSearch, without_recursion
from rehydrate_solvers.support.spiel import State

ROUNDING = 1e-9  # more than a sum of odds can be out by

Window = tuple[State, float, float]
Visit = Generator[Window, float, float]


class AlphaBeta(ExactSearch):
    name = "general alpha-beta"

    def __init__(self, lowest: float = -math.inf, highest: float = math.inf) -> None:
        self.positions = 0
        self._unknown = (lowest, highest, -1)
        self._known: dict[object, tuple[float, float, int]] = {}  # bounds, and the move to try

    def value(
        self, position: State, budget: Budget, alpha: float = -math.inf, beta: float = math.inf
    ) -> float:
        return float(without_recursion(self, self._visit, (position, alpha, beta), budget))

    def value_after(self, position: State, action: int, budget: Budget) -> float:
        return self.value(position.child(action), budget)

    def best_action(self, position: State, budget: Budget) -> int:
        sign = 1 if position.current_player() == 0 else -1
        actions: list[int] = position.legal_actions()
        return max(actions, key=lambda action: sign * self.value_after(position, action, budget))

    def _visit(self, position: State, alpha: float, beta: float) -> Visit:
        """Exact between alpha and beta. At or beyond either, only a bound on that side."""
        player = position.current_player()
        if player == TERMINAL:
            return float(position.returns()[0])
        key = position.position_key() if hasattr(position, "position_key") else None
        low, high, first_try = self._known.get(key, self._unknown)
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        if player == CHANCE:
            low, high = yield from self._expect(position, alpha, beta)
            best = high if high <= alpha else low
        else:
            alpha, beta = max(alpha, low), min(beta, high)
            best, first_try = yield from self._choose(position, alpha, beta, first_try)
            low, high = (best if best > alpha else low), (best if best < beta else high)
        if key is not None:
            if len(self._known) >= MOST_ENTRIES:
                self._known.clear()
            self._known[key] = (low, high, first_try)
        return best

    def _expect(
        self, position: State, alpha: float, beta: float
    ) -> Generator[Window, float, tuple[float, float]]:
        """Bounds on a chance node, which meet unless it lies beyond the window. Ballard (1983)."""
        outcomes = [outcome for outcome in position.chance_outcomes() if outcome[1] > 0]
        (lowest, highest, _), terms, so_far, rest = self._unknown, list[float](), 0.0, 1.0
        for action, odds in outcomes:
            low, high = so_far + rest * lowest, so_far + rest * highest
            if terms and (high < alpha - ROUNDING or low > beta + ROUNDING):
                return low - ROUNDING, high + ROUNDING
            terms.append(odds * (yield position.child(action), -math.inf, math.inf))
            so_far, rest = so_far + terms[-1], rest - odds
        return math.fsum(terms), math.fsum(terms)

    def _choose(
        self, position: State, alpha: float, beta: float, first_try: int
    ) -> Generator[Window, float, tuple[float, int]]:
        maximising = position.current_player() == 0
        best, best_action = (-math.inf if maximising else math.inf), -1
        for action in sorted(position.legal_actions(), key=lambda action: action != first_try):
            value = yield position.child(action), alpha, beta
            if value > best if maximising else value < best:
                best, best_action = value, action
                alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
                if alpha >= beta:
                    break
        return best, best_action
