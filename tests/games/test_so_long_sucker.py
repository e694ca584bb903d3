import random
from collections import Counter

import pytest

import rehydrate
from helpers import count_histories, labels, played, random_game
from rehydrate_games.parts.text.typed_moves import find_steps

ALSO_CONFORMS = ["cards=3,first=1,hands=SSH-none-out-C,stacks=SH-D"]


def at(parameters, *moves):
    return played(f"so_long_sucker({parameters})", *moves)


def test_the_turn_goes_to_a_player_whose_suit_is_not_in_the_stack():
    start = "gifts=never,hands=SSH-H-D-C,stacks=HD"
    assert at(start, "play S on stack 0").current_player() == 3
    assert list(labels(at(start, "play H on stack 0"))) == ["next player 0", "next player 3"]


def test_with_every_suit_there_the_lowest_highest_card_has_the_turn():
    assert at("first=3,hands=S-H-D-CC,stacks=SHSD", "play C on stack 0").current_player() == 1


def test_a_capture_by_a_prisoner():
    state = at("gifts=never,hands=SH-H-D-C,stacks=SDH", "play H on stack 0")
    assert (state.current_player(), list(labels(state))) == (1, ["kill S", "kill H", "kill D"])
    state.apply_action(labels(state)["kill D"])
    assert (state.current_player(), str(state.position.hands[1])) == (1, "(S, H, H, H)")
    assert not state.position.stacks


def test_a_capture_for_a_player_who_is_out_discards_the_stack():
    state = at("hands=SH-out-D-C,stacks=SDH", "play H on stack 0")
    assert (state.current_player(), state.position.stacks) == (0, ())
    assert sum(map(len, state.position.hands)) == 3


def test_only_a_gift_saves_a_player_with_no_card():
    start = "hands=none-HS-D-C"
    gifts = [f"give S to player {player}" for player in (0, 2, 3)]
    assert list(labels(at(start))) == ["discard S", *gifts, "done"]
    for move in labels(at(start)):
        position = at(start, move).position
        saved = move == "give S to player 0"
        assert (0 in position.still_in, position.on_turn) == (saved, 0 if saved else 1)


def test_a_player_can_win_with_no_cards():
    for stack in ("stack 0", "new stack"):
        assert at("players=2,cards=1", "play S on new stack", f"play H on {stack}").returns() == [
            -1,
            1,
        ]


def test_the_turn_goes_back_to_the_last_who_played():
    moves = ("play S on new stack", "next player 3", "play C on new stack", "next player 1")
    position = at("hands=SS-none-D-CC", *moves).position
    assert (position.still_in, position.player) == ((0, 2, 3), 3)


def test_gifts_can_be_kept_for_rescues_or_barred():
    assert at("gifts=any,hands=SH-HS-D-C").current_player() == 1
    assert list(labels(at("gifts=rescue,hands=SH-HS-D-C"))) == [
        "play S on new stack",
        "play H on new stack",
    ]
    assert at("gifts=rescue,hands=none-HS-DS-C", "give S to player 0").current_player() == 2
    assert at("gifts=never,hands=none-HS-D-C").position.still_in == (1, 2, 3)


def test_parting_with_the_last_card_on_your_turn_puts_you_out():
    assert at("players=2,hands=H-H", "discard H").returns() == [-1, 1]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("play s new", ["play S on new stack"]),
        ("play s 0", ["play S on stack 0"]),
        ("play s on 0", ["play S on stack 0"]),
        ("p h stack 1", ["play H on stack 1"]),
        ("play s new next 2", ["play S on new stack", "next player 2"]),
        ("play s 1 kill h", ["play S on stack 1", "kill H"]),
        ("discard h", ["discard H"]),
        ("d h", ["discard H"]),
        ("give h 3", ["give H to player 3"]),
    ],
)
def test_moves_can_be_typed_in_short(typed, meant):
    start = "hands=SH-H-D-C,stacks=D-HS"
    assert find_steps(typed, at(start).position) == at(start, *meant).history()


@pytest.mark.parametrize(
    ("start", "typed"), [("hands=H-H-D-C,stacks=D", "play s 0"), ("hands=S-HS-D-C", "play 0")]
)
def test_a_play_that_is_not_legal_is_not_taken_for_another_move(start, typed):
    with pytest.raises(rehydrate.RehydrateError, match="not a legal move"):
        find_steps(typed, at(start).position)


def test_the_small_game():
    assert round(count_histories(at("small")), -3) == 49_000
    assert rehydrate.solve("so_long_sucker(small)").value == -1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_cards_are_never_made_and_every_game_has_one_winner(players):
    game, rng = rehydrate.load_game(f"so_long_sucker(players={players})"), random.Random(players)
    for _ in range(5):
        before = Counter(game.settings.deck)
        for state in random_game(game, rng):
            position = state.position
            cards = Counter(sum(position.hands + position.stacks, ()))
            assert cards <= before
            # Only the capture of a stack for a player who is out loses more than one.
            assert (before - cards).total() <= 1 or len(position.still_in) < players
            before = cards
        assert sorted(state.returns()) == [-1 / (players - 1)] * (players - 1) + [1]


def test_a_position_is_read_as_people_type_it():
    game = rehydrate.load_game("so_long_sucker(hands=♠s♥ / None / OUT / c,stacks=sh d)")
    assert (game.settings.hands, game.settings.stacks) == ("SSH-none-out-C", "SH-D")


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("players=2,hands=SD-H", "raise players"),
        ("cards=2,hands=SS-H-D-C,stacks=S", "raise cards"),
        ("hands=S-H-D-C,stacks=DSS", "touch"),
        ("stacks=SH", "needs hands"),
        ("hands=S-H", "one entry a seat"),
        ("hands=S-out-out-out", "fewer than two"),
        ("hands=out-H-D-C", "first must be"),
        ("players=2,first=2", "first must be"),
        ("hands=S-H-X-C", "not a row of suits"),
        ("hands=S-H-D-C,stacks=none", "not a row of suits"),
    ],
)
def test_a_position_that_cannot_be_is_refused(parameters, words):
    with pytest.raises(rehydrate.RehydrateError, match=words):
        at(parameters)


def test_what_tables_store_does_not_change():
    moves = (
        "play S on new stack",
        "next player 2",
        "give H to player 1",
        "play D on stack 0",
        "next player 3",
    )
    state = at("hands=SS-H-DH-C", "done", *moves)
    assert state.history() == [140, 27, 114, 129, 56, 115]
    assert state.position_key() == "3 S/HH//C SD 0123<20> 3 PLAY 0"
    assert state.information_state_string(1) == (
        "Player 1:; 2 done; 0 play S on new stack; 0 next player 2; 2 give H to player 1; "
        "2 play D on stack 0; 2 next player 3"
    )
