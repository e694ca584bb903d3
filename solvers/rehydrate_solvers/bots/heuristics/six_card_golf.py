"""Six Card Golf: judge each column by what it should score when the round ends."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Sequence

from rehydrate_games.parts.cards.card import Card, replaced
from rehydrate_games.parts.cards.decks import named_ranks
from rehydrate_games.six_card_golf import SixCardGolf, grid_score
from rehydrate_solvers.bots.heuristic import likely_shares
from rehydrate_solvers.bots.steady import SteadyHeuristic

DOWN = 0  # in place of a low rank
CHANCE_TO_MEND = 0.8  # that a column gets a useful draw, for each card that must yet be turned
USUAL_GAIN = 2.5  # points, from a card off the stock
GIFT = 0.3  # how much a discard's use to the next player counts
TURNS_AHEAD = 3  # of each player, in a rollout

Costs = list[list[float]]  # by the low ranks of a column's two cards


@functools.cache
def column_costs(rank_set: str) -> list[Costs]:
    """A column's expected score, by the fewest face-down cards that any player has."""
    cards = named_ranks(1, rank_set)
    ranks = [card.low_rank for card in cards]
    may_be = {DOWN: cards} | {card.low_rank: (card,) for card in cards}
    tables = [[[0.0] * 14 for _ in range(14)] for _ in range(7)]
    for horizon, costs in enumerate(tables):
        later = tables[horizon - 1]
        for a in may_be:
            for b in may_be:
                if not horizon:
                    scores = [grid_score((x, y)) for x in may_be[a] for y in may_be[b]]
                    costs[a][b] = sum(scores) / len(scores)
                    continue
                gain = sum(max(later[a][b] - min(later[r][b], later[a][r]), 0) for r in ranks)
                costs[a][b] = later[a][b] - CHANCE_TO_MEND * gain / len(ranks)
    return tables


def _rank(card: Card | None) -> int:
    return DOWN if card is None else card.low_rank


def _columns(grid: Sequence[Card | None]) -> list[tuple[int, int]]:
    """For each slot, its rank and that of the other card in its column."""
    ranks = list(map(_rank, grid))
    return [(rank, ranks[slot - len(ranks) // 2]) for slot, rank in enumerate(ranks)]


class SixCardGolfHeuristic(SteadyHeuristic[SixCardGolf]):
    trust = 40.0
    candidates = 3
    round_spread = 11.0

    def priors(self, position: SixCardGolf) -> list[float]:
        if position.flips_left:
            # A card in each of two columns gives two chances of a pair.
            columns = _columns(position.grids[position.player])
            return [0.03 * (other == DOWN) for rank, other in columns if rank == DOWN]
        uses = self._uses(position)
        if position.held is not None:
            return uses(position.held.low_rank)[: len(position.legal_actions())]
        unseen = position.deal.stock + position.deal.on_top
        stock = unseen if position.first_stock else position.reshuffled or position.discards[:-1]
        counts = Counter([card.low_rank for card in stock])
        from_stock = sum([max(uses(rank)) * count for rank, count in counts.items()]) / len(stock)
        return [from_stock, max(uses(position.discards[-1].low_rank)[:-1])]

    def evaluate(self, position: SixCardGolf, start: SixCardGolf) -> Sequence[float] | None:
        is_far = position.turns >= start.turns + TURNS_AHEAD * len(position.grids)
        if not is_far or position.dealing or position.final_returns:
            return super().evaluate(position, start)
        downs = tuple([grid.count(None) for grid in position.grids])
        _, totals, spread = self._forecast(position, list(map(_columns, position.grids)), downs)
        if position.settings.returns == "margin":
            return position.returns_for(totals)
        return likely_shares([-total for total in totals], spread)

    def _forecast(
        self, position: SixCardGolf, grids: list[list[tuple[int, int]]], downs: tuple[int, ...]
    ) -> tuple[Costs, list[float], float]:
        """The costs that apply, each total after this round, and how far a lead may yet move."""
        settings = position.settings
        horizon = min(*downs, (settings.max_turns - position.turns - 1) // len(grids))
        costs = column_costs(settings.rank_set)[max(horizon, 0)]
        totals = [
            score + sum([costs[a][b] for a, b in grid[: settings.columns]])
            for score, grid in zip(position.scores, grids, strict=True)
        ]
        rounds_left = settings.rounds - position.rounds_played - 1
        variance = 24 * sum(downs) / len(downs) + 8 * horizon + rounds_left * self.round_spread**2
        return costs, totals, math.sqrt(max(variance, 1))

    def _uses(self, position: SixCardGolf) -> Callable[[int], list[float]]:
        """From a card's rank to the mover's prospects with it in each slot, and then discarded."""
        player, grids = position.player, list(map(_columns, position.grids))
        downs = tuple([grid.count(None) for grid in position.grids])
        footings = []
        for left in (downs[player], downs[player] - 1):
            costs, totals, spread = self._forecast(position, grids, replaced(downs, player, left))
            own = totals.pop(player)
            spread = spread if position.settings.returns == "win" else 2 * self.round_spread
            footings.append((costs, min(totals) - own, 0.85 / spread))
        costs, lead, slope = footings[0]
        rival = [(costs[a][b], costs[b]) for a, b in grids[(player + 1) % len(grids)]]

        def gift(rank: int) -> float:
            return GIFT * max(max([now - row[rank] for now, row in rival]) - USUAL_GAIN, 0)

        slots = []
        for rank, other in grids[player]:
            table, ahead, steepness = footings[rank == DOWN]
            given = gift(rank) if rank != DOWN else GIFT * (downs[player] > 1)
            slots.append((ahead + table[rank][other] - given, table[other], steepness))

        def uses(rank: int) -> list[float]:
            placed = [math.tanh((ahead - row[rank]) * steep) for ahead, row, steep in slots]
            return [*placed, math.tanh((lead - gift(rank)) * slope)]

        return uses


HEURISTIC = SixCardGolfHeuristic
