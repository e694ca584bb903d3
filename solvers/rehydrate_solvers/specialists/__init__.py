"""Solvers that know one game. The module of a game's name is imported only when it is needed.

A module that has `search(game)` gives an exact search of one deal of that game.
"""

import importlib
import importlib.util

import pyspiel

from rehydrate_games.parts.game import CardGame
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch


def deal_search(game: pyspiel.Game) -> ExactSearch | None:
    """A specialist for the deal in play. In a match it sees no further than that deal."""
    if not isinstance(game, CardGame):
        return None
    module = f"{__name__}.{game.about.name}"
    if importlib.util.find_spec(module) is None:
        return None
    search: ExactSearch = importlib.import_module(module).search(game)
    return search


def is_match(game: pyspiel.Game) -> bool:
    return bool(getattr(getattr(game, "opening", None), "target", 0))


def exact_search(game: pyspiel.Game) -> ExactSearch:
    """The fastest search that proves the value of this game."""
    specialist = None if is_match(game) else deal_search(game)
    return specialist or AlphaBeta(game.min_utility(), game.max_utility())
