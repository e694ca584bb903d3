"""Values for a deck that is too large to solve, from a smaller game that resembles it.

The model knows a hand only by its main claim, and forgets the cards that were thrown. Its holder
throws the least useful cards, and makes no claim in more detail than a main one.
"""

import bisect
import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur import kernel
from rehydrate_solvers.specialists.poker_menteur.hands import Draw, Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.stage import Guide
from rehydrate_solvers.tables.rows import Array

THROWS_OF_A_SIZE = 2


class _Redraw(NamedTuple):
    """A class's programme for one number of cards thrown, as far as it has been solved."""

    programme: kernel.Programme
    reached: Array  # classes
    place: dict[int, int]  # of each useful claim


class ModelGuide(Guide):
    """`values[class, i]` is the taker's value at claim `grid[i]`."""

    def __init__(self, hands: Hands, values: Array | None = None) -> None:
        self.hands = hands
        main = dataclasses.replace(hands.settings, claims="main").all_claims
        _, self._lowest, self.class_of = np.unique(
            hands.highest_among(main), return_index=True, return_inverse=True
        )
        named = main if hands.settings.claims == "detailed" else hands.claims
        self.grid = np.array([bisect.bisect_left(hands.claims, claim) for claim in named])
        self._cell = np.searchsorted(self.grid, np.arange(len(hands.claims)), "right") - 1
        shape = (len(self._lowest), len(self.grid))
        self.values = np.full(shape, -1.0) if values is None else values
        if self.values.shape != shape or not np.all(np.abs(self.values) <= 1 + 1e-9):
            raise ValueError("its values do not fit its game")

    def takers_values(
        self, situation: Situation, thrown: Cards, hands: Array, claims: Array
    ) -> Array:
        values: Array = self.values[self.class_of[hands][:, None], self._cell[claims]]
        return values

    def columns(self, situation: Situation) -> Array:
        return np.union1d([situation.claim + 1], self.grid[self.grid > situation.claim])

    def menu(self, situation: Situation, draws: list[Draw]) -> list[Draw]:
        """The throws that most often top the claim, and then reach highest."""

        def promise(draw: Draw) -> tuple[float, float]:
            highest = self.hands.highest_true[draw.hands]
            tops = draw.odds @ (highest > situation.claim)
            return -round(float(tops), 9), -round(float(draw.odds @ self.class_of[draw.hands]), 9)

        return sorted(draws, key=promise)[:THROWS_OF_A_SIZE]

    def groups(self, situation: Situation, hands: Array) -> Array:
        groups: Array = 2 * self.class_of[hands] + (
            self.hands.highest_true[hands] > situation.claim
        )
        return groups

    def listed(self) -> Iterator[tuple[Situation, float]]:
        """Each class by its lowest hand."""
        for hand, values in zip(self._lowest.tolist(), self.values.tolist(), strict=True):
            situation = self.hands.fresh(hand, 0)
            for claim, value in zip(self.grid[:-1].tolist(), values, strict=False):
                yield situation._replace(claim=claim), value

    @property
    def arrays(self) -> dict[str, Array]:
        """What a table stores."""
        return {"model_values": self.values}

    def solve(self, budget: Budget) -> None:
        """Raises Stopped if the budget runs out."""
        self._sweep(budget, self._transitions(budget), lambda claim: self.values[:, claim])

    def _sweep(self, budget: Budget, transitions: Array, takers: Callable[[int], Array]) -> None:
        """Fill `values` from the highest claim down. `takers` values a take at each, by class."""
        values, every_hand = self.values, np.arange(len(self.hands))
        # With `contains`, a class is granted only the claims that hold for all of its hands.
        truth = np.minimum.reduceat(self.hands.truth(every_hand, self.grid), self._lowest)
        redraws = [[_redraw(odds, truth) for odds in by_count] for by_count in transitions]
        plans: dict[int, Array] = {}
        challenge = np.empty(len(self.grid))
        for claim in range(len(self.grid) - 1, 0, -1):
            budget.report("Solving the model", len(self.grid) - claim, len(self.grid))
            budget.spend(0)
            taken = -takers(claim)
            best = np.maximum(values[:, claim], np.minimum(truth[:, claim], taken))
            for number, by_count in enumerate(redraws):
                for programme, reached, place in by_count:
                    if claim in place:
                        if place[claim]:
                            programme.taken[place[claim]] = taken[reached]
                        plan = plans.setdefault(
                            len(reached), np.empty((len(self.grid), len(reached)))
                        )
                        value, _ = kernel.solve(programme, place[claim] + 1, plan, challenge)
                        best[number] = max(best[number], value)
            values[:, claim - 1] = best

    def _transitions(self, budget: Budget) -> Array:
        """[class, cards thrown - 1, class]: the odds of a draw, averaged over a class's hands."""
        hands, classes = self.hands, len(self._lowest)
        dealt = hands.draw(hands.opening, ())
        odds = np.zeros((classes, hands.fresh(0, 0).most, classes))
        for hand, often in zip(dealt.hands.tolist(), dealt.odds, strict=True):
            budget.report("Working out the draws", hand, len(hands))
            budget.spend(0)
            for count, draw in enumerate(self._plain_draws(hand)):
                reached = np.bincount(self.class_of[draw.hands], draw.odds, classes)
                odds[self.class_of[hand], count] += often * reached
                self._note_draw(hand, draw)
        odds /= odds.sum(axis=2, keepdims=True)
        return odds

    def _note_draw(self, hand: int, draw: Draw) -> None:
        """A subclass can learn more from each draw here. They are slow to work out twice."""

    def _plain_draws(self, hand: int) -> list[Draw]:
        """After throwing the least useful card, the two least useful, and so on."""
        situation = self.hands.fresh(hand, 0)
        alike = Counter(card.rank for card in situation.hand)
        cards = sorted(situation.hand, key=lambda card: (alike[card.rank], card.rank))
        return [self.hands.draw(situation, tuple(cards[: n + 1])) for n in range(situation.most)]


def _redraw(odds: Array, truth: Array) -> _Redraw:
    reached = np.flatnonzero(odds)
    highest_first = np.ascontiguousarray(truth[reached].T[::-1])
    useful = kernel.useful_claims(highest_first)
    true, throw = highest_first[useful], np.zeros(len(reached), np.int64)
    programme = kernel.new_programme(odds[reached], throw, true, true.copy())
    claims = (len(highest_first) - 1 - useful).tolist()
    return _Redraw(programme, reached, {claim: place for place, claim in enumerate(claims)})
