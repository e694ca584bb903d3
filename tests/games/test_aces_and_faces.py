import random

import pyspiel
import pytest

import rehydrate
from helpers import all_states, labels, naive_value, played, random_game
from rehydrate import RehydrateError
from rehydrate_games.aces_and_faces import CARDS, shared_traits

GRIDS = ["floating", "touching", "fixed"]


def after(opening, grid="floating"):
    return rehydrate.load_game(f"aces_and_faces(grid={grid},opening={opening})").new_initial_state()


def then(state, *moves):
    for move in moves:
        state = state.child(labels(state)[move])
    return state


def choices(state):
    return {label.split()[1] for label in labels(state)}


def winning_cells(state):
    return {cell for cell in choices(state) if any(then(state, f"place {cell}").returns())}


def numbers(names):
    return [[card.name for card in CARDS].index(name) for name in names.split()]


def test_what_open_spiel_is_told():
    game = rehydrate.load_game("aces_and_faces")
    assert str(game) == "rehydrate_aces_and_faces(call_lines=False,grid=floating,opening=)"
    assert (game.num_distinct_actions(), game.max_game_length()) == (65, 32)
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC
    assert game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION


@pytest.mark.parametrize(
    ("trait", "names"),
    [
        ("red", "AH JH QH KH AD JD QD KD"),
        ("round", "AC JC QC KC AH JH QH KH"),
        ("male", "JC KC JS KS JH KH JD KD"),
        ("rulers", "QC KC QS KS QH KH QD KD"),
        ("black", "AC JC QC KC AS JS QS KS"),
        ("followers", "AC JC AS JS AH JH AD JD"),
    ],
)
def test_each_trait_belongs_to_eight_cards(trait, names):
    assert shared_traits(numbers(names)) == [trait]


def test_a_line_needs_a_trait_in_common():
    assert not then(after("AS-d4-JH-e4-QD-f4-KC"), "place g4").is_terminal()
    won = then(after("AS-d4-AD-e4-QS-f4-JD"), "place g4")
    assert won.returns() == [1, -1]
    assert won.view(0).prompt == "Player 0 wins: AS AD QS JD are all pointed."


@pytest.mark.parametrize(
    ("grid", "first", "second"), [("floating", 1, 48), ("touching", 1, 8), ("fixed", 16, 15)]
)
def test_cells_for_the_first_two_cards(grid, first, second):
    assert len(choices(after("KS", grid))) == first
    assert "d4" in choices(after("KS", grid))
    state = after("KS-d4-QH", grid)
    assert (state.current_player(), len(choices(state))) == (0, second)


def test_opposite_corners_settle_the_edges():
    state = after("KS-d4-QH-g7-AC")
    assert state.current_player() == 1
    assert choices(state) == {c + r for c in "defg" for r in "4567"} - {"d4", "g7"}
    assert set(state.view(1).zones[0].captions) == choices(state) | {""}


def test_a_touching_card_must_still_fit_the_square():
    cells = choices(after("KS-d4-QH-e4-AC-f4-JD-g4-AS", "touching"))
    assert cells == {column + row for column in "defg" for row in "35"}


def test_three_rulers_win_at_either_end_and_leave_only_followers_safe():
    state = after("KS-d4-QH-e4-KD-f4")
    assert state.current_player() == 1
    assert winning_cells(then(state, "give QC")) == {"c4", "g4"}
    safe = {card for card in choices(state) if not winning_cells(then(state, f"give {card}"))}
    assert safe == {rank + suit for rank in "AJ" for suit in "CSHD"}
    assert not then(state, "give QC", "place d5").is_terminal()  # a win may be missed


@pytest.mark.parametrize(
    ("opening", "grid", "cells"),
    [
        ("AC-d4-JC-d5-QC-d7-KC", "floating", {"d6"}),
        ("AC-d4-JC-e5-QC-f6-KC", "touching", {"c3", "g7"}),
        ("AC-d4-JC-e3-QC-c5-KC", "floating", {"b6", "f2"}),
        ("AC-d4-JC-e4-QC-d5-KC", "floating", set()),  # a block is no line
        ("AC-b1-JC-c2-QC-d3-KC", "fixed", set()),  # nor is a diagonal that wraps
    ],
)
def test_what_makes_a_line(opening, grid, cells):
    assert winning_cells(after(opening, grid)) == cells


def test_the_small_game_is_a_draw_of_20479_histories_and_its_last_card_can_win():
    root = rehydrate.load_game("aces_and_faces(small)").new_initial_state()
    positions = list(all_states(root.position))
    assert (len(positions), len(root.position.left), naive_value(root)) == (20_479, 5, 0)
    full = {tuple(position.returns()) for position in positions if len(position.placed) == 16}
    assert full == {(0, 0), (1, -1)}


@pytest.mark.parametrize("grid", GRIDS)
def test_players_place_and_then_hand_over(grid):
    states = random_game(rehydrate.load_game(f"aces_and_faces(grid={grid})"), random.Random(0))
    players = [state.current_player() for state in states[:-1]]
    assert players == [0, *[1, 1, 0, 0] * 8][: len(players)]


def test_stored_numbers_and_keys():
    actions = labels(after("")) | labels(after("KS-d4-QH"))
    names = ["give AC", "give KS", "give QH", "give KD", "place a1", "place e5", "place g7"]
    assert [actions[name] for name in names] == [0, 7, 10, 15, 16, 48, 64]
    assert labels(after("KS", "fixed"))["place a2"] == 23
    state = after("KS-d4-QH-c3")
    assert state.position_key() == "0 QHc3 KSd4 .."
    assert then(state, "give AC").position_key() == "1 QHc3 KSd4 AC"
    assert state.information_state_string(1) == (
        "Player 1:; 0 give KS; 1 place d4; 1 give QH; 0 place c3"
    )


def test_an_opening_may_be_typed_loosely():
    game = rehydrate.load_game("aces_and_faces(opening=k♠ D4, qh e5)")
    assert game.short_name == "aces_and_faces(opening=KS-d4-QH-e5)"


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ("opening=KS-e5", "Move 2 .* not legal"),
        ("opening=KS-d4-KS", "Move 3 .* not legal"),
        ("opening=KS-d4-QH-d4", "Move 4 .* not legal"),
        ("opening=KS-d4-QH-g7-AC-c4", "Move 6 .* not legal"),
        ("opening=2S", "Move 1 .* not legal"),
        ("opening=AS-d4-AD-e4-QS-f4-JD-g4", "ends the game"),
        ("grid=round", "floating, touching, fixed"),
        ("deal=AS", "Unknown parameter"),
    ],
)
def test_bad_parameters(parameters, complaint):
    with pytest.raises(RehydrateError, match=complaint):
        rehydrate.load_game(f"aces_and_faces({parameters})")


LINE = "AC-d4-JC-e4-QC-f4-KC-g4"


@pytest.mark.parametrize(
    ("moves", "returns"),
    [
        (["call"], [1, -1]),
        (["give AS", "call"], [-1, 1]),
        (["give AS", "place d5", "call"], [1, -1]),  # too late, and so a wrong call
    ],
)
def test_a_line_must_be_called_before_the_next_card_is_placed(moves, returns):
    assert played(f"aces_and_faces(call_lines=true,opening={LINE})", *moves).returns() == returns
