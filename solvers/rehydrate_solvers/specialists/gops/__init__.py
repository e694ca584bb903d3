"""Gops for two: one matrix game for each position and prize, solved from the last round back."""

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.specialists.gops.solve import GopsSpecialist
from rehydrate_solvers.tables.table import StrategyTable


def specialist(game: CardGame, table: StrategyTable | None) -> GopsSpecialist | None:
    return GopsSpecialist(game, table) if game.num_players() == 2 else None
