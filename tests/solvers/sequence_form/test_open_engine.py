"""Methods with parameters, and the public sequence form."""

import numpy as np
import pyspiel
import pytest
import scipy.optimize
import scipy.sparse
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, discounted_cfr, exploitability

import rehydrate


def assert_same_play(table, policy):
    form = rehydrate.sequence_form(table.game)
    plans = [form.plan(form.strategy(each)) for each in (table, policy)]
    np.testing.assert_allclose(*plans, atol=1e-9)


@pytest.mark.parametrize(
    ("method", "powers"),
    [("lcfr", (1, 1, 1)), ("DCFR( alpha=2.5, beta=-1, gamma=3 )", (2.5, -1, 3))],
)
def test_discounts_are_those_of_open_spiel(method, powers):
    game = rehydrate.load_game("kuhn_poker")
    solver = discounted_cfr.DCFRSolver(game, *powers)
    for _ in range(12):
        solver.evaluate_and_update_policy()
    assert_same_play(rehydrate.solve(game, method=method, iterations=12), solver.average_policy())


def test_the_last_iterate_is_that_of_open_spiel():
    game = rehydrate.load_game("kuhn_poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(12):
        solver.evaluate_and_update_policy()
    table = rehydrate.solve(game, method="cfr+(last=true)", iterations=12)
    assert_same_play(table, solver.current_policy())


def test_the_report_names_a_method_that_does_what_auto_did():
    auto = rehydrate.solve("leduc_poker", iterations=30)
    named = rehydrate.solve("leduc_poker", method=auto.header.settings["as"], iterations=30)
    assert auto.header.settings["as"] == "pcfr+(alpha=2,gamma=3,prediction=0.2)"
    assert np.array_equal(auto.rows.probability, named.rows.probability)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("dcfr(alpha=1", "brackets"),
        ("dcfr(alfa=1)", "Did you mean alpha"),
        ("dcfr(alpha=nan)", "from -10 to 10"),
        ("dcfr(gamma)", "gamma must be a number"),
        ("dcfr(beta=1,beta=2)", "twice"),
        ("lp(alpha=1)", "no parameters"),
        ("mccfr(sampling=extern)", "Did you mean external"),
    ],
)
def test_a_mistake_in_a_method_is_named(method, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        rehydrate.solve("kuhn_poker", method=method)


def test_the_curve_has_times_and_starts_at_once():
    table = rehydrate.solve("kuhn_poker", method="cfr", iterations=25)
    assert table.convergence[0] == (1, pytest.approx(11 / 24))
    assert len(table.convergence_seconds) == len(table.convergence)
    assert table.convergence_seconds == sorted(table.convergence_seconds)


def test_cfr_plus_from_public_names():
    form = rehydrate.sequence_form("leduc_poker")
    strategy, regret, average = form.uniform(), np.zeros(form.size), np.zeros(form.size)
    for t in range(1, 9):
        for own in (form.owner == 0, form.owner == 1):
            regret[own] = np.maximum(regret + form.regrets(strategy), 0)[own]
            average[own] += t * form.plan(strategy)[own]
            strategy = form.strategy(regret)
    table = form.table(form.strategy(average), "my cfr+")
    assert table.exploitability == pytest.approx(exploitability.exploitability(form.game, table))
    built_in = rehydrate.solve("leduc_poker", method="cfr+", iterations=8)
    assert table.exploitability == pytest.approx(built_in.exploitability, rel=1e-2)
    assert rehydrate.verify(table).ok


def test_the_matrices_make_the_linear_programme():
    form = rehydrate.sequence_form("kuhn_poker")
    (flow, ones), first, second = form.constraints(), form.owner == 0, form.owner == 1
    theirs = abs(flow) @ second > 0
    bound = scipy.sparse.hstack([-form.payoffs(0).T, flow[theirs].T]).tocsr()[second]
    equal = scipy.sparse.hstack([flow[~theirs], np.zeros(((~theirs).sum(), theirs.sum()))])
    ranges = [(0, int(own)) for own in first] + [(None, None)] * theirs.sum()
    gain = np.append(np.zeros(form.size), ones[theirs])
    found = scipy.optimize.linprog(-gain, bound, np.zeros(13), equal, ones[~theirs], ranges)
    assert -found.fun == pytest.approx(-1 / 18)


@pytest.mark.parametrize("name", ["kuhn_poker(players=3)", "matrix_brps"])
def test_any_policy_becomes_a_table(name):
    form = rehydrate.sequence_form(name)
    uniform = form.uniform()
    at_random = policy.UniformRandomPolicy if name == "matrix_brps" else pyspiel.UniformRandomPolicy
    table = form.table(at_random(form.game))
    assert table.values == pytest.approx(form.values(uniform))
    assert form.utilities(uniform)[: form.players] == pytest.approx(table.values)
    replies = [np.where(form.owner == p, form.best_response(uniform), uniform) for p in range(3)]
    gains = [form.values(replies[p])[p] - table.values[p] for p in range(form.players)]
    assert np.mean(gains) == pytest.approx(table.exploitability)
    assert (len(form.keys), len(form.labels)) == (len(form.parent), form.size)


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [(np.ones(3), "26 numbers"), (np.full(26, np.nan), "NaN"), (np.ones(26), "sum to 1")],
)
def test_an_array_that_is_no_strategy_is_refused(strategy, cause):
    with pytest.raises(rehydrate.RehydrateError, match=cause):
        rehydrate.sequence_form("kuhn_poker").table(strategy)
