"""Obstacle Race for two: work back from the last card, through every position that can follow."""

import collections
import math

import numpy as np

from rehydrate_games.obstacle_race import (
    RANKS,
    STEPS,
    ObstacleRace,
    ObstacleRaceSettings,
    points_for,
)
from rehydrate_games.parts import Cards
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.compiled import CompiledSearch, Ints
from rehydrate_solvers.search.margin import MarginSearch
from rehydrate_solvers.specialists.obstacle_race import kernel
from rehydrate_solvers.specialists.obstacle_race.kernel import ROW, ZERO, Bytes

# The layers of the next few moves and the last few are small, and are kept to answer from.
LARGEST_KEPT_LAYER = 10_000  # rows
SWEEPS_KEPT = 4

DISTINCT_RANKS = sorted(set(RANKS))
RANK_PLAYED = [DISTINCT_RANKS.index(rank) for rank in RANKS]
PROVES_ANY_DEAL = True


def search(game: CardGame) -> "ObstacleRaceSearch | None":
    assert isinstance(game.settings, ObstacleRaceSettings)
    return ObstacleRaceSearch(game.settings) if game.settings.players == 2 else None


class Remainders:
    """All that can be left of one hand, ignoring suits. Those of each size are numbered from 0."""

    def __init__(self, hand: Cards) -> None:
        self._most = _rank_counts(hand)
        counts = np.indices(tuple(self._most + 1)).reshape(len(self._most), -1).T
        self._strides = np.array([math.prod(self._most[r + 1 :] + 1) for r in range(len(counts.T))])
        sizes = counts.sum(axis=1)
        by_size = [np.flatnonzero(sizes == size) for size in range(len(hand) + 1)]
        self._numbers = np.zeros(len(counts), np.int64)
        for codes in by_size:
            self._numbers[codes] = range(len(codes))
        holds = counts[:, RANK_PLAYED] > 0
        smaller = np.arange(len(counts))[:, None] - holds * self._strides[RANK_PLAYED]
        after = np.where(holds, self._numbers[smaller], kernel.NOT_HELD)
        # By size, number and action: the number of what is left.
        self.after: list[Ints] = [np.ascontiguousarray(after[codes]) for codes in by_size]

    def count(self, size: int) -> int:
        return len(self.after[size])

    def unchanged(self, size: int) -> Ints:
        """Like `after[size]`, for the player who is not moving."""
        return (
            np.arange(self.count(size), dtype=np.int64).repeat(len(RANKS)).reshape(-1, len(RANKS))
        )

    def number(self, hand: Cards) -> int | None:
        counts = _rank_counts(hand)
        return int(self._numbers[counts @ self._strides]) if all(counts <= self._most) else None


class Sweep:
    """The layers that follow from two hands. A layer is named by the cards left in both."""

    def __init__(self, hands: tuple[Cards, ...]) -> None:
        self.first, self.second = map(Remainders, hands)
        self.kept: dict[int, Bytes] = {}

    def shape(self, cards: int) -> tuple[int, int]:
        return self.first.count(cards // 2), self.second.count(cards - cards // 2)

    def children(self, cards: int) -> tuple[Ints, Ints]:
        """The kernel's `first` and `second`. Player 0 is to move if the hands are equally long."""
        size = cards // 2
        if cards % 2:
            first, second = self.first.unchanged(size), self.second.after[size + 1]
        else:
            first, second = self.first.after[size], self.second.unchanged(size)
        width = self.shape(cards - 1)[1]
        return np.where(first == kernel.NOT_HELD, first, first * width), second

    def margin_to_come(self, position: ObstacleRace) -> int | None:
        """For the player to move. None if the position is not in a layer that was kept."""
        cards = sum(map(len, position.hands))
        a, b = self.first.number(position.hands[0]), self.second.number(position.hands[1])
        if cards not in self.kept or a is None or b is None:
            return None
        row = 1 + a * self.shape(cards)[1] + b
        return int(self.kept[cards][row * ROW + ZERO + position.total])


class ObstacleRaceSearch(MarginSearch, CompiledSearch):
    """`positions` counts pairs of hands, each of which is valued at every total."""

    name = "Obstacle Race backward induction"

    def __init__(self, settings: ObstacleRaceSettings) -> None:
        super().__init__()
        self.only_the_win_counts = settings.returns == "win"
        totals = range(-ZERO, ROW - ZERO)
        points = [
            [points_for(t, step) if settings.allows(t, step) else kernel.BARRED for t in totals]
            for step in STEPS
        ]
        self._moves = (np.array(STEPS, np.int64), np.array(points, np.int8))
        self._sweeps = collections.deque[Sweep](maxlen=SWEEPS_KEPT)

    def margin(self, position: ObstacleRace, budget: Budget) -> int:
        margins = [self.margin_after(position, a, budget) for a in position.legal_actions()]
        return (min if position.player else max)(margins, default=_margin_so_far(position))

    def margin_after(self, position: ObstacleRace, action: int, budget: Budget) -> int:
        child = position.child(action)
        while True:
            for sweep in reversed(self._sweeps):
                if (to_come := sweep.margin_to_come(child)) is not None:
                    return _margin_so_far(child) + (-to_come if child.player else to_come)
            # From the parent, so that one sweep values every move.
            self._sweeps.append(self._sweep(position.hands, budget))

    def _sweep(self, hands: tuple[Cards, ...], budget: Budget) -> Sweep:
        sweep = Sweep(hands)
        rows = [math.prod(sweep.shape(cards)) for cards in range(sum(map(len, hands)))]
        layer, later = np.zeros((2, (max(rows) + 2) * ROW), np.int8)
        for cards, count in enumerate(rows):
            if cards:  # with none left, there is nothing to gain
                budget.spend(0)
                layer, later = later, layer
                self._fill(layer, later, sweep.children(cards), budget)
            if count <= LARGEST_KEPT_LAYER:
                sweep.kept[cards] = layer[: (count + 1) * ROW].copy()
        return sweep

    def _fill(
        self, layer: Bytes, later: Bytes, children: tuple[Ints, Ints], budget: Budget
    ) -> None:
        filled = np.zeros(1, np.int64)
        arguments = (layer, later, *children, *self._moves, filled)
        self.run(kernel.fill_layer, arguments, lambda: int(filled[0]), kernel.UNFINISHED, budget)


def _rank_counts(hand: Cards) -> Ints:
    ranks = [card.rank for card in hand]
    return np.array([ranks.count(rank) for rank in DISTINCT_RANKS], np.int64)


def _margin_so_far(position: ObstacleRace) -> int:
    return position.scores[0] - position.scores[1]
