"""The value of any position, from two questions to the kernel: can the mover win, or draw?"""

import numpy as np

from rehydrate_games.aces_and_faces import AcesAndFaces
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.compiled import CompiledSearch, Ints, aligned_table
from rehydrate_solvers.specialists.aces_and_faces.lookups import lookups
from rehydrate_solvers.specialists.aces_and_faces.turns import best_first, sign, winning_cells

LOSS, DRAW, WIN = -1, 0, 1
USUAL_TABLE_BITS, LARGEST_TABLE_BITS = 18, 23  # buckets of 64 bytes: 16 MB and 512 MB
BUCKETS_PER_BOARD = 512
FIRST_CORNER, EVERY_CORNER = 0x11, 0xFF


class AcesAndFacesSearch(CompiledSearch):
    """Searches positions of one kind of grid. It reads no book."""

    name = "Aces and Faces bitboard search"

    def __init__(self, table_bits: int = USUAL_TABLE_BITS) -> None:
        super().__init__()
        self._table = aligned_table(table_bits)
        self._values: dict[str, int] = {}

    def value(self, position: AcesAndFaces, budget: Budget) -> float:
        if position.is_terminal():
            return position.returns()[0]
        return float(sign(position) * self.own_value(position, budget))

    def value_after(self, position: AcesAndFaces, action: int, budget: Budget) -> float:
        best = self.own_value(position, budget)
        while best > LOSS and not self._keeps(position, action, best, budget):
            best -= 1
        return float(sign(position) * best)

    def best_action(self, position: AcesAndFaces, budget: Budget) -> int:
        best = self.own_value(position, budget)
        actions = best_first(position)
        return next(a for a in actions if best == LOSS or self._keeps(position, a, best, budget))

    def own_value(self, position: AcesAndFaces, budget: Budget) -> int:
        """The value to the player who is to move."""
        key = position.layout()
        if key not in self._values:
            holds = self._reaches(position, DRAW, budget)
            wins = holds and self._reaches(position, WIN, budget)
            self._values[key] = LOSS + holds + wins
        return self._values[key]

    def _keeps(self, position: AcesAndFaces, action: int, aim: int, budget: Budget) -> bool:
        child = position.child(action)
        if child.is_terminal():
            return child.returns()[position.player] >= aim
        if child.player == position.player:
            return self._reaches(child, aim, budget)
        return not self._reaches(child, WIN - aim, budget)

    def _reaches(self, position: AcesAndFaces, aim: int, budget: Budget) -> bool:
        """Whether the player to move can force this value or more."""
        from rehydrate_solvers.specialists.aces_and_faces import kernel

        if position.handed is None and not position.placed:
            return self._keeps(position, position.left[0], aim, budget)  # all cards are alike
        if winning_cells(position):
            return True
        stack, status = kernel_arrays(position, aim)
        arguments = (lookups(), stack, self._table, status)
        answer = self.run(
            kernel.prove, arguments, lambda: int(status[kernel.POSITIONS]), kernel.UNKNOWN, budget
        )
        return answer == kernel.TRUE


def search_for(boards: int) -> AcesAndFacesSearch:
    """One whose table has room for what it learns from so many boards of four cards."""
    return AcesAndFacesSearch(min((BUCKETS_PER_BOARD * boards).bit_length(), LARGEST_TABLE_BITS))


def kernel_arrays(position: AcesAndFaces, aim: int) -> tuple[Ints, Ints]:
    """The kernel's stack and status. It starts in mid-turn by placing the last card again."""
    from rehydrate_solvers.specialists.aces_and_faces import kernel

    settings = position.settings
    stack, status = np.zeros(kernel.STACK_SHAPE, np.int64), np.zeros(kernel.STATUS_SIZE, np.int64)
    stack[0, [kernel.STRAIGHT, kernel.SLANT]] = -1
    stack[0, [kernel.EMPTY, kernel.LEFT]] = 0xFFFF
    stack[0, kernel.CORNERS] = FIRST_CORNER if settings.grid == "fixed" else EVERY_CORNER
    stack[0, kernel.REACH] = mask_of(settings.cells)
    stack[0, kernel.NEAR] = 0 if settings.grid == "touching" else -1
    for depth, (cell, card) in enumerate(position.placed):
        stack[depth, kernel.CELL], stack[depth, kernel.CARD] = cell, card
    if position.handed is None:
        root, cells = len(position.placed) - 1, [position.placed[-1][0]]
    else:
        root, cells = len(position.placed), list(position.open_cells())
        stack[root, kernel.CARD] = position.handed
    status[kernel.ROOT], status[kernel.ROOT_CELLS] = root, mask_of(cells)
    status[kernel.ROOT_DEFENDS] = aim == DRAW
    status[kernel.TOUCHING] = settings.grid == "touching"
    return stack, status
