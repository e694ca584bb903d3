"""From a person's records to their habits, a model, and a bot that beats them."""

import dataclasses
import json
import random
import shutil
import sys
import types
from pathlib import Path

import pytest
from open_spiel.python.algorithms import expected_game_score

import rehydrate
from helpers import DATA
from rehydrate.session.session import Session
from rehydrate_solvers.support import spiel

GAME = rehydrate.load_game("kuhn_poker")


class Caller(rehydrate.StrategyTable):
    """Plays the solution, but calls every bet."""

    def action_probabilities(self, state, player_id=None):
        return (
            {0: 0.0, 1: 1.0}
            if state.history()[2:][-1:] == [1]
            else super().action_probabilities(state)
        )


@pytest.fixture(scope="module")
def solution():
    return rehydrate.make_bot(GAME).adviser.table


@pytest.fixture(scope="module")
def caller(solution):
    return Caller(GAME, solution.header, solution.rows)


def write_records(person, solution, games, folder="games"):
    Path(folder).mkdir()
    for number in range(games):
        seat, rng = number % 2, random.Random(number)
        session = Session(GAME, {seat: "Zoë"}, "best", number, solution)
        while not session.state.is_terminal():
            odds = person.action_probabilities(session.state) if session.is_persons_turn else {}
            session.advance(spiel.draw(odds.items(), rng) if odds else None)
        Path(folder, f"{number}.json").write_text(session.record().text())
    return folder


def test_a_response_to_the_model_wins_most_of_what_the_true_habit_gives(
    caller, solution, monkeypatch
):
    model = rehydrate.model(write_records(caller, solution, 200), out="zoe.safetensors")
    assert model.header.evidence["foresight"]["model"] > model.header.evidence["foresight"]["ours"]
    assert rehydrate.verify("zoe.safetensors").ok
    response = rehydrate.load_table(
        rehydrate.exploit(GAME, "zoe.safetensors", out="r.safetensors").out
    )
    seats, root = ([response, caller], [caller, response]), GAME.new_initial_state()
    won = sum(expected_game_score.policy_value(root, seats[p])[p] for p in (0, 1)) / 2
    monkeypatch.setitem(sys.modules, "mine", types.ModuleType("mine"))
    sys.modules["mine"].caller = lambda *_: caller
    assert won > 0.7 * rehydrate.exploit(GAME, "mine:caller").exploitability > 0.05


@pytest.mark.parametrize(("is_caller", "games"), [(False, 100), (True, 2)])
def test_with_no_habit_or_few_games_it_stays_near_our_strategy(caller, solution, is_caller, games):
    folder = write_records(caller if is_caller else solution, solution, games)
    assert rehydrate.model(folder, out="m.safetensors").header.evidence["traits"] == []
    assert rehydrate.exploit(GAME, "m.safetensors").exploitability < 0.06


def test_a_review_of_many_names_the_habit_and_counts_a_copy_once(run, caller, solution):
    folder = write_records(caller, solution, 40)
    shutil.copy(Path(folder, "1.json"), Path(folder, "copy of 1.json"))
    report = json.loads(run("review", folder, "--json", "--name", " ZOË")[1])
    costs = [move["cost"] for game in report["records"].values() for move in game["moves"]]
    assert len(report["records"]) == 40
    assert report["habits"][0]["words"] == '"Bet" in place of "Pass"'
    assert sum(habit["cost"] for habit in report["habits"]) == pytest.approx(sum(costs))
    assert '"Bet" in place of "Pass"' in run("review", folder)[1]
    assert "40 games of kuhn_poker" in run("model", folder, "--out", "m.safetensors")[1]


def test_a_model_of_one_of_our_games_is_of_every_deal_and_can_be_exported():
    model = rehydrate.model(DATA / "record-1.json", out="m.safetensors")
    assert not model.game.settings.deal
    rehydrate.export("m.safetensors", "m.csv")
    assert len(Path("m.csv").read_text().splitlines()) > 10


def test_a_stored_model_plays_as_it_did():
    model = rehydrate.load_table(DATA / "format-1" / "model.safetensors")  # never write it again
    odds = model.action_probabilities(spiel.state_after(GAME, [1, 0]))
    assert odds[1] == pytest.approx(0.965, abs=0.02)


def test_records_that_do_not_fit_are_named(solution):
    folder = write_records(solution, solution, 1)
    shared = Session(GAME, {0: "Ann", 1: "Ben"}, "best", 0, solution).record()
    shared.save(Path("shared.json"))
    dataclasses.replace(shared, people={0: "Ann"}).save(Path("unplayed.json"))
    Path("empty").mkdir()
    for records, options, cause in [
        ([folder, DATA / "record-1.json"], {}, "A model is of one game"),
        (["shared.json"], {}, "Several people"),
        ([folder], {"name": "Ann"}, "They name 'Zoë'"),
        ([folder], {"seat": 2}, "no seat"),
        ([folder], {"seat": 0, "name": "Zoë"}, "not both"),
        (["unplayed.json"], {}, "no free choice"),
        (["empty"], {}, "no .json file"),
        ([folder], {"out": f"{folder}/0.json"}, "is not a table"),
    ]:
        with pytest.raises(rehydrate.RehydrateError, match=cause):
            rehydrate.model(records, **options)
