"""Gin Rummy: keep what is likeliest to meld, and knock as soon as it is allowed."""

import math
from collections.abc import Callable, Sequence

from rehydrate_games.gin_rummy import DONE, KNOCK, GinRummy
from rehydrate_games.parts.cards.card import replaced
from rehydrate_games.parts.chance import Sampler, one
from rehydrate_games.parts.families.melds import BIT, bits_of, cards_of, deadwood, meld_mask, pips
from rehydrate_games.parts.families.rummy import PILE, STOCK
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import likely_shares
from rehydrate_solvers.bots.heuristics.melding import (
    MeldHeuristic,
    discarding,
    known_in_hand,
    quick_discard,
    taken_bit,
)

KNOCKING, A_PIP = 0.2, 0.03  # in wins
PATIENCE = 5


class GinRummyHeuristic(MeldHeuristic[GinRummy]):
    weight = staticmethod(pips)
    win_weight, draws_ahead, out_bonus = 60.0, 3.0, 7.0

    def priors(self, position: GinRummy) -> Sequence[float]:
        hand, shortest = meld_mask(position.hand), position.settings.min_meld
        if not position.has_drawn:
            top = BIT[position.discards[-1]]
            can_knock = any(position.is_low(hand ^ card | top) for card in bits_of(hand))
            return [0, KNOCKING] if can_knock else self.draw_priors(position)
        laid = [a for a in position.legal_actions() if a >= KNOCK]
        left = [
            pips(hand) if a == DONE else deadwood(hand ^ meld_mask(position.touches(a)), shortest)
            for a in laid
        ]
        endings = [KNOCKING - A_PIP * (points - min(left)) for points in left]
        return endings if position.has_knocked else self.discard_priors(position) + endings

    def rollout_move(self, position: GinRummy, sampler: Sampler) -> int:
        if position.has_knocked:
            return super().rollout_move(position, sampler)
        hand, shortest = meld_mask(position.hand), position.settings.min_meld
        if not position.has_drawn:
            with_top = hand | BIT[position.discards[-1]]
            highest = quick_discard(with_top, with_top ^ hand, shortest, 0)
            gain = deadwood(hand, shortest) - deadwood(with_top ^ highest, shortest)
            return PILE if gain > 7 or position.is_low(with_top ^ highest) else STOCK
        highest = quick_discard(hand, taken_bit(position), shortest, 0)
        if position.is_low(hand ^ highest):
            return KNOCK + cards_of(highest)[0]
        return discarding(quick_discard(hand, taken_bit(position), shortest, PATIENCE))

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], GinRummy]:
        """The other hand is not random: its holder has had turns to improve it, but not knocked."""
        at_random, known = (
            super().determinizer(state, player),
            known_in_hand(state, player, 1 - player),
        )

        def determinize(sampler: Sampler) -> GinRummy:
            position = at_random(sampler)
            hand, stock = meld_mask(position.hands[1 - player]), meld_mask(position.deal.stock)
            turns = (position.turns + 1) // 2 - known.bit_count()
            for _ in range(turns if stock else 0):
                drawn = BIT[one(position.deal.stock, sampler)] & stock
                if drawn:
                    swap = drawn ^ quick_discard(
                        hand | drawn, known, position.settings.min_meld, PATIENCE
                    )
                    if not position.is_low(hand ^ swap):
                        hand, stock = hand ^ swap, stock ^ swap
            position.hands = replaced(position.hands, 1 - player, tuple(sorted(cards_of(hand))))
            position.deal = position.deal._replace(stock=tuple(sorted(cards_of(stock))))
            return position

        return determinize

    def evaluate(self, position: GinRummy, start: GinRummy) -> Sequence[float] | None:
        """The target usually ends a match long before the rounds run out."""
        settings = position.settings
        is_over = position.rounds_played > start.rounds_played
        if not is_over or position.final_returns or settings.returns == "margin":
            return super().evaluate(position, start)
        to_target = (2 * settings.target - sum(position.scores)) / self.round_spread
        rounds = min(to_target, settings.rounds - position.rounds_played)
        return likely_shares(position.scores, self.round_spread * math.sqrt(rounds))


HEURISTIC = GinRummyHeuristic
