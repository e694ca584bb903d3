import concurrent.futures
import multiprocessing
import operator
import random
from pathlib import Path

import pytest
import safetensors.numpy
from open_spiel.python.policy import Policy

import rehydrate
from helpers import DATA, played
from rehydrate_games.uptake import Uptake
from rehydrate_solvers.tables import container

UPTAKE = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"


def saved(game, **options):
    rehydrate.solve(game, out="table", **options)
    return Path("table")


@pytest.mark.parametrize(
    "game", [UPTAKE, "kuhn_poker", DATA / "bluff.efg", "goofspiel(num_cards=3)"]
)
def test_a_table_comes_back_whole(game):
    table = rehydrate.solve(game)
    table.save("table")
    loaded = rehydrate.load_table("table")
    assert isinstance(loaded, Policy)
    assert (loaded.header, list(loaded.rows)) == (table.header, list(table.rows))
    assert not loaded.rows.probability.flags.owndata
    assert (
        safetensors.numpy.load_file("table")["probability"].tolist()
        == table.rows.probability.tolist()
    )
    assert [path.name for path in Path().iterdir()] == ["table"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("uptake", 4),
        ("liar", 0),
        ("bluff", 1 / 3),
        ("kuhn-checkpoint", -0.0587),
        ("liar-folded", 0),
        ("poker_menteur", 0.5),
        ("poker_menteur-model", 0.0386),
        ("gops", 0),
        ("gops-fitted", 0),
        ("runger", 0),
        ("put", -0.0819),
    ],
)
def test_format_1_still_opens(name, value):
    table = rehydrate.load_table(DATA / "format-1" / f"{name}.safetensors")
    assert table.value == pytest.approx(value, abs=2e-4)
    assert rehydrate.verify(table).ok


def test_a_format_1_checkpoint_still_resumes():
    Path("cut").write_bytes((DATA / "format-1" / "kuhn-checkpoint.safetensors").read_bytes())
    resumed = rehydrate.solve("kuhn_poker", method="cfr+", out="cut", resume=True)
    assert resumed.value == pytest.approx(
        rehydrate.solve("kuhn_poker", method="cfr+").value, abs=1e-9
    )


def test_any_cut_or_flipped_byte_is_refused():
    whole, rng = saved("kuhn_poker").read_bytes(), random.Random(0)
    for place in [*range(12), *rng.sample(range(len(whole)), 400)]:
        flipped = whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :]
        for damaged in (whole[:place], flipped):
            Path("damaged").write_bytes(damaged)
            with pytest.raises(rehydrate.RehydrateError, match=r"^damaged "):
                rehydrate.load_table("damaged")


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT", container.FORMAT + 1)
        path = saved("kuhn_poker")
    with pytest.raises(rehydrate.RehydrateError, match="newer format"):
        rehydrate.load_table(path)


def test_other_rules_are_refused(monkeypatch):
    path = saved(UPTAKE)
    monkeypatch.setattr(Uptake, "about", Uptake.about._replace(version=99))
    with pytest.raises(rehydrate.RehydrateError, match="other rules"):
        rehydrate.load_table(path)


@pytest.mark.parametrize("other", [UPTAKE.replace("3H-2C", "2C-3H"), "tic_tac_toe"])
def test_a_state_of_another_deal_or_game_is_refused(other):
    with pytest.raises(rehydrate.RehydrateError, match="This table is for"):
        rehydrate.solve(UPTAKE).action_probabilities(played(other))


def swap_first_two(array):
    array[:2] = array[1::-1].copy()


FORGERIES = {
    "value": lambda header, arrays: header.update(values=[v + 1e-3 for v in header["values"]]),
    "exploitability": lambda header, arrays: header.update(exploitability=0.5),
    "action value": lambda header, arrays: arrays["value"].put(1, arrays["value"][1] + 1e-3),
    "probabilities": lambda header, arrays: arrays["probability"].put(0, 0.123),
    "actions": lambda header, arrays: swap_first_two(arrays["action"]),
    "key": lambda header, arrays: arrays["key_text"].put(0, ord("!")),
}


def forge(path, change):
    header, arrays = container.read_container(path)
    arrays = {name: array.copy() for name, array in arrays.items()}
    change(header, arrays)
    container.write_container(path, header, arrays)
    return rehydrate.verify(path)


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("game", [UPTAKE, "kuhn_poker"])
def test_verify_catches_a_forgery_with_a_fresh_checksum(game, forgery):
    path = saved(game)
    assert rehydrate.verify(path).ok
    assert not forge(path, FORGERIES[forgery]).ok


@pytest.mark.parametrize("claim", [{"status": "exact"}, {"target_met": True}])
def test_verify_catches_a_false_status(claim):
    assert not forge(saved("kuhn_poker", iterations=3), lambda header, _: header.update(claim)).ok


def test_verify_catches_a_losing_move():
    def play_the_worst(header, arrays):
        for row in range(len(arrays["player"])):
            entries = slice(*arrays["first"][row : row + 2])
            values = arrays["value"][entries]
            arrays["probability"][entries] = [i == values.argmin() for i in range(len(values))]

    assert any("it plays" in fault for fault in forge(saved(UPTAKE), play_the_worst).faults)


def test_games_states_and_tables_go_into_a_spawn_pool():
    tables = [
        rehydrate.load_table(saved(game)) for game in (UPTAKE, DATA / "bluff.efg", "kuhn_poker")
    ]
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(str, played("liar")).result() == str(played("liar"))
        for table in tables:
            state = table.root()
            while state.is_chance_node():
                state.apply_action(state.legal_actions()[0])
            answer = pool.submit(type(table).action_probabilities, table, state).result()
            assert answer == table.action_probabilities(state)
            assert pool.submit(operator.methodcaller("num_players"), table.game).result() == 2
