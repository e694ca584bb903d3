"""Six Card Golf. The scores are negative, so that the highest wins."""

import numpy as np

from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_games.six_card_golf import (
    DISCARD,
    FLIP,
    PILE,
    PLACE,
    STOCK,
    SixCardGolfSettings,
    points,
)
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    RANK,
    ROUND,
    SCORES,
    SEATS,
    clear,
    end_features,
    end_round,
    feature,
    list_cards,
    seat_after,
    take,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel
from rehydrate_solvers.tables.rows import Array

DECK, ROUNDS, COLUMNS, FLIPS, MUST_PLACE, MAX_TURNS = range(OWN, OWN + 6)
UNDEALT, FIRST_STOCK, RESHUFFLED, BURIED, FLIPS_LEFT, TURNS = range(OWN + 6, OWN + 12)
TOP, HELD, MAY_DISCARD, GRID = range(OWN + 12, OWN + 16)  # six slots for each player
SIZE = GRID + 24
NO_CARD = -1
POINTS = np.array([points(card) for card in ALL_CARDS[:13]])  # by rank
FINE = 4  # expected points are counted in quarters


def parameters(s: SixCardGolfSettings) -> list[int]:
    return [mask_of(s.deck), s.rounds, s.columns, s.flips, s.must_place, s.max_turns]


@kernel
def start(s: Array) -> None:
    clear(s, UNDEALT, TOP)
    for place in range(TOP, SIZE):
        s[place] = NO_CARD
    s[UNDEALT], s[FLIPS_LEFT], s[PLAYER] = s[DECK], s[SEATS] * s[FLIPS], s[ROUND] % s[SEATS]
    s[FIRST_STOCK] = count(s[DECK]) - s[SEATS] * 2 * s[COLUMNS] - 1
    s[TOP] = take(s, UNDEALT)


@helper
def face_down(s: Array, seat: int) -> int:
    """A mask of slots."""
    slots = 0
    for slot in range(2 * s[COLUMNS]):
        slots |= (s[GRID + 6 * seat + slot] == NO_CARD) << slot
    return slots


@kernel
def moves(s: Array, actions: Array) -> int:
    if s[FLIPS_LEFT]:
        return list_cards(actions, 0, FLIP, face_down(s, s[PLAYER]))
    if s[HELD] == NO_CARD:
        actions[0], actions[1] = STOCK, PILE
        return 2
    listed = list_cards(actions, 0, PLACE, (1 << 2 * s[COLUMNS]) - 1)
    actions[listed] = DISCARD
    return listed + s[MAY_DISCARD]


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    if action < STOCK:
        s[GRID + 6 * player + action - FLIP] = take(s, UNDEALT)
        s[FLIPS_LEFT] -= 1
        s[PLAYER] = seat_after(s, player, s[FLIPS_LEFT] % s[FLIPS] == 0)
    elif action == STOCK:
        if not s[FIRST_STOCK] and not s[RESHUFFLED]:
            s[RESHUFFLED], s[BURIED] = s[BURIED], 0
        s[HELD], s[MAY_DISCARD] = take(s, UNDEALT if s[FIRST_STOCK] else RESHUFFLED), True
        s[FIRST_STOCK] = max(s[FIRST_STOCK] - 1, 0)
    elif action == PILE:
        s[HELD], s[TOP], s[MAY_DISCARD] = s[TOP], NO_CARD, not s[MUST_PLACE]
    else:
        card, place = s[HELD], GRID + 6 * player + action - PLACE
        if action != DISCARD:
            card, s[place] = take(s, UNDEALT) if s[place] == NO_CARD else s[place], card
        s[BURIED] |= 0 if s[TOP] == NO_CARD else 1 << s[TOP]
        s[TOP], s[HELD], s[TURNS] = card, NO_CARD, s[TURNS] + 1
        s[PLAYER] = seat_after(s, player, 1)
        if not face_down(s, player) or s[TURNS] == s[MAX_TURNS]:
            turn_up_the_rest(s)


@helper
def turn_up_the_rest(s: Array) -> None:
    for seat in range(s[SEATS]):
        for place in range(GRID + 6 * seat, GRID + 6 * seat + 2 * s[COLUMNS]):
            if s[place] == NO_CARD:
                s[place] = take(s, UNDEALT)
        s[SCORES + seat] -= expected(s, seat, 0) // FINE
    if end_round(s, s[ROUNDS] - s[ROUND] - 1):
        start(s)


@helper
def column_points(card: int, other: int, usual: int) -> int:
    """`usual` is what a card that is face down counts."""
    if card != NO_CARD and other != NO_CARD and card % 13 == other % 13:
        return 0
    first = usual if card == NO_CARD else FINE * POINTS[card % 13]
    return first + (usual if other == NO_CARD else FINE * POINTS[other % 13])


@helper
def expected(s: Array, seat: int, usual: int) -> int:
    whole = 0
    for place in range(GRID + 6 * seat, GRID + 6 * seat + s[COLUMNS]):
        whole += column_points(s[place], s[place + s[COLUMNS]], usual)
    return whole


@helper
def column_of(s: Array, seat: int, slot: int) -> tuple[int, int]:
    """The card in a slot, and the one above or below it."""
    other = slot + s[COLUMNS] if slot < s[COLUMNS] else slot - s[COLUMNS]
    return s[GRID + 6 * seat + slot], s[GRID + 6 * seat + other]


@helper
def best_saving(s: Array, seat: int, card: int, usual: int) -> int:
    most = -1000
    for slot in range(2 * s[COLUMNS]):
        old, other = column_of(s, seat, slot)
        most = max(most, column_points(old, other, usual) - column_points(card, other, usual))
    return most


@helper
def rank_of(card: int) -> int:
    return 13 if card == NO_CARD else card % 13


@helper
def copies_left(s: Array, card: int) -> int:
    return 0 if card == NO_CARD else min(count(s[UNDEALT] & RANK << card % 13), 3)


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, held, usual = s[PLAYER], s[HELD], 0
    for rank in range(13):
        usual += FINE * POINTS[rank] * count(s[UNDEALT] & RANK << rank)
    usual, rival = usual // max(count(s[UNDEALT]), 1), seat_after(s, player, 1)
    own, down, least, nearest = expected(s, player, usual), count(face_down(s, player)), 1000, 6
    for steps in range(s[SEATS]):
        seat = seat_after(s, player, steps)
        if steps:
            least = min(least, expected(s, seat, usual))
            nearest = min(nearest, count(face_down(s, seat)))
        for slot in range(2 * s[COLUMNS] * (steps < 2)):
            card, other = column_of(s, seat, slot)
            if card == NO_CARD or rank_of(card) == rank_of(other):
                feature(out, 8 + steps, 2 * (card == NO_CARD) + (other == NO_CARD))
            else:
                group = 10 + 2 * steps + (other == NO_CARD)
                feature(out, group, 4 * rank_of(card) + copies_left(s, card))
    card = s[TOP] if held == NO_CARD else held
    feature(out, 0, 4 * s[SEATS] + (0 if s[FLIPS_LEFT] else 1 + (held != NO_CARD)))
    feature(out, 1, 8 * down + nearest)
    feature(out, 2, 32 + (least - own) // FINE)
    feature(out, 3, 8 + own // FINE)
    feature(out, 4, usual)
    feature(out, 5 + (held != NO_CARD), 16 + best_saving(s, player, card, usual) // 2)
    feature(out, 7, min(s[MAX_TURNS] - s[TURNS], 10))
    end_features(out)
    for move in range(listed):
        action, given = actions[move], NO_CARD
        if action < STOCK:
            feature(out, 0, 16 + rank_of(column_of(s, player, action - FLIP)[1]))
        elif action == STOCK:
            feature(out, 0, 0)
        elif action == PILE:
            feature(out, 0, 32 + rank_of(card))
            feature(out, 1, 16 + best_saving(s, player, card, usual) // 2)
            feature(out, 2, 16 + best_saving(s, rival, card, usual) // 2)
        elif action == DISCARD:
            given = held
            feature(out, 0, 48 + rank_of(held))
        else:
            given, other = column_of(s, player, action - PLACE)
            saving = column_points(given, other, usual) - column_points(held, other, usual)
            pairs, is_down = rank_of(held) == rank_of(other), given == NO_CARD
            feature(out, 3, 32 + saving // 2)
            feature(out, 4, rank_of(held) + 16 * pairs + 32 * is_down)
            feature(out, 5, 4 * rank_of(other) + copies_left(s, other))
            feature(out, 6, 4 * rank_of(given) + copies_left(s, given))
            feature(out, 7 + (is_down and down == 1), 32 + (least - own + saving) // FINE)
            feature(out, 9, 8 * (down - is_down) + copies_left(s, held) + 4 * (other == NO_CARD))
        if given != NO_CARD:
            feature(out, 10, 16 + best_saving(s, rival, given, usual) // 2)
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    """A card that is face down is drawn only when it is turned up."""


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize), parameters, SIZE, Tuning(spread=12.0)
)
