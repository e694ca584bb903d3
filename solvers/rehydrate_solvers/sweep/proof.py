"""Solving a setting, or one of its deals. Every limit is a count, so that results repeat."""

import random

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers import tree_size
from rehydrate_solvers.bots.adviser import (
    MOST_TO_SEARCH_UNASKED,
    MOST_TO_SOLVE_UNASKED,
    MOST_TO_WALK_UNASKED,
)
from rehydrate_solvers.bots.quick import Player
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.solve import Job, can_prove
from rehydrate_solvers.specialists import exact_search, specialist_for
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import table_that_ships
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.table import StrategyTable

MOST_FOR_A_SPECIALIST = 1e12  # histories: seconds
# Positions for a compiled search. One in Python gets a share of them, and takes as long.
FOR_A_SETTING, FOR_A_DEAL, IN_PYTHON = 20_000_000, 400_000, 1 / 40


def is_provable(game: pyspiel.Game) -> bool:
    """As a whole, and not one deal at a time."""
    return with_deal_drawn(game, 0) is game and can_prove(game)


def solution(game: pyspiel.Game, is_patient: bool) -> StrategyTable | None:
    """A table that proves something of the whole game. Without patience, only a quick one."""
    table = table_that_ships(game)
    if table is None or table.status == "estimated" or table.header.after:
        most, positions = _quick_sizes(game)
        if not is_patient and tree_size.exceeds(game.new_initial_state(), most):
            return None
        if not is_provable(game):
            return None
        try:
            budget = Budget() if is_patient else Budget(positions=positions)
            table = Job(Request(game), budget).prove()
        except RehydrateError:  # too large after all, or it has no perfect recall
            return None
    is_whole = table.header.finished and same_game(table.game, game)
    return table if is_whole and table.status != "estimated" else None


def _quick_sizes(game: pyspiel.Game) -> tuple[float, float]:
    """The histories of a tree that is worth a try, and the positions that it may take."""
    if (specialist := specialist_for(game)) is not None and specialist.solves:
        return MOST_FOR_A_SPECIALIST, FOR_A_SETTING
    if not spiel.is_searchable(game):
        return MOST_TO_SOLVE_UNASKED, MOST_TO_WALK_UNASKED
    if isinstance(exact_search(game), AlphaBeta):
        return MOST_TO_SEARCH_UNASKED, FOR_A_SETTING * IN_PYTHON
    return tree_size.ENORMOUS, FOR_A_SETTING


class DealSolver:
    """Plays one game by exact search if that proves its first choice, and else as `otherwise`."""

    def __init__(self, game: pyspiel.Game, otherwise: Player, is_patient: bool) -> None:
        self._search, self._otherwise, self._is_patient = exact_search(game), otherwise, is_patient
        self.is_solved: bool | None = None  # None until the first choice
        self.effort = 0.0  # the share of a quick proof's positions that it took

    def move(self, state: pyspiel.State, seat: int, rng: random.Random) -> int:
        if self.is_solved is None:
            self.is_solved = self._proves(bare(state))
        if self.is_solved:
            return self._search.best_action(bare(state), Budget())
        return self._otherwise(state, seat, rng)

    def _proves(self, position: spiel.State) -> bool:
        is_python = isinstance(self._search, AlphaBeta)
        most = tree_size.MOST_TO_SEARCH if self._is_patient else MOST_TO_SEARCH_UNASKED
        if is_python and tree_size.exceeds(position, most):
            return False
        positions = FOR_A_DEAL * (IN_PYTHON if is_python else 1)
        try:
            budget = Budget() if self._is_patient else Budget(positions=positions)
            self._search.best_action(position, budget)
        except Stopped:
            return False
        finally:
            self.effort = self._search.positions / positions
        return True
