"""The widgets that notebook users call for."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import pyspiel

from rehydrate.api.solving import FilePath, as_table
from rehydrate.extras import require
from rehydrate.session.record import check_unused, load_record
from rehydrate.session.session import Session
from rehydrate.web.api import SEEDS, Api
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game
from rehydrate_solvers.tables.table import StrategyTable

if TYPE_CHECKING:
    from rehydrate.web.widget import TableWidget


@names_wrong_types
def play(
    game: FilePath | pyspiel.Game | None = None,
    level: str | None = None,
    seat: int = 0,
    seed: int | None = None,
    *,
    table: StrategyTable | FilePath | None = None,
    record: FilePath | None = None,
    resume: bool = False,
    think_seconds: float | None = None,
) -> "TableWidget":
    """A card table in a notebook cell. The widget has `state` and `save(path)`.

    Args:
        game: a pyspiel.Game, or anything that `load_game` takes. Default: the table's, or a lobby.
        level: random, easy, medium, hard or best, which is the default.
        seat: yours, from 0.
        seed: shuffles the cards. Default: a fresh one.
        table: a table for the bots and the coach to play from.
        record: save the game here as it goes.
        resume: carry on from `record`, with its game, seats and seed.
        think_seconds: the most time for a move, up to 10.
    """
    require("anywidget", extra="notebooks")
    from rehydrate.web.widget import TableWidget

    loaded = None if table is None else as_table(table)
    api = Api(None, [] if loaded is None else [loaded], think_seconds)
    path = None if record is None else Path(record)
    if resume:
        if path is None:
            raise RehydrateError("resume needs the file of the game. Give it as record.")
        session = Session.resumed(load_record(path).continued(game, level), loaded, think_seconds)
    elif game is None and loaded is None:
        if path is not None:
            raise RehydrateError("Name the game to record, or add resume=True.")
        return TableWidget(api, "")
    else:
        if path is not None:
            check_unused(path, "Add resume=True to carry on from it, or name another file.")
        chosen = load_game(loaded.game if game is None and loaded else game)
        seed = secrets.randbelow(SEEDS) if seed is None else seed
        session = Session(chosen, seat, level or "best", seed, loaded, think_seconds)
    seated = api.seat(session, save=None if path is None else lambda so_far: so_far.save(path))
    return TableWidget(api, f"table/{seated.key}")


@names_wrong_types
def explore(table: StrategyTable | FilePath) -> "TableWidget":
    """Walk a table's tree in a notebook cell, and see each hand's mix of moves."""
    require("anywidget", extra="notebooks")
    from rehydrate.web.widget import TableWidget

    return TableWidget(Api(None, [as_table(table)]), "explore/0")
