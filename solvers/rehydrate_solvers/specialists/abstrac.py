"""Abstrac: alpha-beta on two sets of cards. The tree prunes so well that plain Python will do."""

import itertools
import math

from rehydrate_games.abstrac import (
    FOUR_KIND,
    LARGEST_TAKE,
    Abstrac,
    AbstracSettings,
    final_scores,
    run_points,
)
from rehydrate_games.parts import Cards, Suit
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.margin import MarginSearch

CHECK_EVERY = 256  # positions
PROVES_ANY_DEAL = True


def search(game: CardGame) -> "AbstracSearch":
    assert isinstance(game.settings, AbstracSettings)
    return AbstracSearch(game.settings)


class AbstracSearch(MarginSearch):
    """A set of cards has one bit for each card of the sorted deck, so each suit is one field."""

    name = "Abstrac alpha-beta"

    def __init__(self, settings: AbstracSettings) -> None:
        self.settings = settings
        self.positions, self._budget = 0, Budget()
        self._bit = {card: 1 << place for place, card in enumerate(settings.deck)}
        spades = settings.deck[: settings.ranks]
        self._run_points = [
            run_points(tuple(card for card in spades if suit & self._bit[card]))
            for suit in range(1 << settings.ranks)
        ]
        self._field_starts = [settings.ranks * suit for suit in Suit]

    def margin(self, position: Abstrac, budget: Budget) -> int:
        player, self._budget = position.player, budget
        # tails[n] holds the last n cards of the line.
        tails = [0, *itertools.accumulate(self._bit[card] for card in reversed(position.line))]
        mover, other = (self.bits(position.taken[p]) for p in (player, 1 - player))
        margin = int(self._negamax(tails, len(position.line), mover, other, -math.inf, math.inf))
        if position.may_pass:
            return abs(margin)  # a pass only changes the seats
        return -margin if player else margin

    def bits(self, cards: Cards) -> int:
        return sum([self._bit[card] for card in cards])

    def points(self, cards: int) -> int:
        runs = self._run_points
        a, b, c, d = [cards >> start & len(runs) - 1 for start in self._field_starts]
        fours = a & b & c & d
        threes = (a & b & (c | d) | (a | b) & c & d) ^ fours
        sets = self.settings.three_kind * threes.bit_count() + FOUR_KIND * fours.bit_count()
        return sets + runs[a] + runs[b] + runs[c] + runs[d]

    def _negamax(
        self, tails: list[int], left: int, mover: int, other: int, alpha: float, beta: float
    ) -> float:
        """The mover's margin if it lies between alpha and beta. At or beyond either, a bound."""
        self.positions += 1
        if not self.positions % CHECK_EVERY:
            self._budget.spend(CHECK_EVERY)
        if not left:
            own, theirs = final_scores(
                self.points(mover) * other.bit_count(), self.points(other) * mover.bit_count()
            )
            return own - theirs
        # Large takes come first: their short games give bounds that cut off the long ones.
        for rest in range(max(left - LARGEST_TAKE, 0), left):
            held = mover | tails[left] ^ tails[rest]
            alpha = max(alpha, -self._negamax(tails, rest, other, held, -beta, -alpha))
            if alpha >= beta:
                break
        return alpha
