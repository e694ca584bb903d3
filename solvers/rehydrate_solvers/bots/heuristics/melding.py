"""What the rummies' bots share: how near a hand is to melding, and what a discard gives away."""

from collections.abc import Sequence
from typing import Any, TypeVar

from rehydrate_games.parts.families.melds import (
    BIT,
    PACK,
    RANK,
    SPADES,
    Worth,
    best_layout,
    bits_of,
    cards_of,
    deadwood,
    meld_mask,
    meldable,
    melds_in,
    pips,
)
from rehydrate_games.parts.families.rummy import DISCARD, OWN_ACTIONS, RummyRules
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import Heuristic

R = TypeVar("R", bound=RummyRules[Any])

# In wins.
STOCK_DRAW = 0.1
FEEDING = 0.003  # for each meld that a discard may complete; more for cards known to be waiting


def outs(hand: int, shortest: int) -> int:
    """The other cards that would be in a meld with some of these."""
    s, h, d, c = hand & SPADES, hand >> 1 & SPADES, hand >> 2 & SPADES, hand >> 3 & SPADES
    up, down = hand << RANK, hand >> RANK
    if shortest == 2:
        ranks, runs = s | h | d | c, up | down
    else:
        ranks = s & h | d & c | (s | h) & (d | c)
        runs = up & up << RANK | up & down | down & down >> RANK
    return (ranks * 0b1111 | runs) & PACK & ~hand


def unseen_by_mover(position: RummyRules[Any]) -> int:
    held = sum(map(meld_mask, position.hands)) - meld_mask(position.hand)
    return held + meld_mask(position.deal.stock + position.deal.on_top)


def known_in_hand(state: CardState, viewer: int, holder: int) -> int:
    assert isinstance(state.position, HandRules)
    return meld_mask(state.position.evidence(viewer).hands[holder].known)


def taken_bit(position: RummyRules[Any]) -> int:
    return 0 if position.taken is None else BIT[position.taken]


def quick_discard(hand: int, barred: int, shortest: int, patience: int) -> int:
    """The highest card with no partner, unless one with a partner is `patience` pips higher."""
    spare = hand & ~meldable(hand, shortest)
    if (hand ^ spare).bit_count() > 4:
        spare = hand - sum(best_layout(hand, (), shortest).melds)
    partnered = meldable(spare, 2) | spare << 2 * RANK | spare >> 2 * RANK
    spare = spare & ~barred or hand & ~barred
    highest, alone = 1 << spare.bit_length() >> 1, 1 << (spare & ~partnered).bit_length() >> 1
    return alone if alone and pips(highest) - pips(alone) < patience else highest


def discarding(card: int) -> int:
    return DISCARD + cards_of(card)[0]


class MeldHeuristic(Heuristic[R]):
    candidates = 4
    trust = 100.0
    round_spread = 25.0
    weight: Worth  # of cards outside melds
    win_weight: float  # how much of it costs a win
    draws_ahead: float  # how many draws a hand can wait for
    out_bonus: float  # a draw that melds also lets another card go

    def burden(self, hand: int, unseen: int) -> float:
        """In wins: the weight outside melds, less what the next few draws may take off it."""
        shortest = getattr(self.game.settings, "min_meld", 3)
        now = deadwood(hand, shortest, self.weight)
        hope = sum(
            max(now - deadwood(hand | out, shortest, self.weight) + self.out_bonus, 0)
            for out in bits_of(outs(hand, shortest) & unseen)
        )
        return (now - hope * self.draws_ahead / max(unseen.bit_count(), 20)) / self.win_weight

    def draw_priors(self, position: R) -> list[float]:
        hand, top, unseen = (
            meld_mask(position.hand),
            BIT[position.discards[-1]],
            unseen_by_mover(position),
        )
        after = min(self.burden(hand ^ card | top, unseen) for card in bits_of(hand))
        return [STOCK_DRAW, self.burden(hand, unseen) - after]

    def discard_priors(self, position: R) -> list[float]:
        """The best has 0."""
        hand, unseen = meld_mask(position.hand), unseen_by_mover(position)
        burdens = [self.burden(hand ^ BIT[card], unseen) for card in position.discardable()]
        return [min(burdens) - burden for burden in burdens]

    def root_priors(self, state: CardState, position: R) -> Sequence[float]:
        priors, unseen = list(self.priors(position) or ()), unseen_by_mover(position)
        if position.has_drawn:
            known = known_in_hand(
                state, position.player, (position.player + 1) % len(position.hands)
            )
            threes = [m for m in melds_in(unseen | meld_mask(position.hand)) if m.bit_count() == 3]
            for index, action in enumerate(position.legal_actions()):
                if DISCARD <= action < OWN_ACTIONS:
                    fed = [meld for meld in threes if meld & ~unseen == BIT[action - DISCARD]]
                    priors[index] -= FEEDING * sum(4 ** (m & known).bit_count() for m in fed)
        return priors
