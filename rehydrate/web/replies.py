"""The parts of the server's replies that several screens share: moves, advice and judgements."""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyspiel

from rehydrate.session.faces import alike
from rehydrate.session.messages import move_in_words, worded
from rehydrate.session.narrator import screen_view
from rehydrate.session.review import Judgement, chance_of_winning
from rehydrate.story.follow import at_score
from rehydrate.web.click_targets import clicks
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.support import spiel

Reply = dict[str, Any]


def moves_as_json(state: pyspiel.State, seat: int, names: Sequence[str]) -> list[Reply]:
    """`label` is as records store it, and `words` as a player would say it."""
    moves = [
        {"action": action, "label": label, "words": move_in_words(state, seat, action, names)}
        | {"steps": [], "loose": 0}
        for action, label in spiel.labels_of(state, seat).items()
    ]
    if isinstance(state, CardState):
        view, kind = screen_view(state.position, seat), functools.partial(alike, state.position)
        moves = [
            own | clicks(view, move, kind) for own, move in zip(moves, view.moves, strict=True)
        ]
        moves += [
            {"action": move.action, "label": move.label, "words": worded(move.label, names)}
            | {"then": then, **clicks(view, move, kind)}
            for move, then in state.position.sequels()
        ]
    return moves


def advice_as_json(
    advice: list[Advice], state: pyspiel.State, seat: int, names: Sequence[str]
) -> Reply:
    moves = [
        move._asdict()
        | {"words": move_in_words(state, seat, move.action, names)}
        | {"chance": chance_of_winning(state.get_game(), move.value)}
        for move in advice
    ]
    return {"status": advice[0].status, "moves": moves}


def judgement_as_json(judgement: Judgement, state: pyspiel.State, names: Sequence[str]) -> Reply:
    seat, played, best, *_ = judgement
    return judgement.as_json() | {
        "words": move_in_words(state, seat, played.action, names),
        "best_words": move_in_words(state, seat, best.action, names),
        "chance": chance_of_winning(state.get_game(), played.value),
        "best_chance": chance_of_winning(state.get_game(), best.value),
    }


def deck_as_json(game: pyspiel.Game) -> list[list[Reply]]:
    """A row for each suit, with each card that the rules can tell apart and its copies."""
    copies = Counter(game.settings.kinds if isinstance(game, CardGame) else ())
    rows = itertools.groupby(copies, lambda card: card.rank if card.suit is None else card.suit)
    return [[{"name": card.name, "copies": copies[card]} for card in row] for _, row in rows]


def takes_a_score(game: pyspiel.Game) -> bool:
    try:
        at_score(game, 0, [1] * game.num_players())
    except RehydrateError:
        return False
    return True


def variant_in_words(game: pyspiel.Game) -> str:
    def option(name: str, value: object) -> str:
        if isinstance(value, bool):
            return name if value else f"no {name}"
        return "one deal" if name == "deal" else f"{name} {value}"

    changed = game.changed_parameters if isinstance(game, CardGame) else {}
    return ", ".join(option(name.replace("_", " "), value) for name, value in changed.items())
