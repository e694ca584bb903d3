"""One stage of the two-player game: throw, draw, claim and verdict, solved from later values."""

import functools
import math
from typing import NamedTuple, Protocol

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.specialists.poker_menteur import kernel
from rehydrate_solvers.specialists.poker_menteur.hands import Draw, Hands, Situation
from rehydrate_solvers.tables.rows import Array


class Holder(Protocol):
    """How someone throws and claims in one stage."""

    @property
    def throws(self) -> dict[Cards, float]:
        """All of one size."""

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        """[hand, claim]: how often each hand makes each of these claims."""


class Play(Holder, Protocol):
    """How someone plays both sides of one stage."""

    situation: Situation

    def challenge(self, count: int) -> Array:
        """By claim: how often it is challenged after `count` cards were thrown."""


class Advice(Holder, Protocol):
    """Both sides of one stage, with each move's value over the round. NaN is not known."""

    def throw_value(self, thrown: Cards) -> float: ...

    def claim_values(self, thrown: Cards, hand: int) -> Array:
        """By claim."""

    def verdict(self, count: int, claim: int) -> tuple[float, list[float]]:
        """The odds of a challenge, and the values of a challenge and of a take."""


class Guide:
    """What a stage is solved from. As it stands here, it merges and leaves out nothing."""

    hands: Hands

    def takers_values(
        self, situation: Situation, thrown: Cards, hands: Array, claims: Array
    ) -> Array:
        """[hand, claim]: the value of the round to a player who takes that hand at that claim."""
        raise NotImplementedError

    def stage(self, situation: Situation) -> "Stage":
        return Stage(self, situation)

    def columns(self, situation: Situation) -> Array:
        """The claims to choose from, rising. Each stands for those up to the next."""
        return np.arange(situation.claim + 1, len(self.hands.claims))

    def column_values(self, situation: Situation, draw: Draw, first: Array) -> Array:
        """[group, column]: as `takers_values`, for the groups that start at these hands."""
        return self.takers_values(
            situation, draw.thrown, draw.hands[first], self.columns(situation)
        )

    def menu(self, situation: Situation, draws: list[Draw]) -> list[Draw]:
        """The throws to choose from."""
        return draws

    def groups(self, situation: Situation, hands: Array) -> Array:
        """Hands with one number here are played alike. It never falls as the hands rise."""
        return hands

    def payoffs(
        self, situation: Situation, thrown: Cards, hands: Array, claims: Array, challenge: Array
    ) -> Array:
        """[hand, claim]: the holder's value against a judge who challenges so."""
        taken = -self.takers_values(situation, thrown, hands, claims)
        payoffs: Array = taken + challenge[claims] * (self.hands.truth(hands, claims) - taken)
        return payoffs

    def verdicts(self, play: Play, throws: dict[Cards, float], claims: Array) -> Array:
        """By claim: how often it is made, and that times the judge's value of each verdict."""
        totals = np.zeros((3, len(claims)))
        for thrown, often in throws.items():
            _, hands, odds = self.hands.draw(play.situation, thrown)
            made = often * odds[:, None] * play.claim_odds(thrown, hands, claims)
            taken = self.takers_values(play.situation, thrown, hands, claims)
            totals += [
                (made * by).sum(axis=0) for by in (1, -self.hands.truth(hands, claims), taken)
            ]
        return totals


class Subgame(NamedTuple):
    """The solution once the number thrown is known."""

    value: float  # to the holder
    throws: dict[Cards, float]
    plans: dict[Cards, tuple[Array, Array]]  # the throw's groups, and [group, column] their claims
    challenge: Array  # by claim
    wording: Array  # by claim: how often a column is voiced as it, by a hand outside that column


class Stage:
    """A Play that is in equilibrium, if the guide's values are true."""

    def __init__(self, guide: Guide, situation: Situation) -> None:
        self.guide, self.hands, self.situation = guide, guide.hands, situation
        self.columns = guide.columns(situation)
        all_claims = np.arange(len(self.hands.claims))
        self._column_of = np.searchsorted(self.columns, all_claims, "right") - 1
        self.draw = functools.partial(self.hands.draw, situation)
        self.subgame = functools.cache(self._solved)

    @functools.cached_property
    def best(self) -> Subgame:
        subgames = [self.subgame(count) for count in range(self.situation.most + 1)]
        most = max(subgame.value for subgame in subgames)
        return next(subgame for subgame in subgames if subgame.value >= most - kernel.LEAST_GAIN)

    @property
    def throws(self) -> dict[Cards, float]:
        return self.best.throws

    def challenge(self, count: int) -> Array:
        return self.subgame(count).challenge

    def claim_odds(self, thrown: Cards, hands: Array, claims: Array) -> Array:
        subgame, column = self.subgame(len(thrown)), self._column_of[claims]
        by_column = self.column_odds(thrown, hands)
        is_own = self._own_column(hands)[:, None] == column
        exactly = self.hands.highest_true[hands, None] == claims
        odds: Array = by_column[:, column] * np.where(is_own, exactly, subgame.wording[claims])
        return odds * (column >= 0)

    @property
    def value(self) -> float:
        return self.best.value

    def throw_value(self, thrown: Cards) -> float:
        guide, situation, (_, hands, odds) = self.guide, self.situation, self.draw(thrown)
        _, first = np.unique(guide.groups(situation, hands), return_index=True)
        challenge = self.challenge(len(thrown))
        payoffs = guide.payoffs(situation, thrown, hands[first], self.columns, challenge)
        return float(np.add.reduceat(odds, first) @ payoffs.max(axis=1))

    def claim_values(self, thrown: Cards, hand: int) -> Array:
        claims, challenge = np.arange(len(self.hands.claims)), self.challenge(len(thrown))
        payoffs = self.guide.payoffs(self.situation, thrown, np.array([hand]), claims, challenge)
        return payoffs.ravel()

    def verdict(self, count: int, claim: int) -> tuple[float, list[float]]:
        """The values are not known after a claim that the holder's solution never makes."""
        throws = self.subgame(count).throws
        often, *sums = self.guide.verdicts(self, throws, np.array([claim]))[:, 0].tolist()
        values = [value / often if often > 0 else math.nan for value in sums]
        return self.challenge(count).item(claim), values

    def _own_column(self, hands: Array) -> Array:
        """A hand that claims its own column names itself in full, which is harder to top."""
        if self.hands.settings.truth == "contains":
            return np.full(len(hands), -2)
        return self._column_of[self.hands.highest_true[hands]]

    def column_odds(self, thrown: Cards, hands: Array) -> Array:
        """[hand, column]: how often each hand makes a claim of that column."""
        _, _, plans, challenge, _ = self.subgame(len(thrown))
        if thrown in plans:
            return self._planned(plans[thrown], hands)
        # After a throw that the solution never makes, any best reply will do: take the highest.
        payoffs = self.guide.payoffs(self.situation, thrown, hands, self.columns, challenge)
        is_best = payoffs >= payoffs.max(axis=1, keepdims=True) - kernel.WIDEST_GAP
        is_true = self.hands.truth(hands, self.columns) > 0
        choice = (is_best * (2 + is_true) + np.linspace(0, 0.5, len(self.columns))).argmax(axis=1)
        return np.array(choice[:, None] == np.arange(len(self.columns)), np.float64)

    def _planned(self, plan: tuple[Array, Array], hands: Array) -> Array:
        odds: Array = plan[1][np.searchsorted(plan[0], self.guide.groups(self.situation, hands))]
        return odds

    def _solved(self, count: int) -> Subgame:
        situation, columns = self.situation, self.columns[::-1]
        draws = [self.draw(thrown) for thrown in self.hands.throws(situation.hand, count)]
        draws = self.guide.menu(situation, draws)
        groups, *parts = zip(*(self._outcomes(draw, columns) for draw in draws), strict=True)
        odds, truth, taken = (np.concatenate(part) for part in parts)
        taken[:, 0] = truth[:, 0]
        throw = np.repeat(np.arange(len(draws)), [len(some) for some in groups])
        useful = kernel.useful_claims(np.ascontiguousarray(truth.T))
        true, take = (np.ascontiguousarray(part.T[useful]) for part in (truth, taken))
        plan, challenge = np.empty_like(true), np.empty(len(useful))
        programme = kernel.new_programme(odds, throw, true, take)
        value, _ = kernel.solve(programme, len(useful), plan, challenge)

        by_column = challenge[np.searchsorted(useful, np.arange(len(columns)), "right") - 1]
        challenge = np.where(
            self.hands.can_be_true(situation, count), by_column[::-1][self._column_of], 1.0
        )
        challenge[-1] = 1.0
        spread = np.zeros((len(odds), len(columns)))
        spread[:, len(columns) - 1 - useful] = plan.T
        _give_up_quietly(spread, truth[:, ::-1] > 0)
        throws, plans = {}, {}
        for number, draw in enumerate(draws):
            own = spread[throw == number]
            if own.sum() > 0:
                throws[draw.thrown] = float(own.sum())
                plans[draw.thrown] = (groups[number], own / own.sum(axis=1, keepdims=True))
        return Subgame(value, throws, plans, challenge, self._wording(throws, plans))

    def _outcomes(self, draw: Draw, columns: Array) -> tuple[Array, Array, Array, Array]:
        """A throw's groups of hands, with their odds and their payoffs for each column."""
        groups, first = np.unique(self.guide.groups(self.situation, draw.hands), return_index=True)
        hands = draw.hands[first]
        if self.hands.settings.truth == "contains":
            truth = np.minimum.reduceat(self.hands.truth(draw.hands, columns), first)
        else:
            truth = self.hands.truth(hands, columns)
        taken = -self.guide.column_values(self.situation, draw, first)[:, ::-1]
        return groups, np.add.reduceat(draw.odds, first), truth, taken

    def _wording(
        self, throws: dict[Cards, float], plans: dict[Cards, tuple[Array, Array]]
    ) -> Array:
        """Other hands copy those that name themselves, so that the detail gives nothing away."""
        named = np.zeros(len(self.hands.claims))
        for thrown, often in throws.items():
            draw = self.draw(thrown)
            own = self._own_column(draw.hands)
            odds = self._planned(plans[thrown], draw.hands)[range(len(own)), np.maximum(own, 0)]
            np.add.at(
                named, self.hands.highest_true[draw.hands], often * draw.odds * odds * (own >= 0)
            )
        named[self.columns] += np.add.reduceat(named, self.columns) == 0
        wording: Array = named / np.add.reduceat(named, self.columns)[self._column_of]
        return wording


def _give_up_quietly(plan: Array, is_true: Array) -> None:
    """Turn the lies that are sure to lose into the least raise, which a poor judge may take.

    Those are the lies that name the highest claim, or a claim that no hand makes truly.
    """
    is_lost = ((plan > 0) & is_true).sum(axis=0) == 0
    is_lost[-1] = True
    lost = plan * (is_lost & ~is_true)
    plan -= lost
    plan[:, 0] += lost.sum(axis=1)
