"""One game in a browser: what may be asked of it, and who may see what."""

import contextlib
import dataclasses
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyspiel

from rehydrate.session.messages import events_in, names_at
from rehydrate.session.record import Record
from rehydrate.session.review import decisions, judge
from rehydrate.session.session import Session
from rehydrate.web import race, scene
from rehydrate.web.board import drawn
from rehydrate.web.replies import Reply, advice_as_json, judgement_as_json, moves_as_json
from rehydrate.web.screen_state import ScreenState, restored
from rehydrate.web.thinking import unless_busy
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.real_time import WAIT
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.support import spiel


class Stale(RehydrateError):
    """The request was made of a position that has passed."""

    def __init__(self, shown: Reply) -> None:
        super().__init__("The game had moved on, so that changed nothing.")
        self.scene = shown


class Manner(NamedTuple):
    """What a client asks for. Our page asks for all three, and a script need know of none."""

    curtain: bool = False  # people who share a screen are sent their cards only when they ask
    pauses: bool = False  # play stops at the end of each round
    real_time: bool = False


PLAIN = Manner()


class GameSession:
    """Every change gives a new `version`, and is made only if the request names the last one."""

    def __init__(
        self,
        key: str,
        session: Session,
        save: Callable[[Record], None],
        screen: Mapping[str, Any] | None = None,
        manner: Manner = PLAIN,
        strategy: str = "",
    ) -> None:
        """`screen` is from its last saved record. With it, a page that was open just carries on."""
        self.key, self.session, self._save, self._manner = key, session, save, manner
        self.strategy = strategy  # the id of the table that its bots play from, if one was chosen
        self._names = names_at(session.people, session.game.num_players())
        self._before: pyspiel.State | None = None  # the last mover's run of moves
        self._last_movers: set[int] = set()
        self._overtaken: set[str] = set()  # versions that only bots have moved on from
        self._estimates, self._unsaved = False, ""
        # A search has a lock of its own, so that a person can move or undo in the meantime.
        self._changing, self._thinking = threading.RLock(), threading.Lock()
        kept = restored(screen, session) if screen else None
        self._screen = kept or ScreenState(session.seat, rounds_seen=len(self._round_ends))
        if kept is None:
            self._changed()

    @property
    def version(self) -> str:
        return self._screen.version

    @property
    def is_unsaved(self) -> bool:
        return bool(self._unsaved)

    def play_in(self, manner: Manner) -> None:
        """A curtain, once asked for, stays."""
        with self._changing:
            self._manner = manner._replace(curtain=manner.curtain or self._manner.curtain)
            if self.session.is_racing and not self._is_live:
                self._changed()

    def look(self) -> Reply:
        """The scene for a page that has just opened, and so for anyone."""
        with self._changing:
            return self._changed() if self._cover() else self._pondered()

    def move(
        self, version: str, action: int, then: Sequence[int] = (), picked: Cards = ()
    ) -> Reply:
        """`then` are the same person's next moves, and `picked` the cards that they clicked."""
        with self._changing:
            is_in_time = version in self._overtaken and self._is_legal([action, *then])
            with self._at(self.version if is_in_time else version):
                self._check_turn()
                if not self._is_legal([action, *then]):
                    raise RehydrateError(f"Action {quoted(action)} is not legal here.")
                session, viewer = self.session, self._screen.viewer
                if session.is_racing:
                    session.apply({CHANCE: viewer})
                if (late := session.move_for_lateness()) not in (None, action):
                    self._apply({viewer: late})
                if picked and (narrator := session.narrator()) and narrator.tracks_faces:
                    session.picked[len(session.moves)] = picked
                for step in (action, *then):
                    self._screen.chosen[viewer] = step
                    if len(self._screen.chosen) == len(spiel.movers(session.state)):
                        self._apply({})
                self._overtaken.clear()
                return self._changed()

    def step(self, version: str) -> Reply:
        """Let the bots move until the viewer learns of it, so that secret moves are not counted."""
        with self._at(version):
            is_live = self._is_live and bool(race.bots_awake(self.session, self.session.state))
            if not (is_live or self._phase == "waiting"):
                raise RehydrateError("No bot is to move.")
            session, state, known = self.session, self.session.state, self._known()
        with unless_busy(self._thinking):
            while True:
                if is_live:
                    steps = race.next_bots_turn(session, state)
                else:
                    steps = [session.bots_choices(state)]
                with self._changing:
                    if version != self.version:
                        return self.scene()
                    for choices in steps:
                        self._estimates |= any(map(session.was_estimated, choices))
                        self._apply(choices)
                    session.deal(self._is_live)
                    self._overtaken |= {version} if is_live else set()
                    if known is None or self._known() != known or self._phase != "waiting":
                        return self._changed()
                    state = session.state

    def undo(self, version: str) -> Reply:
        with self._changing, self._at(self.version if version in self._overtaken else version):
            if not self._screen.chosen:
                self.session.undo()
            self._screen.chosen, self._screen.rounds_seen = {}, len(self._round_ends)
            self._before, self._last_movers, self._overtaken = None, set(), set()
            self._cover()
            return self._changed()

    def hand_over(self, version: str) -> Reply:
        """The next person has the screen."""
        with self._at(version):
            if self._phase != "handover":
                raise RehydrateError("Nobody is waiting for the screen.")
            self._screen.viewer, self._screen.is_covered = self._people_to_move[0], False
            self.session.restart_clock()
            return self._changed()

    def next_round(self, version: str) -> Reply:
        with self._at(version):
            if self._phase != "round":
                raise RehydrateError("No round has just ended.")
            self._screen.rounds_seen += 1
            self._before = None
            self._cover()
            self.session.restart_clock()
            return self._changed()

    def hint(self, version: str) -> Reply:
        with self._at(version):
            self._check_turn()
            state, seat = self._state_to_move_in, self._screen.viewer
        with unless_busy(self._thinking):
            advice = self.session.advice(state, seat)
        with self._changing:
            self.session.ponder()
        return advice_as_json(advice, state, seat, self._names)

    def verdict(self) -> Reply:
        """On the last free choice of the person at the screen, from what they could then see."""
        with self._changing:
            own = [made for made in decisions(self.session) if made.player == self._screen.viewer]
            if self._screen.is_covered or not own:
                raise RehydrateError("There is no move of yours to judge.")
            state = self.session.state_after(own[-1].moves_before)
        with unless_busy(self._thinking):
            return judgement_as_json(judge(self.session, own[-1], state), state, self._names)

    def review(self, index: int) -> Reply:
        """One of the people's decisions, so that a long review arrives piece by piece."""
        with self._changing:
            self._check_over()
            session, made = self.session, decisions(self.session)
            if index not in range(len(made)):
                raise RehydrateError(f"This game has {len(made)} moves to review.")
            moves_before, seat, action = made[index]
            state, narrator = session.state_after(moves_before), session.narrator(moves_before)
        with unless_busy(self._thinking):
            judgement = judge(session, made[index], state)
        moves = moves_as_json(state, seat, self._names)
        return judgement_as_json(judgement, state, self._names) | {
            "advice": advice_as_json(session.advice(state, seat), state, seat, self._names),
            "felt": drawn(state, seat, self._names, narrator),
            "steps": next(move["steps"] for move in moves if move["action"] == action),
        }

    def record(self) -> Reply:
        with self._changing:
            self._check_over()
            return {"text": self.session.record().text()}

    def scene(self) -> Reply:
        """All that the person at the screen may know."""
        with self._changing:
            session, screen, phase, names = self.session, self._screen, self._phase, self._names
            state = self._state_to_move_in if phase == "yours" else session.state
            if phase == "round":
                end = self._round_ends[screen.rounds_seen]
                shown = scene.of_round(session, end, screen.viewer, self._is_shared, names)
            elif screen.is_covered and phase != "over":
                shown = scene.COVERED
            else:
                shown = scene.of_table(session, state, self._before, screen.viewer, names)
            waiting = sorted(set(spiel.movers(session.state)) - {*screen.chosen})
            seconds = race.seconds_to_next_move(session) if self._is_live else None
            return {
                **scene.heading(session),
                **shown,
                "key": self.key,
                "version": self.version,
                "phase": phase,
                "names": names,
                "viewer": screen.viewer,
                "movers": self._people_to_move or waiting,
                "moves": moves_as_json(state, screen.viewer, names) if phase == "yours" else [],
                "clock": seconds and {"seconds": seconds, "tick": race.moves_by_bots(session)},
                "can_undo": bool(session.turns or screen.chosen),
                "estimates": self._estimates,
                "unsaved": self._unsaved,
            }

    @property
    def _is_live(self) -> bool:
        return self._manner.real_time and race.can_race(self.session)

    @property
    def _is_shared(self) -> bool:
        return len(self.session.people) > 1 and not spiel.hides_nothing(self.session.game)

    @property
    def _round_ends(self) -> list[int]:
        """Their places among the events."""
        return [n for n, event in enumerate(events_in(self.session)) if event.kind == "round"]

    @property
    def _state_to_move_in(self) -> pyspiel.State:
        """In a race, as it will be if the person is the quickest."""
        state = self.session.state
        return state.child(self._screen.viewer) if self.session.is_racing else state

    @property
    def _people_to_move(self) -> list[int]:
        session = self.session
        movers = session.state.legal_actions() if session.is_racing else spiel.movers(session.state)
        return [s for s in movers if s in session.people and s not in self._screen.chosen]

    @property
    def _phase(self) -> str:
        if self.session.state.is_terminal():
            return "over"
        if self._manner.pauses and 0 <= self._screen.rounds_seen < len(self._round_ends):
            return "round"
        people = self._people_to_move
        is_theirs = self._screen.viewer in people and not self._screen.is_covered
        return "yours" if is_theirs else "handover" if people else "waiting"

    @contextlib.contextmanager
    def _at(self, version: str) -> Iterator[None]:
        with self._changing:
            if version != self.version:
                raise Stale(self._changed() if self._cover() else self.scene())
            yield

    def _is_legal(self, actions: Sequence[object]) -> bool:
        if self._phase != "yours":
            return False
        state, viewer = self._state_to_move_in, self._screen.viewer
        for number, action in enumerate(actions, start=1):
            is_theirs = viewer in spiel.movers(state) and type(action) is int
            if not (is_theirs and action in spiel.actions_of(state, viewer)):
                return False
            if number < len(actions):
                if state.current_player() != viewer:
                    return False
                state = state.child(action)
        return True

    def _known(self) -> str | None:
        state, viewer = self.session.state, self._screen.viewer
        return state.information_state_string(viewer) if isinstance(state, CardState) else None

    def _check_turn(self) -> None:
        if self._phase != "yours":
            raise RehydrateError("It is not your turn.")

    def _check_over(self) -> None:
        if self._phase != "over":
            raise RehydrateError("That would show hidden cards. Finish the game first.")

    def _apply(self, more: dict[int, int]) -> None:
        choices, self._screen.chosen = self._screen.chosen | more, {}
        if CHANCE not in choices and (set(choices) != self._last_movers or len(choices) > 1):
            self._before, self._last_movers = self.session.state, set(choices)
        self.session.apply(choices)

    def _changed(self) -> Reply:
        session, screen = self.session, self._screen
        session.deal(self._is_live)
        while self._is_live and race.must_wait(session):
            session.apply({session.seat: WAIT})
            session.turns.pop()  # or an undo would only lead here again
            session.deal(in_real_time=True)
        if not self._manner.pauses:
            screen.rounds_seen = len(self._round_ends)
        if self._phase == "handover" and spiel.hides_nothing(session.game):
            screen.viewer = self._people_to_move[0]
        screen.version = secrets.token_hex(6)
        kept = screen.as_json(session) | ({"strategy": self.strategy} if self.strategy else {})
        try:
            self._save(dataclasses.replace(session.record(), screen=kept))
            self._unsaved = ""
        except RehydrateError as error:  # a full disk must not end the game
            self._unsaved = f"This game is not being saved. {error}"
        return self._pondered()

    def _pondered(self) -> Reply:
        """The scene, for a person who will now take a while over it."""
        self.session.ponder()
        return self.scene()

    def _cover(self) -> bool:
        """Whether that changed anything."""
        was_covered, is_over = self._screen.is_covered, self.session.state.is_terminal()
        self._screen.is_covered |= self._manner.curtain and self._is_shared and not is_over
        return self._screen.is_covered != was_covered
