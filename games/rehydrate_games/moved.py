"""The old names that released pickles and the released manual's programs still use."""

import importlib
import importlib.machinery
import sys
import types
from typing import Any

_PARTS, _SOLVERS = "rehydrate_games.parts.", "rehydrate_solvers."

# An old module, and where its names are now. An old "module:name" has a line if it went elsewhere.
MOVED = {
    "rehydrate.census_taking": "rehydrate.experiments.census",
    _PARTS + "clues": _PARTS + "determinize.constraints",
    _PARTS + "dealing": _PARTS + "cards.deal",
    _PARTS + "decks": _PARTS + "cards.decks",
    _PARTS + "errors": "rehydrate_games.errors",
    _PARTS + "face_down": "rehydrate_games.verish_ne_verish.face_down",
    _PARTS + "game": _PARTS + "spiel.game",
    _PARTS + "invented_rules": _PARTS + "families.rule_grammar",
    _PARTS + "passages": _PARTS + "determinize.passages",
    _PARTS + "passed_hand": "rehydrate_games.poker_menteur.passed_hand",
    _PARTS + "pieces": _PARTS + "cards.custom",
    _PARTS + "rummies": _PARTS + "families.rummy",
    _PARTS + "secret_rules": "rehydrate_games.mini_mao.secret_rules",
    _PARTS + "secret_trades": "rehydrate_games.pit.secret_trades",
    _PARTS + "trails": "rehydrate_games.diy_card_game.trails",
    _PARTS + "typed_rules": _PARTS + "families.rule_parser",
    _SOLVERS + "arena.contest": _SOLVERS + "arena.tournament",
    _SOLVERS + "arena.entrants": _SOLVERS + "arena.players",
    _SOLVERS + "arena.entrants:Budget": _SOLVERS + "arena.players:ThinkingTime",
    _SOLVERS + "arena.exploiting": _SOLVERS + "arena.exploit",
    _SOLVERS + "arena.standings": _SOLVERS + "arena.ratings",
    _SOLVERS + "effort": _SOLVERS + "budget",
    _SOLVERS + "effort:Effort": _SOLVERS + "budget:Budget",
    _SOLVERS + "sequence_form.evaluate": _SOLVERS + "sequence_form.best_response",
    _SOLVERS + "sequence_form.tabulate": _SOLVERS + "sequence_form.solve",
    _SOLVERS + "sequence_form.walk": _SOLVERS + "sequence_form.build",
    _SOLVERS + "verdict": _SOLVERS + "tables.verdict",
}


class _OldModule(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        place = MOVED.get(f"{self.__name__}:{name}", f"{MOVED[self.__name__]}:{name}")
        module, _, name = place.partition(":")
        return getattr(importlib.import_module(module), name)


class _Importer:
    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader) if name in MOVED else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        """Its names are looked up when they are asked for."""


def install() -> None:
    sys.meta_path.append(_Importer())
