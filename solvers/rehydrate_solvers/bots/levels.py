"""How often, and how badly, each level strays from the advice."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Level(NamedTuple):
    slip: float  # how often it picks by temperature instead of playing the advice
    temperature: float  # a loss of this share of the worst move's makes a move e times rarer

    def slip_odds(self, values: Sequence[float | None]) -> list[float]:
        """Small mistakes are likelier than gross ones. An unvalued move counts as the worst."""
        known = [value for value in values if value is not None] or [0.0]
        best, worst = max(known), min(known)
        heat = self.temperature * (best - worst or 1.0)
        weights = [math.exp(((worst if v is None else v) - best) / heat) for v in values]
        return [weight / sum(weights) for weight in weights]


LEVELS = {
    "random": Level(1.0, math.inf),
    "easy": Level(0.7, 0.6),
    "medium": Level(0.4, 0.3),
    "hard": Level(0.15, 0.15),
    "best": Level(0.0, 0.0),
}
