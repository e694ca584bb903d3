"""From the order in which a walk met things to the order of the sequence form."""

import numpy as np
import pyspiel

from rehydrate_solvers.sequence_form.form import SequenceForm, Tree
from rehydrate_solvers.sequence_form.walker import Met
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Array, Texts, regrouped, starts


def numbered(met: Met, game: pyspiel.Game) -> SequenceForm:
    players = game.num_players()
    first_set = starts(np.bincount(met.player, minlength=players))
    opening, depth = ancestry(met.first, met.parent)
    # Runs of sets of one size let the processor foresee the kernels' short loops.
    order = np.lexsort((np.diff(met.first), depth, opening, met.player))
    first, old_sequence = regrouped(met.first, order)
    old_sequence = np.concatenate([np.arange(players), old_sequence])
    renumbered = np.empty(len(old_sequence), np.uint32)
    renumbered[old_sequence] = np.arange(len(old_sequence))
    keys = [met.keys[index] for index in order.tolist()]
    key_order = [
        index
        for player in range(players)
        for index in sorted(range(*first_set[player : player + 2]), key=keys.__getitem__)
    ]
    return SequenceForm(
        Tree.of(first_set, first + players, renumbered[met.parent[order]]),
        *_merged_leaves(renumbered[met.leaf_sequences], met.leaf_chance, met.leaf_payoffs),
        key_kind=spiel.knowledge_key_kind(game),
        keys=Texts.of(keys),
        key_order=np.array(key_order, np.int32),
        action=met.action[old_sequence],
        label=met.label[old_sequence],
        labels=Texts.of(met.labels or [""]),
        offsets=spiel.offsets(game),
    )


def ancestry(first: Array, parent: Array) -> tuple[Array, Array]:
    """Each set's opening set, and its depth below that."""
    above = np.searchsorted(first, parent, "right") - 1
    above, depth = np.where(above < 0, np.arange(len(above)), above), (above >= 0).astype(np.int64)
    while np.any(above != above[above]):
        above, depth = above[above], depth + depth[above]
    return above, depth


def _merged_leaves(sequences: Array, chance: Array, payoffs: Array) -> tuple[Array, Array, Array]:
    columns = list(sequences.T)
    if len(columns) == 2:  # one sort in place of two
        columns = [columns[0].astype(np.int64) << 32 | columns[1]]
    order = np.lexsort(columns[::-1])
    is_new = np.any([np.diff(column[order]) != 0 for column in columns], axis=0)
    new = np.flatnonzero(np.append(True, is_new))
    chance, payoffs = (np.take(part, order, axis=0) for part in (chance, payoffs))
    sequences = np.take(sequences, order[new], axis=0)
    if len(new) == len(order):
        return sequences, chance, payoffs
    return sequences, np.add.reduceat(chance, new), np.add.reduceat(payoffs, new)
