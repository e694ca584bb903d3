"""A card game followed for a screen: its events, its cards' faces, and how each round ended."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Any

from rehydrate.session.faces import Faces
from rehydrate.session.record import Recorded
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.events import Event
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import CHANCE, EVERYONE, SIMULTANEOUS, only
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import replayed
from rehydrate_games.parts.view import Fact, View
from rehydrate_solvers.deals import Dealer


def screen_view(position: Rules[Any], viewer: int | None) -> View:
    zones = tuple(zone.shown_to(viewer) for zone in position.screen_zones())
    return dataclasses.replace(position.view(viewer), zones=zones)


class Narrator:
    """An event of the kind `round` follows that round's result, and holds its last view."""

    def __init__(self, game: CardGame, dealer: Dealer) -> None:
        self.position, self._dealer = game.opening, dealer
        self.events: list[Event] = []
        self._followed, self._shuffle = 0, -1
        self._picked: tuple[int | None, Cards] = None, ()
        self._follow_cards(self.position)

    def follow(self, moves: Sequence[Recorded], picked: Mapping[int, Cards]) -> None:
        """`moves` are all so far."""
        while self._followed < len(moves):
            at_once = self.position.current_player() == SIMULTANEOUS
            count = self.position.settings.seats if at_once else 1
            made = moves[self._followed : self._followed + count]
            if self._followed in picked:
                self._picked = made[0].player, picked[self._followed]
            self._followed += len(made)
            self._step(made)

    @property
    def tracks_faces(self) -> bool:
        return self._faces.is_needed

    def dressed(self, view: View) -> View:
        """For a view of the present position."""
        return self._faces.dressed(view)

    def _step(self, made: Sequence[Recorded]) -> None:
        self.events += [self._event_of(move) for move in made if not self.position.dealing]
        step = functools.partial(replayed, history=[move.action for move in made])
        self.position, events = self.position.events_of(step)
        ended = None
        for event in events:
            if event.kind == "round":
                ended = None if self.position.is_terminal() else event.table
                continue
            self.events.append(event)
            if ended is not None:
                self._follow_cards(ended)
                self.events.append(Event("round", table=self.dressed(_laid_open(ended))))
                ended = None
        self._follow_cards(self.position)

    def _event_of(self, move: Recorded) -> Event:
        position, (player, action, _) = self.position, move
        words = position.wording(player, action)
        if player == CHANCE:
            return Event("chance", words)
        public = position.public_label(action) if position.current_player() >= 0 else None
        seen_by = EVERYONE if public is None else only(player)
        return Event("move", words, player, seen_by=seen_by, otherwise=public or "")

    def _follow_cards(self, position: Rules[Any]) -> None:
        if position.shuffles != self._shuffle:
            order = self._dealer.order(position.settings, max(position.shuffles - 1, 0))
            self._faces, self._shuffle = Faces(position, order), position.shuffles
        if not position.dealing:
            self._faces.follow(position, *self._picked)
            self._picked = None, ()


def _laid_open(position: Rules[Any]) -> View:
    """All its cards, but only the facts that everyone knows: a secret rule outlasts its round."""

    def shown(fact: Fact) -> object:
        return getattr(fact, "texts", fact.text)

    each = zip(*map(position.facts, range(position.settings.seats)), strict=True)
    facts = [own[0] for own in each if all(shown(fact) == shown(own[0]) for fact in own)]
    return View(
        None, tuple(position.screen_zones()), tuple(facts), position.scores, None, "", (), ()
    )
