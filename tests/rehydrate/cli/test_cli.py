import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA, ROOT
from rehydrate_games.parts.spiel.game import REGISTRY

EIGHT = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"
LIAR = "liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)"


def in_new_process(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )


@pytest.mark.parametrize("command", [["games"], ["rules", "liar"], ["play", "liar", "--help"]])
def test_quick_commands_do_not_import_numba(command):
    imports = in_new_process("-X", "importtime", "-m", "rehydrate", *command).stderr
    assert "pyspiel" in imports
    assert "numba" not in imports


@pytest.mark.parametrize("game", [EIGHT, "leduc_poker"])
def test_a_second_solve_compiles_nothing(game):
    script = f"""
import numba.core.event, rehydrate
with numba.core.event.install_recorder("numba:compile") as compiles:
    rehydrate.solve("{game}")
print(len(compiles.buffer))"""
    first, second = (in_new_process("-c", script, NUMBA_CACHE_DIR="numba").stdout for _ in range(2))
    assert int(first) > 0
    assert int(second) == 0


@pytest.mark.parametrize("name", sorted(REGISTRY))
def test_each_game_is_listed_and_its_page_is_whole(run, name):
    about = REGISTRY[name].rules.about
    assert name in [game["name"] for game in json.loads(run("games", "--json")[1])["games"]]
    assert about.designer in run("rules", name)[1]
    page = (ROOT / "docs" / "games" / f"{name}.md").read_text(encoding="utf-8")
    assert all(f"`{parameter}`" in page for parameter in about.settings.defaults())


def test_solve_shows_the_grid_the_line_and_each_first_move(run):
    status, out, _ = run("solve", "uptake(rows=3,cols=3)", "--deal", "3h 2c 4♣, 5h 2h, 5c 4h 3c")
    assert status == 0
    assert "│ 5♥ │  · │ 2♥ │" in out
    assert "Best line: 2♥ takes 4♣," in out
    assert re.findall(r"takes \S+ +([+-]\d)", out) == ["+4", "-2", "-2", "-2", "-5"]
    assert re.search(r"Value +\+4 for player 0", out)


def test_a_long_solve_tells_the_line_first_and_may_stop_there(run):
    whole, line = (
        run("solve", "uptake(rows=4,cols=4)", *more)[1] for more in ([], ["--line-only"])
    )
    told, _, later = whole.partition("Value to player 0")
    assert re.search(r"Proved: .*\nBest move: (.*)\nBest line: \1,", told)
    assert "takes" in later
    assert "Best line" not in later
    assert told.startswith(line.partition("\nValue ")[0].rstrip())
    assert "Value to player" not in line
    assert "-line.safetensors" in line


def test_solve_as_json_then_verify(run):
    report = json.loads(
        run("solve", "leduc_poker", "--target", "1e-2", "--out", "a/t.safetensors", "--json")[1]
    )
    assert (report["game"], report["status"]) == ("leduc_poker()", "bounded")
    assert set(report["seconds"]) == {"build", "solve"}
    status, out, _ = run("verify", "a", "--json")
    assert status == 0
    assert json.loads(out)["tables"][0]["exploitability"] == report["exploitability"]


def test_verify_exits_with_1_on_a_false_claim(run):
    table = rehydrate.solve(EIGHT)
    table.header.values[0] = 5
    table.save("t")
    status, out, _ = run("verify", "t")
    assert status == 1
    assert "is 4, but the table says 5" in out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["solve", "uptake(rows=3,cols=3)", "--seed", "4"], "seed 4 drew one"),
        (["solve", "liar(small,deal=QS KS QH KH QD KD)"], "taken to know"),
        (["solve", "kuhn_poker(players=3)", "--iterations", "2"], "not an equilibrium"),
        (["solve", "leduc_poker", "--seconds", "1e-9"], "--resume"),
    ],
)
def test_solve_says_what_it_did(run, arguments, said):
    assert said in " ".join(run(*arguments)[1].split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "uptkae"], "Did you mean uptake?"),
        (["rules", "lair"], "Did you mean liar?"),
        (["solve", "uptake(row=3)"], "Did you mean rows?"),
        (["solve", "uptake(rows=9)"], "from 2 to 5"),
        (["solve", "uptake(rows=two)"], "whole number"),
        (["solve", "uptake(rows=2,rows=3)"], "twice"),
        (["solve", "uptake(rows=2"], "brackets"),
        (["solve", "uptake(stuck=ned)"], "pass, end"),
        (["solve", "liar(hand_size=5)"], "at most 4"),
        (["solve", "uptake(small,deal=2H-2H)"], "2H more than once"),
        (["solve", "uptake", "--deal", "AS"], "no such card"),
        (["solve", "uptake", "--deal", "2h 1c"], "'1C' is not a card"),
        (["solve", "kuhn_poker(players=99)"], "OpenSpiel cannot load"),
        (["solve", "kuhn_poker(player=3)"], "Did you mean players?"),
        (["solve", "missing.efg"], "Cannot read"),
        (["solve", "kuhn_poker", "--target", "-1"], "above 0"),
        (["solve", "kuhn_poker", "--seconds", "nan"], "above 0"),
        (["solve", "kuhn_poker", "--iterations", "x"], "--iterations"),
        (["solve", "kuhn_poker", "--out", "junk/table"], "Cannot write"),
        (["solve", "kuhn_poker", "--out", "."], "Cannot write"),
        (["solve", "kuhn_poker", "--import", "no_such_module"], "Cannot import"),
        (["solve", EIGHT, "--after", "2h 2c"], "Move 1"),
        (["solve"], "Missing argument"),
        (["slove"], "No such command"),
        (["verify", "missing"], "does not exist"),
        (["verify", "junk"], "not a strategy table"),
        (["play", "uptake", "--table", "junk"], "not a strategy table"),
        (["play", "liar", "--table", DATA / "format-1/uptake.safetensors"], "is for uptake"),
        (["play", "liar", "--seat", "2"], "no seat 2"),
        (["play", "liar", "--level", "hrad"], "Did you mean hard?"),
        (["export", "kuhn_poker", "--out", "x.csv"], "Solve the game"),
        (["export", "kuhn_poker", "--out", "x.xls"], "file ending"),
        (["export", "chess", "--out", "x.efg"], "too many"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(run, arguments, cause):
    Path("junk").write_text("not a table")
    status, _, error = run(*arguments)
    assert status == 2
    assert len(error.splitlines()) == 1
    assert cause in error


def test_a_game_with_slips_a_hint_and_an_undo(run):
    run("solve", EIGHT, "--out", "t")
    typed = "undo\n2h 2c\nhnit\n\nrules\n3h 5c\nundo\nhint\n2♥x4♣\n" + "1\n" * 5
    status, out, _ = run("play", "uptake", "--table", "t", typed=typed)
    assert status == 0
    expected = ["no move to take back", "not a legal move", "Did you mean hint", "Sniderman"]
    expected += ["You: 3♥ takes 5♣", "Took back", "(exact)", "You: 2♥ takes 4♣", "scores"]
    assert re.search(".*".join(map(re.escape, expected)), out, re.DOTALL)


@pytest.mark.parametrize("typed", ["", "QUIT\n"])
def test_leaving(run, typed):
    status, out, error = run("play", EIGHT, "--seat", "1", typed=typed)
    assert (status, error) == (0, "")
    assert "Bot: 2♥ takes 4♣" in out
    assert out.endswith("Left the game.\n")


def test_play_and_solve_draw_the_same_deal_from_a_seed(run):
    name = "uptake(rows=3,cols=3)"
    solved, playing = (run(command, name, "--seed", "7")[1] for command in ("solve", "play"))
    assert solved.splitlines()[0] == playing.splitlines()[0]


def test_a_hidden_deal_is_dealt_but_kept_from_the_bot_and_the_screen(run):
    _, out, _ = run("play", LIAR, "--level", "random", typed="guess qh\n")
    before_the_end = out.partition("You: guess")[0]
    assert out.splitlines()[0] == "liar"
    assert re.search(r"Hand: you +J♠ +Q♠ +K♥ +J♦", before_the_end)
    assert re.search(r"Hand: bot +(\?\? +){4}", before_the_end)
    assert "You win: +1." in out


def test_a_table_that_knows_the_deal_cannot_be_played_against(run):
    run("solve", "liar(small,deal=QS KS QH KH QD KD)", "--out", "t")
    assert "would know your cards" in run("play", "--table", "t")[2]


@pytest.mark.parametrize("game", ["kuhn_poker", "goofspiel(num_cards=3)", DATA / "bluff.efg"])
def test_other_games_can_be_played(run, game):
    _, out, _ = run("play", game, "--seed", "1", typed="hint\n1\n2\n3\n" * 3)
    assert re.search(r"(You win|You lose|Level): ", out)


def test_markup_in_a_label_stays_text(run):
    Path("odd.efg").write_text(
        'EFG 2 R "" { "" } p "" 1 1 { "[/bold]\x1b[2J" "b" } 0 t "" 1 { 1 } t "" 0'
    )
    assert "[/bold]?[2J" in run("solve", "odd.efg")[1]


def test_the_game_in_the_manual_can_be_imported_and_solved():
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    Path("ends.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    arguments = ["solve", "ends(deal=2S-5S-4S-3S)", "--import", "ends.py", "--json"]
    assert json.loads(in_new_process("-m", "rehydrate", *arguments).stdout)["value"] == 1
