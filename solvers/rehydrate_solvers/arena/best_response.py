"""A best response to a bot, over a game's whole tree."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyspiel

from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form.best_response import (
    TREMBLE,
    certify,
    plan_of,
    with_best_replies,
)
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Array

Ask = Callable[[Any, pyspiel.State, int], list[float]]  # takes a bot, a state and the player


class Interview:
    """Asks a bot how it plays at every information set that its own play can lead to."""

    def __init__(self, maker: BotMaker, seed: int, budget: Budget, histories: float) -> None:
        self.maker, self.seed, self.budget = maker, seed, budget
        examples: dict[tuple[int, str], pyspiel.State] = {}

        def keep(state: pyspiel.State, player: int, key: str) -> None:
            examples[player, key] = state

        self.form = walk(maker.game, budget, histories, keep, full_states=True)
        players = self.form.set_player.tolist()
        self._sets = [(examples[p, self.form.keys[at]], p) for at, p in enumerate(players)]

    def exact_gains(self) -> list[float]:
        """What a best response gains over the bot's own play, in each seat."""
        form = self.form
        strategy = self._strategy(self.maker.odds, self.seed, 0, 1)
        seats = (form.set_player == player for player in range(form.players))
        return [certify(form, strategy, free).exploitability * form.players for free in seats]

    def sampled_gains(self, samples: int) -> Iterator[float]:
        """For a bot that only moves: unbiased samples of one response's mean gain over the seats.

        The response is fitted to other answers than it is scored on, or it would fit their noise.
        """
        form, rng, fitted = self.form, random.Random(self.seed), (samples + 1) // 2
        answers = (
            self._strategy(self._one_move, int(rng.random() * 2**31), done, samples)
            for done in range(samples)
        )
        plan = sum(plan_of(form, next(answers)) for _ in range(fitted)) / fitted
        trembling = (1 - TREMBLE) * plan + TREMBLE * plan_of(form, form.uniform())
        response = with_best_replies(form, form.uniform(), np.ones(form.sets, bool), trembling)
        seats = [form.by_sequence(form.set_player == p, False) for p in range(form.players)]
        for strategy in answers:
            won = sum(
                certify(form, np.where(own, response, strategy)).values[player]
                for player, own in enumerate(seats)
            )
            yield (won - sum(certify(form, strategy).values)) / form.players

    def _one_move(self, bot: Any, state: pyspiel.State, player: int) -> list[float]:
        played = self.maker.move(bot, state.clone(), player)
        return [float(action == played) for action in spiel.actions_of(state, player)]

    def _strategy(self, ask: Ask, seed: int, done: int, passes: int) -> Array:
        form, tree = self.form, self.form.tree
        bots = [self.maker.bot(p, seed + p * (passes > 1)) for p in range(form.players)]
        strategy, reach = form.uniform(), np.ones(form.sequences)
        for at, (state, player) in enumerate(self._sets):
            own, above = slice(tree.first[at], tree.first[at + 1]), reach[tree.parent[at]]
            if above > 0 and len(strategy[own]) > 1:
                self.budget.report("Asking the bot", done * form.sets + at, passes * form.sets)
                strategy[own] = ask(bots[player], state, player)
            reach[own] = above * strategy[own]
        return strategy
