"""Listing tables without reading their arrays."""

from pathlib import Path

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import load_game
from rehydrate_solvers.tables.cache import shipped_path
from rehydrate_solvers.tables.container import DAMAGE, stored_header
from rehydrate_solvers.tables.header import Header, fingerprint
from rehydrate_solvers.tables.rows import Rows
from rehydrate_solvers.tables.table import StrategyTable


def shipped_tables(game: CardGame) -> list[Path]:
    """Those of this game and of its variants."""
    if not game.is_built_in:
        return []
    folder, name = shipped_path(game).parent, game.about.name
    return [*folder.glob(f"{name}.safetensors"), *sorted(folder.glob(f"{name}-*.safetensors"))]


def summary_of(path: Path) -> StrategyTable | None:
    """A table's game and header alone, which is quick at any size. None if it does not open."""
    try:
        fields = stored_header(path)
        game = load_game(fields["game"])
        header = Header.from_json(fields, game.num_players())
        same_rules = fields["fingerprint"] == fingerprint(game)
    except (OSError, *DAMAGE):
        return None
    return StrategyTable(game, header, Rows.of([])) if same_rules else None
