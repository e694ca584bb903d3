import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.parts.cards.card import card_named
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["small,fouls=true,foul_ends_turn=false,jokers=2,rules=feed.any.any-again.A.any"]


def table(parameters, top, *hands):
    size = len(hands[0].split())
    return f"bartok(players={len(hands)},hand_size={size},{parameters},{deal(top, *hands, STOCK)})"


STOCK = "KD QD JD TD"


def sizes(state):
    return [len(hand) for hand in state.position.hands]


def test_without_fouls_only_eligible_cards_and_names_are_offered():
    game = table("fouls=false", "9H", "9C 4H 5S RJ", "2S 3S 4S 6S")
    assert list(labels(played(game))) == ["draw", "play 4H", "play 9C", "play RJ"]
    names = set(labels(played(game, "play RJ")))
    assert len(names) == 16
    assert all("9" in name or "♥" in name for name in names)


def test_a_foul_returns_the_card_with_a_penalty():
    hands = "9C 4H 5S", "2S 3S 4S"
    state = played(table("rules=ban.C.H", "9H", *hands), "play 9C")
    assert (sizes(state), state.position.top.name, state.current_player()) == ([4, 3], "9H", 1)
    again = played(table("rules=ban.C.H,foul_ends_turn=false", "9H", *hands), "play 9C")
    assert (sizes(again), again.current_player()) == ([4, 3], 0)


@pytest.mark.parametrize(
    ("call", "hand", "top"), [("say Bartok", 1, "4H"), ("stay silent", 3, "9H")]
)
def test_one_card_left_must_be_called(call, hand, top):
    state = played(table("", "9H", "4H 5S", "2S 3S"), "play 4H", call)
    assert (sizes(state)[0], state.position.top.name, state.current_player()) == (hand, top, 1)


@pytest.mark.parametrize(
    ("rules", "follower", "hands"),
    [
        ("skip.8.any-reverse.H.any", 2, [2, 3, 3, 3]),
        ("skip.8.any-skip.H.any", 3, [2, 3, 3, 3]),
        ("reverse.8.any-reverse.H.any", 1, [2, 3, 3, 3]),
        ("feed.8.any-reverse.H.any-feed.any.3", 3, [2, 3, 3, 5]),
        ("skip.8.any-again.higher.any-feed.H.H", 0, [2, 4, 3, 3]),
        ("skip.8.8-again.lower.any", 1, [2, 3, 3, 3]),
    ],
)
def test_effects(rules, follower, hands):
    game = table(f"rules={rules}", "3H", "8H 2S 3S", "4S 5S 6S", "7S 8S 9S", "2C 3C 4C")
    state = played(game, "play 8H")
    assert (state.current_player(), sizes(state)) == (follower, hands)


def test_a_joker_counts_as_its_name():
    game = table("rules=again.9.any", "9H", "RJ 2C 3S", "2S 4S 5S")
    state = played(game, "play RJ", "name 9♣", "play 2C", "say Bartok")
    assert (sizes(state), state.current_player()) == ([1, 3], 1)
    foul = played(game, "play RJ", "name 2♣")
    assert (str(foul.position.hands[0]), foul.position.top.name) == ("(3S, KD, 2C, RJ)", "9H")


def test_anything_goes_on_a_joker_that_was_turned_up_and_no_rule_fires():
    state = played(table("rules=again.any.any", "BJ", "2C 3S 4D", "2S 4S 5S"), "play 2C")
    assert (sizes(state), state.current_player()) == ([2, 3], 1)


def test_going_out_wins_before_any_effect():
    game = table("fouls=false,rounds=1,rules=feed.5.any", "9H", "4H 5H", "2S 3S", "4S 6S")
    state = played(game, "play 4H", "draw", "draw", "play 5H")
    assert (sizes(state), state.returns()) == ([0, 3, 3], [1, -0.5, -0.5])


def test_the_winner_invents_and_the_next_seat_starts():
    game = table("fouls=false,rules=ban.C.H", "9H", "4H 5H", "2S 3S")
    state = played(game, "play 4H", "draw", "play 5H", "ban", "clubs")
    assert "on hearts" not in labels(state)
    state.apply_action(labels(state)["on spades"])
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert list(map(str, state.position.rules)) == ["ban.C.H", "ban.C.S"]
    assert (state.position.scores, state.current_player()) == ((1, 0), 1)


def test_at_the_turn_limit_the_fewest_cards_win_unless_tied():
    game = table("max_turns=2,rounds=2,returns=margin", "9H", "4H 5H 6H", "2H 3S 4S")
    assert "ban" in labels(played(game, "play 4H", "draw"))
    tied = played(game, "draw", "draw")
    assert (tied.is_chance_node(), tied.position.scores, tied.position.leader) == (True, (0, 0), 1)


def test_an_empty_stock_is_refilled_from_the_pile_or_else_a_draw_is_a_pass():
    game = f"bartok(small,max_turns=9,{deal('AS 2S 3H 3S 2H AH')})"
    assert sizes(played(game, "draw", "draw")) == [3, 2]
    state = played(game, "draw", "play 3S", "draw")
    assert list(labels(state)) == ["deal AS"]


def test_a_card_taken_back_stays_in_every_determinized_hand():
    state = played(
        "bartok(players=2,hand_size=2)", *(f"deal {c}" for c in ["9H", "2S", "3S", "4C", "5C"])
    )
    for move in ("play 2S", "deal KD"):
        state.apply_action(labels(state)[move])
    hands = {position.hands[0] for position in determinizations(state, 1)}
    assert len(hands) > 10
    assert all(card_named("2S") in hand for hand in hands)


def test_no_card_is_lost_or_doubled():
    game = rehydrate.load_game("bartok(ranks=5,hand_size=3,rounds=3,max_turns=40,rules=feed.S.any)")
    for seed in range(4):
        states = random_game(game, random.Random(seed))
        for state in (state for state in states if not state.is_chance_node()):
            cards = cards_in_zones(state, "Hand", "Pile") + stock_of(state)
            assert tuple(sorted(cards)) == game.settings.deck
        assert states[-1].position.rounds_played == 3


def test_action_numbers_and_strings_are_pinned():
    game = table("", "9H", "RJ 5S", "2S 3S")
    assert rehydrate.load_game(game).num_distinct_actions() == 152
    state = played(
        game, "play RJ", "name 5♥", "say Bartok", "draw", "play 5S", "skip", "8", "on any"
    )
    assert state.history() == [53, 71, 107, 0, 4, 112, 136, 116]
    assert state.information_state_string(1) == (
        "Player 1: 9H ?? ?? 2S 3S; 0 play RJ; 0 name 5♥; 0 say Bartok; 1 draw KD; 0 play 5S; "
        "Player 0 goes out and wins the round.; 0 skip; 0 8; 0 on any; "
        "New rule: an 8 on any card makes the next player miss a turn."
    )
