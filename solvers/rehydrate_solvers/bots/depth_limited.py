"""For open cards: alpha-beta that looks one turn deeper each time, while the time lasts.

With more than two players it takes all the others to be against the mover: Sturtevant and Korf
(2000), the paranoid search.
"""

import contextlib
import math
import random
from collections.abc import Sequence
from typing import Any

from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import Heuristic, R
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.budget import Stopped

POSITIONS_PER_SIMULATION = 16
DEEPEST = 60  # turns


class DepthLimited(Heuristic[R]):
    """A heuristic that judges a position as it stands."""

    def standing(self, position: R, player: int) -> float:
        """The player's expected return, at the start of anyone's turn."""
        raise NotImplementedError

    def promising(self, position: R) -> Sequence[int]:
        """The moves worth a look, the likeliest first. The bot's own choice is among all."""
        return position.legal_actions()

    @property
    def worst_return(self) -> float:
        """The losers share what the winner gains."""
        return float(self.game.min_utility() / (self.game.num_players() - 1))

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        if self.game.hidden_cards:
            return None
        position = self.determinizer(state, player)(budget.rng.random)
        search, actions = _Search(self, player, budget), position.legal_actions()
        values = [
            search.value_after(position, action, 0, -math.inf, math.inf) for action in actions
        ]
        ties = [budget.rng.random() for _ in actions]
        with contextlib.suppress(Stopped):
            for turns in range(1, DEEPEST):
                # Once all is won or lost, keep the quickest win or the slowest loss.
                if not search.was_cut_off or max(values) >= self.game.max_utility():
                    break
                search.was_cut_off, search.may_stop, ties = False, True, values
                values = [
                    search.value_after(position, a, turns, -math.inf, math.inf) for a in actions
                ]
                if max(values) <= self.worst_return:
                    break
        best = max(range(len(actions)), key=lambda move: (values[move], ties[move]))
        return MoveValues.greedy(values, best)


class _Search:
    def __init__(self, heuristic: DepthLimited[Any], player: int, budget: SearchBudget) -> None:
        self.heuristic, self.player, self.budget = heuristic, player, budget
        self.luck, self.positions = budget.rng.random(), 0
        self.was_cut_off = self.may_stop = False
        self.best_at: dict[int, int] = {}  # by turns left and move before: a move that was best

    def value_after(
        self, position: Any, action: int, turns: int, alpha: float, beta: float
    ) -> float:
        """Looks to the end of this turn, and so many more. Beyond alpha or beta, only a bound."""
        self.positions += 1
        is_due = self.positions % POSITIONS_PER_SIMULATION == 0
        if is_due and not self.budget.go_on() and self.may_stop:
            raise Stopped
        after = position.copied()
        after.advance(action)
        turns -= after.player != position.player
        if after.current_player() == CHANCE:
            # One outcome is too few to plan on, but it shows what chance will not change.
            turns, sampler = -1, random.Random(self.luck).random
            while after.current_player() == CHANCE:
                after.advance_by_chance(sampler)
        if after.final_returns:
            return float(after.final_returns[self.player])
        if turns < 0:
            self.was_cut_off = True
            return self.heuristic.standing(after, self.player)
        sign = 1 if after.player == self.player else -1
        best, slot = -math.inf, hash((turns, action))
        first = self.best_at.get(slot)
        for move in sorted(self.heuristic.promising(after), key=lambda move: move != first):
            value = self.value_after(after, move, turns, alpha, beta)
            if sign * value > best:
                best, self.best_at[slot] = sign * value, move
                alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
                if alpha >= beta:
                    break
        return sign * best
