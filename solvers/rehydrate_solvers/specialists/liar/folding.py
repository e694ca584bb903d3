"""The folded and cut game in sequence form.

A sequence stands for a class of like moves, and its probability is spread evenly over them.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rehydrate_games.liar import LiarSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form.form import SequenceForm, Tree
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.public import TURN, ends_game, hand_after
from rehydrate_solvers.specialists.liar.symmetry import subsets, symmetries, unlike
from rehydrate_solvers.tables.rows import Array, Texts, regrouped, starts

# For each hand: its last sequence, and the share of that sequence which leads here.
Lines = dict[int, tuple[int, float]]


class Folded(NamedTuple):
    form: SequenceForm
    keys: Array  # by set

    def arrays(self, strategy: Array, values: Array) -> dict[str, Array]:
        """A table's arrays, which leave out the two empty sequences."""
        return {
            "set_key": self.keys,
            "set_first": self.form.tree.first.astype(np.int32) - 2,
            "class_probability": strategy[2:],
            "class_value": values[2:].astype(np.float32),
        }


def roots(
    settings: LiarSettings, kind: type[PublicNode] = PublicNode
) -> Iterator[tuple[PublicNode, float]]:
    """One start for each class of face-up cards, with the chance of one deal times their number."""
    cards, each = len(settings.deck), settings.cards_each
    choices = subsets((1 << cards) - 1, cards - 2 * each - 1)
    deals = len(choices) * math.comb(2 * each + 1, each) * (each + 1)
    for face_up, alike in unlike(choices, symmetries(settings.suits, settings.ranks)):
        yield kind.root(settings, face_up), alike / deals


def unlike_moves(node: PublicNode) -> Counter[int]:
    """The least of each class of the node's kept moves, with the size of its class."""
    moves = {action for moves in node.kept.values() for action in moves}
    if node.public.step != TURN:
        return Counter(sorted(moves))
    return Counter(node.least_like(action, node.frames) for action in sorted(moves))


def fold(settings: LiarSettings, budget: Budget, kind: type[PublicNode] = PublicNode) -> Folded:
    """A subclass of PublicNode may keep fewer moves."""
    walk = _Walk(budget)
    for root, chance in roots(settings, kind):
        first, second = (dict.fromkeys(root.others, (player, 1.0)) for player in (0, 1))
        walk.visit(root, first, second, chance)
    return walk.folded()


class _Walk:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.first: dict[int, int] = {}  # by key
        self.sets: list[tuple[int, int, int]] = []  # player, parent sequence, classes
        self.sequences = 2
        self.leaves: list[tuple[int, int, float]] = []  # two sequences, player 0's weighted return

    def visit(self, node: PublicNode, own: Lines, others: Lines, weight: float) -> None:
        public, lines = node.public, self._lines_by_move(node, own)
        for action, alike in unlike_moves(node).items():
            if not ends_game(action):
                moved = {hand_after(hand, action): line for hand, line in lines[action].items()}
                self.visit(node.child(action), others, moved, weight * alike)
                continue
            for hand, (sequence, share) in lines[action].items():
                for other in public.other_hands(hand):
                    if other in node.others:
                        reply, other_share = others[other]
                        won = weight * alike * share * other_share
                        won = won if public.wins(action, hand, other) else -won
                        leaf = (reply, sequence, -won) if public.mover else (sequence, reply, won)
                        self.leaves.append(leaf)

    def _lines_by_move(self, node: PublicNode, own: Lines) -> dict[int, Lines]:
        lines: dict[int, Lines] = {}
        for hand, moves in node.kept.items():
            parent, share = own[hand]
            if len(moves) == 1:
                lines.setdefault(moves[0], {})[hand] = own[hand]
                continue
            key, classes = node.choice(hand)
            if key not in self.first:
                self._add_set(key, node.public.mover, parent, max(classes)[0] + 1)
            for action, (place, size) in zip(moves, classes, strict=True):
                lines.setdefault(action, {})[hand] = (self.first[key] + place, share / size)
        return lines

    def _add_set(self, key: int, player: int, parent: int, classes: int) -> None:
        self.first[key] = self.sequences
        self.sets.append((player, parent, classes))
        self.sequences += classes
        if len(self.sets) % 2000 == 0:
            self.budget.report("Folding the tree", detail=f"{len(self.sets):,} information sets")
            self.budget.stop_if_interrupted()

    def folded(self) -> Folded:
        """Renumber the sets by player, and sum the leaves that share both sequences."""
        player, parent, classes = np.array(self.sets, np.int64).reshape(-1, 3).T
        order = np.argsort(player, kind="stable")
        first, old = regrouped(starts(classes), order)
        number = np.arange(self.sequences)
        number[old + 2] = np.arange(2, self.sequences)
        first_set = starts(np.bincount(player, minlength=2))
        tree = Tree.of(first_set, first + 2, number[parent[order]])

        leaves = np.array(self.leaves)
        ends = number[leaves[:, :2].astype(np.int64)]
        pairs, leaf = np.unique(ends[:, 0] * self.sequences + ends[:, 1], return_inverse=True)
        chance, payoff = (np.bincount(leaf, part) for part in (abs(leaves[:, 2]), leaves[:, 2]))
        payoff[abs(payoff) < 1e-12 * chance] = 0  # wins and losses that cancel
        nothing, no_text = np.zeros(0, np.int64), Texts.of([])
        form = SequenceForm(
            tree=tree,
            leaf_sequences=np.stack(np.divmod(pairs, self.sequences), axis=1).astype(np.uint32),
            leaf_chance=chance,
            leaf_payoffs=np.stack([payoff, -payoff], axis=1),
            key_kind="information_state",
            keys=no_text,
            key_order=nothing,
            action=nothing,
            label=nothing,
            labels=no_text,
        )
        return Folded(form, np.array(list(self.first), np.int64)[order])
