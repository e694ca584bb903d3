import pytest

import rehydrate
from helpers import played
from rehydrate_games.diy_card_game import FIRST_HAND
from rehydrate_solvers.bots.heuristics.diy_card_game import beliefs


def at(parameters, hands, *moves):
    return played(f"diy_card_game({parameters})", *[f"deal {c}" for c in hands.split()], *moves)


def choice(state):
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=1)
    return state.action_to_string(bot.step(state))


def test_it_asks_for_the_card_that_wins():
    assert choice(at("", "2a 2b 2c 1d 3e 5f", "ask player 1")) == "ask for 2"


def test_it_remembers_answers_and_cards_that_passed():
    moves = ("ask player 1", "ask for 5", "deal 6g", "no, put it back")
    moves += ("ask player 0", "ask for 4", "hand over 4c", "no, end the turn")
    odds = beliefs(at("", "1a 2b 4c 2c 2d 6h", *moves).position, 0)[FIRST_HAND + 1]
    assert (odds[4], odds[5]) == (1, 0)
    assert odds[1] == odds[2] == pytest.approx(0.45, abs=0.1)


def test_it_hands_over_the_card_that_it_needs_least():
    assert choice(at("", "1a 3b 4c 2d 2e 6d", "ask player 1", "ask for 2")) == "hand over 2e"


def test_it_pays_with_coins_for_a_card_that_wins_and_leaves_a_useless_one():
    assert choice(at("version=2", "2a 2b 2c 1d 3e 5f", "shop", "deal 2h")) == "yes, pay 2 coins"
    useless = at("version=2", "2a 2b 2c 1d 3e 5f", "shop", "deal 4h")
    assert choice(useless) == "no, walk away"
