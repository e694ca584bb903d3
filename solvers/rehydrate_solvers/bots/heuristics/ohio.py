"""Ohio, where there is no proof: shed high cards first, and stay in only for a good table."""

from collections.abc import Sequence

from rehydrate_games.ohio import OHIO, PASS, Ohio
from rehydrate_solvers.bots.heuristic import Heuristic

POINT = 0.02  # in wins


class Shedding(Heuristic[Ohio]):
    trust, round_spread = 3.0, 20.0

    def priors(self, position: Ohio) -> Sequence[float]:
        # A card played is no longer a debt. Staying in wins the table about half the time.
        share, penalty = position.pot / 2, position.settings.ohio_penalty
        ohio = share if position.table else -penalty / 2
        points = [
            0 if a == PASS else ohio if a == OHIO else a + share for a in position.legal_actions()
        ]
        return [POINT * some for some in points]


HEURISTIC = Shedding
