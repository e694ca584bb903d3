"""Solving Gops into a table, and playing from whatever part of one is to be had."""

import contextlib
import functools
from collections.abc import Iterator

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.gops import Gops
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.specialists.gops.matrix_game import equilibrium
from rehydrate_solvers.specialists.gops.payoffs import Round, estimated_value
from rehydrate_solvers.specialists.gops.positions import Start, layers_from
from rehydrate_solvers.specialists.gops.solution import MOST_TO_SOLVE, Solution
from rehydrate_solvers.specialists.protocol import Answer, Checkpoint, Specialist
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.header import Header, Status
from rehydrate_solvers.tables.rows import Array, Row, Rows
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict
from rehydrate_solvers.tree_size import TooLarge

MOST_TO_SEARCH = 7_000_000  # positions, for one move
POSITIONS_PER_SECOND = 1_000_000
# Among bids that win equally often, such as all bids once the game is decided, go for points.
TIE_BREAK = 1e-12
ASK_FOR_BIDS = "To see how to bid, name the prize with --after, or export the table."


class GopsSpecialist(Specialist):
    name = "a matrix game for each position and prize"
    takes_after = True

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        self.stored = None
        if table is not None:
            if table.root().is_terminal():
                raise ValueError("it starts at the end of the game")
            self.stored = Solution.from_arrays(Start.of(bare(table.root())), table.extras)
        self._searched: Solution | None = None

    @property
    def proves(self) -> bool:  # type: ignore[override]
        return bool(layers_from(Start.of(bare(self.game.new_initial_state())), MOST_TO_SOLVE))

    def solve(
        self,
        request: Request,
        root: pyspiel.State,
        budget: Budget,
        earlier: StrategyTable | None,
        checkpoint: Checkpoint | None,
    ) -> StrategyTable:
        from rehydrate_solvers.specialists.gops.induction import Induction

        if root.is_terminal():
            raise RehydrateError("Those moves end the game. Leave out the last round.")
        start = Start.of(bare(root))
        budget.report("Listing the positions")
        if not (layers := layers_from(start, MOST_TO_SOLVE)):
            raise TooLarge(
                f"{self.game.short_name} has over {MOST_TO_SOLVE // 10**6} million positions, too "
                "many to hold. Use returns=margin, or fewer cards: cards=11 fits."
            )
        budget.expect_bytes(sum(8 * layer.size + layer.ladders.nbytes for layer in layers))
        saved = {} if earlier is None else earlier.extras
        induction = Induction(Solution.from_arrays(start, saved), layers, saved.get("resume.rows"))

        def table() -> StrategyTable:
            rows = {} if induction.begun is None else {"resume.rows": induction.begun}
            header = self._header(request, root, induction.solution)
            return StrategyTable(self.game, header, Rows.of([]), induction.solution.arrays() | rows)

        def pause() -> None:
            if checkpoint is not None:
                budget.now_and_then(lambda: checkpoint(table()))

        with contextlib.suppress(Stopped):
            induction.run(budget, pause)
        return table()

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
        from rehydrate_solvers.specialists.gops.verify import verify_solution

        assert self.table is not None
        assert self.stored is not None
        return verify_solution(self.stored, self.table.status, budget, quick)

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
            self._searched = Induction(solution, layers).run(budget)
        return bidding.payoffs(self._searched)

    def _estimate(self, start: Start, bidding: Round) -> Array:
        if start.for_margin:
            return bidding.estimated_margins()
        margins = bidding.payoffs(self._margin_solution)
        return bidding.estimated_wins(bidding.estimated_margins() if margins is None else margins)

    @functools.cached_property
    def _margin_solution(self) -> Solution | None:
        table = known_table(self.game.with_parameters(returns="margin"))
        reader = None if table is None else table.specialist
        return reader.stored if isinstance(reader, GopsSpecialist) else None

    def _header(self, request: Request, root: pyspiel.State, solution: Solution) -> Header:
        finished = solution.is_finished
        value = solution.value if finished else estimated_value(solution.start)
        positions = sum(layer.size for layer in solution.layers.values())
        return Header(
            method="induction",
            keys="specialist",
            values=spiel.both_values(self.game, value),
            status="exact" if finished else "estimated",
            exploitability=0.0 if finished else None,
            target_met=finished,
            finished=finished,
            seed=request.seed,
            after=root.history(),
            settings={"asked": request.method, "search": self.name, "positions": positions},
            evidence={"notes": [ASK_FOR_BIDS] if root.is_chance_node() else []},
        )
