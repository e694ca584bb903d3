"""Advice from a table of rows, with the status that each position deserves.

A best response proves nothing about a set that play never reaches, and little about a rare one.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np
import pyspiel

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Progress
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Array, Rows
from rehydrate_solvers.tables.table import StrategyTable, allowed_loss
from rehydrate_solvers.tables.verdict import AGREE_WITHIN

if TYPE_CHECKING:
    from rehydrate_solvers.sequence_form.form import SequenceForm

MOST_TO_WALK = 1_000_000  # histories: a few seconds, and once only
SECONDS_TO_MEND = 10.0  # for each seat


class RowAdvice:
    def __init__(self, table: StrategyTable) -> None:
        self.table = table
        self._on_progress: Callable[[Progress], None] | None = None

    def answer(
        self, state: pyspiel.State, player: int, on_progress: Callable[[Progress], None] | None
    ) -> Answer | None:
        table, self._on_progress = self.table, on_progress
        table.check_game(state.get_game())
        key = spiel.key_of(bare(state), player, cast(spiel.KeyKind, table.header.keys))
        if (index := table.rows.index(player, key)) is None:
            return None
        if table.status == "estimated" or table.is_searched:
            return Answer(table.rows[index], table.status)
        if self._unsound[index]:
            return Answer(self._mended[index], "estimated")
        return Answer(table.rows[index], table.status if self._reached[index] else "estimated")

    @functools.cached_property
    def _unsound(self) -> Array:
        """By row: whether its mix trails its best move. A rough or locked table is played as is."""
        table, rows, first = self.table, self.table.rows, self.table.rows.first[:-1]
        if not table.near_equilibrium or "lock" in table.header.evidence:
            return np.zeros(len(rows), bool)
        played = np.add.reduceat(rows.probability * rows.value, first)
        return np.asarray(
            np.maximum.reduceat(rows.value, first) - played > allowed_loss(table.game)
        )

    @functools.cached_property
    def _reached(self) -> Array:
        """By row. A table with no such marks needs a walk, or else vouches for no row."""
        if (marks := self.table.extras.get("reached")) is not None:
            return marks
        if self._walked is None:
            return np.zeros(len(self.table.rows), bool)
        from rehydrate_solvers.sequence_form.best_response import reached

        form, strategy = self._walked
        return np.asarray(reached(form, strategy)[form.key_order])

    @functools.cached_property
    def _mended(self) -> Rows:
        """The stored rows, if there is no quick way to better ones that are just as safe."""
        if self._walked is None:
            return self.table.rows
        from rehydrate_solvers.sequence_form.mending import mended

        (form, strategy), game = self._walked, self.table.game
        free = np.empty(form.sets, bool)
        free[form.key_order] = self._unsound
        leeway = 10 * AGREE_WITHIN * spiel.half_range(game)
        budget = Budget(SECONDS_TO_MEND, self._on_progress)
        better = mended(form, strategy, free, spiel.has_a_value(game), leeway, budget)
        return self.table.rows if better is None else form.rows(*better)

    @functools.cached_property
    def _walked(self) -> "tuple[SequenceForm, Array] | None":
        """The game, and the table's strategy in it."""
        game, rows = self.table.game, self.table.rows
        if tree_size.exceeds(game.new_initial_state(), MOST_TO_WALK):
            return None
        from rehydrate_solvers.sequence_form.build import form_of

        try:
            form = form_of(game, Budget(None, self._on_progress, MOST_TO_WALK))
        except tree_size.TooLarge:
            return None
        strategy, sequences = form.uniform(), form.row_sequences()
        if form.sets != len(rows) or not np.array_equal(form.action[sequences], rows.action):
            return None
        strategy[sequences] = rows.probability
        return form, strategy
