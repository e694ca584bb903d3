import concurrent.futures
import itertools
import math
import sys
import time
import types
from pathlib import Path

import numpy as np
import pytest
import scipy.stats

import rehydrate
from rehydrate import RehydrateError
from rehydrate_solvers.arena.match import seatings
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.ratings import ratings, standing
from rehydrate_solvers.arena.tournament import Tournament
from rehydrate_solvers.budget import Budget, on_one_core, thread_count


def run(tournament, budget=None, threads=1):
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        return tournament.run(budget or Budget(), pool)


@pytest.fixture
def mine(monkeypatch):
    """A researcher's module."""
    module, steps = types.ModuleType("mine"), itertools.count()
    module.seen, module.told = [], []

    def bot(step, **more):
        return lambda game, player, seed: types.SimpleNamespace(step=step, **more)

    def first(state):
        module.seen.append(state.history())
        return state.legal_actions()[0]

    module.first, module.last = bot(first), bot(lambda state: state.legal_actions()[-1])
    module.listens = bot(first, inform_action=lambda state, *move: module.told.append(move))
    module.spoils = bot(lambda state: state.apply_action(1) or 0)
    module.tires = bot(lambda state: 0 if next(steps) < 10 else 1 / 0)
    module.cheats, module.mumbles = bot(lambda state: 7), bot(lambda state: None)
    module.quits = bot(lambda state: sys.exit("bye"))
    module.empty = lambda game, player, seed: None
    module.bets = lambda *_: types.SimpleNamespace(action_probabilities=lambda *_: {1: 1.0})
    module.vague = lambda *_: types.SimpleNamespace(action_probabilities=lambda *_: {1: 0.5})
    monkeypatch.setitem(sys.modules, "mine", module)
    return module


@pytest.mark.parametrize("bettor", ["mine:last", "mine:bets"])
@pytest.mark.parametrize("passer", ["mine:first", "mine:spoils"])
def test_a_bot_that_always_bets_wins_the_ante_from_one_that_always_passes(mine, bettor, passer):
    outcome = run(Tournament("kuhn_poker", (bettor, passer), games=9))
    assert (outcome.games, outcome.fault) == (10, None)
    assert [bot[:2] for bot in outcome.standings] == [(bettor, 1), (passer, -1)]


def test_seats_rotate_on_the_same_deal(mine):
    outcome = run(Tournament("liar", ("mine:first",) * 2, games=6))
    assert [bot.mean for bot in outcome.standings] == [0, 0]
    deals = [tuple(history) for history in mine.seen if len(history) == 9]
    assert deals[::2] == deals[1::2]
    assert len(set(deals)) == 3


@pytest.mark.parametrize(("players", "bots"), [(2, 2), (2, 5), (3, 2), (4, 3), (3, 5)])
def test_each_bot_takes_each_seat_as_often(players, bots):
    by_seat = [sorted(seat) for seat in zip(*seatings(players, bots), strict=True)]
    assert all(seat == by_seat[0] for seat in by_seat)
    assert set(by_seat[0]) == set(range(bots))


def test_a_bot_that_follows_the_game_is_told_every_action_but_its_own(mine):
    run(Tournament("kuhn_poker", ("mine:listens", "mine:last"), games=1))
    assert [actor for actor, _ in mine.told] == [-1, -1, 1, -1, -1, 0]


def test_the_interval_covers_a_known_mean():
    # An equilibrium of Kuhn poker wins between 1/9 and 1/6 from uniform play, over both seats.
    best, _ = run(Tournament("kuhn_poker", ("best", "random"), games=1000)).standings
    assert 0 < best.low < 1 / 6
    assert 1 / 9 < best.high < 0.35


def test_intervals_are_students_and_a_clean_sweep_is_not_certainty():
    samples = [0.5, -1, 0, 1, 0.5, 0]
    expected = scipy.stats.ttest_1samp(samples, 0).confidence_interval()
    assert standing("", samples, (-1, 1))[2:] == pytest.approx(expected)
    share = scipy.stats.binomtest(20, 20).proportion_ci().low
    assert standing("", [1] * 20, (-1, 1))[2:] == pytest.approx((2 * share - 1, 1))


def test_ratings_and_their_intervals_find_planted_strengths():
    truth, rng = np.array([200, 50, -100, -150]), np.random.default_rng(0)
    odds, upper, covered = 1 / (1 + 10 ** ((truth - truth[:, None]) / 400)), np.tri(4, k=-1).T, []
    for _ in range(100):
        wins = rng.binomial(2, odds, (100, 4, 4)) * upper
        found = ratings(wins + ((2 - wins) * upper).transpose(0, 2, 1))
        covered += [abs(r.points - true) < r.margin for r, true in zip(found, truth, strict=True)]
        assert all(rating.margin < 40 for rating in found)
    assert 0.92 < np.mean(covered) < 0.99


def test_many_bots_are_rated_in_order_and_an_unbeaten_one_finitely(mine):
    outcome = run(Tournament("kuhn_poker", ("random", "mine:last", "mine:first"), games=600))
    middle, top, bottom = (rating.points for rating in outcome.ratings)
    assert top > middle > bottom
    sweep = run(Tournament("kuhn_poker", ("mine:last", "mine:first"), games=10)).ratings
    assert sweep[0].points - sweep[1].points == pytest.approx(400 * math.log10(10.5 / 0.5))


def test_a_tables_file_and_a_python_file_name_bots():
    rehydrate.solve("kuhn_poker").save("my table.safetensors")
    Path("lab").mkdir()
    Path("lab/meek_bot.py").write_text(
        "import types\nnew = lambda *_: types.SimpleNamespace(step=lambda state: 0)"
    )
    outcome = run(Tournament("kuhn_poker", ("my table.safetensors", "lab/meek_bot.py:new"), 200))
    assert outcome.standings[0].low > 0
    with pytest.raises(RehydrateError, match="This table is for kuhn_poker"):
        run(Tournament("leduc_poker", ("my table.safetensors", "random")))


@pytest.mark.parametrize(
    ("game", "bots"),
    [("ohio(ranks=6)", ("hard", "mcts")), ("poker_menteur(small)", ("ismcts", "random", "random"))],
)
def test_the_seed_alone_decides_however_the_deals_are_shared(game, bots):
    tournament = Tournament(game, bots, 24, 1, ThinkingTime(simulations=2))
    one, many = (run(tournament, threads=threads) for threads in (1, 5))
    assert one[:4] == many[:4]
    assert one.games == 24


@pytest.mark.parametrize(
    ("bot", "fault", "keeps"),
    [
        ("tires", "ZeroDivisionError", True),
        ("cheats", "7, which is not a legal", False),
        ("mumbles", "None, which is not a legal", False),
        ("quits", "SystemExit", False),
        ("empty", "must return a bot", False),
        ("vague", "do not add up", False),
    ],
)
def test_a_faulty_bot_is_named_and_earlier_games_are_kept(mine, bot, fault, keeps):
    outcome = run(Tournament("kuhn_poker", ("random", f"mine:{bot}"), games=100))
    assert fault in outcome.fault
    assert f"'mine:{bot}' failed" in outcome.fault
    assert (0 < outcome.games < 100) == keeps


def test_ctrl_c_keeps_the_games_so_far():
    budget = Budget(on_progress=lambda now: setattr(budget, "interrupted", now.done >= 3))
    assert run(Tournament("kuhn_poker", ("random", "random"), games=10**9), budget).games == 6


@pytest.mark.parametrize(
    ("game", "bots", "cause"),
    [
        ("liar", ("best",), "at least two"),
        ("liar", ("bset", "random"), "Did you mean best"),
        ("liar", ("mcts", "random"), "hidden cards"),
        ("gops", ("mcts", "random"), "made at once"),
        ("liar", ("no_such_module:bot", "random"), "Cannot load"),
        ("liar", ("math:pi", "random"), "needs a function pi"),
        ("liar", ("random.py:choice", "random"), "another module is called random"),
        ("liar", ("gone.safetensors", "random"), "does not exist"),
    ],
)
def test_a_mistake_is_refused_before_play(game, bots, cause):
    with pytest.raises(RehydrateError, match=cause):
        run(Tournament(game, bots))


def test_work_on_one_core_counts_cpu_time_and_starts_no_threads(monkeypatch):
    clock = itertools.count(step=100)
    monkeypatch.setattr(time, "thread_time", lambda: next(clock))
    monkeypatch.setenv("REHYDRATE_THREADS", "3")
    with on_one_core():
        assert (Budget().elapsed, thread_count()) == (100, 1)
    assert (Budget(seconds=99).spent, thread_count()) == (False, 3)


def test_returns_by_seat_are_those_of_that_seat(mine):
    # The first player wins this game when both take the first free cell.
    outcome = run(Tournament("tic_tac_toe", ("mine:first", "mine:listens"), games=4))
    assert [[seat.mean for seat in seats] for seats in outcome.by_seat] == [[1, -1], [1, -1]]
    assert len(outcome) == 5  # programs unpack it


def test_the_share_of_a_tables_moves_that_it_held():
    rehydrate.solve("leduc_poker", method="mccfr", iterations=3, out="thin.safetensors")
    rehydrate.solve("leduc_poker", iterations=3, out="whole.safetensors")
    bots, thinking = ("thin.safetensors", "whole.safetensors", "random"), ThinkingTime(None, 2)
    thin, whole, level = run(Tournament("leduc_poker", bots, 60, 0, thinking)).table_shares
    assert (whole, level) == (1, None)
    assert 0 <= thin < 0.5
