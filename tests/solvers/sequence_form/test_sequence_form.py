import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability

import rehydrate
from helpers import DATA, all_states, naive_exploitability, naive_returns, random_efg, slow
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.sequence_form import cfr


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "kuhn_poker(players=3)"])
@pytest.mark.parametrize(
    ("method", "baseline"), [("cfr", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)]
)
def test_matches_open_spiel_iteration_for_iteration(name, method, baseline):
    game = rehydrate.load_game(name)
    solver = baseline(game)
    for iterations in range(1, 13):
        solver.evaluate_and_update_policy()
        theirs = solver.tabular_average_policy().policy_table()
        rows = list(rehydrate.solve(game, method=method, iterations=iterations).rows)
        assert len(rows) == len(theirs)
        ours = [p for row in rows for p in row.probabilities]
        expected = [dict(theirs[row.key])[action] for row in rows for action in row.actions]
        np.testing.assert_allclose(ours, expected, atol=1e-9)


@pytest.mark.parametrize("method", ["auto", "cfr", "cfr+", "dcfr", "pcfr+", "lp"])
def test_kuhn_poker(method):
    table = rehydrate.solve("kuhn_poker", method=method, target=1e-4)
    assert table.value == pytest.approx(-1 / 18, abs=1e-12 if method == "lp" else 2e-4)
    assert table.status == ("exact" if method == "lp" else "bounded")
    assert table.solved
    assert table.exploitability <= 1e-4
    assert table.exploitability == pytest.approx(
        exploitability.exploitability(table.game, table), abs=1e-12
    )


@pytest.mark.parametrize("lies", [0, 1])
def test_six_card_liar_is_even(lies):
    table = rehydrate.solve(f"liar(ranks=2,lies={lies})", target=5e-8)
    assert table.value == pytest.approx(0, abs=1e-7)
    assert table.exploitability <= 5e-8


@pytest.mark.parametrize(
    "name", ["liar(small,hand_size=1)", pytest.param("liar(small)", marks=slow)]
)
def test_open_spiel_confirms_a_saved_liar_table(name):
    rehydrate.solve(name, method="pcfr+", target=1e-3).save("liar.safetensors")
    table = rehydrate.load_table("liar.safetensors")
    assert table.exploitability > 1e-5
    theirs = exploitability.exploitability(table.game, table)
    assert theirs == pytest.approx(table.exploitability, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_cfr_lp_and_a_naive_best_response_agree(seed):
    game = EfgGame(random_efg(seed), "random.efg")
    exact, rough = (
        rehydrate.solve(game, method="lp"),
        rehydrate.solve(game, method="cfr", iterations=3),
    )
    assert exact.status == "exact"
    assert naive_exploitability(exact) == pytest.approx(0, abs=1e-9)
    assert naive_exploitability(rough) == pytest.approx(rough.exploitability, abs=1e-9)
    for method in ("cfr+", "dcfr", "pcfr+"):
        assert rehydrate.solve(game, method=method).value == pytest.approx(exact.value, abs=2e-4)


@pytest.mark.parametrize("seed", range(10))
def test_three_players_get_a_true_nash_conv_and_no_claim(seed):
    game = EfgGame(random_efg(seed, players=3, zero_sum=False), "random.efg")
    table = rehydrate.solve(game, iterations=20)
    assert table.exploitability == pytest.approx(naive_exploitability(table), abs=1e-9)
    assert table.values == pytest.approx(
        naive_returns(game.new_initial_state(), table.action_probabilities)
    )
    assert not table.solved


def test_payoffs_too_far_apart_for_floats():
    """Hiding in the first place is safe unless the seeker is sure to look there."""
    text = """EFG 2 R "" { "" "" } p "" 1 1 { "a" "b" } 0
        p "" 2 1 { "a" "b" } 0 t "" 1 { 1e18 -1e18 } t "" 2 { -3 3 }
        p "" 2 1 0 t "" 3 { 1 -1 } t "" 4 { 2 -2 }"""
    table = rehydrate.solve(EfgGame(text, "wide.efg"), method="lp")
    assert table.value == pytest.approx(2, abs=1e-9)
    assert table.exploitability < 1e-9


@pytest.mark.parametrize(
    "name", ["goofspiel(num_cards=3,imp_info=true)", "matrix_rps", "blotto(coins=4)"]
)
def test_simultaneous_games_need_no_wrapper(name):
    table = rehydrate.solve(name, method="cfr+", iterations=7)
    wrapped = pyspiel.convert_to_turn_based(table.game)
    solver = pyspiel.CFRPlusSolver(wrapped)
    for _ in range(7):
        solver.evaluate_and_update_policy()
    assert table.exploitability == pytest.approx(
        pyspiel.exploitability(wrapped, solver.average_policy()), abs=1e-9
    )


def test_action_values_are_conditional_expected_returns():
    table = rehydrate.solve(DATA / "bluff.efg")
    values = {row.key: row.values for row in table.rows}
    assert table.value == pytest.approx(1 / 3)
    assert values["1:1 high"] == pytest.approx([5 / 3, 1])
    assert values["1:2 low"] == pytest.approx([-1, -1])
    assert values["2:1 facing a bet"] == pytest.approx([-1, -1])


@pytest.mark.parametrize("method", ["lp", "auto", "dcfr"])
def test_play_is_sensible_after_ones_own_blunder(method):
    """Going in is a blunder, but once in, the player still picks the better of the last moves."""
    text = """EFG 2 R "" { "" "" } p "" 1 1 { "out" "in" } 0 t "" 1 { 5 -5 }
        p "" 2 1 { "x" "y" } 0
        p "" 1 2 { "bad" "good" } 0 t "" 2 { -9 9 } t "" 3 { 1 -1 }
        p "" 1 2 0 t "" 2 t "" 4 { 2 -2 }"""
    table = rehydrate.solve(EfgGame(text, "blunder.efg"), method=method, target=1e-7)
    assert [row.probabilities for row in table.rows][:2] == [[1, 0], [0, 1]]
    assert rehydrate.verify(table).ok


def test_every_decision_has_a_row_with_values():
    table = rehydrate.solve("leduc_poker", method="lp")
    states = [s for s in all_states(table.game.new_initial_state()) if s.current_player() >= 0]
    assert all(table.stored_row(state, state.current_player()) for state in states[::7])
    assert np.isfinite(table.rows.value).all()
    assert table.value == pytest.approx(-0.085606424078, abs=1e-9)


@pytest.mark.parametrize("name", ["liars_dice(dice_sides=4)", "kuhn_poker(players=3)"])
def test_threads_change_no_bit(name, monkeypatch, tmp_path):
    monkeypatch.setattr(cfr, "THREADS_PAY_FROM", 0)
    for threads in "125":
        monkeypatch.setenv("REHYDRATE_THREADS", threads)
        rehydrate.solve(name, iterations=50, out=threads)
    assert len({(tmp_path / threads).read_bytes() for threads in "125"}) == 1


def test_the_curve_is_kept():
    rehydrate.solve("leduc_poker", method="cfr+", iterations=30, out="table")
    table = rehydrate.load_table("table")
    assert [iterations for iterations, _ in table.convergence] == [1, 2, 5, 10, 20, 30]
    assert table.convergence[-1][1] == table.exploitability
    assert not table.target_met
    assert not table.solved


def test_imperfect_recall_is_named():
    with pytest.raises(rehydrate.RehydrateError, match="imperfect recall"):
        rehydrate.solve("liars_dice_ir(dice_sides=3)")
