import json
from pathlib import Path

import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import best_response

import rehydrate
from helpers import DATA
from rehydrate import Lock

BLUFF = DATA / "bluff.efg"


@pytest.mark.parametrize("method", ["lp", "dcfr"])
def test_never_bluffing_costs_the_whole_edge(method):
    table = rehydrate.solve(BLUFF, method=method, target=1e-6, lock=Lock(0, {"*low": "check"}))
    assert table.value == pytest.approx(0, abs=1e-5)
    assert table.header.evidence["lock"]["costs"][0] == pytest.approx(1 / 3, abs=1e-5)
    assert table.target_met
    assert table.status == "bounded"
    assert not table.solved
    assert rehydrate.verify(table).ok


@pytest.mark.parametrize("method", ["lp", "cfr+"])
def test_a_whole_lock_is_met_by_open_spiels_best_response(method):
    game = rehydrate.load_game("leduc_poker")
    uniform = policy.UniformRandomPolicy(game)
    best = best_response.BestResponsePolicy(game, 0, uniform).value(game.new_initial_state())
    for lock in (Lock(1, policy=uniform), Lock(1, habit="uniform")):
        assert rehydrate.solve(game, method=method, lock=lock).value == pytest.approx(
            best, abs=3e-4
        )


def test_a_lock_from_a_file_a_function_and_a_table():
    Path("lock.json").write_text(
        json.dumps({"player": 1, "at": {"*": {"call": 0.25, "fold": 0.75}}})
    )
    first = rehydrate.solve(BLUFF, lock="lock.json", out="first.safetensors")
    Path("table.json").write_text('{"player": 1, "policy": "first.safetensors"}')
    for lock in (Lock(1, policy=lambda state: {0: 0.25, 1: 0.75}), "table.json"):
        assert rehydrate.solve(BLUFF, lock=lock).value == first.value == pytest.approx(0.75)


def test_never_lying_locks_each_answer_to_the_truth():
    game = rehydrate.load_game("liar(suits=2,ranks=3,hand_size=1)")
    table = rehydrate.solve(game, lock=Lock(1, habit="Never lies"))
    answers = [row for row in table.rows if row.player == 1 and row.labels == ["say 0", "say 1"]]
    assert answers
    for row in answers:
        card, asked = row.key.split()[6], row.key.split()[-1]
        holds = asked[0].upper() in card
        assert row.probabilities == [not holds, holds]


@pytest.mark.parametrize(
    ("lock", "cause"),
    [
        (Lock(0, {"1:9": "bet"}), "fits none"),
        (Lock(0), "fits none"),
        (Lock(2, habit="uniform"), "from 0 to 1"),
        (Lock(0, habit="unifrom"), "Did you mean uniform"),
        (Lock(0, {"*": "raise"}), "not a legal move"),
        (Lock(0, {"*": 7}), "not legal there"),
        (Lock(0, {"*": {"bet": 0.5}}), "sum to 0.5"),
        (Lock(0, {"*": {"bet": "half"}}), "not a probability"),
        ({"at": {}}, "names its player"),
        ({"player": 0, "habbit": "x"}, "Did you mean habit"),
        ("missing.json", "Cannot read"),
    ],
)
def test_a_bad_lock_is_refused(lock, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        rehydrate.solve(BLUFF, lock=lock)
