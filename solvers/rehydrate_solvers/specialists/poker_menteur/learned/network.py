"""The network: from a hand, a stock, a claim and the chances to top it, a number for each count.

Features add rows of 64 weights, twice over. Then come a ReLU, a dense layer of 64 units, another
ReLU and the heads. All weights lie in one array of rows, in the order of the constants below.
"""

from typing import Any, NamedTuple

import numpy as np

from rehydrate_solvers.self_play.gradient import adam
from rehydrate_solvers.self_play.network import relu, zero_rows
from rehydrate_solvers.self_play.rows import WIDTH, every, load, positive_lanes, store, total
from rehydrate_solvers.specialists.poker_menteur.learned.draws import COUNTS, Outcomes
from rehydrate_solvers.specialists.poker_menteur.learned.pack import Pack
from rehydrate_solvers.support.jit import helper, kernel, lowest
from rehydrate_solvers.support.vectors import where
from rehydrate_solvers.tables.rows import Array

KINDS, STEPS, RANKS, COPIES = 9, 5, 14, 5  # RANKS has one for a step that is not named

# The first number of each family of features.
CHANCE = 0
OWN_CHANCE = CHANCE + COUNTS
AGREEMENT = OWN_CHANCE + COUNTS
STOCK_SIZE = AGREEMENT + 2 * (STEPS + 2)
STOCK = STOCK_SIZE + 1
HAND_RANK = STOCK + RANKS * COPIES
HAND_COPIES = HAND_RANK + KINDS * STEPS * RANKS
CLAIM_KIND = HAND_COPIES + KINDS * STEPS * COPIES
CLAIM_RANK = CLAIM_KIND + KINDS * RANKS
FEATURES = CLAIM_RANK + STEPS * RANKS

DENSE, BIAS, HEAD = 0, 2 * WIDTH, 2 * WIDTH + 1
FEATURE = HEAD + COUNTS  # two rows for each
ROWS = FEATURE + 2 * FEATURES

MOST_ON = 48  # features
BATCH = 64
USUAL_VALUE = np.float32(0.55)  # of a take whose claim is easy to top, which a head corrects
SATURATED = 0.002  # a value this near to the chance says only that the head is no lower


class Samples(NamedTuple):
    """Positions, and what the heads should give there."""

    hand: Array
    stock: Array
    claimed: Array
    chances: Array  # [k, at the claim or at the hand's own level, sample]
    target: Array  # [sample, head], NaN where it is not known


class Room(NamedTuple):
    """For the features that are on, their sizes, and rows of activations."""

    on: Array
    size: Array
    units: Array


def new_room(columns: int) -> Room:
    units = np.empty((3 + 2 * columns, WIDTH), np.float32)
    return Room(np.empty(MOST_ON, np.int64), np.empty(MOST_ON, np.float32), units)


def first_weights(seed: int) -> Array:
    """Every head gives 0."""
    weights, spread = zero_rows(ROWS), np.full((ROWS, 1), 0.02)
    spread[DENSE:BIAS], spread[HEAD:FEATURE], spread[FEATURE : FEATURE + 2 * STOCK] = 0.1, 0, 0.15
    weights[:] = np.random.default_rng(seed).normal(0, spread, weights.shape)
    return weights


def unpacked(stored: Array) -> Array:
    """Tables hold weights in 16 bits."""
    if stored.shape != (ROWS, WIDTH) or stored.dtype != np.float16 or not np.isfinite(stored).all():
        raise ValueError("its network has the wrong shape")
    weights = zero_rows(ROWS)
    weights[:] = stored
    return weights


@helper
def _note(room: Room, at: int, feature: int, size: float) -> int:
    room.on[at], room.size[at] = FEATURE + 2 * feature, size
    return at + 1


@kernel
def _of_hand(room: Room, at: int, words: Array, stock: Array, chances: Array, row: int) -> int:
    cards = 0
    for rank in range(len(stock)):
        at, cards = _note(room, at, STOCK + rank * COPIES + stock[rank], 1), cards + stock[rank]
    for step in range(STEPS):
        place, rank = words[0] * STEPS + step, words[1 + step]
        at = _note(room, at, HAND_RANK + place * RANKS + rank, 1)
        if rank < len(stock):
            at = _note(room, at, HAND_COPIES + place * COPIES + stock[rank], 1)
    for count in range(1, COUNTS):
        at = _note(room, at, OWN_CHANCE + count, 4 * chances[count, -1, row] - 2)
    return int(_note(room, at, STOCK_SIZE, cards / len(stock) - 2))


@helper
def _of_claim(room: Room, at: int, words: Array) -> int:
    at = _note(room, at, CLAIM_KIND + words[0] * RANKS + words[1], 1)
    for step in range(1, STEPS):
        at = _note(room, at, CLAIM_RANK + step * RANKS + words[1 + step], 1)
    return at


@helper
def _of_both(
    room: Room, at: int, hand: Array, claim: Array, chances: Array, column: int, row: int
) -> int:
    agreed = 0
    while agreed <= STEPS and hand[agreed] == claim[agreed]:
        agreed += 1
    for count in range(1, COUNTS):
        at = _note(room, at, CHANCE + count, 4 * chances[count, column, row] - 2)
    return int(_note(room, at, AGREEMENT + 2 * agreed + int(chances[0, column, row]), 1))


@helper
def _added(weights: Array, room: Room, on: int, low: Any, high: Any) -> tuple[Any, Any]:
    for at in range(on):
        row, size = room.on[at], every(room.size[at])
        low, high = low + size * load(weights, row), high + size * load(weights, row + 1)
    return low, high


@helper
def _hidden(weights: Array, units: Array, low: Any, high: Any) -> Any:
    """The second layer. The first is left in two rows of `units`."""
    store(units, 0, low)
    store(units, 1, high)
    hidden = load(weights, BIAS)
    for half in range(2):
        active = positive_lanes(load(units, half))
        while active:
            unit, active = lowest(active), active & (active - 1)
            hidden = hidden + every(units[half, unit]) * load(weights, half * WIDTH + unit)
    return relu(hidden)


@kernel
def _forward(
    weights: Array,
    pack: Pack,
    hands: Array,
    stocks: Array,
    claimed: Array,
    chances: Array,
    room: Room,
    heads: Array,
) -> None:
    """Fills `heads`, laid out as `chances`, but for claims that cannot be topped."""
    units, columns, nothing = room.units, len(claimed), every(0)
    for column in range(columns):
        on = _of_claim(room, 0, pack.claim_words[claimed[column] + 1])
        low, high = _added(weights, room, on, nothing, nothing)
        store(units, 3 + 2 * column, low)
        store(units, 4 + 2 * column, high)
    for row in range(len(hands)):
        words = pack.hand_words[hands[row]]
        on = _of_hand(room, 0, words, stocks[row], chances, row)
        hand_low, hand_high = _added(weights, room, on, nothing, nothing)
        for column in range(columns + 1):
            likeliest = np.float32(0)
            for count in range(COUNTS):
                likeliest = max(likeliest, chances[count, column, row])
            if likeliest == 0:
                continue
            low, high, on = hand_low, hand_high, 0
            if column < columns:
                claim = pack.claim_words[claimed[column] + 1]
                low, high = low + load(units, 3 + 2 * column), high + load(units, 4 + 2 * column)
            else:
                claim = pack.claim_words[pack.level[hands[row]] + 1]
                on = _of_claim(room, 0, claim)
            on = _of_both(room, on, words, claim, chances, column, row)
            low, high = _added(weights, room, on, low, high)
            hidden = _hidden(weights, units, low, high)
            for head in range(pack.most + 1):
                heads[head, column, row] = total(hidden * load(weights, HEAD + head))


def heads_of(
    weights: Array, pack: Pack, outcomes: Outcomes, claimed: Array, chances: Array
) -> Array:
    heads = np.zeros_like(chances)
    _forward(weights, pack, *outcomes[:2], claimed, chances, new_room(len(claimed)), heads)
    return heads


@helper
def _add(rows: Array, is_touched: Array, row: int, change: Any) -> None:
    store(rows, row, load(rows, row) + change)
    is_touched[row] = True


@kernel
def _pull(
    weights: Array,
    pack: Pack,
    samples: Samples,
    batch: Array,
    is_capped: bool,
    room: Room,
    rows: Array,
    is_touched: Array,
) -> None:
    """Adds the way down the squared error of these samples to `rows`."""
    units, chances, nothing = room.units, samples.chances, every(0)
    for sample in batch:
        words = pack.hand_words[samples.hand[sample]]
        claim = pack.claim_words[samples.claimed[sample] + 1]
        on = _of_claim(
            room, _of_hand(room, 0, words, samples.stock[sample], chances, sample), claim
        )
        on = _of_both(room, on, words, claim, chances, 0, sample)
        low, high = _added(weights, room, on, nothing, nothing)
        hidden, back = _hidden(weights, units, low, high), nothing
        for head in range(pack.most + 1):
            target = samples.target[sample, head]
            if target == target:
                error = target - total(hidden * load(weights, HEAD + head))
                is_at_cap = (
                    is_capped and target + USUAL_VALUE > chances[head, 0, sample] - SATURATED
                )
                if error > 0 or not is_at_cap:
                    back = back + every(error) * load(weights, HEAD + head)
                    _add(rows, is_touched, HEAD + head, every(error) * hidden)
        back = where(nothing < hidden, back, nothing)
        if total(back * back) == 0:
            continue
        _add(rows, is_touched, BIAS, back)
        for half in range(2):
            active = positive_lanes(load(units, half))
            store(units, 2, nothing)
            while active:
                unit, active = lowest(active), active & (active - 1)
                units[2, unit] = total(back * load(weights, half * WIDTH + unit))
                _add(rows, is_touched, half * WIDTH + unit, every(units[half, unit]) * back)
            for at in range(on):
                _add(rows, is_touched, room.on[at] + half, every(room.size[at]) * load(units, 2))


class Fitter:
    """Weights, and Adam's memory of them."""

    def __init__(self, pack: Pack, seed: int) -> None:
        self.pack, self.weights, self.moments = pack, first_weights(seed), zero_rows(2, ROWS)
        self.updates, self._room = np.zeros(ROWS, np.int64), new_room(0)
        self._rows, self._is_touched = zero_rows(1, ROWS), np.zeros((1, ROWS), bool)

    @property
    def packed(self) -> Array:
        return self.weights.astype(np.float16)

    def fit(
        self, samples: Samples, picks: Array, is_capped: bool, rate: float, decay: float
    ) -> None:
        """`is_capped` says that a value is the lesser of its head and its chance."""
        rows, is_touched = self._rows, self._is_touched
        for batch in picks.reshape(-1, BATCH):
            _pull(
                self.weights,
                self.pack,
                samples,
                batch,
                is_capped,
                self._room,
                rows[0],
                is_touched[0],
            )
            adam(self.weights, self.moments, self.updates, rows, is_touched, rate)
        self.weights[FEATURE + 2 * STOCK :] *= np.float32(
            np.exp(-decay * rate * len(picks) / BATCH)
        )
        self.weights[np.abs(self.weights) < 1e-12] = 0  # denormals are slow
