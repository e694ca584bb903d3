"""Plain Runger for two: build the best total that your hand allows, and never fold.

`ladders` finds that play, `rival` works out what it faces, and `verify` holds the proof.
"""

from typing import cast

import numpy as np

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.runger import Runger, RungerSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Result, Steps, follow
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.specialists.runger.ladders import MISSES, misses_by_order, next_cards
from rehydrate_solvers.specialists.runger.rival import final_misses
from rehydrate_solvers.specialists.runger.verify import Proof
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

MOST_RUNGS, MOST_CARDS = 3, 5  # the proof tries every order of every hand
RULE = "Build the best total that your hand allows, and never fold."


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist | None:
    settings = cast(RungerSettings, game.settings)
    hands_interact = settings.wagers or settings.royal_ladder or settings.jokers
    is_small = settings.rungs <= MOST_RUNGS and settings.cards_each <= MOST_CARDS
    is_plain = settings.players == 2 and not (hands_interact or settings.deal)
    return RungerSpecialist(game, table) if is_plain and is_small else None


class RungerSpecialist(Specialist):
    name = "every order of every hand"
    leaves_small_games = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        self.settings = cast(RungerSettings, game.settings)
        if table is not None and table.extras["hands_by_miss"].shape != (MISSES,):
            raise ValueError("its counts of hands do not fit")

    def solve(self, driver: Driver) -> Steps:
        proof = Proof(self.game)
        yield from proof.steps()
        assert not proof.faults, proof.faults
        return Result(
            "enumeration",
            "specialist",
            [0.0, 0.0],
            exploitability=0.0,
            by_exact_method=True,
            arrays={"hands_by_miss": proof.hands_by_miss},
            settings={"asked": driver.request.method, "search": self.name},
            evidence={"notes": [RULE]},
        )

    def answer(self, position: Runger, player: int, budget: Budget) -> Answer:
        settings, ladder, hand = self.settings, position.ladders[player], position.hands[player]
        orders = misses_by_order(settings, np.array([*ladder, *hand])[:, None])
        misses, odds = (part[:, 0] for part in next_cards(orders, len(ladder)))
        rivals, is_expected = final_misses(settings, position.ladders[1 - player], ladder + hand)
        results = np.sign(np.arange(MISSES) - misses[:, None]) @ rivals
        lead = position.scores[player] - position.scores[1 - player]  # later rounds are worth 0
        labels, key = spiel.labels_of(position, player), position.information_state_string(player)
        values = [lead + result for result in results.clip(-1, 1).tolist() + [-1.0] * settings.fold]
        mix = odds.tolist() + [0.0] * settings.fold
        row = Row(player, key, list(labels), list(labels.values()), mix, values)
        return Answer(row, "exact" if is_expected else "estimated")

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        assert self.table is not None
        proof = Proof(self.game)
        follow(proof.steps(), budget)
        if not np.array_equal(proof.hands_by_miss, self.table.extras["hands_by_miss"]):
            proof.faults.append("Its counts of hands by their best total are wrong.")
        return Verdict(proof.faults) if proof.faults else Verdict([], [], [0.0, 0.0], 0.0)
