"""The split walk, the kept form and the 32-bit kernel, each beside the plain route."""

import dataclasses

import numpy as np
import pytest

import rehydrate
from helpers import random_efg
from rehydrate_games.efg.game import EfgGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form import build, cfr, lanes
from rehydrate_solvers.sequence_form.split_walk import can_split, split_walk
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.sequence_form.walker import Walker

splits = pytest.mark.skipif(not can_split(), reason="needs fork")


@splits
@pytest.mark.parametrize(
    "name", ["leduc_poker", "kuhn_poker(players=4)", "goofspiel(num_cards=4)", "put(small)"]
)
def test_a_split_walk_meets_all_in_the_same_order(name):
    game = rehydrate.load_game(name)
    walker = Walker(game)
    list(walker.walk(walker.root(game.new_initial_state())))
    for whole, joined in zip(walker.met(), split_walk(game, 3, False, lambda _: None), strict=True):
        assert np.array_equal(whole, joined)


@splits
def test_a_split_walk_names_imperfect_recall(monkeypatch):
    monkeypatch.setenv("REHYDRATE_THREADS", "2")
    with pytest.raises(rehydrate.RehydrateError, match="imperfect recall"):
        build.walk(rehydrate.load_game("liars_dice_ir(dice_sides=4)"), Budget(), 1e6)


def test_the_next_method_needs_no_walk():
    build.forget_form()
    first, again, other = (
        build.form_of(rehydrate.load_game(name), Budget())
        for name in ("kuhn_poker", "kuhn_poker", "kuhn_poker(players=3)")
    )
    assert (again is first, other.players) == (True, 3)


def games():
    yield from map(rehydrate.load_game, ["leduc_poker", "goofspiel(num_cards=4)", "sheriff"])
    yield from (EfgGame(random_efg(seed, zero_sum=False), "tree.efg") for seed in range(30))


@pytest.mark.parametrize("method", ["auto", "dcfr"])
def test_an_iteration_in_32_bits_is_one_in_64(method, monkeypatch):
    """From random regrets, since rounding alone decides a tie."""
    monkeypatch.setattr(lanes, "MOST_PADDING", 100)
    monkeypatch.setattr(cfr, "LANES_PAY_FROM", 0)
    rng, compared = np.random.default_rng(0), 0
    for game in games():
        form = dataclasses.replace(build.walk(game, Budget()))
        if lanes.lanes_of(form) is None:
            continue
        regret, runs = rng.uniform(1, 9, form.sequences), []
        for in_32_bits in (True, False):
            runs.append(cfr.Cfr(form, VARIANTS[method], np.ones(form.sets, bool), form.uniform()))
            runs[-1].regret[2:] = regret[2:] * game.max_utility()
            runs[-1].run(3, in_32_bits)
        for name in ("regret", "strategy", "average"):
            np.testing.assert_allclose(*(getattr(run, name) for run in runs), 1e-4, 1e-4)
        compared += 1
    assert compared > 10


def test_a_fine_target_goes_on_in_64_bits():
    table = rehydrate.solve("liars_dice(dice_sides=4)", target=1e-9, iterations=3000)
    assert table.target_met
