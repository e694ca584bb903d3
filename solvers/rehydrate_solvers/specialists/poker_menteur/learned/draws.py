"""What a throw can lead to, and the chance that the next throw tops a claim."""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.specialists.poker_menteur.kernel import kernel
from rehydrate_solvers.specialists.poker_menteur.learned.pack import Pack
from rehydrate_solvers.support import jit
from rehydrate_solvers.tables.rows import Array

COUNTS = 6  # of cards thrown, from 0
MIXED_SUITS, ANY_SUIT = -1, 4
WHOLE = 1e9  # an effort that leaves out no draw
FEW_DRAWS, MORE_DRAWS = 12, 40  # of a poor throw, and what the best one gets besides
MOST_DRAWS_TRIED = 1000  # for one chance. Past that, only the likeliest throws are tried.


class Outcomes(NamedTuple):
    """A row for each throw and draw."""

    hand: Array
    stock: Array  # [outcome, rank]
    odds: Array  # given its throw
    throw: Array  # rising from 0

    def only(self, rows: Array | list[int]) -> "Outcomes":
        return Outcomes(*(part[rows] for part in self))


@jit.kernel
def _count_ways(multisets: Array, stock: Array, most: int, ways: Array) -> None:
    """Fill `ways[k, multiset]`. Those of one highest rank are multiples of smaller ones."""
    ways[0, 0] = 1
    for size in range(1, most + 1):
        at = 0
        for rank in range(len(stock)):
            choices = 1
            for alike in range(1, size + 1):
                choices = choices * (stock[rank] - alike + 1) // alike
                block = multisets[rank, size - alike]
                lower, filled = ways[size - alike, :block], ways[size, at : at + block]
                for place in range(block):
                    filled[place] = np.int32(choices) * lower[place]
                at += block


@kernel
def outcomes_of(
    pack: Pack, kept: Array, suited: Array, count: int, least: int, effort: float
) -> tuple[Array, Array, Array, Array]:
    """The fields of `Outcomes`, for throws that keep `kept[throw]`: a multiset and a suit.

    `suited[suit, rank]` is the stock. A throw with too many draws is sampled at even steps, those
    that reach the level `least` apart from the rest, so the chance to reach it stays exact.
    """
    draws, ranks = pack.multisets[-1, count], suited.shape[1]
    stock, ways = np.zeros(ranks, np.int8), np.empty((ANY_SUIT + 1, count + 1, draws), np.int32)
    for suit in range(ANY_SUIT):
        _count_ways(pack.multisets, suited[suit], count, ways[suit])
        for rank in range(ranks):
            stock[rank] += suited[suit, rank]
    _count_ways(pack.multisets, stock, count, ways[ANY_SUIT])
    # [throw, whether it reaches `least`, place]: a hand, its multiset and its ways.
    found, sizes = (
        np.empty((len(kept), 2, 2 * draws, 3), np.int32),
        np.zeros((len(kept), 2), np.int64),
    )
    mass, rows, likeliest = np.zeros((len(kept), 2)), 0, 1.0
    for throw in range(len(kept)):
        start, suit = pack.first[count] + kept[throw, 0] * draws, kept[throw, 1]
        for as_flush in range(1 + (suit != MIXED_SUITS)):
            for place in range(draws):
                drawn = pack.order[start + place]
                hand, flushes = np.int64(pack.reached[start + drawn]), 0
                if suit != MIXED_SUITS and pack.flush[hand] >= 0:
                    for each in range(ANY_SUIT):
                        flushes += ways[each, count, drawn] * (suit in (each, ANY_SUIT))
                often = flushes if as_flush else ways[ANY_SUIT, count, drawn] - flushes
                if often:
                    hand = pack.flush[hand] if as_flush else hand
                    part = int(pack.level[hand] >= least)
                    entry = found[throw, part, sizes[throw, part]]
                    entry[0], entry[1], entry[2] = hand, drawn, often
                    sizes[throw, part] += 1
                    mass[throw, part] += often
                    rows += 1
        likeliest = max(likeliest, mass[throw, 1])
    hands, stocks = np.empty(rows, np.int64), np.empty((rows, ranks), np.int8)
    odds, throws, row = np.empty(rows), np.empty(rows, np.int64), 0
    for throw in range(len(kept)):
        whole = mass[throw, 0] + mass[throw, 1]
        allowed = effort * (FEW_DRAWS + MORE_DRAWS * (mass[throw, 1] / likeliest) ** 4)
        is_whole = sizes[throw, 0] + sizes[throw, 1] <= allowed
        for part in range(2):
            samples = max(round(allowed * mass[throw, part] / whole), 2)
            step, passed = mass[throw, part] / samples, 0.0
            for entry in found[throw, part, : sizes[throw, part]]:
                often = float(entry[2])
                if not is_whole:
                    often = step * (int((passed + often) / step + 0.5) - int(passed / step + 0.5))
                passed += entry[2]
                if often:
                    hands[row], odds[row], throws[row] = entry[0], often / whole, throw
                    for rank in range(ranks):
                        stocks[row, rank] = stock[rank] - pack.counts[count, entry[1], rank]
                    row += 1
    return hands[:row], stocks[:row], odds[:row], throws[:row]


@jit.kernel
def _list_keeps(
    multisets: Array, ranks: Array, stock: Array, count: int, keeps: Array, promise: Array
) -> int:
    """The multisets that a throw of `count` cards can leave. Pairs and live, high cards promise."""
    listed = 0
    for thrown in range(1 << len(ranks)):
        if jit.count(thrown) == count:
            number, size, worth, last = 0, 0, 0.0, -1
            for card in range(len(ranks)):
                if not thrown >> card & 1:
                    rank, size = ranks[card], size + 1
                    number += multisets[rank, size]
                    worth += stock[rank] * (1 + rank / 6) + 100 * (rank == last)
                    last = rank
                elif ranks[card] == last:
                    number = -(1 << 30)  # the same as throwing the other card of that rank
            if number >= 0:
                keeps[listed], promise[listed] = number, worth
                listed += 1
    return listed


@kernel
def chances_of(pack: Pack, hands: Array, stocks: Array, claimed: Array) -> Array:
    """[k, column, row]: the best chance to top a claim by throwing k cards, flushes aside.

    The columns are the rising levels `claimed`, and last the hand's own.
    """
    columns = len(claimed)
    chances = np.zeros((COUNTS, columns + 1, len(hands)), np.float32)
    topped, column = np.empty(len(pack.claim_words), np.uint16), 0
    for level in range(len(topped)):
        while column < columns and claimed[column] < level:
            column += 1
        topped[level] = column
    ways = np.empty((COUNTS, pack.multisets[-1, pack.most]), np.int32)
    tally, best = np.empty(columns + 1, np.int32), np.empty(columns + 1, np.int32)
    keeps, promise = np.empty(10, np.int64), np.empty(10)
    for row in range(len(hands)):
        own, stock, cards, all_ways = pack.level[hands[row]], stocks[row], 0, 1.0
        for column in range(topped[own]):
            chances[0, column, row] = 1
        for left in stock:
            cards += left
        _count_ways(pack.multisets, stock, min(pack.most, cards), ways)
        for count in range(1, min(pack.most, cards) + 1):
            draws, all_ways = pack.multisets[-1, count], all_ways * (cards - count + 1) / count
            listed = _list_keeps(
                pack.multisets, pack.ranks[hands[row]], stock, count, keeps, promise
            )
            best[:] = 0
            for _ in range(min(listed, max(MOST_DRAWS_TRIED // draws, 1))):
                pick = 0
                for other in range(listed):
                    pick = other if promise[other] > promise[pick] else pick
                start, promise[pick] = pack.first[count] + keeps[pick] * draws, -1
                _raise_best(
                    pack.reached_level[start : start + draws], ways[count], topped, own, tally, best
                )
            for column in range(columns + 1):
                chances[count, column, row] = best[column] / all_ways
    return chances


@jit.kernel
def _raise_best(
    levels: Array, ways: Array, topped: Array, own: int, tally: Array, best: Array
) -> None:
    """By one throw's ways to top each column."""
    tally[:] = 0
    for draw in range(len(levels)):
        tally[topped[levels[draw]]] += ways[draw]
    above = 0
    for column in range(len(best) - 1, 0, -1):
        above += tally[column]
        best[column - 1] = max(best[column - 1], above)
    above = 0
    for draw in range(len(levels)):
        above += ways[draw] * (levels[draw] > own)
    best[-1] = max(best[-1], above)


@kernel
def columns_of(pack: Pack, outcomes: Outcomes, least: int, most: int) -> tuple[Array, Array]:
    """The tops and middles of ranges of like weight, into which levels from `least` are cut."""
    hands, _, odds, throws = outcomes
    reaches, weight = np.zeros(throws[-1] + 1), np.zeros(len(pack.claim_words))
    for row in range(len(hands)):
        reaches[throws[row]] += odds[row] * (pack.level[hands[row]] >= least)
    left, levels, highest = 0.0, 0, least
    for row in range(len(hands)):
        level, share = pack.level[hands[row]], odds[row] * reaches[throws[row]] ** 2
        if level >= least:
            left, levels, highest = left + share, levels + (weight[level] == 0), max(highest, level)
            weight[level] += share
    tops, middles, column, held = np.full(most, least), np.full(most, least), 0, 0.0
    for level in range(least, highest + 1):
        if weight[level]:
            fair = left / (most - column)
            if held <= fair / 2:
                middles[column] = level
            held, levels = held + weight[level], levels - 1
            if levels == 0 or (column < most - 1 and (held >= fair or levels < most - column)):
                tops[column], column, left, held = level, column + 1, left - held, 0.0
    return tops[: max(column, 1)], middles[: max(column, 1)]
