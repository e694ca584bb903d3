"""Playing in a terminal."""

import contextlib
import shlex
import sys
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown

from rehydrate.catalog import rules_page
from rehydrate.session.messages import names_at, view_with_names, with_names
from rehydrate.session.session import Session
from rehydrate.terminal.progress import progress_bar
from rehydrate.terminal.screen import draw_menu, draw_moves, draw_view, signed, with_cards
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError, nearest
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.text.typed_moves import find_move, find_steps
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel

HELP = "Type a move or its number, or hint, undo, rules or quit."
LONGEST_LINE = 10_000  # characters
COMMANDS = ("hint", "undo", "rules", "quit", "help")
ALIASES = {"?": "help", "q": "quit", "exit": "quit", "u": "undo", "h": "hint"}


class _Quit(Exception):
    pass


class TerminalPlay:
    def __init__(self, console: Console, session: Session, record: Path | None = None) -> None:
        self.console, self.session, self.record = console, session, record
        self._news_told = len(self._news()) if session.moves else 0
        self._warned_of_estimates = False
        self._names = names_at({session.seat: ""}, session.game.num_players())

    def run(self) -> None:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
        session = self.session
        self.console.print(printable(short_name(session.game)), style="bold", soft_wrap=True)
        self.console.print(f"You are player {session.seat}. The seed is {session.seed}.\n{HELP}")
        try:
            while not session.state.is_terminal():
                if session.is_persons_turn:
                    self._persons_turn()
                else:
                    self._advance(None)
        except (_Quit, EOFError):
            self.console.print("\nLeft the game.")
        else:
            self._show_ending()
        finally:
            session.thinker.rest()
            self._save()
        if self.record is not None:
            path = shlex.quote(str(self.record))
            over = session.state.is_terminal()
            command = f"review {path}" if over else f"play --record {path} --resume"
            self.console.print(printable(f"Saved. Next: rehydrate {command}"), soft_wrap=True)

    def _save(self) -> None:
        if self.record is not None:
            self.session.record().save(self.record)

    def _persons_turn(self) -> None:
        session = self.session
        self._save()
        labels = spiel.labels_of(session.state, session.seat)
        self._show_position(session.seat)
        self.console.print(draw_menu(labels))
        while True:
            session.ponder()
            typed = self._read()
            command = _command(typed, list(labels.values()))
            try:
                if command == "undo":
                    session.undo()
                    self._news_told = len(self._news())
                    self.console.print("Took back your last move.")
                    return
                if command is not None:
                    self._obey(command)
                    continue
                actions = self._steps(typed, labels)
            except RehydrateError as error:
                self.console.print(with_cards(str(error), "yellow"))
                continue
            for action in actions:
                self._advance(action)
            return

    def _steps(self, typed: str, labels: dict[int, str]) -> list[int]:
        state = self.session.state
        try:
            if isinstance(state, CardState) and state.current_player() >= 0:
                return find_steps(typed, state.position)
            return [find_move(typed, labels)]
        except RehydrateError:
            if (command := nearest(typed, COMMANDS)) is None:
                raise
            raise RehydrateError(f"Did you mean {command}? {HELP}") from None

    def _read(self) -> str:
        if sys.stdin.isatty():
            typed = input("> ")
        else:
            self.console.print("> ", end="")
            typed = _piped_line()
            self.console.print(printable(typed))
        return typed.replace("\ufeff", "").strip()

    def _obey(self, command: str) -> None:
        session = self.session
        if command == "quit":
            raise _Quit
        if command == "rules":
            self.console.print(Markdown(rules_page(session.game)))
        elif command == "hint":
            with progress_bar() as session.coach.adviser.on_progress:
                advice = session.advice(session.state, session.seat)
            moves = [(move.label, move.probability, move.value) for move in advice]
            self.console.print(draw_moves(moves, f"Your value ({advice[0].status})"))
            if advice[0].status == "estimated":
                self._warn_of_estimates()
        else:
            self.console.print(HELP)

    def _advance(self, action: int | None) -> None:
        session = self.session
        with progress_bar(not session.state.is_chance_node()) as show:
            for bot in session.bots.values():
                bot.adviser.on_progress = show
            played = session.advance(action)
        for move in played:
            label = with_names(move.label, self._names)
            self.console.print(with_cards(f"{self._names[move.player]}: {label}"))
            if not move.proved and session.bots[move.player].level == "best":
                self._warn_of_estimates()
        # The last news of a game is the prompt of its final screen.
        for news in self._news()[self._news_told : -1 if session.state.is_terminal() else None]:
            self.console.print(with_cards(with_names(news, self._names), "bold"))
            self._news_told += 1

    def _warn_of_estimates(self) -> None:
        if not self._warned_of_estimates:
            self._warned_of_estimates = True
            self.console.print(printable(self.session.why_estimated()), style="dim", soft_wrap=True)

    def _show_position(self, viewer: int | None) -> None:
        state, seat = self.session.state, self.session.seat
        self.console.print()
        if isinstance(state, CardState):
            view = view_with_names(state.view(viewer), self._names)
            self.console.print(draw_view(view, self._name), with_cards(view.prompt, "bold"))
        elif viewer is None or spiel.hides_nothing(self.session.game):
            self.console.print(printable(str(state)))
        else:
            self.console.print(printable(state.information_state_string(seat)))

    def _show_ending(self) -> None:
        self._show_position(None)
        returns = self.session.state.returns()
        own = returns[self.session.seat]
        outcome = "You lose" if own < max(returns) else "You win" if own > min(returns) else "Level"
        self.console.print(f"{outcome}: {signed(own)}.", style="bold")

    def _news(self) -> list[str]:
        state = self.session.state
        return state.position.announcements() if isinstance(state, CardState) else []

    def _name(self, player: int) -> str:
        return self._names[player].lower()


def _piped_line() -> str:
    line = sys.stdin.readline(LONGEST_LINE + 1)
    if not line:
        raise EOFError
    if len(line := line.rstrip("\r\n")) > LONGEST_LINE:
        raise RehydrateError(f"A line of input is over {LONGEST_LINE:,} characters. Give one move.")
    return line


def _command(typed: str, labels: list[str]) -> str | None:
    word = typed.lower()
    parts = [part for label in labels for part in label.lower().split()]
    if word in ALIASES and any(part.startswith(word) for part in parts):
        return None  # q may mean a queen
    return "help" if not word else word if word in COMMANDS else ALIASES.get(word)
