"""Gops for two: one matrix game for each position and prize, solved from the last round back."""

import contextlib
import functools
from collections.abc import Iterator

from rehydrate_games.gops import Gops
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.driver import Driver, Steps, follow
from rehydrate_solvers.specialists.gops.fit import Fit
from rehydrate_solvers.specialists.gops.matrix_game import equilibrium
from rehydrate_solvers.specialists.gops.payoffs import Round
from rehydrate_solvers.specialists.gops.positions import Start, layers_from
from rehydrate_solvers.specialists.gops.solution import MOST_TO_SOLVE, Solution
from rehydrate_solvers.specialists.protocol import Opponent, Response, Specialist
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

MOST_TO_SEARCH = 7_000_000  # positions, for one move
MOST_TO_PROVE_AGAIN = 50_000_000  # positions: about a minute
POSITIONS_PER_SECOND = 1_000_000
# Among bids that win equally often, such as all bids once the game is decided, go for points.
TIE_BREAK = 1e-12


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist | None:
    return GopsSpecialist(game, table) if game.num_players() == 2 else None


class GopsSpecialist(Specialist):
    name = "a matrix game for each position and prize"
    takes_after = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        self.stored, self.fit = None, Fit()
        if table is not None:
            if table.root().is_terminal():
                raise ValueError("it starts at the end of the game")
            start = Start.of(bare(table.root()))
            self.stored = Solution.from_arrays(start, table.extras)
            self.fit = Fit.from_arrays(start, table.extras)
        self._searched: Solution | None = None

    @property
    def proves(self) -> bool:  # type: ignore[override]
        return bool(layers_from(Start.of(bare(self.game.new_initial_state())), MOST_TO_SOLVE))

    def solve(self, driver: Driver) -> Steps:
        from rehydrate_solvers.specialists.gops.solve import solve

        return solve(driver, self.name)

    def answer(self, position: Gops, player: int, budget: Budget) -> Answer:
        start = Start.of(position)
        bidding = Round(start)
        status: Status = "exact"
        payoffs = bidding.payoffs(self.stored)
        if payoffs is None:
            payoffs = self._search(start, bidding, budget)
        if payoffs is None:
            payoffs, status = self._estimate(start, bidding), "estimated"
        tie_break = 0 if start.for_margin else TIE_BREAK * bidding.estimated_margins()
        strategies = equilibrium(payoffs + tie_break)
        values = (payoffs, -payoffs.T)[player] @ strategies[1 - player]
        labels, odds = spiel.labels_of(position, player), strategies[player].tolist()
        key = position.information_state_string(player)
        row = Row(player, key, list(labels), list(labels.values()), odds, values.tolist())
        return Answer(row, status)

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        from rehydrate_solvers.specialists.gops.verify import verify_fit, verify_solution

        assert self.table is not None
        assert self.stored is not None
        if self.table.status == "estimated" and not self.stored.values:
            return verify_fit(self.stored.start, self.fit)
        return verify_solution(self.stored, self.table.status, budget, quick)

    def best_response(self, opponent: Opponent, budget: Budget, exact: bool) -> Response | None:
        """A whole table, proved again, is its own best response."""
        table = opponent.table
        reader = None if table is None else table.specialist
        if not (exact and table and isinstance(reader, GopsSpecialist)) or opponent.slip:
            return None
        assert reader.stored is not None
        sizes = [layer.size for layer in reader.stored.layers.values()]
        is_whole = not table.header.after and len(sizes) > len(reader.stored.start.prizes)
        if not is_whole or sum(sizes) > MOST_TO_PROVE_AGAIN:
            return None
        if reader.verify(budget, quick=False).exploitability != 0:
            return None
        return Response("a best response at every position", lambda: table, [0.0, 0.0])

    def rows(self) -> Iterator[Row]:
        """The first round, for each prize that it can be played for."""
        root = bare(self.game.new_initial_state() if self.table is None else self.table.root())
        by_chance = root.current_player() == CHANCE
        rounds = [root.child(prize) for prize in root.legal_actions()] if by_chance else [root]
        for player in (0, 1):
            yield from (self.answer(position, player, Budget()).row for position in rounds)

    def _search(self, start: Start, bidding: Round, budget: Budget) -> Array | None:
        """Solve all that lies between here and the stored endgames, if there is time."""
        if (payoffs := bidding.payoffs(self._searched)) is not None:
            return payoffs
        in_time = (budget.seconds - budget.elapsed) * POSITIONS_PER_SECOND
        layers = layers_from(start, min(MOST_TO_SEARCH, budget.positions_left, in_time))[:-1]
        if not layers:
            return None
        from rehydrate_solvers.specialists.gops.induction import Induction

        solution = Solution(start) if self.stored is None else self.stored.endgames(start, layers)
        with contextlib.suppress(Stopped):
            follow(Induction(solution, layers).steps(), budget)
            self._searched = solution
        return bidding.payoffs(self._searched)

    def _estimate(self, start: Start, bidding: Round) -> Array:
        if start.for_margin:
            return bidding.estimated_margins()
        if (fitted := bidding.fitted(self.fit)) is not None:
            return fitted
        margins = bidding.payoffs(self._margin_solution)
        return bidding.estimated_wins(bidding.estimated_margins() if margins is None else margins)

    @functools.cached_property
    def _margin_solution(self) -> Solution | None:
        table = known_table(self.game.with_parameters(returns="margin"))
        reader = None if table is None else table.specialist
        return reader.stored if isinstance(reader, GopsSpecialist) else None
