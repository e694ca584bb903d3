"""What answers for a table that holds arrays of its own in place of rows."""

import abc
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyspiel

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.verdict import Verdict

LISTED_STEPS = 2_000


class Answer(NamedTuple):
    row: Row  # lists every legal action, in rising order
    status: Status


class Reader(abc.ABC):
    """A table's `keys` name its reader in `plugins.READERS`.

    One is made whenever a table is opened, so that must be quick. It raises ValueError or KeyError
    if the table's `extras` do not fit.
    """

    takes_after = False  # whether such a table can start in mid-game
    can_go_on = False  # whether a solver can take a finished one further
    is_played_as_it_is = False  # a search on top would undo what it is for

    @abc.abstractmethod
    def answer(self, position: State, player: int, budget: Budget) -> Answer | None:
        """How to play here, from what the player can see. None leaves it to the general bots.

        It takes ten seconds at most, even if the budget has no limit.
        """

    def advice(self, position: State, player: int, budget: Budget) -> Answer | None:
        """What a bot plays. It may improve on `answer`, which is the table's own strategy."""
        return self.answer(position, player, budget)

    @abc.abstractmethod
    def verify(self, budget: Budget, quick: bool) -> Verdict:
        """Recompute the table's claims. The caller compares the verdict with the header."""

    def shown(self, state: pyspiel.State) -> State:
        """What `answer` is given for this state."""
        return bare(state)

    def rows(self) -> Iterable[Row]:
        """What an export of the table lists."""
        return ()


def rows_in_self_play(game: pyspiel.Game, reader: Reader) -> Iterator[Row]:
    """For a reader that answers everywhere and lists nothing: the first positions that it meets."""
    rng, kind, listed = random.Random(0), spiel.knowledge_key_kind(game), set[object]()
    state = start = reader.shown(game.new_initial_state())
    for _ in range(LISTED_STEPS):
        state = spiel.past_chance(start if state.is_terminal() else state, rng)
        choices = {}
        for player in spiel.movers(state):
            answer, key = reader.answer(state, player, Budget()), spiel.key_of(state, player, kind)
            assert answer is not None
            if (player, key) not in listed:
                listed.add((player, key))
                yield answer.row._replace(key=key)
            odds = zip(answer.row.actions, answer.row.probabilities, strict=True)
            choices[player] = spiel.draw(odds, rng)
        state = spiel.after(state, choices) if choices else state
