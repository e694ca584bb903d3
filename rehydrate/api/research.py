"""A game as arrays, for an algorithm of one's own."""

import os

import pyspiel

from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import load_game, short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form.build import form_of
from rehydrate_solvers.sequence_form.public import SequenceForm
from rehydrate_solvers.support import spiel


@names_wrong_types
def sequence_form(
    game: str | os.PathLike[str] | pyspiel.Game, *, progress: bool = False
) -> SequenceForm:
    """Walk a game's tree into numpy arrays, with exploitability and a way to make a table."""
    loaded = load_game(game)
    spiel.check_supported(loaded)
    histories = tree_size.estimate_histories(loaded.new_initial_state())
    if histories > tree_size.MOST_TO_WALK:
        raise RehydrateError(
            f"{short_name(loaded)} has {tree_size.about(histories)}, too many to walk. "
            f"Use {tree_size.smaller(loaded)}."
        )
    with progress_bar(progress) as show:
        return SequenceForm(loaded, form_of(loaded, Budget(on_progress=show), histories))
