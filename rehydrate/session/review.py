"""What each move of a game cost, by the coach's advice from what its player could see."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rehydrate.session.session import Session
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.habits import Habit, Habits
from rehydrate_solvers.support import spiel

MOST_HABITS = 8
NEGLIGIBLE = 1e-3  # of half the range: what a solved strategy may itself give away


class Decision(NamedTuple):
    moves_before: int
    player: int
    action: int


class Judgement(NamedTuple):
    player: int
    played: Advice
    best: Advice  # of the moves with the highest value, the one that the coach plays most
    cost: float | None  # the highest value less this move's; None if not known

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
        Decision(turn.moves_before, seat, action)
        for turn in session.turns
        for seat, action in turn.choices.items()
    ]


def judge(session: Session, decision: Decision) -> Judgement:
    advice = session.advice(session.state_after(decision.moves_before), decision.player)
    played = next(move for move in advice if move.action == decision.action)
    valued = {move: move.value for move in advice if move.value is not None}
    best = max(advice, key=lambda move: move.probability)
    if played.value is None:
        return Judgement(decision.player, played, best, 0.0 if played is best else None)
    top, slight = max(valued.values()), NEGLIGIBLE * spiel.half_range(session.game)
    within = 1e-9 if played.status == "exact" else slight
    best = max(valued, key=lambda move: (valued[move] >= top - within, move.probability))
    cost, noise = top - played.value, within if played.probability > NEGLIGIBLE else 1e-9
    return Judgement(decision.player, played, best, cost if cost > noise else 0.0)


def costliest_habits(reviews: Mapping[str, Sequence[Judgement]]) -> list[Habit]:
    """`reviews` are by the name of the record."""
    habits = Habits()
    for name, judgements in reviews.items():
        for number, (_, played, best, cost) in enumerate(judgements, start=1):
            if cost:
                habits.add(played.label, best.label, cost, f"at move {number} of {name}")
    return habits.costliest(MOST_HABITS)
