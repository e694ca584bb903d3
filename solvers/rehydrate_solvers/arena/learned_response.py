"""A network that learns to beat one bot: the self-play learner, with the other seats fixed.

What it wins on fresh deals is a lower bound on exploitability (Timbers et al. 2022). On a simulator
it trains against a second network, which imitates the bot. Elsewhere it plays the bot itself.
"""

import collections
import itertools
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.arena.match import MatchRunner
from rehydrate_solvers.arena.players import BotMaker
from rehydrate_solvers.arena.watching import Steered, Watched
from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.request import Request
from rehydrate_solvers.self_play.actors import SIMULATOR, Chooser, CompiledActor, SpielActor
from rehydrate_solvers.self_play.features import BY_VERB, kind_for
from rehydrate_solvers.self_play.imitation import Imitation
from rehydrate_solvers.self_play.learner import Learner
from rehydrate_solvers.self_play.network import POLICY, ROWS, zero_rows
from rehydrate_solvers.self_play.reader import RESPONSE, Network, packed, take_over, unpacked
from rehydrate_solvers.self_play.solve import result_of, usual_return
from rehydrate_solvers.self_play.trial import Trial
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.simulators.protocol import Simulation, Tuning
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import trained_table
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import StrategyTable

SHARPER = 8  # against a fixed bot nothing is gained by mixing, so the logits are scaled up
WATCHING = ((0.0, 0.25), (0.5, 0.65))  # the shares of the training in which the bot is watched
CHOICES_PER_STEP = 20  # that are watched, where the training is counted in steps


class Training:
    """`budget` or `iterations` ends it. Its deals come from `seed`, and are no match's."""

    def __init__(self, maker: BotMaker, seed: int, budget: Budget, iterations: int | None) -> None:
        self.game, self.budget, self.iterations, self.seed = maker.game, budget, iterations, seed
        self.luck = random.Random(f"{seed} response").getrandbits(58)
        self.maker, self.bot, self._deals = maker, Watched(maker, self.luck), itertools.count()

    def run(self) -> StrategyTable:
        simulation = simulation_of(self.game)
        if simulation is None or self.game.settings.deal:  # a simulator knows no fixed cards
            kind, unit = kind_for(self.game, BY_VERB), usual_return(self.game)
            learner = self._against_the_bot(kind, unit)
        else:
            kind, unit, learner = SIMULATOR, 1.0, self._against_an_imitation(simulation)
        learner.result[POLICY] *= SHARPER
        trial = Trial(learner.actors[0], unpacked(packed(learner.result, learner.updates)))
        collections.deque(trial.play(0.05))
        settings = {"against": self.bot.spec.name, "features": kind, "unit": unit}
        result = result_of(learner, trial, RESPONSE, **settings)
        return result.table(Request(self.game, seed=self.seed), finished=True)

    def play(self, choose: Chooser) -> Sequence[float]:
        """The returns of a new deal, with the chooser in the next seat and the bot in the rest."""
        deal, seats = next(self._deals), self.game.num_players()
        runner = MatchRunner(self.game, None, [Steered(self.bot, choose), self.bot], self.luck)
        return runner.play_game(deal, 0, [int(seat != deal % seats) for seat in range(seats)])

    def _done(self, learner: Learner) -> float:
        budget, steps = self.budget, learner.steps[0]
        done = steps / self.iterations if self.iterations else budget.elapsed / budget.seconds
        budget.report("Learning a response", done, 1, f"{learner.decisions[0]:,} decisions")
        return 1.0 if budget.interrupted else float(done)

    def _compile(self, *warm_ups: Callable[[], None]) -> None:
        self.budget.report("Compiling")
        with self.budget.apart("build"):
            for warm_up in warm_ups:
                warm_up()

    def _against_the_bot(self, kind: str, unit: float) -> Learner:
        actor = _Opposed(self, kind, unit)
        learner = Learner([actor], self.luck)
        self._compile(learner.warm_up)
        actor.is_warm = True
        with ThreadPoolExecutor(1) as pool:
            while (done := self._done(learner)) < 1:
                learner.step(done, pool, 1)
        return learner

    def _against_an_imitation(self, simulation: Simulation) -> Learner:
        seats, rival = self.game.num_players(), zero_rows(ROWS)
        parts = range(CompiledActor.parts // seats * seats)
        actors = [CompiledActor(simulation, self.luck + (part << 40)) for part in parts]
        for part, actor in enumerate(actors):
            actor.rival = rival, ~(1 << part % seats)
            actor.tuning = actor.tuning._replace(rate=2e-3, entropy_bonus=0.02)
        learner = Learner(list(actors), self.luck)
        if (shipped := trained_table(self.game)) is not None:
            take_over(learner, shipped)
        rival[:] = learner.weights
        imitation, watches = Imitation(simulation, rival, self.luck), list(WATCHING)
        if (network := _network_of(self.maker)) is not None:
            rival[:], watches = network, []
        self._compile(learner.warm_up, imitation.fit)
        threads = min(thread_count(), len(actors))
        with ThreadPoolExecutor(threads) as pool:
            while (done := self._done(learner)) < 1:
                if watches and done >= watches[0][0]:
                    self._watch(imitation, learner, watches.pop(0)[1])
                learner.step(done, pool, threads)
        return learner

    def _watch(self, imitation: Imitation, learner: Learner, until: float) -> None:
        """The bot plays the response so far, since those are the positions that matter."""
        rng, most = random.Random(self.luck), until * CHOICES_PER_STEP * (self.iterations or np.inf)

        def choose(position: spiel.State, player: int) -> int:
            odds = learner.actors[0].opinion(learner.weights, position, player)[0].tolist()
            return spiel.draw(zip(spiel.actions_of(position, player), odds, strict=True), rng)

        self.bot.watcher = lambda state, player, odds: imitation.watch(bare(state), odds)
        for games in itertools.count():
            if self._done(learner) >= until or max(games, len(imitation)) >= most:
                break
            self.play(choose)
        imitation.fit()


def _network_of(maker: BotMaker) -> Array | None:
    """Its weights, if the bot is a network and no more."""
    if maker.spec.kind == "random":
        return zero_rows(ROWS)
    table = getattr(maker.bot(0, 0), "policy", None)
    reader = table.reader if isinstance(table, StrategyTable) else None
    return reader.weights if isinstance(reader, Network) and reader.kind == SIMULATOR else None


class _Opposed(SpielActor):
    decisions = 128
    tuning = Tuning(rate=8e-3, entropy_bonus=0.04, exploration=0.05, trace=0.9)

    def __init__(self, training: Training, kind: str, unit: float) -> None:
        super().__init__(training.game, training.luck, kind, unit)
        self.training, self.is_warm = training, False

    def _returns(self, choose: Chooser, rng: random.Random) -> Sequence[float] | None:
        """A slow bot must not carry a batch past the time, nor be played while compiling."""
        is_due = self.is_warm and not self.training.budget.spent
        return self.training.play(choose) if is_due else None
