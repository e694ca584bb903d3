"""The playing and counting behind the atlas and the house rules."""

import importlib
import math
import random

import pytest

import rehydrate
from helpers import ROOT
from rehydrate_solvers.bots.heuristic import heuristic_of
from rehydrate_solvers.deals import Dealer


@pytest.fixture
def playing(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "studies")
    return importlib.import_module("playing")


def test_gops_is_counted_as_by_hand(playing):
    (game,) = playing.Club("gops(cards=5)").tallies(1, "random")
    assert game.decisions == 8
    assert game.digits == pytest.approx(math.log10(math.factorial(5) ** 2))


@pytest.mark.parametrize("setting", ["top_card(max_turns=6)", "diy_card_game(need=9,max_turns=2)"])
def test_a_game_at_its_limit_is_cut_off_with_that_length(playing, setting):
    club = playing.Club(setting)
    most = club.game.settings.max_turns
    games = club.tallies(5, "random")
    assert {game.turns for game in games if game.cut_off} == {most}


def test_a_game_that_ends_by_itself_is_not_cut_off(playing):
    games = playing.Club("diy_card_game(need=2)").tallies(5, "sensible")
    assert not any(game.cut_off or game.drawn for game in games)


@pytest.mark.parametrize(
    "setting",
    [
        "top_card(max_turns=25,doubles=true,face_card_finish=true)",
        "runger(players=3,wagers=true,rules_175=true,switch=true)",
        "diy_card_game(players=3,max_turns=10)",
        "diy_card_game(version=2,max_turns=15)",
        "diy_card_game(version=3,max_turns=15)",
    ],
)
def test_rules_of_thumb_given_the_true_position_read_nothing_hidden(playing, setting):
    game = rehydrate.load_game(setting)
    heuristic, compared = heuristic_of(game), []
    assert not heuristic.priors_read_hidden

    def comparing(state, seat, rng):
        determinized = heuristic.determinizer(state, seat)(rng.random)
        true, drawn = (heuristic.root_priors(state, p) for p in (state.position, determinized))
        assert true == drawn
        compared.append(seat)
        return playing.at_random(state, seat, rng)

    for deal in range(3):
        seats = game.num_players()
        playing.tally.play(game, [comparing] * seats, Dealer(deal), [random.Random(deal)] * seats)
    assert len(compared) > 5
