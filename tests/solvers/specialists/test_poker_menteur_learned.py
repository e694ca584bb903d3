import dataclasses
import functools
import random

import numpy as np
import pytest

import rehydrate
from certifying import certified, with_changes
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.specialists.poker_menteur import exploit, kernel
from rehydrate_solvers.specialists.poker_menteur.hands import hands_of
from rehydrate_solvers.specialists.poker_menteur.learned import equilibrium, network, training
from rehydrate_solvers.specialists.poker_menteur.learned.dealer import dealer_of
from rehydrate_solvers.specialists.poker_menteur.learned.exact_response import ExactResponse
from rehydrate_solvers.specialists.poker_menteur.learned.response import (
    LearnedResponder,
    learn_response,
)
from rehydrate_solvers.specialists.poker_menteur.scores import match_gain
from rehydrate_solvers.specialists.poker_menteur.solve import result_of
from rehydrate_solvers.specialists.protocol import Opponent
from rehydrate_solvers.support.spiel import draw

FLUSHES = "ranks=5,suits=2,claims=main"


def game(parameters):
    return rehydrate.load_game(f"poker_menteur({parameters})")


@functools.cache
def guide_of(parameters, lessons):
    return training.trained(hands_of(game(parameters).settings), lessons)


def table_of(parameters, lessons):
    guide, request = guide_of(parameters, lessons), Request(game(parameters))
    arrays = {"network": guide.weights.astype(np.float16)}
    return result_of(request, arrays, guide, {}).table(request, finished=True)


def opponent_of(loaded, table=None, level="best"):
    bots = [rehydrate.make_bot(loaded, seat, level, table=table) for seat in range(2)]
    return Opponent(lambda state, seat: [m.probability for m in bots[seat].advise(state)], table)


@pytest.mark.parametrize("seed", range(5))
def test_regret_matching_brackets_the_value_of_the_simplex(seed):
    rng = np.random.default_rng(seed)
    odds, throw = rng.dirichlet(np.ones(9), 3).ravel(), np.repeat(np.arange(3), 9)
    truth, taken = rng.random((6, 27)).round(), rng.random((6, 27))
    taken[0] = truth[0]
    programme = kernel.new_programme(odds, throw, truth, taken)
    value, _ = kernel.solve(programme, 6, np.empty_like(truth), np.empty(6))
    *_, low, high = equilibrium.solve(odds, throw, np.float32(truth), np.float32(taken), 5e-4)
    assert value - 2e-3 < low < value + 1e-5
    assert value - 1e-5 < high < value + 2e-3


@pytest.mark.parametrize("count", range(5))
def test_outcomes_are_the_plain_draws_and_a_sample_keeps_the_chance_of_a_raise(count):
    hands = hands_of(game("").settings)
    hand, dead = tuple(sorted(parse_cards("KH 9H 6H 2H 9S"))), parse_cards("AH KS 9D 3C")
    stock = tuple(card for card in hands.settings.deck if card not in hand + dead)
    situation, dealer = hands.situation(hand, stock, 3000), dealer_of(hands)
    for thrown in dealer.throws(hand, count):
        plain, whole = hands.draw(situation, thrown), dealer.outcomes(situation, [thrown])
        assert sorted(whole.hand) == list(plain.hands)
        assert whole.odds[whole.hand.argsort()] == pytest.approx(plain.odds)
        sample = dealer.outcomes(situation, [thrown], effort=0.5)
        chances = [o.odds @ (hands.highest_true[o.hand] > 3000) for o in (whole, sample)]
        assert (sample.odds.sum(), chances[1]) == pytest.approx((1, chances[0]))


def test_the_chances_to_top_a_claim_are_those_of_the_best_plain_draw():
    hands, rng = hands_of(game("ranks=4").settings), random.Random(0)
    dealer, levels = dealer_of(hands), np.arange(0, len(hands), 5)
    for _ in range(10):
        cards = rng.sample(hands.settings.deck, rng.randrange(9, 17))
        situation = hands.situation(tuple(sorted(cards[:5])), tuple(sorted(cards[5:])), 0)
        found = dealer.chances(dealer.held(*situation[:2]), levels)[..., 0]
        beaten = np.append(levels, hands.number(situation.hand))
        for count in range(5):
            draws = [hands.draw(situation, t) for t in hands.throws(situation.hand, count)]
            best = np.max([d.odds @ (d.hands[:, None] > beaten) for d in draws], axis=0)
            assert found[count] == pytest.approx(best, abs=1e-6)


def test_training_brings_twelve_cards_near_their_solution():
    gains = [
        match_gain(1, ExactResponse(guide_of("ranks=3,claims=coarse", n)).solve(Budget())[0])
        for n in (0, 12)
    ]
    assert gains[0] > 0.04 > 0.02 > gains[1] > 0


def test_the_exact_response_is_that_of_the_plain_tree_and_its_table_wins_as_much():
    table = table_of("suits=1,ranks=4,hand_size=1,draw=1,target=1", 0)
    table.extras["network"][network.HEAD : network.FEATURE] = -0.3  # a poor guide
    response = table.specialist.best_response(opponent_of(table.game, table), Budget(), True)
    values, exploitability = certified(table.game, table.action_probabilities)
    assert 0.01 < np.mean(response.by_seat) == pytest.approx(exploitability, abs=1e-5)
    seats = [response.table(), table]
    won, _ = certified(table.game, lambda s: seats[s.current_player()].action_probabilities(s))
    assert won[0] - values[0] == pytest.approx(response.by_seat[0], abs=1e-5)


def test_scoring_takes_out_the_luck_and_finds_most_of_a_weakness():
    guide = guide_of("ranks=3,claims=coarse", 0)
    best = ExactResponse(guide)
    truth = best.solve(Budget())[0]
    assert best.scored(10, 0, Budget()).means == pytest.approx(truth, abs=1e-4)
    weights = network.unpacked(learn_response(guide, 500, 1, Budget()))
    low, _ = LearnedResponder(guide, weights).scored(100, 0, Budget()).interval(1)
    assert match_gain(1, truth) / 2 < low < match_gain(1, truth)


def test_a_learned_response_is_a_table_that_plays(monkeypatch, tmp_path):
    monkeypatch.setattr(exploit, "MOST_STAGES", 32)
    loaded, rng = game("target=1"), random.Random(0)
    specialist = specialist_for(loaded)
    assert specialist.best_response(opponent_of(loaded, level="random"), Budget(), True) is None
    response = specialist.best_response(opponent_of(loaded), Budget(), True)
    assert response.by_seat is None
    response.table().save(tmp_path / "response")
    table, state = rehydrate.load_table(tmp_path / "response"), loaded.new_initial_state()
    assert rehydrate.verify(table).ok
    while not state.is_terminal():
        odds = (
            dict(state.chance_outcomes())
            if state.is_chance_node()
            else table.action_probabilities(state)
        )
        assert sum(odds.values()) == pytest.approx(1)
        state.apply_action(draw(odds.items(), rng))


def test_a_stopped_training_resumes_to_the_same_table_and_verify_catches_changes(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(training, "LESSONS", 6)
    loaded, out = game(FLUSHES), tmp_path / "table.safetensors"
    budget = Budget(on_progress=lambda now: setattr(budget, "interrupted", now.done > 0))
    assert not Job(Request(loaded, iterations=5), budget).run(out).header.finished
    resumed = rehydrate.solve(loaded, iterations=5, out=out, resume=True)
    table = rehydrate.solve(loaded, iterations=5)
    assert np.array_equal(resumed.extras["network"], table.extras["network"])
    assert (table.status, rehydrate.verify(table).ok) == ("estimated", True)
    assert not rehydrate.verify(with_changes(table, network=-table.extras["network"])).ok
    table.header = dataclasses.replace(table.header, status="exact", exploitability=0.0)
    assert not rehydrate.verify(table).ok


@pytest.mark.parametrize("parameters", ["ranks=5,draw=0", "ranks=5,suits=1", "ranks=6,suits=1"])
def test_a_pack_with_little_to_learn_is_solved(parameters, monkeypatch):
    monkeypatch.setattr(training, "LESSONS", 1)
    assert rehydrate.verify(rehydrate.solve(game(parameters), iterations=2)).ok
