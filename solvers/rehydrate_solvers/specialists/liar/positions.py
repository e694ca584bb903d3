"""Answering for a position of the real game, by the least position that is like it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rehydrate_games.liar import FIRST_CARD_ACTION, LiarSettings
from rehydrate_solvers.specialists.liar.cuts import ACTION_BASE, HAND_BASE, KEY_MODULUS, PublicNode
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.liar.symmetry import Symmetry, symmetries
from rehydrate_solvers.tables.rows import Array

MOST_REMEMBERED = 60_000  # answers, which hold their nodes too
RESPONSE = "response_key"  # the array that marks a table as a response to some bot
RESPONSE_ARRAYS = (RESPONSE, "response_action")


class Position(NamedTuple):
    """What the mover knows, with cards as bit masks."""

    face_up: int  # from the start
    actions: tuple[int, ...]
    hand: int

    @classmethod
    def at(cls, node: PublicNode, hand: int) -> "Position":
        actions: tuple[int, ...] = ()
        while node.before is not None:
            node, actions = node.before, (node.last, *actions)
        return cls((1 << len(node.public.settings.deck)) - 1 - node.public.unseen, actions, hand)

    def least(self, settings: LiarSettings) -> tuple["Position", list[Symmetry]]:
        """The least position like this one, and the symmetries that turn this one into it."""
        face_up, frames = _least_image(self.face_up, symmetries(settings.suits, settings.ranks))
        actions = list(self.actions)
        for at, action in enumerate(actions):
            if action >= FIRST_CARD_ACTION:
                actions[at] = least = min([frame.actions[action] for frame in frames])
                frames = [frame for frame in frames if frame.actions[action] == least]
        hand, frames = _least_image(self.hand, frames)
        return Position(face_up, tuple(actions), hand), frames

    @property
    def key(self) -> int:
        path = self.face_up + 1
        for action in self.actions:
            path = path * ACTION_BASE + action
        return (path * HAND_BASE + self.hand) % KEY_MODULUS


class Advised(NamedTuple):
    odds: dict[int, float]  # by action
    values: dict[int, float]
    is_covered: bool  # by the table's proof


class Advice:
    """A strategy's advice at least positions. It remembers, as a match asks again and again."""

    def __init__(self, settings: LiarSettings, strategy: Strategy) -> None:
        self.settings, self.strategy = settings, strategy
        self._roots: dict[int, PublicNode] = {}
        self._known: dict[Position, Advised] = {}

    def at(self, position: Position) -> Advised:
        if (advised := self._known.get(position)) is None:
            if len(self._known) >= MOST_REMEMBERED:
                self._roots, self._known = {}, {}
            node, strategy, hand = self.node(position), self.strategy, position.hand
            advised = self._known[position] = Advised(
                dict(strategy.odds(node, hand)),
                strategy.values(node, hand),
                strategy.covers(node, hand),
            )
        return advised

    def node(self, position: Position) -> PublicNode:
        if (node := self._roots.get(position.face_up)) is None:
            node = self._roots[position.face_up] = PublicNode.root(self.settings, position.face_up)
        for action in position.actions:
            node = node.next(action)
        return node


class Replies:
    """Where a response leaves the advice: its move at each of some least positions."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.keys, self.actions = (arrays[name] for name in RESPONSE_ARRAYS)
        if not (
            self.keys.dtype == np.int64
            and self.actions.dtype == np.uint8
            and self.keys.shape == self.actions.shape == (self.keys.size,)
            and np.all(self.keys[1:] > self.keys[:-1])
        ):
            raise ValueError("its response's arrays do not fit each other")

    def odds(self, least: Position, frames: list[Symmetry]) -> dict[int, float]:
        """By action, at the position that `frames` turn into `least`. Empty if it has no reply."""
        place = int(self.keys.searchsorted(key := least.key))
        if key not in self.keys[place : place + 1] or self.actions[place] not in frames[0].actions:
            return {}
        moves = Counter(frame.actions.index(self.actions[place]) for frame in frames)
        return {action: like / len(frames) for action, like in moves.items()}


def _least_image(cards: int, frames: list[Symmetry]) -> tuple[int, list[Symmetry]]:
    least = min([frame[cards] for frame in frames]) if cards else 0
    return least, [frame for frame in frames if frame[cards] == least] if cards else frames
