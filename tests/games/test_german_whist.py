import itertools
import random

import pytest

import rehydrate
from helpers import all_states, labels, naive_value, played, random_game
from rehydrate_games.parts import Suit
from rehydrate_games.parts.cards.card import card_named, parse_cards
from tables_of_cards import cards_in_zones, determinizations, stock_of

SIX = "german_whist(ranks=3,suits=2,hand_size=2,deal=KS-AH-QH-KH-QS-AS)"


def ending(leader, other):
    """The scoring half, with hearts as trumps."""
    position = rehydrate.load_game("german_whist(returns=margin)").opening.copied()
    position.hands = tuple(tuple(sorted(parse_cards(hand))) for hand in (leader, other))
    position.dealing, position.trumps = False, Suit.HEARTS
    return position


def after(position, *cards):
    for card in cards:
        position = position.child(card_named(card))
    return position


def test_follow_suit_or_else_play_anything():
    assert after(ending("KS 3C 4C", "2S AH 9D"), "KS").legal_actions() == (card_named("2S"),)
    void = after(ending("KS 3C", "2H AD"), "KS")
    assert (after(void, "2H").scores, after(void, "AD").scores) == ((0, 1), (1, 0))


def test_the_winner_takes_the_prize_and_the_loser_draws():
    assert list(labels(played(SIX, "AH"))) == ["KH"]
    state = played(SIX, "AH", "KH")
    assert (str(state.position.hands), state.position.scores) == ("((KS, QH), (QS, AS))", (0, 0))
    assert {s.position.scores for s in all_states(state) if s.is_terminal()} == {(0, 2), (1, 1)}


def test_equal_tricks_are_a_draw():
    state = played(SIX, "QH", "KH")
    assert (str(state.position.hands), state.current_player()) == ("((AS, AH), (QS, KS))", 1)
    assert {tuple(s.returns()) for s in all_states(state) if s.is_terminal()} == {(0, 0)}


def test_throwing_the_lead_gains_a_trick():
    state = played("german_whist(returns=margin)")
    state.position = ending("AS QS 2D", "KS 3S AD")
    margins = [naive_value(state.child(card_named(card))) for card in ("2D", "AS", "QS")]
    assert margins == [1, -1, -1]


@pytest.mark.parametrize(
    "parameters", ["hand_size=13,ranks=7,suits=3", "suits=1,hand_size=2", "ranks=6,hand_size=12"]
)
def test_the_stock_must_be_even_and_not_empty(parameters):
    with pytest.raises(rehydrate.RehydrateError, match="must be even and at least 2"):
        rehydrate.load_game(f"german_whist({parameters})")


@pytest.mark.parametrize("seed", range(3))
def test_every_card_is_played_once_and_the_last_thirteen_tricks_score(seed):
    game, gone = rehydrate.load_game("german_whist"), []
    states = random_game(game, random.Random(seed))
    for state, following in itertools.pairwise(states):
        if not state.is_chance_node():
            cards = gone + cards_in_zones(state, "Hand", "Prize") + stock_of(state)
            assert sorted(cards) == list(game.settings.deck)
            assert sum(state.position.scores) == max(len(gone) // 2 - 13, 0)
            gone += state.position.touches(following.history()[-1])
    assert (len(gone), sum(states[-1].position.scores)) == (52, 13)
    assert {position.hands for position in determinizations(states[-20], 0, 2)} == {
        states[-20].position.hands
    }


def test_a_void_holds_for_old_cards_but_not_for_the_next_draw():
    deals = [f"deal {card}" for card in ("KH", "AH", "JD", "QD")]
    name = "german_whist(ranks=4,hand_size=2,deal=QS)"
    state = played(name, *deals, "AH", "JD", "deal JC", "deal AC")
    hearts = [
        sum(c.suit == Suit.HEARTS for c in position.hands[1])
        for position in determinizations(state, 0, 40)
    ]
    assert set(hearts) == {0, 1}
    assert all(card_named("QS") in position.hands[0] for position in determinizations(state, 1))


def test_action_numbers_and_strings_are_pinned():
    assert labels(played(SIX)) == {"QH": 23, "AH": 25}
    assert (
        played(SIX, "AH", "KH").information_state_string(0)
        == "Player 0: KS QH AH ?? ??; 0 AH; 1 KH; Player 0 takes KS. ??"
    )
