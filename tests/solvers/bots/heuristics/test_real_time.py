import random

import pytest

import rehydrate
from helpers import chance_action, played
from rehydrate_solvers.bots.heuristic import heuristic_of

FIRST, SECOND, THIRD = (f"player {seat} is next" for seat in range(3))


def dealt(name, cards, *moves):
    """Chance deals the cards, so the bot knows only those that it sees."""
    return played(name, *(f"deal {card}" for card in cards.replace(" ", "")), *moves)


def choice(state, simulations=1):
    """With one simulation the bot follows its rule of thumb."""
    bot = rehydrate.make_bot(state.get_game(), state.current_player(), simulations=simulations)
    return state.action_to_string(bot.step(state))


def test_speed_starts_the_longer_run():
    assert choice(dealt("speed", "6K 5789J 22233", FIRST)) == "play 7 on pile 0"


def test_speed_draws_rather_than_waits():
    state = dealt("speed", "6K 2227J 33399", FIRST, "play 7 on pile 0", FIRST)
    assert choice(state, simulations=20) == "draw"


def test_speed_judges_a_play_against_an_empty_hand_when_the_whole_deal_is_named():
    name = "speed(ranks=5,suits=2,hand_size=1,deck_size=1,deal=AS-4S-3S-2S-AH-4H-2H-3H-5S-5H)"
    state = played(name, SECOND, "play 2 on pile 0", FIRST)
    wait, *plays = heuristic_of(state.get_game()).priors(state.position)
    assert len(plays) == 2
    assert min(plays) > wait


def test_speed_determinizes_hands_by_what_a_draw_has_shown():
    # Player 1 drew with a 6 and a queen on show, so only their new card can go on either.
    state = dealt("speed", "6K 22458 A339Q", SECOND, "play Q on pile 1", SECOND, "draw", "deal 9")
    state.apply_action(0)
    determinize, rng = heuristic_of(state.get_game()).determinizer(state, 0), random.Random(0)
    playable = state.position.playable
    counts = {sum(card in playable for card in determinize(rng.random).hands[1]) for _ in range(40)}
    assert counts == {0, 1}


BOND = "james_bond(piles=3,max_steps=60)"


def test_james_bond_takes_the_card_that_finishes_a_pile():
    state = dealt(BOND, "A234 AAA5 2267 3367 2445 4567 3567", FIRST, "pick 0", FIRST)
    assert choice(state) == "swap 5 for A"


def test_james_bond_keeps_its_last_block_while_there_is_other_work():
    # Holding five ranks stops the rival's call. Giving the 4 would leave only four.
    looks = (FIRST, "pick 0", FIRST, "pick 1", FIRST, "pick 2", FIRST)
    state = dealt(BOND, "3367 AAAA 2225 3345 4446 5567 2677", *looks)
    assert choice(state) == "swap 5 for 3"


def test_james_bond_expects_more_of_what_a_rival_takes():
    swap = (SECOND, "pick 0", SECOND, "swap 2 for 4", FIRST)
    state = dealt(BOND, "A234 AAA5 2267 3367 2445 4567 3567", *swap)
    determinize, rng = heuristic_of(state.get_game()).determinizer(state, 0), random.Random(0)
    determinizations = [determinize(rng.random) for _ in range(40)]
    assert all(sorted(sum(w.hands, w.row)) == list(w.settings.kinds) for w in determinizations)
    fours = [str(position.hands[3]).count("4") for position in determinizations]
    assert min(fours) >= 1
    assert sum(fours) / len(fours) > 2


PIT = "SSSSSHHHD SSHHHHDDD SSHHDDDDD"


def test_pit_offers_its_largest_bundle_of_another_suit_and_then_a_smaller():
    assert choice(dealt("pit", PIT, FIRST)) == "offer"
    assert choice(dealt("pit", PIT, FIRST, "offer")) == "3 hearts"
    assert choice(dealt("pit", PIT, FIRST, "offer", "3 hearts", FIRST, "offer")) == "2 hearts"


def test_pit_accepts_only_what_it_can_pay_for_in_other_suits():
    assert choice(dealt("pit", PIT, SECOND, "offer", "3 diamonds", FIRST)) == "accept 1"
    assert choice(dealt("pit", PIT, SECOND, "offer", "4 hearts", FIRST)) == "offer"


def test_pit_passes_the_joker_and_keeps_the_king():
    state = dealt("pit(king=true,joker=true)", "SSSSSHHHKJ SSHHHHDDDD SSHHDDDDD", FIRST, "offer")
    assert choice(state) == "3 hearts and joker"


def test_pit_determinizes_hands_that_fit_its_own_trade_and_the_standing_offer():
    trade = (FIRST, "offer", "3 hearts", SECOND, "accept 0", "3 diamonds")
    state = dealt("pit", PIT, *trade, THIRD, "offer", "5 diamonds", FIRST)
    determinize, rng = heuristic_of(state.get_game()).determinizer(state, 0), random.Random(0)
    for position in (determinize(rng.random) for _ in range(20)):
        assert sorted(sum(position.hands, ())) == list(position.settings.kinds)
        assert str(position.hands[1]).count("H") >= 3
        assert len(position.offers[2]) == 5 <= position.hands[2].count(position.offers[2][0])


@pytest.mark.parametrize(
    "name",
    [
        "james_bond(players=3,piles=2,suits=3,max_steps=40,unfinished=draw)",
        "james_bond(piles=3,suits=2,deal=AS-2S-3S)",
        "pit(players=4,king=true,joker=true,max_steps=40)",
        "pit(ranks=5,deal=AS-AH)",
        "speed(refill=any,wrap=false,returns=win,speed1=2)",
        "speed(hold=false,ranks=7,hand_size=3,deck_size=8,max_steps=40)",
    ],
)
def test_bots_play_every_variant_to_its_end(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    bots = [rehydrate.make_bot(game, p, simulations=5) for p in range(game.num_players())]
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(chance_action(state, rng))
        else:
            state.apply_action(bots[state.current_player()].step(state))
    assert state.position.steps > game.num_players()
