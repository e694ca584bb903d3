"""How to judge a move where the table is silent: by the chance of naming the card first.

It looks one turn ahead, and expects true answers. The bot runs these functions as plain Python and
the walk compiles them, so they use only what numba knows. Cards and hands are bit masks.
"""

import math
from typing import Any, NamedTuple

from rehydrate_games.liar import CHALLENGE, FIRST_CARD_ACTION, GUESS, SAY
from rehydrate_solvers.specialists.liar.public import ANSWER, VERDICT, card_of, is_guess

LIE_ODDS = 0.25  # against the truth, for a player whose moves the table cannot explain
EARLY_GUESS = 0.5  # how often an opponent dares to guess while the mover holds several cards
HOPE = 1e-6  # the least chance in a game that goes on, since the opponent may yet slip
GRAIN = 1e7  # values are rounded, so that like moves tie whatever the order of a sum


class Scene(NamedTuple):
    """What both players know."""

    step: int
    unseen: int
    subject: int
    said: int  # the last answer
    lies: int  # allowed to each player
    catches_any: bool  # whether a challenge covers earlier answers too
    subjects: Any  # by ask
    own_lies: Any  # by hand: how many of the mover's answers were false, if they hold it
    other_lies: Any


def believe(scene: Scene, hand: int, credit: Any, belief: Any) -> None:
    """Fill in each card's chance of being hidden. `credit` is how well each hand fits the table."""
    out = scene.unseen - hand
    # An ask with two cards against one would pay if a lie could sway the guess that follows it.
    is_wary = ones(scene.unseen) <= 3 and not scene.catches_any
    total, rest = 0.0, out
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        belief[card] = 0.0 if is_wary else credit[out - card]
        total += belief[card]
    rest = 0 if total else out
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        if scene.other_lies[out - card] <= scene.lies:
            belief[card] = LIE_ODDS if scene.other_lies[out - card] and not is_wary else 1.0
            total += belief[card]
    rest = out
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        belief[card] /= total


def appraise(scene: Scene, hand: int, belief: Any, moves: Any, count: int, values: Any) -> None:
    """Fill in the values of the first `count` of `moves`, by their actions."""
    on_turn = chance_on_turn(scene, hand, belief) if scene.step == ANSWER else 0.0
    for place in range(count):
        action = moves[place]
        if scene.step == ANSWER:
            chance = max(on_turn * (1 - caught(scene, hand, belief, action - SAY)), HOPE)
        elif action == CHALLENGE:
            chance = chance_of_a_lie(scene, hand, belief)
        elif scene.step == VERDICT:
            chance = max(chance_after(scene, hand, 0, belief, scene.unseen - hand), HOPE)
        elif is_guess(action):
            chance = belief[card_of(action)]
        else:
            chance = chance_by_asking(scene, hand, belief, action)
        values[action] = math.floor((2 * chance - 1) * GRAIN + 0.5) / GRAIN


def choose(scene: Scene, hand: int, moves: Any, count: int, values: Any, odds: Any) -> None:
    """Share the odds among the best moves. At a tie, the truth and a guess come first."""
    truth, best, ties = SAY + ones(hand & scene.subject), -2.0, 0
    for place in range(count):
        action = moves[place]
        is_plain = action == truth if scene.step == ANSWER else is_guess(action)
        odds[action] = values[action] + is_plain / (2 * GRAIN)
        if odds[action] >= best:
            best, ties = odds[action], ties * (odds[action] == best) + 1
    for place in range(count):
        odds[moves[place]] = (odds[moves[place]] == best) / ties


def chance_on_turn(scene: Scene, hand: int, belief: Any) -> float:
    best, rest = 0.0, scene.unseen
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        if not card & hand:
            best = max(best, belief[card])
        elif ones(hand) > 2 or ones(scene.unseen) > 4:  # or else an ask cannot beat a guess
            for kind in range(GUESS):
                ask = FIRST_CARD_ACTION + 3 * ones(card - 1) + kind
                best = max(best, chance_by_asking(scene, hand, belief, ask))
    return best


def chance_by_asking(scene: Scene, hand: int, belief: Any, ask: int) -> float:
    """A true answer tells whether the hidden card is of the kind asked about."""
    out, laid = scene.unseen - hand, card_of(ask)
    among = out & scene.subjects[ask]
    chance = chance_after(scene, hand, laid, belief, among)
    return max(chance + chance_after(scene, hand, laid, belief, out - among), HOPE)


def chance_after(scene: Scene, hand: int, laid: int, belief: Any, among: int) -> float:
    """Of winning with one of `among` hidden, if the opponent moves next.

    They show a card and leave the guess to the mover, or guess first if that serves them better.
    """
    missed = first = second = 0.0
    while among:
        card, among = among & -among, among & among - 1
        suspects, rest = 1, hand - laid
        while rest:
            held, rest = rest & -rest, rest & rest - 1
            suspects += scene.own_lies[hand - held + card] <= scene.lies
        if suspects > 1:
            missed += belief[card] * (1 - 1 / suspects)
            first, second = max(first, belief[card]), max(second, min(first, belief[card]))
    named = first + second / max(ones(scene.unseen - hand) - 1, 1)
    return named - max(named - missed, 0.0) * (EARLY_GUESS if ones(hand - laid) > 1 else 1.0)


def chance_of_a_lie(scene: Scene, hand: int, belief: Any) -> float:
    chance, rest = 0.0, scene.unseen - hand
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        chance += belief[card] * has_lied(scene, scene.unseen - hand - card)
    return chance


def has_lied(scene: Scene, other: int) -> bool:
    """Whether a challenge wins against this hand."""
    if scene.catches_any:
        return bool(scene.other_lies[other] > 0)
    return ones(other & scene.subject) != scene.said


def caught(scene: Scene, hand: int, belief: Any, number: int) -> float:
    """The chance that the opponent's own cards make a challenge of this answer sure to win."""
    chance, rest = 0.0, scene.unseen - hand
    while rest:
        card, rest = rest & -rest, rest & rest - 1
        is_sure, hidden = True, hand + card
        while hidden and is_sure:
            held, hidden = hand + card - (hidden & -hidden), hidden & hidden - 1
            most = 0 if scene.catches_any else scene.lies
            is_sure = ones(held & scene.subject) != number or scene.own_lies[held] > most
        chance += belief[card] * is_sure
    return chance


def ones(mask: int) -> int:
    count = 0
    while mask:
        count, mask = count + 1, mask & mask - 1
    return count
