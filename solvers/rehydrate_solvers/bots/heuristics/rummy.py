"""Rummy: play so as to leave the fewest cards with nowhere to go."""

from collections.abc import Callable, Sequence

from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.families.melds import BIT, RANK, best_layout, meld_mask, meldable, pips
from rehydrate_games.parts.families.rummy import PILE, STOCK
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.rummy import LAY_ON_SET, MELD, Rummy, Table, cards_laid, openings, table_after
from rehydrate_solvers.bots.heuristics.melding import (
    MeldHeuristic,
    discarding,
    quick_discard,
    taken_bit,
)

GOING_OUT, A_CARD = 0.6, 0.15  # in wins
HORIZON = 40  # turns; a rollout that lasts longer counts as a stalled round


def stuck(hand: int, table: Table) -> int:
    """How many cards fit neither a meld in the hand nor one on the table."""
    return best_layout(hand, table, worth=int.bit_count).deadwood


def playable(hand: int, table: Table) -> int:
    on_sets, on_runs = openings(table)
    return meldable(hand) | hand & (on_sets | on_runs)


def after_laying_off(hand: int, table: Table) -> int:
    on_sets, on_runs = openings(table)
    while laid := hand & on_runs:
        hand, on_runs = hand ^ laid, laid << RANK | laid >> RANK
    return hand & ~on_sets


def _weight(cards: int) -> int:
    return 30 * cards.bit_count() + pips(cards)


class RummyHeuristic(MeldHeuristic[Rummy]):
    weight = staticmethod(_weight)
    win_weight, draws_ahead, out_bonus = 200.0, 4.0, 15.0
    tries = 3

    def priors(self, position: Rummy) -> Sequence[float]:
        hand, table = meld_mask(position.hand), position.table
        now = stuck(hand, table)
        if not position.has_drawn:
            is_of_use = stuck(hand | BIT[position.discards[-1]], table) <= now
            return [0, 2 * A_CARD] if is_of_use else self.draw_priors(position)
        priors = self.discard_priors(position)
        for action in position.legal_actions()[len(priors) :]:
            left, grown = hand ^ cards_laid(action), table_after(table, action)
            last = after_laying_off(left, grown)
            if last.bit_count() <= 1 and not last & taken_bit(position):
                priors.append(GOING_OUT)
            else:
                urgency = 1 if action < LAY_ON_SET else 0.7  # no meld may follow a lay-off
                priors.append(A_CARD * (urgency + now - stuck(left, grown)))
        return priors

    def rollout_move(self, position: Rummy, sampler: Sampler) -> int:
        hand = meld_mask(position.hand)
        if not position.has_drawn:
            top = BIT[position.discards[-1]]
            return PILE if playable(hand | top, position.table) & top else STOCK
        if playable(hand, position.table):
            plays = [action for action in position.legal_actions() if action >= MELD]
            if plays:
                return plays[0] if len(plays) == 1 else super().rollout_move(position, sampler)
        return discarding(quick_discard(hand, taken_bit(position), 3, 10))

    def belief(self, position: Rummy, player: int) -> float:
        """The others seldom hold what they could have played."""
        seats = range(1, min(position.turns + 1, len(position.hands)))
        hands = [meld_mask(position.hands[player - back]) for back in seats]
        return 1 / (1 + sum(playable(hand, position.table).bit_count() for hand in hands))

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], Rummy]:
        draw = super().determinizer(state, player)

        def near_the_end(sampler: Sampler) -> Rummy:
            position = draw(sampler)
            position.turns = max(position.turns, position.settings.max_turns - HORIZON)
            return position

        return near_the_end


HEURISTIC = RummyHeuristic
