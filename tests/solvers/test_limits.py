"""What `auto` does when time or memory runs out."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest

import rehydrate
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import build
from rehydrate_solvers.solve import Job
from rehydrate_solvers.support import memory

NO_TIME = 1e-9


@pytest.fixture(autouse=True)
def no_allowances(monkeypatch):
    build.forget_form()
    monkeypatch.setattr(build, "LOOK_SECONDS", 0)
    monkeypatch.setattr("rehydrate_solvers.solve.LEAST_FOR_A_PROOF", 0)


def solved(name, seconds, out=None, resume=False, **options):
    job = Job(Request(rehydrate.load_game(name), seconds=seconds, **options), Budget(seconds))
    return job, job.run(out, resume)


@pytest.mark.parametrize("name", ["liars_dice", "nim", "liar", "tic_tac_toe"])
def test_with_no_time_for_a_proof_there_is_an_estimate(name):
    job, table = solved(name, NO_TIME)
    assert (table.status, table.header.finished) == ("estimated", False)
    assert "No proof fitted in the time" in job.notes[-1]
    assert rehydrate.verify(table).ok


def test_a_walk_that_cannot_end_by_the_deadline_is_given_up():
    budget = Budget()
    budget.deadline = 60
    with pytest.raises(Stopped):
        build.walk(rehydrate.load_game("leduc_poker"), budget, expected=1e12)


def test_a_named_method_walks_first():
    assert solved("leduc_poker", NO_TIME, method="cfr+")[1].status == "bounded"


def test_resuming_an_estimate_tries_for_a_proof_again():
    assert solved("leduc_poker", NO_TIME, Path("table"))[1].status == "estimated"
    assert rehydrate.solve("leduc_poker", target=0.1, out="table", resume=True).status == "bounded"


def test_a_walk_that_would_fill_the_memory_gives_way(monkeypatch):
    monkeypatch.setattr(memory, "room", lambda: -1e12)
    assert rehydrate.solve("leduc_poker", iterations=2).status == "estimated"
    with pytest.raises(rehydrate.RehydrateError, match="would fill the memory"):
        rehydrate.solve("leduc_poker", method="cfr")


def test_a_search_that_outgrows_its_estimate_gives_way(monkeypatch):
    monkeypatch.setattr(tree_size, "estimate_histories", lambda *_, **__: 10)
    monkeypatch.setattr("rehydrate_solvers.solve.TRIAL_POSITIONS", 1000)
    job, table = solved("connect_four", None, iterations=1)
    assert table.status == "estimated"
    assert "outgrew its estimate" in job.notes[0]


@pytest.mark.parametrize("name", ["pig(winscore=2)", "python_iterated_prisoners_dilemma"])
def test_a_vast_tree_whose_games_are_short_is_seen_to_be_vast(name):
    assert tree_size.exceeds(rehydrate.load_game(name).new_initial_state(), 1e20)


def test_a_game_too_long_to_end_in_the_time_says_so():
    table = rehydrate.solve("bartok(players=10,rounds=100,max_turns=1000)", seconds=0.01)
    assert "Too few games ended" in table.header.evidence["notes"][0]
    assert rehydrate.verify(table).ok


def test_a_game_too_wide_to_learn_is_refused():
    with pytest.raises(rehydrate.RehydrateError, match="smaller num_cards"):
        rehydrate.solve("goofspiel(num_cards=100000)")


def test_the_simplex_in_fractions_heeds_the_clock():
    payoffs = np.random.default_rng(0).integers(1, 9, 95 * 95)
    payoffs[0] = 10**7
    listed = " ".join(f"{payoff} {-payoff}" for payoff in payoffs)
    game = EfgGame(f'NFG 1 R "" {{ "A" "B" }} {{ 95 95 }} {listed}', "wide.nfg")
    with pytest.raises(rehydrate.RehydrateError, match="time ran out"):
        solved(game, NO_TIME, method="lp")


def test_with_nothing_to_save_ctrl_c_waits_for_no_step():
    def stubborn(driver):
        os.kill(os.getpid(), signal.SIGINT)
        pytest.fail("The solver went on.")
        yield

    with pytest.raises(KeyboardInterrupt):
        Job(Request(rehydrate.load_game("kuhn_poker")), Budget()).drive(stubborn)


def test_progress_counts_the_histories_that_there_are():
    budget = Budget()
    build.walk(rehydrate.load_game("kuhn_poker"), budget)
    assert budget.progress.detail == "58 histories"


@pytest.mark.parametrize("name", ["liar(suits=2,ranks=4)", "liar(small)"])
def test_auto_takes_the_specialist_where_it_is_faster(name):
    assert Job(Request(rehydrate.load_game(name)), Budget()).specialist is not None


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("liar", {"method": "cfr"}, r"such as liar\(small\)"),
        ("liars_dice(numdice=3)", {"method": "cfr"}, "a smaller dice_sides or numdice"),
        ("german_whist", {"after": "qs"}, "use `advise`"),
        ("efg_game", {}, "needs a filename"),
        ("nfg_game", {}, "needs a filename"),
    ],
)
def test_a_refusal_names_a_way_on(name, options, words):
    with pytest.raises(rehydrate.RehydrateError, match=words):
        rehydrate.solve(name, **options)
