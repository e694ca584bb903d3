"""What each move of a game cost, by the coach's advice from what its player could see."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyspiel

from rehydrate.session.session import Session
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.habits import Habit, Habits
from rehydrate_solvers.support import spiel

MOST_HABITS = 8
BLUNDER, SELDOM = 0.1, 0.05  # a share of the range of the returns; and of the coach's moves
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
    is_blunder: bool = False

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
            "blunder": self.is_blunder,
            "status": self.played.status,
        }


def decisions(session: Session) -> list[Decision]:
    """The people's moves, less those that were forced."""
    return [
        Decision(turn.moves_before, seat, action)
        for turn in session.turns
        for seat, action in turn.choices.items()
    ]


def judge(session: Session, decision: Decision, state: pyspiel.State | None = None) -> Judgement:
    """`state` is where it was made, if that is at hand."""
    advice = session.advice(state or session.state_after(decision.moves_before), decision.player)
    played = next(move for move in advice if move.action == decision.action)
    valued = {move: move.value for move in advice if move.value is not None}
    best = max(advice, key=lambda move: move.probability)
    if played.value is None:
        return Judgement(decision.player, played, best, 0.0 if played is best else None)
    top, slight = max(valued.values()), NEGLIGIBLE * spiel.half_range(session.game)
    within = 1e-9 if played.status == "exact" else slight
    best = max(valued, key=lambda move: (valued[move] >= top - within, move.probability))
    cost, noise = top - played.value, within if played.probability > NEGLIGIBLE else 1e-9
    lowest, highest = winning_returns(session.game) or (0.0, 2 * spiel.half_range(session.game))
    loses_a_win = played.status == "exact" and top > 0 >= played.value
    is_blunder = played.probability < SELDOM and (
        loses_a_win or cost >= BLUNDER * (highest - lowest)
    )
    return Judgement(decision.player, played, best, cost if cost > noise else 0.0, is_blunder)


def winning_returns(game: pyspiel.Game) -> tuple[float, float] | None:
    """Those of a loss and a win, if the game is played for nothing else."""
    return game.opening.winning_returns() if isinstance(game, CardGame) else None


def chance_of_winning(game: pyspiel.Game, value: float | None) -> float | None:
    """A draw counts as a share of the win. None in a game that is played for points."""
    if value is None or (returns := winning_returns(game)) is None:
        return None
    return min(max((value - returns[0]) / (returns[1] - returns[0]), 0.0), 1.0)


def costliest_habits(reviews: Mapping[str, Sequence[Judgement]]) -> list[Habit]:
    """`reviews` are by the name of the record."""
    habits = Habits()
    for name, judgements in reviews.items():
        for number, (_, played, best, cost, _) in enumerate(judgements, start=1):
            if cost:
                habits.add(played.label, best.label, cost, f"at move {number} of {name}")
    return habits.costliest(MOST_HABITS)
