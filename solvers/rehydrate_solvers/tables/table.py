"""The strategy table that every solver writes and every bot reads."""

import dataclasses
import functools
import os
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from rehydrate_games.efg.game import EfgGame
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.spiel.state import DrawsItself, bare
from rehydrate_games.registry import game_string, load_game, short_name
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.methods import SEARCHES
from rehydrate_solvers.support.plugins import READERS, late
from rehydrate_solvers.support.spiel import (
    KeyKind,
    State,
    half_range,
    has_a_value,
    key_of,
    knowledge_key_kind,
    labels_of,
    movers,
    state_after,
)
from rehydrate_solvers.tables.container import read_container, write_container
from rehydrate_solvers.tables.header import Header, Status, fingerprint, same_game
from rehydrate_solvers.tables.reader import Reader
from rehydrate_solvers.tables.rows import Array, Row, Rows, row_without_values

SOLVED_WITHIN = 1e-3  # of half the range
_KEY_METHODS = {"position": "position_key", "history": "history_str"}


def allowed_loss(game: pyspiel.Game) -> float:
    """How far a solved table's mix may trail its best-valued move, for advice to follow it."""
    scale = half_range(game)
    return max(0.01 * min(scale, 1), SOLVED_WITHIN * scale)


class StrategyTable(Policy, DrawsItself):
    """A strategy for every player of `game`, and how much is proved about it."""

    def __init__(
        self, game: pyspiel.Game, header: Header, rows: Rows, extras: dict[str, Array] | None = None
    ) -> None:
        super().__init__(game, list(range(game.num_players())))
        self.header = header
        self.rows = rows
        self.extras = extras or {}  # arrays beside the rows, such as what a solver needs to resume
        # The seconds of solving at each point of `convergence`. A file leaves them out, so that
        # the same solve always writes the same bytes.
        self.convergence_seconds: list[float] = []

    @property
    def value(self) -> float:
        """Player 0's expected return."""
        return self.header.values[0]

    @property
    def values(self) -> list[float]:
        return list(self.header.values)

    @property
    def status(self) -> Status:
        return self.header.status

    @property
    def exploitability(self) -> float | None:
        """NashConv / players. None if the status is `estimated`."""
        return self.header.exploitability

    @property
    def method(self) -> str:
        return self.header.method

    @property
    def target_met(self) -> bool:
        return self.header.target_met

    @property
    def convergence(self) -> list[tuple[int, float]]:
        """(iterations, exploitability) at each check of a CFR run. Empty for other methods."""
        return [(int(at), gap) for at, gap in self.extras.get("convergence", np.empty(0)).tolist()]

    @property
    def is_searched(self) -> bool:
        """Whether it is by minimax or backward induction, and so plays one move at each row."""
        return self.method in SEARCHES

    @property
    def near_equilibrium(self) -> bool:
        gap = None if self.status == "estimated" else self.exploitability
        return gap is not None and gap <= SOLVED_WITHIN * half_range(self.game)

    @property
    def solved(self) -> bool:
        return self.near_equilibrium and has_a_value(self.game)

    @functools.cached_property
    def reader(self) -> Reader | None:
        """What answers from the table's own arrays. None for a table of rows."""
        maker = READERS.get(self.header.keys)
        return None if maker is None else cast(Reader | None, late(maker)(self.game, self))

    @functools.cached_property
    def specialist(self) -> Reader | None:
        """The reader of a specialist's own arrays. None for any other table."""
        return self.reader if self.header.keys == "specialist" else None

    def root(self) -> pyspiel.State:
        """The position that `value` speaks of: the start, or the one that `after` named."""
        return state_after(self.game, self.header.after)

    @names_wrong_types
    def action_probabilities(
        self, state: pyspiel.State, player_id: int | None = None
    ) -> dict[int, float]:
        row = self._row(state, player_id)
        return {} if row is None else dict(zip(row.actions, row.probabilities, strict=True))

    def stored_row(self, state: pyspiel.State, player: int) -> Row | None:
        self.check_game(state.get_game())
        return self.row_at(self.reader.shown(state) if self.reader else bare(state), player)

    def row_at(self, position: State, player: int) -> Row | None:
        """For a bare position, which must be of this table's game."""
        if self.reader is None:
            return self.rows.find(player, key_of(position, player, cast(KeyKind, self.header.keys)))
        answer = self.reader.answer(position, player, Budget())
        return answer and answer.row

    def check_game(self, game: pyspiel.Game) -> None:
        if not same_game(game, self.game):
            raise RehydrateError(
                f"This table is for {short_name(self.game)}, not {short_name(game)}. "
                "Use the table's own game, or solve this one."
            )

    @names_wrong_types
    def save(self, path: str | os.PathLike[str]) -> None:
        identity = {"game": game_string(self.game), "fingerprint": fingerprint(self.game)}
        header = identity | dataclasses.asdict(self.header)
        arrays = self.rows.arrays() | self.extras
        if isinstance(self.game, EfgGame):
            arrays["efg"] = np.frombuffer(self.game.text.encode(), np.uint8)
        write_container(Path(path), header, arrays)

    def __repr__(self) -> str:
        return f"<StrategyTable {short_name(self.game)}: value {self.value:g}, {self.status}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyTable, (self.game, self.header, self.rows, self.extras)

    @functools.cached_property
    def search(self) -> Any:
        """The exact search that answers where a searched table has nothing stored."""
        return late("specialists:exact_search")(self.game)

    def _row(self, state: pyspiel.State, player: int | None) -> Row | None:
        self.check_game(state.get_game())
        if player is None and state.is_simultaneous_node():
            raise RehydrateError("Players move at once here. Say which one with player_id.")
        player = state.current_player() if player is None else player
        if player not in movers(state):
            return None
        row = self.stored_row(state, player)
        if row is not None:
            return row
        labels = labels_of(state, player)
        odds = [1 / len(labels)] * len(labels)
        if self.is_searched:
            best = self.search.best_action(bare(state), Budget())
            odds = [float(action == best) for action in labels]
        return row_without_values(player, "", labels, odds)


@names_wrong_types
def load_table(path: str | os.PathLike[str]) -> StrategyTable:
    """Open a table that `StrategyTable.save` or `rehydrate solve` wrote."""
    fields, arrays = read_container(Path(path))
    try:
        name, rules = str(fields["game"]), fields["fingerprint"]
        text = arrays.pop("efg").tobytes().decode() if "efg" in arrays else None
        game = load_game(name) if text is None else EfgGame(text, name)
    except RehydrateError as error:
        raise RehydrateError(f"The game of {path} does not load. {error}") from None
    except (KeyError, ValueError) as error:
        raise _damaged(path, error) from None
    if rules != fingerprint(game):
        raise RehydrateError(
            f"{path} belongs to other rules than this version's {short_name(game)}. "
            "Solve the game again."
        )
    try:
        header, rows = Header.from_json(fields, game.num_players()), Rows.from_arrays(arrays)
        extras = {name: array for name, array in arrays.items() if name not in rows.arrays()}
        table = StrategyTable(game, header, rows, extras)
        _check_readable(table)
    except (LookupError, OverflowError, TypeError, ValueError) as error:
        raise _damaged(path, error) from None
    return table


def _check_readable(table: StrategyTable) -> None:
    """Raises ValueError or LookupError now for what would fail in the middle of a game."""
    keys, curve = table.header.keys, table.extras.get("convergence", np.empty((0, 2)))
    root = bare(table.root())
    if keys in READERS:
        if table.reader is None:
            raise ValueError(f"its game has no {keys}")
    elif keys != knowledge_key_kind(table.game) and not hasattr(root, _KEY_METHODS.get(keys, "")):
        raise ValueError(f"its game has no {keys} keys")
    if "reached" in table.extras and table.extras["reached"].shape != (len(table.rows),):
        raise ValueError("its marks do not fit its rows")
    if curve.shape[1:] != (2,) or not np.isfinite(curve).all():
        raise ValueError("its convergence is no curve")


def _damaged(path: str | os.PathLike[str], error: Exception) -> RehydrateError:
    reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
    return RehydrateError(f"{path} is damaged ({reason}). Solve the game again.")
