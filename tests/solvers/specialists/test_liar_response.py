import functools
import math
import random

import numpy as np
import pytest

import rehydrate
from certifying import certified, with_changes
from helpers import random_game, slow
from rehydrate_games.liar import ACCEPT, CHALLENGE
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.specialists import specialist_for
from rehydrate_solvers.specialists.liar import response
from rehydrate_solvers.specialists.liar.folding import roots
from rehydrate_solvers.specialists.liar.kernel import Task
from rehydrate_solvers.specialists.liar.positions import Position
from rehydrate_solvers.specialists.liar.proof import EVERY_STEP, Response
from rehydrate_solvers.specialists.liar.public import ANSWER, VERDICT
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.liar.walker import ADVICE, Walker, pure_play
from rehydrate_solvers.specialists.protocol import Opponent

EIGHT_CARDS = "suits=2,ranks=4"


@functools.cache
def solved(parameters):
    return rehydrate.solve(f"liar({parameters})", method="specialist")


def never_asked(state, player):
    raise AssertionError("an exact response needs no question")


def respond(table, opponent, exact=False, budget=None):
    return specialist_for(table.game, table).best_response(opponent, budget or Budget(), exact)


def at_level(table, level):
    def probabilities(state):
        row = table.stored_row(state, state.current_player())
        slips = level.slip_odds(row.values) if level.slip else row.probabilities
        odds = (1 - level.slip) * np.array(row.probabilities) + level.slip * np.array(slips)
        return dict(zip(row.actions, odds, strict=True))

    return probabilities


@pytest.mark.parametrize(
    ("parameters", "level"),
    [
        ("suits=2,ranks=2,challenge=any", "easy"),
        ("ranks=2,hand_size=1", "medium"),
        ("ranks=2,hand_size=1", "random"),
        pytest.param("ranks=2", "easy", marks=slow),
        pytest.param("ranks=2,challenge=any", "medium", marks=slow),
    ],
)
def test_exact_gains_are_the_general_best_responses_on_the_unreduced_tree(parameters, level):
    table, level = solved(parameters), LEVELS[level]
    own = None if math.isinf(level.temperature) else table
    found = respond(table, Opponent(never_asked, own, *level), exact=True)
    _, exploitability = certified(table.game, at_level(table, level))
    assert exploitability > 1e-3
    assert np.mean(found.by_seat) == pytest.approx(exploitability, abs=1e-12)


class Habit(Strategy):
    """The table, but for `rule(node, hand)` wherever that gives odds. Python's walk reads it."""

    def __init__(self, table, rule):
        super().__init__(table.extras)
        self.rule = rule

    def odds(self, node, hand):
        return self.rule(node, hand) or super().odds(node, hand)


def return_against(table, strategy, seat, free=EVERY_STEP):
    return Response(strategy, Budget(), seat, free).worth(roots(table.game.settings))


@pytest.mark.parametrize(
    "parameters",
    [
        "ranks=2",
        "suits=2,ranks=3,challenge=any,lies=2",
        pytest.param("hand_size=2", marks=slow),
        pytest.param(EIGHT_CARDS, marks=slow),
    ],
)
def test_the_compiled_walk_plays_a_level_as_the_bot_does(parameters):
    table, easy = solved(parameters), LEVELS["easy"]

    def slipping(node, hand):
        strategy = table.specialist.strategy
        advice, values = dict(strategy.odds(node, hand)), strategy.values(node, hand)
        slips = zip(values, easy.slip_odds(list(values.values())), strict=True)
        return [(a, (1 - easy.slip) * advice.get(a, 0) + easy.slip * p) for a, p in slips]

    found, bot = respond(table, Opponent(never_asked, table, *easy), True), Habit(table, slipping)
    usual = return_against(table, bot, 0, free=())
    gains = [return_against(table, bot, 0) - usual, return_against(table, bot, 1) + usual]
    assert found.by_seat == pytest.approx(gains, abs=1e-12)


def test_the_compiled_walk_repeats_the_proof_of_the_shipped_table():
    table = rehydrate.make_bot(rehydrate.load_game("liar")).adviser.table
    found = respond(table, Opponent(never_asked, table), exact=True)
    assert np.mean(found.by_seat) == pytest.approx(table.exploitability, abs=1e-12)
    assert not found.leaks


def mean_return(counter, bot):
    """Of a response's table, over both seats."""
    play = pure_play(counter.extras["response_key"], counter.extras["response_action"])
    walker = Walker(counter.game.settings, Strategy(counter.extras))
    return np.mean([walker.walk(play, bot, Task(seat), lambda _: None).value for seat in (0, 1)])


def test_the_table_of_an_exact_response_wins_its_gain():
    table, easy = solved(EIGHT_CARDS), LEVELS["easy"]
    found = respond(table, Opponent(never_asked, table, *easy), exact=True)
    won = mean_return(found.table(), ADVICE._replace(**easy._asdict()))
    assert won == pytest.approx(np.mean(found.by_seat), abs=1e-12)
    assert len(found.leaks) == 3
    assert found.leaks[0].cost >= found.leaks[1].cost >= found.leaks[2].cost > 0


def with_habit(table, name):
    habit = type(table.game.opening).habits[name]

    def odds(state, player):
        row, action = table.stored_row(state, player), habit(state.position)
        return row.probabilities if action is None else [float(a == action) for a in row.actions]

    return odds


def as_samples(odds):
    rng = random.Random(0)

    def sample(state, player):
        weights = odds(state, player)
        return np.eye(len(weights))[rng.choices(range(len(weights)), weights)[0]].tolist()

    return sample


RULES = {
    "never lies": (ANSWER, lambda public, hand: public.truth(hand), "lie left, it lies"),
    "never challenges": (VERDICT, lambda public, hand: ACCEPT, "it challenges 0%"),
}


@pytest.mark.parametrize(("name", "samples"), [("never lies", True), ("never challenges", False)])
def test_asking_finds_nearly_all_that_a_habit_gives_away(name, samples, monkeypatch):
    monkeypatch.setattr(response, "UNTIMED_QUESTIONS", 2000)
    table, (step, move, words) = solved(EIGHT_CARDS), RULES[name]
    odds = with_habit(table, name)
    found = respond(table, Opponent(as_samples(odds) if samples else odds))
    assert found.by_seat is None
    assert words in found.leaks[0].words

    def habit(node, hand):
        return node.public.step == step and [(move(node.public, hand), 1.0)]

    best = np.mean([return_against(table, Habit(table, habit), seat) for seat in (0, 1)])
    counter = found.table().specialist

    def duel(seat):
        def rule(node, hand):
            is_seats = node.public.mover == seat
            return replies(counter, node, hand) if is_seats else habit(node, hand)

        return return_against(table, Habit(table, rule), seat, free=())

    assert best > 0.05
    assert 0.9 * best <= (duel(0) + duel(1)) / 2 <= best + 1e-12


def replies(counter, node, hand):
    return list(counter.replies.odds(*Position.at(node, hand).least(counter.settings)).items())


@pytest.mark.parametrize("samples", [False, True])
def test_asking_loses_nothing_to_the_solution(samples, monkeypatch):
    monkeypatch.setattr(response, "UNTIMED_QUESTIONS", 2000)
    table = solved(EIGHT_CARDS)

    def odds(state, player):
        return table.stored_row(state, player).probabilities

    found = respond(table, Opponent(as_samples(odds) if samples else odds))
    assert mean_return(found.table(), ADVICE) == pytest.approx(0, abs=1e-6)


def test_a_response_is_saved_verified_and_played(tmp_path):
    table, path = solved(EIGHT_CARDS), tmp_path / "response.safetensors"
    respond(table, Opponent(never_asked, table, *LEVELS["easy"]), True).table().save(path)
    counter, rng, strays = rehydrate.load_table(path), random.Random(0), 0
    assert counter.status == "estimated"
    assert rehydrate.verify(counter).ok
    for state in (state for _ in range(30) for state in random_game(table.game, rng)):
        if state.current_player() >= 0:
            odds = counter.action_probabilities(state)
            assert sum(odds.values()) == pytest.approx(1)
            strays += odds != table.action_probabilities(state)
    assert strays
    challenges = np.full_like(counter.extras["response_action"], CHALLENGE)
    assert not rehydrate.verify(with_changes(counter, response_action=challenges)).ok


def test_a_budget_too_short_for_the_exact_walks_gets_a_response_that_claims_nothing():
    table = solved(EIGHT_CARDS)
    opponent = Opponent(with_habit(table, "never lies"), table, *LEVELS["easy"])
    assert respond(table, opponent, True, Budget(1e-9)).by_seat is None


def test_ctrl_c_ends_the_walk():
    table, budget = solved(EIGHT_CARDS), Budget()
    budget.on_progress = lambda now: setattr(budget, "interrupted", now.stage.startswith("Walk"))
    with pytest.raises(Stopped):
        respond(table, Opponent(never_asked, table, *LEVELS["easy"]), True, budget)
