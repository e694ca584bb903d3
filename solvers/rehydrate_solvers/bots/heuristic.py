"""What a bot knows about one game. A game's own subclass is in `heuristics/`, under its name."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar, cast

from rehydrate_games.parts.chance import Sampler, one
from rehydrate_games.parts.rounds import Rounds
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.spiel.game import CardGame, CardState, determinizations
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.plugins import module_for

R = TypeVar("R", bound=Rules[Any])


class Heuristic(Generic[R]):
    """This base knows nothing: its rollouts are random, and leaves the rest to a tree search.

    A `position` is a determinization, whose hidden cards may be read. A `state` is the true one:
    read only what its mover can see.
    """

    trust = 30.0  # how many rollouts of a move weigh as much as its prior
    candidates = 6  # how many of the moves with the highest priors get rollouts
    priors_read_hidden = True  # if false, a quick player may give them the true position
    tries = 1  # of how many determinizations the one with most `belief` is kept
    round_spread = 1.0  # the standard deviation of a player's lead in points from one round

    def __init__(self, game: CardGame) -> None:
        self.game = game

    def priors(self, position: R) -> Sequence[float] | None:
        """A rule of thumb: a number for each legal move. Only differences matter.

        A move that is 0.1 lower should cost about a tenth of a win.
        """
        return None

    def root_priors(self, state: CardState, position: R) -> Sequence[float] | None:
        """The priors of the moves in the real game, which may draw on its past."""
        return self.priors(position)

    def rollout_move(self, position: R, sampler: Sampler) -> int:
        actions = position.legal_actions()
        if len(actions) == 1 or (priors := self.priors(position)) is None:
            return one(actions, sampler)
        most = max(priors)
        return one([a for a, prior in zip(actions, priors, strict=True) if prior == most], sampler)

    def evaluate(self, position: R, start: R) -> Sequence[float] | None:
        """Each player's expected return, to end a rollout that began at `start`. None plays on."""
        if position.final_returns:
            return position.final_returns
        if isinstance(position, Rounds) and position.rounds_played > start.rounds_played:  # type: ignore[attr-defined]
            lead = [-score if position.lowest_wins else score for score in position.scores]
            if getattr(position.settings, "returns", "win") == "margin":
                return position.returns_for(position.scores)
            rounds_left = position.most_rounds - position.rounds_played
            return likely_shares(lead, self.round_spread * math.sqrt(rounds_left))
        return None

    def belief(self, position: R, player: int) -> float:
        """A weight from 0 to 1: how well the others' hidden cards explain their play."""
        return 1.0

    def determinizer(self, state: CardState, player: int) -> Callable[[Sampler], R]:
        """Draws positions that fit what the player has seen, and leans to those of most belief."""
        draw = determinizations(state, player)

        def determinize(sampler: Sampler) -> R:
            best, most = None, -1.0
            for _ in range(self.tries):
                if (weight := self.belief(position := draw(sampler), player)) > most:
                    best, most = position, weight
                if most >= 1:
                    break
            return cast(R, best)

        return determinize if self.tries > 1 else draw

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        """A search of the game's own, such as an exact endgame. None leaves it to the usual one."""
        return None

    @property
    def worth_of_a_win(self) -> float:
        """In the game's returns."""
        is_margin = getattr(self.game.settings, "returns", "win") != "win"
        return 2 * self.round_spread if is_margin else 1.0

    def roll_out(self, position: R, start: R, sampler: Sampler) -> Sequence[float]:
        position = position.copied()
        while (returns := self.evaluate(position, start)) is None:
            actor = position.current_player()
            if actor == CHANCE:
                position.advance_by_chance(sampler)
            elif actor == SIMULTANEOUS:
                assert isinstance(position, SimultaneousRules)
                position.play_together(
                    [one(position.moves_of(p), sampler) for p in spiel.movers(position)]
                )
            else:
                position.advance(self.rollout_move(position, sampler))
        return returns


def likely_shares(leads: Sequence[float], spread: float) -> list[float]:
    """Expected returns if the top lead wins, once each has changed by about `spread`."""
    top, players = max(leads), len(leads)
    # A logistic curve of this slope is within 1% of the normal distribution.
    weights = [math.exp(1.7 * (lead - top) / spread) for lead in leads]
    return [(players * weight / sum(weights) - 1) / (players - 1) for weight in weights]


def heuristic_of(game: CardGame) -> Heuristic[Any]:
    module = module_for(game, "rehydrate_solvers.bots.heuristics")
    return Heuristic(game) if module is None else module.HEURISTIC(game)
