"""OpenSpiel's searches as the arena runs them."""

import concurrent.futures
import random
import sys
import time
import types

import pytest

import rehydrate
from helpers import movers, random_game
from rehydrate_solvers.arena import baselines
from rehydrate_solvers.arena.baselines import Baseline, baseline_for
from rehydrate_solvers.arena.compiled_baseline import CompiledBaseline
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.support.spiel import state_after


def arena(*arguments, **options):
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        return rehydrate.arena(*arguments, executor=pool, **options)


@pytest.mark.parametrize("name", rehydrate.game_names())
def test_it_plays_every_game_and_never_peeks(name):
    game, rng = rehydrate.load_game(f"{name}(small)"), random.Random(0)
    turns = [s for s in random_game(game, rng)[:150] if movers(s) and len(s.legal_actions()) > 1]
    for state in rng.sample(turns, min(2, len(turns))):
        player = movers(state)[-1]
        twin = state.resample_from_infostate(player, rng.random)
        first, second = (Baseline(game, baseline_for(game), None, 2, player, 0) for _ in range(2))
        action = first.step(state)
        assert action in state.legal_actions(player)
        assert second.step(twin) == action


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("gops(cards=4,players=3)", "ismcts"),
        ("ohio(ranks=3,players=3)", "mcts"),
        ("leduc_poker", "ismcts"),
    ],
)
def test_it_beats_random(game, name):
    outcome = arena(game, [name, "random"], games=90, simulations=20)
    assert outcome.fault is None
    assert outcome.standings[0].low > 0
    assert 1 < outcome.paces[0].simulations <= 20
    assert outcome.paces[1].simulations is None


@pytest.mark.parametrize("name", baselines.BASELINES)
def test_one_try_of_each_move_is_enough_to_take_a_win(name):
    game = rehydrate.load_game("tic_tac_toe")
    state = state_after(game, [0, 3, 1, 4, 6, 7, 8])  # 5 wins, and 2 does not
    assert {Baseline(game, name, None, 2, 1, seed).step(state) for seed in range(10)} == {5}


@pytest.mark.parametrize(("rival_seconds", "simulations"), [(0.0, 10), (40.0, 40)])
def test_it_gets_the_time_allowed_or_as_much_as_its_rival_takes(
    monkeypatch, rival_seconds, simulations
):
    clock, resample = [0.0], baselines.determinizer_of

    def taking(seconds, work):
        def slowly(*arguments):
            clock[0] += seconds
            return work(*arguments)

        return slowly

    rival = types.SimpleNamespace(step=taking(rival_seconds, lambda state: 1))
    monkeypatch.setitem(sys.modules, "mine", types.ModuleType("mine"))
    sys.modules["mine"].rival = lambda *_: rival
    monkeypatch.setattr(time, "thread_time", lambda: clock[0])
    monkeypatch.setattr(baselines, "determinizer_of", lambda *seat: taking(1.0, resample(*seat)))
    outcome = arena("kuhn_poker", ["mine:rival", "ismcts"], games=4, think_seconds=10)
    assert [pace[:2] for pace in outcome.paces] == [(rival_seconds, None), (simulations,) * 2]


def test_it_runs_the_least_simulations_however_short_its_time():
    game = rehydrate.load_game("tic_tac_toe")
    bot = Baseline(game, "ismcts", lambda: 1e-9, None, 0, 0, least=30)
    bot.step(game.new_initial_state())
    assert bot.simulations == 30


@pytest.mark.parametrize("name", ["german_whist", "thirty_one"])
def test_on_a_simulator_it_never_peeks_and_beats_random(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    turns = [s for s in random_game(game, rng)[:150] if movers(s) and len(s.legal_actions()) > 1]
    for state in rng.sample(turns, 4):
        twin = state.resample_from_infostate(state.current_player(), rng.random)
        first, second = (CompiledBaseline(simulation_of(game), None, 200, 0) for _ in range(2))
        assert first.step(state) == second.step(twin)
    outcome = arena(game, ["ismcts", "random"], games=24, simulations=200)
    assert outcome.standings[0].low > 0
    assert outcome.paces[0].simulations == 200
