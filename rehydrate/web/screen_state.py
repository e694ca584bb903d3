"""What a card table must remember beside the moves, in a record's `screen`."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from rehydrate.session.record import typed
from rehydrate.session.session import Session
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import join_cards, parse_cards
from rehydrate_solvers.support import spiel


@dataclasses.dataclass
class ScreenState:
    viewer: int
    version: str = ""
    is_covered: bool = False
    rounds_seen: int = 0  # whose ends have been shown
    chosen: dict[int, int] = dataclasses.field(default_factory=dict)  # while all move at once

    def as_json(self, session: Session) -> dict[str, Any]:
        return {
            "version": self.version,
            "viewer": self.viewer,
            "covered": self.is_covered,
            "rounds_seen": self.rounds_seen,
            "chosen": [{"player": seat, "action": action} for seat, action in self.chosen.items()],
            "picked": [{"move": n, "cards": join_cards(c)} for n, c in session.picked.items()],
        }


def restored(fields: Mapping[str, Any], session: Session) -> ScreenState | None:
    """None if it does not fit the record, as after an edit by hand."""
    try:
        moves, picks = typed(fields, "chosen", list), typed(fields, "picked", list)
        screen = ScreenState(
            typed(fields, "viewer", int),
            typed(fields, "version", str),
            typed(fields, "covered", bool),
            typed(fields, "rounds_seen", int),
            {typed(move, "player", int): typed(move, "action", int) for move in moves},
        )
        picked = {typed(p, "move", int): parse_cards(typed(p, "cards", str)) for p in picks}
    except RehydrateError:
        return None
    state, movers = session.state, spiel.movers(session.state)
    are_legal = all(
        seat in movers and seat in session.people and action in spiel.actions_of(state, seat)
        for seat, action in screen.chosen.items()
    )
    is_pending = not screen.chosen or len(screen.chosen) < len(movers)
    is_dealt = session.is_racing or not state.is_chance_node()
    if not (are_legal and is_pending and is_dealt and screen.viewer in session.people):
        return None
    session.picked = picked
    return screen
