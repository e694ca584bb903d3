import random

import pytest

import rehydrate
from helpers import labels, played, random_game
from rehydrate_games.dracula import line_score, line_scores
from rehydrate_games.parts.cards.card import card_named, parse_cards
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["rounds=2,reshuffle=true,hand_size=3,jokers=0"]

NINE = "7C QH 9H 4D 2H KS 8S JS 3S"
# These leave . 9H 8H / 7S 2D 3C / 6S 4D .
SIX_PLAYS = ("9H on 1", "7S on 3", "8H on 2", "6S on 6", "3C on 5", "4D on 7")


@pytest.mark.parametrize(
    ("grid", "rows", "columns"),
    [
        ("QH 9H 4D KS 7C 2H 8S JS 3S", [69, 9, 55], [36, 16, 9]),
        ("TH QH 9H 5C RJ 6D KH 2S AH", [145, 0, 6], [50, 0, 48]),
    ],
)
def test_rows_and_columns_are_scored(grid, rows, columns):
    assert [line_scores(parse_cards(grid), player) for player in (0, 1)] == [rows, columns]


def test_a_card_worth_nothing_still_counts_for_its_suit():
    assert line_score(parse_cards("9S 2H JS"), 0) == 22


def test_a_card_goes_next_to_one_that_is_down():
    state = played(f"dracula({deal(NINE)})")
    assert (len(state.legal_actions()), {a % 9 for a in state.legal_actions()}) == (
        16,
        {1, 3, 5, 7},
    )
    state = played(f"dracula({deal(NINE)})", "9H on 1")
    assert {action % 9 for action in state.legal_actions()} == {0, 2, 3, 5, 7}


@pytest.mark.parametrize(("cell", "margin"), [(0, 90), (8, -81)])
def test_the_last_choice_of_cell_decides_the_round(cell, margin):
    name = f"dracula(rounds=1,returns=margin,{deal('2D', '9H 8H 3C QH', '7S 6S 4D KS')})"
    state = played(name, *SIX_PLAYS, f"QH on {cell}", f"KS on {8 - cell}")
    assert state.returns() == [margin, -margin]


def test_short_hands_leave_more_cells_face_up():
    position = played(f"dracula(hand_size=1,{deal('2S 3S 4S 5S 6S 7S 8S', 'AH', 'AD')})").position
    assert str(position.grid) == "(7S, 3S, None, 4S, 2S, 5S, None, 6S, 8S)"


@pytest.mark.parametrize(
    ("reshuffle", "second"), [(False, "RJ 2C 3C 4C 5C 2D 3D 5D 6D"), (True, NINE)]
)
def test_the_deal_goes_on_into_the_second_round_which_player_1_starts(reshuffle, second):
    state = played(f"dracula(reshuffle={reshuffle},{deal(NINE, second)})")
    for _ in range(8):
        state.apply_action(state.legal_actions()[0])
    cards, position = parse_cards(second), state.position
    assert (state.current_player(), position.grid[4]) == (1, cards[0])
    assert [set(hand) for hand in position.hands] == [set(cards[1:5]), set(cards[5:])]


@pytest.mark.parametrize(
    ("parameters", "fault"),
    [
        ("jokers=1", "needs 54 cards.*reshuffle=true"),
        ("reshuffle=true,rank_set=AK,jokers=0", "A grid needs 9"),
        (deal(NINE, NINE), "more than once"),
        (f"reshuffle=true,{deal(NINE, 'AS AS')}", "more than once"),
        (f"reshuffle=true,rounds=1,{deal(NINE, 'AS')}", "names 10 cards"),
    ],
)
def test_parameters_that_do_not_fit_are_refused(parameters, fault):
    with pytest.raises(rehydrate.RehydrateError, match=fault):
        rehydrate.load_game(f"dracula({parameters})")


@pytest.mark.parametrize("seed", range(2))
def test_six_rounds_use_every_card_and_the_last_hand_can_be_worked_out(seed):
    game = rehydrate.load_game("dracula")
    turns = [s for s in random_game(game, random.Random(seed)) if not s.is_chance_node()]
    for state in turns:
        cards = cards_in_zones(state, "Grid", "Used", "Hand") + stock_of(state)
        assert sorted(cards) == list(game.settings.deck)
    assert (len(turns), stock_of(turns[-1])) == (6 * 8 + 1, [])
    assert {position.hands for position in determinizations(turns[40], 0, 2)} == {
        turns[40].position.hands
    }
    assert len({position.hands for position in determinizations(turns[32], 0, 2)}) > 1


def test_action_numbers_and_strings_are_pinned():
    name = f"dracula(small,{deal('7S QH KC 7D 7H', 'RJ QS', 'KS KH')})"
    assert labels(played(name))["RJ on 8"] == 9 * card_named("RJ") + 8 == 476
    assert played(name, "QS on 2").information_state_string(1) == (
        "Player 1: 7S QH KC 7D 7H ?? ?? KS KH; 0 QS on 2"
    )
