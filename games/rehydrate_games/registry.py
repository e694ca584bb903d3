"""From what a user calls a game to a `pyspiel.Game`, with one clear error for each mistake."""

import contextlib
import importlib
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyspiel

from rehydrate_games.efg.game import ENDINGS, EfgGame, load_efg
from rehydrate_games.errors import RehydrateError, nearest, quoted, unknown
from rehydrate_games.parts.settings import converted
from rehydrate_games.parts.spiel.game import PREFIX, REGISTRY, CardGame
from rehydrate_games.parts.spiel.smoke_test import fault_apart

OPEN_SPIEL = "open_spiel:"
LONGEST_NAME = 10_000
DEEPEST_NESTING = 10


def game_names() -> list[str]:
    """The short names of rehydrate's own games."""
    return sorted(REGISTRY)


def load_game(game: str | os.PathLike[str] | pyspiel.Game) -> pyspiel.Game:
    """Load `uptake`, `liar(ranks=2)`, `liar(small)`, an OpenSpiel game string or a Gambit file."""
    if isinstance(game, pyspiel.Game):
        return game
    if not isinstance(game, str | os.PathLike):
        raise RehydrateError(f"{quoted(game)} is not a game. Give a name or a pyspiel.Game.")
    text = os.fsdecode(game).replace("\ufeff", "").strip()
    if text.lower().endswith(ENDINGS) or isinstance(game, os.PathLike):
        return load_efg(Path(os.path.expanduser(text)))
    if Path(text).suffix and os.path.isfile(text):
        raise RehydrateError(
            f"{quoted(text)} is a file, but a game's file ends in .efg or .nfg. Give a table as "
            "--table, a record as --record, and a module as --import."
        )
    name, parameters = _split(text)
    if (own := _own_game(name)) is None:
        return _load_foreign(_foreign_parameters(name.removeprefix(OPEN_SPIEL), parameters))
    if converted("small", parameters.pop("small", "no") or "yes", False):
        parameters = _split(f"{name}({own.rules.about.small})")[1] | parameters
    return own(parameters)


def with_parameters(game: pyspiel.Game, changes: Mapping[str, object]) -> pyspiel.Game:
    """The same game, ours or OpenSpiel's, with some parameters changed."""
    if isinstance(game, CardGame):
        return game.with_parameters(**changes)
    if isinstance(game, EfgGame):
        raise RehydrateError("A game from a file has no parameters. Name another game.")
    name, given = _split(str(game))
    texts = {key: str(value) for key, value in changes.items()}
    return _load_foreign(_foreign_parameters(name, given | texts))


def game_string(game: pyspiel.Game) -> str:
    """A full name, which `load_game` turns back into this same game."""
    shadowed = game.get_type().short_name in REGISTRY
    return OPEN_SPIEL * shadowed + str(game)


def type_name(game: pyspiel.Game) -> str:
    """With no parameters, for the names of files."""
    return str(game.get_type().short_name).removeprefix("rehydrate_")


def short_name(game: pyspiel.Game) -> str:
    """The shortest name that loads this game."""
    return game.short_name if isinstance(game, CardGame) else game_string(game).removesuffix("()")


def _own_game(name: str) -> type[CardGame] | None:
    return REGISTRY.get(name.removeprefix(PREFIX).rstrip("!"))


def _split(text: str) -> tuple[str, dict[str, str]]:
    if len(text) > LONGEST_NAME or text.count("(") > DEEPEST_NESTING:
        raise RehydrateError(
            f"A game's name may have {LONGEST_NAME} characters and {DEEPEST_NESTING} brackets."
        )
    name, bracket, rest = text.partition("(")
    if text.count("(") != text.count(")") or (bracket and not rest.endswith(")")):
        raise RehydrateError(
            f"The brackets in {quoted(text)} do not match. Write it as name(a=1,b=2)."
        )
    name, parameters = name.strip().lower(), dict[str, str]()
    own = _own_game(name)
    for item in _items(rest[:-1], own.rules.about.settings.free_texts() if own else ["deal"]):
        key, equals, value = item.partition("=")
        key = key.strip().lower()
        if not equals and key != "small":
            raise RehydrateError(f"{quoted(item)} has no value. Write parameters as name=value.")
        if key in parameters:
            raise RehydrateError(f"The parameter {quoted(key)} is given twice. Keep one.")
        parameters[key] = value.strip().strip("'\"")
    return name, parameters


def _items(text: str, free_texts: list[str]) -> list[str]:
    """Split at commas, except inside brackets and in free text, such as the cards of a deal."""
    items: list[str] = []
    for piece in text.split(","):
        last = items[-1] if items else ""
        in_brackets = last.count("(") > last.count(")")
        in_text = last.partition("=")[0].strip().lower() in free_texts and "=" not in piece
        if in_brackets or (in_text and piece.strip().lower() != "small"):
            items[-1] += f",{piece}"
        elif piece.strip():
            items.append(piece.strip())
    return items


def _foreign_parameters(name: str, given: dict[str, str]) -> dict[str, Any]:
    if name.startswith(("python_", "chat_game")):
        importlib.import_module("open_spiel.python.games")
    types = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in types:
        others = [other for other in types if not other.startswith(PREFIX)]
        guess = nearest(name.removeprefix(PREFIX), [*REGISTRY, *others])
        hint = f" Did you mean {guess}?" if guess else ""
        raise RehydrateError(f"Unknown game {quoted(name)}.{hint} `rehydrate games` lists ours.")
    defaults = types[name].parameter_specification
    if defaults.keys() == {"filename"} and not given:
        raise RehydrateError(f"{name} needs a filename. Name the file itself, as in kuhn.efg.")
    spelling = {key.lower(): key for key in defaults}
    parameters: dict[str, Any] = {"name": name}
    for lower, text in given.items():
        if lower not in spelling:
            raise unknown("parameter", lower, defaults)
        key = spelling[lower]
        if isinstance(defaults[key], dict):
            parameters[key] = _foreign_parameters(*_split(text))
        else:
            parameters[key] = converted(key, text, defaults[key])
    return parameters


def _load_foreign(parameters: dict[str, Any]) -> pyspiel.Game:
    fault = fault_apart(parameters) if len(parameters) > 1 else None
    name = parameters.pop("name")
    context = f"OpenSpiel cannot load {name} with these parameters"
    if fault is not None:
        raise reworded(context, fault)
    with open_spiel_errors(context):
        game = pyspiel.load_game(name, parameters)
        game.new_initial_state()
    return game


@contextlib.contextmanager
def open_spiel_errors(context: str) -> Iterator[None]:
    """Reword OpenSpiel's errors, and silence the copy that its C++ prints to stderr."""
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    except (RuntimeError, TypeError, IndexError, ValueError, MemoryError) as error:
        raise reworded(context, error) from None
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


def reworded(context: str, error: object) -> RehydrateError:
    reason = re.sub(r"\S+\.(cc|h):\d+ ?", "", " ".join(str(error).split()))
    return RehydrateError(f"{context}: {reason[:200].rstrip('.')}.")
