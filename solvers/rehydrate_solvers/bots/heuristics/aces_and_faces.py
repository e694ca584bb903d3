"""Aces and Faces, where there is no time for a proof: take a win, and never hand one over."""

from collections.abc import Sequence

from rehydrate_games.aces_and_faces import (
    FIRST_CELL_ACTION,
    AcesAndFaces,
    lines_through,
    shared_traits,
)
from rehydrate_solvers.bots.heuristic import Heuristic


class Threats(Heuristic[AcesAndFaces]):
    trust = 10.0

    def priors(self, position: AcesAndFaces) -> Sequence[float]:
        actions, grid = position.legal_actions(), dict(position.placed)
        filled = frozenset(grid)
        threats = [
            (cell, [grid[other] for other in line & filled])
            for cell in position.open_cells()
            for line in lines_through(cell)
            if len(line - filled) == 1
        ]

        def wins(card: int) -> list[int]:
            return [cell for cell, three in threats if shared_traits([card, *three])]

        if position.handed is None:
            return [-1.0 * bool(wins(card)) for card in actions]
        cells = wins(position.handed)
        return [float(action - FIRST_CELL_ACTION in cells) for action in actions]


HEURISTIC = Threats
