"""Verish' Ne Verish'. A pile is a tally: four bits for each rank.

A player here remembers what they have put on this pile, but not who took the earlier ones.
"""

from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_games.verish_ne_verish import (
    ACCEPT,
    CHALLENGE,
    DISCARD,
    DONE,
    KEEP,
    NAME,
    PUT,
    VerishSettings,
)
from rehydrate_solvers.simulators.kernel import (
    OWN,
    PLAYER,
    SCORES,
    SEATS,
    SUIT,
    end_features,
    end_round,
    feature,
    list_cards,
    next_with,
    take,
)
from rehydrate_solvers.simulators.protocol import Kernels, Simulator, Tuning
from rehydrate_solvers.support.jit import count, helper, highest, kernel, lowest
from rehydrate_solvers.tables.rows import Array

DECK, SUITS, MAX_PLAY, MAX_TURNS, STEP, TURNS, STOCK, ASIDE = range(OWN, OWN + 8)
NAMED, PUTTING, CLAIM, CLAIMANT, PLAYS = range(OWN + 8, OWN + 13)
HAND, PUT_IN, SIZE = range(OWN + 13, OWN + 31, 6)  # for each player. PUT_IN leaves out the CLAIM.
NAMING, PLAYING, ANSWERING, DISCARDING = range(4)
ONES = 0x1111111111111


def parameters(s: VerishSettings) -> list[int]:
    return [mask_of(s.deck), s.suits, s.max_play, s.max_turns]


@helper
def size(tally: int) -> int:
    return count(tally & ONES) + 2 * count(tally & 2 * ONES) + 4 * count(tally & 4 * ONES)


@helper
def copies(tally: int, rank: int) -> int:
    return tally >> 4 * rank & 15


@helper
def ranks_of(tally: int, least: int) -> int:
    """A mask of the ranks with at least so many cards."""
    ranks, flags = 0, tally + (8 - least) * ONES & 8 * ONES
    while flags:
        ranks, flags = ranks | 1 << lowest(flags) // 4, flags & (flags - 1)
    return ranks


@helper
def deal_tally(s: Array, cards: int) -> int:
    tally = 0
    for _ in range(cards):
        tally += 1 << take(s, STOCK) % 13 * 4
    return tally


@kernel
def start(s: Array) -> None:
    s[STOCK], cards = s[DECK], count(s[DECK]) - 1
    s[ASIDE] = deal_tally(s, 1)
    for seat in range(s[SEATS]):
        s[HAND + seat] = deal_tally(s, cards // s[SEATS] + (seat < cards % s[SEATS]))


@kernel
def moves(s: Array, actions: Array) -> int:
    hand = s[HAND + s[PLAYER]]
    if s[STEP] == NAMING:
        return list_cards(actions, 0, NAME, s[DECK] & SUIT)
    if s[STEP] == ANSWERING:
        return list_cards(actions, 0, 0, 1 << ACCEPT | 1 << CHALLENGE)
    if s[STEP] == DISCARDING:
        actions[0] = KEEP
        return list_cards(actions, 1, DISCARD, ranks_of(hand, s[SUITS]))
    actions[0], least = DONE, max(highest(s[PUTTING]), 0) // 4
    return list_cards(actions, 1 if s[PUTTING] else 0, PUT, ranks_of(hand, 1) & -1 << least)


@kernel
def play(s: Array, action: int) -> None:
    player = s[PLAYER]
    if action < PUT:
        s[NAMED], s[STEP] = action - NAME, PLAYING
    elif action <= DONE:
        if action < DONE:
            card = 1 << 4 * (action - PUT)
            s[HAND + player], s[PUTTING] = s[HAND + player] - card, s[PUTTING] + card
            if size(s[PUTTING]) < s[MAX_PLAY] and s[HAND + player] >= card:
                return
        s[PUT_IN + s[CLAIMANT]] += s[CLAIM]
        s[CLAIM], s[CLAIMANT], s[PUTTING] = s[PUTTING], player, 0
        s[TURNS], s[PLAYS] = s[TURNS] + 1, s[PLAYS] + 1
        s[PLAYER], s[STEP] = next_with(s, player, HAND), ANSWERING
    elif action == ACCEPT:
        s[STEP] = PLAYING
        end_if_over(s, True)
    elif action == CHALLENGE:
        loser = player if copies(s[CLAIM], s[NAMED]) == size(s[CLAIM]) else s[CLAIMANT]
        s[HAND + loser] += s[CLAIM]
        for seat in range(s[SEATS]):
            s[HAND + loser], s[PUT_IN + seat] = s[HAND + loser] + s[PUT_IN + seat], 0
        s[PLAYER], s[STEP], s[CLAIM], s[PLAYS] = loser, DISCARDING, 0, 0
        end_if_over(s, False)
    else:
        s[HAND + player] -= 0 if action == KEEP else s[SUITS] << 4 * (action - DISCARD)
        s[PLAYER], s[STEP] = next_with(s, player, HAND), NAMING
        end_if_over(s, True)


@helper
def end_if_over(s: Array, counts_turns: bool) -> None:
    left = most = 0
    for seat in range(s[SEATS]):
        left, most = left + (s[HAND + seat] > 0), max(most, size(s[HAND + seat]))
    if left == 1 or (counts_turns and s[TURNS] == s[MAX_TURNS]):
        for seat in range(s[SEATS]):
            s[SCORES + seat] = size(s[HAND + seat]) < most
        end_round(s, 0)


@helper
def unseen_by(s: Array, player: int) -> int:
    tally = s[ASIDE] + s[CLAIM] * (s[CLAIMANT] != player)
    for seat in range(s[SEATS]):
        tally += (s[HAND + seat] + s[PUT_IN + seat]) * (seat != player)
    return tally


@kernel
def describe(s: Array, actions: Array, listed: int, out: Array) -> None:
    player, step, putting = s[PLAYER], s[STEP], s[PUTTING]
    hand, unseen, named = s[HAND + player], unseen_by(s, player), s[NAMED]
    rival = s[CLAIMANT] if step == ANSWERING else next_with(s, player, HAND)
    own_in, their_in, pile = s[PUT_IN + player], size(s[PUT_IN + rival]), size(s[CLAIM])
    for seat in range(s[SEATS]):
        pile += size(s[PUT_IN + seat])
    is_honest = copies(putting, named) == size(putting)
    feature(out, 0, 16 * step + 2 * size(putting) + is_honest)
    feature(out, 1, size(hand))
    feature(out, 2, size(s[HAND + rival]))
    feature(out, 3, 32 + size(hand) - size(s[HAND + rival]))
    feature(out, 4, pile)
    feature(out, 5, min(s[MAX_TURNS] - s[TURNS], 20) + 32 * (s[SEATS] > 2))
    feature(out, 6, 16 * step + count(ranks_of(hand, 1)))
    for rank in range(13):
        if copies(hand + unseen + own_in, rank):
            feature(out, 7, 8 * copies(hand, rank) + copies(unseen, rank))
    if step in (PLAYING, ANSWERING):
        theirs, claimed = copies(unseen, named), size(s[CLAIM])
        feature(out, 8 + step, 8 * theirs + copies(hand, named))
        feature(out, 11 + step, 8 * theirs + claimed)
        feature(out, 14, 8 * theirs + min(their_in + claimed, 7))
        feature(out, 15, 8 * min(s[PLAYS], 7) + claimed)
        feature(out, 16, 8 * min(size(own_in) - copies(own_in, named), 7) + copies(own_in, named))
        feature(out, 17, 8 * min(size(s[HAND + rival]), 7) + theirs)
    end_features(out)
    for move in range(listed):
        action, rank = actions[move], actions[move] % 13
        if action < PUT:
            feature(out, 1, 8 * copies(hand, rank) + copies(unseen, rank))
        elif action < DONE:
            # Cards go down lowest first, so this one passes over those below it.
            is_open, kind = (
                named > rank and copies(hand, named) > 0,
                2 * (rank == named) + is_honest,
            )
            feature(out, 2, 16 * kind + 2 * size(putting) + is_open)
            feature(out, 3 + (rank == named), 8 * copies(hand, rank) + copies(unseen, rank))
            feature(out, 5, 8 * copies(putting, rank) + min(size(hand >> 4 * rank) - 1, 7))
        else:
            feature(out, 0, min(action, DISCARD) - DONE + (action == KEEP))
        end_features(out)


@kernel
def determinize(s: Array, player: int) -> None:
    unseen = unseen_by(s, player)
    for suit in range(4):
        s[STOCK] |= ranks_of(unseen, suit + 1) << 13 * suit
    s[ASIDE] = deal_tally(s, 1)
    if s[CLAIMANT] != player:
        s[CLAIM] = deal_tally(s, size(s[CLAIM]))
    for seat in range(s[SEATS]):
        if seat != player:
            s[HAND + seat] = deal_tally(s, size(s[HAND + seat]))
            s[PUT_IN + seat] = deal_tally(s, size(s[PUT_IN + seat]))


SIMULATOR = Simulator(
    Kernels(start, moves, play, describe, determinize),
    parameters,
    SIZE,
    Tuning(rate=3e-3, entropy_bonus=0.07, exploration=0.04, doubt=0),
)
