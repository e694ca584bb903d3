import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.specialists import deal_search


def choice(parameters, simulations=1):
    state = played(f"so_long_sucker({parameters})")
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=simulations)
    return state.action_to_string(bot.step(state))


@pytest.mark.parametrize("gifts", ["any", "rescue", "never"])
def test_the_search_for_two_agrees_with_the_general_one(gifts):
    game = rehydrate.load_game(f"so_long_sucker(players=2,cards=4,gifts={gifts})")
    search, general, rng, values = deal_search(game), AlphaBeta(-1, 1), random.Random(0), set()
    for state in (state for _ in range(15) for state in random_game(game, rng)[:-1]):
        position = state.position
        values.add(value := general.value(position, Budget()))
        assert search.value(position, Budget()) == value
        best = search.best_action(position, Budget())
        assert general.value_after(position, best, Budget()) == value
    assert values == {-1, 1}


@pytest.mark.parametrize("cards", range(1, 8))
def test_whoever_starts_the_game_for_two_loses(cards):
    game = rehydrate.load_game(f"so_long_sucker(players=2,cards={cards})")
    assert deal_search(game).value(game.opening, Budget()) == -1


def test_it_captures_a_stack():
    assert choice("hands=SS-HHH-DDD-CCC,stacks=H-DHCS") == "play S on stack 1"


def test_it_keeps_the_turn_from_a_player_who_can_capture():
    state = played("so_long_sucker(hands=SSS-HHH-DDD-CCC,stacks=SCDCDH-C)", "play S on stack 1")
    assert list(labels(state)) == ["next player 1", "next player 2"]
    bot = rehydrate.make_bot(state.get_game(), 0, simulations=1)
    assert bot.step(state) == labels(state)["next player 2"]


def test_with_two_left_it_proves_the_win():
    state = played("so_long_sucker(first=1,hands=out-HHHHH-out-CCCCC,stacks=DHSC-C)")
    advice = rehydrate.make_bot(state.get_game(), 1, simulations=200).advise(state)
    assert max(move.value for move in advice) < 1
    state = played("so_long_sucker(first=1,hands=out-HHHHHH-out-CCCCC,stacks=DHSC-C)")
    advice = rehydrate.make_bot(state.get_game(), 1, simulations=200).advise(state)
    assert [(move.label, move.value) for move in advice if move.probability] == [
        ("play H on stack 0", 1)
    ]
