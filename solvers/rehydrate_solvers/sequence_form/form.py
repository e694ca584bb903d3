"""A game in sequence form: von Stengel (1996), "Efficient computation of behavior strategies"."""

import dataclasses
import functools
import itertools
from typing import NamedTuple

import numpy as np

from rehydrate_solvers.support.spiel import KeyKind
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
    before: Array  # by sequence: its set's parent

    @classmethod
    def of(cls, first_set: Array, first: Array, parent: Array) -> "Tree":
        before = np.concatenate([np.arange(len(first_set) - 1), np.repeat(parent, np.diff(first))])
        return cls(first_set, *(array.astype(np.uint32) for array in (first, parent, before)))


class Matrix(NamedTuple):
    """Sparse payoffs. Row s owns entries `start[s]:start[s + 1]`.

    A player's entries lie in the rows of the next player's sequences. An entry adds to the
    sequence `own` its `weight`, times the probability of its row and of each sequence in `rest`.
    A lone player's entries all lie in row 0.
    """

    start: Array
    own: Array
    rest: Array  # [entry, third and further players]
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
    offsets: tuple[float, ...] = (0.0, 0.0)  # by player: what `leaf_payoffs` leave out of returns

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

    @property
    def owner(self) -> Array:
        """By sequence: its player."""
        return np.append(
            np.arange(self.players), self.by_sequence(self.set_player, 0)[self.players :]
        )

    @property
    def table_bytes(self) -> int:
        """About the size of `rows`."""
        return 28 * self.sequences + 18 * self.sets + self.keys.data.nbytes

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

    @functools.cached_property
    def chance(self) -> Matrix:
        return self.matrix(np.broadcast_to(self.leaf_chance[:, None], self.leaf_payoffs.shape))

    def matrix(self, weights: Array) -> Matrix:
        """Each leaf once for each player, with that player's column of `weights`."""
        own, rows, rest, values = [], [], [], []
        for player in range(self.players):
            kept = np.flatnonzero(weights[:, player])
            sequences = np.take(self.leaf_sequences, kept, axis=0)
            others = [(player + step) % self.players for step in range(1, self.players)]
            own.append(sequences[:, player])
            rows.append(sequences[:, others[0]] if others else np.zeros(len(kept), np.uint32))
            rest.append(sequences[:, others[1:]])
            values.append(weights[kept, player])
        row = np.concatenate(rows)
        order = np.argsort(row, kind="stable")
        start = starts(np.bincount(row, minlength=self.sequences)).astype(np.uint32)
        parts = (np.take(np.concatenate(part), order, axis=0) for part in (own, rest, values))
        return Matrix(start, *parts)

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
