"""Uptake, where there is no time for a proof: guess which card will be the highest left."""

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.uptake import SUITS, Uptake, rays
from rehydrate_solvers.bots.depth_limited import DepthLimited

# What each lower enemy card leaves of a card's odds of lasting.
IN_LINE, ANYWHERE = 0.5, 0.7


class Survival(DepthLimited[Uptake]):
    def __init__(self, game: CardGame) -> None:
        super().__init__(game)
        settings = game.opening.settings
        lines = rays(settings.rows, settings.cols)
        self._in_line = [sum(1 << cell for ray in some for cell in ray) for some in lines]

    def standing(self, position: Uptake, player: int) -> float:
        cells: dict[int, list[tuple[bool, int]]] = {}  # by rank: whether it is one's own, and where
        for cell, card in enumerate(position.grid):
            if card is not None:
                cells.setdefault(card.rank, []).append((card.suit is SUITS[player], cell))
        points, lower = 0.0, [0, 0]  # masks of cells: the rival's, and one's own
        for rank in sorted(cells):
            gain, none_lasts, worth = 0.0, 1.0, position.settings.points(rank)
            for is_own, cell in cells[rank]:
                enemies = lower[not is_own]
                in_line = enemies & self._in_line[cell]
                lasts = ANYWHERE ** enemies.bit_count() * IN_LINE ** in_line.bit_count()
                gain, none_lasts = gain + lasts * (2 * is_own - 1), none_lasts * (1 - lasts)
            points = gain * worth + none_lasts * points
            for is_own, cell in cells[rank]:
                lower[is_own] |= 1 << cell
        return position.match_outlook(player, points) if position.target else points


HEURISTIC = Survival
