import itertools
import pickle
import random
import re
from pathlib import Path

import pyspiel
import pytest

import rehydrate
from helpers import DATA
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.support.spiel import state_after

PAYOFFS = 'NFG 1 R "Three by two" { "Row" "Column" } { 3 2 }\n\n1 1 0 2 0 2 1 1 0 3 2 0\n'
OUTCOMES = """NFG 1 R "Three by two" { "Row" "Column" }
{ { "top" "middle" "low" } { "left" "right" } }
"A comment"
{ { "" 1, 1 } { "a \\"name\\"" 0, 2 } { "" 0, 3 } { "" 4/2, 0.0 } }
1 2 2 1 3 4
"""


def returns(game):
    sizes, state = [], game.new_initial_state()
    while not state.is_terminal():
        sizes.append(state.legal_actions())
        state.apply_action(0)
    profiles = itertools.product(*sizes)
    return [state_after(game, profile).returns() for profile in profiles]


@pytest.mark.parametrize("text", [PAYOFFS, OUTCOMES, "\ufeff" + OUTCOMES.replace("\n", "\r\n")])
def test_both_forms_give_the_payoffs_that_open_spiel_reads(text):
    Path("Game.NFG").write_bytes(text.encode())
    theirs = pyspiel.load_nfg_game(PAYOFFS)
    expected = [
        [theirs.player_utility(player, *profile) for player in (0, 1)]
        for profile in itertools.product(range(3), range(2))
    ]
    assert returns(rehydrate.load_game("Game.NFG")) == expected


def test_the_first_of_three_players_changes_fastest_and_nobody_sees_a_move():
    listed = " ".join(f"{number} 0 0" for number in range(12))
    game = EfgGame(f'NFG 1 R "" {{ "a" "b" "c" }} {{ 2 3 2 }} {listed}', "three.nfg")
    assert [each[0] for each in returns(game)] == [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]
    assert len(rehydrate.sequence_form(game).keys) == 3


def test_its_table_opens_with_no_file():
    rehydrate.solve(EfgGame(OUTCOMES, "gone.nfg"), out="table")
    table = rehydrate.load_table("table")
    assert (table.status, table.rows[0].labels) == ("exact", ["top", "middle", "low"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("NFG 1", "EFG 2", "begins with NFG 1 R"),
        ("{ 3 2 }", "{ 3 }", "2 players need"),
        ("{ 3 2 }", "{ 3 0 }", "needs a strategy"),
        ("{ 3 2 }", "{ 999999999999999999 999999999999999999 }", "at most 500,000 payoffs"),
        ("3 2 0\n", "3 2\n", "line 3: the file ends where a number"),
        ("3 2 0\n", "3 2 0 5\n", "follows the last of 6 profiles"),
        ("1 3 4\n", "1 3 5\n", "line 5: there is no outcome 5"),
        ("0, 3", "0", "needs 2 payoffs, not 1"),
    ],
)
def test_a_mistake_is_named(old, new, cause):
    text = PAYOFFS if old in PAYOFFS and "1 3 4" not in old else OUTCOMES
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        EfgGame(text.replace(old, new), "bad.nfg")


def test_any_damage_gives_a_game_or_one_clear_error():
    rng, loaded, messages = random.Random(0), 0, []
    odd = [
        "{",
        "}",
        '"',
        "0",
        "-1",
        "1e99",
        "1/0",
        "nan",
        "9" * 30,
        "\x00",
        "é",
        "",
        "{ }",
        "1e-400",
    ]
    for _ in range(4000):
        words = re.split(r"(\s+)", rng.choice([PAYOFFS, OUTCOMES]))
        for _ in range(rng.randint(1, 3)):
            words[rng.randrange(len(words))] = rng.choice(rng.choice([odd, words]))
        try:
            game = EfgGame("".join(words), "fuzzed.nfg")
        except rehydrate.RehydrateError as error:
            messages.append(str(error))
        else:
            loaded += bool(returns(game))
    assert loaded > 100
    assert all(message.startswith("fuzzed.nfg, line") for message in messages)


@pytest.mark.parametrize("name", ["bluff.efg", "game.nfg"])
def test_open_spiel_reads_back_what_it_serialised(name):
    game = EfgGame(OUTCOMES if "nfg" in name else (DATA / name).read_text(), name)
    state = game.new_initial_state().child(1)
    again, same = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    assert (again.text, same.history(), str(same)) == (game.text, [1], str(state))
    assert pickle.loads(pickle.dumps(state)).history() == [1]


@pytest.mark.parametrize("name", ["dark_hex(board_size=2)", "put(small)"])
def test_exported_labels_are_as_gambit_requires(name):
    rehydrate.export(name, "game.efg")
    for label in re.findall(r'"((?:[^"\\]|\\.)*)"', Path("game.efg").read_text("ascii")):
        assert label == " ".join(label.split())
