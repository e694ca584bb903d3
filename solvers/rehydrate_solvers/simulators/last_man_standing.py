"""Last Man Standing. A set of cells is a mask in reading order."""

from rehydrate_games.last_man_standing import GO, PICK, PLACE, REMOVE, LastManStandingSettings
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    RANK,
    ROUND,
    SCORES,
    SEATS,
    end_features,
    end_round,
    feature,
    list_cards,
    next_with,
    seat_after,
    take,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, SIDE, KINGS, COLLECT, CAPTURE, BEAMING, REDEAL, HAS_RESERVES = range(OWN, OWN + 8)
ALL, NOT_LEFT, NOT_RIGHT, STARTS = range(OWN + 8, OWN + 12)  # STARTS is for each player
STEP, IN_QUESTION, FILLED, TOKENS, UNCLAIMED, REDEAL_PILE, DISCARDS, DEALT = range(
    OWN + 15, OWN + 23
)
TOKEN, RESERVES, COLLECTED, OF_SUIT, OF_RANK = range(OWN + 23, OWN + 43, 4)
BOARD, ORDER = OF_RANK + 13, OF_RANK + 13 + 52  # cards by cell, and as they were first dealt
SIZE = ORDER + 52
STARTING, TURN, PLACING, GOING, REMOVING, PROMOTING, CLAIMING = range(7)
CAPTURES, REDEALS = ("off", "win", "lose"), ("off", "shuffle", "ordered")
OFF, LOSE, ORDERED, KING = 0, 2, 2, 11


def parameters(s: LastManStandingSettings) -> list[int]:
    cells = range(s.size**2)
    rules = [s.kings, s.collect, CAPTURES.index(s.capture), s.beaming, REDEALS.index(s.redeal)]
    edges = [mask_of(c for c in cells if c % s.size != edge) for edge in (-1, 0, s.size - 1)]
    starts = [mask_of(s.starts(player)) for player in range(s.players)]
    return [mask_of(s.deck), s.size, *rules, s.reserves, *edges, *starts]


@kernel
def start(s: Array) -> None:
    s[DEALT], cells = s[DECK], s[SIDE] ** 2
    for place in range(cells + 3):
        s[ORDER + place] = s[BOARD + place] = take(s, DEALT)
    last = BOARD + cells + 2
    rank, swap = s[last] % 13, last
    if s[last - 2] % 13 == rank or s[last - 1] % 13 == rank:  # its rank must lie on the board
        for place in range(last - 1, BOARD - 1, -1):
            swap = place if s[place] % 13 != rank else swap
        for place in (BOARD + cells // 2, last - 1, last - 2):
            swap = place if s[place] % 13 != rank else swap
    s[swap], s[last] = s[last], s[swap]
    for cell in range(cells):
        put(s, cell, s[BOARD + cell])
    s[REDEAL_PILE], first, second = 1 << s[last], 1 << s[last - 2], 1 << s[last - 1]
    if s[HAS_RESERVES] and s[SEATS] == 2:
        s[RESERVES], s[RESERVES + 1] = first, second
    else:
        s[UNCLAIMED if s[HAS_RESERVES] else DISCARDS] = first | second


@helper
def put(s: Array, cell: int, card: int) -> None:
    """Also takes a card off, if it lies there."""
    s[BOARD + cell] = card
    for place in (FILLED, OF_SUIT + card // 13, OF_RANK + card % 13):
        s[place] ^= 1 << cell


@helper
def around(s: Array, cells: int) -> int:
    sideways = (cells & s[NOT_LEFT]) >> 1 | (cells & s[NOT_RIGHT]) << 1
    return (sideways | cells << s[SIDE] | cells >> s[SIDE]) & s[ALL]


@helper
def card_at(s: Array, cell: int) -> int:
    """The cell is a mask."""
    return s[BOARD + lowest(cell)]


@helper
def may_jump(s: Array) -> bool:
    return s[BEAMING] != 0 and not s[REDEAL_PILE]


@helper
def destinations(s: Array, here: int) -> int:
    cells = around(s, here) & s[FILLED]
    if may_jump(s):
        cells |= s[OF_RANK + card_at(s, here) % 13] & ~here
    return cells & ~s[TOKENS] if s[CAPTURE] == OFF else cells


@helper
def holes_for(s: Array, reserve: int) -> int:
    here, holes = s[TOKEN + s[PLAYER]], s[ALL] & ~s[FILLED]
    makes_a_jump = may_jump(s) and reserve % 13 == card_at(s, here) % 13
    return holes if makes_a_jump or destinations(s, here) else holes & around(s, here)


@helper
def usable_reserves(s: Array) -> int:
    usable = cards = s[RESERVES + s[PLAYER]]
    while cards:
        usable ^= 0 if holes_for(s, lowest(cards)) else cards & -cards
        cards &= cards - 1
    return usable


@helper
def removable(s: Array, left: int) -> int:
    is_king = s[KINGS] != 0 and left % 13 == KING
    return s[OF_RANK + left % 13] | s[OF_SUIT + left // 13] * is_king


@helper
def four_collected(s: Array) -> int:
    alike = RANK << s[IN_QUESTION] % 13
    return alike * (s[COLLECTED + s[PLAYER]] & alike == alike)


@kernel
def moves(s: Array, actions: Array) -> int:
    step, here = s[STEP], s[TOKEN + s[PLAYER]]
    if step == STARTING:
        return list_cards(actions, 0, GO, s[STARTS + s[PLAYER]])
    if step == REMOVING:
        return list_cards(actions, 0, REMOVE, removable(s, s[IN_QUESTION]) & ~here)
    if step == PLACING:
        return list_cards(actions, 0, PLACE, holes_for(s, s[IN_QUESTION]))
    if step in (PROMOTING, CLAIMING):
        return list_cards(actions, 0, PICK, s[UNCLAIMED] if step == CLAIMING else four_collected(s))
    listed = list_cards(actions, 0, GO, destinations(s, here))
    return list_cards(actions, listed, PICK, usable_reserves(s) if step == TURN else 0)


@kernel
def play(s: Array, action: int) -> None:
    player, step, here = s[PLAYER], s[STEP], s[TOKEN + s[PLAYER]]
    if step == STARTING:
        move_token(s, player, 1 << action - GO)
        s[PLAYER] = seat_after(s, player, 1)
        if not s[PLAYER]:
            start_turn(s, player + 1)
    elif action >= PLACE:
        s[RESERVES + player] ^= 1 << s[IN_QUESTION]
        put(s, action - PLACE, s[IN_QUESTION])
        s[STEP] = GOING
    elif action >= PICK:
        pick(s, action - PICK)
    elif action >= REMOVE:
        remove(s, 1 << action - REMOVE)
    elif s[TOKENS] >> action - GO & 1 and s[CAPTURE] == LOSE:
        put_out(s, here)
        start_turn(s, player + 1)
    else:
        put_out(s, 1 << action - GO)
        move_token(s, player, 1 << action - GO)
        s[STEP], s[IN_QUESTION] = REMOVING, card_at(s, here)
        if not s[ROUND] and not around(s, here) >> action - GO & 1:
            remove(s, here)


@helper
def move_token(s: Array, player: int, cell: int) -> None:
    s[TOKENS], s[TOKEN + player] = s[TOKENS] & ~s[TOKEN + player] | cell, cell


@helper
def put_out(s: Array, cell: int) -> None:
    """Whoever stands there."""
    if s[TOKENS] & cell:
        for seat in range(s[SEATS]):
            move_token(s, seat, s[TOKEN + seat] & ~cell)
        if count(s[TOKENS]) == 1:
            for seat in range(s[SEATS]):
                s[SCORES + seat] = s[TOKEN + seat] != 0
            end_round(s, 0)


@helper
def pick(s: Array, card: int) -> None:
    player = s[PLAYER]
    if s[STEP] == TURN:
        s[STEP], s[IN_QUESTION] = PLACING, card
        return
    s[RESERVES + player] |= 1 << card
    if s[STEP] == CLAIMING:
        s[RESERVES + next_with(s, player, TOKEN)] |= s[UNCLAIMED] ^ 1 << card
        s[UNCLAIMED] = 0
    else:
        s[DISCARDS] |= four_collected(s) ^ 1 << card
        s[COLLECTED + player] ^= four_collected(s)
    start_turn(s, player + (s[STEP] == PROMOTING))


@helper
def remove(s: Array, cell: int) -> None:
    player, card = s[PLAYER], card_at(s, cell)
    s[IN_QUESTION] = card
    put(s, lowest(cell), card)
    put_out(s, cell)
    if s[REDEAL_PILE] & RANK << card % 13:
        s[REDEAL_PILE] |= 1 << card
    else:
        s[COLLECTED + player if s[COLLECT] else DISCARDS] |= 1 << card
    if s[ROUND]:
        return
    if count(s[REDEAL_PILE]) == 4 and s[REDEAL] != OFF:
        redeal(s)
    if four_collected(s):
        s[STEP] = PROMOTING
    else:
        start_turn(s, player + 1)


@helper
def redeal(s: Array) -> None:
    s[DISCARDS], s[REDEAL_PILE] = s[DISCARDS] | s[REDEAL_PILE], 0
    for seat in range(s[SEATS]):
        s[DISCARDS], s[COLLECTED + seat] = s[DISCARDS] | s[COLLECTED + seat], 0
    holes, near, chosen, place = s[ALL] & ~s[FILLED], s[TOKENS], 0, ORDER
    while holes and count(chosen) < count(s[DISCARDS]):  # those nearest to a token
        if not near & holes:
            near |= around(s, near)
        cell = near & holes & -(near & holes)
        chosen, holes = chosen | cell, holes ^ cell
    while chosen:
        if s[REDEAL] == ORDERED:
            while not s[DISCARDS] >> s[place] & 1:
                place += 1
            s[DISCARDS] ^= 1 << s[place]
        put(s, lowest(chosen), s[place] if s[REDEAL] == ORDERED else take(s, DISCARDS))
        chosen &= chosen - 1


@helper
def start_turn(s: Array, seat: int) -> None:
    """For the first player from this seat on who can move. Those who cannot are out."""
    while not s[ROUND]:
        s[PLAYER], s[STEP], seat = seat % s[SEATS], TURN, seat + 1
        here = s[TOKEN + s[PLAYER]]
        if here and s[UNCLAIMED] and count(s[TOKENS]) == 2:
            s[STEP] = CLAIMING
        if here and (s[STEP] == CLAIMING or destinations(s, here) or usable_reserves(s)):
            return
        put_out(s, here)


@helper
def territory(s: Array, filled: int, mine: int, theirs: int) -> tuple[int, int]:
    """How many cards each of two tokens is nearer to."""
    free = filled & ~(mine | theirs)
    while around(s, mine | theirs) & free:
        mine |= around(s, mine) & free
        theirs |= around(s, theirs) & free & ~mine
        free &= ~(mine | theirs)
    return count(mine), count(theirs)


@helper
def describe_tokens(s: Array, out: Array, group: int, filled: int, here: int, there: int) -> None:
    """The mover's token and the rival's, on a board of these cells."""
    if not here or not there or here == there:
        feature(out, group, 63)
        return
    threat, own_threat = removable(s, card_at(s, there)), removable(s, card_at(s, here))
    ways, their_ways = around(s, here) & filled & ~there, around(s, there) & filled & ~here
    safe, their_safe = ways & ~threat, their_ways & ~own_threat
    own, theirs = territory(s, filled, here, there)
    feature(
        out, group, 2 * (threat & here != 0) + (own_threat & there != 0) + 4 * (filled & there == 0)
    )
    feature(out, group + 1, 8 * count(safe) + count(their_safe))
    feature(out, group + 2, 8 * count(ways) + count(ways & threat))
    feature(out, group + 3, 8 * count(their_ways) + count(their_ways & own_threat))
    feature(
        out,
        group + 4,
        count(around(s, safe) & filled & ~here) + 16 * min(count(threat & filled), 3),
    )
    feature(
        out,
        group + 5,
        count(around(s, their_safe) & filled & ~there) + 16 * min(count(own_threat & filled), 3),
    )
    feature(out, group + 6, own)
    feature(out, group + 7, theirs)
    # A step lands on a card whose rank the stepper can remove on the turn after.
    aims = their_aims = 0
    for _ in range(4):
        if safe:
            aims |= removable(s, card_at(s, safe & -safe))
        if their_safe:
            their_aims |= removable(s, card_at(s, their_safe & -their_safe))
        safe, their_safe = safe & (safe - 1), their_safe & (their_safe - 1)
    near, their_near = ways | around(s, ways) & filled, their_ways | around(s, their_ways) & filled
    feature(out, group + 8, 8 * min(count(aims & their_near), 7) + min(count(their_aims & near), 7))


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, step, filled = s[PLAYER], s[STEP], s[FILLED]
    rival = next_with(s, player, TOKEN)
    here, there = s[TOKEN + player], s[TOKEN + rival]
    reserves = min(count(s[RESERVES + player]), 2) * 3 + min(count(s[RESERVES + rival]), 2)
    feature(out, 0, 9 * step + reserves)
    feature(out, 1, count(filled))
    feature(out, 2, 8 * count(s[TOKENS]) + count(s[REDEAL_PILE]))
    describe_tokens(s, out, 4 + 9 * (step == REMOVING), filled, here, there)
    if step == REMOVING:
        cells = removable(s, s[IN_QUESTION]) & ~here
        pinches = 4 * min(count(cells & around(s, there)), 2) + min(
            count(cells & ~around(s, here)), 3
        )
        feature(out, 3, 16 * (cells & there != 0) + pinches)
    end_features(out)
    for move in range(listed):
        action = actions[move]
        if action < REMOVE:
            feature(
                out,
                0,
                2 * count(around(s, 1 << action - GO) & filled) + (s[TOKENS] >> action - GO & 1),
            )
            describe_tokens(s, out, 4, filled, 1 << action - GO, there)
        elif action < PICK:
            cell = 1 << action - REMOVE
            feature(
                out,
                1,
                8 * (s[TOKENS] & cell != 0) + count(s[REDEAL_PILE] & RANK << card_at(s, cell) % 13),
            )
            describe_tokens(s, out, 13, filled ^ cell, here, there)
        elif action < PLACE:
            feature(out, 2, 2 * step + (removable(s, action - PICK) & there != 0))
        else:
            cell = 1 << action - PLACE
            nearby = 2 * (around(s, cell) & here != 0) + (around(s, cell) & there != 0)
            feature(out, 3, 8 * nearby + count(around(s, cell) & filled))
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    """Nothing is hidden."""


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(doubt=0.2, by_minimax=True),
)
