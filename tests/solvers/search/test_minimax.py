import pytest
from open_spiel.python.algorithms import minimax

import rehydrate
from helpers import all_states, naive_value, random_efg, random_uptake
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.alpha_beta import AlphaBeta


@pytest.mark.parametrize("name", ["tic_tac_toe", "nim(pile_sizes=1;2;4)", "hex(board_size=3)"])
def test_agrees_with_open_spiel_alpha_beta(name):
    table = rehydrate.solve(name)
    assert (table.method, table.status) == ("minimax", "exact")
    assert table.value == minimax.alpha_beta_search(table.game)[0]


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_plain_expectiminimax_at_every_state(seed):
    game = EfgGame(random_efg(seed, hidden=False), "random.efg")
    table = rehydrate.solve(game, method="minimax")
    assert table.value == pytest.approx(naive_value(game.new_initial_state()))
    for state in all_states(game.new_initial_state()):
        if (player := state.current_player()) >= 0:
            expected = [
                (1 - 2 * player) * naive_value(state.child(a)) for a in state.legal_actions()
            ]
            assert table.stored_row(state, player).values == pytest.approx(expected)
    assert rehydrate.verify(table).ok


def test_a_game_with_dice():
    game = rehydrate.load_game("pig(winscore=4,horizon=6,diceoutcomes=3)")
    assert rehydrate.solve(game).value == pytest.approx(naive_value(game.new_initial_state()))


def test_merged_bounds_stay_right_across_searches():
    for seed in range(15):
        root, search = random_uptake("rows=3,cols=3", seed).new_initial_state(), AlphaBeta()
        for state in all_states(root):
            assert search.value(state.position, Budget()) == naive_value(state)


def test_states_that_print_alike_are_not_merged():
    class Blurred:
        def __init__(self, state):
            self.state = state

        def __getattr__(self, name):
            if name == "position_key":
                raise AttributeError(name)
            return getattr(self.state, name)

        def __str__(self):
            return "a state"

        def child(self, action):
            return Blurred(self.state.child(action))

    root = random_uptake("rows=3,cols=4", 3).new_initial_state()
    assert AlphaBeta().value(Blurred(root), Budget()) == naive_value(root)


def test_a_small_match_is_solved_whole():
    game = rehydrate.load_game("uptake(rows=2,cols=2,target=3)")
    assert rehydrate.solve(game).value == pytest.approx(naive_value(game.new_initial_state()))


def test_a_small_game_is_solved_over_all_deals_and_a_large_one_for_the_seed():
    assert rehydrate.solve("uptake(small)").value == pytest.approx(-1.05, abs=1e-9)
    deals = [
        rehydrate.solve("uptake(rows=3,cols=3,deal=5c)", seed=s).game.settings.deal
        for s in (0, 0, 1)
    ]
    assert deals[0] == deals[1] != deals[2]
    assert all(deal.startswith("5C-") and len(deal.split("-")) == 8 for deal in deals)


def test_solving_after_moves():
    game = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"
    table = rehydrate.solve(game, after="3h 4c")
    assert table.value == naive_value(table.root()) == -5
    assert rehydrate.solve(game, after=table.root().history()).value == -5
    assert rehydrate.verify(table).ok


def test_search_answers_where_the_table_has_no_row():
    table = rehydrate.solve("tic_tac_toe")
    state = table.game.new_initial_state().child(4).child(1).child(0).child(2)
    assert table.stored_row(state, 0) is None
    (action,) = (a for a, p in table.action_probabilities(state).items() if p)
    assert naive_value(state.child(action)) == 1
