"""Estimated values for `win`, where the positions are too many to hold: a few numbers a ladder.

The final margin is taken to be normally distributed. Its mean, in units of its spread, is cubic in
the lead and linear in the sorted prizes, with weights that each ladder has for itself.
"""

import dataclasses
import math

import numpy as np

from rehydrate_solvers.specialists.gops.positions import (
    HOLDS,
    POINTS,
    Start,
    ladders_of,
    value_mask,
)
from rehydrate_solvers.tables.rows import Array

FEATURES = 7
ODD = 2  # the first features, which a change of seats negates


def features(cards: int, prizes: Array, leads: Array) -> Array:
    """[column, feature]: powers of the lead, then the size, slope and bends of the prizes."""
    points = np.nonzero(HOLDS[prizes])[1].reshape(-1, cards) + 1
    spread = np.linalg.norm(points, axis=1, keepdims=True)
    shapes = np.polynomial.legendre.legvander(np.linspace(-1, 1, cards), 3)
    return np.hstack([(leads[:, None] / spread) ** [1, 3, 2], points @ shapes / spread])


@dataclasses.dataclass
class Fit:
    """Values are the first player's, as in `Solution`."""

    ladders: dict[int, Array] = dataclasses.field(default_factory=dict)  # by number of cards
    weights: dict[int, Array] = dataclasses.field(default_factory=dict)  # [ladder, feature]

    @classmethod
    def from_arrays(cls, start: Start, arrays: dict[str, Array]) -> "Fit":
        """Raises ValueError or KeyError if the arrays do not fit."""
        fit = cls()
        for cards in range(1, len(start.prizes) + 1):
            if (weights := arrays.get(f"weights.{cards}")) is not None:
                ladders = arrays[f"ladders.{cards}"]
                is_sound = ladders.ndim == 1 and np.isfinite(weights).all()
                if start.for_margin or not is_sound or weights.shape != (len(ladders), FEATURES):
                    raise ValueError(f"its weights of {cards} cards do not fit their ladders")
                fit.ladders[cards], fit.weights[cards] = ladders, weights
        return fit

    def arrays(self) -> dict[str, Array]:
        ladders = {f"ladders.{cards}": ladders for cards, ladders in self.ladders.items()}
        return ladders | {f"weights.{cards}": weights for cards, weights in self.weights.items()}

    def columns(self, cards: int, prizes: Array, leads: Array) -> Array:
        """[ladder, column]: the values of all ladders with these prizes and leads."""
        from scipy.special import erf  # slow to import, and a bot does without

        values = self.weights[cards] @ features(cards, prizes, leads).T
        erf(values, out=values)
        is_decided = np.abs(leads) > POINTS[prizes]
        values[:, is_decided] = np.sign(leads[is_decided])
        return np.asarray(values)

    def find(self, cards: int, ladders: Array, prizes: Array, leads: Array) -> Array | None:
        """As `Solution.find`, for one set of prizes."""
        if cards not in self.weights or not np.isin(ladders, self.ladders[cards]).all():
            return None
        weights = self.weights[cards][np.searchsorted(self.ladders[cards], ladders)]
        inputs = features(cards, np.full(leads.size, prizes), leads.ravel())
        values = np.vectorize(math.erf)((weights * inputs.reshape(weights.shape)).sum(axis=-1))
        return np.where(np.abs(leads) > POINTS[prizes], np.sign(leads), values)

    def value(self, start: Start) -> float | None:
        """Player 0's expected return at the start, once every layer is fitted."""
        ladder, sign = ladders_of(*(np.array([value_mask(hand)]) for hand in start.hands))
        prizes, lead = np.array(value_mask(start.prizes)), sign * np.int64(start.lead)
        values = self.find(len(start.prizes), ladder, prizes, lead)
        return None if values is None else float(sign[0] * values[0])
