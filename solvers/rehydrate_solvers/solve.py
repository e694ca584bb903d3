"""Choosing a method for a game, and running it. Solvers load only when they are chosen."""

import dataclasses
import math
from pathlib import Path

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.deals import dealt_by_chance, with_deal_drawn
from rehydrate_solvers.driver import Driver, Result, Steps
from rehydrate_solvers.methods import ESTIMATING, SEARCHES
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.search.induction import BackwardInduction
from rehydrate_solvers.search.solve import solve_exactly
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.specialists import deal_search, exact_search, specialist_for
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

# Merging may shrink a vast tree to a small graph, and only trying tells.
TRIAL_POSITIONS = 200_000
MOST_OUTGROWN = 10  # times its estimate, before a search is given up
SHARE_FOR_A_PROOF, LEAST_FOR_A_PROOF = 0.75, 0.5  # of the time limit, and in seconds
LEAST_FOR_KERNELS = 1.5  # seconds: with less time left, an estimate does not load them
SMALL_FOR_ANY_METHOD = 3_000  # histories
KNOWN_CARDS = "The players are taken to know the cards that `deal` names."


def can_prove(game: pyspiel.Game) -> bool:
    """Whether `auto` is sure to do better than an estimate."""
    if (specialist := specialist_for(game)) is not None and specialist.solves:
        return specialist.proves
    histories = tree_size.estimate_histories(game.new_initial_state())
    if not spiel.is_open(game):
        return histories <= tree_size.MOST_TO_WALK
    return _search_will_finish(game, histories)


def _search_will_finish(game: pyspiel.Game, histories: float) -> bool:
    """A game's own search takes only the parameters that it can finish."""
    if not spiel.has_a_value(game):  # nothing is pruned
        return histories <= tree_size.MOST_TO_WALK
    return histories <= tree_size.MOST_TO_SEARCH or not isinstance(exact_search(game), AlphaBeta)


class Job(Driver):
    """A solve by the method that suits the request."""

    def __init__(self, request: Request, budget: Budget) -> None:
        game = request.game
        spiel.check_supported(game)
        super().__init__(request, budget)
        dealt = with_deal_drawn(game, self.request.seed)
        self._is_stopgap = False  # an estimate, for want of time
        self._is_undealt = dealt is not game and self._would_learn()
        dealt = game if self._is_undealt else dealt  # a network learns every deal
        if dealt is not game:
            self.notes.append(f"Too many deals to solve all: seed {self.request.seed} drew one.")
            self.request = dataclasses.replace(self.request, game=dealt)
        self.specialist, self._histories = self._specialist(), tree_size.ENORMOUS
        takes_after = self.specialist.takes_after if self.specialist else spiel.is_open(game)
        if self.request.after and not takes_after:
            raise RehydrateError(
                f"`after` needs a game of turns with nothing hidden, unlike {short_name(game)}. "
                "Leave it out. For advice in the middle of a game, use `advise`."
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
            is_small = not tree_size.exceeds(game.new_initial_state(), SMALL_FOR_ANY_METHOD)
            return None if is_small else specialist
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

    def prove(self) -> StrategyTable:
        """As `run`, but it raises RehydrateError where `auto` would move on to an estimate."""
        return self.drive(Job._prove)

    def _solve(self) -> Steps:
        request, budget, earlier = self.request, self.budget, self.earlier
        is_auto = request.method == "auto" and request.lock is None
        if request.method in ESTIMATING:
            self._check_line_only()
            self._check_method()
            budget.is_strict = request.method == "self-play"
            return (yield from self._estimate(request.method))
        if not is_auto or request.line_only or (request.after and not spiel.is_open(request.game)):
            return (yield from self._prove())
        budget.is_strict = True
        why = "its checkpoint is of an estimate"
        if earlier is not None and earlier.method in ESTIMATING:
            self.earlier = None
        if self.earlier is earlier or (earlier and earlier.header.settings.get("stopgap")):
            budget.deadline = max(SHARE_FOR_A_PROOF * budget.seconds, LEAST_FOR_A_PROOF)
            try:
                return (yield from self._prove())
            except (Stopped, tree_size.TooLarge, MemoryError) as failure:
                if self.so_far is not None or budget.interrupted or self.earlier is not None:
                    raise
                if isinstance(failure, Stopped) and budget.seconds == math.inf:
                    raise
                self.is_cut_short = self._is_stopgap = isinstance(failure, Stopped)
                why = self._why_not(failure)
        budget.deadline, self.earlier = math.inf, earlier
        method = self._estimating_method()
        how = "it was sampled" if method == "mccfr" else "a network learned it by self-play"
        self.notes.append(f"{why[0].upper()}{why[1:]}, so {how}.")
        return (yield from self._estimate(method))

    def _table_of(self, result: Result, finished: bool) -> StrategyTable:
        if self._is_stopgap:  # resuming tries for a proof again
            result.settings["stopgap"] = True
        return super()._table_of(result, finished)

    def _why_not(self, failure: BaseException) -> str:
        if isinstance(failure, Stopped):
            return "no proof fitted in the time"
        if isinstance(failure, _Foreseen):
            return f"with {tree_size.about(self._histories)} the tree is too large"
        return "the tree outgrew its estimate or the memory"

    def _prove(self) -> Steps:
        request, earlier, budget = self.request, self.earlier, self.budget
        # A checkpoint goes on as it began, though `auto` would now choose otherwise.
        began_as_cfr = request.method == "auto" and bool(
            earlier and "keep_negative" in earlier.header.settings
        )
        if began_as_cfr:
            self.specialist = None
        has_own_arrays = self.specialist is not None and self.specialist.has_own_arrays(self.root)
        if earlier is not None and (earlier.specialist is not None) != has_own_arrays:
            asked = "specialist" if earlier.specialist else earlier.header.settings.get("asked")
            raise _name_that_method(asked or earlier.method)
        if self.specialist is not None:
            self._check_line_only()
            return (yield from self.specialist.solve(self))
        self._check_method()
        histories = self._histories = tree_size.estimate_histories(self.root, budget=budget)
        may_search = request.method in ("auto", *SEARCHES) and request.lock is None
        may_search &= not began_as_cfr
        if may_search and spiel.is_open(request.game) and (search := self._search(histories)):
            if earlier is not None and earlier.method != search.method:
                raise _name_that_method(earlier.method)
            return (yield from solve_exactly(self, search))
        self._check_line_only()
        if histories > tree_size.MOST_TO_WALK:
            raise self._too_large(histories, "walk")
        if earlier is not None and earlier.method == "self-play":
            raise _name_that_method(earlier.method)
        from rehydrate_solvers.sequence_form.solve import Problem

        if not budget.is_strict:
            budget.restart_clock()
        return (yield from Problem.build(request, budget, histories).solve(self))

    def _estimating_method(self) -> str:
        game = self.request.game
        if self.earlier is not None:
            return self.earlier.method
        if self.request.after or self._is_hurried:
            return "mccfr"
        if has_simulator(game):
            return "self-play"
        looking = self.budget.for_share(0.1)
        return (
            "mccfr" if tree_size.meets_states_again(game, self._histories, looking) else "self-play"
        )

    @property
    def _is_hurried(self) -> bool:
        return self._is_stopgap and self.budget.left < LEAST_FOR_KERNELS

    def _estimate(self, method: str) -> Steps:
        if self.earlier is not None and self.earlier.specialist is not None:
            raise _name_that_method("specialist")
        if method == "self-play":
            from rehydrate_solvers.self_play.solve import solve_by_self_play

            return (yield from solve_by_self_play(self))
        from rehydrate_solvers.mccfr.solve import MOST_TO_WALK, solve_by_sampling

        if self.request.method == "mccfr":
            self._histories = tree_size.estimate_histories(self.root, 2 * MOST_TO_WALK)
        return (yield from solve_by_sampling(self, self._histories, self._is_hurried))

    def _check_line_only(self) -> None:
        """For a solve that is not by minimax."""
        if self.request.line_only:
            raise RehydrateError(
                f"Only minimax can stop at the best line, and {short_name(self.request.game)} "
                "would be solved by another method. Leave that option out."
            )

    def _check_method(self) -> None:
        request, game = self.request, self.request.game
        method, name, players = request.method, short_name(game), game.num_players()
        if method == "minimax" and not spiel.is_searchable(game):
            fault = f"needs turns, nothing hidden and two opposed players, unlike {name}"
        elif method == "backward-induction" and not spiel.is_open(game):
            fault = f"needs turns and nothing hidden, unlike {name}"
        elif method == "lp" and not (spiel.has_a_value(game) and players == 2):
            unlike = "is not constant-sum" if players == 2 else f"has {players} players"
            fault = f"needs a constant-sum game for two, and {name} {unlike}"
        elif method == "milp" and players != 2:
            fault = f"needs a game for two, and {name} is for {players}"
        elif request.lock is not None and method in (*SEARCHES, *ESTIMATING):
            fault = "takes no lock"
        elif request.after and (method not in ("auto", *SEARCHES) or request.lock is not None):
            raise RehydrateError(
                "`after` works with a search alone. Leave out the method and lock."
            )
        else:
            return
        raise RehydrateError(f"The method {method} {fault}. Use auto or cfr+.")

    def _search(self, histories: float) -> ExactSearch | None:
        """The search for this game, or None if it is too large."""
        request, game = self.request, self.request.game
        is_plain = request.method == BackwardInduction.method
        search = BackwardInduction(game) if is_plain else exact_search(game)
        is_named, fits = request.method in SEARCHES, _search_will_finish(game, histories)
        fits &= not is_plain or histories <= tree_size.MOST_TO_WALK
        if is_named and (fits or request.seconds):
            return search
        if fits and not isinstance(search, AlphaBeta | BackwardInduction):
            return search
        if fits:
            search.most_positions = MOST_OUTGROWN * histories + TRIAL_POSITIONS
            return search
        if hasattr(self.root, "position_key") and not self._is_undealt:
            trial = self.budget.limited_to(min(TRIAL_POSITIONS, self.budget.positions_left))
            trial.report("Sizing the game")
            try:
                search.value(bare(self.root), trial)
                return search
            except Stopped:
                if trial.positions_left > 0:
                    raise
        if is_named or request.after:
            raise self._too_large(histories, "search", may_estimate=False)
        return None

    def _too_large(self, histories: float, verb: str, may_estimate: bool = True) -> RehydrateError:
        game: pyspiel.Game = self.request.game
        return (_Foreseen if may_estimate else RehydrateError)(
            f"{short_name(game)} has {tree_size.about(histories)}, too many to {verb}. "
            f"Use {tree_size.smaller(game)}, or the method self-play or mccfr for an estimate."
        )


class _Foreseen(tree_size.TooLarge):
    """The estimate of its size already says so."""


def _name_that_method(method: str) -> RehydrateError:
    return RehydrateError(f"That checkpoint is of {method}. Name that method.")
