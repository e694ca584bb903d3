import itertools
import math
import random

import pytest

import rehydrate
from helpers import naive_value, random_game, random_uptake, slow
from rehydrate.analysis.lines import best_line, move_values
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.search import compiled
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists import deal_search, exact_search, uptake

# From an independent solver, written in C.
REFERENCE = [
    ("", "3C-9C-2H-7H-TH-JH-5H-4H-2C-QH-KH-QC-7C-5C-6C-8H-6H-8C-TC-9H-4C-JC-3H-KC", 6),
    ("", "4C-2H-7H-9H-QH-3C-8C-4H-KC-QC-8H-TH-JH-5H-3H-JC-KH-9C-6H-5C-TC-6C-7C-2C", 3),
    ("", "JC-8C-JH-3C-KH-8H-QC-9H-3H-5H-6H-9C-4C-TC-KC-6C-7C-QH-2H-7H-5C-4H-TH-2C", 6),
    ("", "4H-KH-8C-KC-2C-JH-5H-3H-QC-9H-7H-8H-2H-5C-TH-TC-4C-QH-6C-JC-3C-6H-9C-7C", 5),
    ("", "JH-3H-TC-8C-JC-KC-4H-5H-QH-2C-9H-2H-7H-9C-7C-QC-8H-6C-4C-KH-6H-TH-3C-5C", -5),
    pytest.param(
        "", "3H-3C-5H-9C-2H-8C-7C-6H-9H-2C-JC-TC-JH-8H-KC-5C-4C-6C-KH-QH-4H-QC-7H-TH", 4, marks=slow
    ),
    ("", "KH-4C-8H-3C-5C-7C-2H-9C-4H-3H-9H-6H-8C-5H-TH-KC-7H-QH-QC-TC-JC-2C-JH-6C", 6),
    ("", "TC-9C-8C-3H-2H-5H-4C-7H-JC-6C-KH-3C-QC-JH-TH-5C-8H-2C-KC-7C-9H-4H-QH-6H", -5),
    pytest.param(
        "", "5C-5H-9H-2C-KH-3C-TH-JC-QC-6C-TC-4H-3H-8H-6H-9C-7C-4C-2H-KC-JH-7H-QH-8C", 3, marks=slow
    ),
    pytest.param(
        "",
        "QC-QH-3H-6H-9H-8H-3C-7C-KH-JC-KC-8C-TC-2H-4C-2C-JH-9C-6C-5C-4H-5H-TH-7H",
        -3,
        marks=slow,
    ),
    pytest.param(
        "", "5H-6C-9C-QH-8C-KC-5C-6H-2C-QC-JH-9H-TH-4C-3C-7C-7H-3H-TC-KH-4H-2H-JC-8H", 6, marks=slow
    ),
    pytest.param(
        "", "5H-8C-9C-QC-6H-7H-4C-3H-2C-TC-3C-JC-6C-KH-2H-5C-QH-4H-7C-9H-KC-JH-8H-TH", 6, marks=slow
    ),
    (
        "blocking=True,stuck=end,court_ten=True",
        "2H-3H-4H-5H-6H-7H-8H-9H-TH-JH-QH-KH-2C-3C-4C-5C-6C-7C-8C-9C-TC-JC-QC-KC",
        -10,
    ),
    ("rows=2,cols=3", "3H-4H-2C-4C-3C-2H", -2),
    ("rows=3,cols=3", "3C-4C-3H-5H-4H-5C-2C-2H", 4),
    ("rows=3,cols=4", "2C-6H-6C-5H-5C-4C-4H-3C-7C-7H-2H-3H", -2),
    ("rows=3,cols=4,blocking=True", "6C-7H-4H-6H-5C-3H-7C-3C-4C-5H-2H-2C", 4),
    ("rows=3,cols=4,stuck=end", "6C-3C-5C-6H-2H-4C-7H-4H-3H-5H-7C-2C", 3),
    ("rows=4,cols=4", "3H-7C-6C-3C-9C-7H-5C-4C-2C-8H-4H-8C-6H-5H-2H-9H", -4),
    ("rows=3,cols=5,blocking=True,stuck=end", "3H-6C-3C-7C-5C-2C-4H-4C-6H-8C-5H-7H-8H-2H", -7),
    ("rows=2,cols=3", "", -1.05),
]
VARIANTS = [f"blocking={b},stuck={s}" for b, s in itertools.product([False, True], ["pass", "end"])]


@pytest.mark.parametrize(("parameters", "deal", "value"), REFERENCE)
def test_reference_values(parameters, deal, value):
    game = rehydrate.load_game(f"uptake({parameters},deal={deal})")
    assert exact_search(game).value(game.opening, Budget()) == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_kernel_lists_the_moves_of_the_rules(variant):
    rng = random.Random(0)
    for seed, grid in enumerate(["rows=5,cols=5", "rows=3,cols=5", "rows=5,cols=2"] * 4):
        game = random_uptake(f"{grid},{variant}", seed)
        search = exact_search(game)
        for state, claimant in itertools.product(random_game(game, rng)[:-1], (0, 1)):
            assert (
                sorted(search.ordered_actions(state.position, claimant, 4)) == state.legal_actions()
            )


@pytest.mark.parametrize("variant", [*VARIANTS, "court_ten=true"])
def test_endgames_of_full_deals_agree_with_the_general_search(variant):
    """One table serves every deal, so that a key that merged unlike positions would show."""
    rng, budget = random.Random(1), Budget()
    search = exact_search(random_uptake(variant, 0))
    for seed in range(40):
        general = AlphaBeta()
        for state in random_game(random_uptake(variant, seed), rng)[11:-1]:
            position = state.position
            value = general.value(position, budget)
            assert search.value(position, budget) == value
            assert (
                general.value_after(position, search.best_action(position, budget), budget) == value
            )
            for action in position.legal_actions():
                expected = general.value_after(position, action, budget)
                assert search.value_after(position, action, budget) == expected


@pytest.mark.parametrize("variant", VARIANTS)
def test_small_deals_agree_with_plain_minimax(variant):
    for seed in range(25):
        game = random_uptake(f"rows=3,cols=3,{variant}", seed)
        assert rehydrate.solve(game).value == naive_value(game.new_initial_state())


def test_pausing_and_a_crowded_table_change_no_value(monkeypatch):
    monkeypatch.setattr(compiled, "POSITIONS_PER_CALL", 7)
    monkeypatch.setattr(uptake, "LARGEST_TABLE_BITS", 3)
    for parameters, deal, value in REFERENCE[13:-1]:
        game = rehydrate.load_game(f"uptake({parameters},deal={deal})")
        assert exact_search(game).value(game.opening, Budget()) == value


def test_the_table_is_the_same_for_any_number_of_threads(monkeypatch, tmp_path):
    for threads in "13":
        monkeypatch.setenv("REHYDRATE_THREADS", threads)
        rehydrate.solve("uptake(rows=4)", seed=2, out=threads)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()
    assert rehydrate.verify("3").ok


@pytest.mark.parametrize("seed", [1, 3])
def test_the_best_score_of_a_deal_is_best_for_the_match(seed):
    match = random_uptake("rows=2,cols=3,target=7", seed)
    whole, deal, budget = exact_search(match), deal_search(match), Budget()
    for state in random_game(match, random.Random(seed)):
        if state.current_player() >= 0:
            position = state.position
            kept = whole.value_after(position, deal.best_action(position, budget), budget)
            assert kept == pytest.approx(whole.value(position, budget))


@pytest.mark.parametrize("stuck", ["pass", "end"])
def test_the_largest_endings_agree_with_the_general_search(stuck):
    """Fourteen cards fill the key, and fifteen hand over to it."""
    for seed, cards in enumerate([14, 15, 14]):
        game = random_uptake(f"stuck={stuck}", seed)
        position = random_game(game, random.Random(seed))[24 - cards].position
        assert exact_search(game).value(position, Budget()) == AlphaBeta().value(position, Budget())


def test_a_solve_tells_the_value_and_the_line_before_it_values_the_first_moves():
    job, told = Job(Request(random_uptake("rows=4,cols=4", 1)), Budget()), []
    job.on_proved = told.append
    table = job.run()
    value, line = told
    assert value.value == table.value
    assert not best_line(value)
    assert [step.action for step in best_line(line)] == [step.action for step in best_line(table)]
    assert len(move_values(line)) == 1 < len(move_values(table))


def test_values_that_a_table_leaves_out_are_searched_when_asked_for():
    game = random_uptake("rows=3,cols=4", 3)
    table = rehydrate.solve(game, line_only=True)
    line = best_line(table)
    assert len(table.rows) == len(line)
    assert rehydrate.verify(table).ok
    state = line[1].state
    sign = 1 - 2 * state.current_player()
    true = {
        state.action_to_string(a): sign * naive_value(state.child(a)) for a in state.legal_actions()
    }
    assert any(map(math.isnan, table.stored_row(state, state.current_player()).values))
    assert move_values(table, state) == true


def test_a_large_deal_values_every_first_move_and_no_later_one():
    table = rehydrate.solve("uptake(rows=4)", seed=3)
    first, second = (table.stored_row(step.state, step.player) for step in best_line(table)[:2])
    assert not any(map(math.isnan, first.values))
    assert [not math.isnan(value) for value in second.values] == second.probabilities


@pytest.mark.parametrize("game", ["kuhn_poker", "gops(small)"])
def test_only_minimax_stops_at_the_line(game):
    with pytest.raises(rehydrate.RehydrateError, match="Only minimax"):
        rehydrate.solve(game, line_only=True)
