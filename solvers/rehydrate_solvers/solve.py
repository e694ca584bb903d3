"""Choosing a method for a game, and running it. Solvers load only when they are chosen."""

import contextlib
import dataclasses
import time
from pathlib import Path

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.deals import dealt_by_chance, with_deal_drawn
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.search.exact import ExactSearch
from rehydrate_solvers.search.solve import solve_exactly
from rehydrate_solvers.specialists import exact_search, specialist_for
from rehydrate_solvers.specialists.protocol import Checkpoint, Specialist
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.destination import Destination
from rehydrate_solvers.tables.table import StrategyTable

# Merging may shrink a vast tree to a small graph, and only trying tells.
TRIAL_POSITIONS = 200_000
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


@dataclasses.dataclass
class Job:
    """One solve, and what a person should be told about it."""

    request: Request
    budget: Budget
    notes: list[str] = dataclasses.field(default_factory=list)
    seconds: dict[str, float] = dataclasses.field(default_factory=dict)  # by phase
    written: Path | None = None

    def __post_init__(self) -> None:
        game = self.request.game
        spiel.check_supported(game)
        dealt = with_deal_drawn(game, self.request.seed)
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
        """Returns the best table so far if time runs out or Ctrl-C is pressed."""
        if resume and out is None:
            raise RehydrateError("resume needs the file to resume from. Name it with out.")
        destination = None if out is None else Destination(out, self.request.game)
        earlier = destination.earlier(self.root.history()) if destination and resume else None
        if earlier is not None and earlier.header.finished:
            self.notes.append("The last solve had finished and left no checkpoint: solved anew.")
            earlier = None
        started = time.perf_counter()
        with self.budget.noting_interrupts(), contextlib.ExitStack() as saving:
            if destination is not None:
                self.budget.on_sized = destination.check_room
                saving.enter_context(self.budget.noting_termination())
            try:
                table = self._solve(earlier, destination.save if destination else None)
            except Stopped as stop:
                if self.budget.interrupted:
                    raise KeyboardInterrupt from None
                reason = "time ran out" if self.budget.spent else stop
                raise RehydrateError(
                    f"Nothing was proved: {reason}. Allow more seconds, or try another method."
                ) from None
            rest = time.perf_counter() - started - sum(self.budget.phases.values())
            self.seconds = {"build": 0.0, "solve": rest} | self.budget.phases
            self.written = destination.save(table) if destination else None
        return table

    def _solve(self, earlier: StrategyTable | None, checkpoint: Checkpoint | None) -> StrategyTable:
        request, budget = self.request, self.budget
        has_own_arrays = self.specialist is not None and self.specialist.has_own_arrays(self.root)
        if earlier is not None and (earlier.specialist is not None) != has_own_arrays:
            asked = "specialist" if earlier.specialist else earlier.header.settings.get("asked")
            raise RehydrateError(
                f"That checkpoint is of {asked or earlier.method}. Name that method."
            )
        if self.specialist is not None:
            budget.restart_clock()
            return self.specialist.solve(request, self.root, budget, earlier, checkpoint)
        self._check_method()
        histories = tree_size.estimate_histories(self.root)
        if request.method in ("auto", "minimax") and spiel.is_searchable(request.game):
            search = None if request.lock is not None else self._search(histories)
            if search is not None:
                if earlier is not None and earlier.method != "minimax":
                    raise RehydrateError(
                        f"That checkpoint is of {earlier.method}. Name that method."
                    )
                budget.restart_clock()
                return solve_exactly(request, self.root, search, budget, earlier)
        if request.method == "mccfr" or histories > tree_size.MOST_TO_WALK:
            if request.method != "mccfr":
                self._check_sampling_will_do(histories)
            from rehydrate_solvers.mccfr import solve_by_sampling

            budget.restart_clock()
            return solve_by_sampling(request, budget, earlier, checkpoint)
        from rehydrate_solvers.sequence_form.solve import Problem, solve_problem

        with budget.apart("build"):
            problem = Problem.build(request, budget, histories)
        budget.expect_bytes(problem.form.table_bytes)
        budget.restart_clock()
        budget.report("Solving")
        return solve_problem(problem, budget, earlier, checkpoint)

    def _check_method(self) -> None:
        request, game = self.request, self.request.game
        method, name = request.method, short_name(game)
        if method == "minimax" and not spiel.is_searchable(game):
            fault = f"needs turns, nothing hidden and two opposed players, unlike {name}"
        elif method == "lp" and not (spiel.has_a_value(game) and game.num_players() == 2):
            players = game.num_players()
            unlike = "is not constant-sum" if players == 2 else f"has {players} players"
            fault = f"needs a constant-sum game for two, and {name} {unlike}"
        elif request.lock is not None and method in ("minimax", "mccfr"):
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
        if hasattr(self.root, "position_key"):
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

    def _check_sampling_will_do(self, histories: float) -> None:
        if self.request.method != "auto" or self.request.lock is not None:
            raise self._too_large(histories, "walk")
        self.notes.append(
            f"With {tree_size.about(histories)} the tree is too large, so it was sampled."
        )

    def _too_large(self, histories: float, verb: str) -> RehydrateError:
        game: pyspiel.Game = self.request.game
        return RehydrateError(
            f"{short_name(game)} has {tree_size.about(histories)}, too many to {verb}. "
            "Use smaller parameters, or the method mccfr for an estimate."
        )
