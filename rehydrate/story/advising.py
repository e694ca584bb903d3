"""Advice at the end of a story."""

import pyspiel

from rehydrate.session.session import LONGEST_THINKING
from rehydrate.story.follow import Followed
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.table import StrategyTable


class Counsel:
    """One for a whole live game, so that tables load once and searches keep what they found."""

    def __init__(
        self,
        game: pyspiel.Game,
        table: StrategyTable | None = None,
        seed: int = 0,
        think_seconds: float | None = None,
        simulations: int | None = None,
    ) -> None:
        self.adviser = Bot(game, 0, "best", seed, table, think_seconds, simulations).adviser
        self.adviser.proof_seconds = think_seconds or LONGEST_THINKING
        self._table, self._think_seconds = table, think_seconds

    def advise(self, story: Followed) -> list[Advice]:
        """With no time given it counts simulations, so that the same story gets the same answer."""
        if story.question is None:
            raise RehydrateError("The game is over at the end of that story. Stop sooner.")
        if not story.is_own_turn:
            raise RehydrateError(
                f"The story stops before a move of seat {story.seat}. "
                f"Add the answer to {quoted(story.question.text)}, or name the right seat."
            )
        adviser = self._at_a_score(story.game) if story.scores else self.adviser
        return adviser.advise(story.state, story.seat, True, repeats=not self._think_seconds)

    def _at_a_score(self, game: pyspiel.Game) -> Adviser:
        """A table of rows is keyed by the play so far, and so would answer for the wrong score."""
        usual, table = self.adviser, self._table or known_table(game)
        if table is not None and table.reader is not None:
            return usual
        adviser = Adviser(game, None, usual.seed, self._think_seconds, usual.simulations)
        adviser.table, adviser.proof_seconds = None, usual.proof_seconds
        return adviser
