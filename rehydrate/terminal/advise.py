"""Following a game at a real table, by asking only what one player can know."""

import contextlib
from pathlib import Path

from rich.console import Console

from rehydrate.session.messages import worded
from rehydrate.session.narrator import screen_view
from rehydrate.story.advising import Counsel
from rehydrate.story.asking import names_for
from rehydrate.story.follow import Followed, follow
from rehydrate.story.questions import Question
from rehydrate.terminal.progress import progress_bar
from rehydrate.terminal.screen import read_line, with_cards
from rehydrate.terminal.view import draw_advice, draw_view
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.support.atomic_write import replacing

HELP = (
    "Answer each question, or type undo, moves or quit. On your turn, ok makes the likeliest move."
)
MOST_LISTED = 10


def show_advice(console: Console, story: Followed, advice: list[Advice]) -> None:
    state, names = story.state, names_for(story.seat, story.game.num_players())
    if isinstance(state, CardState):
        view = screen_view(state.position, story.seat)
        console.print("", draw_view(view, names), with_cards(worded(view.prompt, names), "bold"))
    console.print(draw_advice(advice, state, story.seat, names))


class LiveGame:
    def __init__(self, console: Console, counsel: Counsel, story: Followed, path: Path) -> None:
        self._console, self._counsel, self._path = console, counsel, path
        # One for each line that was typed, and before those for each step of a resumed story.
        self._stories = [story]
        self._told = len(self._news(story))

    def run(self) -> None:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
        self._console.print(HELP)
        with contextlib.suppress(EOFError):
            while (question := self._stories[-1].question) is not None:
                self._ask(self._stories[-1], question)
            self._console.print("The game is over.", style="bold")

    def _ask(self, story: Followed, question: Question) -> None:
        console, likeliest = self._console, ""
        if story.is_own_turn:
            with progress_bar() as self._counsel.adviser.on_progress:
                advice = self._counsel.advise(story)
            show_advice(console, story, advice)
            best = max(advice, key=lambda move: move.probability).action
            likeliest = next(option.label for option in question.options if option.action == best)
        while True:
            console.print(with_cards(_in_full(question), "bold cyan"))
            typed = read_line(console)
            try:
                match typed.lower():
                    case "quit" | "exit":
                        raise EOFError
                    case "" | "help" | "?":
                        console.print(HELP)
                    case "moves":
                        likely = [option.words for option in question.options if option.is_likely]
                        console.print(
                            with_cards(", ".join(likely) or "Type the cards, as in AS 10h.")
                        )
                    case "undo":
                        return self._go_to(self._undone())
                    case word:
                        answer = likeliest if word == "ok" and likeliest else typed
                        return self._go_to(follow(story.game, story.text() + answer))
            except RehydrateError as error:
                console.print(with_cards(f"{error} Nothing was added.", "yellow"))

    def _undone(self) -> Followed:
        story = self._stories[-1]
        if not story.answers:
            raise RehydrateError("There is no answer to take back.")
        self._stories.pop()
        return (
            self._stories.pop()
            if self._stories
            else follow(story.game, story.text(story.answers[:-1]))
        )

    def _go_to(self, story: Followed) -> None:
        self._stories.append(story)
        news = self._news(story)
        for line in news[self._told :]:
            self._console.print(with_cards(line, "bold"))
        self._told = len(news)
        try:
            with replacing(self._path) as temporary:
                temporary.write_text(story.text(), encoding="utf-8")
        except RehydrateError as error:  # a full disk must not end the game
            self._console.print(printable(f"This is not being saved. {error}"), style="yellow")

    @staticmethod
    def _news(story: Followed) -> list[str]:
        return [line.text for line in story.lines() if line.kind == "news"]


def _in_full(question: Question) -> str:
    likely = [option.words for option in question.options if option.is_likely]
    if question.size > 1:
        return f"{question.text} ({question.size} cards)"
    return question.text + f" ({', '.join(likely)})" * (0 < len(likely) <= MOST_LISTED)
