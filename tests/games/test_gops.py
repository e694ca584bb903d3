import random

import pyspiel
import pytest

import conformance
import rehydrate
from helpers import after_moves, chance_action
from rehydrate import RehydrateError
from rehydrate.session.session import Session
from rehydrate_games.parts.text.typed_moves import find_move
from rehydrate_solvers.support.spiel import labels_of, state_after

UNEVEN = "gops(hand0=2S-4S,hand1=AC-3C,prizes=QD-KD,returns=margin)"


def after_bids(name, *rounds):
    state = rehydrate.load_game(name).new_initial_state()
    for bids in rounds:
        state.apply_actions([bid - 1 for bid in bids])
    return state


@pytest.mark.parametrize(
    ("parameters", "rounds", "totals", "win", "margin"),
    [
        ("deal=2D-3D-AD", [(3, 1), (2, 3)], (2, 4), [-1, 1], [-2, 2]),
        ("deal=3D-2D-AD", [(3, 3), (2, 1)], (2, 1), [1, -1], [1, -1]),
        ("deal=3D-2D-AD", [(3, 3), (2, 2)], (0, 0), [0, 0], [0, 0]),
        ("deal=3D-2D-AD,score1=5", [(3, 3), (2, 1)], (2, 6), [-1, 1], [-4, 4]),
        ("deal=3D-2D-AD", [(3, 3, 1), (1, 1, 2)], (0, 0, 3), [-.5, -.5, 1], [-1.5, -1.5, 3]),
        ("deal=3D-2D-AD", [(3, 1, 1), (1, 2, 3)], (3, 1, 2), [1, -.5, -.5], [1.5, -1.5, 0]),
        ("deal=2D-AD-3D,score1=2", [(3, 1, 2), (2, 2, 1)], (2, 2, 0), [.5, .5, -1], [1, 1, -2]),
    ],
)  # fmt: skip
def test_worked_examples(parameters, rounds, totals, win, margin):
    for returns, expected in (("win", win), ("margin", margin)):
        name = f"gops(cards=3,players={len(totals)},returns={returns},{parameters})"
        state = after_bids(name, *rounds)
        assert state.is_terminal()
        assert state.view(0).scores == totals
        assert state.returns() == expected


def test_a_tied_prize_and_both_bids_are_gone():
    state = after_bids("gops(cards=3,deal=3D-2D-AD)", (3, 3))
    assert [state.legal_actions(player) for player in (0, 1)] == [[0, 1], [0, 1]]
    assert state.view(0).scores == (0, 0)


def test_the_matrix_of_an_uneven_start():
    state = state_after(rehydrate.load_game(UNEVEN), "KD")
    matrix = [[after_moves(state, [a, b]).returns()[0] for b in (0, 2)] for a in (1, 3)]
    assert matrix == [[25, -1], [1, 25]]


def test_golden_actions_and_keys():
    game = rehydrate.load_game("gops(small)")
    assert (game.num_distinct_actions(), game.max_game_length()) == (4, 3)
    assert game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    assert game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION
    state = state_after(game, "4d, 2♠, 1, 3")
    assert state.history() == [3, 1, 0, 2]
    assert state.information_state_string(1) == (
        "Player 1:; 4D pays 4; 0 2S bids 2; 1 AC bids 1; Player 0 takes 4D.; 3D pays 3"
    )
    assert state.position_key() == "-2 3 (1, 2) ((1, 3, 4), (2, 3, 4)) (4, 0)"


def assert_same_node(ours, theirs, scale):
    assert ours.current_player() == theirs.current_player()
    assert ours.legal_actions() == theirs.legal_actions()
    if ours.is_chance_node():
        assert ours.chance_outcomes() == theirs.chance_outcomes()
    elif ours.is_terminal():
        assert ours.returns() == pytest.approx([scale * r for r in theirs.returns()])
    else:
        for player in range(ours.num_players()):
            assert ours.legal_actions(player) == theirs.legal_actions(player)


def twin_games(cards, players, returns, order):
    ranks = "A23456789TJQK"[:cards][:: -1 if order == "descending" else 1]
    deal = "" if order == "random" else "-".join(f"{rank}D" for rank in ranks)
    ours = rehydrate.load_game(
        f"gops(cards={cards},players={players},returns={returns},deal={deal})"
    )
    kind = {"win": "win_loss", "margin": "point_difference"}[returns]
    theirs = pyspiel.load_game(
        f"goofspiel(num_cards={cards},players={players},points_order={order},returns_type={kind})"
    )
    scale = players / (players - 1) if returns == "margin" else 1
    return ours.new_initial_state(), theirs.new_initial_state(), scale


@pytest.mark.parametrize("order", ["random", "ascending", "descending"])
@pytest.mark.parametrize("returns", ["win", "margin"])
@pytest.mark.parametrize("players", [2, 3])
def test_it_matches_open_spiels_goofspiel(players, returns, order):
    """At every state of three cards, by joint actions, and along random games of thirteen."""
    *start, scale = twin_games(3, players, returns, order)
    waiting = [start]
    while waiting:
        ours, theirs = waiting.pop()
        assert_same_node(ours, theirs, scale)
        waiting += [(ours.child(action), theirs.child(action)) for action in ours.legal_actions()]
    rng = random.Random(0)
    for _ in range(5):
        ours, theirs, scale = twin_games(13, players, returns, order)
        while not ours.is_terminal():
            assert_same_node(ours, theirs, scale)
            if ours.is_chance_node():
                actions = [chance_action(ours, rng)]
            else:
                actions = [rng.choice(ours.legal_actions(player)) for player in range(players)]
            ours, theirs = after_moves(ours, actions), after_moves(theirs, actions)
        assert_same_node(ours, theirs, scale)


@pytest.mark.parametrize("check", conformance.CHECKS, ids=lambda check: check.__name__)
def test_a_start_in_mid_game_conforms(check):
    cards = "hand0=2S-3S-7S-KS,hand1=AC-5C-6C-7C,deal=8D-3D-5D-AD"
    check(rehydrate.load_game(f"gops({cards},score1=9,returns=margin)"))


def test_hands_are_read_as_people_type_them():
    typed = rehydrate.load_game("gops(hand0=4♠ 2s, hand1=3c,ac, prizes=kd qd, returns=Margin)")
    assert str(typed) == str(rehydrate.load_game(UNEVEN))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("cards=1", "from 2 to 13"),
        ("players=4", "from 2 to 3"),
        ("score0=-1", "from 0"),
        ("cards=2,deal=AD-2D,prizes=AD-2D", "only one"),
        ("cards=3,deal=AD-2D", "3 and 3 cards and the prizes 2"),
        ("hand0=AS,hand1=AC,prizes=AD", "at least 2"),
        ("cards=2,hand0=AS-2C", "hand0 names 2C. Choose from AS to 2S"),
        ("cards=2,prizes=AD-3D", "prizes names 3D"),
        ("cards=2,deal=AD-2S", "deal names 2S"),
        ("cards=2,hand1=AC-AC", "more than once"),
        ("cards=2,hand2=AH-2H", "players=3"),
        ("score2=1", "players=3"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(RehydrateError, match=message):
        rehydrate.load_game(f"gops({parameters})")


def test_every_player_must_bid_and_only_when_a_prize_is_up():
    game = rehydrate.load_game("gops(small)")
    with pytest.raises(RehydrateError, match="player 1's move is missing"):
        state_after(game, "4d, 2s")
    with pytest.raises(RehydrateError, match="for each player"):
        state_after(game, "4d").apply_actions([0])
    with pytest.raises(RehydrateError, match="do not move here"):
        game.new_initial_state().apply_actions([0, 0])


def test_a_typed_number_is_the_value_of_the_bid():
    labels = labels_of(state_after(rehydrate.load_game(UNEVEN), "KD"), 0)
    assert [find_move(typed, labels) for typed in ("2", "4", "4♠")] == [1, 3, 3]
    with pytest.raises(RehydrateError, match="not a legal move"):
        find_move("1", labels)


@pytest.mark.parametrize("seed", range(3))
def test_in_play_the_deal_is_kept_from_the_bot(seed):
    game = rehydrate.load_game("gops(hand0=2S-4S-5S,hand1=AC-3C-9C,deal=KD-2D-7D)")
    session = Session(game, 0, "random", seed)
    assert (session.game.settings.deal, session.game.settings.prizes) == ("", "2D-7D-KD")
    for action in (None, 1, None):
        session.advance(action)
    assert session.state.history()[::3] == [12, 1]
