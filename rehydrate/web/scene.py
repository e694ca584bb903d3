"""What a card table shows of a game: the board, the prompt and the log."""

import itertools
from collections.abc import Sequence

import pyspiel

from rehydrate.session.messages import Line, events_in, headline, story, worded
from rehydrate.session.narrator import screen_view
from rehydrate.session.review import decisions
from rehydrate.session.session import Session
from rehydrate.web.board import Board, drawn
from rehydrate.web.click_targets import changes
from rehydrate.web.race import can_race
from rehydrate.web.replies import Reply, variant_in_words
from rehydrate_games.parts.events import Event
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import short_name

LONGEST_LOG = 300  # lines
MOST_EVENTS = 4 * LONGEST_LOG
COVERED: Reply = {"covered": True, "felt": "", "prompt": "", "log": [], "recent": 0}


def heading(session: Session) -> Reply:
    game, bots = session.game, (session.coach, *session.bots.values())
    return {
        "name": game.about.name if isinstance(game, CardGame) else None,
        "title": game.get_type().long_name or short_name(game),
        "variant": variant_in_words(game).removesuffix("one deal").rstrip(", "),
        "level": session.level if session.bots else None,
        "people": list(session.people),
        "can_race": can_race(session),
        "may_compile": all(bot.adviser.may_compile for bot in bots),
    }


def of_table(
    session: Session,
    state: pyspiel.State,
    before: pyspiel.State | None,
    viewer: int,
    names: list[str],
) -> Reply:
    """`state` is the session's, or in a race the one in which the viewer would move."""
    events, narrator, is_over = events_in(session), session.narrator(), state.is_terminal()
    shown, recent = _told(events, viewer, names)
    seer, result = (None, _result(events, names)) if is_over else (viewer, [])
    if narrator is None:
        shown |= {"felt": drawn(state, seer, names), "prompt": "" if is_over else "Choose a move."}
    else:
        view, marked = screen_view(state.position, seer), set()
        if before is not None and before.position.shuffles == state.position.shuffles:
            marked = changes(screen_view(before.position, seer), view)
        said = {} if is_over else _last_said(recent)
        board = Board(narrator.dressed(view), names, marked, said, viewer, session.game.is_built_in)
        prompt = result[-1] if is_over else worded(view.prompt, names)
        shown |= {"felt": board.html(), "prompt": prompt}
    if not is_over:
        return shown
    ending = {
        "headline": headline(state.returns(), names),
        "result": result,
        "returns": state.returns(),
        "seed": str(session.seed),
        "decisions": len(decisions(session)),
    }
    return shown | {"ending": ending}


def of_round(session: Session, end: int, viewer: int, is_shared: bool, names: list[str]) -> Reply:
    """`end` is its place among the events. People who share the screen all look at this."""
    events = events_in(session)[: end + 1]
    shown, _ = _told(events[:-1], len(names) if is_shared else viewer, names)
    board = Board(events[-1].table, names, near=viewer, names_seats=session.game.is_built_in)
    result = _result(events, names)
    return shown | {"felt": board.html(), "prompt": result[-1], "round": {"result": result}}


def _told(events: Sequence[Event], viewer: int, names: list[str]) -> tuple[Reply, list[Line]]:
    """Also the lines since the viewer's last move in this round."""
    events = events[-MOST_EVENTS:]
    lines = story(events, viewer, names)[-LONGEST_LOG:]
    begun = max((n + 1 for n, event in enumerate(events) if event.kind == "round"), default=0)
    recent = story(events[begun:], viewer, names)[-LONGEST_LOG:]
    recent = recent[max((n for n, line in enumerate(recent) if line.player == viewer), default=0) :]
    log = [line._asdict() for line in lines]
    return {"covered": False, "log": log, "recent": len(recent)}, recent


def _result(events: Sequence[Event], names: list[str]) -> list[str]:
    """The news that followed the last move."""
    last = max((n for n, event in enumerate(events) if event.kind == "move"), default=0)
    return [line.text for line in story(events[last:], len(names), names) if line.kind == "news"]


def _last_said(lines: list[Line]) -> dict[int, str]:
    """The end of each player's latest run of moves."""
    runs: dict[int, list[str]] = {}
    last = None
    for kind, player, text in lines:
        if player is not None:
            runs[player] = [*runs[player], text] if player == last else [text]
        if kind != "chance":
            last = player
    return {player: ", ".join(_with_counts(run)[-2:]) for player, run in runs.items()}


def _with_counts(run: list[str]) -> list[str]:
    counts = [(text, len(list(same))) for text, same in itertools.groupby(run)]
    return [text + f" ({count} times)" * (count > 1) for text, count in counts]
