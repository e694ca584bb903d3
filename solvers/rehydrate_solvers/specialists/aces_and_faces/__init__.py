"""Aces and Faces: a book for the first four cards, and exact search from there on."""

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.specialists.aces_and_faces.book import OpeningBook
from rehydrate_solvers.specialists.aces_and_faces.claims import AcesAndFacesSearch
from rehydrate_solvers.specialists.aces_and_faces.openings import is_early
from rehydrate_solvers.tables.table import StrategyTable


def search(game: CardGame) -> AcesAndFacesSearch:
    return AcesAndFacesSearch()


def specialist(game: CardGame, table: StrategyTable | None) -> OpeningBook | None:
    return OpeningBook(game, table) if is_early(game.opening) else None
