"""Writing a table or a game in the format that a file's ending names."""

import os
from pathlib import Path

import pyspiel

from rehydrate.exports import efg, graph, rows
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.efg.game import ENDINGS
from rehydrate_games.errors import RehydrateError, unknown
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.atomic_write import replacing
from rehydrate_solvers.tables.table import StrategyTable, load_table

_ROW_WRITERS = {".csv": rows.write_csv, ".parquet": rows.write_parquet, ".json": rows.write_json}
_TREE_WRITERS = {".efg": efg.write_efg, ".graphml": graph.write_graphml}


@names_wrong_types
def export(
    source: StrategyTable | pyspiel.Game | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    progress: bool = False,
) -> None:
    """Write a table's rows (.csv, .parquet, .json) or a game's tree (.efg, .graphml)."""
    path, suffix = Path(out), Path(out).suffix.lower()
    if suffix not in _ROW_WRITERS | _TREE_WRITERS:
        raise unknown("file ending", suffix, [*_ROW_WRITERS, *_TREE_WRITERS])
    loaded = _loaded(source)
    if suffix in _ROW_WRITERS and not isinstance(loaded, StrategyTable):
        raise RehydrateError(
            f"A {suffix} file holds a table's rows. Solve the game and export its table, "
            "or export the game as .efg or .graphml."
        )
    with progress_bar(progress) as show, replacing(path) as temporary:
        write = (_ROW_WRITERS | _TREE_WRITERS)[suffix]
        write(loaded, temporary, Budget(on_progress=show))


def _loaded(source: object) -> StrategyTable | pyspiel.Game:
    if isinstance(source, StrategyTable):
        return source
    if isinstance(source, str | os.PathLike):
        suffix = Path(source).suffix.lower()
        if suffix == ".safetensors" or (suffix not in ENDINGS and os.path.isfile(source)):
            return load_table(source)
    return load_game(source)
