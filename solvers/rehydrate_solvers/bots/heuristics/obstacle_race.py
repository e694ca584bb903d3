"""Obstacle Race, where there is no proof: score now, and leave the next player little."""

import functools
from collections.abc import Sequence

from rehydrate_games.obstacle_race import RANKS, STEPS, ObstacleRace, moved, points_for
from rehydrate_solvers.bots.depth_limited import DepthLimited
from rehydrate_solvers.bots.heuristic import likely_shares

POINT = 0.3  # in wins
# What each action's card is worth in hand, in points: small steps land on obstacles or dodge them.
IN_HAND = (0.0, 0.0, 0.0, 0.0, 0.15, 0.3, 0.1, 0.05, 0.3)
WORTH_OF_RANK = dict(zip(RANKS, IN_HAND, strict=True))
AS_GOOD_AS_WON = 0.98


class Landings(DepthLimited[ObstacleRace]):
    """It looks ahead between two, who see all. With more it plays out its rule of thumb."""

    trust, round_spread = 20.0, 1.5

    def standing(self, position: ObstacleRace, player: int) -> float:
        leads = [
            score + sum([WORTH_OF_RANK[rank] for rank in {card.rank for card in hand}])
            for score, hand in zip(position.scores, position.hands, strict=True)
        ]
        leads[position.player] += max(
            [points_for(position.total, STEPS[a]) for a in position.moves()]
        )
        if position.settings.returns == "margin":
            return leads[player] - leads[1 - player]
        return AS_GOOD_AS_WON * likely_shares(leads, self.round_spread)[player]

    def priors(self, position: ObstacleRace) -> Sequence[float]:
        player, hands = position.player, position.hands
        others = [card.rank for seat, hand in enumerate(hands) if seat != player for card in hand]
        # The odds that one of those cards is not in the next hand.
        elsewhere = 1 - len(hands[(player + 1) % len(hands)]) / max(len(others), 1)
        priors = []
        for action in position.legal_actions():
            reply, lacks_better = 0.0, 1.0
            for points, rank in _replies(moved(position.total, STEPS[action])):
                lacks = elsewhere ** others.count(rank)
                reply += lacks_better * (1 - lacks) * points
                lacks_better *= lacks
            own = points_for(position.total, STEPS[action]) - IN_HAND[action]
            priors.append(POINT * (own - reply / (len(hands) - 1)))
        return priors


@functools.cache
def _replies(total: int) -> list[tuple[int, int]]:
    """The most that each rank can score, the best first."""
    moves = sorted((points_for(total, step), rank) for step, rank in zip(STEPS, RANKS, strict=True))
    best = {rank: points for points, rank in moves}
    return sorted(((points, rank) for rank, points in best.items()), reverse=True)


HEURISTIC = Landings
