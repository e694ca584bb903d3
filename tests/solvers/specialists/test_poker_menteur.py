import dataclasses
import functools
import math
import random

import numpy as np
import pytest
import scipy.optimize

import rehydrate
from certifying import certified, with_changes
from helpers import labels, random_game, slow
from rehydrate_games.parts.cards.card import parse_cards
from rehydrate_games.poker_menteur.poker_hands import Category
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.specialists.poker_menteur import kernel, responses, rivals
from rehydrate_solvers.specialists.poker_menteur.hands import Hands
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.scores import match_gain
from rehydrate_solvers.specialists.poker_menteur.stage import Stage

# By backward induction with HiGHS, in an independent program.
REFERENCE = {
    "small": 0.5,
    "suits=2,ranks=3,hand_size=2,draw=1,claims=coarse,target=1": 0.6,
    "suits=1,ranks=4,hand_size=1,draw=1,claims=detailed,target=1": 0.25,
    "suits=2,ranks=2,hand_size=2,draw=1,claims=detailed,target=1": 0.3333333333,
    "suits=2,ranks=3,hand_size=2,draw=0,claims=main,target=1": 1.0,
    "suits=2,ranks=3,hand_size=2,draw=1,claims=coarse,target=2": 0.408,
    "suits=2,ranks=3,hand_size=2,draw=1,claims=detailed,target=1": 0.1555555556,
    "ranks=3,claims=coarse,target=1": 0.0413634692,
    "ranks=3,claims=coarse,truth=contains,target=1": 0.0413634692,
}
WALKABLE = [
    "suits=1,ranks=4,hand_size=1,draw=1,target=1",
    pytest.param(
        "suits=2,ranks=2,hand_size=2,draw=1,target=1,truth=contains,claims=main", marks=slow
    ),
    "suits=2,ranks=3,hand_size=3,draw=2,claims=coarse,target=1",
    pytest.param("suits=2,ranks=2,hand_size=2,draw=1,claims=coarse,target=2", marks=slow),
]


def game(parameters):
    return rehydrate.load_game(f"poker_menteur({parameters})")


def model_of(parameters):
    model = ModelGuide(Hands(game(parameters).settings))
    model.solve(Budget())
    return model


@pytest.mark.parametrize(("parameters", "value"), REFERENCE.items())
def test_reference_values(parameters, value):
    table = rehydrate.solve(game(parameters))
    assert (table.status, table.value) == ("exact", pytest.approx(value, abs=1e-7))
    assert rehydrate.verify(table).exploitability == 0


@pytest.mark.parametrize("parameters", WALKABLE)
def test_general_cfr_agrees_and_cannot_exploit_the_table(parameters):
    table = rehydrate.solve(game(parameters))
    general = rehydrate.solve(game(parameters), method="pcfr+", target=1e-6)
    assert table.value == pytest.approx(general.value, abs=1e-5)
    values, exploitability = certified(table.game, table.action_probabilities)
    assert values[0] == pytest.approx(table.value, abs=1e-9)
    assert exploitability < 1e-9


@pytest.mark.parametrize("parameters", ["ranks=2", "suits=3,ranks=3,hand_size=3,truth=contains"])
def test_a_best_response_over_every_stage_gains_nothing(parameters):
    guide = rehydrate.solve(game(parameters)).specialist.guide
    best = responses.best_response(guide.hands, functools.partial(Stage, guide), Budget())
    assert sum(best) == pytest.approx(0, abs=1e-9)


def test_the_best_response_by_stages_is_that_of_the_plain_tree():
    loaded = game("suits=2,ranks=3,hand_size=3,draw=2,claims=coarse,target=1")
    hands = Hands(loaded.settings)
    by_stages = responses.best_response(
        hands, functools.partial(rivals.PlainPlay, hands, 0.25), Budget()
    )
    bot = rivals.bluffer(loaded, 0, 0)
    assert (
        0.05 < match_gain(1, by_stages) == pytest.approx(certified(loaded, bot.odds).exploitability)
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_simplex_agrees_with_highs(seed):
    rng = np.random.default_rng(seed)
    throws, each, claims = rng.integers(1, 4), rng.integers(1, 8), rng.integers(1, 9)
    odds, throw = rng.dirichlet(np.ones(each), throws).ravel(), np.repeat(np.arange(throws), each)
    truth = rng.choice([-1.0, 1.0], (claims, len(odds)))
    taken = rng.uniform(-1, 1, truth.shape).round(seed % 3)
    taken[0] = truth[0]
    # The judge's side: odds of a challenge, a cap on each outcome, and a cap on every throw.
    rows = [
        [*np.eye(claims)[c] * (truth - taken)[c, i], *-np.eye(len(odds))[i], 0]
        for c, i in np.ndindex(truth.shape)
    ] + [[*np.zeros(claims), *odds * (throw == t), -1] for t in range(throws)]
    bounds = [(0, 1)] * claims + [(None, None)] * (len(odds) + 1)
    limits = [*-taken.ravel(), *np.zeros(throws)]
    value = scipy.optimize.linprog(np.eye(len(bounds))[-1], rows, limits, bounds=bounds).fun
    programme = kernel.new_programme(odds, throw, truth, taken)
    for count in range(1, claims + 1):
        found = kernel.solve(programme, count, np.empty_like(truth), np.empty(claims))
    assert found == pytest.approx((value, value), abs=1e-9)


def test_draws_have_the_textbook_odds():
    hands = Hands(game("").settings)
    dealt = hands.draw(hands.opening, ())
    categories = [hands.descriptions[hand][0] for hand in dealt.hands]
    ways = np.bincount(categories, dealt.odds) * math.comb(52, 5)
    assert ways == pytest.approx([1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40])
    hand = tuple(sorted(parse_cards("KH 9H 6H 2H 3S")))
    stock = tuple(card for card in hands.settings.deck if card not in hand)
    _, drawn, odds = hands.draw(hands.situation(hand, stock, 0), parse_cards("3S"))
    flushes = [hands.descriptions[hand][0] == Category.FLUSH for hand in drawn]
    assert odds[flushes].sum() == pytest.approx(9 / 47)


@pytest.mark.parametrize(
    ("claims", "share"), [("coarse", 0.4), pytest.param("main", 0.5, marks=slow)]
)
def test_the_lower_bound_finds_much_of_a_planted_weakness_and_no_more_than_all(claims, share):
    model = model_of(f"ranks=3,claims={claims}")
    weak = functools.partial(rivals.PlainPlay, model.hands, 0.0)
    truth = match_gain(1, responses.best_response(model.hands, weak, Budget()))
    low, _ = responses.local_best_response(model, weak, 150, 0, Budget()).interval(1)
    assert 0.1 < truth * share < low < truth


def test_the_lower_bound_is_the_exploiters_true_mean_return():
    """With exact values to go by, it neither gains nor loses against an equilibrium."""
    guide = rehydrate.solve(game("ranks=3,claims=main")).specialist.guide
    bound = responses.local_best_response(guide, functools.partial(Stage, guide), 100, 0, Budget())
    value = Stage(guide, guide.hands.opening).best.value
    assert abs(bound.means.starting - value) < 3 * bound.errors.starting < 0.1
    assert abs(bound.means.following + value) < 3 * bound.errors.following < 0.2


@pytest.mark.parametrize(
    "parameters",
    [
        "",
        "claims=coarse",
        "players=4,target=1",
        "ranks=5,suits=2,truth=contains",
        "ranks=6,suits=1,draw=5,target=1",
        "ranks=5,suits=2,truth=contains,players=3",
        "small,players=3",
    ],
)
def test_the_bot_answers_after_any_play_from_what_its_player_saw(parameters):
    loaded, rng = game(parameters), random.Random(1)
    bots = [rehydrate.make_bot(loaded, player) for player in range(loaded.num_players())]
    for bot in bots:
        bot.adviser = bots[0].adviser
    states = [s for _ in range(4) for s in random_game(loaded, rng) if s.current_player() >= 0]
    for state in states[:60]:
        player = state.current_player()
        advice = bots[player].advise(state)
        assert [move.action for move in advice] == state.legal_actions()
        assert sum(move.probability for move in advice) == pytest.approx(1)
        assert {move.status for move in advice} == {"estimated"}
        assert bots[player].advise(state.resample_from_infostate(player, rng.random)) == advice


@pytest.mark.parametrize("players", [2, 3])
def test_the_bot_challenges_what_cannot_be_true(players):
    state = game(f"players={players}").new_initial_state()
    deal = [f"deal {card}" for card in sorted(parse_cards("KS 9H 6D 4C 2S"))]
    passes = ["take", "keep all", "pair", "stop"] * (players - 2) + ["take", "keep all", "flush"]
    for move in [*deal, "high card", "stop", *passes, "stop"]:
        state.apply_action(labels(state)[move])
    assert rehydrate.make_bot(state.get_game(), 0).advise(state)[0].probability == 1


@pytest.mark.parametrize(("claim", "challenges"), [("pair", 0), ("full house", 1)])
def test_a_third_player_believes_a_modest_raise_and_not_a_wild_one(claim, challenges):
    state = game("players=3").new_initial_state()
    moves = [f"deal {card}" for card in sorted(parse_cards("KS 9H 6D 4C 2S"))]
    moves += ["high card", "stop", "take", "throw 6D 4C 2S", "deal 3S", "deal 5H", "deal 7D"]
    for move in [*moves, claim, "stop"]:
        state.apply_action(labels(state)[move])
    assert rehydrate.make_bot(state.get_game(), 2).advise(state)[0].probability == challenges


def test_verify_catches_a_changed_value_and_a_false_status():
    table = rehydrate.solve(game("ranks=3,claims=coarse"))
    values = table.extras["stage_values"].copy()
    values[-1, 1] += 1e-6
    assert (
        "positions are wrong"
        in rehydrate.verify(with_changes(table, stage_values=values)).faults[0]
    )
    estimate = rehydrate.solve(game("ranks=5,suits=2,claims=coarse,truth=contains"), iterations=20)
    assert (estimate.status, rehydrate.verify(estimate).ok) == ("estimated", True)
    model = estimate.extras["model_values"] / 2
    assert not rehydrate.verify(with_changes(estimate, model_values=model)).ok
    estimate.header = dataclasses.replace(estimate.header, status="exact", exploitability=0.0)
    assert not rehydrate.verify(estimate).ok


def test_a_stopped_solve_resumes_to_the_same_table(tmp_path):
    loaded, out = game("ranks=3,claims=main"), tmp_path / "table.safetensors"
    budget = Budget(on_progress=lambda now: setattr(budget, "interrupted", now.done > 0))
    stopped = Job(Request(loaded), budget).run(out)
    assert (stopped.header.finished, stopped.status) == (False, "estimated")
    resumed, whole = rehydrate.solve(loaded, out=out, resume=True), rehydrate.solve(loaded)
    assert resumed.header == whole.header
    assert np.array_equal(resumed.extras["stage_values"], whole.extras["stage_values"])


def test_a_hopeless_hand_makes_a_small_raise_and_not_the_highest_claim():
    guide = specialist_for(game("")).guide
    hands, hand = guide.hands, guide.hands.number(parse_cards("9S 9H KD 6C 2S"))
    stage = guide.stage(hands.fresh(hand, hands.claim_number((Category.PAIR, 11, 9))))
    for thrown in stage.throws:
        reached = hands.draw(stage.situation, thrown).hands[::20]
        top = stage.claim_odds(thrown, reached, np.array([hands.top_claim]))[:, 0]
        assert top[hands.highest_true[reached] < hands.top_claim].max() < 1e-9
