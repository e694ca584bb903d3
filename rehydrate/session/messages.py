"""A game in plain words, with the players' names, as far as one of them saw it."""

import dataclasses
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from rehydrate.session.session import UNSEEN_MOVE, Session
from rehydrate_games.parts.rules import Event
from rehydrate_games.parts.seats import CHANCE, EVERYONE, sees
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import Fact, View
from rehydrate_solvers.support import spiel

YOU, FACE_UP = "You", "Face up:"
LONGEST_LIST = 13  # more cards than this, seen together, are a deal and are not read out
_PLAYERS = re.compile(r"\b[Pp]layers ((?:\d+, )*\d+) and (\d+)\b")
_PLAYER = re.compile(r"\b[Pp]layer (\d+)\b('s)?")
_OF_PLAYER = re.compile(r"(.+) of player (\d+)")
_WHO_IS_NEXT = re.compile(r"player \d+ is next")  # the move that follows says as much
_IRREGULAR = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}
# A second verb of the same subject, as in "scores a point and wins the game".
_SECOND_VERB = re.compile(
    r"([,;]|\band|\bbut|\bso|\bthen) (is|has|goes|wins|loses|scores|takes|gets|draws|leads|starts"
    r"|picks|keeps|plays|shows|pays|leaves|gives|holds|lays|ends|drops|turns|puts|makes|melds)\b"
)


class Line(NamedTuple):
    kind: Literal["move", "news", "chance"]
    player: int | None
    text: str


def names_at(people: Mapping[int, str], seats: int) -> list[str]:
    def name(seat: int) -> str:
        if seat in people:
            return people[seat] or (YOU if len(people) == 1 else f"Player {seat}")
        return "Bot" if seats - len(people) == 1 else f"Bot {seat}"

    names = [name(seat) for seat in range(seats)]
    return [f"{own} ({seat})" if names.count(own) > 1 else own for seat, own in enumerate(names)]


def headline(returns: Sequence[float], names: list[str]) -> str:
    top = [name for name, own in zip(names, returns, strict=False) if own == max(returns)]
    if len(top) in (0, len(returns)):
        return "A draw" if len(returns) > 1 else "The end"
    if len(top) == 1:
        return "You win" if top == [YOU] else f"{top[0]} wins"
    return f"{', '.join(top[:-1])} and {top[-1]} win"


def with_names(text: str, names: list[str]) -> str:
    """The rules speak of "player 0".

    >>> with_names("Player 0 passes and loses to player 1. It is player 0's lead.", ["You", "Bot"])
    'You pass and lose to Bot. It is your lead.'
    """
    return "".join(_named(sentence, names) for sentence in re.split(r"(?<=[.:])(?= )", text))


def view_with_names(view: View, names: list[str]) -> View:
    """Its facts and its prompt. The labels of its moves stay as a person must type them."""

    def title(name: str) -> str:
        """As a zone is titled: "Coins: you"."""
        if match := _OF_PLAYER.fullmatch(name):
            return f"{match[1]}: {names[int(match[2])].lower()}"
        return with_names(name, names)

    in_a_list = [name if name == YOU else name.lower() for name in names]
    facts = [
        Fact(title(name), number, with_names(text, in_a_list)) for name, number, text in view.facts
    ]
    return dataclasses.replace(view, facts=tuple(facts), prompt=with_names(view.prompt, names))


def _named(sentence: str, names: list[str]) -> str:
    if YOU in names:
        you = rf"(?<!\bof )(?<!\bto )(?<!\bby )(?<!from )\b[Pp]layer {names.index(YOU)}"
        sentence = re.sub(rf"({you} )(\w+s)\b(.*?)(?=[Pp]layer \d|$)", _second_person, sentence)
    sentence = _PLAYERS.sub(_each_by_number, sentence)

    def name(match: re.Match[str]) -> str:
        if int(match[1]) >= len(names):
            return match[0]
        if (found := names[int(match[1])]) != YOU:
            return found + (match[2] or "")
        stands_alone = not sentence[match.end() :].startswith(" ")
        word = ("yours" if stands_alone else "your") if match[2] else "you"
        return word.capitalize() if match[0][0] == "P" else word

    return _PLAYER.sub(name, sentence)


def _each_by_number(match: re.Match[str]) -> str:
    listed = ", player ".join(match[1].split(", "))
    return f"{match[0][0]}layer {listed} and player {match[2]}"


def _second_person(match: re.Match[str]) -> str:
    rest = _SECOND_VERB.sub(lambda second: f"{second[1]} {_plain_verb(second[2])}", match[3])
    return match[1] + _plain_verb(match[2]) + rest


def _plain_verb(verb: str) -> str:
    if verb in ("as", "its", "this", "plus", "less"):
        return verb
    if re.search(r"\w\w+ies$", verb):
        return f"{verb[:-3]}y"
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ss|ch|sh)es$|s$", "", verb)


def story(session: Session, viewer: int, names: list[str], most: int) -> list[Line]:
    """The last lines of the game so far."""
    state = session.state
    if isinstance(state, CardState):
        lines = _told(state.position.log, viewer)
    else:
        is_open = spiel.hides_nothing(session.game) or state.is_terminal()
        lines = [
            Line("move", player, label if is_open or player == viewer else UNSEEN_MOVE)
            for player, _, label in session.moves
            if player != CHANCE
        ]
    return [line._replace(text=with_names(line.text, names)) for line in lines[-most:]]


def _told(log: tuple[Event, ...], viewer: int) -> list[Line]:
    lines: list[Line] = []
    for are_cards, events in itertools.groupby(log, lambda event: not event[2].startswith(";")):
        if are_cards:
            lines += _cards_seen(list(events), viewer) if lines else []
            continue
        for actor, _, text, audience, otherwise in events:
            words = (text if sees(viewer, audience) else otherwise).removeprefix("; ")
            if words and actor >= 0:
                lines.append(Line("move", actor, words.removeprefix(f"{actor} ")))
            elif words and not _WHO_IS_NEXT.fullmatch(words):
                if lines and actor != CHANCE and _repeats(lines[-1], words):
                    lines.pop()
                lines.append(Line("chance" if actor == CHANCE else "news", None, words))
    return lines


def _repeats(line: Line, news: str) -> bool:
    """Whether the news names all the cards that this line showed."""
    cards = line.text.removeprefix(FACE_UP).split()
    return line.text.startswith(FACE_UP) and set(cards) <= set(re.findall(r"\w+", news))


def _cards_seen(events: list[Event], viewer: int) -> list[Line]:
    if len(events) > LONGEST_LIST:
        return [Line("chance", None, "The cards are dealt.")]
    seen = [(audience, text) for _, _, text, audience, _ in events if sees(viewer, audience)]
    private = "".join(text for audience, text in seen if audience != EVERYONE)
    public = "".join(text for audience, text in seen if audience == EVERYONE)
    parts = (("You see", private), (FACE_UP, public))
    return [Line("chance", None, opening + cards) for opening, cards in parts if cards]
