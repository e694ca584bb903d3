"""The last tricks of the real game, with the other seat playing as `last_trick.py` describes."""

import numpy as np

from rehydrate_solvers.specialists.put.last_trick import AsStored
from rehydrate_solvers.specialists.put.tree import LastTricks
from rehydrate_solvers.support.jit import cached_njit
from rehydrate_solvers.tables.rows import Array

kernel = cached_njit(error_model="numpy")
helper = cached_njit(error_model="numpy", _nrt=False)


@helper
def split_by_result(plan: Array, sequences: Array, left: Array, ahead: int, mass: Array) -> None:
    """Fill mass[result, rank led] with the follower's reach that loses, draws and wins."""
    running = 0.0
    for rank in range(len(left)):
        reach = plan[sequences[rank]]
        equal = reach * max(left[rank] - 1, 0)
        mass[0, rank], mass[1, rank] = (running + equal, 0.0) if ahead else (running, equal)
        mass[2, rank] = 0.0
        running += reach * left[rank]
    running = 0.0
    for rank in range(len(left) - 1, -1, -1):
        mass[2 - ahead, rank] = running
        running += plan[sequences[rank]] * left[rank]


@helper
def odds_of_bluffing(bluffs: Array, lose: float, draw: float, win: float) -> float:
    room: float = max(bluffs[0] * draw + bluffs[1] * win, 0.0)
    return min(room / lose, 1.0) if lose > 0 else 0.0


@helper
def sum_over_leads(worth: Array, left: Array, ahead: int, total: Array) -> None:
    """Sum worth[result, rank led] over the leader's cards, for each rank of the follower's."""
    running = 0.0
    for rank in range(len(left)):
        total[rank] = running + worth[1 - ahead, rank] * (left[rank] - 1)
        running += worth[2 - ahead, rank] * left[rank]
    running = 0.0
    for rank in range(len(left) - 1, -1, -1):
        total[rank] += running
        running += worth[0, rank] * left[rank]


@kernel
def add_as_leader(tricks: LastTricks, seat: int, play: AsStored, plan: Array, value: Array) -> None:
    """The three ways of playing span all odds of seeing, so the best odds are among them."""
    ranks = tricks.left.shape[1]
    mass = np.empty((3, 3, ranks))  # all of the follower's, what sees a put, and what throws in
    see, bluffs, quiet, seen = play.see[seat], play.bluffs[seat], play.quiet[seat], play.seen[seat]
    for line in range(len(tricks.leader)):
        if tricks.leader[line] != seat:
            continue
        left, ahead = tricks.left[line], tricks.ahead[line]
        for part in range(3):
            split_by_result(plan, tricks.follow[line, :, part], left, ahead, mass[part])
        for rank in range(ranks):
            bluff = odds_of_bluffing(bluffs, mass[0, 0, rank], mass[0, 1, rank], mass[0, 2, rank])
            no_put = if_seen = if_thrown = own_put = 0.0
            for result in range(3):
                puts = mass[0, result, rank] * (1.0 if result else bluff) * play.follower_may_put
                no_put += (mass[0, result, rank] - puts) * quiet[result]
                if_seen += puts * seen[result]
                if_thrown += puts * quiet[2]
                own_put += mass[1, result, rank] * seen[result] + mass[2, result, rank] * quiet[0]
            odds = tricks.odds[line] * left[rank]
            for way in range(3):
                lost = no_put + see[way] * if_seen + (1 - see[way]) * if_thrown
                value[tricks.lead[line, rank, way]] -= odds * lost
            value[tricks.lead[line, rank, 3]] -= odds * own_put


@kernel
def add_as_follower(
    tricks: LastTricks, seat: int, play: AsStored, own: Array, plan: Array, value: Array
) -> None:
    """Where its `own` plan never comes, the follower puts just when that pays."""
    ranks, other = tricks.left.shape[1], 1 - seat
    mass, total = np.empty((3, ranks)), np.empty((4, ranks))
    worth = np.empty((4, 3, ranks))  # as stored, seeing a put, throwing in, and at best
    see, bluffs = play.see[other], play.bluffs[other]
    quiet, seen = play.quiet[other], play.seen[other]
    for line in range(len(tricks.leader)):
        if tricks.leader[line] == seat:
            continue
        left, ahead = tricks.left[line], tricks.ahead[line]
        split_by_result(own, tricks.follow[line, :, 0], left, ahead, mass)
        for rank in range(ranks):
            led = sees = 0.0
            for way in range(3):
                led += plan[tricks.lead[line, rank, way]]
                sees += plan[tricks.lead[line, rank, way]] * see[way]
            puts = plan[tricks.lead[line, rank, 3]]
            bluff = odds_of_bluffing(bluffs, mass[0, rank], mass[1, rank], mass[2, rank])
            for result in range(3):
                no_put = led * quiet[result]
                after_put = sees * seen[result] + (led - sees) * quiet[2]
                gain = (after_put - no_put) * play.follower_may_put
                worth[0, result, rank] = no_put + gain * (1.0 if result else bluff)
                worth[1, result, rank] = puts * seen[result]
                worth[2, result, rank] = puts * quiet[0]
                worth[3, result, rank] = no_put + max(gain, 0.0)
        for part in range(4):
            sum_over_leads(worth[part], left, ahead, total[part])
        for rank in range(ranks):
            if own[tricks.follow[line, rank, 0]] == 0:
                total[0, rank] = total[3, rank]
            odds = tricks.odds[line] * left[rank]
            for part in range(3):
                value[tricks.follow[line, rank, part]] += odds * total[part, rank]
