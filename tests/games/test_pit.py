import random

import pytest

import rehydrate
from helpers import labels, played, random_game, slow
from rehydrate import RehydrateError
from rehydrate_games.parts.text.typed_moves import find_steps

ALSO_CONFORMS = ["players=4,ranks=4,king=true,joker=true,max_steps=10,speed3=2"]

FIRST, SECOND, THIRD = (f"player {seat} is next" for seat in range(3))
TINY = "pit(ranks=2,deal=AS-AH-2H-AD-2D-2S)"
EXTRAS = "king=true,joker=true"


def dealing(hands, parameters=""):
    """A game's name, from hands written by suit, with K for the king and J for the joker."""
    ranks = {suit: iter("A23456789") for suit in "SHDC"}
    cards = [{"K": "KS", "J": "RJ"}.get(c) or next(ranks[c]) + c for c in hands.replace(" ", "")]
    return f"pit({parameters},deal={'-'.join(cards)})"


def test_a_bundle_is_any_number_of_one_suit():
    name = dealing("SSSSHHHDD SSSHHHHHD SSHDDDDDD")
    assert len(labels(played(name, FIRST, "offer"))) == 9
    three = played(name, SECOND, "offer", "3 spades", FIRST, "accept 1")
    assert list(labels(three)) == ["3 spades", "3 hearts"]
    assert list(labels(played(name, SECOND, "offer", "5 hearts", FIRST))) == ["wait", "offer"]


def test_one_trade_can_finish_either_hand():
    offer = (FIRST, "offer", "1 heart")
    assert played(TINY, *offer, SECOND, "accept 0", "1 diamond").returns() == [-0.5, 1, -0.5]
    assert played(TINY, *offer, THIRD, "accept 0", "1 spade").returns() == [1, -0.5, -0.5]


def test_one_trade_can_finish_both_hands():
    name = dealing("SH SH DC DC", "players=4,ranks=2")
    state = played(name, FIRST, "offer", "1 heart", SECOND, "accept 0", "1 spade")
    assert state.returns() == [0.5, 0.5, -0.5, -0.5]


def test_a_player_can_be_dealt_the_win():
    assert played("pit(ranks=3,deal=AS-2S-AH-2H-3H-3S-AD-2D-3D)").returns() == [-0.5, -0.5, 1]


def test_the_king_is_wild_and_a_tenth_card_does_not_matter():
    assert played(dealing("SSSSSSSSKH SHHHHDDDDJ HHHHDDDDD", EXTRAS)).returns() == [1, -0.5, -0.5]


def test_the_joker_stops_a_win_and_a_lead_until_it_is_traded():
    name = dealing("SSSSSSSSSJ HHHHHDDDDK HHHHDDDDD", EXTRAS)
    assert played(name, FIRST, "wait", SECOND, "wait", "wait").returns() == [-0.5, 1, -0.5]
    state = played(name, FIRST, "offer", "joker", THIRD, "accept 0", "1 heart")
    assert state.returns() == [1, -0.5, -0.5]


def test_the_extra_cards_go_alone_or_with_a_suit():
    state = played(dealing("SSKJ SHHD HDD", f"ranks=3,{EXTRAS}"), FIRST, "offer")
    assert len(labels(state)) == 2 * 4 + 3
    assert {"king and joker", "2 spades and king and joker"} <= set(labels(state))


def test_an_offer_is_replaced_withdrawn_or_ended_by_a_trade():
    name, offer = dealing("SSSSHHHDD SSSHHHHHD SSHDDDDDD"), (FIRST, "offer", "2 diamonds")
    assert list(labels(played(name, *offer, FIRST))) == ["wait", "offer", "withdraw"]
    assert "accept 0" not in labels(played(name, *offer, FIRST, "withdraw", SECOND))
    replaced = played(name, *offer, FIRST, "offer", "1 heart", SECOND, "accept 0")
    assert list(labels(replaced)) == ["1 spade", "1 heart", "1 diamond"]
    both = (*offer, SECOND, "offer", "2 spades")
    assert {"accept 0", "accept 1"} <= set(labels(played(name, *both, THIRD)))
    traded = played(name, *both, FIRST, "accept 1", "2 hearts", THIRD)
    assert list(labels(traded)) == ["wait", "offer"]
    assert "".join(map(str, traded.position.hands[0])) == "SSSSSSHDD"


@pytest.mark.parametrize("parameters", ["", f"players=4,ranks=5,{EXTRAS}", "ranks=3,joker=true"])
def test_no_card_is_lost_and_hands_keep_their_size(parameters):
    game, rng = rehydrate.load_game(f"pit(max_steps=60,{parameters})"), random.Random(0)
    for _ in range(5):
        positions = [s.position for s in random_game(game, rng) if not s.position.dealing]
        assert len({tuple(map(len, position.hands)) for position in positions}) == 1
        for position in positions:
            assert sorted(sum(position.hands, ())) == list(game.settings.kinds)


def test_a_call_and_its_bundle_can_be_typed_in_one_line():
    position = played(dealing("SSSSHHHDD SSSHHHHHD SSHDDDDDD"), FIRST).position
    assert [position.label(a) for a in find_steps("offer 2 h", position)] == ["offer", "2 hearts"]
    assert find_steps("offer 4", position) == find_steps("o 4 spades", position)
    with pytest.raises(RehydrateError):
        find_steps("offer 2", position)


def test_actions_and_information_states_are_as_tables_store_them():
    name = dealing("SSH HDD SHD", "ranks=3")
    state = played(name, FIRST, "offer", "1 heart", SECOND)
    assert state.get_game().num_distinct_actions() == 154
    assert labels(state) == {"wait": 0, "offer": 1, "accept 0": 3}
    assert labels(state.child(3)) == {"1 heart": 43, "1 diamond": 79}
    assert state.child(3).child(79).information_state_string(1) == (
        "Player 1: ?? ?? ?? H D D ?? ?? ??; player 0 is next; 0 offer; 0 1 card; player 1 is next"
        "; 1 accept 0; 1 1 diamond H ??; Players 1 and 0 trade 1 card."
    )


@slow
def test_the_small_game_has_an_approximate_equilibrium():
    table = rehydrate.solve("pit(small)")
    assert table.status == "bounded"
    assert table.exploitability < 1e-3
