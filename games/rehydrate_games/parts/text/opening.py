"""The `opening` parameter: moves that are already made when the game starts."""

import re
from typing import Any

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import plain_card_text
from rehydrate_games.parts.rules import Rules


def after_opening(position: Rules[Any], typed: str) -> tuple[Rules[Any], str]:
    """The position after these moves, and the moves in their one standard form.

    Each move is written as the last word of its label.
    """
    made, words = [], re.findall(r"[^\W_]+", plain_card_text(typed))
    if typed.strip() and not words:
        raise RehydrateError(f"The opening {quoted(typed)} names no move. Leave it out.")
    for number, word in enumerate(words, start=1):
        names = {position.label(action).split()[-1]: action for action in position.legal_actions()}
        name = next((name for name in names if plain_card_text(name) == word), None)
        if name is None:
            raise RehydrateError(
                f"Move {number} of the opening, {quoted(word)}, is not legal. "
                f"Choose from {' '.join(names)}."
            )
        position = position.child(names[name])
        if position.is_terminal():
            raise RehydrateError(f"Move {number} of the opening ends the game. Stop before it.")
        made.append(name)
    return position, "-".join(made)
