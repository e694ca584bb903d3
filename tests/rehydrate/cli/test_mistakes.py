"""What a careless user meets: one line that names the cause, and nothing misread or lost."""

import csv
import io
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import rehydrate
from helpers import DATA, ROOT
from rehydrate import analysis, cli
from rehydrate.session.record import load_record
from rehydrate.session.session import Session
from rehydrate.web.api import Api
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_games.parts.text.files import read_text
from rehydrate_solvers.sequence_form.locks import read_locks

BLUFF, RECORD = DATA / "bluff.efg", DATA / "record-1.json"
TABLE = DATA / "format-1" / "bluff.safetensors"
GAME_CLASSES = []
NEVER_BLUFFS = '{\n  "player": 0,\n  "at": {"1:2 low": "check"}\n}\n'


@pytest.mark.parametrize(
    "saved",
    [
        NEVER_BLUFFS.encode("utf-8-sig"),
        NEVER_BLUFFS.encode("utf-16"),
        NEVER_BLUFFS.replace("\n", " \r\n\r\n").encode(),
        NEVER_BLUFFS.replace("\n", "\r").replace("check", " CHECK. ").encode(),
    ],
)
def test_how_a_lock_was_saved_changes_nothing(saved):
    Path("lock.JSON").write_bytes(saved)
    assert rehydrate.solve(BLUFF, lock="lock.JSON").value == pytest.approx(0)  # 1/3 if free


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "Süd", "Café", "Señor Niño: €5", "«\xa0café\xa0»"])
def test_a_short_text_is_read_as_it_was_written(text, encoding):
    Path("short.txt").write_text(text, encoding=encoding)
    assert read_text(Path("short.txt"), 100) == text


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (NEVER_BLUFFS.replace('"check"', "null").encode(), "names no move"),
        (NEVER_BLUFFS.replace('"check"', "true").encode(), "names no move"),
        (NEVER_BLUFFS.replace('"}', '",}').encode(), "line 3, column"),
        (NEVER_BLUFFS.replace('"at"', '"player"').encode(), "'player' twice"),
        (NEVER_BLUFFS.encode("utf-16-le"), "save the file as UTF-8"),
        (NEVER_BLUFFS.replace("low", "K♥ Q♠").encode() + b"\xa0", "line 5 that is not UTF-8"),
        (b"\xe9" + NEVER_BLUFFS.replace("low", "Süd").encode(), "line 1 that is not UTF-8"),
        (b"", "is empty"),
        (b"\r\n", "is empty"),
        (b"[" * 33 + b"]" * 33, "32 deep"),
        (b"[" * 32 + b"]" * 32, "names its player"),
    ],
)
def test_a_lock_that_could_be_misread_is_refused(saved, cause):
    Path("lock.json").write_bytes(saved)
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        read_locks("lock.json")


def test_the_level_of_a_record_may_be_in_any_case():
    Path("copy.json").write_text(RECORD.read_text().replace('"best"', '" Best "'))
    assert load_record(Path("copy.json")).level == "best"


@pytest.mark.parametrize("deal", ["2H ?? 3C", "2H \U0001f0a1 3C", "H2 \ufffd C3"])
def test_a_gap_in_a_deal_does_not_move_the_later_cards_up(deal):
    with pytest.raises(rehydrate.RehydrateError, match="is not a card"):
        parse_cards(deal)


def test_small_can_be_turned_off():
    assert rehydrate.load_game("liar(small=false)").short_name == "liar"
    assert (
        rehydrate.load_game("liar(small=True)").settings
        == rehydrate.load_game("liar(small)").settings
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", TABLE], "as --table"),
        (["play", RECORD], "as --record"),
        (["review", TABLE], "is not text"),
        (["review", BLUFF], "not a game record"),
        (["solve", BLUFF, "--lock", BLUFF], "not a lock"),
        (["solve", "~no_such_user/game.efg"], "Cannot read"),
        (["games", "--import", "~no_such_user/game.py"], "Cannot import"),
        (["verify", "x" * 300], "too long"),
        (["arena", BLUFF, "easy", "best", "--games", "9" * 400], "up to 1e100"),
        (["solve", f"liar(ranks={'9' * 4000})"], "ranks must be from"),
        (["solve", f"bartok(rules={'ban.C.H-' * 101})"], "Keep it to 100"),
        (["solve", "hanabi(players=9)"], "it crashes"),
        (["solve", "connect_four(columns=0)"], "no legal action"),
        (["solve", "leduc_poker(starting_player=5)"], "who has no seat"),
        (["solve", "mfg_garnet"], "mean-field"),
        (["play", "negotiation"], "does not list its chance outcomes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gives_one_line(run, arguments, cause):
    status, _, error = run(*arguments)
    assert (status, len(error.splitlines())) == (2, 1)
    assert cause in error


def test_a_table_is_not_written_over_its_game(run):
    shutil.copy(BLUFF, "game.efg")
    assert "is not a table" in run("solve", "game.efg", "--out", "game.efg")[2]
    assert Path("game.efg").read_bytes() == BLUFF.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("self.pass_turn()", "{}['x']", r"Ends.play failed at broken.py, line \d+. KeyError: 'x'"),
        ("def label", "def lable", "Ends lacks `label`"),
        ("[0, 1][: len(self.row)]", "None", "gave `legal_actions` something"),
        ("[0, 1][: len(self.row)]", "[]", "no legal action"),
        ("sole_winner(winner), ", "(1.0,), ", "not a number for each player"),
        ("def moves(self):", "def moves(self)", "SyntaxError"),
    ],
)
def test_a_broken_game_is_told_where(run, monkeypatch, old, new, cause):
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    Path("broken.py").write_text(source.replace(old, new))
    # A real registration cannot be undone. Like OpenSpiel, this keeps the class for ever.
    monkeypatch.setattr("pyspiel.register_game", lambda kind, game: GAME_CLASSES.append(game))
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setitem(REGISTRY, "ends", None)
    try:
        status, _, error = run("solve", "ends", "--import", "broken.py")
    finally:
        sys.modules.pop("broken", None)
    assert (status, len(error.splitlines())) == (2, 1)
    assert re.search(cause, error)


def test_a_fault_of_our_own_keeps_its_traceback(run, monkeypatch):
    monkeypatch.setattr("rehydrate.catalog.rules_page", lambda game: {}["ours"])
    with pytest.raises(KeyError, match="ours"):
        run("rules", "liar")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda table: rehydrate.solve(BLUFF, out=3), "out must be text or a path, not 3"),
        (lambda table: rehydrate.solve("tic_tac_toe", after=4), "after must be text or a list"),
        (lambda table: rehydrate.solve(BLUFF, target=10**400), "target must be a number"),
        (lambda table: rehydrate.load_table(None), "path must be"),
        (lambda table: rehydrate.verify(table.game), "must be text or a path"),
        (lambda table: rehydrate.export(table, None), "out must be"),
        (lambda table: rehydrate.arena(BLUFF, 2), "bots must be a list"),
        (lambda table: rehydrate.make_bot(BLUFF, level=["best"]), "level must be text"),
        (lambda table: rehydrate.make_bot(BLUFF).step(table.game), "state must be a state"),
        (lambda table: table.action_probabilities("1:1 high"), "state must be a state"),
        (lambda table: rehydrate.solve(BLUFF, seed=np.int64(1), progress=0, out=3), "out must be"),
        (lambda table: analysis.mean_of([1, None]), "samples must be a list in which each is a"),
        (lambda table: analysis.best_line("t.safetensors"), "table must be a StrategyTable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_argument_of_the_wrong_type_is_named(call, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        call(rehydrate.load_table(TABLE))


def test_play_with_no_input_in_a_locale_with_no_suits(monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "argv", ["rehydrate", "play", json.loads(RECORD.read_text())["game"]])
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(sys, "stdout", screen)
    with pytest.raises(SystemExit) as stop:
        cli.main()
    sys.stdin.close()
    assert not stop.value.code
    assert b"| 3H | 2C | 4C |" in screen.buffer.getvalue()


def test_a_users_text_stays_text_in_a_spreadsheet_a_terminal_and_a_page(run):
    label = "=1+1 [/b]\x1b[2J<img src=x>"
    Path("odd.efg").write_text(
        f'EFG 2 R "{label}" {{ "" "" }} c "" 1 {{ "" 1/2 "" 1/2 }} 0 '
        + f'p "" 1 1 "{label}" {{ "{label}" " -2" }} 0 t "" 1 {{ 1 -1 }} t "" 0 ' * 2
    )
    screens = [
        run("solve", "odd.efg", "--out", "t"),
        run("export", "t", "--out", "rows.csv"),
        run("play", "odd.efg", "--record", "r.json", typed=f"hint\n\x1b[2J\n{label}\n"),
        run("review", "r.json"),
    ]
    with open("rows.csv", encoding="utf-8", newline="") as file:
        assert [row["label"] for row in csv.DictReader(file)] == [f"'{label}", "' -2"]
    assert not any(status or "\x1b" in out + error for status, out, error in screens)
    assert all("[/b]?[2J" in out for _, out, _ in screens[2:])
    board = Api(None).seat(Session(rehydrate.load_game("odd.efg"), 0, "random", 0)).scene()["felt"]
    assert "&lt;img" in board
    assert "<img" not in board
