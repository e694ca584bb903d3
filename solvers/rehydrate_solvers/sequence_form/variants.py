"""The members of the CFR family, as settings of one update rule."""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.tables.rows import Array


class Variant(NamedTuple):
    method: str
    average_power: float  # iteration t counts t ** average_power times in the average
    keep_negative: float  # the share of negative regret that is kept after each iteration
    discount_power: float | None = None  # alpha: positive regret keeps t^alpha / (t^alpha + 1)
    prediction: float = 0.0  # how much of the last regret is expected to come again

    def schedule(self, done: int, count: int) -> Array:
        """A row for each of the next `count` iterations, in the kernels' order of columns."""
        t = np.arange(done + 1, done + count + 1, dtype=np.float64)
        rows = np.empty((count, 4))
        rows[:] = (1.0, self.keep_negative, self.prediction, 0.0)
        rows[:, 3] = t**self.average_power
        if self.discount_power is not None:
            rows[:, 0] = 1 - 1 / (t**self.discount_power + 1)
        return rows


VARIANTS = {
    # Zinkevich et al. (2007), with alternating updates as in OpenSpiel.
    "cfr": Variant("cfr", average_power=0, keep_negative=1),
    # Tammelin (2014).
    "cfr+": Variant("cfr+", average_power=1, keep_negative=0),
    # Brown and Sandholm (2019), with alpha 1.5, beta 0 and gamma 2.
    "dcfr": Variant("dcfr", average_power=2, keep_negative=0.5, discount_power=1.5),
    # Farina, Kroer and Sandholm (2021).
    "pcfr+": Variant("pcfr+", average_power=2, keep_negative=0, prediction=1),
    # Full prediction overshoots in poker, and none crawls elsewhere. A fifth of it, with a mild
    # discount, stays near the better of the two: see benchmarks/variants.py.
    "auto": Variant("pcfr+", average_power=3, keep_negative=0, discount_power=2, prediction=0.2),
}
