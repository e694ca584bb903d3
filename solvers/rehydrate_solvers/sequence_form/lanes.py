"""CFR for two in 32 bits, with like things laid side by side so that eight are done at once.

Sets of one player, depth and size make a *run*. The payoff matrix falls apart into *blocks*, such
as all hands against all hands after one line of betting. Eight blocks of like shape make a *slice*.
"""

import math
from typing import NamedTuple

import numpy as np

from rehydrate_solvers.sequence_form import lanes_kernel
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.lanes_kernel import LANES, WIDEST_BLOCK, Runs, Slices
from rehydrate_solvers.sequence_form.numbering import ancestry
from rehydrate_solvers.tables.rows import Array, starts

LEAST_DENSITY = 1 / 4  # of a block. A thinner one is taken apart into its rows.
MOST_PADDING = 3  # times the sequences
LEAST_WEIGHT = 1e-18  # of the largest; 32 bits would lose a smaller one


class Lanes(NamedTuple):
    place: Array  # by sequence. The last place of all is spare, for padding.
    places: int
    unit: float  # of payoffs: a power of two, so that scaling loses nothing
    runs: tuple[Runs, ...]  # by player
    slices: tuple[Slices, ...]

    def iterate(self, schedule: Array, regret: Array, strategy: Array, average: Array) -> None:
        """The arrays are in the form's own order, and are changed in place."""
        own, sums = np.zeros((4, self.places), np.float32), np.zeros(self.places)
        own[0, self.place], own[1, self.place] = regret / self.unit, strategy
        sums[self.place] = average
        widest = max(int(slices.shapes[:, 1].max(initial=0)) for slices in self.slices)
        gathered = np.zeros(widest * LANES, np.float32)
        lanes_kernel.iterate(self.runs, self.slices, schedule, own, sums, gathered)
        regret[:], strategy[:] = own[0, self.place], own[1, self.place]
        regret *= self.unit
        average[:] = sums[self.place]


def lanes_of(form: SequenceForm) -> Lanes | None:
    """None if this layout does not suit the game."""
    sizes = np.abs(form.leaf_payoffs[form.leaf_payoffs != 0])
    if (
        form.players != 2
        or not form.leaf_payoffs.any(axis=0).all()
        or sizes.min() < LEAST_WEIGHT * sizes.max()
    ):
        return None
    first, parent = form.tree.first.astype(np.int64), form.tree.parent
    kinds = np.stack([form.set_player, ancestry(first, parent)[1], np.diff(first)])
    order = np.lexsort(kinds[::-1])
    # Each group has eight sets of one kind, and its sequences lie action by action.
    group, lane = _in_eights(kinds[:, order])
    player, _, size = kinds[:, order[lane == 0]]
    start = LANES * (1 + starts(size))
    if start[-1] > MOST_PADDING * form.sequences:
        return None
    spot = np.empty(form.sets, np.int64)
    spot[order] = start[group] + lane
    action = np.arange(2, form.sequences) - np.repeat(first[:-1], np.diff(first))
    place = np.concatenate([[0, 1], np.repeat(spot, np.diff(first)) + LANES * action])
    spare, unit = int(start[-1]), 2.0 ** math.frexp(sizes.max())[1]
    above = np.full((len(size), LANES), spare, np.uint32)
    above[group, lane] = place[parent[order]]
    groups = np.column_stack([start[:-1], size])
    runs = tuple(Runs(groups[player == p], above[player == p]) for p in (0, 1))
    slices = tuple(_slices(form, player, place, spare, unit) for player in (0, 1))
    return Lanes(place, spare + 1, unit, runs, slices)


def _in_eights(kinds: Array) -> tuple[Array, Array]:
    """Each thing's group, and its lane there. A column of `kinds` describes a thing."""
    is_new_kind = np.diff(kinds, prepend=-1).any(axis=0)
    at = np.arange(kinds.shape[1])
    lane = (at - np.maximum.accumulate(np.where(is_new_kind, at, 0))) % LANES
    return np.cumsum(lane == 0) - 1, lane


def _slices(form: SequenceForm, player: int, place: Array, spare: int, unit: float) -> Slices:
    kept = np.flatnonzero(form.leaf_payoffs[:, player])
    row, column = (form.leaf_sequences[:, p][kept].astype(np.int64) for p in (player, 1 - player))
    # A component goes by one of its sequences.
    component = np.arange(form.sequences)
    lanes_kernel.join(row, column, component)
    height, width = (
        np.bincount(component[np.bincount(side, minlength=len(place)) > 0], minlength=len(place))
        for side in (row, column)
    )
    entries = np.bincount(component[row], minlength=len(place))
    is_dense = (entries >= LEAST_DENSITY * height * width) & (height <= WIDEST_BLOCK)
    in_block = is_dense[component[row]]
    block = np.where(in_block, component[row], row)
    shapes, down, across = np.zeros((len(place), 2), np.int64), *np.zeros((2, len(row)), np.int64)
    seen = np.full(len(place), -1)
    lanes_kernel.number_within(block, row, column, in_block, seen, shapes, down, across)
    blocks = np.flatnonzero(shapes[:, 0])
    blocks = blocks[np.lexsort(shapes[blocks].T[::-1])]
    number, lane = np.zeros((2, len(place)), np.int64)
    # Widths within a factor of two share a slice, padded to the widest.
    kinds = np.stack([shapes[blocks, 0], np.log2(shapes[blocks, 1]).astype(int)])
    number[blocks], lane[blocks] = _in_eights(kinds)
    shapes = np.maximum.reduceat(shapes[blocks], np.flatnonzero(lane[blocks] == 0))
    number, lane = number[block], lane[block]
    first_row, first_column, first_weight = map(starts, (*shapes.T, shapes.prod(axis=1)))
    rows, columns = (np.full(LANES * x[-1], spare, np.uint32) for x in (first_row, first_column))
    rows[LANES * (first_row[number] + down) + lane] = place[row]
    columns[LANES * (first_column[number] + across) + lane] = place[column]
    spots = LANES * (first_weight[number] + down * shapes[number, 1] + across) + lane
    weights = np.bincount(spots, form.leaf_payoffs[kept, player] / unit, LANES * first_weight[-1])
    return Slices(shapes, rows, columns, weights.astype(np.float32))
