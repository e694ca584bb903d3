"""Dracula: judge each line by what it may grow to, and search the last plays to the end."""

import functools
import math
from collections.abc import Sequence

from rehydrate_games.dracula import (
    CELLS,
    COLUMNS,
    LINES,
    ROWS,
    Dracula,
    Grid,
    card_value,
    line_score,
    open_cells,
)
from rehydrate_games.parts.cards.card import JOKER, Cards, replaced, without
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import likely_shares
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.bots.steady import SteadyHeuristic

USUAL_VALUE = 3.5  # of a card yet to come: below the mean, since the other player spoils lines
USUAL_MULTIPLIER = 1.8
SHARPNESS = 3.5  # a player's lines are summed by this norm: the best counts most, but may be spoilt
JOKER_IN_HAND = 2.0  # points, for each later turn on which it could be played
PLAYS_IN_ROLLOUT, PLAYS_IF_KNOWN = 3, 6  # how many last plays are searched in full


@functools.lru_cache(maxsize=2**16)
def line_hope(line: Grid, player: int) -> float:
    """An estimate of the line's score once it is full."""
    cards = [card for card in line if card is not None]
    if len(cards) == 3 or any(card.rank == JOKER for card in cards):
        return line_score(cards, player)
    multiplier = USUAL_MULTIPLIER
    if len(cards) == 2:
        first, second = cards
        multiplier = (
            2.9 if first.suit == second.suit else 1.9 if first.is_red == second.is_red else 1.4
        )
    return multiplier * (sum(card_value(c, player) for c in cards) + USUAL_VALUE * (3 - len(cards)))


def hope(grid: Grid, player: int) -> float:
    hopes = [line_hope((grid[a], grid[b], grid[c]), player) for a, b, c in LINES[player]]
    return (
        max(hopes)
        if None not in grid
        else math.pow(sum([h**SHARPNESS for h in hopes]), 1 / SHARPNESS)
    )


def best_margin(
    grid: Grid,
    hand: Cards,
    other: Cards,
    player: int,
    low: float = -math.inf,
    high: float = math.inf,
) -> float:
    """By how much the mover wins this round with both hands open: negamax with alpha-beta."""
    if not hand:
        return hope(grid, player) - hope(grid, 1 - player)
    for cell in open_cells(grid):
        for card in hand:
            after = replaced(grid, cell, card)
            low = max(low, -best_margin(after, other, without(hand, card), 1 - player, -high, -low))
            if low >= high:
                return low
    return low


class DraculaHeuristic(SteadyHeuristic[Dracula]):
    trust = 5.0
    candidates = 8
    round_spread = 25.0

    def priors(self, position: Dracula) -> list[float]:
        player, cells, priors = position.player, open_cells(position.grid), []
        for card in position.hand:
            kept = JOKER_IN_HAND * (len(position.hand) - 1) * (card.rank == JOKER)
            for cell in cells:
                grid = replaced(position.grid, cell, card)
                lead = hope(grid, player) - hope(grid, 1 - player) - kept
                priors.append(lead / (2 * self.round_spread))
        return priors

    def root_priors(self, state: CardState, position: Dracula) -> list[float]:
        rounds_left = position.most_rounds - position.rounds_played
        weight = 0.8 / math.sqrt(rounds_left) if position.settings.returns == "win" else 0.5
        return [weight * prior for prior in self.priors(position)]

    def evaluate(self, position: Dracula, start: Dracula) -> Sequence[float] | None:
        if (
            position.rounds_played > start.rounds_played
            or position.grid.count(None) > PLAYS_IN_ROLLOUT
        ):
            return super().evaluate(position, start)
        player = position.player
        margin = best_margin(position.grid, position.hand, position.hands[1 - player], player)
        return self._returns_after(position, player, margin)

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        """Once the stock is gone, the other hand is all the cards not yet seen."""
        position: Dracula = state.position  # type: ignore[assignment]
        if position.deal.cards_left or position.grid.count(None) > PLAYS_IF_KNOWN:
            return None
        seen = {*position.hand, *position.grid, *position.discards}
        other, margins = tuple([card for card in position.settings.deck if card not in seen]), []
        for action in position.legal_actions():
            if not budget.go_on():
                return None
            (card,) = position.touches(action)
            grid = replaced(position.grid, action % CELLS, card)
            margins.append(-best_margin(grid, other, without(position.hand, card), 1 - player))
        values = [self._returns_after(position, player, margin)[player] for margin in margins]
        return MoveValues.greedy(values, margins.index(max(margins)))

    def _returns_after(self, position: Dracula, player: int, margin: float) -> Sequence[float]:
        totals = [position.scores[p] + margin * (p == player) for p in (ROWS, COLUMNS)]
        rounds_left = position.most_rounds - position.rounds_played - 1
        if rounds_left and position.settings.returns == "win":
            return likely_shares(totals, self.round_spread * math.sqrt(rounds_left))
        return position.returns_for(totals)


HEURISTIC = DraculaHeuristic
