"""Strings and tensors for OpenSpiel, drawn from the view and the log alone."""

from typing import Any

import numpy as np

from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.rules import ANNOUNCER, Rules
from rehydrate_games.parts.seats import CHANCE, sees
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.view import Blank, View, Zone

LONGEST_LOG = 1024  # rows; a game may allow millions of moves that no real one makes


class Observer:
    """The pieces of the tensor, by their names in `dict`:

    - `viewer`, `to_move`: one-hot over players.
    - `zone0`, `zone1`, ...: a count for each card of the deck, then one of face-down cards.
      A grid has one such row for each cell.
    - `tokens0`, ...: in a game with tokens, a row for each cell of a grid, one-hot over players.
    - `facts`, `scores`, `returns`: plain numbers.
    - `log`, with perfect recall only: a row for each card dealt and move made. It holds who
      acted (one-hot, chance last), then the binary digits of action + 1, or zeros if unseen.
      Past LONGEST_LOG rows it keeps the newest.
    """

    def __init__(self, opening: Rules[Any], perfect_recall: bool) -> None:
        settings, view = opening.settings, opening.view(0)
        seats, limits = settings.seats, settings.limits
        self._column = {card: index for index, card in enumerate(dict.fromkeys(settings.kinds))}
        shapes: dict[str, tuple[int, ...]] = {"viewer": (seats,), "to_move": (seats,)}
        for index, zone in enumerate(view.zones):
            shapes[f"zone{index}"] = (len(zone.cards) if zone.columns else 1, len(self._column) + 1)
            if zone.columns and settings.has_tokens:
                shapes[f"tokens{index}"] = (len(zone.cards), seats)
        shapes |= {"facts": (len(view.facts),), "scores": (len(view.scores),), "returns": (seats,)}
        if perfect_recall:
            digits = max(limits.actions, max(settings.by_number) + 1).bit_length()
            moves = limits.moves * (seats if isinstance(opening, SimultaneousRules) else 1)
            events = moves + limits.rounds * len(settings.deck) + limits.shown + limits.chances
            shapes["log"] = (min(events, LONGEST_LOG), seats + 1 + digits)
        sizes = {name: int(np.prod(shape)) for name, shape in shapes.items() if all(shape)}
        self.tensor = np.zeros(sum(sizes.values()), np.float32)
        pieces = np.split(self.tensor, np.cumsum(list(sizes.values()))[:-1])
        self.dict = {
            name: piece.reshape(shapes[name]) for name, piece in zip(sizes, pieces, strict=True)
        }

    def string_from(self, state: Any, player: int) -> str:
        position: Rules[Any] = state.position
        if "log" in self.dict:
            return position.information_state_string(player)
        return f"Player {player} sees\n{position.view(player)}"

    def set_from(self, state: Any, player: int) -> None:
        self.tensor.fill(0)
        self.dict["viewer"][player] = 1
        self._set_view(state.position.view(player))
        if "log" in self.dict:
            self._set_log(state.position, player)

    def _set_view(self, view: View) -> None:
        if view.to_move is not None:
            self.dict["to_move"][view.to_move] = 1
        for index, zone in enumerate(view.zones):
            self._set_zone(self.dict[f"zone{index}"], zone)
            for cell, player in zone.tokens:
                self.dict[f"tokens{index}"][cell, player] = 1
        facts = [fact.number for fact in view.facts]
        for name, numbers in (("facts", facts), ("scores", view.scores), ("returns", view.returns)):
            if numbers:
                self.dict[name][:] = numbers

    def _set_zone(self, piece: Any, zone: Zone) -> None:
        for cell, card in enumerate(zone.cards):
            if card is not Blank.GAP:
                column = self._column[card] if isinstance(card, Card) else -1
                piece[cell if zone.columns else 0, column] += 1

    def _set_log(self, position: Rules[Any], player: int) -> None:
        seats, piece = position.settings.seats, self.dict["log"]
        steps = [event for event in position.log if event[0] != ANNOUNCER][-LONGEST_LOG:]
        actors = [seats if actor == CHANCE else actor for actor, *_ in steps]
        codes = [action + 1 if sees(player, seen_by) else 0 for _, action, _, seen_by, _ in steps]
        digits = np.arange(piece.shape[1] - seats - 1)
        piece[range(len(steps)), actors] = 1
        piece[: len(steps), seats + 1 :] = np.array(codes, int)[:, None] >> digits & 1
