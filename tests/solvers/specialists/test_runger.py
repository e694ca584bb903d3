import collections
import dataclasses
import itertools
import math
import random

import numpy as np
import pytest

import rehydrate
from certifying import with_changes
from helpers import all_states, random_game
from rehydrate.catalog import SOLVED, solved_status
from rehydrate_games import runger
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.specialists.runger import ladders
from rehydrate_solvers.specialists.runger.rival import final_misses
from rehydrate_solvers.tables.cache import known_table

TINY = "runger(rungs=2,hand_size=2,rank_set=A9K,suits=2)"


def solved(name):
    return rehydrate.solve(name, method="specialist")


@pytest.mark.parametrize(
    "name",
    [
        TINY,
        "runger(rungs=2,hand_size=3,rank_set=A89TJK,suits=1,fold=false)",
        "runger(rungs=2,hand_size=2,rank_set=A9T,suits=2,aces=any)",
        "runger(rungs=1,hand_size=1,rank_set=A9,suits=1,rounds=3)",
    ],
)
def test_the_general_solver_finds_no_gain_and_the_same_values(name):
    table, answers = solved(name), {}
    for position in all_states(table.game.opening):
        player = position.current_player()
        if player >= 0 and (key := position.information_state_string(player)) not in answers:
            answers[key] = table.specialist.answer(position, player, Budget())
    form = walk(table.game, Budget(), 1e5)
    strategy, values = form.uniform(), np.zeros(form.sequences)
    given = [answers[form.keys[infoset]] for infoset in range(form.sets)]
    strategy[2:] = [p for answer in given for p in answer.row.probabilities]
    values[2:] = [value for answer in given for value in answer.row.values]
    true_values, exploitability = best_response.certify(form, strategy)
    assert [*true_values, exploitability] == pytest.approx([*table.values, 0], abs=1e-12)
    reached = best_response.reached(form, strategy)
    assert {given[infoset].status for infoset in np.flatnonzero(reached)} == {"exact"}
    reached = form.by_sequence(reached, False)
    assert values[reached] == pytest.approx(best_response.action_values(form, strategy)[reached])


@pytest.mark.parametrize("aces", ["previous", "any"])
def test_the_rivals_prospects_agree_with_a_count_of_every_hand(aces):
    game = rehydrate.load_game(f"runger(rank_set=A27TK,suits=3,aces={aces})")
    settings, expected = game.settings, []

    def least(laid, hand):
        rests = itertools.permutations(set(hand) - set(laid), 3 - len(laid))
        return min(runger.miss(settings.total((*laid, *rest))) for rest in rests)

    for state in (s for seed in range(6) for s in random_game(game, random.Random(seed))):
        if (player := state.current_player()) < 0:
            continue
        position, weights = state.position, collections.Counter()
        mine, laid = position.hand + position.ladders[player], position.ladders[1 - player]
        for rest in itertools.combinations(set(settings.deck) - {*mine, *laid}, 5 - len(laid)):
            hand, odds = laid + rest, 1.0
            for rung, card in enumerate(laid):
                misses = {c: least((*laid[:rung], c), hand) for c in hand[rung:]}
                best = [c for c in misses if misses[c] == min(misses.values())]
                odds *= (card in best) / len(best)
            weights[least(laid, hand)] += odds
        found, is_expected = final_misses(settings, laid, mine)
        expected.append(is_expected)
        assert is_expected == (weights.total() > 0)
        if is_expected:
            true = [weights[miss] / weights.total() for miss in range(len(found))]
            assert found == pytest.approx(true, abs=1e-8)
    assert set(expected) == {True, False}


def test_verify_catches_a_false_table():
    table = solved(TINY)
    assert (table.status, rehydrate.verify(table).exploitability) == ("exact", 0)
    counts, header = table.extras["hands_by_miss"], table.header
    assert not rehydrate.verify(with_changes(table, hands_by_miss=np.roll(counts, 1))).ok
    header = dataclasses.replace(header, values=[0.1, -0.1])
    forged = rehydrate.StrategyTable(table.game, header, table.rows, table.extras)
    assert not rehydrate.verify(forged).ok


def test_the_proof_fails_for_a_worse_strategy_and_for_other_rules(monkeypatch):
    table = solved(TINY)
    with monkeypatch.context() as patch:
        patch.setattr(ladders, "next_cards", lambda orders, _: (0, np.ones((len(orders), 1))))
        assert "can miss its best total" in rehydrate.verify(table).faults[0]
    monkeypatch.setattr(runger, "miss", lambda total: total)
    assert "lesser miss" in rehydrate.verify(table).faults[0]


@pytest.mark.parametrize(
    "variant",
    ["wagers=true", "rules_175=true", "royal_ladder=true", "switch=true", "players=3", "deal=AS"],
)
def test_the_proof_is_not_claimed_where_it_does_not_hold(variant):
    assert specialist_for(rehydrate.load_game(f"runger({variant})")) is None


def test_the_usual_game_is_solved():
    table = known_table(rehydrate.load_game("runger"))
    assert (table.status, table.value, solved_status("runger").headline) == ("exact", 0, SOLVED)
    assert table.extras["hands_by_miss"].sum() == math.comb(52, 5)
