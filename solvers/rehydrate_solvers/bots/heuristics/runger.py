"""Runger: plan the best ladder that the hand can make, and stake if it should win enough."""

import functools
import itertools
import math
from collections.abc import Sequence

from rehydrate_games.parts.cards.card import JOKER, Card, Cards, without
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.scoring import margins
from rehydrate_games.runger import FOLD, Runger, RungerSettings, cancels, miss
from rehydrate_solvers.bots.heuristic import Heuristic

MOST_ORDERS = 60  # after each first card: all of them, up to four rungs
USUAL_MISS = 5  # of a hand that is got by a switch


def strength(ladder: Cards, settings: RungerSettings, placed: int) -> float:
    """Roughly the chance that this full ladder beats one rival's. Its first rungs are `placed`."""
    has_combinations = settings.rules_175 or settings.royal_ladder
    for rung in range(placed, len(ladder)):
        if has_combinations and settings.completed_by_last(ladder[: rung + 1]):
            return 0.95
        if settings.switch and ladder[rung].rank == JOKER and rung + 1 < len(ladder):
            return 0.85 / (1 + USUAL_MISS / 3)
    return 0.85 / (1 + miss(settings.total(ladder)) / 3)


@functools.lru_cache(maxsize=2**12)
def strengths(ladder: Cards, hand: Cards, settings: RungerSettings) -> tuple[float, ...]:
    """For each card of the hand, the best that can follow from placing it next."""
    order = itertools.permutations
    left = settings.rungs - len(ladder) - 1
    if math.perm(len(hand) - 1, left) > MOST_ORDERS:
        order = itertools.combinations  # type: ignore[assignment]

    most = math.ceil(MOST_ORDERS * min(5 / settings.rungs, 1) ** 3)  # long ladders are slow to add
    lowest_first = tuple(sorted(hand, key=lambda card: settings.total([card])))

    def best(card: Card) -> float:
        plans = itertools.islice(order(without(lowest_first, card), left), most)
        return max(strength((*ladder, card, *plan), settings, len(ladder)) for plan in plans)

    return tuple(map(best, hand))


def prospect(position: Runger, player: int) -> float:
    ladder = position.ladders[player]
    if len(ladder) == position.settings.rungs:
        return strength(ladder, position.settings, len(ladder))
    return max(strengths(ladder, position.hands[player], position.settings))


class RungerHeuristic(Heuristic[Runger]):
    priors_read_hidden = False
    trust, tries = 5.0, 2

    def priors(self, position: Runger) -> list[float]:
        player, settings = position.player, position.settings
        if position.is_switching:
            # Whoever has placed fewest has most cards to give.
            return [0.02 * len(position.hands[p]) for p in position.still_in if p != player]
        if position.yet_to_stake:
            to_come = 0.6 * (position.yet_to_stake - 1)
            rivals = len(position.still_in) - position.yet_to_stake + to_come
            chance = math.pow(prospect(position, player), rivals)
            return [(chance * (position.pot + 1 + to_come) - 1) / self.worth_of_a_win, 0.0]
        ladder = position.ladders[player]
        priors = [2 * chance for chance in strengths(ladder, position.hand, settings)]
        if position.threat is not None:
            for index, card in enumerate(position.hand):
                saves = cancels(
                    card, settings.completed_by_last((*ladder, card)), position.threat[1]
                )
                priors[index] = priors[index] + 0.5 if saves else 0.0
        return priors + [-0.5] * (position.legal_actions()[-1] == FOLD)

    def evaluate(self, position: Runger, start: Runger) -> Sequence[float] | None:
        if position.rounds_played == start.rounds_played:
            return None
        if not position.settings.wagers:
            return margins(position.scores)
        return [float(chips) + position.pot / len(position.chips) for chips in position.chips]

    def rollout_move(self, position: Runger, sampler: Sampler) -> int:
        """Ties are broken without the sampler, so that rival moves go on to meet the same cards."""
        actions = position.legal_actions()
        priors = self.priors(position) if len(actions) > 1 else [0.0]
        return actions[priors.index(max(priors))]

    def belief(self, position: Runger, player: int) -> float:
        """Whoever stakes tends to hold a good hand."""
        if not position.settings.wagers:
            return 1.0
        seats = position.settings.players
        undecided = [(player + turn) % seats for turn in range(position.yet_to_stake)]
        return sum(prospect(position, p) for p in position.still_in if p not in undecided) / seats

    @property
    def worth_of_a_win(self) -> float:
        settings: RungerSettings = self.game.settings  # type: ignore[assignment]
        return 1.0 + settings.ante


HEURISTIC = RungerHeuristic
