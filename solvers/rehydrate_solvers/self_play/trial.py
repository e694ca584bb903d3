"""The evidence of a trained strategy: how it fares against itself, and against random play."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rehydrate_solvers.budget import Stopped
from rehydrate_solvers.driver import NO_GAME_ENDED
from rehydrate_solvers.self_play.actors import Actor
from rehydrate_solvers.support.intervals import margin_of
from rehydrate_solvers.tables.rows import Array


class Trial:
    def __init__(self, actor: Actor, weights: Array) -> None:
        self.actor, self.weights = actor, weights
        self.returns: list[list[float]] = []  # by game and seat, in self-play
        self.against_random: list[float] = []  # by game, from each seat in turn

    def play(self, size: float, least: int = 2) -> Iterator[float]:
        """A size of 1 takes about a second. It yields the share that is done."""
        seats, steps = self.actor.game.num_players(), 0
        while (done := steps / (size * self.actor.trial_steps)) < 1 or len(self.returns) < least:
            seat = len(self.returns) % seats
            if len(self.returns) >= least and self.actor.budget.overdue:
                return
            try:
                own, own_steps = self.actor.play_game(self.weights, 0)
                returns, more = self.actor.play_game(self.weights, ~(1 << seat))
            except Stopped:
                return
            self.returns.append(list(own))
            self.against_random.append(returns[seat])
            steps += own_steps + more
            yield min(done, 1)

    @property
    def values(self) -> list[float]:
        if len(self.returns) < 2:
            return [0.0] * int(self.actor.game.num_players())
        return np.mean(self.returns, axis=0).tolist()

    def evidence(self) -> dict[str, Any]:
        """The games of both kinds are equally many."""
        if len(self.returns) < 2:
            return {"notes": [NO_GAME_ENDED]}
        return {
            "self_play_games": len(self.returns),
            "intervals_95": [_interval(seat) for seat in np.transpose(self.returns)],
            "against_random_95": _interval(np.array(self.against_random)),
        }


def _interval(samples: Array) -> list[float]:
    mean, margin = float(samples.mean()), margin_of(samples)
    return [mean - margin, mean + margin]
