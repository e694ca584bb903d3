import random

import pytest

import rehydrate
from helpers import random_game
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.specialists import deal_search


@pytest.mark.parametrize(
    "rules", ["redeal=off", "redeal=ordered,beaming=true", "redeal=off,kings=true,capture=win"]
)
def test_the_search_of_the_small_board_agrees_with_the_general_one(rules):
    game, rng = rehydrate.load_game(f"last_man_standing(size=3,{rules})"), random.Random(0)
    search, general, values = deal_search(game), AlphaBeta(-1, 1), set()
    for state in (state for _ in range(10) for state in random_game(game, rng)[18:-1]):
        position = state.position
        values.add(value := general.value(position, Budget()))
        assert search.value(position, Budget()) == value
        best = search.best_action(position, Budget())
        assert general.value_after(position, best, Budget()) == value
    assert values == {-1, 1}


def test_it_weighs_a_shuffled_redeal_as_plain_expectation_does():
    game = rehydrate.load_game("last_man_standing(size=3,reserves=false)")
    search, rng, values = deal_search(game), random.Random(0), []
    while sum(-1 < value < 1 for value in values) < 2:
        states = random_game(game, rng)[12:]
        for state in [state for state in states if state.is_chance_node()][-2:-1]:
            values.append(AlphaBeta().value(state.position, Budget()))
            assert search.value(state.position, Budget()) == pytest.approx(values[-1])
