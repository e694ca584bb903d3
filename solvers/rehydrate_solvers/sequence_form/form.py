"""A game in sequence form: von Stengel (1996), "Efficient computation of behavior strategies"."""

import dataclasses
import functools
import itertools
from typing import NamedTuple

import numpy as np

from rehydrate_solvers.states import KeyKind
from rehydrate_solvers.tables.rows import Array, Rows, Texts, regrouped, starts


class Tree(NamedTuple):
    """Every player's information sets, as the kernels take them.

    Sequence p is player p's empty one. Set i owns sequences `first[i]:first[i + 1]` and follows
    sequence `parent[i]`. Player p owns sets `first_set[p]:first_set[p + 1]`, parents first.
    All that follows one of a player's opening sets comes straight after it.
    """

    first_set: Array
    first: Array
    parent: Array


class Matrix(NamedTuple):
    """Sparse, with a row for each sequence. Row s owns entries `start[s]:start[s + 1]`.

    An entry is worth `weight`, times the probability that each other player plays their
    sequence in `others`. With one player, `others` names their own empty sequence.
    """

    start: Array
    others: Array
    weight: Array


@dataclasses.dataclass(frozen=True)
class SequenceForm:
    """A leaf stands for all endings reached by the same sequences, with chance summed in."""

    tree: Tree
    leaf_sequences: Array  # [leaf, player]
    leaf_chance: Array
    leaf_payoffs: Array  # [leaf, player], already weighted by chance
    key_kind: KeyKind
    keys: Texts  # by set
    key_order: Array  # the sets in the order of a table's rows
    action: Array  # by sequence
    label: Array  # by sequence, an index into `labels`
    labels: Texts

    @property
    def players(self) -> int:
        return len(self.tree.first_set) - 1

    @property
    def sets(self) -> int:
        return len(self.tree.parent)

    @property
    def sequences(self) -> int:
        return int(self.tree.first[-1])

    @property
    def set_player(self) -> Array:
        return np.repeat(np.arange(self.players, dtype=np.int16), np.diff(self.tree.first_set))

    def by_sequence(self, by_set: Array, empty: float) -> Array:
        """Give each sequence its set's entry, and each empty sequence `empty`."""
        spread = np.repeat(by_set, np.diff(self.tree.first))
        return np.concatenate([np.full(self.players, empty, by_set.dtype), spread])

    def subtrees(self, player: int, parts: int) -> list[tuple[int, int]]:
        """A player's sets as at most `parts` ranges of like size, none depending on another."""
        low, high = self.tree.first_set[player : player + 2].tolist()
        openings = np.append(low + np.flatnonzero(self.tree.parent[low:high] == player), high)
        nearest = np.abs(openings[:, None] - np.linspace(low, high, parts + 1)).argmin(axis=0)
        return list(itertools.pairwise(np.unique(openings[nearest]).tolist())) or [(low, high)]

    def uniform(self) -> Array:
        """A strategy: each sequence's probability within its set."""
        return self.by_sequence(1 / np.diff(self.tree.first), 1.0)

    @functools.cached_property
    def payoffs(self) -> Matrix:
        return self.matrix(self.leaf_payoffs)

    def matrix(self, weights: Array) -> Matrix:
        """Each leaf once for each player, with that player's column of `weights`."""
        rows, others, values = [], [], []
        for player in range(self.players):
            kept = np.flatnonzero(weights[:, player])
            sequences = self.leaf_sequences[kept]
            rows.append(sequences[:, player])
            rest = np.delete(sequences, player, axis=1)
            others.append(rest if self.players > 1 else np.zeros_like(sequences))
            values.append(weights[kept, player])
        row = np.concatenate(rows)
        order = np.argsort(row, kind="stable")
        start = starts(np.bincount(row, minlength=self.sequences)).astype(np.uint32)
        return Matrix(start, np.concatenate(others)[order], np.concatenate(values)[order])

    def row_sequences(self) -> Array:
        """The sequence behind each entry of this game's table."""
        return regrouped(self.tree.first.astype(np.int64), self.key_order)[1]

    def rows(self, strategy: Array, action_values: Array) -> Rows:
        first, sequences = regrouped(self.tree.first.astype(np.int64), self.key_order)
        text = self.keys.data.tobytes()
        bounds = zip(
            *(self.keys.start[self.key_order + end].tolist() for end in (0, 1)), strict=True
        )
        return Rows(
            player=self.set_player[self.key_order],
            keys=Texts.of_bytes([text[start:stop] for start, stop in bounds]),
            first=first,
            action=self.action[sequences],
            label=self.label[sequences],
            labels=self.labels,
            probability=strategy[sequences],
            value=action_values[sequences],
        )
