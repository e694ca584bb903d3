"""Chinese Ten: claim first what another could take, and lay down what is safest to leave."""

from rehydrate_games.chinese_ten import ChineseTen, partner_rank
from rehydrate_games.parts.cards.card import Card
from rehydrate_solvers.bots.steady import SteadyHeuristic

POINT = 0.02  # of a win
SAFETY = 0.55  # the chance that one unseen partner does not take a table card from its owner
OWN_CARD = 0.8  # the weight of a hand card's points, which could also be scored later
PATIENCE = 0.3  # the share of a claim that can wait, if nobody else can make it
BAIT = 0.3  # the weight of a pair that is begun by laying one half of it down
REACH = 0.65  # the weight of the unseen partners, which a card in hand might yet claim


class ChineseTenHeuristic(SteadyHeuristic[ChineseTen]):
    trust = 25.0
    candidates = 5
    round_spread = 50.0

    def priors(self, position: ChineseTen) -> list[float]:
        points, hand = position.settings.points, position.hand
        if position.fishing is not None:
            return [POINT * points[card] for card in position.matches(position.fishing)]
        seen = {*hand, *position.table, *position.claimed}
        unseen: list[list[int]] = [[] for _ in range(14)]  # points, by low rank
        for card, worth in points.items():
            if card not in seen:
                unseen[card.low_rank].append(worth)
        on_table = {c.low_rank: points[c] for c in sorted(position.table, key=points.__getitem__)}

        def prior(card: Card) -> float:
            rank = partner_rank(card)
            risk = 1 - SAFETY ** len(unseen[rank])
            partner = sum(unseen[rank]) / (len(unseen[rank]) or 1)
            if rank in on_table:
                haste = 1 - PATIENCE * SAFETY ** len(unseen[card.low_rank])
                return haste * (on_table[rank] + OWN_CARD * points[card]) - REACH * risk * partner
            pairs = [points[card] + points[c] for c in hand if c.low_rank == rank and c != card]
            return BAIT * (1 - risk) * max(pairs, default=0) - risk * (points[card] + partner)

        return [POINT * prior(card) for card in hand]


HEURISTIC = ChineseTenHeuristic
