"""After any slips, the advice in a solved game is sound, and claims only what is proved."""

import os
import random
import re

import numpy as np
import pytest

import rehydrate
from certifying import certified, with_changes
from helpers import ROOT, after_moves, all_states, chance_action, movers, slow
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.bots import row_advice

SLOW = bool(os.environ.get("REHYDRATE_SLOW_TESTS"))
WITHIN = 0.02
# For each game that the README calls solved: a quick setting, and then a larger one.
SOLVED = {
    "abstrac": ("abstrac", "abstrac"),
    "aces_and_faces": ("aces_and_faces", "aces_and_faces"),
    "gops": ("gops(cards=6)", "gops(cards=9)"),
    "last_man_standing": ("last_man_standing(small)", "last_man_standing(small)"),
    "liar": ("liar", "liar"),
    "obstacle_race": ("obstacle_race(hand_size=8)", "obstacle_race"),
    "ohio": ("ohio", "ohio"),
    "put": ("put(target=2)", "put"),
    "runger": ("runger", "runger(rounds=3,aces=any)"),
    "so_long_sucker": ("so_long_sucker(players=2)", "so_long_sucker(players=2)"),
    "uptake": ("uptake(rows=4,cols=4)", "uptake(rows=4,cols=5)"),
}
GENERAL = ["kuhn_poker", "leduc_poker", "runger(small)", "top_card(small)"]
GENERAL_SLOW = [f"{name}(small)" for name in ("bartok", "dracula", "gin_rummy", "speed")]


def advice_after_slips(name, decisions):
    """Games in which nobody slips often, one side does, and both do."""
    game, rng, given = rehydrate.load_game(name), random.Random(0), []
    adviser = rehydrate.make_bot(game).adviser
    while len(given) < decisions:
        state, slips = game.new_initial_state(), [rng.choice([0.1, 0.5, 1]) for _ in range(2)]
        while not state.is_terminal():
            actions = []
            for player in movers(state):
                given.append(advice := adviser.advise(state, player, with_values=True))
                odds = None if rng.random() < slips[player] else [m.probability for m in advice]
                actions.append(rng.choices(advice, odds)[0].action)
            state = after_moves(state, actions or [chance_action(state, rng)])
    return given


def loss(advice):
    valued = [move for move in advice if move.value is not None]
    assert sum(move.probability for move in valued) == pytest.approx(1)
    return max(move.value for move in valued) - sum(m.probability * m.value for m in valued)


@pytest.mark.parametrize(
    "name",
    [
        *(settings[SLOW] for settings in SOLVED.values()),
        *GENERAL,
        *(pytest.param(name, marks=slow) for name in GENERAL_SLOW),
    ],
)
def test_the_mix_is_as_good_as_the_best_valued_move(name):
    hides_cards = getattr(rehydrate.load_game(name), "hidden_cards", True)
    given = advice_after_slips(name, (300 if hides_cards else 20) * (10 if SLOW else 1))
    assert max(map(loss, given)) <= WITHIN
    assert any(advice[0].status != "estimated" for advice in given)


def test_no_solved_game_is_left_out():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"\(docs/games/(\w+)\.md\) (.*)", readme)
    solved = {name for name, cells in rows if "solved" in cells.lower()}
    assert len(rows) == 28
    assert solved - {"poker_menteur"} <= SOLVED.keys()


def unmarked(table):
    extras = {name: array for name, array in table.extras.items() if name != "reached"}
    return rehydrate.StrategyTable(table.game, table.header, table.rows, extras)


@pytest.mark.parametrize("stored", [lambda table: table, unmarked], ids=["marked", "unmarked"])
def test_a_proof_covers_only_the_positions_that_its_play_reaches(stored):
    """Going in is a blunder, so neither the answer to it nor the move after that is ever played."""
    text = """EFG 2 R "" { "" "" } p "" 1 1 { "out" "in" } 0 t "" 1 { 5 -5 }
        p "" 2 1 { "x" "y" } 0
        p "" 1 2 { "bad" "good" } 0 t "" 2 { -9 9 } t "" 3 { 1 -1 }
        p "" 1 2 0 t "" 2 t "" 4 { 2 -2 }"""
    table = stored(rehydrate.solve(EfgGame(text, "blunder.efg")))
    adviser, root = rehydrate.make_bot(table.game, table=table).adviser, table.root()
    states = [root, root.child(1), root.child(1).child(0)]
    given = [adviser.advise(state, state.current_player(), True) for state in states]
    assert [advice[0].status for advice in given] == ["exact", "estimated", "estimated"]
    assert [[move.probability for move in advice] for advice in given] == [[1, 0], [1, 0], [0, 1]]
    assert rehydrate.verify(table).ok


def test_verify_catches_a_false_mark():
    table = rehydrate.solve("kuhn_poker")
    assert not table.extras["reached"].all()
    assert not rehydrate.verify(with_changes(table, reached=np.ones(12, np.uint8))).ok


@pytest.fixture(scope="module")
def leduc():
    return rehydrate.solve("leduc_poker")


def test_sound_advice_is_no_easier_to_exploit_than_its_table(leduc):
    adviser, given = rehydrate.make_bot(leduc.game, table=leduc).adviser, []

    def advised(state):
        given.append(adviser.advise(state, state.current_player(), True))
        return {move.action: move.probability for move in given[-1]}

    def greedy(state):
        row = leduc.stored_row(state, state.current_player())
        if max(row.values) - np.dot(row.probabilities, row.values) <= WITHIN:
            return leduc.action_probabilities(state)
        return {action: action == row.actions[np.argmax(row.values)] for action in row.actions}

    assert certified(leduc.game, advised).exploitability <= leduc.exploitability + 1e-7
    assert max(map(loss, given)) <= WITHIN
    assert certified(leduc.game, greedy).exploitability > 0.1  # the easy way is no way


def test_a_table_too_large_to_mend_is_played_as_it_is_and_says_where_it_fails(leduc, monkeypatch):
    monkeypatch.setattr(row_advice, "MOST_TO_WALK", 100)
    adviser, unsound = rehydrate.make_bot(leduc.game, table=leduc).adviser, 0
    for state in all_states(leduc.root().child(0).child(2)):
        if (player := state.current_player()) >= 0:
            advice = adviser.advise(state, player, True)
            assert {m.action: m.probability for m in advice} == leduc.action_probabilities(state)
            assert loss(advice) <= WITHIN or advice[0].status == "estimated"
            unsound += loss(advice) > WITHIN
    assert unsound
