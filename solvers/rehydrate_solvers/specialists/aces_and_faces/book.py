"""The opening book: the value of every board of up to four cards. Building it, and reading it."""

import functools
from collections.abc import Iterator

import numpy as np
import pyspiel

from rehydrate_games.aces_and_faces import AcesAndFaces
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.solve import solve_exactly
from rehydrate_solvers.specialists.aces_and_faces.claims import (
    LOSS,
    WIN,
    AcesAndFacesSearch,
    search_for,
)
from rehydrate_solvers.specialists.aces_and_faces.openings import (
    COMPLETED,
    Openings,
    Values,
    is_early,
    key_after_placing,
)
from rehydrate_solvers.specialists.aces_and_faces.turns import best_first, sign
from rehydrate_solvers.specialists.aces_and_faces.verify import check_book
from rehydrate_solvers.specialists.protocol import Answer, Checkpoint, Specialist
from rehydrate_solvers.support.spiel import both_values, labels_of
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Array, Row, Rows
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

BYTES_PER_BOARD = 10


class OpeningBook(Specialist):
    """Past the book it gives no answer, which leaves the position to exact search."""

    name = "Aces and Faces opening book"
    takes_after = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        self.stored = {} if table is None else _read(table)

    def solve(
        self,
        request: Request,
        root: pyspiel.State,
        budget: Budget,
        earlier: StrategyTable | None,
        checkpoint: Checkpoint | None,
    ) -> StrategyTable:
        start: AcesAndFaces = bare(root)
        if not is_early(start):
            return solve_exactly(request, root, AcesAndFacesSearch(), budget, earlier)
        openings = Openings(start, budget)
        budget.expect_bytes(BYTES_PER_BOARD * len(openings.positions))
        # The whole game is always proved afresh: that is how a book comes to be.
        lent = self._whole_book if len(start.left) < len(self.game.settings.deck) else {}
        known = lent | (_read(earlier) if earlier else {})
        values = {key: known[key] for key in openings.last if key in known}
        missing = [key for key in openings.last if key not in values]
        search = search_for(len(missing))

        def table(value: float, finished: bool) -> StrategyTable:
            notes = ["Its values come from the whole game's book. `verify` proves them again."]
            header = Header(
                method="minimax",
                keys="specialist",
                values=both_values(self.game, value),
                status="exact",
                exploitability=0.0,
                target_met=True,
                finished=finished,
                seed=request.seed,
                after=root.history(),
                settings={"search": self.name},
                evidence={"boards": len(values), "notes": notes if lent else []},
            )
            return StrategyTable(self.game, header, Rows.of([]), _arrays(values))

        if missing:
            # The value takes a small part of the time, and makes an unfinished book worth keeping.
            budget.report("Proving the value")
            value = earlier.value if earlier else search.value(start, budget)
            try:
                for key in missing:
                    stage = f"Value {value:g}. Filling the book"
                    budget.report(stage, len(values), len(openings.last), budget.progress.detail)
                    budget.spend(0)
                    values[key] = search.own_value(openings.positions[key], budget)
                    if checkpoint is not None:
                        budget.now_and_then(lambda: checkpoint(table(value, finished=False)))
            except Stopped:
                return table(value, finished=False)
        values, own = openings.backed_up(values)
        return table(float(sign(start) * own), finished=True)

    def has_own_arrays(self, root: pyspiel.State) -> bool:
        return is_early(bare(root))

    def answer(self, position: AcesAndFaces, player: int, budget: Budget) -> Answer | None:
        row = self._row(position) if is_early(position) else None
        return None if row is None else Answer(row, "exact")

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        assert self.table is not None
        return check_book(self.table, self.stored, budget, quick)

    def rows(self) -> Iterator[Row]:
        """Each choice before the fourth card is down, for one board of each kind."""
        assert self.table is not None
        root = bare(self.table.root())
        boards = filter(is_early, Openings(root, Budget()).positions.values())
        turns = [[board, *map(board.child, board.left)] for board in boards]
        for positions in turns if root.handed is None else [[root], *turns]:
            yield from filter(None, map(self._row, positions))

    @functools.cached_property
    def _whole_book(self) -> Values:
        """That of the same grid from the empty table, which also covers any opening."""
        table = known_table(self.game.with_parameters(opening=""))
        return {} if table is None or table.specialist is None else _read(table)

    def _row(self, position: AcesAndFaces) -> Row | None:
        labels = labels_of(position, position.player)
        try:
            values = {action: self._value_after(position, action) for action in labels}
        except KeyError:
            return None
        best = max(best_first(position), key=values.__getitem__)
        played = [float(action == best) for action in labels]
        worth = [float(value) for value in values.values()]
        key = position.position_key()
        return Row(position.player, key, list(labels), list(labels.values()), played, worth)

    def _value_after(self, position: AcesAndFaces, action: int) -> int:
        """To the mover. Raises KeyError if no book at hand has a board."""
        child = position.child(action)
        if child.handed is not None:
            return -max(self._value_after(child, cell) for cell in child.legal_actions())
        key = key_after_placing(child)
        if key == COMPLETED:
            return WIN
        return self.stored[key] if key in self.stored else self._whole_book[key]


def _arrays(values: Values) -> dict[str, Array]:
    keys = sorted(values)
    return {
        "board_key": np.array(keys, np.int64),
        "board_value": np.array([values[key] for key in keys], np.int16),
    }


def _read(table: StrategyTable) -> Values:
    keys, values = table.extras["board_key"], table.extras["board_value"]
    if not (
        keys.dtype.kind == values.dtype.kind == "i"
        and keys.shape == values.shape == (keys.size,)
        and np.all(keys[1:] > keys[:-1])
        and np.all((values >= LOSS) & (values <= WIN))
    ):
        raise ValueError("its book is not a list of boards with their values")
    return dict(zip(keys.tolist(), values.tolist(), strict=True))
