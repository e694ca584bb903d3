"""A model of a person, from their records."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyspiel

from rehydrate.api.solving import FilePath
from rehydrate.session.person import load_records, of_one_person, replayed
from rehydrate.session.review import decisions
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import short_name
from rehydrate_solvers.bots.model import adviser_for, choice_at
from rehydrate_solvers.bots.modelling import Seen, fitted_model
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.tables.destination import Destination
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.table import StrategyTable


@names_wrong_types
def model(
    records: FilePath | Sequence[FilePath],
    *,
    seat: int | None = None,
    name: str | None = None,
    out: FilePath | None = None,
    progress: bool = False,
) -> StrategyTable:
    """A strategy that plays as one person did, and as ours does where their games say little.

    Args:
        records: files of one game that `play` or the browser saved, or their folder.
        seat: the person's seat in every record.
        name: the person's name. With neither, each record must have just one person.
        out: write the table here.
        progress: show a progress bar on stderr.
    """
    check_whole("seat", seat, least=0)
    paths = [records] if isinstance(records, str | os.PathLike) else records
    theirs = of_one_person(load_records(paths), seat, name)
    (first, game), *rest = [(path, _undealt(record.game)) for path, record in theirs.items()]
    for path, other in rest:
        if not same_game(other, game):
            raise RehydrateError(
                f"{first} is of {short_name(game)}, but {path} is of {short_name(other)}. "
                "A model is of one game: name only its records."
            )
    file, seen = None if out is None else Destination(Path(out), game), list[Seen]()
    with progress_bar(progress) as show:
        budget, adviser = Budget(on_progress=show), adviser_for(game)
        for number, session in enumerate(replayed(theirs)):
            budget.report("Reading the games", number, len(theirs))
            if not same_game(session.game, adviser.game):
                adviser = adviser_for(session.game)
            for moves_before, player, action in decisions(session):
                state = session.state_after(moves_before)
                choice = choice_at(adviser, state, player)
                seen.append(Seen(number, choice, [m.action for m in choice.advice].index(action)))
        if not seen:
            raise RehydrateError("These records hold no free choice of that player's.")
        returns = [r.returns for r in theirs.values() if len(r.returns) == game.num_players()]
        values = np.mean(returns or [(0.0,) * game.num_players()], axis=0).tolist()
        table = fitted_model(game, seen, values, budget)
    if file is not None:
        file.save(table)
    return table


def _undealt(game: pyspiel.Game) -> pyspiel.Game:
    is_dealt = isinstance(game, CardGame) and game.settings.deal
    return game.with_parameters(**game.settings.without_deal()) if is_dealt else game
