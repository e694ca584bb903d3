"""Fitting a model to a player's moves.

Traits are added one at a time, each only if the moves show it beyond reasonable doubt (Rao's score
test). So a few games leave our own strategy as it is, and many can change it at single positions.
"""

import collections
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyspiel
import scipy.optimize
import scipy.sparse

from rehydrate_solvers.bots.model import METHOD, UNTILTED, Choice
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Result
from rehydrate_solvers.request import Request
from rehydrate_solvers.tables.rows import Array, Texts, starts
from rehydrate_solvers.tables.table import StrategyTable

SURE = 3.3  # standard errors; there are hundreds of traits to choose from
SPREADS = (0.3, 1.0)  # of the priors of the two weights on our own advice
TRAIT_SPREAD = 4.0
MOST_TRAITS, FEWEST_MOVES = 100, 2
HELD_OUT = 5  # one game in so many


class Seen(NamedTuple):
    game: int
    choice: Choice
    played: int  # the place of the move


def fitted_model(
    game: pyspiel.Game, seen: Sequence[Seen], values: list[float], budget: Budget
) -> StrategyTable:
    """The evidence is how well a model of the other games foresees the moves of every fifth."""
    games, fit = len({one.game for one in seen}), _Fit(seen, budget)
    evidence: dict[str, Any] = {"games": games, "moves": len(seen), "traits": fit.described()}
    held_out = [one for one in seen if one.game % HELD_OUT == HELD_OUT - 1]
    if held_out and len(held_out) < len(seen):
        rest = _Fit([one for one in seen if one.game % HELD_OUT != HELD_OUT - 1], budget)
        moves = _Moves(held_out, rest.traits)
        untilted = np.concatenate([UNTILTED, np.zeros(len(rest.traits))])
        evidence["foresight"] = {
            "moves": len(held_out),
            "model": moves.mean_probability(rest.weights),
            "ours": moves.mean_probability(untilted),
        }
    names = Texts.of(fit.traits)
    arrays = {"trait_text": names.data, "trait_start": names.start, "weights": fit.weights}
    result = Result(METHOD, METHOD, values, evidence=evidence)
    result.arrays.update({f"model.{name}": array for name, array in arrays.items()})
    return result.table(Request(game), finished=True)


class _Moves:
    """A row for each legal move of each choice. A column for each number, and for each trait."""

    def __init__(self, seen: Sequence[Seen], traits: list[str]) -> None:
        column = {trait: place for place, trait in enumerate(traits)}
        rows = [
            [column[t] for t in own if t in column] for one in seen for own in one.choice.traits
        ]
        places = np.array([place for row in rows for place in row], np.int64)
        has = scipy.sparse.csr_array(
            (np.ones(len(places)), places, starts(np.array(list(map(len, rows))))),
            shape=(len(rows), len(traits)),
        )
        numbers = scipy.sparse.csr_array(np.concatenate([one.choice.numbers for one in seen]))
        self.matrix = scipy.sparse.hstack([numbers, has], format="csc")
        self.first = starts(np.array([len(one.choice.advice) for one in seen]))
        self.played = self.first[:-1] + [one.played for one in seen]

    def odds(self, logits: Array) -> Array:
        first, sizes = self.first[:-1], np.diff(self.first)
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, first), sizes))
        return np.asarray(odds / np.repeat(np.add.reduceat(odds, first), sizes))

    def surprise(self, odds: Array) -> Array:
        surprise = -odds
        surprise[self.played] += 1
        return surprise

    def mean_probability(self, weights: Array) -> float:
        """The geometric mean, of the moves that were made."""
        return float(np.exp(np.log(self.odds(self.matrix @ weights)[self.played] + 1e-12).mean()))

    def shares(self, odds: Array) -> Any:
        """[choice, column]: the probability of a move with that trait."""
        by_choice = (odds, np.arange(len(odds)), self.first)
        return scipy.sparse.csr_array(by_choice) @ self.matrix


class _Fit:
    def __init__(self, seen: Sequence[Seen], budget: Budget) -> None:
        met = collections.Counter(t for one in seen for own in one.choice.traits for t in own)
        names = [trait for trait, moves in met.items() if moves >= FEWEST_MOVES]
        self.moves, fixed = _Moves(seen, names), len(UNTILTED)
        self.columns, self.weights = list(range(fixed)), np.array(UNTILTED)
        while True:
            budget.report("Fitting", detail=f"{len(self.columns) - fixed} traits")
            odds = self._maximise()
            shares, pull = self.moves.shares(odds), self.moves.surprise(odds) @ self.moves.matrix
            # Half a move more keeps one surprise from passing for a habit.
            spread = np.sqrt(np.maximum(shares.sum(axis=0) - (shares**2).sum(axis=0), 0) + 0.5)
            scores = np.round(abs(pull) / spread, 9)
            scores[self.columns] = 0
            if scores.max() < SURE or len(self.columns) == fixed + MOST_TRAITS:
                break
            self.columns.append(int(scores.argmax()))
            self.weights = np.append(self.weights, 0.0)
        self.traits = [names[column - fixed] for column in self.columns[fixed:]]

    def _maximise(self) -> Array:
        """The likeliest weights, under normal priors. Returns the odds that they give."""
        moves, matrix, traits = (
            self.moves,
            self.moves.matrix[:, self.columns],
            len(self.columns) - 2,
        )
        usual, spreads = (
            np.pad(UNTILTED, (0, traits)),
            np.array([*SPREADS, *[TRAIT_SPREAD] * traits]),
        )

        def loss(weights: Array) -> tuple[float, Array]:
            odds, off = moves.odds(matrix @ weights), (weights - usual) / spreads
            misfit = off @ off / 2 - np.log(odds[moves.played] + 1e-300).sum()
            return misfit, off / spreads - moves.surprise(odds) @ matrix

        self.weights = scipy.optimize.minimize(loss, self.weights, jac=True, method="L-BFGS-B").x
        return moves.odds(matrix @ self.weights)

    def described(self) -> list[dict[str, Any]]:
        """Each trait: the turns that offered it, and how often they and we would take it."""
        moves, fixed = self.moves, len(UNTILTED)
        ours = moves.shares(moves.odds(moves.matrix[:, :fixed] @ np.array(UNTILTED)))
        described = []
        for trait, column in zip(self.traits, self.columns[fixed:], strict=True):
            share = ours[:, [column]].toarray()[:, 0]
            offered = (share > 0) & (share < 1 - 1e-9)
            taken = moves.matrix[:, [column]].toarray()[moves.played[offered], 0]
            figures = {"turns": len(taken), "theirs": taken.mean(), "ours": share[offered].mean()}
            described.append({"trait": trait} | {k: np.array(v).item() for k, v in figures.items()})
        return described
