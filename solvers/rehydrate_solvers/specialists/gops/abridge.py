"""Cuts a table of Gops down to its first moves and small endgames, as in results/.

python -m rehydrate_solvers.specialists.gops.abridge TABLE OUT
"""

import dataclasses
import sys

from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.specialists.gops import GopsSpecialist
from rehydrate_solvers.specialists.gops.solution import Solution
from rehydrate_solvers.tables.table import StrategyTable, load_table

LARGEST_LAYER = 250_000  # positions
NOTE = "The middle of the game is left out. A bot searches it or, short of time, estimates it."


def abridged(table: StrategyTable, largest_layer: int = LARGEST_LAYER) -> StrategyTable:
    whole = table.specialist.stored if isinstance(table.specialist, GopsSpecialist) else None
    if whole is None or not whole.is_finished:
        raise RehydrateError("That is not a finished table of Gops for two. Solve the game first.")
    kept = Solution(whole.start)
    for cards, layer in whole.layers.items():
        if layer.size <= largest_layer:
            kept.add(layer, whole.values[cards])
    header = table.header
    if len(kept.layers) < len(whole.layers):
        header = dataclasses.replace(header, evidence={"notes": [NOTE]})
    return StrategyTable(table.game, header, table.rows, kept.arrays())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        abridged(load_table(sys.argv[1])).save(sys.argv[2])
    except RehydrateError as error:
        sys.exit(f"Error: {error}")
