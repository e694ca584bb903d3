"""The members of the CFR family, as settings of one update rule."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from rehydrate_solvers.tables.rows import Array


class Variant(NamedTuple):
    method: str
    average_power: float  # iteration t counts t ** average_power times in the average
    keep_negative: float  # the share of negative regret that is kept after each iteration
    discount_power: float | None = None  # alpha: positive regret keeps t^alpha / (t^alpha + 1)
    prediction: float = 0.0  # how much of the last regret is expected to come again
    negative_power: float | None = None  # beta: as alpha, for negative regret, if it is not 0
    last: bool = False  # whether the result is the last strategy, and not the average

    @property
    def parameters(self) -> dict[str, Any]:
        """By the names of Brown and Sandholm (2019)."""
        beta = {0.0: -math.inf, 0.5: 0.0, 1.0: math.inf}[self.keep_negative]
        return {
            "alpha": math.inf if self.discount_power is None else self.discount_power,
            "beta": beta if self.negative_power is None else self.negative_power,
            "gamma": self.average_power,
            "prediction": self.prediction,
            "last": self.last,
        }

    def with_parameters(self, changes: dict[str, Any]) -> Self:
        alpha, beta, gamma, prediction, last = (self.parameters | changes).values()
        keep = {-math.inf: 0, 0: 0.5, math.inf: 1}.get(beta)
        negative = (keep, None) if keep is not None else (0.5, beta)
        discount = None if alpha == math.inf else alpha
        return type(self)(self.method, gamma, negative[0], discount, prediction, negative[1], last)

    @property
    def spelled(self) -> str:
        """The method that runs just this, as a user would name it."""
        usual = VARIANTS[self.method].parameters
        own = [
            f"{name}={str(value).lower() if name == 'last' else f'{value:g}'}"
            for name, value in self.parameters.items()
            if value != usual[name]
        ]
        return f"{self.method}({','.join(own)})" if own else self.method

    def schedule(self, done: int, count: int) -> Array:
        """A row for each of the next `count` iterations, in the kernels' order of columns."""
        t = np.arange(done + 1, done + count + 1, dtype=np.float64)
        rows = np.empty((count, 4))
        rows[:] = (1.0, self.keep_negative, self.prediction, 0.0)
        rows[:, 3] = t**self.average_power
        for column, power in enumerate((self.discount_power, self.negative_power)):
            if power is not None:
                rows[:, column] = 1 - 1 / (t**power + 1)
        return rows


VARIANTS = {
    # Zinkevich et al. (2007), with alternating updates as in OpenSpiel.
    "cfr": Variant("cfr", average_power=0, keep_negative=1),
    # Tammelin (2014).
    "cfr+": Variant("cfr+", average_power=1, keep_negative=0),
    # Linear CFR, of Brown and Sandholm (2019): iteration t counts t times in everything.
    "lcfr": Variant("lcfr", average_power=1, keep_negative=0.5, discount_power=1, negative_power=1),
    # The same paper's discounted CFR, with alpha 1.5, beta 0 and gamma 2.
    "dcfr": Variant("dcfr", average_power=2, keep_negative=0.5, discount_power=1.5),
    # Farina, Kroer and Sandholm (2021).
    "pcfr+": Variant("pcfr+", average_power=2, keep_negative=0, prediction=1),
    # Full prediction overshoots in poker, and none crawls elsewhere. A fifth of it, with a mild
    # discount, stays near the better of the two: see benchmarks/variants.py.
    "auto": Variant("pcfr+", average_power=3, keep_negative=0, discount_power=2, prediction=0.2),
}
