"""A bot's strategy over a game's whole tree, and the response to it."""

import random
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.bots.habits import MOST_LEAKS, Habits
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.best_response import (
    TREMBLE,
    certify,
    normalised,
    plan_of,
    regrets,
)
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.sequence_form.response import best_response, restricted_response
from rehydrate_solvers.sequence_form.solve import Problem, certified_table
from rehydrate_solvers.specialists.protocol import Leak
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

MOST_MISTAKES, LONGEST_KEY = 50_000, 160


class Answer(NamedTuple):
    strategy: Array  # the bot's
    response: Array
    gains: list[float]  # of the response: the true one, or unbiased samples
    by_seat: list[float] | None  # the gains of a best response, if they are exact


class Interview:
    """Asks a bot how it plays at every information set that its own play can lead to.

    Raises Stopped once the budget is spent.
    """

    def __init__(self, maker: BotMaker, budget: Budget, histories: float) -> None:
        self.maker, self.budget = maker, budget
        examples: dict[tuple[int, str], pyspiel.State] = {}

        def keep(state: pyspiel.State, player: int, key: str) -> None:
            examples[player, key] = state
            budget.spend(0)

        self.form = form = walk(maker.game, budget, histories, keep, full_states=True)
        players = form.set_player.tolist()
        self._sets = [(examples[p, form.keys[at]], p) for at, p in enumerate(players)]
        self._seats = [form.by_sequence(form.set_player == p, False) for p in range(form.players)]

    def strategy(self, seed: int, done: int = 0, passes: int = 1) -> Array:
        """For a bot that only moves, one sample of it."""
        form, tree = self.form, self.form.tree
        bots = [self.maker.bot(p, seed + p * (passes > 1)) for p in range(form.players)]
        strategy, reach = form.uniform(), np.ones(form.sequences)
        for at, (state, player) in enumerate(self._sets):
            own, above = slice(tree.first[at], tree.first[at + 1]), reach[tree.parent[at]]
            if above > 0 and len(strategy[own]) > 1:
                self.budget.report("Asking the bot", done * form.sets + at, passes * form.sets)
                if self.budget.spent:
                    raise Stopped
                strategy[own] = self.maker.ask(bots[player], state, player)
            reach[own] = above * strategy[own]
        return strategy

    def answer(self, seed: int, samples: int, safety: float) -> Answer:
        """`samples` are for a bot that only moves."""
        form, rng = self.form, random.Random(seed)
        if self.maker.tells_odds(self.maker.bot(0, 0)):
            strategy = self.strategy(seed)
            response = self._response(plan_of(form, strategy), 1e-9, safety)
            seats = (form.set_player == player for player in range(form.players))
            by_seat = [
                certify(form, strategy, free).exploitability * form.players for free in seats
            ]
            return Answer(strategy, response, [self.gain(response, strategy)], by_seat)
        # The response is fitted to other answers than it is scored on, or it would fit their noise.
        seeds, fitted = [int(rng.random() * 2**31) for _ in range(samples)], (samples + 1) // 2
        answers = (self.strategy(own, done, samples) for done, own in enumerate(seeds))
        plan = np.asarray(sum(plan_of(form, next(answers)) for _ in range(fitted))) / fitted
        response = self._response(plan, TREMBLE, safety)
        gains = [self.gain(response, strategy) for strategy in answers]
        return Answer(normalised(form, plan), response, gains, None)

    def _response(self, plan: Array, tremble: float, safety: float) -> Array:
        if not safety:
            return best_response(self.form, plan, tremble)
        request = Request(self.maker.game)
        return restricted_response(request, self.form, plan, safety, self.budget)

    def risk(self, answer: Answer) -> float:
        return certify(self.form, answer.response).exploitability

    def table(self, answer: Answer) -> StrategyTable:
        problem = Problem.unlocked(Request(self.maker.game), self.form)
        settings = {"against": self.maker.spec.name}
        return certified_table(problem, answer.response, "response", settings)

    def gain(self, response: Array, strategy: Array) -> float:
        """What this response gains, as a mean over the seats."""
        form = self.form
        won = sum(
            certify(form, np.where(own, response, strategy)).values[player]
            for player, own in enumerate(self._seats)
        )
        return (won - sum(certify(form, strategy).values)) / form.players

    def leaks(self, answer: Answer) -> list[Leak]:
        """What the bot would save against this response by another move, one position at a time."""
        form, habits = self.form, Habits()
        for own in self._seats:
            both = np.where(own, answer.response, answer.strategy)
            regret, best = regrets(form, both)
            costs = np.where(own, 0, regret * plan_of(form, both)) / form.players
            for sequence in np.argsort(-costs)[: min(MOST_MISTAKES, np.sum(costs > 1e-12))]:
                at = int(np.searchsorted(form.tree.first, sequence, "right")) - 1
                played, better = (form.labels[form.label[s]] for s in (sequence, best[at]))
                where = " ".join(form.keys[at][:LONGEST_KEY].split())
                habits.add(played, better, float(costs[sequence]), where and f"at: {where}")
        return [
            Leak(f"{habit.words}. The worst is {habit.worst}", habit.cost)
            for habit in habits.costliest(MOST_LEAKS)
        ]
