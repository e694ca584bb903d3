"""OpenSpiel's own bots and policies, in C++ too, wherever a bot can be named."""

import concurrent.futures
import gc
import json
import sys
import types
from pathlib import Path

import pyspiel
import pytest

import rehydrate


def averaged(game, *_):
    solver = pyspiel.CFRSolver(game)
    for _ in range(5):
        solver.evaluate_and_update_policy()
    return solver.average_policy()  # which points into a solver that nobody holds


class SetsItselfUp:
    def __init__(self, *_):
        self.ready = False

    def restart_at(self, state):
        self.ready = True

    def step(self, state):
        assert self.ready
        return state.legal_actions()[0]


FACTORIES = {
    "averaged": averaged,
    "uniform": lambda game, *_: pyspiel.UniformRandomPolicy(game),
    "stateful": pyspiel.make_stateful_random_bot,
    "searching": lambda game, player, seed: pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, seed), 2, 4, 10, False, seed, False
    ),
    "sets_itself_up": SetsItselfUp,
    "in_the_wrong_seat": lambda game, player, seed: pyspiel.make_uniform_random_bot(0, seed),
}


@pytest.fixture(autouse=True)
def pool(monkeypatch):
    module = types.ModuleType("theirs")
    vars(module).update(FACTORIES)
    monkeypatch.setitem(sys.modules, "theirs", module)
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        yield pool


@pytest.mark.parametrize("game", ["kuhn_poker", "ohio(ranks=2)"])
@pytest.mark.parametrize("name", ["uniform", "stateful", "searching", "sets_itself_up"])
def test_each_plays_is_exploited_and_is_locked(pool, game, name):
    bot = f"theirs:{name}"
    assert rehydrate.arena(game, [bot, "random"], games=6, executor=pool).fault is None
    assert rehydrate.exploit(game, bot, games=6).fault is None
    assert rehydrate.solve(game, lock=rehydrate.Lock(0, policy=bot)).header.evidence["lock"]["sets"]


def test_a_policy_keeps_its_solver_and_has_open_spiels_exploitability():
    game = pyspiel.load_game("kuhn_poker")
    found = rehydrate.exploit(game, "theirs:averaged")
    policy = averaged(game)
    gc.collect()
    assert found.exploitability == pytest.approx(pyspiel.exploitability(game, policy))


def test_a_bot_that_cannot_move_at_once_is_named():
    with pytest.raises(rehydrate.RehydrateError, match="'theirs:searching' failed"):
        rehydrate.exploit("gops(cards=3)", "theirs:searching", iterations=1, games=4)


def test_a_bot_that_would_crash_the_process_is_refused():
    with pytest.raises(rehydrate.RehydrateError, match="crashed in a trial"):
        rehydrate.exploit("kuhn_poker", "theirs:in_the_wrong_seat")
    with pytest.raises(rehydrate.RehydrateError, match="crashed in a trial"):
        rehydrate.solve(
            "kuhn_poker", lock=rehydrate.Lock(1, policy=pyspiel.make_uniform_random_bot(0, 0))
        )


def test_a_lock_takes_a_bot_by_any_name():
    game = pyspiel.load_game("kuhn_poker")
    Path("locks").mkdir()
    Path("locks/evenly.py").write_text(
        "import pyspiel\nmake = lambda g, *_: pyspiel.UniformRandomPolicy(g)"
    )
    Path("locks/lock.json").write_text(json.dumps({"player": 1, "policy": "evenly.py:make"}))
    policies = ["random", pyspiel.UniformRandomPolicy(game), rehydrate.make_bot(game, 1, "random")]
    for lock in ["locks/lock.json", *(rehydrate.Lock(1, policy=policy) for policy in policies)]:
        assert rehydrate.solve(game, lock=lock).value == pytest.approx(0.5)  # the known best reply
    with pytest.raises(rehydrate.RehydrateError, match="easy"):
        rehydrate.solve(game, lock=rehydrate.Lock(1, policy="esy"))
