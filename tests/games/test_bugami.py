import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.bugami import MISERE
from rehydrate_games.parts import Suit
from tables_of_cards import cards_in_zones, deal, determinizations

ALSO_CONFORMS = ["players=3,ranks=4,suits=2,rounds=2"]

SIX = "players=3,ranks=3,suits=2,deal=AS-QH-KS-AH-QS-KH"
BIDS = ("avoid hearts", "avoid spades", "misere")
TRICKS = ("AS", "KS", "QS", "QH", "AH", "KH")


def points(bid, tricks, hearts=0, rules=""):
    return rehydrate.load_game(f"bugami({rules})").settings.points(bid, tricks, (2, hearts, 4, 0))


def test_bugs_divide_the_score_and_none_doubles_it():
    assert [points(Suit.HEARTS, 4, hearts) for hearts in (3, 1, 0)] == [13, 40, 80]
    assert (points(Suit.HEARTS, 0), points(Suit.HEARTS, 13, 13)) == (30, 100)


def test_misere_pays_for_no_trick_or_for_all():
    assert [points(MISERE, tricks) for tricks in (0, 2, 13)] == [100, 0, 100]
    assert points(MISERE, 2, 2, "failed_misere=worst_suit") == 5


def test_players_follow_suit_and_there_are_no_trumps():
    name = f"bugami(players=3,ranks=13,{deal('9D')})"
    state = played(name)
    rng = random.Random(0)
    while state.is_chance_node() or state.position.is_bidding:
        state.apply_action(rng.choice(state.legal_actions()))
    state.apply_action(labels(state)["9D"])
    for hand, legal in (("2D KD AS", ["2D", "KD"]), ("AS 3C", ["AS", "3C"])):
        position = state.position.copied()
        position.hands = ((), tuple(sorted(position.settings.read_cards(hand))), (), ())
        assert [position.label(action) for action in position.legal_actions()] == legal
    assert {position.child(action).holder for action in position.legal_actions()} == {0}


@pytest.mark.parametrize(
    ("returns", "expected"), [("win", [-0.5, -0.5, 1]), ("margin", [-40, -40, 80])]
)
def test_a_whole_deal(returns, expected):
    state = played(f"bugami({SIX},returns={returns})", *BIDS, *TRICKS)
    assert (state.position.scores, state.returns()) == ((20, 20, 100), expected)


def test_the_leftovers_go_with_the_last_trick_and_are_secret_until_then():
    name = f"bugami(players=3,ranks=4,suits=2,{deal('AS JH', 'KS AH', 'QS KH', 'JS QH')})"
    state = played(
        name, "avoid hearts", "avoid spades", "avoid spades", "AS", "KS", "QS", "JH", "AH"
    )
    assert "JS" not in state.information_state_string(1) + state.observation_string(1)
    state.apply_action(labels(state)["KH"])
    assert state.position.scores == (20, 10, 30)
    assert "JS" in state.information_state_string(0)


def test_bids_are_secret_until_the_last():
    first, second = (played(f"bugami({SIX})", bid, "misere") for bid in BIDS[:2])
    for player in (1, 2):
        assert first.information_state_string(player) == second.information_state_string(player)
        assert first.observation_tensor(player) == second.observation_tensor(player)
        assert first.information_state_tensor(player) == second.information_state_tensor(player)
    assert {position.bids for position in determinizations(first, 1)} == {
        (b, MISERE, None) for b in (0, 1, MISERE)
    }
    last = played(f"bugami({SIX})", *BIDS)
    assert {position.bids for position in determinizations(last, 2)} == {
        (Suit.HEARTS, Suit.SPADES, MISERE)
    }


def test_the_deal_moves_on_and_scores_add_up():
    state = played(f"bugami({SIX},rounds=2)", *BIDS, *TRICKS)
    while state.is_chance_node() or state.position.is_bidding:
        state.apply_action(state.legal_actions()[0])
    assert state.current_player() == 1
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    # All avoid spades. Player 1 wins a trick with two of them, and player 2 a trick with one.
    assert state.position.scores == (20 + 30, 20 + 5, 100 + 10)


def test_a_deck_too_short_for_two_tricks_is_refused():
    with pytest.raises(rehydrate.RehydrateError, match="do not give 7 players 2 each"):
        rehydrate.load_game("bugami(players=7,ranks=3)")


@pytest.mark.parametrize(("players", "leftovers"), [(3, 1), (4, 0), (5, 2), (6, 4), (7, 3)])
def test_every_card_is_taken_once_and_shown_voids_are_kept(players, leftovers):
    game = rehydrate.load_game(f"bugami(players={players})")
    states = [s for s in random_game(game, random.Random(0)) if not s.is_chance_node()]
    gone, voids = [], set()
    for number, state in enumerate(states[players:-1]):
        position = state.position
        assert sorted(gone + cards_in_zones(state, "Hand", "Leftovers")) == list(game.settings.deck)
        if number == 38:
            assert voids
            for determinization in determinizations(state, 0, 5):
                assert not [
                    c for p, suit in voids for c in determinization.hands[p] if c.suit == suit
                ]
        (card,) = position.touches(states[players + number + 1].history()[-1])
        gone.append(card)
        if position.trick and card.suit != position.trick[0].suit:
            voids.add((position.player, position.trick[0].suit))
    last = states[-1].position
    assert len(last.hands[-1]) == leftovers
    assert [sum(suit) for suit in zip(*last.taken, strict=True)] == [13] * 4


def test_action_numbers_and_strings_are_pinned():
    assert labels(played(f"bugami({SIX})")) == {
        "avoid spades": 52,
        "avoid hearts": 53,
        "misere": 56,
    }
    assert labels(played(f"bugami({SIX})", *BIDS)) == {"AS": 12, "QH": 23}
    assert played(f"bugami({SIX})", *BIDS, *TRICKS[:3]).information_state_string(1) == (
        "Player 1: ?? ?? KS AH ?? ??; 0 a secret bid; 1 avoid spades; 2 a secret bid; The bids:"
        " player 0 avoid hearts, player 1 avoid spades, player 2 misere.; 0 AS; 1 KS; 2 QS; "
        "Player 0 takes the trick."
    )
