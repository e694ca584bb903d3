"""A number from an array or a frame, such as a census's seed, does as a plain one does."""

from pathlib import Path

import numpy as np
import pytest

import rehydrate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("name", "method", "numbers"),
    [
        ("abstrac(ranks=3)", "auto", {"seed": np.int64(3)}),
        ("kuhn_poker", "mccfr", {"seed": np.uint8(3), "iterations": np.int32(5)}),
        ("kuhn_poker", "cfr+", {"target": np.float32(0.125)}),
    ],
)
def test_solving(name, method, numbers):
    plain = {option: number.item() for option, number in numbers.items()}
    rehydrate.solve(name, method=method, out="numpy", **numbers)
    rehydrate.solve(name, method=method, out="plain", **plain)
    assert Path("numpy").read_bytes() == Path("plain").read_bytes()


def test_playing():
    for whole in (int, np.int64):
        rehydrate.play("abstrac(ranks=3)", seat=whole(1), seed=whole(3)).save(whole.__name__)
    assert Path("int64").read_text() == Path("int").read_text()


def test_exploiting():
    options = {"games": 4, "simulations": 1}
    found = [rehydrate.exploit("kuhn_poker", "ismcts", seed=s, **options) for s in (3, np.int64(3))]
    assert found[0] == found[1]


def test_moves_already_made():
    game = rehydrate.load_game("ohio(ranks=3)")
    first = game.new_initial_state().legal_actions()[-1]
    moves = [first, game.new_initial_state().child(first).legal_actions()[0]]
    assert rehydrate.solve(game, after=np.array(moves)).root().history() == moves
