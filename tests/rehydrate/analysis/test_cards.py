import random

import pytest

import rehydrate
from rehydrate import analysis
from rehydrate_solvers.support.spiel import past_chance


@pytest.mark.parametrize("name", rehydrate.game_names())
def test_a_deal_is_drawn_narrow_enough_to_read_on_a_phone(name):
    state = past_chance(rehydrate.load_game(name).new_initial_state(), random.Random(0))
    assert analysis.plot_states({"The deal": state}).get_figwidth() <= 5.6
