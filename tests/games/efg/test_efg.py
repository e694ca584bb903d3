import pickle
import random
import re
from pathlib import Path

import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability

import rehydrate
from helpers import DATA, all_states, random_efg
from rehydrate_games.efg.game import EfgGame

BLUFF = (DATA / "bluff.efg").read_text()
HEAD = 'EFG 2 R "" { "a" "b" }\n'


def leaves(game):
    return [
        state.returns()[0] for state in all_states(game.new_initial_state()) if state.is_terminal()
    ]


def test_outcomes_add_up_along_the_path():
    assert leaves(EfgGame(BLUFF, "bluff.efg")) == [2, 1, 1, -2, 1, -1]


@pytest.mark.parametrize(
    "saved",
    [
        BLUFF.encode("utf-8-sig"),
        BLUFF.encode("utf-16"),
        BLUFF.replace("Ann", "Zoë").encode("cp1252"),
        BLUFF.replace("Ann", "„groß“").encode("cp1252"),
        BLUFF.replace("\n", "\r\n\r\n").encode(),
        BLUFF.replace("\n", "\r").encode(),
        BLUFF.replace('" 1', '"\t1').replace("EFG", "efg").replace("\nt ", "\n  T ").encode(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved):
    Path("GAME.EFG").write_bytes(saved)
    assert rehydrate.load_game("GAME.EFG").digest == EfgGame(BLUFF, "").digest


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1: the file ends"),
        ('EFG 2 R "" {' + ' ""' * 101 + " }", "at most 100 players"),
        ("NFG 1 R", "begins with EFG 2 R"),
        (HEAD + 'p "" 0 1 "" { "x" } 0\nt "" 0', "line 2: players are numbered from 1 to 2"),
        (HEAD + 'p "" 1 1 "" { "x" "y" } 0\nt "" 0', "ends where another node"),
        (HEAD + 'p "" 1 1 0', "needs its actions"),
        (HEAD + 'p "" 1 1 { "x" } 0 p "" 1 1 { "x" "y" } 0', "other actions"),
        (HEAD + 'c "" 1 "" { "x" 1/2 "y" 1/3 } 0', "sum to 1"),
        (HEAD + 't "" 1', "needs its payoffs"),
        (HEAD + 't "" 1 "" { 1,5 -1,5 }', "needs 2 payoffs, not 4"),
        (HEAD + 't "" 1 "" { 1/0 1 }', "not a number"),
        (HEAD + 't "" 1 "" { 1e999999999 1 }', "not a number"),
        (HEAD + 't "" 0 t "" 0', "follows the last node"),
        (HEAD + 't "', "never closed"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause(text, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        EfgGame(text, "bad.efg")


def test_fuzzed_files_load_whole_or_are_refused_in_one_line():
    rng, loaded = random.Random(0), 0
    spare = [*'{}",pct\\\0²', "0", "-1", "1/0", "1e400", "9" * 5000, '""', "nan", "3", ".5"]
    for trial in range(4000):
        tokens = re.findall(r'"[^"]*"|\S+', BLUFF if trial % 2 else random_efg(trial))
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(tokens))
            tokens[place : place + rng.randint(0, 2)] = rng.sample(
                spare + tokens, rng.randint(0, 2)
            )
        try:
            game = EfgGame(" ".join(tokens), "fuzz.efg")
        except rehydrate.RehydrateError as error:
            message = str(error)
            assert re.fullmatch(r"fuzz.efg, line \d+: [^\n]{10,200}", message)
            continue
        loaded += 1
        assert all(game.min_utility() <= leaf <= game.max_utility() for leaf in leaves(game))
    assert 100 < loaded < 2000


def test_a_deep_game_needs_no_recursion():
    steps = [f'p "" {1 + n % 2} {n + 1} "" {{ "stop" "go" }} 0 t "" 0' for n in range(3000)]
    game = EfgGame(HEAD + "\n".join(steps) + ' t "" 1 "" { 1 -1 }', "deep.efg")
    assert rehydrate.solve(game, method="lp").value == 0
    assert rehydrate.solve(game, seconds=1).value == 0


def test_open_spiel_algorithms_run_on_it_and_it_pickles():
    game = EfgGame(BLUFF, "bluff.efg")
    pyspiel.random_sim_test(game, num_sims=5, serialize=False, verbose=False)
    assert exploitability.exploitability(game, rehydrate.solve(game)) == pytest.approx(0)
    state = pickle.loads(pickle.dumps(game.new_initial_state().child(1)))
    assert state.information_state_string() == "1:2 low"
