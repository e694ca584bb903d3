"""Drawing a deal, and the bundles that a player did not see, so that they fit all that they saw.

A backward pass finds the hands that each player alone could have held at each time. A search
forward then picks the deal and the bundles at random, and stays within those hands. It finds
any fitting past, but the likelier deals are only roughly as much more frequent.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rehydrate_games.parts import Cards, Determinization, Pile, Sampler, shuffled, without_all
from rehydrate_games.pit.bundles import BUNDLE_ACTIONS, JOKER, KING, SUITS, bundles_in, longest_suit

KINDS = (*SUITS, KING, JOKER)
Tally = int  # cards, as one byte for the count of each kind
Tallies = tuple[Tally, ...]
_BORROWS = int.from_bytes(b"\x80" * len(KINDS))


def tally(cards: Cards) -> Tally:
    return sum(1 << 8 * card for card in cards)


def counts(cards: Tally) -> bytes:
    return cards.to_bytes(len(KINDS), "little")


def untallied(cards: Tally) -> Cards:
    return tuple(card for card in KINDS for _ in range(counts(cards)[card]))


def holds(hand: Tally, cards: Tally) -> bool:
    return not (hand - cards) & _BORROWS


@functools.cache
def _short_of(goal: int, deck: Cards, size: int) -> frozenset[Tally]:
    """The hands of this size that have not won."""
    hands, whole = itertools.combinations_with_replacement(dict.fromkeys(deck), size), tally(deck)
    return frozenset(tally(h) for h in hands if holds(whole, tally(h)) and longest_suit(h) < goal)


@functools.cache
def bundles_of_size(deck: Cards, size: int) -> Tallies:
    return tuple(tally(bundle) for bundle in bundles_in(deck) if len(bundle) == size)


class Call(NamedTuple):
    """An offer by one player, or a trade between the player who accepts and the one who offered."""

    players: tuple[int, ...]
    bundles: tuple[Cards, ...]


class Glimpse(NamedTuple):
    """A call as one player saw it."""

    players: tuple[int, ...]
    options: tuple[Tallies, ...]  # for each of them, what their bundle may have been


class Story(NamedTuple):
    """What one player knows."""

    deck: Tally
    dealt: Tallies  # for each player, cards that they are known to have been dealt
    glimpses: tuple[Glimpse, ...]
    meanwhile: tuple[frozenset[Tally], ...]  # for each player, the hands that let play go on
    now: tuple[frozenset[Tally], ...]  # for each player, the hands that they may have


def retraded(story: Story, piles: Sequence[Pile], sampler: Sampler) -> Determinization:
    deal, past = _fitting_past(story, sampler)
    chosen, last_call = [], {}
    for time, ((players, _), bundles) in enumerate(zip(story.glimpses, past, strict=True)):
        chosen.append(bundles[0])
        last_call[players[0]] = time
        if len(bundles) == 2:  # an offer that is accepted turns out to have been this bundle
            chosen[last_call[players[1]]] = bundles[1]
    dealt = [without_all(untallied(h), pile.fixed) for h, pile in zip(deal, piles, strict=True)]
    moves = iter(chosen)
    return Determinization([dealt], lambda _: BUNDLE_ACTIONS[untallied(next(moves))])


def story_of(position: Any, player: int) -> Story:
    deck, piles, glimpses = position.settings.kinds, position.deal.piles, []
    for players, bundles in position.calls:
        seen = tuple((tally(bundle),) for bundle in bundles)
        unseen = (bundles_of_size(deck, len(bundles[0])),) * len(players)
        glimpses.append(Glimpse(players, seen if player in players else unseen))
    if position.partner is not None:  # whoever accepts has a bundle of that size
        size = len(position.offers[position.partner])
        glimpses.append(Glimpse((position.player,), (bundles_of_size(deck, size),)))
    meanwhile = [_short_of(position.settings.goal, deck, len(hand)) for hand in position.hands]
    now = [
        frozenset([tally(hand)]) if seat == player or position.final_returns else meanwhile[seat]
        for seat, hand in enumerate(position.hands)
    ]
    dealt = [tally(pile.cards if seat == player else pile.fixed) for seat, pile in enumerate(piles)]
    return Story(tally(deck), tuple(dealt), tuple(glimpses), tuple(meanwhile), tuple(now))


def _fitting_past(story: Story, sampler: Sampler) -> tuple[Tallies, tuple[Tallies, ...]]:
    """The hands as dealt, and the bundles of each glimpse."""
    viable, tried = _viable_hands(story), set()
    for deal in _deals(story.deck, viable[0], story.dealt, sampler):
        stack: list[tuple[Tallies, tuple[Tallies, ...]]] = [(deal, ())]
        while stack:
            hands, past = stack.pop()
            if (time := len(past)) == len(story.glimpses):
                return deal, past
            if (time, hands) not in tried:
                tried.add((time, hands))
                ways = _ways(story.glimpses[time], hands, viable[time + 1])
                stack += [(after, (*past, bundles)) for after, bundles in shuffled(ways, sampler)]
    raise RuntimeError("No deal fits what the player has seen.")


@functools.lru_cache(maxsize=8)  # a search asks about one story many times
def _viable_hands(story: Story) -> list[tuple[frozenset[Tally], ...]]:
    """For each time and player, the hands from which that player's own future can follow."""
    viable = [story.now]
    for players, options in reversed(story.glimpses):
        before = list(viable[-1])
        for player, own, others in zip(players, options, reversed(options), strict=True):
            if len(players) == 1:
                hands = {hand for bundle in own for hand in before[player] if holds(hand, bundle)}
            else:
                kept = {hand - got for got in others for hand in before[player] if holds(hand, got)}
                hands = {rest + given for given in own for rest in kept}
            before[player] = story.meanwhile[player] & hands
        viable.append(tuple(before))
    return viable[::-1]


def _deals(
    deck: Tally, viable: Sequence[Iterable[Tally]], known: Tallies, sampler: Sampler
) -> Iterator[Tallies]:
    """Every deal of viable hands. Likelier hands tend to come first."""
    if not viable:
        yield ()
        return
    unknown = deck - sum(known)

    def delay(hand: Tally) -> float:
        ways = math.prod(map(math.comb, counts(unknown), counts(hand - known[0])))
        return -math.log1p(-sampler()) / ways

    hands = [h for h in sorted(viable[0]) if holds(h, known[0]) and holds(unknown, h - known[0])]
    for hand in sorted(hands, key=delay):
        yield from ((hand, *rest) for rest in _deals(deck - hand, viable[1:], known[1:], sampler))


def _ways(
    glimpse: Glimpse, hands: Tallies, viable: tuple[frozenset[Tally], ...]
) -> Iterator[tuple[Tallies, Tallies]]:
    """The hands after a glimpse, with the bundles that lead to them."""
    players, options = glimpse
    held = [[b for b in own if holds(hands[p], b)] for p, own in zip(players, options, strict=True)]
    for bundles in itertools.product(*held):
        after = list(hands)
        for player, given, got in zip(players, bundles, reversed(bundles), strict=True):
            after[player] += got - given
        if all(after[player] in viable[player] for player in players):
            yield tuple(after), bundles
