"""CFR on one hand."""

import numpy as np

from rehydrate_solvers.sequence_form.variants import Variant
from rehydrate_solvers.specialists.put import kernel
from rehydrate_solvers.specialists.put.hand import HandStrategy, blocks_of
from rehydrate_solvers.specialists.put.last_trick import Stakes, training_payoffs
from rehydrate_solvers.specialists.put.tree import Tree
from rehydrate_solvers.tables.rows import Array

# Discounted CFR with a little prediction, which here needs a quarter fewer iterations than `auto`.
VARIANT = Variant("dcfr", average_power=3, keep_negative=0.5, discount_power=1.5, prediction=0.2)


class Trainer:
    def __init__(self, tree: Tree, stakes: Stakes) -> None:
        self.tree, self.stakes, self.iterations = tree, stakes, 0
        self.plan, self.value = tree.empty_plan(), np.zeros(tree.size)
        self.regret, self.strategy = np.zeros((2, tree.size), np.float32)
        self.average = np.zeros(tree.size)
        for seat in range(2):
            self._update(seat, 0.0, 0.0, 0.0, 0.0)

    def run(self, iterations: int) -> None:
        tree, plan, value = self.tree, self.plan, self.value
        payoffs = [self.stakes.payoff(seat) for seat in range(2)]
        tables = [training_payoffs(self.stakes, s, tree.shape.follower_may_put) for s in range(2)]
        for step in VARIANT.schedule(self.iterations, iterations).tolist():
            for seat in range(2):
                kernel.add_throws(tree.throws, seat, payoffs[seat], plan, value)
                kernel.add_showdowns(tree.showdowns, seat, payoffs[seat], plan, value)
                kernel.add_last_tricks(tree.last_tricks, seat, tables[seat], plan, value)
                self._update(seat, *step)
        self.iterations += iterations

    def average_strategy(self) -> HandStrategy:
        odds = np.zeros(self.tree.size)
        for seat in range(2):
            for _, sums, shares in blocks_of(self.tree, seat, self.average, odds):
                np.divide(sums, sums.sum(axis=0), out=shares, where=sums > 0)
        return HandStrategy(self.tree, self.stakes, odds)

    def state(self) -> dict[str, Array]:
        sums: dict[str, Array] = {
            "regret": self.regret,
            "strategy": self.strategy,
            "average": self.average,
        }
        return sums | {"iterations": np.array([self.iterations])}

    def restore(self, state: dict[str, Array]) -> None:
        self.regret[:], self.strategy[:] = state["regret"], state["strategy"]
        self.average[:], self.iterations = state["average"], int(state["iterations"][0])
        for choices in self.tree.choices:
            kernel.update_plan(choices, 0.0, self.strategy, self.plan, self.average)

    def _update(
        self, seat: int, keep: float, keep_negative: float, prediction: float, weight: float
    ) -> None:
        choices = self.tree.choices[seat]
        kernel.update_regrets(
            choices, keep, keep_negative, prediction, self.value, self.regret, self.strategy
        )
        kernel.update_plan(choices, weight, self.strategy, self.plan, self.average)
