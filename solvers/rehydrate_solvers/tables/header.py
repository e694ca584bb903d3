"""What a table says about itself."""

import dataclasses
import hashlib
import sys
from typing import Any, Literal, get_args

import pyspiel

from rehydrate_games.efg.game import EfgGame
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import game_string
from rehydrate_solvers.support.plugins import READERS
from rehydrate_solvers.support.spiel import KeyKind

Status = Literal["exact", "bounded", "estimated"]


@dataclasses.dataclass(frozen=True)
class Header:
    method: str
    keys: str  # a KeyKind, or the name of a reader
    values: list[float]
    status: Status
    exploitability: float | None
    target_met: bool
    finished: bool = True  # false if time or Ctrl-C cut the solve short, so that it can resume
    seed: int = 0
    after: list[int] = dataclasses.field(default_factory=list)
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    evidence: dict[str, Any] = dataclasses.field(default_factory=dict)

    @classmethod
    def from_json(cls, fields: dict[str, Any], players: int) -> "Header":
        """Raises ValueError, KeyError or TypeError if the fields are not a header's."""
        header = cls(**{field.name: fields[field.name] for field in dataclasses.fields(cls)})
        gap = header.exploitability
        if not (
            header.status in get_args(Status)
            and header.keys in (*get_args(KeyKind), *READERS)
            and isinstance(header.method, str)
            and all(isinstance(flag, bool) for flag in (header.target_met, header.finished))
            and all(isinstance(part, list) for part in (header.values, header.after))
            and all(isinstance(part, dict) for part in (header.settings, header.evidence))
            and isinstance(header.evidence.get("lock", {}), dict)
            and len(header.values) == players
            and all(map(is_number, [*header.values, header.settings.get("target", 0)]))
            and (header.status == "estimated" if gap is None else is_number(gap))
            and all(type(number) is int for number in [header.seed, *header.after])
        ):
            raise ValueError("its header makes no sense")
        return header


def is_number(field: Any) -> bool:
    """Whether this part of a header is a finite number."""
    is_numeric = isinstance(field, int | float) and not isinstance(field, bool)
    return is_numeric and abs(field) <= sys.float_info.max


def fingerprint(game: pyspiel.Game) -> str:
    """Equal only for the same rules and parameters, the deal among them."""
    identity = game_string(game)
    if isinstance(game, EfgGame):
        identity = game.digest
    elif isinstance(game, CardGame):
        # Defaults are left out, so that a game can gain a parameter and keep its tables.
        identity = f"{game.short_name} version {game.about.version}"
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def same_game(first: pyspiel.Game, second: pyspiel.Game) -> bool:
    return first is second or fingerprint(first) == fingerprint(second)
