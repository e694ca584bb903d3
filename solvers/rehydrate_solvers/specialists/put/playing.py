"""The strategy for any hand of a match: a stored one, or else one made on the spot."""

import contextlib
import functools
import math
from collections.abc import Iterator, Mapping

from rehydrate_games.errors import RehydrateError
from rehydrate_games.put import CALLS, Put, PutSettings
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.driver import Step, follow
from rehydrate_solvers.specialists.put.advice import Reader, Turn
from rehydrate_solvers.specialists.put.building import tree_of
from rehydrate_solvers.specialists.put.holdings import holdings
from rehydrate_solvers.specialists.put.induction import Induction, run_in_slices
from rehydrate_solvers.specialists.put.packing import unpack
from rehydrate_solvers.specialists.put.stages import Bounds, Schedule, Solved, Stage, shape_of
from rehydrate_solvers.specialists.put.training import Trainer
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import SOLVED_WITHIN

SEQUENCES_KEPT = 10_000_000  # of unpacked strategies, at 40 bytes each
# Work, in sequences times iterations, that takes about two seconds.
WORK_UNASKED = 130_000_000
WORK_PER_ITERATION = 10_000  # however small the tree
ITERATIONS_UNASKED = 500
TOLERANCE_UNASKED = 1e-4


class Player:
    """`solved` may hold only some of the schedule's stages, or none."""

    def __init__(self, schedule: Schedule, solved: Mapping[Stage, Solved], status: Status) -> None:
        self.schedule, self.solved, self.status = schedule, solved, status
        self.tree = tree_of(shape_of(schedule.settings))
        self._readers: dict[Stage, Reader] = {}

    @classmethod
    def without_table(cls, settings: PutSettings, budget: Budget) -> "Player":
        """Solves the whole match if that is quick."""
        schedule = Schedule.within(settings, TOLERANCE_UNASKED)
        player = cls(schedule, {}, "estimated")
        if not 0 < len(schedule.stages) * ITERATIONS_UNASKED <= player.iterations_unasked:
            return player
        induction = Induction(schedule, TOLERANCE_UNASKED, ITERATIONS_UNASKED)
        try:
            follow(induction.steps(), budget)
        except Stopped:
            induction.break_off()
            return cls(schedule, induction.solved, "estimated")
        return cls(schedule, induction.solved, "bounded")

    @property
    def iterations_unasked(self) -> int:
        return WORK_UNASKED // (self.tree.size + WORK_PER_ITERATION)

    def answer(self, position: Put, budget: Budget, allowed_loss: float = math.inf) -> Answer:
        """A mix of a solved match that trails its best move by over `allowed_loss` is mended."""
        stage, player, turn = self.schedule.at(position), position.player, Turn.at(position)
        reader = self._reader(stage, budget)
        choice = reader.choice(turn)
        if choice.values.max() - choice.odds @ choice.values > allowed_loss and self._is_solved:
            choice = reader.mended(turn, choice)
        actions = list(position.legal_actions())
        labels, key = list(map(position.label, actions)), position.information_state_string(player)
        row = Row(player, key, actions, labels, choice.odds.tolist(), choice.values.tolist())
        is_proved = choice.is_reached and stage in self.solved and not position.settings.deal
        return Answer(row, self.status if is_proved else "estimated")

    def first_leads(self) -> Iterator[Row]:
        """A row for each stored stage and each hand that its leader can be dealt."""
        settings = self.schedule.settings
        hands = holdings(settings.ranks, settings.hand_size)
        possible = hands.cards[hands.copies.max(axis=1) <= settings.suits].tolist()
        for stage in self.solved:
            reader = self._reader(stage, Budget())
            for hand in possible:
                odds, values, _ = reader.choice(Turn(0, tuple(hand)))
                ranks = sorted(set(hand))
                key = f"{stage}: {' '.join(map(settings.rank_name, hand))}"
                labels = [*(f"play {settings.rank_name(rank)}" for rank in ranks), CALLS[0]]
                actions = [*ranks, settings.calls[0]]
                yield Row(0, key, actions, labels, odds.tolist(), values.tolist())

    @functools.cached_property
    def _is_solved(self) -> bool:
        is_whole = self.schedule.is_covered_by(self.solved)
        return is_whole and self.schedule.exploitability(self.solved) <= SOLVED_WITHIN

    def _bounds(self, stage: Stage) -> Bounds:
        return self.solved[stage].bounds if stage in self.solved else self.schedule.guess(stage)

    def _reader(self, stage: Stage, budget: Budget) -> Reader:
        """Those that were used last are kept."""
        reader = self._readers.pop(stage, None)
        if len(self._readers) * self.tree.size > SEQUENCES_KEPT:
            del self._readers[next(iter(self._readers))]
        self._readers[stage] = reader or self._new_reader(stage, budget)
        return self._readers[stage]

    def _new_reader(self, stage: Stage, budget: Budget) -> Reader:
        stakes = self.schedule.stakes(stage, self._bounds)[1]
        if part := self.solved.get(stage):
            try:
                return Reader(unpack(self.tree, part.stakes, part.packed), stakes)
            except ValueError as error:
                raise RehydrateError(f"The table is damaged: {error}. Solve it again.") from None
        trainer = Trainer(self.tree, stakes)
        iterations = min(self.iterations_unasked, ITERATIONS_UNASKED)
        with contextlib.suppress(Stopped):
            slices = run_in_slices(trainer, iterations)
            follow((Step("Thinking", done, iterations) for done in slices), budget)
        return Reader(trainer.average_strategy(), stakes)
