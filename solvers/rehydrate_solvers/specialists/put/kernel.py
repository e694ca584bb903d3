"""The inner loops over one hand's tree. `tree.py` gives the layout of the arrays.

A plan gives each sequence its owner's odds of playing it. A pass adds to `value` what each of one
seat's sequences wins at once against the other's plan. `payoff` is that seat's, for each ending.
"""

import numpy as np

from rehydrate_solvers.specialists.put.tree import Choices, LastTricks, Showdowns, Throws
from rehydrate_solvers.support.jit import cached_njit
from rehydrate_solvers.tables.rows import Array

kernel = cached_njit(error_model="numpy")


@kernel
def add_throws(throws: Throws, seat: int, payoff: Array, plan: Array, value: Array) -> None:
    hands = len(throws.odds)
    total = np.empty(hands)
    for line in range(len(throws.ending)):
        total.fill(0.0)
        for other in range(hands):
            reach = plan[throws.sequences[1 - seat, line, other]]
            if reach > 0:
                odds = throws.odds[other]
                for hand in range(hands):
                    total[hand] += reach * odds[hand]
        for hand in range(hands):
            value[throws.sequences[seat, line, hand]] += payoff[throws.ending[line]] * total[hand]


@kernel
def add_showdowns(
    showdowns: Showdowns, seat: int, payoff: Array, plan: Array, value: Array
) -> None:
    """A last card meets all the other seat's last cards at once, through running sums by rank."""
    leader, odds, left, kept, ending, first, reply, cards = showdowns
    ranks = left.shape[1]
    pay, by_rank = np.empty((3, 3)), np.empty((3, ranks))
    copies, single = np.empty(ranks), np.empty(ranks)
    for line in range(len(leader)):
        for trick in range(3):
            for last in range(3):
                pay[trick, last] = payoff[ending[line, trick, last]] * odds[line]
        for rank in range(ranks):
            copies[rank] = left[line, rank]
        replies = range(np.uint64(first[line]), np.uint64(first[line + 1]))
        if leader[line] != seat:
            total = 0.0
            for rank in range(ranks):
                single[rank] = plan[kept[line, rank]]
                total += single[rank] * copies[rank]
            if total == 0:
                continue
            below = 0.0
            for rank in range(ranks):
                here = single[rank] * copies[rank]
                above, equal = total - below - here, here - single[rank]
                for trick in range(3):
                    by_rank[trick, rank] = (
                        pay[trick, 0] * above + pay[trick, 1] * equal + pay[trick, 2] * below
                    )
                below += here
            for index in replies:
                played, last, trick = cards[index, 0], cards[index, 1], cards[index, 2]
                # The leader cannot hold the very card that the follower plays.
                taken = pay[trick, np.uint8((last >= played) + (last > played))] * single[played]
                ways = copies[played] * (copies[last] - (last == played))
                value[reply[index]] += ways * (by_rank[trick, last] - taken)
        else:
            by_rank.fill(0.0)
            single.fill(0.0)
            for index in replies:
                played, last, trick = cards[index, 0], cards[index, 1], cards[index, 2]
                mass = plan[reply[index]] * copies[played] * (copies[last] - (last == played))
                by_rank[trick, last] += mass
                single[played] += mass * pay[trick, np.uint8((last >= played) + (last > played))]
            running = 0.0
            for rank in range(ranks):
                for trick in range(3):
                    running += by_rank[trick, rank] * pay[trick, 2]
            for rank in range(ranks):
                lower = equal = higher = 0.0
                for trick in range(3):
                    lower += by_rank[trick, rank] * pay[trick, 0]
                    equal += by_rank[trick, rank] * pay[trick, 1]
                    higher += by_rank[trick, rank] * pay[trick, 2]
                running -= higher
                value[kept[line, rank]] += copies[rank] * (running + equal) - equal - single[rank]
                running += lower


@kernel
def add_last_tricks(
    last_tricks: LastTricks, seat: int, pay: Array, plan: Array, value: Array
) -> None:
    """`pay` is [leads, ahead, row, lower to higher], by this seat's own card against the other's.

    Rows 0 to 2 are the leader's ways of playing, 3 is a put seen and 4 a put thrown in.
    """
    leader, ahead, odds, left, lead, follow = last_tricks
    ranks = left.shape[1]
    single = np.empty((4, ranks))
    for line in range(len(leader)):
        if leader[line] == seat:
            table = pay[1, ahead[line]]
            total = seen = 0.0
            for rank in range(ranks):
                single[0, rank] = plan[follow[line, rank, 0]] * odds[line]
                single[1, rank] = plan[follow[line, rank, 1]] * odds[line]
                total += single[0, rank] * left[line, rank]
                seen += single[1, rank] * left[line, rank]
            if total == 0:
                continue
            below = seen_below = 0.0
            for rank in range(ranks):
                copies = float(left[line, rank])
                here, seen_here = single[0, rank] * copies, single[1, rank] * copies
                above, equal = total - below - here, here - single[0, rank]
                for way in range(3):
                    value[lead[line, rank, way]] += copies * (
                        table[way, 0] * above + table[way, 1] * equal + table[way, 2] * below
                    )
                value[lead[line, rank, 3]] += copies * (
                    table[3, 0] * (seen - seen_below - seen_here)
                    + table[3, 1] * (seen_here - single[1, rank])
                    + table[3, 2] * seen_below
                    + table[4, 0] * (total - single[0, rank] - seen + single[1, rank])
                )
                below += here
                seen_below += seen_here
        else:
            table = pay[0, ahead[line]]
            played = puts = 0.0
            for rank in range(ranks):
                lower = equal = higher = 0.0
                for way in range(3):
                    reach = plan[lead[line, rank, way]] * odds[line]
                    lower += reach * table[way, 0]
                    equal += reach * table[way, 1]
                    higher += reach * table[way, 2]
                single[0, rank], single[1, rank], single[2, rank] = lower, equal, higher
                single[3, rank] = plan[lead[line, rank, 3]] * odds[line]
                played += lower * left[line, rank]
                puts += single[3, rank] * left[line, rank]
            below = 0.0
            for rank in range(ranks):
                copies = float(left[line, rank])
                played -= single[0, rank] * copies
                value[follow[line, rank, 0]] += copies * (played + single[1, rank] * (copies - 1))
                played += single[2, rank] * copies
                here = single[3, rank] * copies
                value[follow[line, rank, 1]] += copies * (
                    table[3, 0] * (puts - below - here)
                    + table[3, 1] * (here - single[3, rank])
                    + table[3, 2] * below
                )
                value[follow[line, rank, 2]] += copies * table[4, 0] * (puts - single[3, rank])
                below += here


CHUNK = 512  # information sets: their working sums stay in the fastest cache


@kernel
def update_regrets(
    choices: Choices,
    keep: float,
    keep_negative: float,
    prediction: float,
    value: Array,
    regret: Array,
    strategy: Array,
) -> None:
    """Pass values up to the parents, clearing them, and match the strategy to the new regrets."""
    blocks, parent = choices
    mean, total = np.empty(CHUNK), np.empty(CHUNK)
    for block in range(len(blocks) - 1, -1, -1):
        start, actions, first, count = blocks[block]
        for done in range(0, count, CHUNK):
            size = min(CHUNK, count - done)
            mean.fill(0.0)
            total.fill(0.0)
            for at in range(start + done, start + actions * count, count):
                values, odds = value[at:], strategy[at:]
                for i in range(size):
                    mean[i] += odds[i] * values[i]
            for at in range(start + done, start + actions * count, count):
                values, odds, regrets = value[at:], strategy[at:], regret[at:]
                for i in range(size):
                    gain = values[i] - mean[i]
                    summed = regrets[i] + gain
                    summed *= keep if summed > 0 else keep_negative
                    regrets[i], values[i] = summed, 0.0
                    # The tiny share makes the strategy uniform where nothing is regretted.
                    odds[i] = max(summed + prediction * gain, 0.0) + 1e-30
                    total[i] += odds[i]
            for i in range(size):
                total[i] = 1 / total[i]
            for at in range(start + done, start + actions * count, count):
                odds = strategy[at:]
                for i in range(size):
                    share = odds[i] * total[i]
                    odds[i] = share if share > 1e-12 else 0.0
            parents = parent[first + done :]
            for i in range(size):
                value[parents[i]] += mean[i]


@kernel
def update_plan(
    choices: Choices, weight: float, strategy: Array, plan: Array, average: Array
) -> None:
    blocks, parent = choices
    reach = np.empty(CHUNK)
    for block in range(len(blocks)):
        start, actions, first, count = blocks[block]
        for done in range(0, count, CHUNK):
            size = min(CHUNK, count - done)
            parents = parent[first + done :]
            for i in range(size):
                reach[i] = plan[parents[i]]
            for at in range(start + done, start + actions * count, count):
                odds, plans, sums = strategy[at:], plan[at:], average[at:]
                for i in range(size):
                    plans[i] = reach[i] * odds[i]
                    sums[i] += weight * plans[i]
