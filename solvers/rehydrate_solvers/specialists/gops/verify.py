"""Recomputing a table of Gops, each layer from the one below it."""

import itertools

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.gops.fit import Fit
from rehydrate_solvers.specialists.gops.induction import Backup, final_values
from rehydrate_solvers.specialists.gops.positions import Start, layers_from
from rehydrate_solvers.specialists.gops.solution import MOST_TO_SOLVE, Solution
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.verdict import AGREE_WITHIN, Verdict

QUICK_POSITIONS = 300_000  # of each layer
LARGEST = 1e6  # the kernel is not made for values that no game has


def verify_solution(stored: Solution, status: Status, budget: Budget, quick: bool) -> Verdict:
    """Layers that the table leaves out are solved again, unless the check is to be quick."""
    layers = layers_from(stored.start, MOST_TO_SOLVE)
    if not (layers and stored.values) or (status != "estimated" and not stored.is_finished):
        return Verdict(["It lacks the values that would prove it."])
    if any(not np.array_equal(x.ladders, layers[n].ladders) for n, x in stored.layers.items()):
        return Verdict(["Its hands are not those that play can reach."])
    if not all(-LARGEST < part.min() <= part.max() < LARGEST for part in stored.values.values()):
        return Verdict(["Some of its values are far beyond any return, or are no numbers."])
    verdict = Verdict()
    later: Array | None = final_values(layers[0])
    _compare(verdict, 0, final_values(layers[0]), stored.values.get(0))
    for below, layer in itertools.pairwise(layers[: max(stored.values) + 1]):
        cards, claimed = layer.cards, stored.values.get(layer.cards)
        stride = 1 + layer.size // QUICK_POSITIONS if quick else 1
        if later is None or (claimed is None and stride > 1):
            if claimed is not None:
                verdict.unchecked.append(f"The values of {cards} cards need a long solve.")
            later = claimed
            continue
        if stride > 1:
            verdict.unchecked.append(f"All but 1 in {stride} of the values of {cards} cards.")
        step = Backup(stored.start, layer, below, later)
        later = np.empty(layer.shape) if claimed is None else claimed
        for rows, block in step.blocks(np.arange(0, len(later), stride)):
            budget.report(f"Checking hands of {cards} cards", int(rows[-1]), len(later))
            if claimed is None:
                later[rows] = block
            elif not _compare(verdict, cards, block, claimed[rows]):
                return verdict
    if not stored.is_finished:
        verdict.unchecked.append("The solve is unfinished, and its value is an estimate.")
    elif verdict.ok:
        verdict.values = [stored.value, -stored.value]
        verdict.exploitability = None if verdict.unchecked else 0.0
    return verdict


def verify_fit(start: Start, fit: Fit) -> Verdict:
    if fit.ladders:
        layers = layers_from(start)
        if any(not np.array_equal(x, layers[cards].ladders) for cards, x in fit.ladders.items()):
            return Verdict(["Its hands are not those that play can reach."])
    return Verdict(unchecked=["Its values are fitted estimates, and were not recomputed."])


def _compare(verdict: Verdict, cards: int, true: Array, claimed: Array | None) -> bool:
    error = 0.0 if claimed is None else np.abs(true - claimed).max()
    if not error <= AGREE_WITHIN:
        verdict.faults.append(f"A value with {cards} cards in hand is wrong by {error:.3g}.")
    return verdict.ok
