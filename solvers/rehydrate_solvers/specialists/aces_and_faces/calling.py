"""With `call_lines`. Whoever may call a line does so and wins, so values are the plain game's."""

import dataclasses

from rehydrate_games.aces_and_faces import CALL, PASS, AcesAndFaces
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.aces_and_faces.claims import AcesAndFacesSearch
from rehydrate_solvers.specialists.aces_and_faces.turns import sign


def without_calls(position: AcesAndFaces) -> AcesAndFaces:
    plain = position.copied()
    plain.settings = dataclasses.replace(position.settings, call_lines=False)
    return plain


class CallingSearch(AcesAndFacesSearch):
    def value(self, position: AcesAndFaces, budget: Budget) -> float:
        if position.is_terminal():
            return position.returns()[0]
        if _has_line(position):
            return float(sign(position))
        is_full = PASS in position.legal_actions()
        return 0.0 if is_full else super().value(without_calls(position), budget)

    def value_after(self, position: AcesAndFaces, action: int, budget: Budget) -> float:
        if action >= CALL or _has_line(position):
            return self.value(position.child(action), budget)
        return super().value_after(without_calls(position), action, budget)

    def best_action(self, position: AcesAndFaces, budget: Budget) -> int:
        if _has_line(position):
            return CALL
        is_full = PASS in position.legal_actions()
        return PASS if is_full else super().best_action(without_calls(position), budget)


def _has_line(position: AcesAndFaces) -> bool:
    return bool(position.placed and position.winning_line(position.placed[-1][0]))
