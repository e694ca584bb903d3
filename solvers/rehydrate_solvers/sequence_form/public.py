"""A game's sequence form, as researchers get it. docs/python.md has an example."""

import functools
from typing import Any

import numpy as np
import pyspiel
import scipy.sparse

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.registry import short_name
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.methods import METHODS
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.form import SequenceForm as Form
from rehydrate_solvers.sequence_form.lp import plan_constraints
from rehydrate_solvers.sequence_form.solve import Problem, certified_table
from rehydrate_solvers.support import native, spiel
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

SUMS_WITHIN = 1e-6  # allows for 32 bits


class SequenceForm:
    """A *sequence* is a move at an information set. All players' lie in one array of `size`.

    Entry p is player p's empty sequence. Set i owns entries `first[i]:first[i + 1]`, and follows
    sequence `parent[i]`, which comes earlier. A *strategy* gives each move's probability at its
    set, and a *plan* the product of its player's probabilities on the way there.
    """

    def __init__(self, game: pyspiel.Game, form: Form) -> None:
        self.game, self._form = game, form
        self.players, self.size = form.players, form.sequences
        self.first, self.parent = form.tree.first.astype(int), form.tree.parent.astype(int)
        self.owner = form.owner  # by sequence
        self.actions = form.action.copy()  # by sequence; -1 for the empty ones

    @functools.cached_property
    def keys(self) -> list[str]:
        """Each set's information state."""
        return [self._form.keys[at] for at in range(self._form.sets)]

    @functools.cached_property
    def labels(self) -> list[str]:
        """Each sequence's move, in words."""
        names = [self._form.labels[at] for at in range(len(self._form.labels))]
        return [""] * self.players + [names[at] for at in self._form.label[self.players :]]

    def payoffs(self, player: int = 0) -> Any:
        """For two players, the sparse A for which `plan @ A @ plan` is this player's value.

        Its rows are that player's sequences, its columns the other's, and chance is included.
        """
        form = self._form
        if self.players != 2 or player not in (0, 1):
            raise RehydrateError("A payoff matrix is for player 0 or 1 of two. Use `utilities`.")
        places = tuple(form.leaf_sequences.T[[player, 1 - player]].astype(np.int64))
        entries = form.leaf_payoffs[:, player] + form.offsets[player] * form.leaf_chance
        return scipy.sparse.csr_array((entries, places), shape=(self.size,) * 2)

    def constraints(self) -> tuple[Any, Array]:
        """The sparse E and the e for which plans are all x >= 0 with `E @ x == e`."""
        rows = plan_constraints(self._form, np.ones(self._form.sets, bool), self.uniform())
        return rows, (np.arange(rows.shape[0]) < self.players).astype(float)

    def uniform(self) -> Array:
        return self._form.uniform()

    def strategy(self, weights: Any) -> Array:
        """From a plan, a sum of plans, or regrets: each set's positive weights, scaled to 1.

        A set with none is played uniformly. It also takes a table or any OpenSpiel policy.
        """
        if hasattr(weights, "action_probabilities"):
            weights = self._weights_of(weights)
        return best_response.normalised(self._form, np.maximum(self._checked(weights), 0))

    def plan(self, strategy: Array) -> Array:
        return best_response.plan_of(self._form, self._checked(strategy))

    def utilities(self, strategy: Array) -> Array:
        """Each move's counterfactual value to its player, if all then follow the strategy."""
        form, strategy = self._form, self._checked(strategy)
        plan = best_response.plan_of(form, strategy)
        utilities = best_response.backed_up(form, form.payoffs, strategy, plan)
        if any(form.offsets):
            reach = best_response.backed_up(form, form.chance, strategy, plan)
            utilities += np.take(form.offsets, form.owner) * reach
        return utilities

    def regrets(self, strategy: Array) -> Array:
        """Each move's utility, less that of the strategy's mix at its set."""
        form, strategy = self._form, self._checked(strategy)
        plan = best_response.plan_of(form, strategy)
        regrets = best_response.backed_up(form, form.payoffs, strategy, plan)
        regrets -= form.by_sequence(np.add.reduceat(regrets * strategy, self.first[:-1]), 0.0)
        regrets[: self.players] = 0
        return regrets

    def best_response(self, strategy: Array) -> Array:
        """A strategy in which each player answers the others' parts of this one."""
        everywhere = np.ones(self._form.sets, bool)
        plan = self.plan(strategy)
        return best_response.with_best_replies(self._form, self.uniform(), everywhere, plan)

    def values(self, strategy: Array) -> list[float]:
        """Each player's expected return."""
        return best_response.certify(self._form, self._exact(strategy)).values

    def exploitability(self, strategy: Array) -> float:
        """NashConv / players."""
        return best_response.certify(self._form, self._exact(strategy)).exploitability

    def table(self, strategy: Any, method: str = "custom") -> StrategyTable:
        """A table to save, verify or play, with the exploitability that a best response proves.

        Sets that a player's own strategy never reaches get sensible moves, which changes no value.
        """
        if not isinstance(method, str) or method in METHODS:
            raise RehydrateError(f"Give the method a name of its own, not {quoted(method)}.")
        is_policy = hasattr(strategy, "action_probabilities")
        strategy = self.strategy(strategy) if is_policy else self._exact(strategy)
        problem = Problem.unlocked(Request(self.game), self._form)
        return certified_table(problem, strategy, method)

    def __repr__(self) -> str:
        return f"<SequenceForm {short_name(self.game)}: {self.size:,} sequences>"

    def _checked(self, numbers: Any) -> Array:
        """The kernels check nothing."""
        array = np.asarray(numbers)
        if array.shape != (self.size,) or array.dtype.kind not in "biuf":
            raise RehydrateError(f"Give an array of {self.size} numbers, one for each sequence.")
        if not np.isfinite(array).all():
            raise RehydrateError("That array has NaN or infinity in it.")
        return np.array(array, np.float64)

    def _exact(self, strategy: Any) -> Array:
        strategy = self._checked(strategy)
        exact = best_response.normalised(self._form, np.maximum(strategy, 0))
        if np.any(np.abs(exact - strategy)[self.players :] > SUMS_WITHIN):
            raise RehydrateError(
                "Each set's probabilities must be 0 or more and sum to 1. "
                "`strategy(weights)` makes them so, from a plan too."
            )
        return exact

    def _weights_of(self, policy: Any) -> Array:
        found: dict[tuple[int, str], list[float]] = {}

        def ask(state: pyspiel.State, player: int, key: str) -> None:
            odds = native.probabilities(policy, state, player)
            found[player, key] = [odds.get(a, 0.0) for a in spiel.actions_of(state, player)]

        walk(self.game, Budget(), visit=ask, full_states=True)
        sets = zip(self._form.set_player.tolist(), self.keys, strict=True)
        return np.array([1.0] * self.players + [odds for each in sets for odds in found[each]])
