"""Modules found at run time: a user's games and bots, also in workers, and ours for one game."""

import ast
import contextlib
import importlib
import importlib.util
import os
import pkgutil
import sys
import threading
import types
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.spiel.game import CardGame

# By a table's `keys`: the function of (game, table) that returns its Reader, or None.
READERS = {
    "specialist": "specialists:specialist_for",
    "network": "self_play.reader:Network",
    "model": "bots.model:Model",
}

_sources: dict[str, bytes] = {}  # of the one-file modules that this process has
_installing = threading.RLock()


def located(name: str) -> str:
    """A module's name as it is, and a .py file's as a path that holds from any folder."""
    return os.path.realpath(os.path.expanduser(name)) if _is_a_file(name) else name


def import_own(name: str) -> types.ModuleType:
    """Import a module by its name, also from the current folder, or by the path of its file."""
    is_file, path = _is_a_file(name), Path(located(name))
    _search_in(path.parent if is_file else Path.cwd())
    try:
        with contextlib.redirect_stdout(sys.stderr):  # stdout may be meant for JSON alone
            module = importlib.import_module(path.stem if is_file else name)
    except (Exception, SystemExit) as error:
        raise RehydrateError(
            f"Cannot import {quoted(name)}: {type(error).__name__}: {error}"
        ) from None
    if is_file and Path(getattr(module, "__file__", None) or "").resolve() != path:
        raise RehydrateError(
            f"Cannot import {quoted(name)}: another module is called {path.stem}. Rename the file."
        )
    return module


class Parcel(NamedTuple):
    """A module on its way to a worker. One that is a single file travels with its text."""

    name: str
    path: Path | None
    source: bytes | None

    @classmethod
    def of(cls, name: str) -> "Parcel":
        module = import_own(name)
        name, file = module.__name__, getattr(module, "__file__", None)
        path = Path(file).resolve() if file else None
        if path is None or path.name != f"{name}.py":
            return cls(name, path, None)
        _sources[name] = path.read_bytes()
        return cls(name, path, _sources[name])

    def install(self) -> None:
        """A cluster's worker outlives an edit of the file, so changed text is run again."""
        with _installing:
            if self.path is not None:
                depth = self.name.count(".") + (self.path.stem == "__init__")
                _search_in(self.path.parents[depth])
            if self.source is None:
                import_own(self.name)
            elif _sources.get(self.name) != self.source:
                module = sys.modules[self.name] = types.ModuleType(self.name)
                module.__file__ = str(self.path)
                exec(compile(self.source, module.__file__, "exec"), module.__dict__)
                _sources[self.name] = self.source


def _is_a_file(name: str) -> bool:
    return name.endswith(".py") and "\0" not in name


def _search_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    importlib.invalidate_caches()


def late(name: str) -> Any:
    """Our "module:name", for a layer below that module. It is imported only now."""
    return pkgutil.resolve_name(f"rehydrate_solvers.{name}")


def module_for(game: pyspiel.Game, package: str) -> types.ModuleType | None:
    """The package's module of this game's name, imported now."""
    spec = spec_for(game, package)
    return None if spec is None else importlib.import_module(spec.name)


def constant_for(game: pyspiel.Game, package: str, name: str) -> Any:
    """A literal in that module, or None. It is read from the text, as an import may load numba."""
    spec = spec_for(game, package)
    for line in ast.parse(Path(spec.origin).read_bytes()).body if spec and spec.origin else ():
        if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == name:
            return ast.literal_eval(line.value)
    return None


def spec_for(game: pyspiel.Game, package: str) -> ModuleSpec | None:
    is_ours = isinstance(game, CardGame) and game.is_built_in
    return importlib.util.find_spec(f"{package}.{game.about.name}") if is_ours else None
