"""A bot's strategy over a game's whole tree, and the response to it."""

import random
from collections.abc import Iterator

import numpy as np
import pyspiel

from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.bots.habits import MOST_LEAKS, Habits
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.sequence_form.best_response import certify, plan_of, regrets
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.specialists.protocol import Leak
from rehydrate_solvers.tables.rows import Array

MOST_MISTAKES, LONGEST_KEY = 50_000, 160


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

    def samples(self, seed: int, count: int) -> Iterator[Array]:
        rng = random.Random(seed)
        return (self.strategy(int(rng.random() * 2**31), done, count) for done in range(count))

    def best_gains(self, strategy: Array) -> list[float]:
        """What a best response gains over the bot's own play, in each seat."""
        form = self.form
        seats = (form.set_player == player for player in range(form.players))
        return [certify(form, strategy, free).exploitability * form.players for free in seats]

    def gain(self, response: Array, strategy: Array) -> float:
        """What this response gains, as a mean over the seats."""
        form = self.form
        won = sum(
            certify(form, np.where(own, response, strategy)).values[player]
            for player, own in enumerate(self._seats)
        )
        return (won - sum(certify(form, strategy).values)) / form.players

    def leaks(self, response: Array, strategy: Array) -> list[Leak]:
        """What the bot would save against this response by another move, one position at a time."""
        form, habits = self.form, Habits()
        for own in self._seats:
            both = np.where(own, response, strategy)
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
