"""A folded table read as a strategy for the real game."""

import functools
import math

import numpy as np

from rehydrate_solvers.specialists.liar.cuts import PublicNode, plain_moves
from rehydrate_solvers.specialists.liar.public import ends_game, hand_after
from rehydrate_solvers.tables.rows import Array

TREMBLE = 1e-9  # so that a belief exists after a move that the table never makes


class Strategy:
    """Set i has the key `set_key[i]` and owns entries `set_first[i]:set_first[i + 1]`."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        names = ("set_key", "set_first", "class_probability", "class_value")
        self.keys, self.first, self.probability, self.value = (arrays[name] for name in names)
        if not (
            [arrays[name].dtype.kind for name in names] == list("iiff")
            and self.first.shape == (self.keys.size + 1,)
            and self.probability.shape == self.value.shape == (self.first[-1],)
            and self.first[0] == 0
            and np.all(np.diff(self.first) > 0)
        ):
            raise ValueError("its arrays do not fit each other")

    @functools.cached_property
    def _first_by_key(self) -> dict[int, int]:
        return dict(zip(self.keys.tolist(), self.first.tolist(), strict=False))

    def odds(self, node: PublicNode, hand: int) -> list[tuple[int, float]]:
        """The moves that the mover may make with this hand, with their probabilities."""
        moves = node.kept.get(hand)
        if moves is None or len(moves) == 1:
            moves = moves or plain_moves(node.public, hand)
            return [(action, 1 / len(moves)) for action in moves]
        key, classes = node.choice(hand)
        first, probability = self._first_by_key[key], self.probability.item
        return [
            (action, probability(first + place) / size)
            for action, (place, size) in zip(moves, classes, strict=True)
        ]

    def stored_values(self, node: PublicNode, hand: int) -> dict[int, float]:
        if len(moves := node.kept.get(hand, ())) <= 1:
            return {}
        key, classes = node.choice(hand)
        values = [self.value.item(self._first_by_key[key] + place) for place, _ in classes]
        return dict(zip(moves, values, strict=True))

    def values(self, nodes: list[PublicNode], actions: list[int], hand: int) -> list[float]:
        """Each legal move's value to the mover at `nodes[-1]`, which `actions` led to."""
        node, stored = nodes[-1], self.stored_values(nodes[-1], hand)
        others = [other for other in node.public.other_hands(hand) if node.public.could_hold(other)]
        belief = {other: self._reach(nodes, actions, other) for other in others}
        total = sum(belief.values())
        return [
            stored[action]
            if action in stored
            else sum(p * self._value(node, action, hand, o) for o, p in belief.items()) / total
            for action in node.public.moves(hand)
        ]

    def _reach(self, nodes: list[PublicNode], actions: list[int], hand: int) -> float:
        """How likely the player who is not to move was to play so, if they hold this hand now."""
        reach = 1.0
        for node, action in zip(nodes[-2::-2], actions[::-2], strict=False):
            hand += node.public.unseen - node.public.after(action).unseen
            reach *= dict(self.odds(node, hand)).get(action, 0.0) + TREMBLE
        return reach

    def _value(self, node: PublicNode, action: int, hand: int, other: int) -> float:
        """The mover's return after this move, if both then follow the table."""
        if ends_game(action):
            return 1.0 if node.public.wins(action, hand, other) else -1.0
        child, hand = node.child(action), hand_after(hand, action)
        replies = self.odds(child, other)
        return -math.fsum(p * self._value(child, a, other, hand) for a, p in replies if p)
