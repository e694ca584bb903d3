"""The values of some or all of the layers that follow a start, and their form in a table."""

import dataclasses

import numpy as np

from rehydrate_solvers.specialists.gops.positions import Layer, Start, ladders_of, value_mask
from rehydrate_solvers.tables.rows import Array

MOST_TO_SOLVE = 450_000_000  # positions, at 8 bytes each


@dataclasses.dataclass
class Solution:
    """Values are the first player's. Under `margin` they leave out the points already won."""

    start: Start
    layers: dict[int, Layer] = dataclasses.field(default_factory=dict)  # by number of cards
    values: dict[int, Array] = dataclasses.field(default_factory=dict)

    @classmethod
    def from_arrays(cls, start: Start, arrays: dict[str, Array]) -> "Solution":
        """Raises ValueError or KeyError if the arrays do not fit."""
        solution = cls(start)
        for cards in range(len(start.prizes) + 1):
            if (values := arrays.get(f"values.{cards}")) is not None:
                ladders = arrays[f"ladders.{cards}"]
                if ladders.dtype != np.int32 or ladders.ndim != 1 or np.any(np.diff(ladders) <= 0):
                    raise ValueError(f"its ladders of {cards} cards are not in order")
                layer = Layer.of(start, cards, ladders)
                if values.shape != layer.shape or values.dtype != np.float64:
                    raise ValueError(f"its values of {cards} cards do not fit their positions")
                solution.add(layer, values)
        return solution

    def arrays(self) -> dict[str, Array]:
        ladders = {f"ladders.{cards}": layer.ladders for cards, layer in self.layers.items()}
        return ladders | {f"values.{cards}": values for cards, values in self.values.items()}

    def add(self, layer: Layer, values: Array) -> None:
        self.layers[layer.cards], self.values[layer.cards] = layer, values

    @property
    def is_finished(self) -> bool:
        return len(self.start.prizes) in self.values

    @property
    def value(self) -> float:
        """Player 0's expected return at the start."""
        start, cards = self.start, len(self.start.prizes)
        _, sign = ladders_of(*(np.array(value_mask(hand)) for hand in start.hands))
        column = self.layers[cards].columns(
            np.array(value_mask(start.prizes)), sign * np.int64(start.lead)
        )
        value = float(sign * self.values[cards][0, column] + start.lead * start.for_margin)
        return round(value, 12)  # so that an even start is worth 0 and not a rounding error

    def find(self, cards: int, ladders: Array, prizes: Array, leads: Array) -> Array | None:
        """The values of positions that come after the start, if all of them are here."""
        layer = self.layers.get(cards) if cards < len(self.start.prizes) else None
        leads = leads * (not self.start.for_margin)
        if layer is None or not layer.holds(ladders, prizes, leads):
            return None
        rows, columns = layer.rows(ladders), layer.columns(prizes, leads)
        return np.ascontiguousarray(self.values[cards][rows, columns])

    def endgames(self, start: Start, layers: list[Layer]) -> "Solution":
        """As many of the lowest layers of a later start as can be copied from here."""
        part = Solution(start)
        for layer in layers:
            values = self.find(layer.cards, layer.ladders[:, None], *layer.contents())
            if values is None:
                break
            part.add(layer, values)
        return part
