"""Gin Rummy. Masks are in the order of `melds`."""

import numpy as np

from rehydrate_games.gin_rummy import DONE, KNOCK, MELD, GinRummySettings
from rehydrate_games.parts.families.melds import all_melds, meld_mask
from rehydrate_games.parts.families.rummy import DISCARD, PILE, STOCK
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    ROUND,
    SCORES,
    clear,
    deal,
    draw,
    end_features,
    end_round,
    feature,
    take,
)
from rehydrate_solvers.simulators.melds import (
    BIT_AT,
    BIT_OF,
    beside,
    deadwood,
    in_melds,
    list_bits,
    nearness,
    outs,
    pips,
    ranks_with,
    threats,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, HAND_SIZE, MAX_TURNS, TARGET, ROUNDS, LIMIT = range(OWN, OWN + 6)
GIN_BONUS, UNDERCUT_BONUS, GIN_SAFE, WALL, SHORTEST, DISCARD_TAKEN = range(OWN + 6, OWN + 12)
STEP, TURNS, UNDEALT, TOP, TAKEN, SETS, RUNS = range(OWN + 12, OWN + 19)
# For each player. KNOWN cards came from the pile. SPURNED ones were discarded, or left on it.
HAND, KNOWN, SPURNED, SIZE = range(OWN + 19, OWN + 27, 2)
DRAWING, DISCARDING, MELDING = range(3)
USUAL_POINTS = 20  # of a round

MELDS = np.zeros((4, len(all_melds(2))), np.int64)  # by the fewest cards in a meld
for _shortest in (2, 3):
    MELDS[_shortest, : len(all_melds(_shortest))] = all_melds(_shortest)


def parameters(s: GinRummySettings) -> list[int]:
    match = [meld_mask(s.deck), s.hand_size, s.max_turns, s.target, s.rounds, s.knock_below]
    return [*match, s.gin_bonus, s.undercut_bonus, s.gin_safe, s.wall, s.min_meld, s.discard_taken]


@kernel
def start(s: Array) -> None:
    clear(s, STEP, SIZE)
    s[UNDEALT], s[PLAYER] = s[DECK], s[ROUND] % 2
    s[TOP] = 1 << take(s, UNDEALT)
    for player in range(2):
        s[HAND + player] = deal(s, UNDEALT, s[HAND_SIZE])


@kernel
def moves(s: Array, actions: Array) -> int:
    hand, shortest, listed = s[HAND + s[PLAYER]], s[SHORTEST], 0
    if s[STEP] == DRAWING:
        actions[0], actions[1] = STOCK, PILE
        return 2
    if s[STEP] == MELDING:
        for index, meld in enumerate(MELDS[shortest]):
            if meld and not meld & ~hand and deadwood(hand ^ meld, shortest) < s[LIMIT]:
                actions[listed], listed = MELD + index, listed + 1
        actions[listed] = DONE
        return listed + (pips(hand) < s[LIMIT])
    cards, knocks = hand if s[DISCARD_TAKEN] else hand & ~s[TAKEN], 0
    listed = list_bits(actions, 0, DISCARD, cards)
    if pips(hand & ~in_melds(hand, shortest)) - 10 < s[LIMIT]:
        while cards:
            card, cards = cards & -cards, cards & (cards - 1)
            knocks |= card * (deadwood(hand ^ card, shortest) < s[LIMIT])
    return list_bits(actions, listed, KNOCK, knocks)


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    if action == STOCK:
        s[SPURNED + player] |= s[TOP]
        s[HAND + player] |= 1 << take(s, UNDEALT)
        s[STEP] = DISCARDING
    elif action == PILE:
        s[HAND + player] |= s[TOP]
        s[KNOWN + player] |= s[TOP]
        s[STEP], s[TAKEN] = DISCARDING, s[TOP]
    elif action < DONE:
        s[TOP], s[TAKEN] = BIT_AT[(action - DISCARD) % 52], 0
        s[HAND + player] ^= s[TOP]
        s[KNOWN + player] &= ~s[TOP]
        s[SPURNED + player] |= s[TOP]
        if action >= KNOCK:
            s[STEP] = MELDING
        elif count(s[UNDEALT]) <= s[WALL] or s[TURNS] + 1 == s[MAX_TURNS]:
            score(s, player, 0)
        else:
            s[STEP], s[TURNS], s[PLAYER] = DRAWING, s[TURNS] + 1, 1 - player
    elif action == DONE:
        own = pips(s[HAND + player])
        is_safe = s[GIN_SAFE] and not own
        theirs = defence(s, s[HAND + 1 - player], not is_safe)
        if own < theirs or is_safe:
            score(s, player, theirs - own + (0 if own else s[GIN_BONUS]))
        else:
            score(s, 1 - player, own - theirs + s[UNDERCUT_BONUS])
    else:
        meld = MELDS[s[SHORTEST], action - MELD]
        s[HAND + player] ^= meld
        s[RUNS if beside(meld) & meld else SETS] |= meld


@helper
def laid_off(s: Array, cards: int) -> int:
    runs = s[RUNS]
    while beside(runs) & cards & ~runs:
        runs |= beside(runs) & cards
    return cards & (runs | ranks_with(s[SETS], 1))


@helper
def defence(s: Array, hand: int, may_lay_off: bool) -> int:
    least = deadwood(hand, s[SHORTEST])
    most = laid = laid_off(s, hand) if may_lay_off else 0
    while laid and least:
        if laid_off(s, laid) == laid:
            least = min(least, deadwood(hand ^ laid, s[SHORTEST]))
        laid = (laid - 1) & most
    return least


@helper
def score(s: Array, winner: int, points: int) -> None:
    s[SCORES + winner] += points
    short = s[TARGET] - max(s[SCORES], s[SCORES + 1])
    guess = 1 + (2 * s[TARGET] - s[SCORES] - s[SCORES + 1]) * 3 // (4 * USUAL_POINTS)
    if end_round(s, min(guess, s[ROUNDS] - s[ROUND] - 1) if short > 0 else 0):
        start(s)


@helper
def unseen_by(s: Array, player: int) -> int:
    return s[UNDEALT] | s[HAND + 1 - player] & ~s[KNOWN + 1 - player]


@helper
def prospects(hand: int, shortest: int, unseen: int) -> tuple[int, int, int]:
    """The deadwood, how many unseen cards would lower it, and by how many pips in all."""
    now, cards, helpers, hope = deadwood(hand, shortest), outs(hand, shortest) & unseen, 0, 0
    while cards:
        gain, cards = now - deadwood(hand | cards & -cards, shortest), cards & (cards - 1)
        helpers, hope = helpers + (gain >= 0), hope + (gain + 6) * (gain >= 0)
    return now, helpers, hope


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, step, shortest = s[PLAYER], s[STEP], s[SHORTEST]
    hand, unseen, known = s[HAND + player], unseen_by(s, player), s[KNOWN + 1 - player]
    spurned, loose = s[SPURNED + 1 - player], hand & ~in_melds(hand, shortest)
    now, helpers, hope = prospects(hand, shortest, unseen)
    feature(out, 0, step)
    feature(out, 1 + step, now)
    feature(out, 4, min(count(s[UNDEALT]) - s[WALL], s[MAX_TURNS] - s[TURNS]))
    feature(out, 5, s[TURNS])
    feature(out, 6, 8 * min(count(known), 7) + min(count(in_melds(known, 2)), 7))
    feature(out, 7, 16 * step + helpers)
    feature(out, 8, hope // 4)
    feature(out, 9, 16 * step + count(loose))
    feature(out, 10, s[LIMIT])
    feature(out, 11, pips(unseen) * 8 // max(count(unseen), 1) - 24)
    feature(out, 12, pips(spurned) * 4 // max(count(spurned), 1))
    cards = loose
    while cards:
        card, cards = cards & -cards, cards & (cards - 1)
        live = count(outs(hand, shortest) & ~outs(hand ^ card, shortest) & unseen)
        feature(out, 13, 4 * pips(card) + min(live, 3))
    end_features(out)
    for move in range(listed):
        action, after, kind = actions[move], hand, 0
        if action == PILE:
            kind, least, cards = 1, 1000, hand
            while cards:  # as if with the discard that looks best
                card, cards = cards & -cards, cards & (cards - 1)
                if card & loose or not loose & ~in_melds(hand | s[TOP], shortest):
                    left, _, more = prospects(hand ^ card | s[TOP], shortest, unseen)
                    if 8 * left - more < least:
                        least, after = 8 * left - more, hand ^ card | s[TOP]
            feature(out, 8, 2 * pips(s[TOP]) + (in_melds(hand | s[TOP], shortest) & s[TOP] != 0))
            feature(out, 9, nearness(s[TOP], hand))
        elif DISCARD <= action < DONE:
            card = BIT_AT[(action - DISCARD) % 52]
            kind, after = 2 + (action >= KNOCK), hand ^ card
            feature(out, 10, lowest(card) // 4 + 16 * (card & loose == 0))
            feature(out, 11, nearness(card, after))
            feature(out, 12, 8 * min(threats(card, known), 2) + threats(card, unseen | known))
            feature(out, 13, nearness(card, known))
            feature(out, 14, nearness(card, spurned))
        elif action >= DONE:
            kind = 4 + (action == DONE)
            after = hand if action == DONE else hand ^ MELDS[shortest, action - MELD]
            feature(out, 15, (pips(hand) if action == DONE else deadwood(after, shortest)) - now)
        left, helpers, more = prospects(after, shortest, unseen)
        feature(out, 0, 8 * kind + min(helpers, 7))
        feature(out, 1 + (kind == 3), left)
        feature(out, 3, 32 + left - now)
        feature(out, 4, 32 + (more - hope) // 3)
        feature(out, 5, 32 + left - now - (more - hope) // 6)
        feature(out, 6, 8 * kind + min(max(left - s[LIMIT] + 4, 0) // 2, 7))
        feature(out, 7, 8 * kind + min(count(after & ~in_melds(after, shortest)), 7))
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    """The other hand is not random: its holder has had turns to improve it, and has not knocked."""
    other, shortest = 1 - player, s[SHORTEST]
    s[UNDEALT], known = unseen_by(s, player), s[KNOWN + other]
    hand = known | deal(s, UNDEALT, count(s[HAND + other] & ~known))
    for _ in range((s[TURNS] + 1) // 2 - count(known) if s[UNDEALT] else 0):
        drawn = 1 << draw(s, s[UNDEALT])
        cards, least, swap = (hand | drawn) & ~known, 1000, 0
        while cards:
            card, cards = cards & -cards, cards & (cards - 1)
            after = (hand | drawn) ^ card
            left = deadwood(after, shortest)
            burden = left - 2 * count(outs(after, shortest) & s[UNDEALT])
            if left >= s[LIMIT] and burden < least:
                least, swap = burden, drawn ^ card
        hand, s[UNDEALT] = hand ^ swap, s[UNDEALT] ^ swap
    s[HAND + other] = hand


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(spread=25.0),
    bit_of=BIT_OF,
)
