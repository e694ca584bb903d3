import dataclasses
import functools
import os
import random

import numpy as np
import pytest

import rehydrate
from helpers import ROOT, all_states, labels, random_game
from rehydrate import RehydrateError
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.put import stages
from rehydrate_solvers.specialists.put.building import tree_of
from rehydrate_solvers.specialists.put.holdings import Shape
from rehydrate_solvers.specialists.put.last_trick import Stakes
from rehydrate_solvers.specialists.put.packing import unpack
from rehydrate_solvers.tables.table import StrategyTable

slow = pytest.mark.skipif(not os.environ.get("REHYDRATE_SLOW_TESTS"), reason="takes a minute")
SHIPPED = ROOT / "results" / "put.safetensors"
MATCH = "put(ranks=3,target=2)"

# From an independent program: a linear programme for each hand, and backward induction.
VALUES = {
    "ranks=3,target=2,max_hands=1": -0.0818829,
    "ranks=2,max_hands=1": -0.0257143,
    "ranks=3,target=3,max_hands=1,put_when=lead": -0.0354059,
    "ranks=4,suits=2,hand_size=2,max_hands=1": -0.0401587,
    "hand_size=1,target=2,max_hands=1": -0.0429864,
    "ranks=3,suits=3,target=3,score0=2,score1=1,max_hands=1": 0.2797619,
    "ranks=4,target=2,max_hands=1": -0.0868656,
    "ranks=3,suits=2,hand_size=1,target=3,max_hands=2": -0.0283222,
    "ranks=3,suits=2,hand_size=2,target=2,score1=1,max_hands=2": -0.3955556,
    "ranks=5,hand_size=2,target=3,max_hands=4,put_when=lead": 0.0057736,
    "ranks=3,target=2": -0.0319206,
}


@functools.cache
def solved(name):
    return rehydrate.solve(name, target=1e-4)


@pytest.mark.parametrize("parameters", VALUES)
def test_reference_values(parameters):
    table = rehydrate.solve(f"put({parameters})", target=1e-6)
    assert table.value == pytest.approx(VALUES[parameters], abs=1e-6)
    assert (table.status, table.target_met) == ("bounded", True)


def test_the_general_solver_agrees():
    parameters = "ranks=4,suits=2,hand_size=2,max_hands=1"
    general = rehydrate.solve(f"put({parameters})", method="lp")
    assert general.specialist is None
    assert general.value == pytest.approx(solved(f"put({parameters})").value, abs=2e-4)
    assert general.value == pytest.approx(VALUES[parameters], abs=1e-6)


def played_by_the_rules(table, asked="answer"):
    """The whole game's sequence form, and the table's odds and values at each of its sequences."""
    game, form, answers = table.game, walk(table.game, Budget(), 1e5), {}
    for position in all_states(game.opening):
        player = position.current_player()
        if player >= 0 and (key := position.information_state_string(player)) not in answers:
            answers[key] = getattr(table.specialist, asked)(position, player, Budget()).row
    odds, values = form.uniform(), np.zeros(form.sequences)
    rows = [answers[row.key] for row in form.rows(odds, values)]
    odds[form.row_sequences()] = [p for row in rows for p in row.probabilities]
    values[form.row_sequences()] = [value for row in rows for value in row.values]
    return form, odds, values


@pytest.mark.parametrize("iterations", [3, pytest.param(300, marks=slow)])
@pytest.mark.parametrize(
    "parameters",
    [
        "ranks=3,suits=2,target=3,score1=1,max_hands=1",
        "ranks=2,suits=4,target=2,max_hands=1,put_when=lead",
        "ranks=3,suits=3,hand_size=2,target=2,max_hands=1",
        "ranks=3,suits=2,hand_size=1,target=2,max_hands=2",
        pytest.param("ranks=4,suits=3,target=2,max_hands=1", marks=slow),
    ],
)
def test_a_best_response_over_the_python_rules_finds_what_the_table_claims(parameters, iterations):
    table = rehydrate.solve(f"put({parameters})", iterations=iterations)
    form, odds, values = played_by_the_rules(table)
    true_values, exploitability = best_response.certify(form, odds)
    assert table.values == pytest.approx(true_values, abs=1e-12)
    assert table.exploitability == pytest.approx(exploitability, abs=1e-12)
    # Each move's value, wherever play can come.
    plan = best_response.plan_of(form, odds)
    leaves = form.leaf_sequences[plan[form.leaf_sequences].prod(axis=1) > 1e-3]
    reached = np.isin(np.arange(form.sequences), leaves)
    for _ in range(8):
        reached[form.by_sequence(form.tree.parent, 0)[reached]] = True
    reached = form.by_sequence(np.logical_or.reduceat(reached, form.tree.first[:-1]), False)
    assert reached.sum() > 50
    assert values[reached] == pytest.approx(
        best_response.action_values(form, odds)[reached], abs=1e-4
    )


@pytest.mark.parametrize(
    "parameters",
    [
        "ranks=3,suits=2,target=3,score1=1,max_hands=1",
        pytest.param("ranks=4,suits=3,target=2,max_hands=1", marks=slow),
    ],
)
def test_mended_advice_is_sound_everywhere_and_still_solves_the_game(parameters):
    table = rehydrate.solve(f"put({parameters})")
    (form, stored, _), (_, odds, values) = (
        played_by_the_rules(table, asked) for asked in ("answer", "advice")
    )
    first = form.tree.first[:-1]
    assert np.abs(odds - stored).max() > 0.1
    assert max(np.maximum.reduceat(values, first) - np.add.reduceat(odds * values, first)) <= 0.02
    assert best_response.certify(form, odds).exploitability <= table.exploitability + 1e-5


def test_ignoring_the_cap_costs_no_more_than_its_bound():
    game = rehydrate.load_game("put(ranks=3,suits=2,hand_size=1,target=1,max_hands=2)")
    endless = solved("put(ranks=3,suits=2,hand_size=1,target=1)")
    table = StrategyTable(game, endless.header, endless.rows, endless.extras)
    schedule, parts = table.specialist.schedule, table.specialist.solved
    assert schedule.slack(parts) == pytest.approx(2 * (1 / 5) ** 2)  # two ties of a single card
    form, odds, _ = played_by_the_rules(table)
    values, exploitability = best_response.certify(form, odds)
    assert abs(values[0] - endless.value) <= schedule.slack(parts)
    assert exploitability <= schedule.exploitability(parts)
    assert not rehydrate.verify(table).ok  # the header's figure is for a cap of 30


def test_a_match_solved_with_and_without_its_cap_has_one_value(monkeypatch):
    name = "put(ranks=3,hand_size=2,target=2,max_hands=40)"
    endless = solved(name)
    monkeypatch.setattr(stages, "LIKELY_SHARE_OF_DRAWS", 1.5)
    capped = rehydrate.solve(name, target=1e-4)
    assert [table.specialist.schedule.capped for table in (endless, capped)] == [False, True]
    assert capped.value == pytest.approx(endless.value, abs=2e-4)
    assert rehydrate.verify(capped).ok


def test_the_cap_comes_back_if_draws_prove_common(monkeypatch):
    monkeypatch.setattr(stages, "LIKELY_SHARE_OF_DRAWS", 0)
    table = rehydrate.solve("put(ranks=3,hand_size=2,target=2,max_hands=4)")
    assert table.specialist.schedule.capped
    assert table.target_met


def test_a_table_survives_its_file_and_verifies(tmp_path):
    solved(MATCH).save(tmp_path / "put.safetensors")
    verdict = rehydrate.verify(tmp_path / "put.safetensors")
    assert (verdict.faults, verdict.unchecked) == ([], [])
    assert verdict.exploitability == solved(MATCH).exploitability <= 1e-4


def nudged(array, index, by):
    array = array.copy()
    array[index] += by
    return array


TAMPERINGS = {
    "a bound": lambda a: {"bounds": nudged(a["bounds"], (1, 2), -1e-6)},
    "a value": lambda a: {"bounds": nudged(a["bounds"], (0, 1), 1e-6)},
    "the draws": lambda a: {"draws": a["draws"] / 2},
    "the stakes": lambda a: {"stakes": nudged(a["stakes"], (-1, 2), 0.01)},
    "two strategies swapped": lambda a: {"strategy": a["strategy"][::-1]},
    "a digit of a strategy": lambda a: {"packed": np.r_[a["packed"][:-90], ~a["packed"][-90:]]},
    "a strategy cut short": lambda a: {"packed": a["packed"][:-1]},
    "a strategy that is noise": lambda a: {"packed": a["packed"][::-1]},
    "a stage left out": lambda a: {name: a[name][1:] for name in a if "packed" not in name},
}


@pytest.mark.parametrize("tampering", TAMPERINGS)
def test_verify_catches_tampered_arrays(tampering):
    table = solved(MATCH)
    arrays = table.extras | TAMPERINGS[tampering](table.extras)
    assert not rehydrate.verify(StrategyTable(table.game, table.header, table.rows, arrays)).ok


@pytest.mark.parametrize(
    "claim", [{"exploitability": 1e-9}, {"values": [0.0, 0.0]}, {"status": "exact"}], ids=str
)
def test_verify_catches_a_false_header(claim):
    table = solved(MATCH)
    header = dataclasses.replace(table.header, **claim)
    assert not rehydrate.verify(StrategyTable(table.game, header, table.rows, table.extras)).ok


def test_a_strategy_of_another_tree_is_refused():
    part = next(iter(solved(MATCH).specialist.solved.values()))
    with pytest.raises(ValueError, match="strategy"):
        unpack(tree_of(Shape(4, 4, 3, True)), Stakes(-1, 0, 1), part.packed)


@pytest.mark.parametrize("stop_at", [3, 9])
def test_an_interrupted_solve_resumes(stop_at, tmp_path):
    out, reports = tmp_path / "put.safetensors", []

    def interrupt(progress):
        reports.append(progress)
        budget.interrupted = len(reports) >= stop_at

    budget = Budget(on_progress=interrupt)
    cut = Job(Request(rehydrate.load_game(MATCH), target=1e-4), budget).run(out)
    assert (cut.header.finished, cut.status) == (False, "estimated")
    assert rehydrate.verify(out).ok
    with pytest.raises(RehydrateError, match="another target"):
        rehydrate.solve(MATCH, target=1e-5, out=out, resume=True)
    table = rehydrate.solve(MATCH, target=1e-4, out=out, resume=True)
    assert table.target_met
    assert table.header == solved(MATCH).header
    assert rehydrate.verify(out).ok


def test_a_match_of_too_many_stages_is_refused():
    with pytest.raises(RehydrateError, match="Lower its target"):
        rehydrate.solve("put(ranks=2,target=200,max_hands=200)")


@pytest.mark.parametrize(
    "name",
    [
        "put(ranks=4,target=2)",
        "put(ranks=2,suits=3,target=2,put_when=lead)",
        "put(ranks=5,suits=1,hand_size=2,target=2,max_hands=2)",
        "put(hand_size=1,target=200,max_hands=3)",
    ],
)
def test_the_bot_answers_wherever_random_play_leads(name):
    game, rng = rehydrate.load_game(name), random.Random(0)
    bots = [rehydrate.make_bot(game, player) for player in range(2)]
    for state in (state for _ in range(30) for state in random_game(game, rng)):
        if (player := state.current_player()) >= 0:
            advice = bots[player].advise(state)
            assert [move.action for move in advice] == state.legal_actions()
            assert sum(move.probability for move in advice) == pytest.approx(1)
            assert all(move.probability >= 0 and abs(move.value) <= 1 for move in advice)
            assert bots[player].advise(state.resample_from_infostate(player, rng.random)) == advice


def test_the_shipped_match_is_solved():
    table = rehydrate.load_table(SHIPPED)
    assert (table.solved, table.status, len(table.specialist.solved)) == (True, "bounded", 25)
    assert SHIPPED.stat().st_size < 6e6
    assert -0.054 < table.value < 0.020  # bounds from an independent program


def test_the_shipped_match_verifies():
    verdict = rehydrate.verify(SHIPPED)
    assert (verdict.faults, verdict.unchecked) == ([], [])


@slow
def test_one_full_hand_lies_within_independent_bounds():
    table = rehydrate.solve("put(max_hands=1)", target=1e-4)
    assert -0.04572 <= table.value <= -0.04562


def test_the_bot_plays_any_shorter_match_from_the_shipped_table():
    game = rehydrate.load_game("put(target=3,score1=2)")
    state = game.new_initial_state()
    for action in (0, 1, 2, 12, 12, 12, 0):  # 4 5 6 against three 3s, and the 4 is led
        state.apply_action(action)
    advice = rehydrate.make_bot(game, 1).advise(state)
    assert {move.status for move in advice} == {"bounded"}
    assert all(move.value > 0.99 for move in advice)


def test_advice_after_a_move_that_the_strategy_never_makes_is_an_estimate():
    table = rehydrate.solve("put(deal=3S-3H-3D-4S-5S-6S)", after="3,put,see")
    assert not any("estimate" in note for note in table.header.evidence["notes"])
    table = rehydrate.solve("put(deal=4S-4H-4D-3S-5S-6S)", after="4,put,see,3,5")
    assert any("estimate" in note for note in table.header.evidence["notes"])
    assert rehydrate.make_bot(table.game, 0).advise(table.root())[0].status == "estimated"


def test_advice_after_a_move_that_the_other_seat_never_makes_is_an_estimate():
    """Nobody puts before the first lead and then leads a 2."""
    state = rehydrate.load_game("put").new_initial_state()
    for rank in (0, 1, 11, 8, 11, 12):
        state.apply_action(rank)
    bot = rehydrate.make_bot("put", 1)
    assert bot.advise(state.child(11))[0].status == "bounded"
    for move in ("put", "see", "play 2"):
        state.apply_action(labels(state)[move])
    assert bot.advise(state)[0].status == "estimated"


def test_solve_answers_in_mid_game_from_the_movers_cards_alone():
    def asked(others):
        table = rehydrate.solve(f"put(score0=3,score1=1,deal=3S-KH-9D-{others})", after="9,Q,put")
        assert rehydrate.verify(table, quick=True).ok
        return table.stored_row(table.root(), 0), table.value

    row, value = asked("QS-4H-5H")
    assert row.labels == ["see", "throw in"]
    assert value == pytest.approx(np.dot(row.probabilities, row.values))
    assert asked("QH-3H-3D") == (row, value)
