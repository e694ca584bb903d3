"""What the bots of the open games fall back on, judged by the exact searches."""

import random
import statistics

import pytest

import rehydrate
from helpers import played, random_game
from rehydrate_solvers.bots.heuristic import heuristic_of
from rehydrate_solvers.bots.sampling import estimate_with
from rehydrate_solvers.bots.search_budget import SearchBudget
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.specialists import deal_search


def choice(state, simulations=1):
    heuristic, budget = heuristic_of(state.get_game()), SearchBudget("", Budget(), simulations)
    estimate = estimate_with(heuristic, state, state.current_player(), budget)
    return state.legal_actions()[estimate.probabilities.index(1)]


@pytest.mark.parametrize(
    ("name", "first_move"),
    [
        ("uptake(rows=4,cols=4)", 0),
        ("abstrac", 2),
        ("ohio(ranks=7,returns=margin)", 0),
        ("obstacle_race(hand_size=8,returns=margin)", 0),
        ("aces_and_faces", 14),
    ],
)
def test_a_quick_choice_gives_up_far_less_than_a_random_move(name, first_move):
    game, rng = rehydrate.load_game(name), random.Random(0)
    search, by_heuristic, by_chance = deal_search(game), [], []
    while len(by_heuristic) < 60:
        for state in [s for s in random_game(game, rng) if s.current_player() >= 0][first_move:]:
            sign, actions = 1 - 2 * state.current_player(), state.legal_actions()
            values = [sign * search.value_after(state.position, a, Budget()) for a in actions]
            if max(values) > min(values):
                by_heuristic.append(
                    max(values) - values[actions.index(choice(state, simulations=4))]
                )
                by_chance.append(max(values) - statistics.fmean(values))
    assert sum(by_heuristic) < 0.6 * sum(by_chance)


@pytest.mark.parametrize("name", ["abstrac", "obstacle_race"])
def test_a_search_stops_once_its_budget_is_spent(name):
    game = rehydrate.load_game(name)
    state = next(s for s in random_game(game, random.Random(0)) if s.current_player() >= 0)
    search = deal_search(game)
    with pytest.raises(Stopped):
        search.best_action(state.position, Budget(positions=0))
    assert search.positions <= 256


def test_ohio_leaves_a_table_that_is_worth_less_than_nothing():
    state = played("ohio(players=3)", "2S", "JH", "JD")
    assert state.action_to_string(choice(state)) == "pass"


def test_with_hidden_hands_it_lands_on_an_obstacle_when_it_can():
    game, rng, landings = rehydrate.load_game("obstacle_race(players=4)"), random.Random(0), 0
    for state in (s for _ in range(3) for s in random_game(game, rng) if s.current_player() >= 0):
        player = state.current_player()
        scores = {a: state.child(a).position.scores[player] for a in state.legal_actions()}
        if max(scores.values()) > state.position.scores[player]:
            landings += 1
            assert scores[choice(state)] == max(scores.values())
    assert landings > 3
