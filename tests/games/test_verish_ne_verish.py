import collections
import random

import pytest

import rehydrate
from helpers import all_states, labels, played, random_game
from rehydrate.session.messages import events_in, story
from rehydrate.session.session import Session
from tables_of_cards import cards_in_zones

ALSO_CONFORMS = ["players=3,ranks=3,max_play=4,max_turns=8,deal=AS-KS-QS-AH"]


def dealt(parameters, ranks, *moves):
    """The first of the ranks is set aside."""
    deals = [f"deal {rank.replace('T', '10')}" for rank in ranks.replace(" ", "")]
    return played(f"verish_ne_verish({parameters})", *deals, *moves)


def hands(state):
    return ["".join(map(str, hand)) for hand in state.position.hands]


@pytest.mark.parametrize(
    ("card", "expected", "leader"),
    [("Q", ["KA", "KKA", "QQQKAA"], 0), ("A", ["KA", "QQKKKA", "QAA"], 2)],
)
def test_a_challenge_tests_the_last_play_and_its_loser_takes_all(card, expected, leader):
    moves = ("name Q", "put Q", "put K", "done", "accept", f"put {card}")
    state = dealt("players=3,ranks=3", "Q QKKA QKKA QAA", *moves, *["done"] * (card == "Q"))
    for move in ("challenge", "keep"):
        state.apply_action(labels(state)[move])
    assert (hands(state), state.current_player()) == (expected, leader)
    assert f"2 challenge {card};" in state.information_state_string(0)


@pytest.mark.parametrize("answer", ["accept", "challenge"])
def test_a_true_last_play_wins_whatever_the_answer(answer):
    game = "verish_ne_verish(ranks=2,suits=2,deal=AS-KS-KH-AH)"
    assert played(game, "name K", "put K", "put K", answer).returns() == [1, -1]


def test_a_last_lie_can_be_caught():
    game = "verish_ne_verish(ranks=2,suits=2,deal=AS-KS-AH-KH)"
    lie = ("name A", "put K", "put A", "challenge")
    assert list(labels(played(game, *lie))) == ["keep"]
    assert played(game, *lie, "keep", "name K", "put K", "accept").returns() == [-1, 1]


def test_the_loser_may_discard_any_one_set():
    moves = ("name J", "put J", "done", "accept", "put K", "done", "challenge")
    state = dealt("ranks=5", "A TTTTJKKKAA JJJQQQQKA", *moves)
    assert list(labels(state)) == ["discard J", "discard Q", "keep"]
    state.apply_action(labels(state)["discard Q"])
    assert (hands(state)[1], state.current_player()) == ("JJJJKA", 0)


@pytest.mark.parametrize(
    ("players", "sizes"), [(2, [18, 17]), (3, [12, 12, 11]), (4, [13, 13, 13, 12])]
)
def test_earlier_seats_get_the_extra_cards(players, sizes):
    state = rehydrate.load_game(f"verish_ne_verish(players={players})").new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert [len(hand) for hand in state.position.hands] == sizes


def test_the_pile_outlasts_a_player_who_retires():
    moves = ("name Q", "put K", "put A", "accept", "put Q", "done", "accept", "put K")
    state = dealt("players=3,ranks=3,suits=2", "A KA QQ K", *moves)
    assert (state.current_player(), len(state.position.pile)) == (1, 3)
    assert state.child(labels(state)["accept"]).returns() == [0.5, -1, 0.5]


def test_a_discard_can_retire_a_player():
    state = dealt(
        "players=3,ranks=3,suits=2",
        "A KK QA Q",
        "name Q",
        "put K",
        "done",
        "challenge",
        "discard K",
    )
    assert (hands(state), state.current_player()) == (["", "QA", "Q"], 1)


def test_at_the_turn_limit_the_most_cards_lose_and_the_pile_counts_for_nobody():
    state = dealt("small,max_turns=1", "A QQK KA", "name K", "put K")
    assert state.child(labels(state)["accept"]).returns() == [0, 0]
    state.apply_action(labels(state)["challenge"])
    assert state.child(labels(state)["keep"]).returns() == [1, -1]
    assert state.child(labels(state)["discard K"]).returns() == [-1, 1]


def test_others_cannot_tell_a_play_that_ended_by_itself():
    states = [
        dealt("small", "A QQK KA", "name K", *moves) for moves in (["put K"], ["put Q", "done"])
    ]
    seen = [
        (s.information_state_string(1), s.information_state_tensor(1), s.view(1)) for s in states
    ]
    assert seen[0] == seen[1]


def test_a_screen_is_not_told_how_a_play_ended():
    session = Session(rehydrate.load_game("verish_ne_verish(ranks=4)"), 1, "random", 0)
    rng = random.Random(0)
    while not session.state.is_terminal():
        session.advance(
            rng.choice(session.state.legal_actions()) if session.is_persons_turn else None
        )
    assert "done" in {move.label for move in session.moves if move.player == 0}
    for viewer in range(2):
        lines = story(events_in(session), viewer, ["Ann", "Ben"])
        assert (("move", 0, "put no more") in lines) == (viewer == 0)


def test_resampling_reaches_just_the_pasts_that_look_alike():
    game = rehydrate.load_game("verish_ne_verish(small,players=3,max_turns=3,deal=AS-QS)")
    alike, rng = collections.defaultdict(list), random.Random(0)
    for state in all_states(game.new_initial_state()):
        if state.current_player() == 2 and state.position.turns == 2 and state.position.pile:
            alike[state.information_state_string(2)].append(state)
    for states in rng.sample(list(alike.values()), 8):
        drawn = {
            states[0].resample_from_infostate(2, rng.random).history_str()
            for _ in range(25 * len(states))
        }
        assert drawn == {state.history_str() for state in states}


@pytest.mark.parametrize("players", [2, 3, 6])
def test_no_card_is_lost_or_doubled_and_long_games_resample(players):
    game, rng = rehydrate.load_game(f"verish_ne_verish(players={players})"), random.Random(players)
    states = [state for state in random_game(game, rng) if not state.is_chance_node()]
    for state in states:
        cards = cards_in_zones(state, "Hand", "Pile", "Putting", "Set aside")
        assert tuple(sorted([*cards, *state.position.discards])) == game.settings.kinds
    for player in range(players):
        position = states[-1].resample_from_infostate(player, rng.random)
        assert position.information_state_string(player) == states[-1].information_state_string(
            player
        )
        assert position.history() != states[-1].history()


def test_the_small_game_has_its_known_value():
    assert rehydrate.solve("verish_ne_verish(small)", method="lp").value == pytest.approx(7 / 15)


def test_action_numbers_and_strings_are_pinned():
    state = dealt(
        "small", "A QQK KA", "name K", "put Q", "done", "accept", "put K", "done", "challenge"
    )
    assert state.get_game().num_distinct_actions() == 43
    assert state.history()[6:] == [11, 23, 26, 27, 24, 26, 28]
    assert state.legal_actions() == [39, 40, 42]
    assert state.information_state_string(0) == (
        "Player 0: ?? Q Q K ?? ??; 0 name K; 0 put Q; 0 done; Player 0 claims one king.; 1 accept; "
        "1 put a card face down; Player 1 claims one king.; 0 challenge K; "
        "The claim is true. Player 0 takes the pile of 2. Q K"
    )
