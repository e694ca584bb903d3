"""Public acts of chance that deal no card, such as a roll of a die or who moves next."""

from collections.abc import Sequence
from typing import Self

from rehydrate_games.parts.cards.deal import Packet
from rehydrate_games.parts.chance import Sampler, drawn
from rehydrate_games.parts.rules import Rules, S
from rehydrate_games.parts.seats import CHANCE, EVERYONE


class ChanceRules(Rules[S]):
    """Rules with public chance events of their own, such as who moves next.

    Set `self.player = CHANCE` to call for one, and `draws` in `Limits`.
    """

    # What a game defines.

    def odds(self) -> list[tuple[int, float]]:
        """Each outcome, in rising order and below 54, with its probability."""
        raise NotImplementedError

    def happen(self, outcome: int) -> None:
        """Let an outcome take effect, then set `self.player` or call `finish`."""
        raise NotImplementedError

    def outcome_label(self, outcome: int) -> str:
        raise NotImplementedError

    def packets(self) -> list[Packet]:
        return []

    # What the rest of rehydrate calls.

    @property
    def awaits_event(self) -> bool:
        return self.current_player() == CHANCE and not self.dealing

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.odds() if self.awaits_event else super().chance_outcomes()

    def legal_actions(self) -> Sequence[int]:
        if self.awaits_event:
            return [outcome for outcome, _ in self.odds()]
        return super().legal_actions()

    def action_to_string(self, player: int, action: int) -> str:
        if player == CHANCE and not self.dealing:
            return self.outcome_label(action)
        return super().action_to_string(player, action)

    def child(self, action: int) -> Self:
        if not self.awaits_event or action not in self.legal_actions():
            return super().child(action)
        child = self.copied()
        child.log += ((CHANCE, action, f"; {self.outcome_label(action)}", EVERYONE, ""),)
        child.happen(action)
        return child

    def advance_by_chance(self, sampler: Sampler) -> None:
        if self.dealing:
            super().advance_by_chance(sampler)
        else:
            self._legal = None
            self.happen(drawn(self.odds(), sampler))
