"""The record of a game: who sat where and every move, as JSON that any front end can resume."""

import dataclasses
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

from rehydrate_games.efg.game import EfgGame
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.parts.text.files import parse_json, read_text
from rehydrate_games.registry import load_game, short_name
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.tables.header import fingerprint, same_game

FORMAT, VERSION = "rehydrate record", 1
LARGEST_FILE = 20_000_000
KINDS = {
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "an object",
    bool: "true or false",
}


class Recorded(NamedTuple):
    player: int  # -1 for chance
    action: int
    label: str


@dataclasses.dataclass(frozen=True)
class Record:
    game: pyspiel.Game  # with its secret deal, if it was given one
    seed: int
    level: str
    people: dict[int, str]  # the name, which may be empty, of each seat that is not a bot's
    moves: tuple[Recorded, ...]  # moves made at once are listed in the order of the seats
    returns: tuple[float, ...] = ()  # empty until the end
    screen: dict[str, Any] = dataclasses.field(default_factory=dict)  # a card table's own state

    def text(self) -> str:
        """JSON, with one move a line."""
        fields = {
            "format": FORMAT,
            "version": VERSION,
            "game": short_name(self.game),
            "fingerprint": fingerprint(self.game),
            **({"efg": self.game.text} if isinstance(self.game, EfgGame) else {}),
            "seed": self.seed,
            "level": self.level,
            "people": [{"seat": seat, "name": name} for seat, name in self.people.items()],
            "returns": list(self.returns) or None,
            **({"screen": self.screen} if self.screen else {}),
        }
        head = "".join(f'  "{name}": {json.dumps(value)},\n' for name, value in fields.items())
        moves = ",\n".join(f"    {json.dumps(move._asdict())}" for move in self.moves)
        return f'{{\n{head}  "moves": [\n{moves}\n  ]\n}}\n'

    def save(self, path: Path) -> None:
        with replacing(path) as temporary:
            temporary.write_text(self.text(), encoding="utf-8")

    def continued(self, named: str | pyspiel.Game | None, level: str | None) -> "Record":
        """At another level, if one is given. A game that is named must be this one."""
        game = self.game if named is None else load_game(named)
        if isinstance(game, CardGame) and type(game) is type(self.game):
            game = self.game.with_parameters(**game.changed_parameters)
        if not same_game(game, self.game):
            raise RehydrateError(
                f"The record is of {short_name(self.game)}, not {short_name(game)}. "
                "Leave the game out."
            )
        return dataclasses.replace(self, level=level or self.level)


def moves_of(state: pyspiel.State) -> list[Recorded]:
    """Its history, as a record lists it."""
    moves, position, chosen = [], bare(state.get_game().new_initial_state()), dict[int, int]()
    for action in state.history():
        actors = spiel.movers(position) or [CHANCE]
        chosen[player := actors[len(chosen)]] = action
        moves.append(Recorded(player, action, position.action_to_string(player, action)))
        if len(chosen) == len(actors):
            position, chosen = spiel.after(position, chosen), {}
    return moves


def check_unused(path: Path, mend: str) -> None:
    """A new game must not write over an old one."""
    check_writable(path)
    if path.is_file() and path.stat().st_size:
        raise RehydrateError(f"{path} exists. {mend}")


def load_record(path: Path) -> Record:
    return parse_record(read_text(path, LARGEST_FILE), str(path))


def parse_record(
    text: str, source: str, load: Callable[[str], pyspiel.Game] | None = None
) -> Record:
    """`load` narrows the games that the record may name. The moves are checked when replayed."""
    fields = _fields(text, source)
    try:
        name = typed(fields, "game", str)
        if load is None and "efg" in fields:
            game = EfgGame(typed(fields, "efg", str), name)
        else:
            game = (load or load_game)(name)
        same_rules = typed(fields, "fingerprint", str) == fingerprint(game)
        people = typed(fields, "people", list)
        record = Record(
            game,
            typed(fields, "seed", int),
            typed(fields, "level", str).strip().lower(),
            {typed(person, "seat", int): typed(person, "name", str) for person in people},
            tuple(
                Recorded(typed(m, "player", int), typed(m, "action", int), typed(m, "label", str))
                for m in typed(fields, "moves", list)
            ),
            _returns(fields),
            typed(fields, "screen", dict, {}),
        )
    except RehydrateError as error:
        raise RehydrateError(f"Cannot use {source}. {error}") from None
    if not same_rules:
        raise RehydrateError(
            f"{source} was played under other rules than this version's {short_name(game)}. "
            "Open it with the version that wrote it."
        )
    return record


def typed(fields: object, name: str, kind: type, default: Any = None) -> Any:
    """A field of a JSON object, which must be there unless it has a default."""
    value = fields.get(name) if isinstance(fields, dict) else None
    value = default if value is None else value
    if type(value) is not kind:
        wanted = KINDS[kind]
        found = "is missing" if value is None else f"is {quoted(value)}"
        raise RehydrateError(f'The field "{name}" {found}, and must be {wanted}.')
    return value


def _returns(fields: dict[str, Any]) -> tuple[float, ...]:
    returns = typed(fields, "returns", list, [])
    if not all(type(value) in (int, float) and math.isfinite(value) for value in returns):
        raise RehydrateError(f'The field "returns" is {quoted(returns)}, and must hold numbers.')
    return tuple(returns)


def _fields(text: str, source: str) -> dict[str, Any]:
    mend = "Name a file that `rehydrate play --record` or the browser saved."
    fields = parse_json(text.lstrip("\ufeff"), f"{source} is not a game record", mend)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise RehydrateError(f"{source} is not a game record. {mend}")
    if (version := fields.get("version")) != VERSION:
        is_newer = isinstance(version, int) and version > VERSION
        raise RehydrateError(
            f"{source} has version {quoted(version)}, but this rehydrate reads the number "
            f"{VERSION}. {'Upgrade rehydrate to open it.' if is_newer else mend}"
        )
    return fields
