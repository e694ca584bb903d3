"""From the folded game to a table whose exploitability is that of the real game."""

import dataclasses
from typing import Any

import numpy as np

from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.solve import EXACT_WITHIN
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.specialists.liar.folding import fold
from rehydrate_solvers.specialists.liar.proof import prove
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.protocol import Checkpoint
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Array, Rows
from rehydrate_solvers.tables.table import StrategyTable

MOST_SEQUENCES_FOR_LP = 12_000  # about a second


class Solve:
    def __init__(self, name: str, request: Request, budget: Budget) -> None:
        self.name, self.request, self.budget = name, request, budget
        with budget.apart("build"):
            self.folded = fold(request.game.settings, budget)
        self.form = self.folded.form
        budget.expect_bytes(12 * (self.form.sets + self.form.sequences))
        self.free = np.ones(self.form.sets, bool)

    def table(self, earlier: StrategyTable | None, checkpoint: Checkpoint | None) -> StrategyTable:
        request, form = self.request, self.form
        if form.sequences <= MOST_SEQUENCES_FOR_LP and request.is_open_ended:
            from rehydrate_solvers.sequence_form.lp import solve_lp

            strategy = solve_lp(form, self.free, form.uniform(), self.budget)
            return self._proved(self._unproved(strategy, "lp", {}, {}), finished=True)
        run = Convergence(Cfr(form, VARIANTS["auto"], self.free, form.uniform()))
        if earlier is not None:
            run.cfr.restore(earlier.extras, earlier.header.settings["iterations"])
            run.curve, best = earlier.convergence, earlier.extras["resume.best"]
            run.best = (best_response.certify(form, best).exploitability, best)
            run.finished = run.has_met(request)
        for _ in () if run.finished else run.run(request, self.budget):
            if self.budget.spent:
                break
            if checkpoint is not None:
                self.budget.now_and_then(lambda: checkpoint(self._checkpoint(run)))
        table = self._checkpoint(run)
        try:
            return self._proved(table, run.finished)
        except Stopped:
            return table

    def _checkpoint(self, run: Convergence) -> StrategyTable:
        cfr, best = run.cfr, run.best_strategy()
        allowed = self.request.goal if self.request.stops_at_goal else 0
        strategy = best_response.purified(self.form, best, self.free, allowed)
        extras = {"convergence": np.array(run.curve, np.float64).reshape(-1, 2)}
        extras |= cfr.checkpoint() | {"resume.best": best}
        return self._unproved(strategy, cfr.variant.method, {"iterations": cfr.iterations}, extras)

    def _unproved(
        self, strategy: Array, method: str, settings: dict[str, Any], extras: dict[str, Array]
    ) -> StrategyTable:
        """A best response in the cut game alone leaves the table an estimate."""
        request, form = self.request, self.form
        strategy = best_response.with_sensible_replies(form, strategy, self.free)
        values, gap = best_response.certify(form, strategy)
        header = Header(
            method=method,
            keys="specialist",
            values=values,
            status="estimated",
            exploitability=None,
            target_met=False,
            finished=False,
            seed=request.seed,
            settings={"asked": "auto", "search": self.name, "target": request.goal} | settings,
            evidence={"folded_sets": form.sets, "cut_exploitability": gap},
        )
        arrays = self.folded.arrays(strategy, best_response.action_values(form, strategy))
        return StrategyTable(request.game, header, Rows.of([]), arrays | extras)

    def _proved(self, table: StrategyTable, finished: bool) -> StrategyTable:
        self.budget.stop_if_interrupted()
        with self.budget.apart("proof"):
            proof = prove(table.game.settings, Strategy(table.extras), self.budget)
        gap = proof.exploitability
        header = dataclasses.replace(
            table.header,
            values=both_values(table.game, proof.value),
            status="exact" if table.method == "lp" and gap <= EXACT_WITHIN else "bounded",
            exploitability=gap,
            target_met=gap <= self.request.goal,
            finished=finished,
            evidence=table.header.evidence | {"best_responses": proof.best, "nodes": proof.nodes},
        )
        extras = {
            name: array
            for name, array in table.extras.items()
            if not (finished and name.startswith("resume."))
        }
        return StrategyTable(table.game, header, table.rows, extras)
