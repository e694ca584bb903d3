"""Improving on a rule of thumb by rollouts of its best moves: Tesauro and Galperin (1996).

All moves meet the same determinizations and luck, so their differences are far less noisy than
their results. The rule of thumb acts as a prior: with little time the bot just follows it.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any

from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.rules import Rules
from rehydrate_solvers.bots.heuristic import Heuristic
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget

FIRST_CUT = 24  # samples; then the worse half of the moves is dropped at every doubling


def by_rollouts(
    heuristic: Heuristic[Any],
    determinize: Callable[[Sampler], Rules[Any]],
    position: Rules[Any],
    priors: Sequence[float],
    budget: SearchBudget,
) -> MoveValues:
    actions, player, rng = position.legal_actions(), position.player, budget.rng
    ranked = sorted(range(len(actions)), key=lambda move: (-priors[move], rng.random()))
    favourite, tried = ranked[0], ranked[: heuristic.candidates]
    gains = [(prior - priors[favourite]) * heuristic.worth_of_a_win for prior in priors]
    total, samples, cut = 0.0, 0, FIRST_CUT
    while True:
        luck, results = rng.random(), []
        for move in tried:
            if not budget.go_on():
                break
            after = position.copied()
            after.advance(actions[move])
            results.append(heuristic.roll_out(after, position, random.Random(luck).random)[player])
        if len(results) < len(tried):
            break
        total, samples = total + results[0], samples + 1
        for move, result in zip(tried, results, strict=True):
            gains[move] += (result - results[0] - gains[move]) / (heuristic.trust + samples)
        if samples == cut:
            rivals = sorted(tried[1:], key=lambda move: -gains[move])
            tried, cut = [favourite, *rivals[: (len(rivals) + 1) // 2]], 2 * cut
        position = determinize(rng.random)
    # One more, made-up, level result keeps a value from few rollouts modest.
    value = (total + sum(results[:1])) / (samples + len(results[:1]) + 1)
    low, high = heuristic.game.min_utility(), heuristic.game.max_utility()
    values = [min(max(value + gain, low), high) for gain in gains]
    return MoveValues.greedy(values, max(tried, key=gains.__getitem__))
