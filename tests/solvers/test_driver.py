"""What the driver does for any solver."""

import contextlib
from pathlib import Path

import numpy as np
import pytest

import rehydrate
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Result, Step, TimeIsUp
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.support import plugins
from rehydrate_solvers.support.spiel import labels_of
from rehydrate_solvers.tables.reader import Answer, Reader
from rehydrate_solvers.tables.rows import row_without_values
from rehydrate_solvers.tables.verdict import Verdict


@pytest.fixture
def kuhn():
    return Request(rehydrate.load_game("kuhn_poker"))


def stopping_at(stage):
    budget = Budget(on_progress=lambda now: setattr(budget, "interrupted", now.stage == stage))
    return budget


class Odds(Reader):
    def __init__(self, game, table):
        self.odds = table.extras["odds"].tolist()

    def answer(self, position, player, budget):
        row = row_without_values(player, "", labels_of(position, player), self.odds)
        return Answer(row, "estimated")

    def verify(self, budget, quick):
        return Verdict(unchecked=["Nothing is claimed."])


def learner(driver):
    def result(**evidence):
        arrays = {"odds": np.array([0.25, 0.75])}
        return Result("learning", "odds", [0.0, 0.0], arrays=arrays, evidence=evidence)

    with contextlib.suppress(TimeIsUp):
        while True:
            yield Step("Learning", so_far=result)
    for game in range(3):
        yield Step("Trying it out", game, 3, timed=False)
    return result(games=3)


def test_a_last_phase_runs_after_time_is_up_but_not_after_ctrl_c(kuhn):
    tried = Driver(kuhn, Budget(1e-9)).drive(learner).header
    assert (tried.status, tried.finished, tried.evidence) == ("estimated", False, {"games": 3})
    assert Driver(kuhn, stopping_at("Learning")).drive(learner).header.evidence == {}
    budget = stopping_at("Trying it out")
    budget.seconds = 1e-9
    assert Driver(kuhn, budget).drive(learner).header.evidence == {}


def test_a_table_answers_through_the_reader_that_it_names(kuhn, monkeypatch):
    monkeypatch.setitem(plugins.READERS, "odds", "support.plugins:Odds")
    monkeypatch.setattr(plugins, "Odds", Odds, raising=False)
    Driver(kuhn, Budget(1e-9)).drive(learner, Path("table"))
    table, state = rehydrate.load_table("table"), kuhn.game.new_initial_state().child(0).child(1)
    assert (table.action_probabilities(state), table.specialist) == ({0: 0.25, 1: 0.75}, None)
    assert rehydrate.verify(table).unchecked == ["Nothing is claimed."]
    advice = rehydrate.make_bot(table.game, table=table).advise(state)
    assert {move.action: move.probability for move in advice} == {0: 0.25, 1: 0.75}


@pytest.mark.parametrize(
    ("gap", "by_exact_method", "status", "target_met"),
    [
        (None, True, "estimated", False),
        (0.0, False, "bounded", True),
        (0.1, True, "bounded", False),
        (1e-12, True, "exact", True),
    ],
)
def test_the_status_follows_from_what_was_proved(kuhn, gap, by_exact_method, status, target_met):
    result = Result("any", "history", [0, 0], gap, by_exact_method, settings={"target": 1e-4})
    table = result.table(kuhn, finished=True)
    assert (table.status, table.target_met) == (status, target_met)


@pytest.mark.parametrize("stage", ["Estimating the size", "Walking the tree"])
def test_ctrl_c_is_heeded_before_the_solve(stage):
    with pytest.raises(KeyboardInterrupt):
        Job(Request(rehydrate.load_game("leduc_poker")), stopping_at(stage)).run()


def test_ctrl_c_in_the_trial_of_a_sampled_strategy_loses_nothing(kuhn):
    request, out = Request(kuhn.game, "mccfr", iterations=50), Path("table")
    assert not Job(request, stopping_at("Trying it out")).run(out).header.finished
    resumed = Job(request, Budget()).run(out, resume=True)
    assert resumed.header == Job(request, Budget()).run().header
