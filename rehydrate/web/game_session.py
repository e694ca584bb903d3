"""One game in a browser: what may be asked of it, and all that is sent of it."""

import contextlib
import dataclasses
import itertools
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyspiel

from rehydrate.session.messages import Line, headline, names_at, story, with_names
from rehydrate.session.record import Record, typed
from rehydrate.session.review import decisions, judge
from rehydrate.session.session import Session
from rehydrate.web.board import Board, drawn
from rehydrate.web.click_targets import changes, clicks
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_games.registry import short_name
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.support import spiel

LONGEST_LOG = 300  # lines
Reply = dict[str, Any]


class Stale(RehydrateError):
    """The request was made of a position that has passed."""

    def __init__(self, scene: Reply) -> None:
        super().__init__("The game had moved on, so that changed nothing.")
        self.scene = scene


class Busy(Exception):
    """An earlier request is still thinking. Ask again soon."""


@contextlib.contextmanager
def unless_busy(lock: threading.Lock) -> Iterator[None]:
    """Waiting for the lock would tie up a thread that another table may need."""
    if not lock.acquire(blocking=False):
        raise Busy
    try:
        yield
    finally:
        lock.release()


class GameSession:
    """Every change gives a new `version`, and is made only if the request names the last one.

    With `has_curtain`, people who share a screen are sent their cards only when they ask: at the
    start, and after anything that may have put someone else in front of it.
    """

    def __init__(
        self,
        key: str,
        session: Session,
        save: Callable[[Record], None],
        screen: Mapping[str, Any] | None = None,
    ) -> None:
        """`screen` is from its last saved record. With it, a page that was open just carries on."""
        self.key, self.session, self._save = key, session, save
        self._names = names_at(session.people, session.game.num_players())
        self._viewer, self.has_curtain, self._is_covered = session.seat, False, False
        self._chosen: dict[int, int] = {}  # by people, while all move at once
        self._before: pyspiel.State | None = None  # the last mover's run of moves
        self._last_movers: set[int] = set()
        self._estimates, self._unsaved = False, ""
        # A search has a lock of its own, so that a person can move or undo in the meantime.
        self._changing, self._thinking = threading.RLock(), threading.Lock()
        if not (screen and self._restored(screen)):
            self._changed()

    def look(self) -> Reply:
        """The scene for a page that has just opened, and so for anyone."""
        with self._changing:
            return self._changed() if self._cover() else self._pondered()

    def move(self, version: str, action: int) -> Reply:
        with self._at(version):
            self._check_turn()
            if action not in spiel.actions_of(self.session.state, self._viewer):
                raise RehydrateError(f"Action {quoted(action)} is not legal here.")
            if (late := self.session.move_for_lateness()) not in (None, action):
                self._apply({self._viewer: late})
            self._chosen[self._viewer] = action
            if len(self._chosen) == len(spiel.movers(self.session.state)):
                self._apply({})
            return self._changed()

    def step(self, version: str) -> Reply:
        """Let the bots move until the viewer learns of it, so that secret moves are not counted."""
        with self._at(version):
            if self._phase != "waiting":
                raise RehydrateError("No bot is to move.")
            state, known = self.session.state, self._known()
        with unless_busy(self._thinking):
            while True:
                choices = self.session.bots_choices(state)
                with self._changing:
                    if version != self.version:
                        return self.scene()
                    self._estimates |= any(map(self.session.was_estimated, choices))
                    self._apply(choices)
                    self.session.deal()
                    if known is None or self._known() != known or self._phase != "waiting":
                        return self._changed()
                    state = self.session.state

    def undo(self, version: str) -> Reply:
        with self._at(version):
            if not self._chosen:
                self.session.undo()
            self._chosen, self._before, self._last_movers = {}, None, set()
            self._cover()
            return self._changed()

    def hand_over(self, version: str) -> Reply:
        """The next person has the screen."""
        with self._at(version):
            if self._phase != "handover":
                raise RehydrateError("Nobody is waiting for the screen.")
            self._viewer, self._is_covered = self._people_to_move[0], False
            self.session.restart_clock()
            return self._changed()

    def hint(self, version: str) -> Reply:
        with self._at(version):
            self._check_turn()
            state, seat = self.session.state, self._viewer
        with unless_busy(self._thinking):
            advice = self.session.advice(state, seat)
        with self._changing:
            self.session.ponder()
        return advice_as_json(advice, self._names)

    def review(self, index: int) -> Reply:
        """One of the people's decisions, so that a long review arrives piece by piece."""
        with self._changing:
            self._check_over()
            made = decisions(self.session)
        if index not in range(len(made)):
            raise RehydrateError(f"This game has {len(made)} moves to review.")
        with unless_busy(self._thinking):
            judgement = judge(self.session, made[index])
        moves_before, seat, action = made[index]
        state = self.session.state_after(moves_before)
        return {
            **judgement.as_json(),
            "label": with_names(judgement.played.label, self._names),
            "best": with_names(judgement.best.label, self._names),
            "advice": advice_as_json(self.session.advice(state, seat), self._names),
            "felt": drawn(state, seat, self._names),
            "steps": next(m["steps"] for m in self._moves(state, seat) if m["action"] == action),
        }

    def record(self) -> Reply:
        with self._changing:
            self._check_over()
            return {"text": self.session.record().text()}

    def scene(self) -> Reply:
        """All that the person at the screen may know."""
        with self._changing:
            session, phase, viewer = self.session, self._phase, self._viewer
            game, state = session.game, session.state
            is_covered = self._is_covered and phase != "over"
            lines = [] if is_covered else story(session, viewer, self._names, LONGEST_LOG)
            recent = _since_the_last_turn(lines, viewer)
            scene = {
                "key": self.key,
                "version": self.version,
                "phase": phase,
                "name": game.about.name if isinstance(game, CardGame) else None,
                "title": game.get_type().long_name or short_name(game),
                "variant": _variant(game),
                "level": session.level if session.bots else None,
                "names": self._names,
                "people": list(session.people),
                "viewer": viewer,
                "movers": self._people_to_move
                or sorted(set(spiel.movers(state)) - {*self._chosen}),
                "covered": is_covered,
                "felt": "" if is_covered else self._board(recent),
                "prompt": "" if is_covered else self._prompt(),
                "moves": self._moves(state, viewer) if phase == "yours" else [],
                "log": [line._asdict() for line in lines],
                "recent": len(recent),
                "can_undo": bool(session.turns or self._chosen),
                "estimates": self._estimates,
                "unsaved": self._unsaved,
                "may_compile": all(
                    bot.adviser.may_compile for bot in (session.coach, *session.bots.values())
                ),
            }
            return scene | {"ending": self._ending()} if phase == "over" else scene

    @property
    def _people_to_move(self) -> list[int]:
        movers = spiel.movers(self.session.state)
        return [seat for seat in movers if seat in self.session.people and seat not in self._chosen]

    @property
    def _phase(self) -> str:
        if self.session.state.is_terminal():
            return "over"
        people = self._people_to_move
        is_theirs = self._viewer in people and not self._is_covered
        return "yours" if is_theirs else "handover" if people else "waiting"

    @contextlib.contextmanager
    def _at(self, version: str) -> Iterator[None]:
        with self._changing:
            if version != self.version:
                raise Stale(self._changed() if self._cover() else self.scene())
            yield

    def _known(self) -> str | None:
        state = self.session.state
        return (
            state.information_state_string(self._viewer) if isinstance(state, CardState) else None
        )

    def _check_turn(self) -> None:
        if self._phase != "yours":
            raise RehydrateError("It is not your turn.")

    def _check_over(self) -> None:
        if self._phase != "over":
            raise RehydrateError("That would show hidden cards. Finish the game first.")

    def _apply(self, more: dict[int, int]) -> None:
        choices, self._chosen = self._chosen | more, {}
        if set(choices) != self._last_movers or len(choices) > 1:
            self._before, self._last_movers = self.session.state, set(choices)
        self.session.apply(choices)

    def _changed(self) -> Reply:
        self.session.deal()
        if self._phase == "handover" and spiel.hides_nothing(self.session.game):
            self._viewer = self._people_to_move[0]
        self.version = secrets.token_hex(6)
        screen = {
            "version": self.version,
            "viewer": self._viewer,
            "covered": self._is_covered,
            "chosen": [{"player": seat, "action": action} for seat, action in self._chosen.items()],
        }
        try:
            self._save(dataclasses.replace(self.session.record(), screen=screen))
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
        session, was_covered = self.session, self._is_covered
        is_shared = len(session.people) > 1 and not spiel.hides_nothing(session.game)
        self._is_covered |= self.has_curtain and is_shared and not session.state.is_terminal()
        return self._is_covered != was_covered

    def _restored(self, screen: Mapping[str, Any]) -> bool:
        """False if it does not fit the record, as after an edit by hand."""
        state, waiting = self.session.state, self._people_to_move
        try:
            listed = typed(screen, "chosen", list)
            chosen = {typed(move, "player", int): typed(move, "action", int) for move in listed}
            version, viewer = typed(screen, "version", str), typed(screen, "viewer", int)
            is_covered = typed(screen, "covered", bool)
        except RehydrateError:
            return False
        are_legal = all(p in waiting and a in spiel.actions_of(state, p) for p, a in chosen.items())
        is_pending = not chosen or len(chosen) < len(spiel.movers(state))
        if state.is_chance_node() or not (
            are_legal and is_pending and viewer in self.session.people
        ):
            return False
        self.version, self._viewer, self._is_covered = version, viewer, is_covered
        self._chosen = chosen
        return True

    def _board(self, recent: list[Line]) -> str:
        state, before = self.session.state, self._before
        viewer = None if state.is_terminal() else self._viewer
        if not isinstance(state, CardState):
            return drawn(state, viewer, self._names)
        view, marked = state.view(viewer), set()
        if before is not None and before.position.shuffles == state.position.shuffles:
            marked = changes(before.view(viewer), view)
        return Board(view, self._names, marked, _last_said(recent), self._viewer).html()

    def _prompt(self) -> str:
        state = self.session.state
        if not isinstance(state, CardState):
            return "" if state.is_terminal() else "Choose a move."
        return with_names(state.view(self._viewer).prompt, self._names)

    def _moves(self, state: pyspiel.State, seat: int) -> list[Reply]:
        if not isinstance(state, CardState):
            labels = spiel.labels_of(state, seat).items()
            return [{"action": a, "label": label, "steps": [], "loose": 0} for a, label in labels]
        view = state.view(seat)
        return [
            {"action": move.action, "label": with_names(move.label, self._names)}
            | clicks(view, move)
            for move in view.moves
        ]

    def _ending(self) -> Reply:
        returns = self.session.state.returns()
        return {
            "headline": headline(returns, self._names),
            "returns": returns,
            "seed": str(self.session.seed),
            "decisions": len(decisions(self.session)),
        }


def advice_as_json(advice: list[Advice], names: list[str]) -> Reply:
    moves = [move._replace(label=with_names(move.label, names))._asdict() for move in advice]
    return {"status": advice[0].status, "moves": moves}


def _variant(game: pyspiel.Game) -> str:
    if not isinstance(game, CardGame):
        return ""
    changed = game.changed_parameters.items()
    return ", ".join(f"{name}={value}" for name, value in changed if name != "deal")


def _since_the_last_turn(lines: list[Line], viewer: int) -> list[Line]:
    own = [index for index, line in enumerate(lines) if line.player == viewer]
    return lines[own[-1] if own else 0 :]


def _last_said(lines: list[Line]) -> dict[int, str]:
    """The end of each player's latest run of moves."""
    runs: dict[int, list[str]] = {}
    last = None
    for kind, player, text in lines:
        if player is not None:
            runs[player] = [*runs[player], text] if player == last else [text]
        if kind != "chance":
            last = player
    return {player: ", ".join(_with_counts(run)[-3:]) for player, run in runs.items()}


def _with_counts(run: list[str]) -> list[str]:
    counts = [(text, len(list(same))) for text, same in itertools.groupby(run)]
    return [text + f" ({count} times)" * (count > 1) for text, count in counts]
