"""Playing a game along a story, to its first question that has no answer."""

import bisect
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyspiel

from rehydrate.session.messages import Line
from rehydrate.session.messages import story as told
from rehydrate.session.narrator import Narrator
from rehydrate.session.record import moves_of
from rehydrate.story.asking import names_for
from rehydrate.story.forced import Forced, Forcing, forcing_for
from rehydrate.story.logged import OPENING, Logged
from rehydrate.story.questions import Impossible, Question, Teller, Unanswered
from rehydrate.story.sampled import Sampled
from rehydrate.story.typed import Typed
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.real_time import RealTime
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardGame, CardState
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers.bots.bot import check_seat
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.support import spiel

LONGEST_STORY, LONGEST_ANSWER = 200_000, 2_000  # characters
MOST_HISTORIES = 400_000  # that are searched for an information state of OpenSpiel's own
_PLACES = ("first", "second", "third", "fourth")
_SEAT = re.compile(
    rf"\bseat:? *(\d{{1,3}})\b|\bI (?:go|am|play|sit|went|was) ({'|'.join(_PLACES)})\b",
    re.IGNORECASE,
)


class Followed(NamedTuple):
    game: pyspiel.Game  # starting from the story's score, if it gave one
    seat: int
    scores: tuple[int, ...]  # as given, the player's own first
    state: pyspiel.State | None  # the latest with someone to move. Its hidden cards are made up.
    question: Question | None  # None once the game is over
    answers: list[str]  # one step each
    own_hand: int | None  # which of them gave the latest hand

    @property
    def is_own_turn(self) -> bool:
        return self.question is not None and self.question.player == self.seat

    def narrator(self) -> Narrator | None:
        if not isinstance(self.state, CardState):
            return None
        narrator = Narrator(self.game, Dealer(0))
        narrator.follow(moves_of(self.state), {})
        return narrator

    def lines(self) -> list[Line]:
        """The game so far, in the words of a card table."""
        events = narrator.events if (narrator := self.narrator()) else []
        return told(events, self.seat, names_for(self.seat, self.game.num_players()))

    def text(self, answers: Sequence[str] | None = None) -> str:
        """The story in its plainest form."""
        score = [f"score {'-'.join(map(str, self.scores))}"] * bool(self.scores)
        lines = [f"seat {self.seat}", *score, *(self.answers if answers is None else answers)]
        return "".join(f"{line}\n" for line in lines)


def has_turns(game: pyspiel.Game) -> bool:
    return not (isinstance(game, CardGame) and isinstance(game.opening, RealTime))


def check_has_turns(game: pyspiel.Game) -> None:
    spiel.check_supported(game)
    if not has_turns(game):
        raise RehydrateError(
            f"{game.about.title} has no turns, so there is no moment to advise on."
        )


def follow(game: pyspiel.Game, story: str, seat: int | None = None) -> Followed:
    """With no seat, the story may name one. It is otherwise 0, the first to play."""
    check_has_turns(game)
    if len(story) > LONGEST_STORY:
        raise RehydrateError(f"A story may have up to {LONGEST_STORY:,} characters.")
    story = re.sub(r"(?m)^\s*#.*|[\ufeff\u200b]", "", story)
    if (
        found := _as_information_state(game, " ".join(story.split()).strip("\"'"), seat)
    ) is not None:
        return found
    if named := _SEAT.search(story):
        story = story.replace(named[0], "")
        seat = _one_seat(seat, int(named[1]) if named[1] else _PLACES.index(named[2].lower()))
    check_seat(game, seat := seat or 0)
    others = rf"(?:(?: *[-\u2013\u2014:] *| to | )-?\d{{1,4}}){{{game.num_players() - 1}}}"
    score = re.search(rf"\b(?:at|scores?|lives)\b(?: is)?:? *(-?\d{{1,4}}{others})\b", story, re.I)
    scores = tuple(map(int, re.findall(r"(?<!\d)-?\d+", score[1]))) if score else ()
    answers = [
        part.strip()
        for part in re.split(r"[;\r\n]", story.replace(score[0], ";") if score else story)
    ]
    answers = [answer for answer in answers if re.search(r"[^\s,.]", answer)]
    if any(len(answer) > LONGEST_ANSWER for answer in answers):
        raise RehydrateError(f"One answer may have up to {LONGEST_ANSWER:,} characters.")
    return _followed(at_score(game, seat, scores), seat, scores, Typed(answers))


def at_score(game: pyspiel.Game, seat: int, scores: Sequence[int]) -> pyspiel.Game:
    """A copy of the game whose first deal is played at this score, given from that seat on."""
    if not scores:
        return game
    if not isinstance(game, CardGame):
        raise RehydrateError(f"{short_name(game)} is not a match, so leave out the score.")
    changed = game.with_parameters()
    changed.opening = game.opening.copied()
    changed.opening.start_at(tuple(scores[(n - seat) % len(scores)] for n in range(len(scores))))
    return changed


def _one_seat(given: int | None, named: int) -> int:
    if given not in (None, named):
        raise RehydrateError(f"The story is of seat {named}, not {given}. Leave out the seat.")
    return named


def _as_information_state(game: pyspiel.Game, text: str, seat: int | None) -> Followed | None:
    if not isinstance(game, CardGame):
        return _looked_up(game, text, seat)
    if (opening := OPENING.match(text)) is None:
        return None
    check_seat(game, seat := _one_seat(seat, int(opening[1])))
    rest = text[opening.end() :]
    return _followed(game, seat, (), Logged(rest, seat, game.settings))


def _looked_up(game: pyspiel.Game, text: str, seat: int | None) -> Followed | None:
    """Another game's strings have no common form, so its tree is searched for this one."""
    if not text or not game.get_type().provides_information_state_string:
        return None
    waiting = [game.new_initial_state()]
    if is_open := spiel.hides_nothing(game):
        if not re.fullmatch(r"\d+(, \d+)*", text):
            return None
        waiting = [spiel.state_after(game, list(map(int, text.split(","))))]
    for _ in range(MOST_HISTORIES):
        state = waiting.pop()
        for mover in spiel.movers(state):
            if (
                seat in (None, mover)
                and " ".join(state.information_state_string(mover).split()) == text
            ):
                return Followed(game, mover, (), state, Question("", player=mover), [], None)
        if not is_open:
            waiting += map(state.child, state.legal_actions())
        if not waiting:
            break
    return None


def _followed(game: pyspiel.Game, seat: int, scores: tuple[int, ...], teller: Teller) -> Followed:
    forcing = forcing_for(game)
    follower: Any = (
        Sampled(game, seat, teller) if forcing is None else Forced(game, forcing, seat, teller)
    )
    settled: list[tuple[Any, str]] = []  # each position with a move to make, and its place
    question = None
    try:
        teller.accept(bare(follower.position))
        while True:
            if bare(follower.position).current_player() != CHANCE:
                settled.append((follower.position, teller.place))
            if follower.position.is_terminal():
                break
            before = teller.place
            follower.step()
    except Unanswered as end:
        question, last = end.question, follower.position
        if (
            last.current_player() == CHANCE
            and settled
            and (forcing is None or last.determinizer(seat))
        ):
            settled.append((last, before))  # so that a round's result is told before the next deal
    except Impossible as error:
        _state_at_the_last(follower, settled)  # an earlier slip may be the true cause
        raise RehydrateError(f"{teller.place}: {error}") from None
    state = _state_at_the_last(follower, settled)
    if question and question.player not in (None, seat) and isinstance(follower.position, Forcing):
        held = follower.position.could_be_held()
        options = [
            o._replace(
                is_likely=held is None
                or set(o.cards) <= held
                or o.action in bare(state).legal_actions()
            )
            for o in question.options
        ]
        question = question._replace(options=tuple(options))
    return Followed(game, seat, scores, state, question, teller.answers, teller.own_hand)


def _state_at_the_last(follower: Any, settled: list[tuple[Any, str]]) -> pyspiel.State | None:
    """Or an error, which names the first step that nothing fits."""
    if not settled:
        return None
    try:
        return follower.state_at(settled[-1][0])
    except Impossible as error:
        reasons = {len(settled) - 1: str(error)}
    has_fault = bool(settled[-1][0].fault())

    def is_broken(index: int) -> bool:
        try:
            if fault := settled[index][0].fault():
                raise Impossible(fault)
            if not has_fault:
                follower.state_at(settled[index][0])
        except Impossible as error:
            reasons[index] = str(error)
        return index in reasons

    # The newest step is the likeliest, since a live game is checked at every answer.
    last = len(settled) - 1
    first = (
        bisect.bisect(range(last - 1), False, key=is_broken)
        if last and is_broken(last - 1)
        else last
    )
    raise RehydrateError(f"{settled[first][1]}: {reasons[first]}")
