"""The parts of the server's replies that several screens share: moves, advice and judgements."""

import functools
from collections.abc import Sequence
from typing import Any

import pyspiel

from rehydrate.session.faces import alike
from rehydrate.session.messages import move_in_words, worded
from rehydrate.session.narrator import screen_view
from rehydrate.session.review import Judgement, chance_of_winning
from rehydrate.web.click_targets import clicks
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


def variant_in_words(game: pyspiel.Game) -> str:
    def option(name: str, value: object) -> str:
        if isinstance(value, bool):
            return name if value else f"no {name}"
        return "one deal" if name == "deal" else f"{name} {value}"

    changed = game.changed_parameters if isinstance(game, CardGame) else {}
    return ", ".join(option(name.replace("_", " "), value) for name, value in changed.items())
