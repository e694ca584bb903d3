"""Backward induction: a position's value is the mean of one matrix game for each prize.

Ross (1971) gives the recursion, and Rhoads and Bartholdi (2012) the merging of hands.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rehydrate_solvers.budget import thread_count
from rehydrate_solvers.driver import Step
from rehydrate_solvers.specialists.gops import kernel
from rehydrate_solvers.specialists.gops.matrix_game import value_of
from rehydrate_solvers.specialists.gops.positions import Bids, Layer, Start, bids_of, rounds_of
from rehydrate_solvers.specialists.gops.solution import Solution
from rehydrate_solvers.tables.rows import Array

GAMES_PER_CALL = 300_000


class Backup:
    """Computes rows of one layer from the values of the layer below."""

    def __init__(self, start: Start, layer: Layer, below: Layer, below_values: Array) -> None:
        self.layer, self.below = layer, below
        self.later = below_values.view()
        self.later.flags.writeable = False  # like a mapped table, so one compiled kernel serves
        source, gain, self.target = rounds_of(start, layer, below)
        padding = (0, -len(gain) % kernel.LANES)
        self.source = np.ascontiguousarray(np.pad(source, [(0, 0), (0, 0), padding], "edge"))
        self.gain = np.pad(gain, padding, "edge")

    def blocks(self, rows: Array) -> Iterator[tuple[Array, Array]]:
        """Some of these rows and their values, a few at a time and in order."""
        length, threads = 1 + GAMES_PER_CALL // len(self.target), thread_count()
        blocks = np.split(rows, range(length, len(rows), length))
        pool = ThreadPoolExecutor(threads)
        try:
            for first in range(0, len(blocks), 4 * threads):
                some = blocks[first : first + 4 * threads]
                yield from zip(some, pool.map(self.values, some), strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def values(self, rows: Array) -> Array:
        bids = bids_of(self.layer.ladders[rows], self.layer.cards)
        child, totals = self.below.rows(bids.ladders), np.zeros((len(rows), self.layer.shape[1]))
        kernel.solve_ladders(
            bids.shape, child, bids.sign, bids.outcome,
            self.source, self.gain, self.target, self.later, totals,
        )  # fmt: skip
        for row, column in np.argwhere(np.isnan(totals)).tolist():
            games = np.flatnonzero(self.target == column).tolist()
            totals[row, column] = math.fsum(value_of(self._payoffs(bids, row, g)) for g in games)
        return totals / (len(self.target) // totals.shape[1])

    def _payoffs(self, bids: Bids, row: int, game: int) -> Array:
        """A matrix that rounding kept the kernel from proving: about one in a million."""
        sign, outcome = bids.sign[row], bids.outcome[row]
        columns = self.source[(1 - sign) // 2, outcome + 1, game]
        later = self.later[self.below.rows(bids.ladders[row]), columns]
        return np.asarray(sign * later + outcome * self.gain[game])


def final_values(layer: Layer) -> Array:
    """With no cards left, the leader has won."""
    return np.sign(layer.contents()[1])[None].astype(np.float64)


class Induction:
    """Fills in the layers above the highest one that a solution has."""

    def __init__(self, solution: Solution, layers: list[Layer], begun: Array | None = None) -> None:
        self.solution, self.layers = solution, layers
        self.begun = begun  # the first rows of the next layer
        if not solution.values:
            solution.add(layers[0], final_values(layers[0]))

    def steps(self) -> Iterator[Step]:
        solution, work = self.solution, [layer.size * layer.cards**3 for layer in self.layers]
        if not kernel.solve_ladders.signatures:
            yield Step("Loading the search (the first run compiles it)", timed=False)
        for layer in self.layers[max(solution.values) + 1 :]:
            cards, values, done = layer.cards, np.empty(layer.shape), 0
            if self.begun is not None:
                done = len(self.begun)
                values[:done] = self.begun
            backup = Backup(
                solution.start, layer, self.layers[cards - 1], solution.values[cards - 1]
            )
            for rows, block in backup.blocks(np.arange(done, len(values))):
                values[rows], done = block, done + len(rows)
                self.begun = values[:done]
                so_far = sum(work[:cards]) + work[cards] * done / len(values)
                if done < len(values) or layer is not self.layers[-1]:
                    detail = f"hands of {cards} cards"
                    yield Step("Working backwards", so_far, sum(work), detail, positions=block.size)
            solution.add(layer, values)
            self.begun = None
