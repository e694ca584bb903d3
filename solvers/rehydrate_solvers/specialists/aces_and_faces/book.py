"""The opening book as it is stored: the value of every board of up to four cards."""

import numpy as np

from rehydrate_solvers.specialists.aces_and_faces.claims import LOSS, WIN
from rehydrate_solvers.specialists.aces_and_faces.openings import Values
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable


def arrays_of(values: Values) -> dict[str, Array]:
    keys = sorted(values)
    return {
        "board_key": np.array(keys, np.int64),
        "board_value": np.array([values[key] for key in keys], np.int16),
    }


def values_in(table: StrategyTable) -> Values:
    keys, values = table.extras["board_key"], table.extras["board_value"]
    if not (
        keys.dtype.kind == values.dtype.kind == "i"
        and keys.shape == values.shape == (keys.size,)
        and np.all(keys[1:] > keys[:-1])
        and np.all((values >= LOSS) & (values <= WIN))
    ):
        raise ValueError("its book is not a list of boards with their values")
    return dict(zip(keys.tolist(), values.tolist(), strict=True))
