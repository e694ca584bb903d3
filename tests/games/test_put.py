import collections
import itertools
import random

import pytest

import rehydrate
from helpers import labels, random_game
from rehydrate import RehydrateError
from rehydrate_solvers.deals import Dealer, without_secret_deal

DEAL = "deal=3S-KH-KD-2C-KS-4H"
PUT, SEE, THROW_IN = 13, 14, 15


def after(parameters, *actions):
    state = rehydrate.load_game(f"put({parameters})").new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def test_a_put_is_answered_and_then_the_caller_plays():
    assert after(DEAL).legal_actions() == [9, 12, PUT]
    assert after(DEAL, PUT).legal_actions(1) == [SEE, THROW_IN]
    assert after(DEAL, PUT, SEE).legal_actions(0) == [9, 12]
    assert after(DEAL, PUT, SEE, 9).legal_actions(1) == [0, 9, 11]


@pytest.mark.parametrize("put", [(), (PUT, SEE)])
def test_a_drawn_hand_scores_nothing_and_passes_the_lead(put):
    assert after(DEAL, *put, 9, 9).current_player() == 0
    state = after(DEAL, *put, 9, 9, 12, 0, 9, 11)
    assert state.is_chance_node()
    assert state.position.scores == (0, 0)
    for rank in range(6):
        state.apply_action(rank)
    assert state.legal_actions(1) == [3, 4, 5, PUT]


def test_the_follower_may_put_unless_that_is_barred():
    assert after(DEAL, 12, 0, 9, PUT, THROW_IN).position.scores == (0, 1)
    assert after(f"put_when=lead,{DEAL}", 12, 0, 9).legal_actions() == [9, 11]


def test_a_seen_put_wins_the_game_from_any_score():
    assert after(f"score1=4,{DEAL}", PUT, SEE, 12, 11, 9, 0).returns() == [1, -1]


def test_the_last_point_wins_the_game():
    assert after(f"score1=4,{DEAL}", 9, PUT, THROW_IN).returns() == [-1, 1]


def test_two_ties_and_a_trick_win_the_last_hand():
    state = after("max_hands=1,deal=AS-9S-5S-AH-9H-4H", 10, 10, 5, 5, 1, 0)
    assert state.returns() == [0.2, -0.2]


def test_the_winner_of_a_trick_leads_the_next():
    assert after(DEAL, 9, 11).current_player() == 1


def test_chance_deals_ranks_by_the_copies_left():
    one_each = "ranks=3,suits=2,hand_size=1"
    assert after(one_each).chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    assert after(one_each, 2).chance_outcomes() == [(0, 2 / 5), (1, 2 / 5), (2, 1 / 5)]
    assert list(labels(after("ranks=3"))) == ["deal A", "deal 2", "deal 3"]


def test_a_deal_may_fix_several_hands_and_repeat_cards_between_them():
    state = after(f"{DEAL}-3S-5H-6H-KH-7S-8S", PUT, THROW_IN)
    assert state.legal_actions(1) == [3, 4, 9, PUT]
    assert state.child(PUT).child(THROW_IN).is_chance_node()


def test_a_secret_deal_reaches_the_same_position_through_chance():
    game, secret = without_secret_deal(rehydrate.load_game(f"put({DEAL})"))
    state, dealer = game.new_initial_state(), Dealer(0, secret)
    while state.is_chance_node():
        state.apply_action(dealer.action(state))
    assert state.history() == [9, 9, 12, 0, 9, 11]
    assert str(state) == str(after(DEAL))


def test_golden_actions_and_information_states():
    state = after("", 6, 9, 12, 0, 9, 11)
    assert labels(state) == {"play 10": 6, "play K": 9, "play 3": 12, "put": PUT}
    state = after("", 6, 9, 12, 0, 9, 11, 6, PUT)
    assert labels(state) == {"see": SEE, "throw in": THROW_IN}
    state.apply_action(THROW_IN)
    moves = "; 0 play 10; 1 put; 0 throw in; Player 1 scores a point."
    assert state.information_state_string(0) == f"Player 0: 10 K 3 ?? ?? ??{moves}"
    assert state.information_state_string(1) == f"Player 1: ?? ?? ?? 4 K 2{moves}"


def seen_by_0(state):
    strings = state.information_state_string(0), state.observation_string(0)
    return *strings, state.information_state_tensor(0), state.observation_tensor(0), state.view(0)


def test_nothing_shows_an_unplayed_rank():
    moves = (9, 9, 12)
    seen = seen_by_0(after("", 9, 9, 12, 0, 9, 11, *moves))
    assert seen_by_0(after("", 9, 9, 12, 9, 9, 12, *moves)) == seen
    assert seen_by_0(after("", 1, 9, 12, 0, 9, 11, *moves)) != seen


def test_resampling_draws_unseen_ranks_by_the_copies_left():
    state, rng = after("ranks=3,suits=3", 0, 0, 1, 1, 2, 2, 0, 1), random.Random(0)
    determinizations = [state.resample_from_infostate(0, rng.random) for _ in range(1000)]
    found = collections.Counter(position.position.hands[1] for position in determinizations)
    true = collections.Counter(itertools.combinations([0, 1, 2, 2, 2], 2))
    assert {hand: n / 1000 for hand, n in found.items()} == pytest.approx(
        {hand: n / 10 for hand, n in true.items()}, abs=0.05
    )


def test_resampling_redraws_the_unplayed_cards_of_earlier_hands():
    state, rng = after("", 9, 9, 12, 0, 9, 11, PUT, THROW_IN), random.Random(0)
    determinizations = [state.resample_from_infostate(0, rng.random) for _ in range(20)]
    assert len({tuple(sorted(position.history()[3:6])) for position in determinizations}) > 10


def test_the_tightest_pack_and_the_shortest_hands_play_to_the_end():
    for parameters in ("ranks=2,suits=3", "ranks=2,suits=1,hand_size=1", "ranks=4,hand_size=2"):
        game = rehydrate.load_game(f"put({parameters},max_hands=3)")
        for seed in range(20):
            *states, last = random_game(game, random.Random(seed))
            assert sum(not state.is_chance_node() for state in states) <= game.max_game_length()
            assert last.returns()[0] == -last.returns()[1]


@pytest.mark.parametrize(
    ("parameters", "fault"),
    [
        ("ranks=2,suits=2", "too few"),
        ("score0=5", "below the target"),
        ("deal=3S-KH-KD", "needs 6 cards"),
        ("deal=3S-KH-KD-2C-KH-4H", "KH more than once"),
        (f"ranks=5,{DEAL}", "no such card"),
        (f"max_hands=1,{DEAL}-3S-KH-KD-2C-KS-4H", "max_hands is 1"),
        ("put_when=never", "put_when"),
    ],
)
def test_bad_parameters_are_refused(parameters, fault):
    with pytest.raises(RehydrateError, match=fault):
        rehydrate.load_game(f"put({parameters})")
