"""The one bot: an adviser, and a level that says how often it strays from the advice."""

import random

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import short_name
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.adviser import USUAL_SECONDS, Adviser
from rehydrate_solvers.bots.levels import LEVELS, level_in
from rehydrate_solvers.request import check_positive, check_whole
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.table import StrategyTable


class Bot(pyspiel.Bot):
    """Plays one seat from that player's information state alone."""

    def __init__(
        self,
        game: pyspiel.Game,
        player: int,
        level: str = "best",
        seed: int = 0,
        table: StrategyTable | None = None,
        think_seconds: float | None = None,
        simulations: int | None = None,
    ) -> None:
        pyspiel.Bot.__init__(self)
        if level not in LEVELS:
            raise unknown("level", str(level), LEVELS)
        check_seat(game, player)
        check_whole("seed", seed, least=0, optional=False)
        check_positive("think_seconds", think_seconds)
        check_whole("simulations", simulations, least=1)
        spiel.check_supported(game)
        if table is not None:
            table.check_game(game)
        self.game, self.player, self.level = game, int(player), level
        self.straying = level_in(game, level)
        self.adviser = Adviser(game, table, seed, think_seconds, simulations)
        if level != "best":
            self.adviser.proof_seconds = think_seconds or USUAL_SECONDS
        self.last_status: str | None = None  # of the advice behind the last step
        self._rng = random.Random(f"{seed} {player}")

    @names_wrong_types
    def step(self, state: pyspiel.State) -> int:
        self._check(state)
        actions = spiel.actions_of(state, self.player)
        if len(actions) == 1:
            return actions[0]
        slips = self._rng.random() < self.straying.slip
        advice = self._advice(state, with_values=slips)
        self.last_status = advice[0].status
        odds = self._slip_odds(advice) if slips else [move.probability for move in advice]
        return spiel.draw(zip(actions, odds, strict=True), self._rng)

    @names_wrong_types
    def advise(self, state: pyspiel.State) -> list[Advice]:
        """A record for each legal move, in the order of their actions."""
        self._check(state)
        advice, slip = self._advice(state, with_values=True), self.straying.slip
        if not slip:
            return advice
        return [
            move._replace(probability=(1 - slip) * move.probability + slip * odds)
            for move, odds in zip(advice, self._slip_odds(advice), strict=True)
        ]

    def restart(self) -> None:
        """A bot keeps no memory of a game."""

    def restart_at(self, state: pyspiel.State) -> None:
        """A bot keeps no memory of a game."""

    def player_id(self) -> int:
        return self.player

    def _advice(self, state: pyspiel.State, with_values: bool) -> list[Advice]:
        if self.level != "random":
            return self.adviser.advise(state, self.player, with_values)
        labels = spiel.labels_of(state, self.player)
        return [Advice(*move, 1 / len(labels), None, "estimated") for move in labels.items()]

    def _slip_odds(self, advice: list[Advice]) -> list[float]:
        return self.straying.slip_odds([move.value for move in advice])

    def _check(self, state: pyspiel.State) -> None:
        game = state.get_game()
        if not same_game(game, self.game):
            raise RehydrateError(
                f"This bot plays {short_name(self.game)}, not {short_name(game)}. "
                "Make a bot for that game."
            )
        if self.player not in spiel.movers(state):
            raise RehydrateError(f"Player {self.player} has no move here. Ask on their turn.")


def check_seat(game: pyspiel.Game, player: int) -> None:
    if player not in range(game.num_players()):
        raise RehydrateError(
            f"There is no seat {quoted(player)}. Choose from 0 to {game.num_players() - 1}."
        )
