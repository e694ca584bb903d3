import io
import random

import pytest
from rich.console import Console

import rehydrate
from helpers import labels, played, random_game
from rehydrate.session.session import Session
from rehydrate.terminal.play import TerminalPlay
from rehydrate_games.parts.cards.card import card_named, parse_cards
from rehydrate_games.thirty_one import worth
from tables_of_cards import cards_in_zones, deal, determinizations, stock_of

ALSO_CONFORMS = ["lives=2,max_turns=6,rank_set=789TJQKA", "small,players=3,table_size=2"]

# The hands are worth 20, 20 and 25.
DEAL = deal("2C 3C AS", "KS QS 2H", "KH QH 3S", "KD QD 5D", "7C 8C 9C")
SHOW = ("knock", "pass", "pass")


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("AS KS QS", 31),
        ("7S 7H 7D", 30.5),
        ("AS AH AD", 30.5),
        ("KS QS JS", 30),
        ("AH 9S 8S", 17),
        ("AH 5S 4S", 11),
        ("5S 5H", 20.5),
        ("5S 5H 2D", 5),
    ],
)
def test_a_hand_is_worth_its_best_suit(hand, expected):
    assert worth(parse_cards(hand)) == expected


def test_a_swap_is_a_take_and_a_give_and_nobody_knocks_twice():
    name = f"thirty_one({DEAL})"
    assert played(name).get_game().num_distinct_actions() == 106
    assert labels(played(name)) == {
        "pass": 0,
        "knock": 1,
        "take AS": 14,
        "take 2C": 41,
        "take 3C": 42,
    }
    assert labels(played(name, "take AS")) == {"give QS": 64, "give KS": 65, "give 2H": 67}
    assert list(labels(played(name, "knock"))) == ["pass", "take AS", "take 2C", "take 3C"]


def test_the_table_is_replaced_once_all_have_passed_in_a_row():
    moves = ("pass", "pass", "take AS", "give 5D", "pass", "pass")
    assert played(f"thirty_one({DEAL})", *moves).position.table == parse_cards("5D 2C 3C")
    state = played(f"thirty_one({DEAL})", "take AS", "give 2H", "pass", "pass", "pass")
    assert (state.position.table, state.current_player()) == (parse_cards("7C 8C 9C"), 1)
    assert state.position.lives == (4, 4, 4)


def test_all_who_tie_for_lowest_lose_a_life():
    assert played(f"thirty_one(lives=1,{DEAL})", *SHOW).returns() == [-0.5, -0.5, 1]
    state = played(f"thirty_one({DEAL})", *SHOW)
    assert (state.position.lives, state.is_chance_node()) == ((3, 3, 4), True)


def test_the_last_players_share_the_win_if_they_go_out_together():
    name = f"thirty_one(lives=1,{deal('2C 3C AS', 'KS QS 2H', 'KH 4D 3S', 'KD QD 5D')})"
    cards = parse_cards("2S 3S 4S 2H 3H 4H 2D 3D 4D")
    state = played(name, *SHOW, *(f"deal {card}" for card in cards))
    assert (state.current_player(), state.position.hands[1]) == (2, ())
    assert state.child(1).child(0).returns() == [0.5, -1, 0.5]


def test_the_hands_are_shown_when_the_turns_or_the_stock_run_out():
    assert played(f"thirty_one(lives=1,max_turns=2,{DEAL})", "pass", "pass").is_terminal()
    short = f"thirty_one(small,table_size=3,{deal('5S 8S TS', 'AS AH', '5H 8H')})"
    assert played(short, "pass", "pass").returns() == [1, -1]


def test_the_turns_after_a_knock_are_played_past_the_limit():
    state = played(f"thirty_one(lives=1,max_turns=1,{DEAL})", "knock", "pass")
    assert state.current_player() == 2


def test_the_deck_must_cover_the_deal():
    with pytest.raises(rehydrate.RehydrateError, match="needs 27 cards, but its deck has 26"):
        rehydrate.load_game("thirty_one(players=8,suits=2)")


@pytest.mark.parametrize("players", [2, 5, 8])
def test_no_card_is_lost_and_every_round_costs_a_life(players):
    game = rehydrate.load_game(f"thirty_one(players={players},lives=2)")
    states = random_game(game, random.Random(players))
    for state in states:
        if not state.is_chance_node():
            cards = cards_in_zones(state, "Hand", "Table", "Taken", "Thrown out") + stock_of(state)
            assert sorted(cards) == list(game.settings.deck)
        assert sum(state.position.lives) <= 2 * players - state.position.rounds_played
    assert sum(map(bool, states[-1].position.lives)) <= 1


def test_resampling_keeps_the_cards_taken_and_the_hands_shown():
    cards = parse_cards("AS 2C 3C QS KS 2H 3S QH KH 5D QD KD")
    dealt = [f"deal {card}" for card in cards]
    state = played("thirty_one", *dealt, *SHOW, *dealt, "take AS", "give 3S")
    hands = [position.hands[1] for position in determinizations(state, 0)]
    assert all(card_named("AS") in hand and card_named("3S") not in hand for hand in hands)
    assert len(set(hands)) > 20


def test_the_information_state_is_pinned():
    state = played(f"thirty_one({DEAL})", "take AS", "give 2H", "knock")
    assert state.information_state_string(2) == (
        "Player 2: AS 2C 3C ?? ?? ?? ?? ?? ?? 5D QD KD; 0 take AS; 0 give 2H; 1 knock"
    )


def test_the_terminal_tells_all_the_news_of_the_last_move(monkeypatch):
    console = Console(record=True, file=io.StringIO(), width=200)
    monkeypatch.setattr("sys.stdin", io.StringIO("knock\n"))
    game = rehydrate.load_game(f"thirty_one(players=2,lives=1,{deal('2C 3C 4H', 'AS KS QS')})")
    TerminalPlay(console, Session(game, 0, "random", 0)).run()
    text = console.export_text()
    assert (text.count("You have Q♠ K♠ A♠: 31."), text.count("You win.")) == (1, 1)
