"""Speed: start the longest run, keep many ranks, and leave top cards that are hard to cover."""

import functools
from collections.abc import Sequence

from rehydrate_games.parts.cards.card import Card, Cards, without
from rehydrate_games.parts.real_time import WAIT
from rehydrate_games.speed import DRAW, Speed, card_and_pile
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares

HORIZON = 16  # steps

Neighbours = tuple[frozenset[Card], ...]


@functools.lru_cache(maxsize=2**16)
def longest_run(hand: Cards, top: Card, other_top: Card, neighbours: Neighbours) -> int:
    """How many cards of a hand can go on two piles if nobody interferes."""
    runs = [
        1 + longest_run(without(hand, card), card, kept, neighbours)
        for covered, kept in ((top, other_top), (other_top, top))
        for card in neighbours[covered].intersection(hand)
    ]
    return max(runs, default=0)


class SpeedHeuristic(Heuristic[Speed]):
    round_spread = 3.0

    def priors(self, position: Speed) -> Sequence[float]:
        return [self._prior(position, action) for action in position.legal_actions()]

    def _prior(self, position: Speed, action: int) -> float:
        if action in (WAIT, DRAW):
            return 0.1 * (action == DRAW)
        card, pile = card_and_pile(action)
        neighbours, kept = position.settings.neighbours, position.piles[1 - pile][-1]
        rest = without(position.hand, card)
        run = longest_run(rest, card, kept, neighbours)
        # The mover cannot tell these apart, but knows what they add up to.
        unseen = position.hands[1 - position.player] + position.deal.stock + position.deal.on_top
        openings = sum(map(unseen.count, neighbours[card] | neighbours[kept])) / len(unseen)
        return 0.2 + 0.065 * run + 0.025 * len(set(rest)) - 0.2 * openings

    def evaluate(self, position: Speed, start: Speed) -> Sequence[float] | None:
        if position.final_returns:
            return position.final_returns
        # A flip is a fresh start, so playing on past one would add little but noise.
        if position.stacks == start.stacks and position.steps < start.steps + HORIZON:
            return None
        first, second = played = position.standings()
        if position.settings.returns == "win":
            return likely_shares(played, (position.settings.goal - max(played)) ** 0.5 + 1)
        return first - second, second - first


HEURISTIC = SpeedHeuristic
