"""Choosing a method, sampling, and stopping and resuming."""

import os
import random
import signal
from pathlib import Path

import pytest
from open_spiel.python.algorithms import exploitability

import rehydrate
from helpers import random_game
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job


def press_ctrl_c(name, stage, nth, **options):
    """Solve into `cut`, with a real SIGINT at the nth report of a stage."""
    reports = []

    def on_progress(progress):
        reports.extend([progress] * (stage in progress.stage))
        if len(reports) == nth and not budget.interrupted:
            os.kill(os.getpid(), signal.SIGINT)

    budget = Budget(on_progress=on_progress)
    return Job(Request(rehydrate.load_game(name), **options), budget).run(Path("cut"))


@pytest.mark.parametrize(
    ("name", "stage", "options"),
    [
        ("leduc_poker", "Solving", {"target": 1e-3}),
        ("leduc_poker", "Solving", {"method": "dcfr", "iterations": 95}),
        ("leduc_poker", "Solving", {"lock": {"player": 0, "at": {"*Private: 0*": "Call"}}}),
        ("leduc_poker", "Sampling", {"method": "mccfr", "iterations": 20_000, "seed": 3}),
        ("uptake(rows=4,cols=4)", "first moves", {}),
    ],
)
def test_resuming_after_ctrl_c_ends_where_an_unbroken_run_does(name, stage, options):
    cut = press_ctrl_c(name, stage, 4, **options)
    assert not cut.header.finished
    assert rehydrate.verify("cut").ok
    rehydrate.solve(name, out="cut", resume=True, **options)
    rehydrate.solve(name, out="whole", **options)
    assert Path("cut").read_bytes() == Path("whole").read_bytes()


def test_an_unfinished_table_never_replaces_a_finished_one():
    rehydrate.solve("leduc_poker", target=1e-2, out="cut")
    finished = Path("cut").read_bytes()
    press_ctrl_c("leduc_poker", "Solving", 2)
    assert Path("cut").read_bytes() == finished
    assert rehydrate.solve("leduc_poker", out="cut", resume=True).exploitability <= 1e-4
    assert not Path("cut.unfinished").exists()


def test_resuming_a_finished_run_can_take_it_further():
    rehydrate.solve("leduc_poker", target=1e-2, out="table")
    assert (
        rehydrate.solve("leduc_poker", target=1e-3, out="table", resume=True).exploitability <= 1e-3
    )


def test_running_out_of_time_gives_the_true_status():
    table = rehydrate.solve("leduc_poker", seconds=1e-9)
    assert (table.status, table.target_met, table.solved) == ("bounded", False, False)
    assert table.exploitability == pytest.approx(exploitability.exploitability(table.game, table))


def test_checkpoints_are_written_on_the_way(monkeypatch):
    monkeypatch.setattr(Budget, "checkpoint_seconds", 0)
    seen = []
    budget = Budget(on_progress=lambda _: seen.append(Path("table").exists()))
    Job(Request(rehydrate.load_game("leduc_poker"), iterations=50), budget).run(Path("table"))
    assert any(seen)


@pytest.mark.parametrize(
    "options", [{"method": "cfr"}, {"lock": {"player": 0, "habit": "uniform"}}]
)
def test_a_checkpoint_of_something_else_is_refused(options):
    rehydrate.solve("leduc_poker", seconds=1e-9, out="cut")
    with pytest.raises(rehydrate.RehydrateError, match="another method"):
        rehydrate.solve("leduc_poker", out="cut", resume=True, **options)


@pytest.mark.parametrize("name", ["kuhn_poker", "matrix_brps"])
def test_sampling_converges(name):
    table = rehydrate.solve(name, method="mccfr", iterations=30_000)
    assert (table.status, table.exploitability, table.solved) == ("estimated", None, False)
    locks = [rehydrate.Lock(player, policy=table) for player in (0, 1)]
    assert rehydrate.solve(name, lock=locks).exploitability < 0.02 * table.game.max_utility()


def test_a_huge_game_is_sampled_and_answers_everywhere():
    table = rehydrate.solve("german_whist", method="mccfr", iterations=20)
    states = (s for seed in range(20) for s in random_game(table.game, random.Random(seed)))
    state = next(s for s in states if s.current_player() == 0 and not table.stored_row(s, 0))
    assert list(table.action_probabilities(state)) == state.legal_actions()
    assert sum(table.action_probabilities(state).values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "method", "cause"),
    [
        ("liar", "cfr+", "too many to walk.*mccfr"),
        ("chess", "lp", "too many to walk"),
        ("connect_four", "minimax", "too many to search"),
        ("kuhn_poker", "minimax", "nothing hidden"),
        ("kuhn_poker(players=3)", "lp", "3 players"),
        ("matrix_pd", "lp", "not constant-sum"),
        ("kuhn_poker", "cfr++", r"Did you mean cfr\+"),
    ],
)
def test_a_method_that_cannot_work_says_what_would(name, method, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        rehydrate.solve(name, method=method)


@pytest.mark.parametrize(("name", "true"), [("leduc_poker", 9457), ("tic_tac_toe", 549_946)])
def test_size_estimates_are_near(name, true):
    assert (
        true / 2
        < tree_size.estimate_histories(rehydrate.load_game(name).new_initial_state())
        < true * 2
    )
