"""Pickles, serialised states and programs of format 1. Never write these files again."""

import base64
import copy
import functools
import importlib
import json
import lzma
import pickle
import random
import subprocess
import sys

import pyspiel
import pytest

import rehydrate
from helpers import DATA
from rehydrate_games import parts
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel

PICKLES, PROGRAMS = DATA / "format-1" / "pickles", DATA / "format-1" / "programs"
STATES = json.loads(lzma.decompress((PICKLES / "serialized-states.json.xz").read_bytes()))


def unpickled(name):
    return pickle.loads(lzma.decompress((PICKLES / f"{name}.pickle.xz").read_bytes()))


def played_on(state, steps=30):
    rng = random.Random(0)
    for _ in range(steps):
        if not state.is_terminal():
            state = spiel.random_step(state, rng)
    return state


@pytest.mark.parametrize("stored", STATES, ids=lambda s: f"{s['game']}-{len(s['history'])}")
def test_a_serialised_state_opens_whole_and_is_then_stored_as_its_history(stored):
    game, state = pyspiel.deserialize_game_and_state(stored["serialized"])
    text = pyspiel.serialize_game_and_state(game, state)
    assert pickle.loads(base64.b64decode(text.split("__dict__=")[1])) == {"held": ()}
    again = pyspiel.deserialize_game_and_state(text)[1]
    for each in (state, again, pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        assert (each.history(), str(each)) == (stored["history"], stored["text"])
        known = [each.information_state_string(p) for p in range(game.num_players())]
        assert known == stored["information_states"]
    assert str(played_on(state)) == str(played_on(again))


def test_every_name_that_a_stored_state_may_hold_is_found():
    for line in (PICKLES / "names.txt").read_text().splitlines():
        module, name = line.split()
        assert callable(functools.reduce(getattr, name.split("."), importlib.import_module(module)))


def test_pickled_games_and_states_play_on():
    games = unpickled("games")
    assert len({str(game) for game in games}) == 29
    for state in [game.new_initial_state() for game in games] + unpickled("states"):
        assert len(played_on(state).history()) > len(state.history())


def test_pickled_tables_hold_their_proofs():
    tables = unpickled("tables")
    assert tables[0].value == pytest.approx(-1 / 18)
    assert [rehydrate.verify(table).ok for table in tables] == [True] * 5


def test_pickled_results_keep_their_fields():
    found = unpickled("results")
    assert [standing.name for standing in found["arena"].standings] == ["best", "random"]
    assert found["exploit"].exploitability == pytest.approx(11 / 24)
    assert found["exploit"].budget.simulations
    assert (len(found["census"].rows), found["verify"].ok) == (1, True)
    assert found["position"].view(0) == found["view"] == unpickled("states")[0].view(0)


def test_a_pickle_finds_its_modules_with_nothing_imported():
    program = "import lzma, pickle, sys; print(pickle.load(lzma.open(sys.argv[1]))['verify'].ok)"
    command = [sys.executable, "-c", program, PICKLES / "results.pickle.xz"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "True\n"


def test_the_programs_of_the_released_manual_run(monkeypatch):
    monkeypatch.setattr(parts, "register", lambda rules: rules)  # or every later test would list it
    names = {"__name__": "builtins"}
    for name in ("fictitious_play", "ends", "ends_search"):
        exec((PROGRAMS / f"{name}.py.txt").read_text(), names)
    assert names["table"].exploitability < 0.02
    game = type("EndsGame", (CardGame,), {"rules": names["Ends"]})({"cards": 4})
    assert names["search"](game).value(game.opening, Budget()) == rehydrate.solve(game).value
