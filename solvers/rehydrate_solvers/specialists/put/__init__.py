"""Put: discounted CFR on each hand's public tree, and backward induction over the score.

`stages` links the hands, `tree` lays one out, `induction` solves them and `packing` stores them.
Whatever needs numba is imported only when it is used.
"""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.put import PutSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.specialists.put.stages import Schedule, Solved, Stage, from_arrays
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import SOLVED_WITHIN, StrategyTable, allowed_loss
from rehydrate_solvers.tables.verdict import Verdict

if TYPE_CHECKING:
    from rehydrate_solvers.specialists.put.playing import Player

MATCH_PARAMETERS = ("target", "score0", "score1", "max_hands", "deal")


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist:
    return PutSpecialist(game, table)


def _is_in_mid_deal(state: pyspiel.State) -> bool:
    return bool(state.is_chance_node() and any(pile.drawn for pile in bare(state).deal.piles))


class PutSpecialist(Specialist):
    name = "hand by hand"
    takes_after = True
    keeps_deal_secret = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        assert isinstance(game.settings, PutSettings)
        self.settings = game.settings
        self.solved = {} if table is None else from_arrays(table.extras)
        self.proves = Schedule.within(self.settings, SOLVED_WITHIN).groups is not None
        self._player: Player | None = None

    @functools.cached_property
    def schedule(self) -> Schedule:
        """The table's."""
        return Schedule.of(self.settings, self.solved)

    def solve(self, driver: Driver) -> Steps:
        from rehydrate_solvers.specialists.put.solve import Writer, solve_afresh

        request, root = driver.request, driver.root
        if _is_in_mid_deal(root):
            raise RehydrateError(
                "Those moves stop in mid-deal. Name each hand's cards with `deal`."
            )
        asks_for_work = request.target or request.iterations or driver.earlier is not None
        if not asks_for_work and (known := self._known(own_too=bool(root.history()))):
            return Writer(self.name, driver, SOLVED_WITHIN).result(*known)
        return (yield from solve_afresh(self.settings, Writer(self.name, driver, request.goal)))

    def _known(self, own_too: bool) -> tuple[Schedule, dict[Stage, Solved]] | None:
        """This match's stages, from a stored table that solves it.

        The usual match holds every shorter one, since only the points still needed matter.
        """
        defaults = self.settings.defaults()
        usual = self.game.with_parameters(**{name: defaults[name] for name in MATCH_PARAMETERS})
        for game in [self.game] * own_too + [usual]:
            table = known_table(game)
            if table is None or not isinstance(known := table.specialist, PutSpecialist):
                continue
            schedule = known.schedule if game is self.game else Schedule(self.settings, False)
            if schedule.is_covered_by(known.solved):
                solved = {stage: known.solved[stage] for stage in schedule.stages}
                if schedule.exploitability(solved) <= SOLVED_WITHIN:
                    return schedule, solved
        return None

    def player(self, budget: Budget) -> "Player":
        from rehydrate_solvers.specialists.put.playing import Player

        if self._player is None and self.table is not None:
            self._player = Player(self.schedule, self.solved, self.table.status)
        elif self._player is None and (known := self._known(own_too=False)):
            self._player = Player(*known, "bounded")
        elif self._player is None:
            self._player = Player.without_table(self.settings, budget)
        return self._player

    def answer(self, position: State, player: int, budget: Budget) -> Answer:
        return self.player(budget).answer(position, budget)

    def advice(self, position: State, player: int, budget: Budget) -> Answer:
        return self.player(budget).answer(position, budget, allowed_loss(self.game))

    def rows(self) -> Iterable[Row]:
        return self.player(Budget()).first_leads()

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        from rehydrate_solvers.specialists.put.solve import expected_work
        from rehydrate_solvers.specialists.put.verify import check_stages

        assert self.table is not None
        verdict = check_stages(self.schedule, self.solved, budget, quick)
        if self.table.status == "estimated":
            verdict.unchecked.append("Not every score is solved, so the value is a guess.")
        elif self.settings.deal or not self.schedule.is_covered_by(self.solved):
            verdict.faults.append("It is called proved, but its stages do not cover its game.")
        elif _is_in_mid_deal(self.table.root()):
            verdict.faults.append("It starts in mid-deal, where its stages give no value.")
        elif verdict.ok:
            verdict.values, _ = expected_work(bare(self.table.root()), self.schedule, self.solved)
            verdict.exploitability = self.schedule.exploitability(self.solved)
        return verdict
