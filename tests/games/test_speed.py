import collections
import random

import pytest

import rehydrate
from helpers import labels, naive_value, played, random_game, slow
from rehydrate import RehydrateError
from rehydrate_solvers.deals import Dealer, without_secret_deal

ALSO_CONFORMS = [
    "ranks=5,suits=2,hand_size=2,deck_size=1,max_steps=12,refill=any,hold=false",
    "ranks=8,suits=1,hand_size=1,deck_size=1,max_steps=12,wrap=false,speed1=3",
]

FIRST, SECOND = "player 0 is next", "player 1 is next"
OPEN = "hand_size=4,deck_size=2,deal=KS-5S-AS-4S-5H-QS-8S-8H-8D-9S"
SHORT_HAND = "hand_size=3,deck_size=2,deal=TS-9S-2S-3S-9H-5S-5H-5D-KS-KH-7S-7H-JS-4S-QS-AS"


def moves(name, *earlier):
    return list(labels(played(name, *earlier)))


def test_a_card_goes_on_either_neighbouring_rank_and_ace_meets_king():
    plays = ["play A on pile 0", "play 4 on pile 1", "play Q on pile 0"]
    assert moves(f"speed({OPEN})", FIRST) == ["wait", *plays]
    assert moves(f"speed(wrap=false,{OPEN})", FIRST) == ["wait", *plays[1:]]
    assert moves(f"speed(hold=false,{OPEN})", FIRST) == plays


def test_a_playable_card_bars_a_draw_unless_refill_is_any():
    hand = "deal=KS-6S-AS-4S-5H-QS-5S-8S-8H-8D-9S-9H"
    earlier = (FIRST, "play 5 on pile 1", FIRST)
    plays = ["play A on pile 0", "play 4 on pile 1", "play Q on pile 0"]
    assert moves(f"speed({hand})", *earlier) == ["wait", *plays]
    assert moves(f"speed(refill=any,{hand})", *earlier) == ["wait", "draw", *plays]


def test_there_is_no_flip_while_somebody_can_draw():
    state = played(f"speed({SHORT_HAND})", FIRST, "play 9 on pile 0")
    assert (state.position.steps, state.chance_outcomes()) == (1, [(0, 0.5), (1, 0.5)])
    assert list(labels(state.child(0))) == ["wait", "draw"]
    assert list(labels(state.child(1))) == ["wait"]


def test_a_flip_is_a_step_and_follows_the_deal():
    position = played(f"speed({SHORT_HAND})", FIRST, "play 9 on pile 0", FIRST, "draw").position
    assert str(position.hands[0]) == "(2, 3, K)"
    assert (position.steps, str(position.piles), position.dealing) == (
        2,
        "((10, 9, J), (9,))",
        True,
    )


def test_after_both_wait_only_a_player_with_no_move_may_wait():
    name, stall = f"speed({OPEN})", (FIRST, "wait", "wait")
    assert "wait" not in moves(name, *stall, FIRST)
    assert moves(name, *stall, SECOND) == ["wait"]
    assert "wait" in moves(name, *stall, FIRST, "play Q on pile 0", FIRST)


def test_the_first_to_be_picked_wins_a_level_race():
    name = "speed(ranks=4,suits=2,hand_size=1,deck_size=0,speed0=3,deal=AS-AH-2S-2H)"
    assert naive_value(played(name)) == 0.5


def test_an_empty_stack_is_its_pile_shuffled_less_the_top_card():
    name = "speed(ranks=10,suits=4,hand_size=1,deck_size=15,deal=3S-3H-AS-AH)"
    state = played(name, "deal 4", "deal 4", "deal 4", "deal 4", "deal 9", "deal 8")
    assert str(state.position.piles[0]) == "(9,)"
    assert state.chance_outcomes() == [(2, 1 / 3), (3, 2 / 3)]
    position = state.child(3).position
    assert (str(position.piles[0]), position.stacks[0]) == ("(9, 4)", 2)


@pytest.mark.parametrize(
    ("parameters", "returns"), [("", 2), ("returns=win", 1), ("unfinished=draw", 0)]
)
def test_an_unfinished_game_goes_to_the_player_with_fewer_cards(parameters, returns):
    plays = (FIRST, "play Q on pile 0", FIRST, "play 4 on pile 1")
    state = played(f"speed(max_steps=2,{parameters},{OPEN})", *plays)
    assert state.is_terminal()
    assert state.returns() == [returns, -returns]


@pytest.mark.parametrize("parameters", ["suits=3", "deck_size=20", "ranks=3,suits=2"])
def test_the_stacks_must_be_equal_and_hold_two_cards(parameters):
    with pytest.raises(RehydrateError, match="two equal stacks"):
        rehydrate.load_game(f"speed({parameters})")


@pytest.mark.parametrize("parameters", ["", "refill=any,wrap=false", "ranks=9,hold=false"])
def test_no_card_is_lost_and_the_winner_scores_the_cards_left(parameters):
    game, rng = rehydrate.load_game(f"speed({parameters})"), random.Random(0)
    for _ in range(5):
        for state in random_game(game, rng):
            if not (position := state.position).dealing:
                unseen = position.deal.stock
                cards = sum((*position.hands, *position.piles, *position.reshuffled), unseen)
                assert collections.Counter(cards) == collections.Counter(game.settings.kinds)
                face_down = sum(position.decks) + sum(position.stacks)
                assert face_down == len(sum(position.reshuffled, unseen))
        left = [len(hand) + deck for hand, deck in zip(position.hands, position.decks, strict=True)]
        assert min(left) == 0 or position.steps == 200
        assert state.returns()[0] == left[1] - left[0]


def test_a_secret_deal_is_dealt_as_an_open_one():
    deck, rng = rehydrate.load_game("speed").settings.deck, random.Random(2)
    known = rehydrate.load_game(f"speed(deal={'-'.join(map(str, rng.sample(deck, 52)))})")
    game, secret = without_secret_deal(known)
    dealer, state, twin = Dealer(0, secret), game.new_initial_state(), known.new_initial_state()
    while not state.is_terminal():
        if state.position.dealing:
            state.apply_action(dealer.action(state))
            continue
        assert str(state) == str(twin)
        action = rng.choice(state.legal_actions())
        state, twin = state.child(action), twin.child(action)
    assert state.position.stacks < (10, 10)


def test_determinized_hands_fit_what_flips_and_their_absence_show():
    rng = random.Random(3)
    flips = ("deal 4", "deal 4")
    deal = (f"deal {rank}" for rank in "88K5")
    state = played("speed(hand_size=1,deck_size=0)", *deal, *flips, FIRST)
    determinize = state.position.imaginer(0)
    assert {str(determinize(rng.random).hands[1]) for _ in range(30)} == {"(3,)", "(5,)"}


def test_actions_and_information_states_are_as_tables_store_them():
    state = played("speed(small)", "deal 2", "deal 3", "deal A", "deal 4", SECOND, "wait")
    assert rehydrate.load_game("speed").num_distinct_actions() == 28
    assert labels(state) == {"wait": 0, "play 2 on pile 0": 4, "play 3 on pile 1": 7}
    assert state.information_state_string(0) == "Player 0: A 2 2 3 ?? ??; player 1 is next; 1 wait"


@slow
@pytest.mark.parametrize(("speed", "value"), [(1, 0), (2, 0.607407)])
def test_the_value_of_the_small_game(speed, value):
    table = rehydrate.solve(f"speed(small,speed0={speed})", method="lp")
    assert table.value == pytest.approx(value, abs=1e-6)
