"""The search of Uptake's endings, where nearly all positions are. It knows no `blocking`.

Rows and columns then matter only as "these two cards share a line", so a position is a graph.
Each card has a lane of a vector, in rising order with no gaps, and a set of cards is a set of
lanes. `links` has each card's neighbours, and `names` its number as in `board.py`.

Side 0's *hopes* are its cards that could still make the claim true. Once one of them is safe,
side 1's *threats* are its cards that could still beat that one. A side with none left has lost.
"""

import numpy as np
from numpy.typing import NDArray

from rehydrate_solvers.specialists.uptake.board import NEIGHBOURS, UNFINISHED, Ints, index
from rehydrate_solvers.specialists.uptake.memory import Memory, expect, recall, remember
from rehydrate_solvers.support.jit import count, helper, highest, kernel, lowest
from rehydrate_solvers.support.shorts import (
    WIDTH,
    Lanes,
    counts,
    following,
    largest,
    load,
    numbers,
    store,
    where,
    which,
)

Shorts = NDArray[np.int16]

MOST_CARDS = 14  # their key just fits an entry
FEWEST_TO_STORE, MOST_IN_SMALL_TABLE = 7, 11  # cards
EMPTY = 32  # the name in a lane with no card: even, so that it is not side 1's
NO_MOVE = -(1 << 15)
ENDLESS = -1  # side 1's threats, while no hope is safe

# A frame's vectors. The first have each card's untried moves by victim, and BEST the best of each.
LINKS, NAMES, LOWER, HIGHER, TARGETS, LEAVING, BEST = range(MOST_CARDS, MOST_CARDS + 7)
VECTORS_SHAPE = (MOST_CARDS + 1, BEST + 1, WIDTH)
# Its numbers.
TURN, BAR, CARD_COUNT, KEY_LOW, KEY_HIGH, FIRST_POSITION, PLAYED, KILLER = range(8)
STACK_SHAPE = (MOST_CARDS + 1, KILLER + 1)


@helper
def as_graph(board: Ints, cards: int, vectors: Shorts) -> tuple[Lanes, Lanes]:
    """Links and names, from a board whose neighbours are filled in."""
    vectors[NAMES] = EMPTY
    rest = cards
    for lane in range(count(cards)):
        vectors[NAMES, lane] = lowest(rest)
        rest &= rest - 1
    links, names = numbers() * 0, load(vectors, NAMES)
    for lane in range(count(cards)):
        near = board[NEIGHBOURS, index(vectors[NAMES, lane])]
        is_near = where(names < 16, near, near >> 16) >> (names & 15) & (names < EMPTY)
        links = links | is_near << lane
    return links, names


@helper
def without(links: Lanes, names: Lanes, gone: int) -> tuple[Lanes, Lanes]:
    """The higher cards each move down a lane."""
    below, stays = (1 << gone) - 1, numbers() < gone
    links = links & below | links >> 1 & ~below
    return where(stays, links, following(links)), where(stays, names, following(names))


@helper
def after(vectors: Shorts, card: int, victim: int) -> tuple[Lanes, Lanes]:
    links = load(vectors, LINKS)
    links = where(links & 1 << victim, links | 1 << card, links & ~(1 << card))
    links = where(numbers() == card, vectors[LINKS, index(victim)] & ~(1 << card), links)
    return without(links, load(vectors, NAMES), victim)


@helper
def rivals_of(names: Lanes, side0: int, side1: int, twins: int) -> tuple[Lanes, Lanes]:
    """For each card, the enemy cards that could take it, and those that it could take."""
    own, enemies = 1 << numbers(), where(names & 1, side0, side1)
    rivals = enemies ^ ((own & twins) << 1 | own >> 1 & twins)
    lower = rivals & own - 1
    return lower, rivals ^ lower


@helper
def linked_to(links: Lanes, cards: int) -> int:
    """These cards, and all that a chain of shared lines joins to them."""
    linked, grown = 0, cards | which(links & cards)
    while grown != linked:
        linked, grown = grown, grown | which(links & grown)
    return linked


@helper
def is_one(cards: int) -> bool:
    """Of a set that is not empty."""
    return cards & cards - 1 == 0


@helper
def key_of(
    vectors: Shorts, cards: int, side1: int, twins: int, hopes: int, mover: int
) -> tuple[int, int]:
    """63 bits and 61, which spell out the whole graph: no hash, so they cannot collide."""
    low, high = lowest(hopes) << 1 | mover, (cards + 1 | side1) << 13 | twins
    for card in range(1, MOST_CARDS):
        earlier = vectors[LINKS, card] & (1 << card) - 1
        if 10 <= card <= 12:
            high = high << card | earlier
        else:
            low = low << card | earlier
    return low, high


@helper
def sound_captures(vectors: Shorts, prey: Lanes, vital: int) -> Lanes:
    """If the mover's last vital card is attacked, it must flee, or its one attacker be taken."""
    last = index(lowest(vital))
    attackers = vectors[LINKS, last] & vectors[LOWER, last] if is_one(vital) else 0
    allowed = (attackers if is_one(attackers) else 0) if attackers else -1
    return where(1 << numbers() & vital, prey, prey & allowed)


@helper
def list_moves(vectors: Shorts, frame: Ints, vital: int, quarry: int) -> None:
    """Give each move a priority, above four bits for its victim. They cannot change a value.

    `vital` has the mover's hopes or threats, and `quarry` the other side's.
    """
    links, names, own = load(vectors, LINKS), load(vectors, NAMES), 1 << numbers()
    attackers, prey = links & load(vectors, LOWER), links & load(vectors, HIGHER)
    targets = sound_captures(vectors, where(names & 1 == frame[TURN], prey, 0), vital)
    store(vectors, TARGETS, targets)
    is_high = names >= frame[BAR]
    as_victim = 63 * counts(prey) + 54 * (prey != 0) + 36 * (prey & max(vital, 0) != 0)
    as_victim = as_victim - 27 * counts(attackers) - 8 * counts(load(vectors, HIGHER))
    as_victim = as_victim + 28 * is_high + where(own & max(quarry, 0), 24 + 14 * is_one(quarry), 0)
    escape = 61 * counts(attackers) + 132 * (attackers != 0)
    store(vectors, LEAVING, escape - 31 * counts(prey) + 10 * counts(links) - 5 * is_high)
    rest, best = which(targets), numbers() * 0 + NO_MOVE
    while rest:
        card = index(lowest(rest))
        rest &= rest - 1
        name, awaiting = vectors[NAMES, card], links & vectors[LOWER, card]
        risk = 39 * counts(awaiting) + where(awaiting, 122 + 44 * (name >= frame[BAR]), 0)
        is_killer = names == frame[KILLER] - (name << 5)
        priority = as_victim + vectors[LEAVING, card] - risk + 76 * is_killer
        moves = where(own & vectors[TARGETS, card], priority << 4 | numbers(), NO_MOVE)
        store(vectors, card, moves)
        best = where(numbers() == card, largest(moves), best)
    store(vectors, BEST, best)


@helper
def has_moves(vectors: Shorts) -> bool:
    return bool(which(load(vectors, BEST) != NO_MOVE))


@helper
def take_best_move(vectors: Shorts) -> tuple[int, int]:
    best = load(vectors, BEST)
    move = largest(best)
    card, victim = lowest(which(best == move)), move & 15
    others = where(numbers() == victim, NO_MOVE, load(vectors, card))
    store(vectors, card, others)
    store(vectors, BEST, where(numbers() == card, largest(others), best))
    return card, victim


@helper
def open_frame(
    memory: Memory,
    vectors: Shorts,
    frame: Ints,
    links: Lanes,
    names: Lanes,
    turn: int,
    bar: int,
    stuck_ends: int,
) -> int:
    """The answer if it needs no search. Otherwise UNFINISHED, with the frame ready to search."""
    while True:
        cards, side1 = which(names < EMPTY), which(names & 1)
        side0, twins = cards ^ side1, which(names | 1 == following(names))  # the first of each pair
        lower, higher = rivals_of(names, side0, side1, twins)
        attacked = which(links & lower)
        in_play = linked_to(links, attacked | which(links & higher))
        safe = cards & ~(in_play & which(lower & in_play))
        # No rank below that of the top safe card can win.
        top_safe = highest(safe | 1)
        could_win = -1 << top_safe - (twins << 1 >> top_safe & 1)
        hopes = side0 & could_win & which(names >= bar)
        threats = side1 & could_win if safe & hopes else ENDLESS
        is_stuck = attacked & (side0 if turn else side1) == 0
        if (hopes == 0) | (threats == 0) | (attacked == 0) | is_stuck & (stuck_ends != 0):
            top_is_tied = twins << 1 > cards >> 1
            return int((hopes != 0) & ((hopes > side1) | top_is_tied & (turn == 1)))
        mover = turn ^ is_stuck
        vital, quarry = (threats, hopes) if mover else (hopes, threats)
        if is_one(quarry) & (quarry & attacked != 0):
            return 1 - mover
        store(vectors, NAMES, names)
        bar = vectors[NAMES, index(lowest(hopes))]
        idle = ~in_play & (hopes & -hopes) - 1
        if not idle:  # or else frozen cards too low to win are dropped, and it looks again
            break
        while idle:
            links, names = without(links, names, highest(idle))
            idle ^= 1 << highest(idle)
    store(vectors, LINKS, links)
    store(vectors, LOWER, lower)
    store(vectors, HIGHER, higher)
    frame[TURN], frame[BAR], frame[CARD_COUNT] = mover, bar, count(cards)
    table = memory.middle if count(cards) > MOST_IN_SMALL_TABLE else memory.small
    is_stored = count(cards) >= FEWEST_TO_STORE
    if is_stored:
        frame[KEY_LOW], frame[KEY_HIGH] = key_of(vectors, cards, side1, twins, hopes, mover)
        expect(table, frame[KEY_LOW], frame[KEY_HIGH])
    list_moves(vectors, frame, vital, quarry)
    if not has_moves(vectors):
        return mover
    return int(recall(table, frame[KEY_LOW], frame[KEY_HIGH])) if is_stored else UNFINISHED


@kernel
def finish(
    memory: Memory,
    all_vectors: Shorts,
    stack: Ints,
    board: Ints,
    cards: int,
    turn: int,
    bar: int,
    stuck_ends: int,
) -> tuple[int, int]:
    """The answer to a claim, and the positions after this one that it took."""
    links, names = as_graph(board, cards, all_vectors[0])
    depth, positions = 0, 0
    while True:
        vectors, frame = all_vectors[index(depth)], stack[index(depth)]
        frame[FIRST_POSITION] = positions
        answer: int = open_frame(memory, vectors, frame, links, names, turn, bar, stuck_ends)
        while answer != UNFINISHED:
            if depth == 0:
                return answer, positions
            depth -= 1
            vectors, frame = all_vectors[index(depth)], stack[index(depth)]
            if answer != frame[TURN]:
                frame[KILLER] = frame[PLAYED]
            elif has_moves(vectors):
                break
            if frame[CARD_COUNT] >= FEWEST_TO_STORE:
                table = memory.middle if frame[CARD_COUNT] > MOST_IN_SMALL_TABLE else memory.small
                cost = positions - frame[FIRST_POSITION]
                remember(table, frame[KEY_LOW], frame[KEY_HIGH], answer, cost)
        card, victim = take_best_move(vectors)
        frame[PLAYED] = vectors[NAMES, index(card)] << 5 | vectors[NAMES, index(victim)]
        links, names = after(vectors, card, victim)
        turn, bar = 1 - frame[TURN], frame[BAR]
        depth, positions = depth + 1, positions + 1
