"""The kernels against plain numpy and finite differences."""

import numpy as np
import pytest

from rehydrate_solvers.self_play import gradient, network
from rehydrate_solvers.self_play.gradient import Gradient, Schedule, Stretch
from rehydrate_solvers.self_play.playing import Workspace
from rehydrate_solvers.self_play.reader import packed, unpacked
from rehydrate_solvers.simulators.kernel import END

POSITION, MOVES = [3, 70, 70, 500], [[1, 9], [2], [], [9, 40, 41]]
FEATURES = np.array([*POSITION, END, *(f for move in MOVES for f in (*move, END))], np.int32)


def plain(weights):
    """The logs of the moves' probabilities, the value, and the moves' advantages."""
    first = sum(weights[network.POSITION + 2 * f :][:2].ravel() for f in POSITION)
    shared = np.maximum(first, 0) @ weights[: network.BIAS] + weights[network.BIAS]
    own = np.maximum([shared + weights[network.MOVE :][move].sum(axis=0) for move in MOVES], 0)
    logits, value = own @ weights[network.POLICY], np.maximum(shared, 0) @ weights[network.VALUE]
    return logits - np.log(np.exp(logits).sum()), value, own @ weights[network.ADVANTAGE]


@pytest.fixture
def weights():
    weights = network.first_weights(0)
    weights *= 5
    return weights


def learned(weights, decisions, gains, schedule):
    found = Gradient(network.zero_rows(network.ROWS), np.zeros(network.ROWS, bool))
    stretch, room = Stretch(FEATURES, np.array(decisions), np.float32(gains)), Workspace.new()
    gradient.learn(weights, found, stretch, room.units, room.odds, np.empty(2), 2.0, schedule)
    return found


def test_the_forward_pass(weights):
    room, gains = Workspace.new(), np.zeros(len(MOVES), np.float32)
    value = network.forward(weights, FEATURES, 0, len(MOVES), room.units, room.odds)
    network.move_advantages(weights, FEATURES, 0, room.units, gains)
    logs, true_value, advantages = plain(weights.astype(float))
    assert room.odds[: len(MOVES)] == pytest.approx(np.exp(logs), abs=1e-5)
    assert [value, *gains] == pytest.approx([true_value, *advantages], abs=1e-4)


@pytest.mark.parametrize("exploration", [0.0, 0.3])
def test_the_gradient_is_that_of_the_stated_objective(weights, exploration):
    found = learned(weights, [[0, 4, 1, 3, 1]], [[-0.8, 0.8]], Schedule(0.3, exploration, 0.0))
    start = weights.astype(float)
    logs, value, _ = plain(start)
    advantage, odds = 0.8 - value, np.exp(logs[3])
    weight = odds / ((1 - exploration) * odds + exploration / 4)

    def objective(at):
        logs, value, advantages = plain(at)
        errors = weight * (0.8 - value) ** 2 + (advantage - advantages[3]) ** 2
        return 2.0 * weight * advantage * logs[3] - 0.3 * np.exp(logs) @ logs - errors / 2

    rng = np.random.default_rng(0)
    assert not found.rows[~found.is_touched].any()
    for _ in range(3):
        step = rng.normal(0, 1e-7, start.shape)
        slope = (objective(start + step) - objective(start - step)) / 2
        assert (found.rows * step).sum() == pytest.approx(slope, rel=5e-3)


def test_returns_follow_each_player_s_own_decisions(weights):
    """Every decision is at one position, so the value's row tells the sum of the advantages."""
    movers, ends = [0, 1, 0, 1, 0], [0, 0, 1, 0, 0]
    decisions = [[0, 4, mover, 0, end] for mover, end in zip(movers, ends, strict=True)]
    found = learned(weights, decisions, [[1, -1]] * 5, Schedule(0.0, 0.0, 0.0))
    one = learned(weights, [[0, 4, 0, 0, 1]], [[1, -1]], Schedule(0.0, 0.0, 0.0))
    value = plain(weights.astype(float))[1]
    # The last two decisions are of a round that has no result yet.
    total = (1 + Schedule(0.0, 0.0, 0.0).trace) * (1 - value) + (-1 - value)
    expected = one.rows[network.VALUE] * total / (1 - value)
    assert found.rows[network.VALUE] == pytest.approx(expected, rel=1e-3, abs=1e-5)


def test_packing_keeps_the_rows_that_were_met(weights):
    updates = np.arange(network.ROWS) % 3
    kept = weights * (updates > 0)[:, None]
    np.testing.assert_allclose(unpacked(packed(weights, updates)), kept, atol=1e-4)
