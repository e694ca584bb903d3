import dataclasses
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from open_spiel.python.algorithms import exploitability

import rehydrate
from helpers import DATA, movers, random_game
from rehydrate import analysis
from rehydrate.explorer.walking import Explorer
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.self_play.features import DESCRIBERS
from rehydrate_solvers.solve import Job
from rehydrate_solvers.support.spiel import state_after
from rehydrate_solvers.tables import cache

WHIST = "german_whist(ranks=6,hand_size=5)"


def learned(game, iterations, **options):
    return rehydrate.solve(game, method="self-play", iterations=iterations, **options)


def same_arrays(first, second):
    assert first.extras.keys() == second.extras.keys()
    return all(np.array_equal(first.extras[name], second.extras[name]) for name in first.extras)


def changed(table, **fields):
    header = dataclasses.replace(table.header, **fields)
    return rehydrate.StrategyTable(table.game, header, table.rows, table.extras)


@pytest.fixture(scope="module")
def whist():
    return learned(WHIST, 150)


def test_it_learns_to_bluff_by_open_spiel_s_own_measure():
    table = learned("kuhn_poker", 800)
    assert (table.status, table.exploitability, table.solved) == ("estimated", None, False)
    assert exploitability.exploitability(table.game, table) < 0.1  # random play has 0.46


def test_on_a_simulator_it_comes_near_the_solution():
    table = learned("german_whist(ranks=3,suits=2,hand_size=2)", 300)
    gaps = [
        rehydrate.solve(table.game, lock=rehydrate.Lock(0, **lock)).value
        for lock in ({"policy": table}, {"habit": "uniform"})
    ]
    solved = rehydrate.solve(table.game).value
    assert solved - gaps[0] < (solved - gaps[1]) / 5


@pytest.mark.parametrize(
    ("game", "features"),
    [
        ("thirty_one(players=5)", "simulator"),
        ("dracula(small)", "simulator"),
        ("gops(cards=5)", "view"),
        ("runger", "view"),
        ("goofspiel(num_cards=4,imp_info=True)", "information_state_tensor"),
        ("tic_tac_toe", "observation_tensor"),
        (DATA / "bluff.efg", "text"),
    ],
)
def test_any_game_gives_a_policy_that_answers_everywhere_and_is_stored_whole(game, features):
    table = learned(game, 3, out="table.safetensors")
    stored, copied = rehydrate.load_table("table.safetensors"), pickle.loads(pickle.dumps(table))
    assert (table.header.settings["features"], table.header.finished) == (features, True)
    for state in random_game(table.game, random.Random(0))[:150]:
        for player in movers(state):
            odds = table.action_probabilities(state, player)
            assert list(odds) == state.legal_actions(player)
            assert sum(odds.values()) == pytest.approx(1)
            assert odds == stored.action_probabilities(state, player)
            assert odds == copied.action_probabilities(state, player)
            bot = rehydrate.make_bot(table.game, player, table=stored, simulations=1)
            assert bot.step(state) in odds
    assert rehydrate.verify(stored, quick=True).ok


def test_features_from_a_view_show_no_hidden_card():
    table, rng = learned("runger", 2), random.Random(0)
    states = [state for state in random_game(table.game, rng) if movers(state)]
    twins = [state.resample_from_infostate(state.current_player(), rng.random) for state in states]
    assert [state.history() for state in states] != [twin.history() for twin in twins]
    odds = [list(map(table.action_probabilities, each)) for each in (states, twins)]
    assert odds[0] == odds[1]


def test_the_seed_alone_decides_the_table(monkeypatch, whist):
    monkeypatch.setenv("REHYDRATE_THREADS", "3")
    assert same_arrays(whist, again := learned(WHIST, 150))
    assert again.header == whist.header
    assert not same_arrays(learned(WHIST, 3), learned(WHIST, 3, seed=1))


@pytest.mark.parametrize("game", [WHIST, "kuhn_poker"])
def test_ctrl_c_leaves_a_checkpoint_that_resumes_to_the_unbroken_table(game):
    def interrupt(progress):
        budget.interrupted |= progress.stage == "Training" and progress.done > 0.7

    budget, out = Budget(on_progress=interrupt), Path("table.safetensors")
    stopped = Job(Request(rehydrate.load_game(game), "self-play", iterations=100), budget).run(out)
    assert (stopped.header.finished, stopped.header.settings["iterations"]) == (False, 71)
    with pytest.raises(rehydrate.RehydrateError, match="another seed"):
        learned(game, 100, seed=1, out=out, resume=True)
    with pytest.raises(rehydrate.RehydrateError, match="method"):
        rehydrate.solve(game, method="mccfr", out=out, resume=True)
    assert same_arrays(learned(game, 100, out=out, resume=True), learned(game, 100))


def test_resuming_a_finished_network_trains_it_further(whist):
    whist.save("table.safetensors")
    further = learned(WHIST, 5, out="table.safetensors", resume=True)
    assert further.header.settings["decisions"] == 155 * 2048
    fresh = learned(WHIST, 5).header.evidence["against_random_95"]
    assert further.header.evidence["against_random_95"][0] > fresh[1]


@pytest.mark.parametrize(
    ("game", "method"),
    [
        ("gin_rummy", "self-play"),
        ("last_man_standing", "self-play"),
        ("speed", "self-play"),
        ("dark_hex", "self-play"),
        ("liars_dice(numdice=2)", "mccfr"),
    ],
)
def test_auto_learns_where_sampling_would_not_meet_a_state_again(game, method):
    table = rehydrate.solve(game, iterations=1)
    assert (table.method, str(table.game)) == (method, str(rehydrate.load_game(game)))


def test_verify_catches_false_evidence(whist):
    evidence = whist.header.evidence
    assert rehydrate.verify(whist, quick=True).ok
    boasting = changed(whist, evidence=evidence | {"against_random_95": [0.98, 1.0]})
    moved = {"intervals_95": [[0.7, 0.9], [-0.9, -0.7]]}
    for forged, fault in [
        (boasting, "against random"),
        (changed(whist, values=[0.8, -0.8], evidence=evidence | moved), "Player 0's value"),
        (changed(whist, values=[0.8, -0.8]), "middles"),
        (changed(whist, evidence={}), "evidence"),
        (changed(whist, status="bounded", exploitability=0.0), "Self-play cannot"),
    ]:
        assert fault in " ".join(rehydrate.verify(forged, quick=True).faults)


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: arrays | {"network.rows": arrays["network.rows"] + 10**6},
        lambda arrays: arrays | {"network.scale": arrays["network.scale"] * np.nan},
        lambda arrays: arrays | {"network.weights": arrays["network.weights"][:, :9]},
        lambda arrays: {},
    ],
)
def test_a_network_that_does_not_fit_is_refused(whist, damage):
    rehydrate.StrategyTable(whist.game, whist.header, whist.rows, damage(whist.extras)).save("bad")
    with pytest.raises(rehydrate.RehydrateError, match="damaged"):
        rehydrate.load_table("bad")


def test_the_explorer_and_a_frame_show_the_table_s_own_mix(whist):
    state = next(state for state in random_game(whist.game, random.Random(0)) if movers(state))
    explorer = Explorer(whist)
    advice = explorer.advice(explorer.line(state.history())[-1])
    assert {move.action: move.probability for move in advice} == whist.action_probabilities(state)
    sums = analysis.table_frame(whist).groupby(["player", "key"])["probability"].sum()
    assert (len(sums) > 1000, sums.round(6).unique().tolist()) == (True, [1])


def test_bots_take_a_variant_s_own_network_once_it_is_well_trained(whist, monkeypatch):
    cache.cache_folder().mkdir()
    whist.save(cache.cache_path(whist.game))
    assert cache.known_table(whist.game) is None
    monkeypatch.setattr(cache, "WELL_TRAINED", 150 * 2048)
    assert same_arrays(cache.known_table(whist.game), whist)


def test_a_game_with_no_choice_ends():
    game = "german_whist(ranks=1,hand_size=1)"
    assert learned(game, 2).header.settings["decisions"] == 0


@pytest.mark.parametrize("features", ["simulator", *DESCRIBERS])
def test_a_stored_network_plays_as_it_did(features):
    """Never write these files again."""
    table = rehydrate.load_table(DATA / "networks" / f"{features}.safetensors")
    stored = json.loads((DATA / "networks" / "odds.json").read_text())[features]
    odds = table.action_probabilities(state_after(table.game, stored["history"]))
    assert len(odds) > 1
    assert list(odds.values()) == pytest.approx(stored["odds"], abs=1e-6)
