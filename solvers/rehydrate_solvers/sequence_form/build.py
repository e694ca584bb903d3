"""A game's sequence form, from one walk of its whole tree that keeps within time and memory."""

import contextlib
import gc
from collections.abc import Iterator

import pyspiel

from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers.budget import Budget, Stopped, thread_count
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.numbering import numbered
from rehydrate_solvers.sequence_form.split_walk import can_split, split_walk
from rehydrate_solvers.sequence_form.walker import SetVisitor, Walker
from rehydrate_solvers.support import memory
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tree_size import MOST_TO_WALK, TooLarge, smaller

SPLIT_FROM = 200_000  # histories: a second or more
MOST_TO_KEEP = 10_000_000  # sequences and leaves: about 700 MB with their matrices
LOOK_SECONDS = 0.2  # between looks at the memory and the pace

_kept: dict[tuple[type, str], SequenceForm] = {}


def form_of(game: pyspiel.Game, budget: Budget, expected: float | None = None) -> SequenceForm:
    """As `walk`, but the last game's form is kept for the next method."""
    name = type(game), fingerprint(game)
    if (form := _kept.get(name)) is None:
        forget_form()
        form = walk(game, budget, expected, doubts=False)
        may_change = "filename=" in str(game)
        if form.sequences + len(form.leaf_chance) <= MOST_TO_KEEP and not may_change:
            _kept[name] = form
    return form


def forget_form() -> None:
    _kept.clear()


def walk(
    game: pyspiel.Game,
    budget: Budget,
    expected: float | None = None,
    visit: SetVisitor | None = None,
    full_states: bool = False,
    doubts: bool = True,
) -> SequenceForm:
    """`full_states` shows `visit` OpenSpiel states, at some cost. `doubts` is as in `Walker`.

    Raises TooLarge, or Stopped on Ctrl-C or if it cannot end before the budget's `deadline`.
    """
    is_long = visit is None and (expected or 0) >= SPLIT_FROM
    workers, met = thread_count() if is_long and can_split() else 1, None
    with _without_collection():
        if workers > 1:
            met = split_walk(game, workers, doubts, _Limits(game, budget, expected, workers).check)
        if met is None:
            walker, root = Walker(game, visit, doubts), game.new_initial_state()
            limits = _Limits(game, budget, expected, 1)
            for _ in walker.walk(walker.root(root if full_states else bare(root))):
                limits.check(walker.histories)
            met = walker.met()
            del walker
        return numbered(met, game)


class _Limits:
    def __init__(
        self, game: pyspiel.Game, budget: Budget, expected: float | None, workers: int
    ) -> None:
        self.game, self.budget, self.expected, self.workers = game, budget, expected, workers
        self.began = self.looked = budget.elapsed
        self.memory_before = memory.used()

    def check(self, histories: int) -> None:
        budget, expected = self.budget, self.expected
        total = None if expected is None else max(expected, 1.02 * histories)
        budget.report("Walking the tree", histories, total, f"{histories:,} histories")
        if budget.interrupted:
            raise Stopped
        if histories > min(2 * MOST_TO_WALK, budget.positions_left):  # the estimate was far too low
            raise self._too_large(f"has over {histories:,} histories, too many to walk")
        if (now := budget.elapsed) < self.looked + LOOK_SECONDS:
            return
        self.looked = now
        # An estimate is seldom twice too high. Numbering takes a tenth as long as the walk.
        least = (now - self.began) * max((total or 0) / max(histories, 1) / 2, 1.1)
        if self.began + least > budget.deadline:
            raise Stopped
        # Numbering and solving take about as much again.
        if (memory.used() - self.memory_before) * self.workers > memory.room():
            raise self._too_large(f"would fill the memory, by its first {histories:,} histories")

    def _too_large(self, fault: str) -> TooLarge:
        return TooLarge(
            f"{short_name(self.game)} {fault}. Use the method mccfr, or {smaller(self.game)}."
        )


@contextlib.contextmanager
def _without_collection() -> Iterator[None]:
    """A walk makes millions of tuples, and looking for cycles among them took a fifth of it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
