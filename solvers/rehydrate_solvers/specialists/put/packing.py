"""A hand's strategy in few bytes: about one for every ten sequences of the 52-card tree.

An information set is a chain of choices between one action and all the later ones. Those that the
strategy never comes to are left out. Each of the others is rounded to the shortest binary fraction
that is near enough, and a rare choice need not be near at all.
"""

import lzma
from collections.abc import Callable

import numpy as np

from rehydrate_solvers.specialists.put.hand import HandStrategy, blocks_of
from rehydrate_solvers.specialists.put.last_trick import Stakes
from rehydrate_solvers.specialists.put.tree import Tree
from rehydrate_solvers.tables.rows import Array, starts

MOST_DIGITS = 40
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 22, "lc": 4, "pb": 0}]

# Given a seat, a block, an action, the sets that come to it and their reach: the odds of taking it.
Fractions = Callable[[int, int, int, Array, Array], Array]


def pack(strategy: HandStrategy, error: float) -> bytes:
    """No choice moves more than about `error` of the odds of all deals and plays."""
    tree, chosen = strategy.tree, []
    odds = [[block for _, block in blocks_of(tree, seat, strategy.odds)] for seat in range(2)]

    def rounded(seat: int, block: int, action: int, sets: Array, reach: Array) -> Array:
        later = odds[seat][block][action:, sets]
        cards_known = tree.shape.hand_size + tree.shown_by_other[seat][block]
        within = error * tree.shape.ranks**cards_known / reach
        chosen.append(_shortest(later[0] / np.maximum(later.sum(axis=0), 1e-300), within))
        return chosen[-1]

    _unfolded(tree, rounded)
    return _encoded(np.concatenate(chosen))


def unpack(tree: Tree, stakes: Stakes, packed: bytes) -> HandStrategy:
    """Raises ValueError if the bytes are no strategy for this tree."""
    rest = _decoded(packed, most=tree.size)

    def stored(seat: int, block: int, action: int, sets: Array, reach: Array) -> Array:
        nonlocal rest
        taken, rest = rest[: len(sets)], rest[len(sets) :]
        if len(taken) < len(sets):
            raise ValueError("a strategy is cut short")
        return taken

    odds, plan = _unfolded(tree, stored)
    if len(rest):
        raise ValueError("a strategy is too long")
    strategy = HandStrategy(tree, stakes, odds)
    vars(strategy)["plan"] = plan  # which spares working it out again
    return strategy


def _unfolded(tree: Tree, fractions: Fractions) -> tuple[Array, Array]:
    """The odds and the plan."""
    odds, plan = np.zeros(tree.size), tree.empty_plan()
    for seat in range(2):
        for block, (parents, shares, plans) in enumerate(blocks_of(tree, seat, odds, plan)):
            reach = plan[parents]
            rest = (reach > 0).astype(float)
            for action, share in enumerate(shares[:-1]):
                sets = np.flatnonzero(rest)
                left = rest[sets]
                share[sets] = left * fractions(seat, block, action, sets, reach[sets] * left)
                rest -= share
            shares[-1] = rest
            plans[:] = shares * reach
    return odds, plan


def _shortest(fractions: Array, within: Array) -> Array:
    rounded, open_ = np.empty_like(fractions), np.arange(len(fractions))
    for digits in range(MOST_DIGITS + 1):
        rounded[open_] = np.round(fractions[open_] * 2**digits) / 2**digits
        open_ = open_[np.abs(rounded[open_] - fractions[open_]) > within[open_]]
    return rounded


def _encoded(fractions: Array) -> bytes:
    """A byte for each fraction, compressed, and then the digits that it leaves open.

    The byte is 0 or 1 for just that, and n + 2 for n binary digits and a final 1.
    """
    scaled = (fractions * 2**MOST_DIGITS).astype(np.int64)
    is_whole = (fractions == 0) | (fractions == 1)
    zeros = np.frexp(scaled & -scaled)[1] - 1
    lengths = np.where(is_whole, 0, MOST_DIGITS - zeros - 1)
    kinds = np.where(is_whole, fractions, lengths + 2).astype(np.uint8)
    owner, place = _places(lengths)
    digits = scaled[owner] >> (MOST_DIGITS - 1 - place) & 1
    compressed = lzma.compress(kinds.tobytes(), lzma.FORMAT_RAW, filters=_FILTERS)
    return compressed + np.packbits(digits).tobytes()


def _decoded(packed: bytes, most: int) -> Array:
    reader = lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=_FILTERS)
    try:
        kinds = np.frombuffer(reader.decompress(packed, most), np.uint8)
    except lzma.LZMAError:
        raise ValueError("a strategy does not decompress") from None
    fractions, mixed = kinds.astype(float), np.flatnonzero(kinds > 1)
    lengths, digits = kinds[mixed].astype(np.int64) - 2, np.frombuffer(reader.unused_data, np.uint8)
    if lengths.max(initial=0) >= MOST_DIGITS or len(digits) != (lengths.sum() + 7) // 8:
        raise ValueError("a strategy has the wrong digits")
    owner, place = _places(lengths)
    halves = 0.5 ** np.arange(1, MOST_DIGITS + 1)
    worth = np.unpackbits(digits)[: len(owner)] * halves[place]
    fractions[mixed] = np.bincount(owner, worth, len(mixed)) + halves[lengths]
    return fractions


def _places(lengths: Array) -> tuple[Array, Array]:
    """For each digit of a run: whose it is, and its place there."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) - starts(lengths)[owner]
