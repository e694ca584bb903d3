"""Every first move of random deals of Abstrac and Obstacle Race, and the traps of Aces and Faces.

Name the parts to run: abstrac, obstacle_race, traps, book. Deal n is the one that a census with
seed 0 numbers n.
"""

import collections
import random
import sys
from collections.abc import Iterator
from typing import Any

import rehydrate
from rehydrate import analysis
from rehydrate_games.abstrac import Abstrac
from rehydrate_games.aces_and_faces import AcesAndFaces
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_completed
from rehydrate_solvers.specialists import exact_search
from rehydrate_solvers.specialists.aces_and_faces.openings import is_early
from rehydrate_solvers.specialists.aces_and_faces.turns import winning_cells
from working import for_each_number
from writing import write_csv

ABSTRAC_DEALS, RACE_DEALS, DRAWN_GAMES = 1000, 500, 100
GRIDS = ("floating", "touching", "fixed")

Row = dict[str, Any]


def first_move_margins(game: CardGame) -> dict[str, int]:
    search, start = exact_search(game), game.opening
    return {start.label(a): int(search.value_after(start, a, Budget())) for a in start.moves()}


def margin_of_threes(position: Abstrac) -> int:
    """Player 0 takes all that the rules allow. Player 1 knows it, and makes the most of it."""
    if position.is_terminal():
        return int(position.returns()[0])
    takes = position.moves()[-1:] if position.player == 0 else position.moves()
    return min(margin_of_threes(position.child(take)) for take in takes)


def abstrac_deal(number: int) -> Row:
    game = with_deal_completed(rehydrate.load_game("abstrac"), number)
    return {"number": number, **first_move_margins(game), "threes": margin_of_threes(game.opening)}


def abstrac() -> Iterator[Row]:
    return for_each_number(abstrac_deal, ABSTRAC_DEALS, "Solving deals of Abstrac")


def race_deal(number: int) -> Row:
    game = with_deal_completed(rehydrate.load_game("obstacle_race(returns=margin)"), number)
    return {"number": number, "deal": game.settings.deal, **first_move_margins(game)}


def obstacle_race() -> Iterator[Row]:
    """A first move's cell is empty if player 0 has no such card."""
    return for_each_number(race_deal, RACE_DEALS, "Solving deals of Obstacle Race")


def loses_at_once(position: AcesAndFaces, action: int) -> bool:
    """Whether the move hands over a card that completes a line, or leaves only such cards."""
    child = position.child(action)
    if child.handed is not None:
        return bool(winning_cells(child))
    return not child.is_terminal() and all(loses_at_once(child, card) for card in child.left)


def drawn_game(seed: int) -> list[Row]:
    """Both players draw lots among the moves that keep the draw."""
    book, rng, rows = analysis.shipped_table("aces_and_faces"), random.Random(seed), []
    search, state = exact_search(book.game), book.root()
    while not state.is_terminal():
        position = state.position
        moves = list(position.moves())
        if is_early(position):
            values = book.stored_row(state, position.player).values
        else:
            values = [search.value_after(position, move, Budget()) for move in moves]
        drawing = [move for move, value in zip(moves, values, strict=True) if value == 0]
        plain = sum(loses_at_once(position, move) for move in moves)
        rows.append(
            {
                "game": seed,
                "step": "give" if position.handed is None else "place",
                "card": len(position.placed) + 1,
                "draw": len(drawing),
                "lose at once": plain,
                "lose later": len(moves) - len(drawing) - plain,
            }
        )
        state = state.child(rng.choice(drawing))
    return rows


def traps() -> Iterator[Row]:
    for rows in for_each_number(drawn_game, DRAWN_GAMES, "Playing Aces and Faces"):
        yield from rows


def book() -> Iterator[Row]:
    """The different boards, by their result for the player who placed the last card."""
    for grid in GRIDS:
        arrays = analysis.shipped_table(f"aces_and_faces(grid={grid})").extras
        placed = [(key & 0xFFFF).bit_count() for key in arrays["board_key"].tolist()]
        counts = collections.Counter(zip(placed, arrays["board_value"].tolist(), strict=True))
        for cards in sorted(set(placed)):
            won, drawn, lost = (counts[cards, value] for value in (1, 0, -1))
            yield {"grid": grid, "cards": cards, "won": won, "drawn": drawn, "lost": lost}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (abstrac, obstacle_race, traps, book)}
    for name in sys.argv[1:] or parts:
        write_csv(f"open_cards-{name}", parts[name]())
