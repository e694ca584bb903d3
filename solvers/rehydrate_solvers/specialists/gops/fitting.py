"""Fitted backward induction: solve every ladder at a sample of the prizes and leads, and regress.

Each layer's matrix games are paid by the fit of the layer below. The smallest layers are exact.
"""

import dataclasses
import math
from collections.abc import Iterator

import numpy as np
from scipy.special import erfinv

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Step
from rehydrate_solvers.specialists.gops.fit import FEATURES, ODD, Fit, features
from rehydrate_solvers.specialists.gops.induction import Backup, Induction
from rehydrate_solvers.specialists.gops.positions import RANKS, WHOLE_SUIT, Layer, Start, rounds_of
from rehydrate_solvers.specialists.gops.solution import Solution
from rehydrate_solvers.tables.rows import Array

EXACT_CARDS = 4
BATCH = 16  # columns; the values that they lead to fill a few hundred MB
USUAL_BATCHES, MOST_BATCHES = 3, 64  # for each layer: with no time limit, and with one
SHARE_OF_TIME = 0.9  # that is planned for, since a fit that is cut short lacks the first rounds
SUREST = 0.9999  # a value beyond this says little about the margin
RIDGE = 1e-4


@dataclasses.dataclass(frozen=True)
class Sample(Layer):
    """Some of a layer's columns."""

    picked: Array  # sorted

    @classmethod
    def of_layer(cls, layer: Layer, columns: Array) -> "Sample":
        return cls(layer.cards, layer.ladders, layer.prizes, layer.reach, np.unique(columns))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ladders), len(self.picked)

    def columns(self, prizes: Array, leads: Array) -> Array:
        return np.searchsorted(self.picked, super().columns(prizes, leads))

    def contents(self) -> tuple[Array, Array]:
        prizes, leads = super().contents()
        return prizes[self.picked], leads[self.picked]


class Regression:
    """Least squares for every ladder at once. Close games count most."""

    def __init__(self, ladders: Array) -> None:
        self.is_even = ladders >> RANKS == ladders & WHOLE_SUIT
        self.squares = np.tile(RIDGE * np.eye(FEATURES), (len(ladders), 1, 1))
        self.products = np.zeros((len(ladders), FEATURES))

    def add(self, rows: Array, inputs: Array, values: Array) -> None:
        margins = erfinv(values.clip(-SUREST, SUREST))
        shares = np.exp(-(margins**2))
        self.squares[rows] += np.tensordot(shares, inputs[:, :, None] * inputs[:, None], 1)
        self.products[rows] += (shares * margins) @ inputs

    def weights(self) -> Array:
        weights = np.linalg.solve(self.squares, self.products[..., None])[..., 0]
        weights[self.is_even, ODD:] = 0  # between equal hands only the lead counts
        return weights.astype(np.float32)


class Fitting:
    """Adds the layers that a fit lacks. With a time limit, each samples for its share of it."""

    def __init__(self, start: Start, fit: Fit, layers: list[Layer], seed: int) -> None:
        self.start, self.fit, self.layers, self.seed = start, fit, layers, seed
        self.exact = Solution(start)

    def steps(self, budget: Budget) -> Iterator[Step]:
        yield from Induction(self.exact, self.layers[: EXACT_CARDS + 1]).steps()
        layers = [x for x in self.layers[EXACT_CARDS + 1 :] if x.cards not in self.fit.weights]
        work = [len(layer.ladders) * layer.cards**3 for layer in layers]
        for number, layer in enumerate(layers):
            seconds = SHARE_OF_TIME * budget.seconds - budget.elapsed
            share = seconds * work[number] / sum(work[number:])
            for done in self._fit_layer(layer, budget, share):
                so_far, detail = sum(work[:number]) + done * work[number], f"{layer.cards} cards"
                yield Step("Fitting backwards", so_far, sum(work), f"hands of {detail}")

    def _fit_layer(self, layer: Layer, budget: Budget, seconds: float) -> Iterator[float]:
        """Yields the share of the usual work that is done."""
        order = np.random.default_rng([self.seed, layer.cards]).permutation(layer.shape[1])
        batches = np.split(order, range(BATCH, len(order), BATCH))
        batches = batches[: USUAL_BATCHES if math.isinf(seconds) else MOST_BATCHES]
        regression, began = Regression(layer.ladders), budget.elapsed
        for done, batch in enumerate(batches):
            if done and (budget.elapsed - began) * (done + 1) / done > seconds:
                break
            sample = Sample.of_layer(layer, batch)
            inputs = features(layer.cards, *sample.contents())
            for rows, values in self._backup(sample).blocks(np.arange(len(layer.ladders))):
                regression.add(rows, inputs, values)
                yield (done + rows[-1] / len(layer.ladders)) / len(batches)
        self.fit.ladders[layer.cards] = layer.ladders
        self.fit.weights[layer.cards] = regression.weights()

    def _backup(self, sample: Sample) -> Backup:
        below = self.layers[sample.cards - 1]
        if below.cards in self.exact.values:
            return Backup(self.start, sample, below, self.exact.values[below.cards])
        needed = Sample.of_layer(below, rounds_of(self.start, sample, below).source)
        return Backup(self.start, sample, needed, self.fit.columns(below.cards, *needed.contents()))
