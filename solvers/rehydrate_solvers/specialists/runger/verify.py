"""The proof that the strategy is optimal, and that the game is worth 0.

In the plain game no move changes another hand or ladder. These two facts are checked:

1. With every hand, each ladder that the strategy can build has the least miss of any order.
2. By the game's own rules, the lesser miss wins, equal misses tie, and a fold loses.

So on every deal the strategy gets at least the result of setting the two best totals side by side,
whatever the opponent does or sees. Swapping the hands negates that result and is as likely, so its
mean is 0. Either seat can so secure 0 in each round, and a best response gains nothing.
"""

import itertools
import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from rehydrate_games.parts.cards.card import ALL_CARDS, Cards
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.runger import FOLD, Runger, RungerSettings, miss
from rehydrate_solvers.driver import Step
from rehydrate_solvers.specialists.runger import ladders
from rehydrate_solvers.tables.rows import Array

HANDS_PER_STEP = 20_000


class Proof:
    def __init__(self, game: CardGame) -> None:
        self.round = game.with_parameters(rounds=1)
        self.settings = cast(RungerSettings, game.settings)
        self.faults: list[str] = []
        self.hands_by_miss = np.zeros(ladders.MISSES, np.int64)

    def steps(self) -> Iterator[Step]:
        deck, size = self.settings.deck, self.settings.cards_each
        cards = itertools.chain.from_iterable(itertools.combinations(map(int, deck), size))
        total, spoiled = math.comb(len(deck), size), 0
        for done in range(0, total, HANDS_PER_STEP):
            yield Step("Trying every hand", done, total, timed=False)
            hands = np.fromiter(cards, np.int64, size * min(HANDS_PER_STEP, total - done))
            orders = ladders.misses_by_order(self.settings, hands.reshape(-1, size).T.copy())
            least = orders.reshape(-1, orders.shape[-1]).min(axis=0)
            spoiled += int(np.sum(_worst_played(orders) > least))
            self.hands_by_miss += np.bincount(least, minlength=ladders.MISSES)
        if spoiled:
            self.faults.append(f"With {spoiled:,} hands the strategy can miss its best total.")
        if not all(self._results_agree()):
            self.faults.append("The rules do not settle a round by the lesser miss alone.")

    def _results_agree(self) -> Iterator[bool]:
        """For each pair of totals, and for a fold by either seat at each rung."""
        settings = self.settings
        every = itertools.permutations(settings.deck, settings.rungs)
        examples = {settings.total(ladder): ladder for ladder in every}
        for first, second in itertools.product(examples, repeat=2):
            position = self._position(examples[first], examples[second][:-1], examples[second][-1])
            end = position.child(examples[second][-1])
            yield end.returns()[0] == np.sign(miss(second) - miss(first))
        ladder = next(iter(examples.values()))
        for placed in range(2 * settings.rungs * settings.fold):
            position = self._position(
                ladder[: (placed + 1) // 2], ladder[: placed // 2], ladder[-1]
            )
            yield position.child(FOLD).returns()[placed % 2] == -1

    def _position(self, first: Cards, second: Cards, held: int) -> Runger:
        position = cast(Runger, self.round.opening)
        while position.current_player() < 0:
            position = position.child(position.legal_actions()[0])
        position = position.copied()
        position.ladders, position.hands = (first, second), ((ALL_CARDS[held],),) * 2
        position.player = len(first) - len(second)
        return position


def _worst_played(orders: Array) -> Array:
    """By hand: the greatest miss among the ladders that the strategy can go on to."""
    if orders.ndim == 1:
        return orders
    is_played = ladders.next_cards(orders, 0)[1] > 0
    return np.asarray((is_played * np.array(list(map(_worst_played, orders)))).max(axis=0))
