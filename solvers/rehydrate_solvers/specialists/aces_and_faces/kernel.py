"""Aces and Faces on bitboards: can the player who holds a card reach their aim?

One player, the attacker, aims to win, and the defender aims to draw or better. A move is a whole
turn: place the card, then hand over a *safe* one, which completes no line. A player with no such
move has lost. `lookups.py` explains spots, slants, corners, qualities and goals.
"""

from typing import NamedTuple

import numpy as np

from rehydrate_solvers.search.compiled import Ints
from rehydrate_solvers.specialists.aces_and_faces.lookups import Lookups
from rehydrate_solvers.support.jit import count, helper, kernel, lowest

index = np.uint64  # an unsigned index spares numba its test for negative ones

FALSE, TRUE, UNKNOWN = 0, 1, -1
EACH_BYTE = 0x0101010101010101
EACH_FIRST_CARD, ALL_REPLIES = 0x1000100010001000, 0x0FFF0FFF0FFF0FFF  # in a word of `endings`

# Depths, in cards placed, up to which each costly step repays its time.
LAST_LOOK_AHEAD, LAST_STORED, LAST_COUNT_OF_REPLIES = 6, 7, 7
KEY_BITS = 7 * 4 + 18  # the traits of 7 cards, the walls, the aim and the shape
UNSETTLED_COST = 10  # in replies: open edges widen every later turn too

# Columns of the stack, whose row is the number of cards placed. The first six are a Board.
STRAIGHT, SLANT, STRAIGHT_COUNT, SLANT_COUNT, EMPTY, LEFT = range(6)
CORNERS, REACH, NEAR, CARD, CELL, KEY, FIRST_POSITION, MOVES_LEFT, MOVES = range(6, 15)
STACK_SHAPE = (17, MOVES + 48 * 14)

# Entries of the status array, which lets a search pause and go on.
DEPTH, POSITIONS, ROOT, ROOT_CELLS, ROOT_DEFENDS, TOUCHING, STATUS_SIZE = range(7)


class Board(NamedTuple):
    straight: int  # the qualities that each line's cards share
    slant: int
    straight_count: int  # how many cards each line has
    slant_count: int
    empty: int  # spots
    left: int  # cards not placed


@helper
def qualities(card: int) -> int:
    return card | (card ^ 15) << 4


@helper
def any_byte(word: int) -> int:
    word |= word >> 32
    word |= word >> 16
    return (word | word >> 8) & 255


@helper
def placed(look: Lookups, board: Board, spot: int, card: int, slants: int) -> Board:
    straight, slant = look.lines[index(spot), 0], look.lines[index(spot), 1]
    lacking = 255 ^ qualities(card)
    return Board(
        board.straight & ~(straight * lacking),
        board.slant & ~(slant * lacking) & slants,
        board.straight_count + straight,
        board.slant_count + slant,
        board.empty ^ 1 << spot,
        board.left ^ 1 << card,
    )


@helper
def lines_of_three(shared: int, counts: int) -> int:
    return shared & (counts & counts >> 1 & EACH_BYTE) * 255


@helper
def safe_cards(look: Lookups, board: Board) -> int:
    threats = lines_of_three(board.straight, board.straight_count)
    threats |= lines_of_three(board.slant, board.slant_count)
    return board.left & int(look.safe[index(any_byte(threats))])


# The last six cards, once every empty spot is open and the edges are settled.


@helper
def joined_endings(look: Lookups, board: Board, part: int) -> tuple[int, ...]:
    spots, cards = look.last_spots[index(board.empty)], look.last_cards[index(board.left)]
    straight, slant = board.straight, board.slant
    early = a = b = c = d = e = f = 0
    while straight | slant:
        goal = lowest(straight) if straight else 64 + lowest(slant)
        straight, slant = straight & straight - 1, slant if straight else slant & slant - 1
        lacking, suiting = spots >> 4 * (goal >> 3) & 15, cards >> 4 * (goal & 7) & 15
        row = look.endings[index(part), index(16 * lacking + suiting)]
        early, a, b, c = early | row[0], a | row[1], b | row[2], c | row[3]
        d, e, f = d | row[4], e | row[5], f | row[6]
    return early, a, b, c, d, e, f


@helper
def hands_over_four(look: Lookups, board: Board, defends: int) -> bool:
    """Whether one of the last four cards, handed over, reaches the aim. No move is tried."""
    third = joined_endings(look, board, 0)
    good = third[0]  # a reply that hands back a winning card
    if defends:
        good |= ~(third[1] & third[2] & third[3] & third[4] & third[5] & third[6])
    else:
        one_way, other_way = joined_endings(look, board, 1), joined_endings(look, board, 2)
        for word in range(1, 7):
            good |= ~third[word] & one_way[word] & other_way[word]
    refuted = (~good & ALL_REPLIES) + ALL_REPLIES  # any bad reply carries into its card's bit
    return bool(~(refuted | third[0]) & EACH_FIRST_CARD)


@helper
def places_of_five(look: Lookups, board: Board, card: int, defends: int) -> bool:
    spots = board.empty
    while spots:
        after = placed(look, board, lowest(spots), card, -1)
        spots &= spots - 1
        if safe_cards(look, after) and hands_over_four(look, after, defends):
            return True
    return False


@helper
def places_of_six(look: Lookups, board: Board, card: int, defends: int, status: Ints) -> bool:
    spots = board.empty
    while spots:
        after = placed(look, board, lowest(spots), card, -1)
        spots &= spots - 1
        cards = safe_cards(look, after)
        while cards:
            status[POSITIONS] += 1
            if not places_of_five(look, after, lowest(cards), 1 - defends):
                return True
            cards &= cards - 1
    return False


# The table of answers. An entry is, from the top: the work that it took, the key, the answer.


@helper
def defends_at(status: Ints, depth: int) -> int:
    return int(status[ROOT_DEFENDS] + status[ROOT] + depth) & 1


@helper
def canonical_key(look: Lookups, stack: Ints, status: Ints, depth: int) -> int:
    """Like `symmetry.board_key`, but traits are compared with those of the card in hand.

    It spells out the whole position: it is no hash, and cannot collide.
    """
    corners, in_hand = stack[depth, CORNERS], stack[depth, CARD]
    walled = (count(corners) == 2) & (status[TOUCHING] == 0)
    top = lowest(corners) + count(corners & 15) - 1
    left = lowest(corners >> 4) + count(corners >> 4) - 1
    shape = cells = 0
    for turn in range(depth):
        spot = look.spot[index(stack[turn, CELL])]
        cell = spot - 4 * top & 12 | spot - left & 3
        shape, cells = shape | 1 << cell, cells | cell << 4 * turn
    least, best = look.shapes[index(walled), index(shape)], 1 << KEY_BITS
    symmetries = least >> 16
    while symmetries:
        image = look.images[index(lowest(symmetries))]
        symmetries &= symmetries - 1
        turned = traits = 0
        for turn in range(depth):
            turned |= 1 << image[index(cells >> 4 * turn & 15)]
        for turn in range(depth):
            place = count(turned & (1 << image[index(cells >> 4 * turn & 15)]) - 1)
            a_byte_each = (stack[turn, CARD] ^ in_hand) * 0x204081 & EACH_BYTE
            traits |= a_byte_each << place
        best = min(best, sorted_traits(traits))
    return int(best << 18 | walled << 17 | defends_at(status, depth) << 16 | least & 0xFFFF)


@helper
def sorted_traits(traits: int) -> int:
    a, b, c, d = traits & 255, traits >> 8 & 255, traits >> 16 & 255, traits >> 24
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
    return a | min(b, c) << 7 | max(b, c) << 14 | d << 21


@helper
def bucket_of(table: Ints, key: int) -> np.uint64:
    mixed = (key ^ key >> 23) * 0x2545F4914F6CDD1D
    return index(mixed >> 36 & len(table) - 1)


@helper
def recall(table: Ints, key: int) -> int:
    bucket = table[bucket_of(table, key)]
    for slot in range(8):
        entry = int(bucket[slot])
        if entry >> 1 & (1 << KEY_BITS) - 1 == key:
            return entry & 1
    return UNKNOWN


@helper
def remember(table: Ints, key: int, answer: int, work: int) -> None:
    bucket, cheapest = table[bucket_of(table, key)], 0
    for slot in range(1, 8):
        cheapest = slot if bucket[slot] < bucket[cheapest] else cheapest
    bucket[cheapest] = min(work >> 4, 0xFFFF) << KEY_BITS + 1 | key << 1 | answer


# The search above the last six cards.


@helper
def pack_move(cost: int, cell: int, card: int) -> int:
    return cost << 10 | cell << 4 | card


@helper
def unpack_move(move: int) -> tuple[int, int]:
    return move >> 4 & 63, move & 15


@helper
def board_at(frame: Ints) -> Board:
    return Board(frame[0], frame[1], frame[2], frame[3], frame[4], frame[5])


@helper
def play(look: Lookups, stack: Ints, depth: int, cell: int, card: int) -> None:
    """Place the card in hand and hand over `card`, into the next frame."""
    frame, after = stack[depth], stack[depth + 1]
    corners = frame[CORNERS] & look.corners[index(cell)]
    spot, slants = look.spot[index(cell)], look.slants[index(corners)]
    board = placed(look, board_at(frame), spot, frame[CARD], slants)
    after[0], after[1], after[2], after[3], after[4], after[5] = board
    after[REACH] = frame[REACH] & look.reach[index(cell)]
    after[NEAR] = frame[NEAR] | look.near[index(cell)]
    frame[CELL], after[CORNERS], after[CARD] = cell, corners, card


@helper
def add_replies(look: Lookups, board: Board, cells: int, moves: Ints) -> None:
    """Add to each move's cost the replies that it allows: exactly, if the edges are settled."""
    straight_3 = lines_of_three(board.straight, board.straight_count)
    slant_3 = lines_of_three(board.slant, board.slant_count)
    straight_2 = lines_of_three(board.straight, board.straight_count + EACH_BYTE)
    slant_2 = lines_of_three(board.slant, board.slant_count + EACH_BYTE)
    while cells:
        spot = index(look.spot[index(lowest(cells))])
        cells &= cells - 1
        straight, slant = look.lines[spot, 0] * 255, look.lines[spot, 1] * 255
        safe = board.left & look.safe[index(any_byte(straight_3 & ~straight | slant_3 & ~slant))]
        growing = any_byte(straight_2 & straight | slant_2 & slant)
        for move in range(len(moves)):
            card = unpack_move(moves[move])[1]
            replies = count(safe & look.safe[index(growing & qualities(card))] & ~(1 << card))
            moves[move] += pack_move(replies, 0, 0)


@helper
def list_moves(look: Lookups, frame: Ints, depth: int, cells: int) -> int:
    """Fill in the frame's moves. Those that leave the fewest replies cost least."""
    board, end = board_at(frame), MOVES
    while cells:
        cell = index(lowest(cells))
        cells &= cells - 1
        corners = frame[CORNERS] & look.corners[cell]
        after = placed(look, board, look.spot[cell], frame[CARD], look.slants[index(corners)])
        cards, start = safe_cards(look, after), end
        cost = count(cards) + UNSETTLED_COST * (count(corners) - 2)
        while cards:
            frame[index(end)] = pack_move(cost, np.int64(cell), lowest(cards))
            cards &= cards - 1
            end += 1
        if depth <= LAST_COUNT_OF_REPLIES:
            next_cells = frame[REACH] & look.reach[cell] & (frame[NEAR] | look.near[cell])
            add_replies(look, after, next_cells, frame[start:end])
    return end - MOVES


@helper
def take_cheapest_move(frame: Ints) -> int:
    frame[MOVES_LEFT] -= 1
    last = index(MOVES + frame[MOVES_LEFT])
    cheapest = int(frame[last])
    for place in range(index(MOVES), last):
        cheapest, frame[place] = min(cheapest, frame[place]), max(cheapest, frame[place])
    return cheapest


@helper
def enter(look: Lookups, stack: Ints, table: Ints, status: Ints, depth: int) -> int:
    """The answer at a new frame if it is quick to find. Otherwise list the moves to search."""
    frame, defends = stack[depth], defends_at(status, depth)
    cells = frame[REACH] & frame[NEAR]
    frame[FIRST_POSITION], frame[KEY] = status[POSITIONS], 0
    status[POSITIONS] += 1
    if depth == 15:
        return TRUE if defends else FALSE  # the last card was safe, so it is a draw
    if depth == status[ROOT]:
        cells = status[ROOT_CELLS]
    elif depth <= LAST_STORED:
        frame[KEY] = canonical_key(look, stack, status, depth)
        answer: int = recall(table, frame[KEY])
        if answer != UNKNOWN:
            return answer
    elif 10 <= depth <= 11 and count(frame[CORNERS]) == 2 and cells == frame[REACH]:
        if depth == 10:
            return int(places_of_six(look, board_at(frame), frame[CARD], defends, status))
        return int(places_of_five(look, board_at(frame), frame[CARD], defends))
    frame[MOVES_LEFT] = list_moves(look, frame, depth, cells)
    if depth <= LAST_LOOK_AHEAD and defends:  # perhaps some move is already known to hold
        for place in range(MOVES, MOVES + frame[MOVES_LEFT]):
            cell, card = unpack_move(frame[place])
            play(look, stack, depth, cell, card)
            if recall(table, canonical_key(look, stack, status, depth + 1)) == FALSE:
                return TRUE
    return UNKNOWN


@kernel
def prove(look: Lookups, stack: Ints, table: Ints, status: Ints, positions: int) -> int:
    """TRUE or FALSE, or UNKNOWN after about so many positions: then call it again.

    The caller fills in frame 0 and each frame's CARD and CELL up to the root, where only
    ROOT_CELLS may be played. None of those may complete a line.
    """
    depth, stop = int(status[DEPTH]), status[POSITIONS] + positions
    answer = UNKNOWN
    while True:
        frame = stack[depth]
        if depth < status[ROOT]:
            cell, card = frame[CELL], stack[depth + 1, CARD]
        elif status[POSITIONS] >= stop:
            status[DEPTH] = depth
            return UNKNOWN
        else:
            answer = enter(look, stack, table, status, depth)
            while answer != UNKNOWN or not frame[MOVES_LEFT]:
                if answer == UNKNOWN:
                    answer = FALSE
                    close(table, status, frame, answer)
                if depth == status[ROOT]:
                    return answer
                depth -= 1
                frame, answer = stack[depth], TRUE if answer == FALSE else UNKNOWN
                if answer == TRUE:
                    close(table, status, frame, answer)
            cell, card = unpack_move(take_cheapest_move(frame))
        play(look, stack, depth, cell, card)
        depth += 1


@helper
def close(table: Ints, status: Ints, frame: Ints, answer: int) -> None:
    if frame[KEY]:
        remember(table, frame[KEY], answer, status[POSITIONS] - frame[FIRST_POSITION])
