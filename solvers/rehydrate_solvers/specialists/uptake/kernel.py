"""Prove or refute a claim about an Uptake position, in the terms of `board.py`.

A claim is true or false, so the search needs no window and a stored answer is final.
Without `blocking`, `endgame.py` takes over when few enough cards are left.
"""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.specialists.uptake import endgame
from rehydrate_solvers.specialists.uptake.board import (
    AS_VICTIM,
    COLUMN,
    HIGHER,
    LOWER,
    NEIGHBOURS,
    ROW,
    SIDE_0,
    UNFINISHED,
    Ints,
    canonical_key,
    cards_in_play,
    index,
    is_blocked,
    place,
    settle,
)
from rehydrate_solvers.specialists.uptake.memory import Memory, expect, recall, remember
from rehydrate_solvers.support.jit import count, helper, highest, kernel, lowest

# Columns of the stack. A frame's moves follow them.
CARDS, TURN, KEY_LOW, KEY_HIGH, FIRST_POSITION = range(5)
MOVES_LEFT, PLAYED, KILLER, LEFT_ROW, LEFT_COLUMN, MOVES = range(5, 11)
STACK_SHAPE = (24, 128)

# Entries of the status array, which lets a search pause and go on.
DEPTH, POSITIONS, BAR, BLOCKING, STUCK_ENDS, STATUS_SIZE = range(6)

FEWEST_TO_LOOK_AHEAD = 17  # cards: with fewer, looking up every move costs more than it saves


class Claim(NamedTuple):
    """One search's own arrays."""

    board: Ints
    stack: Ints
    status: Ints
    ending_vectors: endgame.Shorts
    ending_stack: Ints


def new_claim(
    board: Ints, cards: int, turn: int, bar: int, blocking: bool, stuck_ends: bool
) -> Claim:
    stack, status = np.zeros(STACK_SHAPE, np.int64), np.zeros(STATUS_SIZE, np.int64)
    stack[0, CARDS], stack[0, TURN] = cards, turn
    status[BAR], status[BLOCKING], status[STUCK_ENDS] = bar, blocking, stuck_ends
    vectors = np.zeros(endgame.VECTORS_SHAPE, np.int16)
    return Claim(board, stack, status, vectors, np.zeros(endgame.STACK_SHAPE, np.int64))


# The priorities favour moves that leave the opponent few replies. That makes for smaller proofs
# than favouring the moves likeliest to win. They order the search, and cannot change a value.

KILLER_PRIORITY = 30  # for the move that last won at the same depth


@helper
def victim_priority(cards: int, victim: int, neighbours: int, bar: int) -> int:
    lower, higher = LOWER[index(victim)], HIGHER[index(victim)]
    could_win = 5 * (victim >= bar) + 10 * (cards >> victim & SIDE_0 == 1)
    return int(
        40 * count(neighbours & higher)
        + 35 * (neighbours & higher != 0)
        - 28 * count(neighbours & lower)
        + 16 * count(cards & higher)
        - 12 * count(cards & lower)
        + 5 * count(neighbours)
        + could_win * (victim & 1 == 0)
    )


@helper
def leaving_priority(card: int, neighbours: int, bar: int) -> int:
    attackers, prey = neighbours & LOWER[index(card)], neighbours & HIGHER[index(card)]
    escape = 45 * count(attackers) + 80 * (attackers != 0)
    return int(escape - 15 * count(prey) - 10 * (card >= bar) - card)


@helper
def landing_priority(card: int, neighbours: int, bar: int) -> int:
    attackers, prey = neighbours & LOWER[index(card)], neighbours & HIGHER[index(card)]
    danger = 60 + 10 * (card >= bar) + 20 * (neighbours & LOWER[index(card ^ 1)] != 0)
    risk = 15 * count(attackers) + danger * (attackers != 0)
    return int(10 * count(prey) + 10 * (prey != 0) - risk)


@helper
def pack_move(priority: int, card: int, victim: int) -> int:
    return priority << 10 | card << 5 | victim


@helper
def unpack_move(move: int) -> tuple[int, int]:
    return move >> 5 & 31, move & 31


@helper
def list_moves(board: Ints, cards: int, turn: int, status: Ints, frame: Ints) -> int:
    """Write the moves of `turn` into the frame, and count them."""
    bar, blocking = status[BAR], status[BLOCKING]
    rest = cards & SIDE_0 << 1 - turn
    while rest:
        victim = lowest(rest)
        rest &= rest - 1
        neighbours = board[NEIGHBOURS, index(victim)]
        board[AS_VICTIM, index(victim)] = victim_priority(cards, victim, neighbours, bar)
    rest, end = cards & SIDE_0 << turn, np.int64(MOVES)
    while rest:
        card = lowest(rest)
        rest &= rest - 1
        leaving = leaving_priority(card, board[NEIGHBOURS, index(card)], bar)
        victims = board[NEIGHBOURS, index(card)] & HIGHER[index(card)]
        while victims:
            victim = lowest(victims)
            victims &= victims - 1
            if blocking and is_blocked(board, card, victim):
                continue
            priority = leaving + board[AS_VICTIM, index(victim)]
            priority += landing_priority(card, board[NEIGHBOURS, index(victim)], bar)
            priority += KILLER_PRIORITY * (card << 5 | victim == frame[KILLER])
            frame[index(end)] = pack_move(priority, card, victim)
            end += 1
    return int(end - MOVES)


@helper
def take_best_move(frame: Ints) -> int:
    """Most positions need only one move, so picking beats sorting."""
    frame[MOVES_LEFT] -= 1
    last = index(MOVES + frame[MOVES_LEFT])
    best = frame[last]
    for slot in range(index(MOVES), last):
        best, frame[slot] = max(best, frame[slot]), min(best, frame[slot])
    return int(best)


@helper
def play(board: Ints, frame: Ints, move: int) -> int:
    """Make one of the frame's moves on the board, and give the cards that are left."""
    card, victim = unpack_move(move)
    frame[PLAYED] = move
    frame[LEFT_ROW], frame[LEFT_COLUMN] = board[ROW, index(card)], board[COLUMN, index(card)]
    place(board, card, board[ROW, index(victim)], board[COLUMN, index(victim)])
    return int(frame[CARDS] ^ 1 << victim)


@helper
def take_back(board: Ints, frame: Ints) -> None:
    place(board, unpack_move(frame[PLAYED])[0], frame[LEFT_ROW], frame[LEFT_COLUMN])


@helper
def has_known_win(board: Ints, table: Ints, status: Ints, frame: Ints) -> bool:
    """Whether some move leads to a position that is plainly won, or stored as won."""
    bar, blocking, turn = status[BAR], status[BLOCKING], 1 - frame[TURN]
    for slot in range(MOVES, MOVES + frame[MOVES_LEFT]):
        answer, cards = settle(board, play(board, frame, frame[index(slot)]), bar, blocking)
        if answer == UNFINISHED:
            low, high = canonical_key(board, cards, bar, turn, blocking)
            answer = recall(table, low, high)
        take_back(board, frame)
        if answer == turn:
            return True
    return False


@helper
def open_frame(claim: Claim, memory: Memory, frame: Ints, cards: int, turn: int) -> int:
    """The answer if it needs no search. Otherwise UNFINISHED, with the frame ready to search.

    `turn` is the side that did not move last, which may yet be skipped.
    """
    board, _, status, vectors, stack = claim
    bar, blocking, stuck_ends = status[BAR], status[BLOCKING], status[STUCK_ENDS]
    answer, cards = settle(board, cards, bar, blocking)
    if answer != UNFINISHED:
        return answer
    if count(cards) <= endgame.MOST_CARDS and not blocking:
        answer, positions = endgame.finish(
            memory, vectors, stack, board, cards, turn, bar, stuck_ends
        )
        status[POSITIONS] += positions
        return answer
    low, high = canonical_key(board, cards, bar, turn, blocking)
    expect(memory.large, low, high)
    for skips in range(1 if stuck_ends else 2):
        frame[MOVES_LEFT] = list_moves(board, cards, turn ^ skips, status, frame)
        if frame[MOVES_LEFT]:
            break
    else:
        top0, top1 = highest(cards & SIDE_0), highest(cards & ~SIDE_0)
        return int(top0 > top1 or (top0 + 1 == top1 and turn == 1))
    answer = recall(memory.large, low, high)
    if answer != UNFINISHED:
        return answer
    frame[CARDS], frame[TURN], frame[KEY_LOW], frame[KEY_HIGH] = cards, turn ^ skips, low, high
    frame[FIRST_POSITION] = status[POSITIONS]
    if count(cards) >= FEWEST_TO_LOOK_AHEAD and has_known_win(board, memory.large, status, frame):
        return int(1 - frame[TURN])
    return UNFINISHED


@kernel
def first_moves(board: Ints, frame: Ints, status: Ints) -> None:
    """List the moves of the frame's position without searching them."""
    cards, turn = frame[CARDS], frame[TURN]
    cards_in_play(board, cards)
    frame[MOVES_LEFT] = list_moves(board, cards, turn, status, frame)


def ordered_moves(claim: Claim) -> list[int]:
    """The moves of a new claim, the likeliest first, whatever was searched before."""
    frame = claim.stack[0]
    first_moves(claim.board, frame, claim.status)
    return sorted(frame[MOVES:][: frame[MOVES_LEFT]].tolist(), reverse=True)


@kernel
def prove(claim: Claim, memory: Memory, positions: int) -> int:
    """Search the position whose cards and turn are in frame `status[DEPTH]` of the stack.

    Returns UNFINISHED after about `positions` more positions; the same call then carries on.
    """
    board, stack, status = claim.board, claim.stack, claim.status
    depth, pause = status[DEPTH], status[POSITIONS] + positions
    cards, turn = stack[depth, CARDS], stack[depth, TURN]
    while status[POSITIONS] < pause:
        status[POSITIONS] += 1
        frame = stack[index(depth)]
        answer: int = open_frame(claim, memory, frame, cards, turn)
        while answer != UNFINISHED:
            if depth == 0:
                return answer
            depth -= 1
            frame = stack[index(depth)]
            take_back(board, frame)
            mover_won = answer != frame[TURN]
            if mover_won:
                frame[KILLER] = frame[PLAYED] & 1023
            elif frame[MOVES_LEFT]:
                break
            cost = status[POSITIONS] - frame[FIRST_POSITION]
            remember(memory.large, frame[KEY_LOW], frame[KEY_HIGH], answer, cost)
        cards, turn = play(board, frame, take_best_move(frame)), 1 - frame[TURN]
        depth += 1
    status[DEPTH], stack[depth, CARDS], stack[depth, TURN] = depth, cards, turn
    return UNFINISHED
