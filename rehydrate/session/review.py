"""What each move of a game cost, by the coach's advice from what its player could see."""

from typing import Any, NamedTuple

import pyspiel

from rehydrate.session.session import Session
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.support import spiel

NEGLIGIBLE = 1e-3  # of the largest return: what a solved strategy may itself give away


class Decision(NamedTuple):
    state: pyspiel.State
    player: int
    action: int


class Judgement(NamedTuple):
    player: int
    played: Advice
    best: Advice  # the move that the coach plays most
    cost: float | None  # the value of the coach's play less this move's; None if not known

    def as_json(self) -> dict[str, Any]:
        return {
            "player": self.player,
            "action": self.played.action,
            "label": self.played.label,
            "probability": self.played.probability,
            "value": self.played.value,
            "best": self.best.label,
            "best_value": self.best.value,
            "cost": self.cost,
            "status": self.played.status,
        }


def decisions(session: Session) -> list[Decision]:
    """The people's moves, less those that were forced."""
    return [
        Decision(turn.state, seat, action)
        for turn in session.turns
        for seat, action in turn.choices.items()
        if len(spiel.actions_of(turn.state, seat)) > 1
    ]


def judge(session: Session, decision: Decision) -> Judgement:
    advice = session.advice(decision.state, decision.player)
    played = next(move for move in advice if move.action == decision.action)
    best = max(advice, key=lambda move: move.probability)
    mix = [(m.probability, m.value) for m in advice if m.probability and m.value is not None]
    if played.value is None or not mix:
        return Judgement(decision.player, played, best, 0.0 if played is best else None)
    expected = sum(share * value for share, value in mix) / sum(share for share, _ in mix)
    cost = expected - played.value
    is_slight = played.status != "exact" and played.probability > NEGLIGIBLE
    noise = NEGLIGIBLE * spiel.largest_return(session.game) if is_slight else 1e-9
    return Judgement(decision.player, played, best, cost if cost > noise else 0.0)
