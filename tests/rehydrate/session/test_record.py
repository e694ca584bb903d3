import json
import random
import re
import shutil
from pathlib import Path

import pytest

import rehydrate
from helpers import DATA, naive_value
from rehydrate import RehydrateError
from rehydrate.session.record import load_record, parse_record
from rehydrate.session.session import Session
from rehydrate_solvers.support import spiel

STORED = DATA / "record-1.json"
LIAR = "liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)"


def play_on(session, steps, rng):
    for _ in range(steps):
        session.deal()
        if movers := spiel.movers(session.state):
            session.apply({p: rng.choice(spiel.actions_of(session.state, p)) for p in movers})


@pytest.mark.parametrize("name", [*rehydrate.game_names(), LIAR, "leduc_poker", DATA / "bluff.efg"])
def test_a_resumed_game_goes_on_with_the_same_cards(name):
    first = Session(rehydrate.load_game(name), 1, "random", seed=5)
    play_on(first, 3, random.Random(0))
    second = Session.resumed(parse_record(first.record().text(), "the record"))
    for session in (first, second):
        play_on(session, 12, random.Random(1))
    assert second.state.history() == first.state.history() != []
    assert second.record().text() == first.record().text()


def test_leaving_and_resuming_in_the_terminal(run):
    _, out, _ = run("play", LIAR, "--level", "random", "--record", "a b.json", typed="quit\n")
    assert "rehydrate play --record 'a b.json' --resume" in out
    assert load_record(Path("a b.json")).returns == ()
    _, out, _ = run("play", "--record", "a b.json", "--resume", typed="guess qh\n")
    assert "You win: +1." in out
    assert "rehydrate review 'a b.json'" in out
    assert load_record(Path("a b.json")).returns == (1, -1)


def test_undo_reaches_back_past_a_resume(run):
    shutil.copy(STORED, "game.json")
    session = Session.resumed(load_record(Path("game.json")))
    while session.turns:
        session.undo()
    assert (session.state.history(), session.record().moves) == ([], ())


def test_the_stored_record_is_written_as_it_was_read():
    assert Session.resumed(load_record(STORED)).record().text() == STORED.read_text()


def test_a_review_gives_what_plain_minimax_says_each_move_cost(run):
    record = json.loads(STORED.read_text())
    state, costs = rehydrate.load_game(record["game"]).new_initial_state(), []
    for move in record["moves"]:
        child = state.child(move["action"])
        if move["player"] == 0 and len(state.legal_actions()) > 1:
            costs.append(naive_value(state) - naive_value(child))
        state = child
    report = json.loads(run("review", STORED, "--json")[1])
    assert [move["cost"] for move in report["moves"]] == costs
    assert {move["status"] for move in report["moves"]} == {"exact"}
    assert re.search(r"3♥ takes 5♣ +-2 +6 blunder +2♥ takes 4♣ +exact", run("review", STORED)[1])


def test_a_review_knows_only_what_the_player_saw(run):
    """The guess was right by luck: one card in five, which is worth 0.2 - 0.8."""
    run("play", LIAR, "--record", "lucky.json", typed="guess qh\n")
    report = json.loads(run("review", "lucky.json", "--json")[1])
    assert report["returns"] == [1, -1]
    assert report["moves"][0]["value"] == pytest.approx(-0.6)
    assert report["moves"][0]["cost"] > 0.4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_that_windows_saved(encoding):
    Path("copy.json").write_text(STORED.read_text(), encoding=encoding, newline="\r\n")
    assert load_record(Path("copy.json")).moves == load_record(STORED).moves


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"rehydrate record"', '"other"', "not a game record"),
        ('"fingerprint": "', '"fingerprint": "0', "other rules"),
        ('"seed": 1', '"seed": "1"', '"seed" is'),
        ('"seed": 1', '"seed": -1', "seed"),
        ('"seat": 0', '"seat": 2', "no seat 2"),
        ('{"seat": 0, "name": ""}', "", "Every seat"),
        ('"best"', '"bets"', "Did you mean best"),
        ('"uptake(', '"uptaek(', "Did you mean uptake"),
        ("3H takes 5C", "2H takes 4C", "Move 1"),
        ('"player": 1', '"player": 0', "Move 2"),
        ('"action": ', '"action": 99999999999999999999', "Move 1"),
        ("\n  ]", ', {"player": 0, "action": 0, "label": ""}]', "does not fit"),
        ("\n  ]", ", 7]", '"player" is missing'),
        ("\n  ]", "", "breaks at line"),
        ("{", "[" * 100_000, "not a game record"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_record_is_refused(old, new, cause):
    text = STORED.read_text().replace(old, new, 1)
    with pytest.raises(RehydrateError, match=cause):
        Session.resumed(parse_record(text, "the record"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "liar", "--record", "old.json"], "Add --resume"),
        (["play", "liar", "--record", "old.json", "--resume"], "is of uptake"),
        (["play", "--record", "old.json", "--resume", "--seed", "2"], "Leave those out"),
        (["play", "--record", "none.json", "--resume"], "Cannot read"),
        (["play", "liar", "--resume"], "Add --record"),
        (["play", "liar", "--record", "old.json/x"], "Cannot write"),
        (["review", "none.json"], "Cannot read"),
        (["review", DATA / "format-1/uptake.safetensors"], "is not text"),
        (["review", "old.json", "--table", DATA / "format-1/liar.safetensors"], "is for liar"),
        (["serve", "--records", "old.json"], "Cannot write"),
        (["serve", "--records", "games", "--think-seconds", "11"], "at most 10"),
    ],
)
def test_a_mistake_gives_one_line_and_loses_nothing(run, arguments, cause):
    shutil.copy(STORED, "old.json")
    status, _, error = run(*arguments)
    assert (status, len(error.splitlines())) == (2, 1)
    assert cause in error
    assert Path("old.json").read_text() == STORED.read_text()
