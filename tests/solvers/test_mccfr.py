"""Each way of sampling, by the exact exploitability of what it finds."""

from pathlib import Path

import pytest

import rehydrate
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.mccfr import sampler, solve
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job

RUNS = [
    (sampler.ON_THE_TREE, "kuhn_poker"),
    (sampler.ON_THE_TREE, "kuhn_poker(players=3)"),
    (sampler.IN_PYTHON, "kuhn_poker"),
    (sampler.IN_PYTHON, "goofspiel(num_cards=3)"),
    (sampler.BY_OPEN_SPIEL, "kuhn_poker"),
    (sampler.ON_THE_SIMULATOR, "verish_ne_verish(small)"),
]


@pytest.fixture(autouse=True)
def brief_trials(monkeypatch):
    monkeypatch.setattr(solve, "TRIAL_GAMES", 300)
    monkeypatch.setattr(solve, "BRIEF_TRIAL_MOVES", 3000)
    monkeypatch.setattr(sampler, "MOST_LISTED", 10_000)


@pytest.mark.parametrize("sampling", ["outcome", "external"])
@pytest.mark.parametrize(("where", "name"), RUNS)
def test_it_converges(where, name, sampling, monkeypatch):
    monkeypatch.setattr(solve, "_quickest", lambda *_: where)
    iterations = 4000 if where == sampler.IN_PYTHON else 20_000
    table = rehydrate.solve(name, method=f"mccfr(sampling={sampling})", iterations=iterations)
    form = rehydrate.sequence_form(name)
    found, at_random = (form.exploitability(s) for s in (form.strategy(table), form.uniform()))
    assert (table.header.settings["search"], table.status) == (where, "estimated")
    assert found < at_random / 5


@pytest.mark.parametrize(("where", "name"), RUNS[1:])
def test_resuming_ends_where_an_unbroken_run_does(where, name, monkeypatch):
    monkeypatch.setattr(solve, "_quickest", lambda *_: where)
    request = Request(rehydrate.load_game(name), "mccfr", iterations=200)
    stopping = Budget(
        on_progress=lambda now: setattr(stopping, "interrupted", now.stage == "Sampling")
    )
    assert Job(request, stopping).run(Path("cut")).header.settings["iterations"] < 200
    for path in map(Path, ("cut", "whole")):
        Job(request, Budget()).run(path, resume=True)
    assert Path("cut").read_bytes() == Path("whole").read_bytes()


@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("leduc_poker", sampler.ON_THE_TREE),
        ("phantom_ttt", sampler.BY_OPEN_SPIEL),
        ("german_whist", sampler.ON_THE_SIMULATOR),
        ("goofspiel(num_cards=5)", sampler.IN_PYTHON),
    ],
)
def test_the_quickest_way_is_taken(name, where):
    assert rehydrate.solve(name, method="mccfr", iterations=400).header.settings["search"] == where


def test_external_sampling_is_refused_where_an_iteration_would_not_end():
    with pytest.raises(rehydrate.RehydrateError, match="sampling=outcome"):
        rehydrate.solve("german_whist", method="mccfr(sampling=external)")
