"""The model of a game with detailed claims, in which better side cards are a raise too.

A cell is a main claim with all its detailed ones. `values[class, cell]` stands for the top of the
cell. Lower in it, a taker's value moves towards that of the cell below, by the share of the cell's
hands that would still be a true raise. A hand that was named to its last card has its own value.

`solve` writes no such table. This plays and verifies those that users have stored.
"""

import functools

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur.hands import Draw, Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.stage import Stage
from rehydrate_solvers.tables.rows import Array

SMALL_RAISES = 6  # columns within the cell of the claim to top
SAMPLES_OF_A_CLASS = 4
SWEEPS = 2


class SideCardGuide(ModelGuide):
    """`in_full[hand]` is the taker's value when the claim is just that hand."""

    def __init__(
        self, hands: Hands, values: Array | None = None, in_full: Array | None = None
    ) -> None:
        super().__init__(hands, values)
        self.in_full = np.full(len(hands), -1.0) if in_full is None else in_full
        if self.in_full.shape != (len(hands),) or not np.all(np.abs(self.in_full) <= 1 + 1e-9):
            raise ValueError("its values do not fit its game")
        self._improves = np.zeros(len(hands))  # by hand: the best odds that a draw betters it
        self._cell_of_hand = self._cell[hands.highest_true]
        self._ends = np.append(self.grid[1:], len(hands.claims))
        _, dealt, odds = hands.draw(hands.opening, ())
        reach = np.bincount(hands.highest_true[dealt], odds, len(hands.claims)).cumsum()
        top = reach[self._ends - 1]
        whole = np.diff(top, prepend=0.0)[self._cell]
        self._share_above = (top[self._cell] - reach) / np.where(whole > 0, whole, 1)

    @property
    def arrays(self) -> dict[str, Array]:
        return super().arrays | {"model_in_full": self.in_full}

    def takers_values(
        self, situation: Situation, thrown: Cards, hands: Array, claims: Array
    ) -> Array:
        values = self._within_cells(hands, claims, self._share_above[claims])
        named = self.hands.highest_true[hands, None] == claims
        return np.where(named, self.in_full[hands, None], values)

    def column_values(self, situation: Situation, draw: Draw, first: Array) -> Array:
        columns, hands = self.columns(situation), draw.hands[first]
        last = np.append(columns[1:], len(self.hands.claims)) - 1
        shares = (self._share_above[columns] + self._share_above[last]) / 2
        values = self._within_cells(hands, columns, shares)
        own = np.searchsorted(columns, self.hands.highest_true[hands], "right") - 1
        sums = [np.add.reduceat(draw.odds * by, first) for by in (self.in_full[draw.hands], 1)]
        values[own >= 0, own[own >= 0]] = (sums[0] / sums[1])[own >= 0]
        return values

    def columns(self, situation: Situation) -> Array:
        return np.union1d(self._small_raises(situation), super().columns(situation))

    def groups(self, situation: Situation, hands: Array) -> Array:
        highest = self.hands.highest_true[hands]
        raises = np.searchsorted(self._small_raises(situation), highest, "right")
        groups: Array = self.class_of[hands] + raises
        return groups

    def solve(self, budget: Budget) -> None:
        """A cell's values lean on those of the cell below, so each sweep takes the last one's."""
        transitions = self._transitions(budget)
        self._sweep(budget, transitions, lambda cell: self.values[:, cell])
        self.in_full[:] = self.values[self.class_of, self._cell_of_hand]
        for _ in range(SWEEPS):
            steps = -np.diff(self.values, axis=1)
            self._sweep(budget, transitions, functools.partial(self._takers_in, steps))

    def _note_draw(self, hand: int, draw: Draw) -> None:
        self._improves[hand] = max(self._improves[hand], draw.odds @ (draw.hands > hand))

    def _small_raises(self, situation: Situation) -> Array:
        least = situation.claim + 1
        room = self._ends[self._cell[least]] - least
        raises: Array = least + np.unique(room * np.arange(SMALL_RAISES) ** 2 // SMALL_RAISES**2)
        return raises

    def _within_cells(self, hands: Array, claims: Array, shares: Array) -> Array:
        classes, cells = self.class_of[hands][:, None], self._cell[claims]
        top, below = self.values[classes, cells], self.values[classes, np.maximum(cells - 1, 0)]
        values: Array = top + shares * (below - top)
        # A hand of the claim's own cell tops it as it is, or is never better off than if named.
        row, column = np.nonzero(self._cell_of_hand[hands, None] == cells)
        own = hands[row]
        own_share = self._share_above[self.hands.highest_true[own]]
        nearness = np.minimum(shares[column] / np.maximum(own_share, 1e-9), 1) ** 0.5
        short = top[row, column] + nearness * (self.in_full[own] - top[row, column])
        tops = self.hands.highest_true[own] > claims[column]
        values[row, column] = np.where(tops, below[row, column], short)
        return values

    def _takers_in(self, steps: Array, cell: int) -> Array:
        """By class: the value of a take at an average claim of this cell."""
        self.values[:, cell - 1] = np.minimum(self.values[:, cell] + steps[:, cell - 1], 1)
        alike = np.flatnonzero(self._cell_of_hand == cell)
        takers: Array = self.values[:, cell].copy()
        if len(alike) > 1:
            self._value_in_full(alike)
            takers = self.values[:, cell - 1 : cell + 1].mean(axis=1)
            takers[self.class_of[alike[0]]] = self.in_full[alike].mean()
        else:
            self.in_full[alike] = takers[self.class_of[alike]]
        return takers

    def _value_in_full(self, alike: Array) -> None:
        """Solve the stages of a few hands of one cell. The others go by their odds to improve."""
        hands, odds = self.hands, self._improves
        ranked = alike[np.argsort(odds[alike], kind="stable")]
        samples = ranked[np.unique(np.linspace(0, len(alike) - 1, SAMPLES_OF_A_CLASS).astype(int))]
        found = self.in_full[samples]
        for place, hand in enumerate(samples.tolist()):
            if (claim := hands.highest_true[hand]) < hands.top_claim:
                found[place] = Stage(self, hands.fresh(hand, claim)).best.value
                self.in_full[alike] = np.interp(odds[alike], odds[samples], found)
