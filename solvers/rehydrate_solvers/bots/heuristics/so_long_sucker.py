"""So Long Sucker: take what you can capture, spoil what the others can, and make them play."""

import math
from collections.abc import Sequence

from rehydrate_games.parts import Cards
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.so_long_sucker import CARDS, DISCARD, DONE, KILL, NEXT, SoLongSucker
from rehydrate_solvers.bots.heuristic import Heuristic
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.specialists.so_long_sucker import DuelSearch

# What things are worth, in wins.
CARD, RIVALS_CARD = 0.1, 0.04  # in the hand
OWN, LAST_OWN = 0.02, 0.1  # more than a prisoner; with no card of one's own there is no capture
ON_TOP = 0.03  # of a stack, and so threatening to capture it
COVER = 0.005  # for each card that a rival can no longer capture
DRAIN = 0.03  # for each card that the next player has, since the richest is the one to wear down
POSITIONS_PER_SIMULATION = 50


class Turns(Heuristic[SoLongSucker]):
    trust, candidates = 2.0, 5

    def priors(self, position: SoLongSucker) -> Sequence[float]:
        player, spoils = position.player, _spoils(position)
        priors = []
        for action in position.legal_actions():
            if action < NEXT:
                priors.append(_prior_of_play(position, *position.suit_and_stack(action), spoils))
            elif action < KILL:
                priors.append(_prior_of_turn(position, action - NEXT, spoils[action - NEXT]))
            elif action < DISCARD:
                suit = action - KILL
                priors.append(-CARD if suit == player else OWN * (suit in position.still_in))
            else:
                priors.append(0.0 if action == DONE else -3 * CARD)
        return priors

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        """With two players left, a proved win if half the time finds one."""
        position = self.determinizer(state, player)(budget.rng.random)
        if len(position.still_in) > 2:
            return None
        if budget.simulations:
            clock = Budget(positions=budget.simulations * POSITIONS_PER_SIMULATION)
        else:
            clock = Budget(budget.clock.seconds / 2)
        search = DuelSearch(seat=player)
        try:
            if search.value(position, clock) < 0:
                return None  # rollouts look for the move that gives the rival most to get wrong
            best = search.best_action(position, clock)
        except Stopped:
            return None
        actions = position.legal_actions()
        values = [1.0 if action == best else math.nan for action in actions]
        return MoveValues.greedy(values, actions.index(best))


def _spoils(position: SoLongSucker) -> list[int]:
    """The cards that each player would gain by capturing all that they can."""
    spoils = [0] * len(position.hands)
    for stack in position.stacks:
        spoils[stack[-1]] += len(stack) - 1
    return [cards * (seat in position.hands[seat]) for seat, cards in enumerate(spoils)]


def _prior_of_turn(position: SoLongSucker, player: int, spoils: int) -> float:
    """Of giving the turn to this player, who must then play a card."""
    if player == position.player:
        return CARD * (spoils - 1)
    lead = len(position.hands[player]) - len(position.hands[position.player])
    return DRAIN * lead - RIVALS_CARD * spoils


def _prior_of_play(position: SoLongSucker, suit: int, stack: Cards, spoils: list[int]) -> float:
    player, top = position.player, stack[-1] if stack else None
    if suit == top:
        if suit == player:
            return CARD * (3 + len(stack))
        return -CARD - RIVALS_CARD * len(stack) * (suit in position.still_in)
    prior = 0.0
    if suit == player:
        is_last = position.hands[player].count(suit) == 1
        prior = -LAST_OWN if is_last else ON_TOP * bool(stack) - OWN
    lost = len(stack) - 1 if top is not None and spoils[top] else 0
    prior += lost * (-CARD if top == player else COVER)
    followers = position.may_follow((*stack, CARDS[suit]))
    return prior + max(
        _prior_of_turn(position, p, spoils[p] - lost * (p == top)) for p in followers
    )


HEURISTIC = Turns
