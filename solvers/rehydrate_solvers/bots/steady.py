"""A heuristic for games in which the luck of the draw would drown the difference between moves."""

from collections.abc import Sequence

from rehydrate_games.parts.chance import Sampler
from rehydrate_solvers.bots.heuristic import Heuristic, R


class SteadyHeuristic(Heuristic[R]):
    """Rollouts break ties without the sampler, so that rival moves go on to meet the same cards."""

    def priors(self, position: R) -> Sequence[float]:
        raise NotImplementedError

    def rollout_move(self, position: R, sampler: Sampler) -> int:
        actions = position.legal_actions()
        if len(actions) == 1:
            return actions[0]
        priors = self.priors(position)
        return actions[priors.index(max(priors))]
