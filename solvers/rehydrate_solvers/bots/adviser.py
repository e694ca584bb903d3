"""The best advice to be had: from a table or a specialist, else exact search, else sampling."""

import contextlib
import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pyspiel

from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers import tree_size
from rehydrate_solvers.bots.advice import Advice, advice_from
from rehydrate_solvers.bots.heuristic import Heuristic, heuristic_of
from rehydrate_solvers.bots.pondering import Thinker
from rehydrate_solvers.bots.row_advice import RowAdvice
from rehydrate_solvers.bots.sampling import estimate_blindly, estimate_with
from rehydrate_solvers.bots.search_budget import SearchBudget
from rehydrate_solvers.budget import Budget, Progress, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.exact import ExactSearch, best_move_row
from rehydrate_solvers.search.solve import fill_values
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists import exact_search, is_match, specialist_for
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import known_table, trained_table
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.reader import Reader
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable

if TYPE_CHECKING:
    from rehydrate_solvers.bots.compiled_search import TrainedPlayer

COMPILING = "Loading the bot. A new install compiles it, once"
USUAL_SECONDS = 1.0
LONGEST_DOUBTFUL_SEARCH = 10.0  # seconds, for one that may take hours
SHARE_FOR_PROOF = 0.8  # of the time for a move; sampling needs the rest if no proof is found
MOST_TO_SOLVE_UNASKED = 100_000  # histories: a few seconds
MOST_TO_WALK_UNASKED = 300_000  # where random games end early, the estimate is far too low
MOST_TO_SEARCH_UNASKED = 2_000_000  # histories, before alpha-beta prunes them
MOST_TO_INDUCE_UNASKED = 50_000  # histories, of which backward induction prunes none
POSITIONS_PER_SIMULATION = 1000  # of a compiled search, in about the same time
# For advice that must repeat: about as many as a second buys.
SIMULATIONS_A_SECOND, COMPILED_SIMULATIONS_A_SECOND = 600, 2000


class Adviser:
    def __init__(
        self,
        game: pyspiel.Game,
        table: StrategyTable | None,
        seed: int,
        think_seconds: float | None,
        simulations: int | None,
    ) -> None:
        self.game, self.seed, self.simulations = game, seed, simulations
        self.sampling_seconds = think_seconds or USUAL_SECONDS
        self.proof_seconds = think_seconds  # None lets an exact search finish
        self.on_progress: Callable[[Progress], None] | None = None
        self.used_table = False  # for the last advice
        self.thinker = Thinker(game)  # advisers in one game may share one
        self._given_table, self._seconds_given = table, self.sampling_seconds

    @functools.cached_property
    def table(self) -> StrategyTable | None:
        table = self._given_table or known_table(self.game)
        if table is not None or spiel.is_open(self.game) or self._specialist_alone:
            return table
        if tree_size.exceeds(self.game.new_initial_state(), MOST_TO_SOLVE_UNASKED):
            return None
        budget = Budget(positions=MOST_TO_WALK_UNASKED)
        try:
            return Job(Request(self.game, iterations=2000, target=1e-6), budget).prove()
        except tree_size.TooLarge:
            return None

    def prepare(self) -> None:
        """Load or solve now what the first move would have to wait for."""
        _ = self.table, self._trained

    def advise(
        self, state: pyspiel.State, player: int, with_values: bool, repeats: bool = False
    ) -> list[Advice]:
        """Without `with_values` only the probabilities are sought, which can be far quicker.

        If it `repeats`, sampling counts simulations in place of seconds.
        """
        if self.thinker.is_pondering:  # it may be compiling, and then is slow to stop
            Budget(on_progress=self.on_progress).report("Thinking")
        with self.thinker.full_attention():
            return self._advise(state, player, with_values, repeats)

    def ponder(self, state: pyspiel.State) -> None:
        """Search in the background for what may be asked here, or after any one move.

        It does nothing with a number of simulations, which must buy the same play each time.
        """
        if spiel.is_searchable(self.game) and not self.simulations:
            self.thinker.ponder(functools.partial(self._think_ahead, state.clone()))

    def _think_ahead(self, state: pyspiel.State, budget: Budget) -> None:
        if state.current_player() < 0 or self._reader is not None:
            return
        if (search := self.thinker.search) is None or not search.releases_gil:
            return
        stored = self._from_table(state, state.current_player())
        if not stored or any(move.value is None for move in stored):
            row = best_move_row(search, bare(state), "", budget)
            fill_values(self.game, search, bare(state), row, budget, "")
        for child in map(state.child, state.legal_actions()):
            budget.spend(0)
            if (player := child.current_player()) >= 0 and not self._from_table(child, player):
                search.best_action(bare(child), budget)

    def _advise(
        self, state: pyspiel.State, player: int, with_values: bool, repeats: bool
    ) -> list[Advice]:
        waited = Budget()
        stored = self._from_table(state, player)
        self.used_table = bool(stored)
        is_complete = not with_values or all(move.value is not None for move in stored)
        if stored and (is_complete or not spiel.is_open(self.game)):
            return stored
        trained, seconds = self._trained, self.proof_seconds or self._patience
        budget = self._budget(seconds and seconds * SHARE_FOR_PROOF)
        budget.report("Thinking")
        reader = None if trained else self._reader
        if reader and (answer := reader.advice(reader.shown(state), player, budget)):
            self.used_table = self.table is not None
            return advice_from(*answer)
        advice = self._from_search(state, budget, with_values) or stored
        if advice:
            return advice
        spare = min(self.sampling_seconds, (seconds or math.inf) - budget.elapsed)
        if trained is not None:  # a first move has waited for numba to start, so it thinks less
            spare = max(spare - (waited.elapsed - budget.elapsed), spare / 10)
            self.used_table = self.table is not None and self.table.header.keys == "network"
        rate = SIMULATIONS_A_SECOND if trained is None else COMPILED_SIMULATIONS_A_SECOND
        counted = math.ceil(rate * self._seconds_given) if repeats else None
        return self._from_sampling(state, player, spare, self.simulations or counted)

    def _from_sampling(
        self, state: pyspiel.State, player: int, seconds: float, simulations: int | None
    ) -> list[Advice]:
        key = spiel.key_of(bare(state), player, spiel.knowledge_key_kind(self.game))
        budget = SearchBudget(f"{self.seed} {key}", Budget(seconds, self.on_progress), simulations)
        if self._trained is not None:
            estimate = self._trained.search(bare(state), budget)
        elif isinstance(state, CardState):
            estimate = estimate_with(self._heuristic, state, player, budget)
        else:
            estimate = estimate_blindly(state, player, budget)
        labels = spiel.labels_of(bare(state), player)
        row = Row(player, key, list(labels), list(labels.values()), *estimate)
        return advice_from(row, "estimated")

    @property
    def may_compile(self) -> bool:
        """Whether its next advice has kernels to load, and on a new install to compile."""
        return "_trained" not in vars(self) and has_simulator(self.game)

    @functools.cached_property
    def _trained(self) -> "TrainedPlayer | None":
        """For a game with a simulator: the table's own network, or else the shipped one."""
        if not has_simulator(self.game):
            return None
        table = self.table
        if table is not None and table.reader is not None and table.reader.is_played_as_it_is:
            return None
        if table is None or table.header.keys != "network":
            table = trained_table(self.game)
        if table is None or table.header.settings["features"] != "simulator":
            return None
        Budget(on_progress=self.on_progress).report(COMPILING)
        from rehydrate_solvers.bots.compiled_search import TrainedPlayer

        return TrainedPlayer(self.game, table)

    @functools.cached_property
    def _heuristic(self) -> Heuristic[Any]:
        return heuristic_of(self.game)

    @property
    def _patience(self) -> float | None:
        """The seconds for a proof if no limit is given. None lets the search finish."""
        search = self.thinker.search if spiel.is_searchable(self.game) else None
        return LONGEST_DOUBTFUL_SEARCH if search is not None and search.may_take_hours else None

    def _budget(self, seconds: float | None) -> Budget:
        if self.simulations:
            return Budget(None, self.on_progress, self.simulations * POSITIONS_PER_SIMULATION)
        return Budget(seconds, self.on_progress)

    def _from_table(self, state: pyspiel.State, player: int) -> list[Advice]:
        answer = self._row_advice and self._row_advice.answer(state, player, self.on_progress)
        return advice_from(*answer) if answer else []

    @functools.cached_property
    def _row_advice(self) -> RowAdvice | None:
        return None if self.table is None or self.table.reader else RowAdvice(self.table)

    @property
    def _reader(self) -> Reader | None:
        return self._specialist_alone if self.table is None else self.table.reader

    @functools.cached_property
    def _specialist_alone(self) -> Reader | None:
        return specialist_for(self.game)

    @functools.cached_property
    def _search_of_game(self) -> ExactSearch:
        return exact_search(self.game)

    @property
    def _most_to_search(self) -> float:
        most = MOST_TO_SEARCH_UNASKED if spiel.has_a_value(self.game) else MOST_TO_INDUCE_UNASKED
        if self.simulations:
            return min(most, self.simulations * POSITIONS_PER_SIMULATION)
        return most * min(self.proof_seconds or 1, 1)

    def _from_search(self, state: pyspiel.State, budget: Budget, with_values: bool) -> list[Advice]:
        if not spiel.is_open(self.game):
            return []
        position, search = (
            bare(state),
            self.thinker.search if spiel.has_a_value(self.game) else None,
        )
        proved_by_table = self.table is not None and self.table.is_searched
        status: Status = "exact"
        if search is not None and is_match(self.game) and not proved_by_table:
            status = "estimated"  # the move is best for the match too, but its value is a guess
        elif search is None or is_match(self.game):
            if not proved_by_table and tree_size.exceeds(position, self._most_to_search):
                return []
            search = self._search_of_game
            if not proved_by_table:  # the estimate may be far too low
                budget.positions_left = min(budget.positions_left, MOST_TO_WALK_UNASKED)
        try:
            row = best_move_row(search, position, "", budget)
        except Stopped:
            return []
        if with_values:
            with contextlib.suppress(Stopped):
                fill_values(self.game, search, position, row, budget, "Valuing each move")
        if status == "estimated":
            row.values[:] = [position.match_outlook(row.player, points) for points in row.values]
        return advice_from(row, status)
