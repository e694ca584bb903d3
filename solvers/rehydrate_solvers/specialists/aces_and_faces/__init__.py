"""Aces and Faces: a book for the first four cards, and exact search from there on."""

import functools
from collections.abc import Iterator

import pyspiel

from rehydrate_games.aces_and_faces import AcesAndFaces
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.search.solve import solve_exactly
from rehydrate_solvers.specialists.aces_and_faces.book import values_in
from rehydrate_solvers.specialists.aces_and_faces.calling import CallingSearch, without_calls
from rehydrate_solvers.specialists.aces_and_faces.claims import WIN, AcesAndFacesSearch
from rehydrate_solvers.specialists.aces_and_faces.openings import (
    COMPLETED,
    Openings,
    Values,
    is_early,
    key_after_placing,
)
from rehydrate_solvers.specialists.aces_and_faces.solve import fill_book
from rehydrate_solvers.specialists.aces_and_faces.turns import best_first
from rehydrate_solvers.specialists.aces_and_faces.verify import check_book
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.support.spiel import labels_of
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict


def search(game: CardGame) -> AcesAndFacesSearch:
    return CallingSearch() if game.get_parameters()["call_lines"] else AcesAndFacesSearch()


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist | None:
    return OpeningBook(game, table) if is_early(game.opening) else None


class OpeningBook(Specialist):
    """Past the book it gives no answer, which leaves the position to exact search."""

    name = "Aces and Faces opening book"
    takes_after = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        self.stored = {} if table is None else values_in(table)
        self.solves = not game.get_parameters()["call_lines"]  # which reads the plain game's book

    def solve(self, driver: Driver) -> Steps:
        start: AcesAndFaces = bare(driver.root)
        if not is_early(start):
            return solve_exactly(driver, AcesAndFacesSearch())
        # The whole game is always proved afresh: that is how a book comes to be.
        is_whole = len(start.left) == len(self.game.settings.deck)
        return fill_book(driver, self.name, {} if is_whole else self._whole_book)

    def has_own_arrays(self, root: pyspiel.State) -> bool:
        return is_early(bare(root))

    def answer(self, position: AcesAndFaces, player: int, budget: Budget) -> Answer | None:
        row = self._row(without_calls(position)) if is_early(position) else None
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
        table = known_table(self.game.with_parameters(opening="", call_lines=False))
        return {} if table is None or table.specialist is None else values_in(table)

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
