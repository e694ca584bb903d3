"""Solvers that know one game. The module of a game's name is imported only when it is needed.

It may have either of two functions, and each returns None for parameters that it does not take:
`search(game)` gives an ExactSearch of one deal, and `specialist(game, table)` a Specialist.
It sets `PROVES_ANY_DEAL = True` if its search proves any deal at full size.
"""

from typing import Any

import pyspiel

from rehydrate_games.parts.rounds import Match
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.search.induction import BackwardInduction
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.support.plugins import constant_for, module_for
from rehydrate_solvers.support.spiel import has_a_value
from rehydrate_solvers.tables.table import StrategyTable


def specialist_for(game: pyspiel.Game, table: StrategyTable | None = None) -> Specialist | None:
    specialist: Specialist | None = _made("specialist", game, table)
    return specialist


def deal_search(game: pyspiel.Game) -> ExactSearch | None:
    """A specialist for the deal in play. In a match it sees no further than that deal."""
    search: ExactSearch | None = _made("search", game)
    return search


def proves_any_deal(game: pyspiel.Game) -> bool:
    return bool(constant_for(game, __name__, "PROVES_ANY_DEAL"))


def is_match(game: pyspiel.Game) -> bool:
    opening = getattr(game, "opening", None)
    return isinstance(opening, Match) and opening.target > 0


def exact_search(game: pyspiel.Game) -> ExactSearch:
    """The fastest search that proves the value of this game."""
    if not has_a_value(game):
        return BackwardInduction(game)
    specialist = None if is_match(game) else deal_search(game)
    return specialist or AlphaBeta(game.min_utility(), game.max_utility())


def _made(factory: str, game: pyspiel.Game, *arguments: object) -> Any:
    make = getattr(module_for(game, __name__), factory, None)
    return make and make(game, *arguments)
