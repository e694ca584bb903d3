"""Running the compiled walk from each start of a game, with progress and Ctrl-C."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rehydrate_games.liar import LiarSettings
from rehydrate_solvers.specialists.liar import kernel
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.folding import roots
from rehydrate_solvers.specialists.liar.kernel import Play, Task
from rehydrate_solvers.specialists.liar.public import subjects
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.liar.symmetry import symmetries
from rehydrate_solvers.tables.rows import Array

NODES_AT_ONCE, NOTES_AT_ONCE = 500_000, 100_000


class Notes(NamedTuple):
    """Information sets, each by its least position."""

    key: Array
    action: Array  # that the seat makes there
    face_up: Array
    history: Array  # [note, move], filled up with -1
    hand: Array
    other: Array  # a hand that the other player may hold
    weight: Array  # the share of games that come to this set or one like it


class Walked(NamedTuple):
    value: float  # the seat's return
    notes: Notes
    tally: Array  # by kind of decision


def pure_play(keys: Array, actions: Array) -> Play:
    """The advice, but for one move at each of these sets."""
    order, size = np.argsort(keys), len(keys)
    return Play(
        keys[order], np.arange(size + 1), actions[order].astype(np.int64), np.ones(size), 0.0, 0.0
    )


ADVICE = pure_play(np.zeros(0, np.int64), np.zeros(0, np.int64))


class Walker:
    def __init__(self, settings: LiarSettings, strategy: Strategy) -> None:
        self.settings, self._roots = settings, list(roots(settings))
        self._group = symmetries(settings.suits, settings.ranks)
        cards, order = len(settings.deck), np.argsort(strategy.keys)
        bits = np.arange(1 << cards)[:, None] >> np.arange(cards) & 1
        images = np.array([[each[1 << card] for card in range(cards)] for each in self._group])
        self._board = kernel.Board(
            settings.lies,
            settings.challenge == "any",
            np.array(subjects(settings.suits, settings.ranks)),
            images @ bits.T,
            np.array([each.actions for each in self._group]),
            strategy.keys[order].astype(np.int64),
            strategy.first[order].astype(np.int64),
            strategy.probability.astype(np.float64),
            strategy.value.astype(np.float64),
        )

    def compile(self) -> None:
        kernel.advance(self._board, ADVICE, ADVICE, Task(0), self._stack(*self._roots[0]), 0)

    def walk(self, own: Play, other: Play, task: Task, on_step: Callable[[float], None]) -> Walked:
        """`on_step` is told what share of the walk is done, and may raise to end it."""
        value, tally, found = 0.0, np.zeros((len(kernel.KINDS), 3)), []
        for done, (root, chance) in enumerate(self._roots):
            stack, is_over = self._stack(root, chance), False
            while not is_over:
                on_step((done + _share_done(stack)) / len(self._roots))
                is_over = kernel.advance(self._board, own, other, task, stack, NODES_AT_ONCE)
                found.append(_taken_notes(stack, root.path - 1, task))
            value, tally = value + chance * stack.value[1].sum(), tally + stack.tally
        return Walked(float(value), Notes(*map(np.concatenate, zip(*found, strict=True))), tally)

    def _stack(self, root: PublicNode, chance: float) -> kernel.Stack:
        hands, actions = sorted(root.others), self._board.action_image.shape[1]
        depths, masks = self.settings.limits.moves + 2, 1 << len(self.settings.deck)
        by_hand, by_move = (depths, masks), (depths, len(hands), actions)
        stack = kernel.Stack(
            at=np.array([1, 0]),
            node=np.zeros((depths, kernel.MOVE + 1), np.int64),
            alike=np.full(depths, chance),
            frames=np.zeros((depths, len(root.frames)), np.int64),
            hands=np.tile(hands, (depths, 1)),
            **{name: np.zeros(by_hand, np.int64) for name in ("lies", "kept", "going", "choice")},
            **{name: np.ones(by_hand) for name in ("credit", "reach")},
            **{name: np.zeros(by_hand) for name in ("value", "best", "stake")},
            in_tree=np.ones(by_hand, np.int64),
            **{name: np.zeros(by_move) for name in ("table", "odds")},
            **{name: np.zeros(actions, np.int64) for name in ("moves", "classes")},
            **{name: np.zeros(actions) for name in ("values", "advice")},
            belief=np.zeros(masks),
            tally=np.zeros((len(kernel.KINDS), 3)),
            notes=np.empty((NOTES_AT_ONCE, kernel.OTHER + 1), np.int64),
            note_weight=np.empty(NOTES_AT_ONCE),
            note_history=np.empty((NOTES_AT_ONCE, depths), np.int8),
        )
        places = {id(each): place for place, each in enumerate(self._group)}
        stack.frames[1] = [places[id(each)] for each in root.frames]
        stack.node[:2, kernel.HANDS] = len(hands)
        stack.node[1, [kernel.UNSEEN, kernel.QUIET, kernel.TO_DO]] = (
            root.public.unseen,
            root.is_quiet,
            -1,
        )
        stack.node[1, [kernel.PATH, kernel.HISTORY]] = root.path
        stack.node[1, [kernel.FIXERS, kernel.FRAMES]] = len(root.frames)
        return stack


def _taken_notes(stack: kernel.Stack, face_up: int, task: Task) -> Notes:
    """Only a survey needs more than the keys and the actions."""
    size, stack.at[kernel.NOTES] = stack.at[kernel.NOTES], 0
    more = size * task.surveys
    notes = Notes(
        stack.notes[:size, kernel.KEY],
        stack.notes[:size, kernel.ACTION],
        np.full(more, face_up),
        stack.note_history[:more],
        stack.notes[:more, kernel.HAND],
        stack.notes[:more, kernel.OTHER],
        stack.note_weight[:more],
    )
    return Notes(*(part.copy() for part in notes))


def _share_done(stack: kernel.Stack) -> float:
    """Counts each move at a node as the same amount of work."""
    done, share = 0.0, 1.0
    for to_do, moves in stack.node[
        1 : stack.at[kernel.DEPTH], [kernel.TO_DO, kernel.BRANCHES]
    ].tolist():
        share /= moves
        done += share * (moves - 1 - to_do.bit_count())
    return done
