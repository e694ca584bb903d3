"""Advice by search among determinizations. The true position is never played."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.game import CardState, determinizations
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import open_spiel_errors, short_name
from rehydrate_solvers.bots.heuristic import Heuristic
from rehydrate_solvers.bots.ismcts import by_ismcts
from rehydrate_solvers.bots.rollout import by_rollouts
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State


def estimate_with(
    heuristic: Heuristic[Any], state: CardState, player: int, budget: SearchBudget
) -> MoveValues:
    if (estimate := heuristic.search(state, player, budget)) is not None:
        return estimate
    determinize, sampler = heuristic.determinizer(state, player), budget.rng.random
    position = determinize(sampler)
    if (priors := heuristic.root_priors(state, position)) is not None:
        return by_rollouts(heuristic, determinize, position, priors, budget)
    roll_out = functools.partial(heuristic.roll_out, start=position, sampler=sampler)
    return by_ismcts(
        heuristic.game, player, determinize, roll_out, heuristic.worth_of_a_win, budget
    )


def estimate_blindly(state: pyspiel.State, player: int, budget: SearchBudget) -> MoveValues:
    """For any OpenSpiel game."""
    game, determinize = state.get_game(), determinizer_of(state, player)
    roll_out = functools.partial(_random_returns, budget=budget)
    half_the_range = (game.max_utility() - game.min_utility()) / 2
    return by_ismcts(game, player, determinize, roll_out, half_the_range, budget)


def _random_returns(position: State, budget: SearchBudget) -> Sequence[float]:
    """If the game outlasts the time for the move, the returns so far."""
    while position.current_player() != TERMINAL and not budget.overdue:
        position = spiel.random_step(position, budget.rng)
    returns: Sequence[float] = position.returns()
    return returns


def determinizer_of(state: pyspiel.State, player: int) -> Callable[[Sampler], State]:
    """From the rules alone, with no beliefs about the others."""
    if isinstance(state, CardState):
        return determinizations(state, player)
    return functools.partial(_resampled, state, player)


def _resampled(state: pyspiel.State, player: int, sampler: Sampler) -> State:
    game = state.get_game()
    if spiel.hides_nothing(game):
        return bare(state)
    if type(state).resample_from_infostate is not pyspiel.State.resample_from_infostate:
        return bare(state.resample_from_infostate(player, sampler))
    try:
        with open_spiel_errors("resample"):
            return state.resample_from_infostate(player, sampler)
    except RehydrateError:
        raise RehydrateError(
            f"{short_name(game)} cannot resample what is hidden, so a bot cannot search it fairly. "
            "Solve it, and give the bot the table."
        ) from None
