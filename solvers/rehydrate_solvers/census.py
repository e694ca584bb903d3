"""Solving one of the random deals of a census."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_completed
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job, can_prove
from rehydrate_solvers.specialists import exact_search, specialist_for
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tree_size import smaller

MOST_DEALS = 2**32  # so that no two seeds of a census share the seed of a deal
LARGEST_SEED = 2**31 - 1


class Count(NamedTuple):
    """One row of a census."""

    number: int
    seed: int  # with which `solve` and `play` draw this deal
    deal: str
    value: float  # to player 0
    values: list[float]
    status: str
    exploitability: float | None
    method: str
    best_move: str | None  # a best first move, where a search found one


def checked_game(game: pyspiel.Game) -> CardGame:
    name = short_name(game)
    if not (isinstance(game, CardGame) and game.settings.takes_deal):
        raise RehydrateError(
            f"{name} has no `deal` to draw. Name a game that has, such as uptake, or use `solve`."
        )
    if not game.opening.dealing:
        raise RehydrateError(f"{name} leaves no card to draw. Leave out `deal`, or use `solve`.")
    if not can_prove(with_deal_completed(game, 0)):
        raise RehydrateError(
            f"One deal of {name} is too large to solve. Use {smaller(game)}: "
            f"`rehydrate rules {game.about.name}` lists the parameters."
        )
    return game


def counter(game: CardGame, seed: int) -> Callable[[int], Count]:
    return functools.partial(_count, game, seed)


def deal_seed(census_seed: int, number: int) -> int:
    return census_seed * MOST_DEALS + number


def _count(game: CardGame, census_seed: int, number: int) -> Count:
    seed = deal_seed(census_seed, number)
    dealt = with_deal_completed(game, seed)
    which, specialist = (number, seed, dealt.settings.deal), specialist_for(dealt)
    if not spiel.is_open(dealt) or (specialist is not None and specialist.solves):
        table = Job(Request(dealt, seed=seed), Budget()).prove()
        proof = (table.status, table.exploitability, table.method)
        return Count(*which, table.value, table.values, *proof, None)
    # The value and one move cost a fraction of a table, which values every move.
    search, root, budget = exact_search(dealt), bare(dealt.new_initial_state()), Budget()
    values, player = search.values(dealt, root, budget), root.current_player()
    move = root.action_to_string(player, search.best_action(root, budget)) if player >= 0 else None
    return Count(*which, values[0], values, "exact", 0.0, search.method, move)
