import dataclasses
import os
import random
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import nash_conv
from open_spiel.python.policy import Policy
from scipy.optimize import linprog

import rehydrate
from helpers import after_moves, random_game
from rehydrate import RehydrateError
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.gops import induction, kernel, solve
from rehydrate_solvers.specialists.gops.abridge import abridged
from rehydrate_solvers.specialists.gops.matrix_game import equilibrium
from rehydrate_solvers.specialists.gops.payoffs import Round
from rehydrate_solvers.specialists.gops.positions import Start
from rehydrate_solvers.specialists.protocol import Opponent
from rehydrate_solvers.support.spiel import state_after
from rehydrate_solvers.tables.cache import shipped_path
from rehydrate_solvers.tables.table import StrategyTable

# From two independent programs.
REFERENCE = [
    ("hand0=2S-4S,hand1=AC-3C,prizes=QD-KD,returns=margin", 12.52),
    ("hand0=AS-4S-5S,hand1=2C-3C-5C,prizes=2D-9D-TD", 0.222222222),
    ("hand0=AS-4S-5S,hand1=2C-3C-5C,prizes=2D-9D-KD,returns=margin", 4.758160991),
    ("hand0=2S-3S-7S,hand1=AC-5C-6C,deal=8D-3D-5D,score1=2,returns=margin", 1.037974684),
    ("hand0=AS-3S-6S-8S,hand1=2C-4C-5C-7C,prizes=3D-4D-6D-9D", 0.575),
    ("hand0=AS-2S-9S-KS,hand1=3C-5C-9C-JC,prizes=AD-5D-8D-QD,score0=3,returns=margin", 6.41260675),
    ("hand0=2S-3S-4S-5S,hand1=AC-3C-4C-5C,prizes=AD-2D-3D-4D,score1=1", -0.210800976),
    ("hand0=AS-4S-6S-7S,hand1=2C-3C-5C-7C,deal=6D-2D-7D-4D,score0=1", 0.6),
    ("hand0=AS-3S-5S-8S-TS,hand1=2C-3C-6C-7C-9C,prizes=2D-4D-7D-JD-KD,returns=margin", 6.453979856),
    ("hand0=AS-2S-4S-6S-7S,hand1=AC-3C-4C-5C-7C,prizes=AD-2D-3D-5D-6D,score0=2", 0.616589065),
    (
        "hand0=AS-2S-4S-5S-7S-8S,hand1=AC-3C-4C-5C-6C-8C,prizes=AD-2D-3D-5D-7D-8D,returns=margin",
        1.722947746,
    ),
]
# Rhoads and Bartholdi (2012), table 1: five cards, the odds of each bid for each first prize.
PUBLISHED = [
    [0.047, 0.8327, 0.1203, 0, 0],
    [0.1855, 0, 0.7375, 0.077, 0],
    [0.1182, 0.1188, 0, 0.763, 0],
    [0.1226, 0.07347, 0.1915, 0.2043, 0.4081],
    [0.1123, 0.0241, 0, 0, 0.8636],
]
SHIPPED = ["gops(returns=margin)", "gops(cards=11)"]


@pytest.mark.parametrize(("parameters", "value"), REFERENCE)
def test_reference_values(parameters, value):
    table = rehydrate.solve(f"gops({parameters})")
    assert (table.method, table.status) == ("induction", "exact")
    assert table.values == pytest.approx([value, -value], abs=1e-8)


def test_the_published_first_moves():
    table = rehydrate.solve("gops(cards=5,returns=margin)")
    for prize, published in enumerate(PUBLISHED):
        for player in (0, 1):
            odds = table.action_probabilities(table.root().child(prize), player)
            assert list(odds.values()) == pytest.approx(published, abs=1e-4)
    exported = [row.probabilities for row in table.specialist.rows()]
    assert np.allclose(exported, PUBLISHED * 2, atol=1e-4)


def test_the_published_example():
    table = rehydrate.solve(f"gops({REFERENCE[0][0]})", after="KD")
    assert table.value == pytest.approx(12.52)
    assert table.action_probabilities(table.root(), 0) == pytest.approx({1: 0.48, 3: 0.52})


def random_start(seed, cards):
    rng = random.Random(seed)
    first, second, prizes = (
        "-".join(rank + suit for rank in rng.sample("A234567", cards)) for suit in "SCD"
    )
    order, returns = ("prizes", "deal")[seed // 2 % 2], ("win", "margin")[seed % 2]
    return rehydrate.load_game(
        f"gops(hand0={first},hand1={second},{order}={prizes},returns={returns},"
        f"score0={rng.randrange(4)},score1={rng.randrange(4)})"
    )


def highs_value(matrix):
    shifted = matrix - matrix.min() + 1
    rows, columns = matrix.shape
    return matrix.min() - 1 - 1 / linprog(-np.ones(columns), shifted, np.ones(rows)).fun


@pytest.mark.parametrize("seed", range(4))
def test_every_bid_agrees_with_a_naive_solver_on_the_python_rules(seed):
    table, known = rehydrate.solve(random_start(seed, 4 if seed > 1 else 3)), {}

    def value(state):
        if state.is_terminal():
            return state.returns()[0]
        if state.is_chance_node():
            return sum(odds * value(state.child(prize)) for prize, odds in state.chance_outcomes())
        if (key := state.position_key()) not in known:
            rows, columns = state.legal_actions(0), state.legal_actions(1)
            matrix = np.array([[value(after_moves(state, [a, b])) for b in columns] for a in rows])
            known[key] = highs_value(matrix)
            first, second = (table.stored_row(state, player) for player in (0, 1))
            assert (first.actions, second.actions) == (rows, columns)
            assert first.values == pytest.approx(matrix @ second.probabilities, abs=1e-8)
            assert second.values == pytest.approx(-matrix.T @ first.probabilities, abs=1e-8)
            best_replies = [max(first.values), -max(second.values)]
            assert best_replies == pytest.approx([known[key]] * 2, abs=1e-8)
        return known[key]

    assert table.value == pytest.approx(value(table.root()))


@pytest.mark.parametrize("seed", range(4, 12))
def test_it_agrees_with_the_sequence_form(seed):
    game = random_start(seed, 3)
    assert rehydrate.solve(game).value == pytest.approx(rehydrate.solve(game, method="lp").value)


def test_open_spiel_cannot_exploit_the_table():
    table = rehydrate.solve(f"gops({REFERENCE[2][0]})")
    in_turns = pyspiel.convert_to_turn_based(table.game)

    class InTurns(Policy):
        def action_probabilities(self, state, player_id=None):
            inner = state.simultaneous_game_state()
            return table.action_probabilities(inner, state.current_player())

    assert nash_conv(in_turns, InTurns(in_turns, [0, 1])) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (5, 2), (6, 7), (13, 13)])
def test_both_matrix_solvers_agree_with_highs_even_on_ties(shape):
    rng, games = np.random.default_rng(0), 2 * kernel.LANES
    matrices = rng.integers(-1, 2, (games, *shape)).astype(float)
    matrices[::3] += rng.normal(size=matrices[::3].shape)
    cells, totals = np.arange(matrices[0].size).reshape(1, *shape), np.zeros((1, games))
    below = np.ascontiguousarray(matrices.reshape(games, -1).T)
    below.flags.writeable = False
    kernel.solve_ladders(
        np.array([shape]), cells, np.ones_like(cells, np.int8), np.zeros_like(cells, np.int8),
        np.tile(np.arange(games, dtype=np.uint32), (2, 3, 1)), np.zeros(games), np.arange(games),
        below, totals,
    )  # fmt: skip
    assert totals[0] == pytest.approx([highs_value(matrix) for matrix in matrices], abs=1e-9)
    for matrix, value in zip(matrices, totals[0], strict=True):
        first, second = equilibrium(matrix)
        assert [min(first @ matrix), max(matrix @ second)] == pytest.approx([value] * 2, abs=1e-9)


@pytest.mark.parametrize(("parameters", "value"), [REFERENCE[1], REFERENCE[5]])
def test_what_the_kernel_cannot_prove_is_solved_in_whole_numbers(parameters, value, monkeypatch):
    def proves_nothing(*arrays):
        arrays[-1][:] = np.nan

    proves_nothing.signatures = ()
    monkeypatch.setattr(kernel, "solve_ladders", proves_nothing)
    assert rehydrate.solve(f"gops({parameters})").value == pytest.approx(value, abs=1e-8)


@pytest.mark.parametrize("returns", ["win", "margin"])
def test_moves_and_parameters_name_the_same_position(returns):
    moved = rehydrate.solve(f"gops(cards=6,returns={returns})", after="6d, 2s, 5c, ad, 6s, 4c")
    named = rehydrate.solve(
        "gops(hand0=AS-3S-4S-5S,hand1=AC-2C-3C-6C,prizes=2D-3D-4D-5D,score0=1,score1=6,"
        f"returns={returns})"
    )
    assert moved.value == pytest.approx(named.value)
    assert moved.value < -0.1
    assert rehydrate.verify(moved).ok


def test_a_lead_beyond_all_the_prizes_has_won():
    assert rehydrate.solve("gops(small,score1=1000)").value == -1
    assert rehydrate.solve("gops(small,score1=1000,returns=margin)").value == pytest.approx(-1000)


def test_a_game_that_is_over_is_refused():
    with pytest.raises(RehydrateError, match="end the game"):
        rehydrate.solve("gops(cards=2)", after="ad, as, ac")


def test_a_solve_resumes_in_the_middle_of_a_layer(tmp_path, monkeypatch):
    monkeypatch.setattr(induction, "GAMES_PER_CALL", 2000)
    game, path, runs = rehydrate.load_game("gops(cards=6)"), tmp_path / "gops.safetensors", []
    while not (runs and runs[-1].header.finished):
        runs.append(Job(Request(game), Budget(positions=6000)).run(path, resume=True))
    assert len(runs) > 2
    assert (runs[0].status, rehydrate.verify(runs[0]).ok) == ("estimated", True)
    whole = rehydrate.solve(game).extras
    assert whole.keys() == runs[-1].extras.keys()
    assert all(np.array_equal(runs[-1].extras[name], whole[name]) for name in whole)


def changed(table, name, change):
    extras = dict(table.extras)
    extras[name] = extras[name].copy()
    extras[name].flat[-1] += change
    return StrategyTable(table.game, table.header, table.rows, extras)


@pytest.mark.parametrize("quick", [False, True])
def test_verify_catches_a_tampered_table(quick):
    table = rehydrate.solve("gops(cards=5,score0=1)")
    lacking = {name: array for name, array in table.extras.items() if name != "values.5"}
    header = dataclasses.replace(table.header, values=[0.9, -0.9])
    assert rehydrate.verify(table, quick=quick).exploitability == 0
    for tampered in (
        *(changed(table, f"values.{cards}", 1e-6) for cards in range(6)),
        changed(table, "values.3", np.nan),
        changed(table, "ladders.3", 1),
        StrategyTable(table.game, table.header, table.rows, lacking),
        StrategyTable(table.game, header, table.rows, table.extras),
    ):
        assert not rehydrate.verify(tampered, quick=quick).ok


def test_a_table_whose_arrays_do_not_fit_is_refused(tmp_path):
    table = rehydrate.solve("gops(small)")
    table.extras["values.2"] = table.extras["values.2"][1:]
    table.save(tmp_path / "cut.safetensors")
    with pytest.raises(RehydrateError, match="damaged"):
        rehydrate.load_table(tmp_path / "cut.safetensors")


def bidding_states(game, seed):
    return [s for s in random_game(game, random.Random(seed)) if s.is_simultaneous_node()]


@pytest.mark.parametrize("returns", ["win", "margin"])
def test_the_bot_searches_what_a_table_leaves_out(returns):
    whole = rehydrate.solve(f"gops(cards=7,returns={returns})")
    part = abridged(whole, 3000 if returns == "win" else 500)
    assert {"values.2", "values.6"} <= part.extras.keys()
    assert "values.4" not in part.extras
    assert rehydrate.verify(part).exploitability == 0
    assert not rehydrate.verify(changed(part, "values.6", 1e-6)).ok
    for table in (part, None):
        bot = rehydrate.make_bot(whole.game, 1, table=table)
        for state in bidding_states(whole.game, 1)[1:] + bidding_states(whole.game, 2):
            advice = bot.advise(state)
            assert {move.status for move in advice} == {"exact"}
            best = max(whole.stored_row(state, 1).values)
            assert max(move.value for move in advice) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("returns", ["win", "margin"])
def test_an_estimate_is_marked_and_costs_far_less_than_a_random_bid(returns):
    whole = rehydrate.solve(f"gops(cards=7,returns={returns})")
    bot = rehydrate.make_bot(whole.game, simulations=1)
    costs = np.zeros(2)
    for state in (bidding_states(whole.game, seed)[0] for seed in range(10)):
        advice = bot.advise(state)
        assert {move.status for move in advice} == {"estimated"}
        payoffs = Round(Start.of(state.position)).payoffs(whole.specialist.stored)
        played = np.array([move.probability for move in advice]) @ payoffs
        costs += highs_value(payoffs) - np.array([played.min(), payoffs.mean(axis=0).min()])
    assert costs[0] < costs[1] / 2


@pytest.fixture
def too_large(monkeypatch):
    monkeypatch.setattr(solve, "MOST_TO_SOLVE", 0)


@pytest.fixture(scope="module")
def seven_cards():
    return rehydrate.solve("gops(cards=7,score1=2)")


def test_a_game_too_large_to_hold_is_fitted(seven_cards, too_large):
    rehydrate.solve(seven_cards.game, out="fit.safetensors")
    table = rehydrate.load_table("fit.safetensors")
    assert (table.status, table.exploitability, table.header.finished) == ("estimated", None, True)
    assert table.value == pytest.approx(seven_cards.value, abs=0.03)
    verdict = rehydrate.verify(table)
    assert (verdict.ok, bool(verdict.unchecked)) == (True, True)
    assert not rehydrate.verify(changed(table, "ladders.5", 1)).ok
    bots = [rehydrate.make_bot(table.game, table=t, simulations=1) for t in (table, None)]
    costs = np.zeros(2)
    for state in (s for seed in range(10) for s in bidding_states(table.game, seed)[:2]):
        payoffs = Round(Start.of(state.position)).payoffs(seven_cards.specialist.stored)
        odds = np.array([[move.probability for move in bot.advise(state)] for bot in bots])
        costs += highs_value(payoffs) - (odds @ payoffs).min(axis=1)
    assert costs[0] < 0.75 * costs[1]


def test_a_fit_resumes_and_keeps_to_its_time(too_large, tmp_path):
    def interrupt(progress):
        budget.interrupted |= progress.detail == "hands of 6 cards"

    game, path = rehydrate.load_game("gops(cards=7)"), tmp_path / "fit.safetensors"
    budget = Budget(on_progress=interrupt)
    cut = Job(Request(game), budget).run(path)
    assert (cut.header.finished, list(cut.specialist.fit.weights)) == (False, [5])
    resumed, whole = rehydrate.solve(game, out=path, resume=True), rehydrate.solve(game)
    assert resumed.value == whole.value == 0
    assert all(np.array_equal(resumed.extras[name], whole.extras[name]) for name in whole.extras)
    hurried = rehydrate.solve(game, seconds=1e-9)
    assert (hurried.status, hurried.header.finished) == ("estimated", False)
    assert rehydrate.make_bot(game, table=hurried).step(hurried.root().child(0)) in range(7)


def test_a_whole_table_is_its_own_best_response():
    table = rehydrate.solve("gops(cards=5)")

    def gains(table, slip=0.0):
        response = table.specialist.best_response(Opponent(None, table, slip), Budget(), True)
        return response and response.by_seat

    assert gains(table) == [0, 0]
    assert gains(table, slip=0.1) is gains(abridged(table, 500)) is None
    assert gains(changed(table, "values.3", 1e-6)) is None


@pytest.mark.parametrize("name", ["gops", "gops(cards=5,players=3)", *SHIPPED])
def test_the_bot_answers_wherever_random_play_leads(name):
    game = rehydrate.load_game(name)
    bot = rehydrate.make_bot(game, 1, simulations=40)
    statuses = []
    for state in bidding_states(game, 3):
        advice = bot.advise(state)
        assert [move.action for move in advice] == state.legal_actions(1)
        assert sum(move.probability for move in advice) == pytest.approx(1)
        assert all(game.min_utility() <= move.value <= game.max_utility() for move in advice)
        statuses.append(advice[0].status)
    assert "estimated" in statuses
    assert (statuses[0] == "exact") == (name in SHIPPED)
    assert (statuses[-1] == "exact") == (game.num_players() == 2)


def test_with_three_players_sampling_finds_the_only_win():
    game = rehydrate.load_game("gops(players=3,hand0=AS-KS,hand1=2C-3C,hand2=4H-5H,prizes=AD-9D)")
    for prize, odds in (("9D", [0, 1]), ("AD", [1, 0])):
        advice = rehydrate.make_bot(game, simulations=100).advise(state_after(game, prize))
        assert [move.probability for move in advice] == odds


def test_the_first_bids_of_the_usual_game_need_no_compiler():
    script = """
import sys, rehydrate
state = rehydrate.load_game("gops").new_initial_state().child(12)
print(max(rehydrate.make_bot("gops").advise(state), key=lambda move: move.probability).label)
print("numba" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["KS bids 13", "False"]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_table_holds(name):
    """In full it takes about six minutes."""
    quick = not os.environ.get("REHYDRATE_SLOW_TESTS")
    verdict = rehydrate.verify(shipped_path(rehydrate.load_game(name)), quick=quick)
    assert verdict.ok
    assert verdict.values == pytest.approx([0, 0], abs=1e-9)
    assert bool(verdict.unchecked) == quick
