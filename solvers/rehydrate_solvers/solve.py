"""Choosing a method for a game, and running it. Solvers load only when they are chosen."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.deals import dealt_by_chance, with_deal_drawn
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.search.solve import solve_exactly
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.specialists import deal_search, exact_search, specialist_for
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

# Merging may shrink a vast tree to a small graph, and only trying tells.
TRIAL_POSITIONS = 200_000
ESTIMATING = ("mccfr", "self-play")
KNOWN_CARDS = "The players are taken to know the cards that `deal` names."


def can_prove(game: pyspiel.Game) -> bool:
    """Whether `auto` is sure to do better than an estimate."""
    if (specialist := specialist_for(game)) is not None and specialist.solves:
        return specialist.proves
    histories = tree_size.estimate_histories(game.new_initial_state())
    if not spiel.is_searchable(game):
        return histories <= tree_size.MOST_TO_WALK
    return _search_will_finish(game, histories)


def _search_will_finish(game: pyspiel.Game, histories: float) -> bool:
    """A game's own search takes only the parameters that it can finish."""
    return histories <= tree_size.MOST_TO_SEARCH or not isinstance(exact_search(game), AlphaBeta)


class Job(Driver):
    """A solve by the method that suits the request."""

    def __init__(self, request: Request, budget: Budget) -> None:
        game = request.game
        spiel.check_supported(game)
        super().__init__(request, budget)
        dealt = with_deal_drawn(game, self.request.seed)
        self._is_undealt = dealt is not game and self._would_learn()
        dealt = game if self._is_undealt else dealt  # a network learns every deal
        if dealt is not game:
            self.notes.append(f"Too many deals to solve all: seed {self.request.seed} drew one.")
            self.request = dataclasses.replace(self.request, game=dealt)
        self.specialist = self._specialist()
        takes_after = self.specialist.takes_after if self.specialist else spiel.is_searchable(game)
        if self.request.after and not takes_after:
            raise RehydrateError(
                "`after` needs a game of turns for two with nothing hidden. Leave it out: "
                "the table of the whole game answers at every position."
            )
        self.root = spiel.state_after(dealt, self.request.after)
        if isinstance(game, CardGame) and game.has_secret_deal:
            self._take_hidden_deal()

    def _would_learn(self) -> bool:
        request, game = self.request, self.request.game
        if request.method == "auto" and not request.after:
            return has_simulator(game) and deal_search(game) is None
        return request.method == "self-play"

    def _specialist(self) -> Specialist | None:
        game, method = self.request.game, self.request.method
        is_allowed = method in ("auto", "specialist") and self.request.lock is None
        specialist = specialist_for(game) if is_allowed else None
        if specialist is None or not specialist.solves:
            if method == "specialist":
                raise RehydrateError(
                    f"No specialist writes a table for {short_name(game)} as asked. Use auto."
                )
            return None
        if method == "auto" and specialist.leaves_small_games:
            return (
                specialist
                if tree_size.exceeds(game.new_initial_state(), tree_size.MOST_TO_WALK)
                else None
            )
        return specialist

    def _take_hidden_deal(self) -> None:
        if self.specialist is None or not self.specialist.keeps_deal_secret:
            self.notes.append(KNOWN_CARDS)
            return
        self.notes.append("Each player is taken to know only the cards that they have seen.")
        self.root = dealt_by_chance(self.root)
        game = self.root.get_game()
        self.request = dataclasses.replace(self.request, game=game, after=self.root.history())
        self.specialist = specialist_for(game)

    def run(self, out: Path | None = None, resume: bool = False) -> StrategyTable:
        return self.drive(Job._solve, out, resume)

    def _solve(self) -> Steps:
        solver = self._solver()
        self.budget.restart_clock()
        return (yield from solver(self))

    def _solver(self) -> Callable[[Driver], Steps]:
        request, earlier = self.request, self.earlier
        has_own_arrays = self.specialist is not None and self.specialist.has_own_arrays(self.root)
        if earlier is not None and (earlier.specialist is not None) != has_own_arrays:
            asked = "specialist" if earlier.specialist else earlier.header.settings.get("asked")
            raise _name_that_method(asked or earlier.method)
        if self.specialist is not None:
            self._check_line_only()
            return self.specialist.solve
        self._check_method()
        histories = tree_size.estimate_histories(self.root, budget=self.budget)
        may_search = request.method in ("auto", "minimax") and request.lock is None
        if may_search and spiel.is_searchable(request.game) and (search := self._search(histories)):
            if earlier is not None and earlier.method != "minimax":
                raise _name_that_method(earlier.method)
            return functools.partial(solve_exactly, search=search)
        self._check_line_only()
        method = request.method
        if method not in ESTIMATING and histories > tree_size.MOST_TO_WALK:
            method = self._estimating_method(histories)
        if method == "mccfr":
            from rehydrate_solvers.mccfr import solve_by_sampling

            return solve_by_sampling
        if method == "self-play":
            from rehydrate_solvers.self_play.solve import solve_by_self_play

            return solve_by_self_play
        if earlier is not None and earlier.method == "self-play":
            raise _name_that_method(earlier.method)
        from rehydrate_solvers.sequence_form.solve import Problem

        return Problem.build(request, self.budget, histories).solve

    def _check_line_only(self) -> None:
        """For a solve that is not by minimax."""
        if self.request.line_only:
            raise RehydrateError(
                f"Only minimax can stop at the best line, and {short_name(self.request.game)} "
                "would be solved by another method. Leave that option out."
            )

    def _check_method(self) -> None:
        request, game = self.request, self.request.game
        method, name = request.method, short_name(game)
        if method == "minimax" and not spiel.is_searchable(game):
            fault = f"needs turns, nothing hidden and two opposed players, unlike {name}"
        elif method == "lp" and not (spiel.has_a_value(game) and game.num_players() == 2):
            players = game.num_players()
            unlike = "is not constant-sum" if players == 2 else f"has {players} players"
            fault = f"needs a constant-sum game for two, and {name} {unlike}"
        elif request.lock is not None and method in ("minimax", *ESTIMATING):
            fault = "takes no lock"
        elif request.after and (method not in ("auto", "minimax") or request.lock is not None):
            raise RehydrateError("`after` works with minimax alone. Leave out the method and lock.")
        else:
            return
        raise RehydrateError(f"The method {method} {fault}. Use auto or cfr+.")

    def _search(self, histories: float) -> ExactSearch | None:
        """The search for this game, or None if it is too large."""
        request = self.request
        search = exact_search(request.game)
        if _search_will_finish(request.game, histories):
            return search
        if request.method == "minimax" and request.seconds:
            return search
        if hasattr(self.root, "position_key") and not self._is_undealt:
            trial = self.budget.limited_to(TRIAL_POSITIONS)
            trial.report("Sizing the game")
            try:
                search.value(bare(self.root), trial)
                return search
            except Stopped:
                if self.budget.interrupted:
                    raise
        if request.method == "minimax" or request.after:
            raise self._too_large(histories, "search")
        return None

    def _estimating_method(self, histories: float) -> str:
        game, earlier = self.request.game, self.earlier
        if self.request.method != "auto" or self.request.lock is not None:
            raise self._too_large(histories, "walk")
        if earlier is not None and earlier.method in ESTIMATING:
            method = earlier.method
        else:
            is_sampled = not has_simulator(game) and tree_size.meets_states_again(game, histories)
            method = "mccfr" if is_sampled else "self-play"
        how = "it was sampled" if method == "mccfr" else "a network learned it by self-play"
        self.notes.append(f"With {tree_size.about(histories)} the tree is too large, so {how}.")
        return method

    def _too_large(self, histories: float, verb: str) -> RehydrateError:
        game: pyspiel.Game = self.request.game
        return RehydrateError(
            f"{short_name(game)} has {tree_size.about(histories)}, too many to {verb}. "
            "Use smaller parameters, or the method self-play or mccfr for an estimate."
        )


def _name_that_method(method: str) -> RehydrateError:
    return RehydrateError(f"That checkpoint is of {method}. Name that method.")
