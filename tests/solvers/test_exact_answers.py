"""Small games of any payoffs, and returns that are far from zero."""

import dataclasses
import random

import numpy as np
import pytest

import rehydrate
from helpers import all_states, naive_exploitability, naive_returns, random_efg
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.support.spiel import half_range
from rehydrate_solvers.tree_size import estimate_histories

ENTRY = """EFG 2 R "" { "entrant" "incumbent" }
p "" 1 1 "" { "out" "in" } 0
t "" 1 "" { 0, 4 }
p "" 2 1 "" { "fight" "share" } 0
t "" 2 "" { -9, 0 }
t "" 3 "" { 1, 1 }
"""


def bimatrix(first, second):
    payoffs = np.stack([np.transpose(first), np.transpose(second)], axis=-1).ravel().tolist()
    sizes = " ".join(map(str, np.shape(first)))
    return EfgGame(f'NFG 1 R "" {{ "A" "B" }} {{ {sizes} }} {" ".join(map(str, payoffs))}', "m.nfg")


def mixes(table):
    return [np.array(row.probabilities) for row in table.rows]


@pytest.mark.parametrize("method", ["auto", "milp", "pcfr+"])
@pytest.mark.parametrize("second_offset", [-1e10, 1e10])
def test_an_offset_changes_only_the_value(method, second_offset):
    plain = np.array([[3, -1], [-1, 1]])
    table = rehydrate.solve(bimatrix(plain + 1e10, second_offset - plain), method=method)
    assert table.value - 1e10 == pytest.approx(1 / 3, abs=1e-3)
    assert mixes(table)[0] == pytest.approx([1 / 3, 2 / 3], abs=1e-3)
    assert table.rows.value[0] - 1e10 == pytest.approx(1 / 3, abs=1e-3)
    assert table.solved
    assert rehydrate.verify(table).ok
    pure = dataclasses.replace(table.rows, probability=np.array([1.0, 0, 1, 0]))
    assert not rehydrate.verify(rehydrate.StrategyTable(table.game, table.header, pure)).ok


def test_an_empty_threat_is_not_believed():
    game = EfgGame(ENTRY, "entry.efg")
    table = rehydrate.solve(game)
    assert (table.values, table.status, table.solved) == ([1, 1], "exact", False)
    entered = game.new_initial_state().child(1)
    assert {rehydrate.make_bot(game, 1, seed=seed).step(entered) for seed in range(40)} == {1}
    assert rehydrate.solve(game, after="in").values == [1, 1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_backward_induction_is_best_in_every_subgame(players):
    for seed in range(15):
        game = EfgGame(random_efg(seed, players, hidden=False, zero_sum=False), "open.efg")
        table, root = rehydrate.solve(game), game.new_initial_state()
        assert table.method == "backward-induction"
        assert rehydrate.verify(table).ok
        assert table.values == pytest.approx(naive_returns(root, table.action_probabilities))
        for state in (state for state in all_states(root) if state.current_player() >= 0):
            own = [
                naive_returns(each, table.action_probabilities)[state.current_player()]
                for each in (state, *map(state.child, state.legal_actions()))
            ]
            assert own[0] == pytest.approx(max(own))


@pytest.mark.parametrize(
    "name", ["ohio(small,players=3)", "obstacle_race(small,players=3,open_hands=true)"]
)
def test_merging_positions_changes_no_return_for_three(name):
    def unmerged(state):
        if state.is_terminal():
            return np.array(state.returns())
        if state.is_chance_node():
            return sum(p * unmerged(state.child(a)) for a, p in state.chance_outcomes())
        after = [unmerged(state.child(action)) for action in state.legal_actions()]
        return max(after, key=lambda returns: returns[state.current_player()])

    game, rng = with_deal_drawn(rehydrate.load_game(name), 0), random.Random(0)
    state = game.new_initial_state()
    while estimate_histories(state) > 5000:
        state.apply_action(rng.choice(state.legal_actions()))
    table = rehydrate.solve(game, after=state.history())
    assert table.status == "exact"
    assert table.values == pytest.approx(unmerged(state))


def test_three_rows_and_two_columns():
    table = rehydrate.solve(bimatrix([[9, 3], [7, 8], [7, 9]], [[2, 3], [1, 9], [7, 5]]))
    assert table.status == "exact"
    assert np.concatenate(mixes(table)) == pytest.approx([2 / 3, 0, 1 / 3, 3 / 4, 1 / 4])


@pytest.mark.parametrize("is_guessed", [True, False])
def test_random_bimatrix_games_have_no_regret(is_guessed, monkeypatch):
    """Half have small whole payoffs, and so many ties. HiGHS must also manage with no guess."""
    if not is_guessed:
        monkeypatch.setattr("rehydrate_solvers.sequence_form.milp._guesses", lambda *_: ())
    rng = np.random.default_rng(0)
    for number in range(100):
        shape = (2, *rng.integers(2, 11 if is_guessed else 7, 2))
        first, second = rng.integers(0, 4, shape) if number % 2 else rng.normal(size=shape)
        table = rehydrate.solve(bimatrix(first, second))
        x, y = mixes(table)
        assert table.status == "exact"
        assert (first @ y).max() - x @ first @ y <= 1e-9 * np.ptp(first)
        assert (x @ second).max() - x @ second @ y <= 1e-9 * np.ptp(second)


def test_random_general_sum_trees_have_no_regret():
    for seed in range(100):
        table = rehydrate.solve(EfgGame(random_efg(seed, zero_sum=False), "tree.efg"))
        assert table.status == "exact"
        assert naive_exploitability(table) <= 1e-9 * half_range(table.game)


def test_an_equilibrium_under_a_lock():
    table = rehydrate.solve("matrix_pd", lock={"player": 0, "habit": "uniform"})
    assert (table.method, table.header.evidence["lock"]["exploitability"]) == ("milp", 0)
    assert np.concatenate(mixes(table)) == pytest.approx([0.5, 0.5, 0, 1])
