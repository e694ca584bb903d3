"""Tables and the files of results/, opened for analysis."""

import itertools
from typing import TYPE_CHECKING

import pyspiel

from rehydrate.extras import require
from rehydrate_games.errors import RehydrateError, unknown
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game, short_name
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables.cache import results_folder, shipped_path
from rehydrate_solvers.tables.table import StrategyTable, load_table

if TYPE_CHECKING:
    import pandas

MOST_ENTRIES = 2_000_000  # about a gigabyte on the way to a frame


@names_wrong_types
def table_frame(table: StrategyTable, limit: int | None = None) -> "pandas.DataFrame":
    """A line for each action, with the columns of a CSV export. `limit` takes the first lines."""
    require("pandas", extra="notebooks")
    import pandas

    from rehydrate.exports.rows import COLUMNS, entries

    most = MOST_ENTRIES + 1 if limit is None else limit
    lines = list(itertools.islice(entries(table, Budget()), most))
    if limit is None and len(lines) > MOST_ENTRIES:
        raise RehydrateError(
            f"This table has over {MOST_ENTRIES:,} lines. Give a limit, or export it as Parquet."
        )
    return pandas.DataFrame(lines, columns=COLUMNS).astype({"value": float})


def shipped_table(game: str | pyspiel.Game) -> StrategyTable:
    """The table of this game in results/, never one from the user's cache."""
    game = load_game(game)
    if not (path := shipped_path(game)).exists():
        raise RehydrateError(f"No table ships for {short_name(game)}. Solve the game.")
    table = load_table(path)
    table.check_game(game)
    return table


@names_wrong_types
def read_result(name: str) -> "pandas.DataFrame":
    """A CSV or Parquet file of results/, named without its ending."""
    require("pandas", extra="notebooks")
    import pandas

    files = [path for path in results_folder().iterdir() if path.suffix in (".csv", ".parquet")]
    paths = {path.stem: path for path in sorted(files)}
    if name not in paths:
        raise unknown("result", name, list(paths))
    path = paths[name]
    return pandas.read_csv(path) if path.suffix == ".csv" else pandas.read_parquet(path)
