"""Games without turns, in real time. The clock says who is next, where chance otherwise would."""

import random

import pyspiel

from rehydrate.session.session import Session
from rehydrate_games.parts.real_time import WAIT, RealTime
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.support import spiel

SECONDS_A_MOVE = {"random": 3.5, "easy": 3.5, "medium": 2.7, "hard": 2.0, "best": 1.4}
THINKING_SECONDS = 0.15


def can_race(session: Session) -> bool:
    """People who share a screen cannot each see their own cards at once."""
    return isinstance(bare(session.state), RealTime) and len(session.people) == 1


def bots_awake(session: Session, state: pyspiel.State) -> list[int]:
    movers = state.legal_actions() if state.is_chance_node() else spiel.movers(state)
    return [seat for seat in movers if seat in session.bots]


def seconds_to_next_move(session: Session) -> float | None:
    """Of any bot. The game's own speeds are a handicap on top of the level."""
    speeds = session.game.settings.speeds
    pace = sum(speeds[seat] for seat in bots_awake(session, session.state)) / speeds[session.seat]
    return SECONDS_A_MOVE[session.level] / pace if pace else None


def next_bots_turn(session: Session, state: pyspiel.State) -> list[dict[int, int]]:
    """The steps of one bot's whole move, from chance's naming it. Nothing is applied."""
    steps, awake = [], bots_awake(session, state)
    speeds = [session.game.settings.speeds[seat] for seat in awake]
    (seat,) = random.Random(f"{session.seed} {len(session.moves)}").choices(awake, speeds)
    if state.is_chance_node():
        state, steps = state.child(seat), [{CHANCE: seat}]
    taken, adviser = state.position.steps, session.bots[seat].adviser
    usual, adviser.sampling_seconds = adviser.sampling_seconds, THINKING_SECONDS
    try:
        while state.current_player() == seat and state.position.steps == taken:
            steps.append(session.bots_choices(state))
            if steps[-1][seat] == WAIT:
                break
            state = spiel.after(state, steps[-1])
    finally:
        adviser.sampling_seconds = usual
    return steps


def moves_by_bots(session: Session) -> int:
    return sum(move.player in session.bots for move in session.moves)


def must_wait(session: Session) -> bool:
    """Whether the person is the last awake, with nothing to do but say so."""
    return session.is_persons_turn and session.state.legal_actions() == [WAIT]
