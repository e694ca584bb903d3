"""Lines of play through a table, and its advice along them."""

from collections.abc import Sequence
from typing import NamedTuple

import pyspiel

from rehydrate.session.session import LONGEST_THINKING
from rehydrate.story.follow import at_score, follow
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.advice import Advice, advice_from
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

SAMPLING_SECONDS = 0.1  # for a position that the table does not hold


class ExploredPosition(NamedTuple):
    """A state, and the moves of those who have already chosen if all move at once."""

    state: pyspiel.State
    chosen: tuple[int, ...] = ()

    @property
    def actor(self) -> int:
        movers = spiel.movers(self.state)
        return movers[len(self.chosen)] if movers else int(self.state.current_player())

    @property
    def path(self) -> list[int]:
        return [*self.state.history(), *self.chosen]

    def child(self, action: int) -> "ExploredPosition":
        state, chosen = self.state, (*self.chosen, action)
        if state.is_terminal() or action not in spiel.actions_of(state, self.actor):
            raise RehydrateError(f"Action {quoted(action)} is not legal there.")
        actors = spiel.movers(state) or [CHANCE]
        if len(chosen) < len(actors):
            return ExploredPosition(state, chosen)
        return ExploredPosition(spiel.after(state, dict(zip(actors, chosen, strict=True))))


class Explorer:
    def __init__(self, table: StrategyTable, scores: Sequence[int] = ()) -> None:
        """`scores` are those of a match before the first deal, by seat."""
        if scores and (table.reader is None or len(scores) != table.game.num_players()):
            raise RehydrateError("This table cannot start from that score.")
        self.table, self.game = table, at_score(table.game, 0, scores)
        self._adviser = Adviser(self.game, table, 0, LONGEST_THINKING, None)
        self._adviser.sampling_seconds = SAMPLING_SECONDS
        self._key_kind = spiel.knowledge_key_kind(self.game)

    def line(self, path: Sequence[int]) -> list[ExploredPosition]:
        """Every node from the start to the end of the path."""
        nodes = [ExploredPosition(self.game.new_initial_state())]
        for action in path:
            nodes.append(nodes[-1].child(action))
        return nodes

    def advice(self, node: ExploredPosition, with_values: bool = True) -> list[Advice]:
        if self.table.header.keys == "network":  # the table's own mix, and not a search's
            row = self.table.stored_row(node.state, node.actor)
            assert row is not None
            return advice_from(row, self.table.status)
        return self._adviser.advise(node.state, node.actor, with_values)

    def with_hand(self, node: ExploredPosition, cards: str) -> ExploredPosition:
        """The same line of play, had the mover been dealt these cards."""
        if not isinstance(node.state, CardState) or node.actor < 0:
            raise RehydrateError("Nobody has a hand of cards to change there.")
        story = follow(self.game, node.state.information_state_string(node.actor))
        if story.own_hand is None or spiel.hides_nothing(self.game):
            raise RehydrateError("That player has been dealt no hidden cards.")
        story.answers[story.own_hand] = cards
        changed = follow(self.game, story.text())
        if not changed.is_own_turn or len(changed.answers) != len(story.answers):
            raise RehydrateError("With those cards, play does not come this way.")
        return ExploredPosition(changed.state)

    def key(self, node: ExploredPosition) -> str:
        return f"{node.actor} {spiel.key_of(node.state, node.actor, self._key_kind)}"


def information_at(node: ExploredPosition) -> str:
    is_open = spiel.hides_nothing(node.state.get_game())
    return "" if is_open else str(node.state.information_state_string(node.actor))
