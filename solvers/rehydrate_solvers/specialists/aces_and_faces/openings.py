"""Every board that a book covers, and how their values follow from those of the last ones."""

from collections.abc import Mapping

from rehydrate_games.aces_and_faces import AcesAndFaces
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.aces_and_faces.claims import WIN
from rehydrate_solvers.specialists.aces_and_faces.symmetry import board_key
from rehydrate_solvers.support.spiel import State

BOOK_CARDS = 4
COMPLETED = -1  # stands for the key of a board with a winning line

# A board's value is that to the player who placed its last card and now hands one over.
Values = dict[int, int]


def is_early(position: State) -> bool:
    """Whether the value of every move here is one that a book holds."""
    return len(position.placed) < BOOK_CARDS


def key_after_placing(position: AcesAndFaces) -> int:
    return COMPLETED if position.is_terminal() else board_key(position)


class Openings:
    """One position for each board that the rules can reach from an early root."""

    def __init__(self, root: AcesAndFaces, budget: Budget) -> None:
        self.positions: dict[int, AcesAndFaces] = {}
        self._turns: dict[int, list[set[int]]] = {}  # for each card, the boards that can follow
        self._waiting: list[int] = []
        self._first = {self._add(root)} if root.handed is None else self._placements(root)
        for key in self._waiting:  # which grows, by boards with more cards
            budget.report("Listing the openings", detail=f"{len(self.positions):,} boards")
            budget.spend(0)
            position = self.positions[key]
            self._turns[key] = [self._placements(position.child(card)) for card in position.left]
        self.last = sorted(self.positions.keys() - self._turns.keys())

    def backed_up(self, values: Mapping[int, int]) -> tuple[Values, int]:
        """The value of every board, and of the root to its mover, from those of `last`."""
        found = {key: values[key] for key in self.last} | {COMPLETED: WIN}
        for key, turns in reversed(self._turns.items()):
            found[key] = max(-max(found[after] for after in boards) for boards in turns)
        return {key: found[key] for key in self.positions}, max(found[key] for key in self._first)

    def _placements(self, position: AcesAndFaces) -> set[int]:
        return {self._add(position.child(cell)) for cell in position.legal_actions()}

    def _add(self, position: AcesAndFaces) -> int:
        key = key_after_placing(position)
        if key != COMPLETED and key not in self.positions:
            self.positions[key] = position
            if is_early(position):
                self._waiting.append(key)
        return key
