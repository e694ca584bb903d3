"""A strategy for one hand, and what it and a best response to it are worth."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from rehydrate_solvers.specialists.put import kernel, last_trick_kernel
from rehydrate_solvers.specialists.put.last_trick import AsStored, Stakes
from rehydrate_solvers.specialists.put.tree import Tree
from rehydrate_solvers.tables.rows import Array


def blocks_of(tree: Tree, seat: int, *arrays: Array) -> Iterator[tuple[Array, ...]]:
    """For each block: its parents, and an [action, set] view of each array over sequences."""
    blocks, parent = tree.choices[seat]
    for start, actions, first, count in blocks.tolist():
        views = (array[start : start + actions * count].reshape(actions, count) for array in arrays)
        yield parent[first : first + count], *views


@dataclasses.dataclass(frozen=True)
class HandStrategy:
    tree: Tree
    stakes: Stakes  # those it was made for, which fix its play after the last lead
    odds: Array  # of each sequence's last action; may be all 0 in a set that it never reaches

    @functools.cached_property
    def plan(self) -> Array:
        plan = self.tree.empty_plan()
        for seat in range(2):
            for parents, odds, plans in blocks_of(self.tree, seat, self.odds, plan):
                plans[:] = odds * plan[parents]
        return plan

    def trembling(self, slip: float) -> "HandStrategy":
        """The same, but with about these odds of each other move."""
        odds = self.odds + slip
        for seat in range(2):
            for _, shares in blocks_of(self.tree, seat, odds):
                shares /= shares.sum(axis=0)
        return HandStrategy(self.tree, self.stakes, odds)

    def play_on(self, seat: int, plan: Array, values: Array) -> None:
        """Carry part of a plan on to the end, by the best of `values` where there are no odds."""
        for parents, odds, worth, plans in blocks_of(self.tree, seat, self.odds, values, plan):
            sets = np.flatnonzero(plan[parents])
            best = np.eye(len(odds))[:, worth[:, sets].argmax(axis=0)]
            shares = np.where(odds[:, sets].any(axis=0), odds[:, sets], best)
            plans[:, sets] += shares * plan[parents[sets]]

    def values(self, seat: int, stakes: Stakes, responds: bool, plan: Array) -> Array:
        """The counterfactual value of the seat's sequences against `plan`, at seat 0's `stakes`.

        The seat plays its best action wherever it has no odds, and everywhere if it `responds`.
        """
        play = AsStored.of(self.stakes, stakes, self.tree.shape.follower_may_put)
        return self.values_at(seat, stakes.payoff(seat), play, responds, plan)

    def values_at(
        self, seat: int, payoff: Array, play: AsStored, responds: bool, plan: Array
    ) -> Array:
        """As `values`, for any payoff of each ending and any `play` after the last lead."""
        tree, value = self.tree, np.zeros(self.tree.size)
        kernel.add_throws(tree.throws, seat, payoff, plan, value)
        kernel.add_showdowns(tree.showdowns, seat, payoff, plan, value)
        own = np.zeros(tree.size) if responds else self.plan
        last_trick_kernel.add_as_leader(tree.last_tricks, seat, play, plan, value)
        last_trick_kernel.add_as_follower(tree.last_tricks, seat, play, own, plan, value)
        for parents, odds, values in reversed(list(blocks_of(tree, seat, self.odds, value))):
            worth = values.max(axis=0)
            if not responds:
                worth = np.where(odds.any(axis=0), np.einsum("as,as->s", odds, values), worth)
            np.add.at(value, parents, worth)
        return value

    def worth(self, seat: int, stakes: Stakes, responds: bool) -> float:
        """Seat 0's expected return from the deal on."""
        dealt, value = self.tree.dealt[seat], self.values(seat, stakes, responds, self.plan)
        return float(self.plan[dealt] @ value[dealt]) * (-1 if seat else 1)

    def span(self, stakes: Stakes) -> tuple[float, float]:
        """Seat 0's return if seat 1 plays a best response, and if seat 0 does."""
        return self.worth(1, stakes, responds=True), self.worth(0, stakes, responds=True)

    def most_draws(self) -> float:
        """An upper bound on how often either seat can draw the hand against the other's play."""
        prize = 1e12  # for a draw: beside it, winning or losing the game counts for nothing
        first = self.worth(0, Stakes(0.0, prize, 0.0), responds=True)
        second = -self.worth(1, Stakes(0.0, -prize, 0.0), responds=True)
        return (max(first, second) + 1) / prize

    def exploitability(self, stakes: Stakes) -> float:
        low, high = self.span(stakes)
        return (high - low) / 2
