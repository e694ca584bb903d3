"""The default determinizer, which knows only a game's packets, its log and its zones.

It shuffles the cards that a player did not see dealt. Those that have since come to light go to
places from which they can have come. The replayer rejects what still does not fit.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.cards.deal import Packet
from rehydrate_games.parts.chance import Sampler, one, picked
from rehydrate_games.parts.rules import Determinization, Determinizer, Rules
from rehydrate_games.parts.seats import CHANCE, NOBODY, sees


class _Slot(NamedTuple):
    """Where and when a card was dealt unseen."""

    time: int
    pile: int
    packet: Packet


class _Sighting(NamedTuple):
    card: Card
    likely: list[_Slot]  # those of whoever seemed to hold it
    possible: list[_Slot]


class _Pool:
    """The cards of one stock, as one player knows them."""

    def __init__(self, cards: Cards) -> None:
        self.unseen, self.sightings = list(cards), list[_Sighting]()
        self.known = Counter[Card]()  # dealt in sight, or sighted since
        self.slots: dict[_Slot, Card | None] = {}  # each with its true card, if it has one yet

    def sight(self, card: Card, holder: int | None, is_followed: bool, has_draws: bool) -> None:
        possible = [slot for slot, true in self.slots.items() if true is not None]
        if is_followed:  # with no secret moves and no twins, all can tell where a card came from
            (source,) = (slot for slot in possible if self.slots[slot] == card)
            holder = source.packet.seen_by
            is_drawn = has_draws and holder != NOBODY and not source.packet.ordered
            possible = [s for s in possible if s.packet.seen_by == holder] if is_drawn else [source]
        likely = [slot for slot in possible if slot.packet.seen_by == holder]
        self.sightings.append(_Sighting(card, likely, possible))
        self.known[card] += 1
        self.unseen.remove(card)

    def dealt(self, sampler: Sampler) -> Iterator[tuple[_Slot, Card]]:
        cards, doubt = dict[_Slot, Card](), max(0, 2 * sampler() - 1)
        spare = list(self.unseen)
        for card, likely, possible in self.sightings:
            free = [slot for slot in likely if slot not in cards]
            if not free or sampler() < doubt:
                free = [slot for slot in possible if slot not in cards]
            if free:
                cards[one(free, sampler)] = card
            else:
                spare.append(card)
        empty = [slot for slot in self.slots if slot not in cards]
        cards |= zip(empty, picked(spare, len(empty), sampler), strict=True)
        return ((slot, cards[slot]) for slot in self.slots)


def reshuffler(past: Sequence[Rules[Any]], player: int) -> Determinizer:
    """`past` has every position so far. Only a secret move makes the earlier deals matter."""
    now = past[-1]
    shuffles = range(1 if now.has_secret_moves else now.shuffles, now.shuffles + 1)
    deals = [_pools(past, shuffle, player) for shuffle in shuffles]
    return lambda sampler: Determinization([_piles(pools, sampler) for pools in deals])


def _piles(pools: list[_Pool], sampler: Sampler) -> list[Cards]:
    piles = defaultdict[int, list[Card]](list)
    for pool in pools:
        for slot, card in pool.dealt(sampler):
            piles[slot.pile].append(card)
            if not slot.packet.ordered:
                piles[slot.pile].sort()
    return [tuple(piles[number]) for number in range(max(piles, default=-1) + 1)]


def _pools(past: Sequence[Rules[Any]], shuffle: int, player: int) -> list[_Pool]:
    pools, settings = dict[int, _Pool](), past[0].settings
    is_followed = not past[0].has_secret_moves and len(set(settings.kinds)) == len(settings.kinds)
    for time, (before, after) in enumerate(itertools.pairwise(past)):
        if before.shuffles != shuffle:
            continue
        deal, pile = before.deal, before.deal.open_pile
        if before.dealing and pile is not None and not pile.packet.among:
            pool = pools.setdefault(pile.pool, _Pool(deal.pools[pile.pool]))
            card = settings.by_number[after.log[len(before.log)][1]]
            if sees(player, pile.packet.seen_by):
                pool.known[card] += 1
                pool.unseen.remove(card)
            else:
                # Half-way through a packet, the cards so far are the lowest of the whole packet.
                for later in range(pile.missing if after is past[-1] else 1):
                    slot = _Slot(time + later, deal.complete, pile.packet)
                    pool.slots[slot] = None if later else card
            if pile.missing > 1:
                continue
        in_sight, holders = _in_sight(before, after, player)
        in_sight -= Counter(card for pile in deal.piles for card in pile.fixed)
        for pool in reversed(pools.values()):
            hidden = Counter(c for c in pool.slots.values() if c is not None)
            hidden -= Counter(sighting.card for sighting in pool.sightings)
            for card in sorted(((in_sight - pool.known) & hidden).elements()):
                pool.sight(card, holders.get(card), is_followed, settings.limits.draws)
            in_sight -= pool.known
    return list(pools.values())


def _in_sight(
    before: Rules[Any], after: Rules[Any], player: int
) -> tuple[Counter[Card], dict[Card, int]]:
    """The cards that one step leaves on show or tells of, and who saw those that moved."""
    events = after.log[len(before.log) + before.dealing :]
    texts = [(actor, text) for actor, _, text, audience, _ in events if sees(player, audience)]
    # A number may be a seat or a score, so it names a card only in a move that touches it.
    words = {word for _, text in texts for word in re.findall(r"\w+", text) if not word.isdigit()}
    if before.current_player() >= 0 and sees(player, events[0][3]):
        label = texts[0][1].split()[2:]
        words.update(card.name for card in before.touches(events[0][1]) if card.name in label)
    is_cleared = after.shuffles != before.shuffles
    was = _placed(before, player, is_seen=False)
    now = [] if is_cleared else _placed(after, player, is_seen=False)
    gone = Counter(card for card, _ in was) - Counter(card for card, _ in now)
    told = {card for card in gone if card.name in words}
    told.update(card for card, _ in was if (CHANCE, f" {card.name}") in texts)
    on_show = [] if is_cleared else [card for card, _ in _placed(after, player, is_seen=True)]
    return Counter(on_show) | Counter(told), dict((Counter(was) - Counter(now)).keys())


def _placed(position: Rules[Any], player: int, is_seen: bool) -> list[tuple[Card, int]]:
    """Cards of the zones, each with its audience."""
    zones = [zone for zone in position.zones() if sees(player, zone.seen_by) == is_seen]
    return [(card, z.seen_by) for z in zones for card in z.cards if isinstance(card, Card)]
