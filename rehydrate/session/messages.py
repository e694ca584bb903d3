"""A game in plain words, with the players' names, as far as one of them saw it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import pyspiel

from rehydrate.poker import labels_of
from rehydrate.session.session import Session
from rehydrate.text import as_a_name
from rehydrate_games.parts import words
from rehydrate_games.parts.cards.card import Cards, join_cards
from rehydrate_games.parts.events import Event
from rehydrate_games.parts.seats import CHANCE, EVERYONE, sees
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import PlayersFact, View
from rehydrate_games.parts.words import YOU, Words, says
from rehydrate_solvers.support import spiel

UNSEEN_MOVE = "(moved)"  # another game's observation shows what its rules allow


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


def numbered(seats: int) -> list[str]:
    return [f"Player {seat}" for seat in range(seats)]


def worded(text: str, names: Sequence[str]) -> str:
    return words.worded(text, list(map(as_a_name, names)))


def headline(returns: Sequence[float], names: list[str]) -> str:
    top = [seat for seat, own in enumerate(returns[: len(names)]) if own == max(returns)]
    if len(top) in (0, len(returns)):
        return "A draw" if len(returns) > 1 else "The end"
    return words.worded(says("{Who} [wins|win]", who=top), names)


def move_in_words(state: pyspiel.State, seat: int, action: int, names: Sequence[str]) -> str:
    if isinstance(state, CardState):
        return worded(state.position.wording(seat, action), names)
    return labels_of(state, seat)[action]


def facts_in_words(view: View, names: Sequence[str]) -> Iterator[tuple[int | None, str, str]]:
    """The player whom each is about, if it is one; its title; and its text."""
    for fact in view.facts:
        if isinstance(fact, PlayersFact):
            texts = fact.texts.items()
            yield from ((seat, fact.title, str(text)) for seat, text in texts if text != "")
        elif fact.text:
            yield None, worded(fact.name, names), worded(fact.text, names)


def events_in(session: Session) -> list[Event]:
    """A game that is not one of cards has only its moves."""
    if narrator := session.narrator():
        return narrator.events
    is_open = spiel.hides_nothing(session.game) or session.state.is_terminal()
    return [
        Event("move", label, player, (), EVERYONE if is_open else 1 << player, UNSEEN_MOVE)
        for player, _, label in session.moves
        if player != CHANCE
    ]


def story(events: Sequence[Event], viewer: int, names: Sequence[str]) -> list[Line]:
    """A viewer with no seat is told only what everyone is."""
    lines: list[Line] = []
    noticed = [event for event in events if sees(viewer, event.seen_by) or event.otherwise]
    runs = [list(run) for _, run in itertools.groupby(noticed, _run_of)]
    for (first, *more), (following, *_) in itertools.pairwise([*runs, [Event("round")]]):
        if first.cards:
            cards = sum((event.cards for event in more), first.cards)
            text = "" if _names_all(following, cards) else _cards_seen(first, cards, viewer, names)
            lines += [Line("chance", None, text)] * bool(text)
            continue
        for event in (first, *more):
            text = event.words if sees(viewer, event.seen_by) else event.otherwise
            if text and event.kind in ("move", "news", "chance"):
                lines.append(Line(event.kind, event.who, worded(text, names)))
    return lines


def _run_of(event: Event) -> object:
    """Cards that come one after another are told in one line."""
    return event.kind, event.kind != "dealt" and event.seen_by


def _names_all(event: Event, cards: Cards) -> bool:
    fields = event.words.fields if isinstance(event.words, Words) else {}
    return set(cards) <= {*fields.get("cards", ()), fields.get("card")}


def _cards_seen(first: Event, cards: Cards, viewer: int, names: Sequence[str]) -> str:
    if first.kind == "dealt":
        return "The cards are dealt."
    if first.seen_by == EVERYONE:  # a hand that is shown to all lies on the table
        return f"Face up: {join_cards(cards, ' ')}" * (first.kind == "drawn")
    verb = (
        "[draws|draw]" if first.kind == "drawn" and first.seen_by == 1 << viewer else "[sees|see]"
    )
    return worded(says(f"{{Who}} {verb} {{cards}}.", who=viewer, cards=cards), names)
