"""Abstrac, where there is no time for a proof: suppose that each card left is a toss of a coin."""

import functools
import itertools
import statistics

from rehydrate_games.abstrac import FOUR_KIND, Abstrac, run_points
from rehydrate_games.parts import Cards, Suit
from rehydrate_solvers.bots.depth_limited import DepthLimited


class Promise(DepthLimited[Abstrac]):
    def standing(self, position: Abstrac, player: int) -> float:
        own, other = (position.taken[p] for p in (player, 1 - player))
        line, three_kind = tuple(sorted(position.line)), position.settings.three_kind
        to_come = len(line) / 2
        points = [_likely_points(cards, line, three_kind) for cards in (own, other)]
        return points[0] * (len(other) + to_come) - points[1] * (len(own) + to_come)


def _likely_points(held: Cards, line: Cards, three_kind: int) -> float:
    held_ranks, line_ranks = [card.rank for card in held], [card.rank for card in line]
    sets = sum(
        _likely_set(held_ranks.count(rank), line_ranks.count(rank), three_kind)
        for rank in {*held_ranks, *line_ranks}
    )
    suits = ([tuple([c for c in cards if c.suit is s]) for cards in (held, line)] for s in Suit)
    return sets + sum(itertools.starmap(_likely_runs, suits))


@functools.cache
def _likely_set(held: int, left: int, three_kind: int) -> float:
    if not left:
        return {3: three_kind, 4: FOUR_KIND}.get(held, 0)
    return statistics.fmean(_likely_set(held + won, left - 1, three_kind) for won in (0, 1))


@functools.cache
def _likely_runs(held: Cards, left: Cards) -> float:
    if not left:
        return run_points(held)
    return (
        _likely_runs(held, left[1:]) + _likely_runs(tuple(sorted(held + left[:1])), left[1:])
    ) / 2


HEURISTIC = Promise
