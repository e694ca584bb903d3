"""Thirty One: build one suit, and knock with a fair hand once the table offers no better."""

import functools
import math
from collections.abc import Callable, Sequence

from rehydrate_games.parts.cards.card import Card, Cards, replaced, without, without_all
from rehydrate_games.parts.chance import Sampler, picked
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.thirty_one import ThirtyOne, worth
from rehydrate_solvers.bots.steady import SteadyHeuristic

POINT = 0.05  # of a win
PROMISE = 0.5  # the weight of a hand's best two cards, which a third may yet join
FIRST_BAR, LAST_BAR = 17.0, 19.5  # what a knock takes against one rival, at once and in the end
BAR_LAG = 0.6  # the share of the way between them that is left after each round of turns
CROWD = 1.0  # points off the bar for each doubling of the rivals, of whom only one need be lower
NERVE = 0.5  # how a point above the bar compares with a point to be had by swapping


@functools.cache
def promise(hand: frozenset[Card]) -> float:
    cards = tuple(hand)
    twos = [without(cards, card) for card in cards] if len(cards) == 3 else []
    # A pair is worth 20½ to `worth`, but seldom finds its third.
    best_two = max(
        [min(worth(two), 21 if two[0].suit == two[1].suit else 14) for two in twos] or [0]
    )
    return worth(cards) + PROMISE * best_two


def shares(lives: Sequence[int]) -> list[float]:
    """Expected returns. Chances in step with the squares of the lives fit a fair match well."""
    total, players = sum([n * n for n in lives]), len(lives)
    return [(players * n * n / total - 1) / (players - 1) for n in lives]


class ThirtyOneHeuristic(SteadyHeuristic[ThirtyOne]):
    trust = 8.0
    candidates = 4

    def priors(self, position: ThirtyOne) -> list[float]:
        hand, settings = frozenset(position.hand), position.settings
        is_last = (
            position.knocker is not None
            or position.turns + len(position.still_in) >= settings.max_turns
        )
        value: Callable[[frozenset[Card]], float] = (
            (lambda h: worth(tuple(h))) if is_last else promise
        )
        now, kept = value(hand), [(hand - {card}, 0.05 * card.pips) for card in position.hand]

        def swaps(taken: Card) -> list[float]:
            return [POINT * (value(rest | {taken}) - now - gift) for rest, gift in kept]

        if position.taken is not None:
            return swaps(position.taken)
        takes = [max(swaps(card)) for card in position.table]
        if position.knocker is not None:
            return [0.0, *takes]
        lag = BAR_LAG ** (position.turns / len(position.still_in))
        bar = (
            LAST_BAR - (LAST_BAR - FIRST_BAR) * lag - CROWD * math.log2(len(position.still_in) - 1)
        )
        above = worth(position.hand) - bar * (10 * len(hand) + 1) / 31
        return [0.0, POINT * NERVE * above, *takes]

    def root_priors(self, state: CardState, position: ThirtyOne) -> list[float]:
        """Priors are for a last life. With more in hand, less hangs on a round."""
        if sum(position.lives) == 2:
            return self.priors(position)
        lives, player = position.lives, position.player
        after = {p: shares(replaced(lives, p, lives[p] - 1))[player] for p in position.still_in}
        stake = (max(after.values()) - after[player]) / 2
        return [stake * prior for prior in self.priors(position)]

    def evaluate(self, position: ThirtyOne, start: ThirtyOne) -> Sequence[float] | None:
        if position.rounds_played == start.rounds_played:
            return None
        return position.final_returns or shares(position.lives)

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], ThirtyOne]:
        """Whoever has kept cards for several turns, or has knocked, tends to hold good ones."""
        determinize = super().determinizer(state, player)
        records = state.position.evidence(player).hands  # type: ignore[attr-defined]

        def determinize_better(sampler: Sampler) -> ThirtyOne:
            position = determinize(sampler)
            for rival in position.still_in:
                known: Cards = tuple(records[rival].known)
                if hidden := without_all(position.hands[rival], known):
                    tries = min(position.turns // len(position.still_in), 2) + 5 * (
                        rival == position.knocker
                    )
                    pool = tuple(sorted(position.deal.stock + hidden))
                    samples = [hidden, *(picked(pool, len(hidden), sampler) for _ in range(tries))]
                    best = max(samples, key=lambda cards: worth((*known, *cards)))
                    position.hands = replaced(position.hands, rival, tuple(sorted((*known, *best))))
                    position.deal = position.deal._replace(stock=without_all(pool, best))
            return position

        return determinize_better


HEURISTIC = ThirtyOneHeuristic
