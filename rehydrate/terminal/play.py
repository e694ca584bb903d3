"""Playing in a terminal."""

import contextlib
import shlex
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown

from rehydrate.catalog import rules_page
from rehydrate.session.messages import Line, events_in, move_in_words, names_at, story, worded
from rehydrate.session.narrator import screen_view
from rehydrate.session.session import Session
from rehydrate.terminal.progress import progress_bar
from rehydrate.terminal.screen import read_line, signed, with_cards
from rehydrate.terminal.view import draw_advice, draw_menu, draw_view
from rehydrate.text import CARD_NAME, printable
from rehydrate_games.errors import RehydrateError, nearest
from rehydrate_games.parts.cards.card import card_named, plain_card_text
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.parts.text.typed_moves import find_typed
from rehydrate_games.registry import short_name
from rehydrate_solvers.support import spiel

HELP = "Type a move or its number, or hint, undo, rules or quit."
COMMANDS = ("hint", "undo", "rules", "quit", "help")
STYLES = {"move": "", "news": "bold", "chance": "dim"}
ALIASES = {"?": "help", "q": "quit", "exit": "quit", "u": "undo", "h": "hint"}


class _Quit(Exception):
    pass


class TerminalPlay:
    def __init__(self, console: Console, session: Session, record: Path | None = None) -> None:
        self.console, self.session, self.record = console, session, record
        self._told = len(events_in(session))  # events
        self._warned_of_estimates = False
        self._names = names_at({session.seat: ""}, session.game.num_players())

    def run(self) -> None:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
        session = self.session
        self.console.print(printable(short_name(session.game)), style="bold", soft_wrap=True)
        self.console.print(f"You are player {session.seat}. The seed is {session.seed}.\n{HELP}")
        game = session.game
        if isinstance(game, CardGame) and game.about.for_people and not game.changed_parameters:
            better = f"{game.about.name}({game.about.for_people})"
            self.console.print(f"Most people prefer the house rule in '{better}'.", style="dim")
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
        words = {a: move_in_words(session.state, session.seat, a, self._names) for a in labels}
        self.console.print(draw_menu(labels, words))
        while True:
            session.ponder()
            typed = read_line(self.console)
            command = _command(typed, list(labels.values()))
            try:
                if command == "undo":
                    session.undo()
                    self._told = len(events_in(session))
                    self.console.print("Took back your last move.")
                    return
                if command is not None:
                    self._obey(command)
                    continue
                actions = self._steps(typed, labels, words)
            except RehydrateError as error:
                self.console.print(with_cards(str(error), "yellow"))
                continue
            named = CARD_NAME.findall(plain_card_text(typed))
            session.picked[len(session.moves)] = tuple(map(card_named, named))
            for action in actions:
                self._advance(action)
            return

    def _steps(self, typed: str, labels: dict[int, str], words: dict[int, str]) -> list[int]:
        try:
            return find_typed(typed, bare(self.session.state), labels, words)
        except RehydrateError:
            if (command := nearest(typed, COMMANDS)) is None:
                raise
            raise RehydrateError(f"Did you mean {command}? {HELP}") from None

    def _obey(self, command: str) -> None:
        session = self.session
        if command == "quit":
            raise _Quit
        if command == "rules":
            self.console.print(Markdown(rules_page(session.game)))
        elif command == "hint":
            with progress_bar() as session.coach.adviser.on_progress:
                advice = session.advice(session.state, session.seat)
            self.console.print(draw_advice(advice, session.state, session.seat, self._names))
            if advice[0].status == "estimated":
                self._warn_of_estimates()
        else:
            self.console.print(HELP)

    def _advance(self, action: int | None) -> None:
        session = self.session
        with progress_bar(not session.state.is_chance_node()) as show:
            for bot in session.bots.values():
                bot.adviser.on_progress = show
            movers = spiel.movers(session.state)
            session.advance(action)
            session.deal()
        events, start = events_in(session), self._told
        for end, event in enumerate(events[start:], start + 1):
            if event.kind == "round" or end == len(events):
                self._tell(story(events[self._told : end], session.seat, self._names))
                self._told = end
            if event.kind == "round":
                self.console.print("", draw_view(event.table, self._names))
        if session.level == "best" and any(map(session.was_estimated, movers)):
            self._warn_of_estimates()

    def _tell(self, lines: list[Line]) -> None:
        for kind, player, text in lines:
            speaker = "" if player is None else f"{self._names[player]}: "
            self.console.print(with_cards(speaker + text, STYLES[kind]))

    def _warn_of_estimates(self) -> None:
        if not self._warned_of_estimates:
            self._warned_of_estimates = True
            self.console.print(printable(self.session.why_estimated()), style="dim", soft_wrap=True)

    def _show_position(self, viewer: int | None) -> None:
        state, seat = self.session.state, self.session.seat
        self.console.print()
        if narrator := self.session.narrator():
            view = narrator.dressed(screen_view(state.position, viewer))
            self.console.print(draw_view(view, self._names))
            if viewer is not None:
                self.console.print(with_cards(worded(view.prompt, self._names), "bold"))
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


def _command(typed: str, labels: list[str]) -> str | None:
    word = typed.lower()
    parts = [part for label in labels for part in label.lower().split()]
    if word in ALIASES and any(part.startswith(word) for part in parts):
        return None  # q may mean a queen
    return "help" if not word else word if word in COMMANDS else ALIASES.get(word)
