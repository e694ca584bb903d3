"""The pieces of a sweep that a worker does."""

import dataclasses
import functools
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.registry import load_game, short_name, with_parameters
from rehydrate_solvers.bots.quick import Player, QuickPlayer, at_random, by_table
from rehydrate_solvers.bots.sampling import determinizer_of
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.support import spiel
from rehydrate_solvers.sweep.proof import DealSolver, is_provable, solution
from rehydrate_solvers.sweep.tally import Tally, play

USUAL_GAMES, FEWEST_GAMES, BATCH = 1000, 20, 5
# A sweep is sized in seconds as counts foretell them, since a clock would not repeat.
USUAL_SECONDS = 80.0
SECONDS_A_DECISION = {"table": 1e-4, "network": 3e-4, "rule of thumb": 3e-4, "short search": 2e-3}
SECONDS_A_SPECIALIST, SECONDS_A_ROLLOUT_STEP, SECONDS_A_PROOF = 0.02, 1e-5, 0.15
SETTING_UP = 0.15  # a new search, as a share of a proof


class Proof(NamedTuple):
    status: str
    method: str
    values: list[float]
    exploitability: float


@dataclasses.dataclass
class Findings:
    """What is known of one setting. Its games are those of deals 0, 1 and so on."""

    proof: Proof | None = None
    is_provable: bool = False
    played_by: str = ""
    solved_deals: int = 0
    seconds: float = 0.0  # foretold
    games: list[Tally] = dataclasses.field(default_factory=list)

    def extend(self, later: "Findings") -> None:
        self.played_by, self.seconds = later.played_by, self.seconds + later.seconds
        self.solved_deals += later.solved_deals
        self.games += later.games


def is_enough(games: int, wanted: int | None, share_of_time: float) -> bool:
    if wanted is not None:
        return games >= wanted
    return games >= USUAL_GAMES or (games >= FEWEST_GAMES and share_of_time >= 1)


class Worker:
    def __init__(
        self,
        game: str | pyspiel.Game,
        settings: Sequence[dict[str, Any]],
        seed: int,
        games: int | None,
        simulations: int | None,
        solve: bool | None,
    ) -> None:
        self.seed, self.games, self.simulations, self.solve = seed, games, simulations, solve
        self._settings, self._base = settings, load_game(game)
        self._game = functools.cache(lambda n: with_parameters(self._base, settings[n]))
        self._player = functools.cache(self._new_player)

    def solved(self, setting: int) -> tuple[int, Findings]:
        """With all its games, so that no other worker needs the table. If unsolved, with none."""
        game, found = self._game(setting), Findings()
        table = None if self.solve is False else solution(game, bool(self.solve))
        if table is None:
            found.is_provable = self.solve is None and is_provable(game)
            return setting, found
        found.proof = Proof(table.status, table.method, table.values, table.exploitability or 0.0)
        found.played_by, share = "solution", len(self._settings) / USUAL_SECONDS
        pace = SECONDS_A_SPECIALIST if table.reader else SECONDS_A_DECISION["table"]
        while not is_enough(len(found.games), self.games, found.seconds * share):
            found.games.append(self._play(game, by_table(table), len(found.games)))
            found.seconds += found.games[-1].decisions * pace
        return setting, found

    def played(self, setting: int, first: int) -> Findings:
        """A batch of deals, from that one on."""
        game, found = self._game(setting), Findings()
        for deal in range(first, min(first + BATCH, self.games or USUAL_GAMES)):
            # An exact search proves more with what it remembers, so each deal has a new one.
            is_open = spiel.is_searchable(game)
            player = self._new_player(setting) if is_open else self._player(setting)
            if player is not None and player.adviser is not None:
                player.adviser.seed = random.Random(f"{self.seed} {deal}").getrandbits(31)
            move, solver = at_random if player is None else player.move, None
            if is_open and self.solve is not False:
                move = (solver := DealSolver(game, move, bool(self.solve))).move
            found.games.append(tally := self._play(game, move, deal))
            found.played_by, pace = _kind_and_pace(player, tally.decisions)
            if solver is not None:
                found.seconds += (SETTING_UP + solver.effort) * SECONDS_A_PROOF
                found.solved_deals += solver.is_solved is not False
                pace = SECONDS_A_DECISION["table"] if solver.is_solved else pace
            found.seconds += tally.decisions * pace
        return found

    def _new_player(self, setting: int) -> QuickPlayer | None:
        """None for a game that no bot can search without seeing what is hidden."""
        game, rng = self._game(setting), random.Random(0)
        state = spiel.past_chance(game.new_initial_state(), rng)
        try:
            for seat in spiel.movers(state)[:1]:
                determinizer_of(state, seat)(rng.random)
        except RehydrateError:
            return None
        return QuickPlayer(game, self.seed, self.simulations)

    def _play(self, game: pyspiel.Game, player: Player, deal: int) -> Tally:
        rngs = [random.Random(f"{self.seed} {deal} {seat}") for seat in range(game.num_players())]
        try:
            return play(game, [player] * len(rngs), Dealer(f"{self.seed} {deal}"), rngs)[0]
        except RehydrateError as error:
            raise RehydrateError(f"{error} (In deal {deal + 1} of {short_name(game)}.)") from error


def _kind_and_pace(player: QuickPlayer | None, decisions: int) -> tuple[str, float]:
    """The player in words, and the seconds that it should take for a decision."""
    if player is None:
        return "random play", SECONDS_A_DECISION["table"]
    if player.adviser is None:
        return player.kind, SECONDS_A_DECISION[player.kind]
    simulations = player.adviser.simulations or 1
    if simulations == 1:
        return "bot", SECONDS_A_SPECIALIST
    return f"search of {simulations} simulations", simulations * (
        decisions + 2
    ) * SECONDS_A_ROLLOUT_STEP
