"""The model that James Bond, Pit and Speed share."""

import random

import pytest

import rehydrate
from helpers import chance_action, played, random_game
from rehydrate import RehydrateError
from rehydrate_games.parts.text.typed_moves import find_move, menu_numbers

TWO = "james_bond(piles=1,suits=2,deal=AS-2S-AH-3S-2H-3H,{})"
THREE = "pit(ranks=2,deal=AS-AH-2H-AD-2D-2S,{})"
FIRST, SECOND, THIRD = (f"player {seat} is next" for seat in range(3))


def test_speeds_are_the_odds_of_acting_at_every_step():
    name = TWO.format("speed0=3")
    assert played(name).chance_outcomes() == [(0, 0.75), (1, 0.25)]
    assert played(name, FIRST, "pick 0").chance_outcomes() == [(0, 0.75), (1, 0.25)]


def test_a_player_who_waits_sleeps_until_somebody_moves():
    name = THREE.format("speed1=2,speed2=3,speed3=50")
    assert played(name, THIRD, "wait").chance_outcomes() == [(0, 1 / 3), (1, 2 / 3)]
    assert played(name, THIRD, "wait", SECOND, "wait").current_player() == 0
    woken = played(name, THIRD, "wait", SECOND, "wait", "offer", "1 heart")
    assert woken.chance_outcomes() == [(0, 1 / 6), (1, 1 / 3), (2, 1 / 2)]
    assert woken.position.steps == 1


def test_a_win_on_the_last_step_is_a_win():
    name = TWO.format("max_steps=2,unfinished=draw")
    assert played(name, FIRST, "pick 0", SECOND, "wait", "swap 3 for A").returns() == [1, -1]
    out_of_time = played(name, FIRST, "pick 0", SECOND, "pick 0")
    assert out_of_time.is_terminal()
    assert out_of_time.returns() == [0, 0]


def test_the_last_player_awake_is_told_that_waiting_ends_the_game():
    assert "ends the game" not in played(TWO.format(""), FIRST).view(0).prompt
    assert "ends the game" in played(TWO.format(""), FIRST, "wait").view(1).prompt


@pytest.mark.parametrize("parameter", ["speed0=0", "max_steps=0", "unfinished=win"])
def test_bad_parameters_are_named(parameter):
    with pytest.raises(RehydrateError, match=parameter.partition("=")[0]):
        rehydrate.load_game(TWO.format(parameter))


SWAPS = {0: "wait", 1: "pick 0", 3: "pick 2", 7: "swap A for 2", 8: "swap 10 for A"}
PLAYS = {0: "wait", 2: "play A on pile 0", 14: "play 7 on pile 0", 15: "play 7 on pile 1"}


@pytest.mark.parametrize(
    ("typed", "menu", "action"),
    [
        ("swap A 2", SWAPS, 7),
        ("10h A♠", SWAPS, 8),
        ("t a", SWAPS, 8),
        ("2", SWAPS, 3),
        ("play 7 1", PLAYS, 15),
        ("7h 0", PLAYS, 14),
        ("as", PLAYS, 2),
    ],
)
def test_moves_can_be_typed_with_the_cards_on_the_screen(typed, menu, action):
    assert find_move(typed, menu) == action


def test_a_pile_number_is_no_menu_number_for_a_play():
    assert list(menu_numbers(PLAYS).values()) == [1, 2, 3, 4]


def histories_that_look_like(position, known, player, history=()):
    """By walking the tree, with no knowledge of the game."""
    seen = position.information_state_string(player)
    if seen == known:
        yield history
    elif known.startswith(seen):
        for action in position.legal_actions():
            yield from histories_that_look_like(
                position.child(action), known, player, (*history, action)
            )


@pytest.mark.parametrize(
    "name",
    [
        "james_bond(piles=2,suits=2,max_steps=6,deal=AS-2S-AH-3S)",
        "pit(ranks=3,max_steps=5)",
        "pit(ranks=2,players=4,max_steps=4,deal=AS-AH-AD)",
        "pit(ranks=2,king=true,joker=true,max_steps=4)",
        "speed(ranks=5,suits=2,hand_size=2,deck_size=1,hold=false)",
        "speed(ranks=6,suits=2,hand_size=2,deck_size=1,wrap=false,refill=any,max_steps=5)",
    ],
)
def test_resampling_gives_the_pasts_that_fit_and_no_others(name):
    game, rng, open_questions = rehydrate.load_game(name), random.Random(0), 0
    for number in range(12):
        *earlier, last = random_game(game, rng)
        state = earlier[-rng.randint(1, 3)] if number % 4 and len(earlier) > 3 else last
        player = number % game.num_players()
        known = state.information_state_string(player)
        missing = fitting = set(histories_that_look_like(game.opening, known, player))
        open_questions += len(fitting) > 1
        for attempt in range(300 if len(fitting) <= 8 else 5):
            history = tuple(state.resample_from_infostate(player, rng.random).history())
            assert history in fitting
            missing = missing - {history}
            if not missing and attempt > 3:
                break
        assert not missing or len(fitting) > 8
    assert open_questions > 2


@pytest.mark.parametrize("name", ["james_bond", "pit(players=4,king=true,joker=true)", "speed"])
def test_resampling_copes_with_the_end_of_a_long_game(name):
    rng = random.Random(1)
    state = rehydrate.load_game(name).new_initial_state()
    while not state.is_terminal():
        before, actions = state, state.legal_actions()
        is_chance = state.is_chance_node()
        state = state.child(
            chance_action(state, rng) if is_chance else rng.choice(actions[1:] or actions)
        )
    assert state.position.steps > 30
    for real in (before, state):
        position = real.resample_from_infostate(0, rng.random)
        assert position.information_state_string(0) == real.information_state_string(0)
