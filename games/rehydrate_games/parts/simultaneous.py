"""Play in which the players all move at once."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Self

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.chance_events import ChanceRules
from rehydrate_games.parts.rules import S
from rehydrate_games.parts.seats import CHANCE, EVERYONE, SIMULTANEOUS
from rehydrate_games.parts.view import Move, View


class SimultaneousRules(ChanceRules[S]):
    """Rules in which every player picks a move in secret, and all the moves are shown together.

    Set `self.player = SIMULTANEOUS` to call for that. As in OpenSpiel, the moves of all also have
    one joint action, whose digits are their places in each player's list, player 0's lowest.
    """

    # What a game defines, in place of `moves`, `play`, `label` and `touches`.

    def moves_of(self, player: int) -> Sequence[int]:
        """At least one action, in rising order."""
        raise NotImplementedError

    def play_together(self, actions: Sequence[int]) -> None:
        """Make one legal move for each player, then set `self.player` or call `finish`."""
        raise NotImplementedError

    def label_of(self, player: int, action: int) -> str:
        raise NotImplementedError

    def touches_of(self, player: int, action: int) -> Cards:
        return ()

    # What the rest of rehydrate calls.

    def num_players(self) -> int:
        return self.settings.seats

    def legal_actions(self, player: int = SIMULTANEOUS) -> Sequence[int]:
        if self.current_player() != SIMULTANEOUS:
            return super().legal_actions()
        if player != SIMULTANEOUS:
            return self.moves_of(player)
        return range(math.prod(len(self.moves_of(p)) for p in range(self.num_players())))

    def action_to_string(self, player: int, action: int) -> str:
        if player == SIMULTANEOUS:
            return ", ".join(self.label_of(*move) for move in enumerate(self._split(action)))
        if player == CHANCE:
            return super().action_to_string(player, action)
        return self.label_of(player, action)

    def child(self, action: int) -> Self:
        if self.current_player() != SIMULTANEOUS or action not in self.legal_actions():
            return super().child(action)
        return self.joint_child(self._split(action))

    def joint_child(self, actions: Sequence[int]) -> Self:
        if self.current_player() != SIMULTANEOUS:
            raise RehydrateError("The players do not move here. Check current_player().")
        if len(actions) != self.num_players() or not all(
            action in self.moves_of(player) for player, action in enumerate(actions)
        ):
            raise RehydrateError(
                f"The actions {quoted(list(actions))} are not legal here. "
                "Give one of legal_actions(player) for each player."
            )
        child = self.copied()
        for player, action in enumerate(actions):
            text = f"; {player} {self.label_of(player, action)}"
            child.log += ((player, action, text, EVERYONE, ""),)
        child.play_together(actions)
        return child

    def view(self, viewer: int | None) -> View:
        view = super().view(viewer)
        if self.current_player() != SIMULTANEOUS:
            return view
        moves = [
            Move(action, self.label_of(viewer, action), self.touches_of(viewer, action))
            for action in self.moves_of(viewer)
        ] if viewer is not None else []  # fmt: skip
        return dataclasses.replace(view, to_move=viewer, prompt=self.prompt(), moves=tuple(moves))

    def _split(self, joint: int) -> list[int]:
        actions = []
        for player in range(self.num_players()):
            moves = self.moves_of(player)
            joint, place = divmod(joint, len(moves))
            actions.append(moves[place])
        return actions
