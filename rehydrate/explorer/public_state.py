"""Finding the positions that look alike to one who sees no hand."""

import itertools
import math
import random
import time
from collections import Counter
from collections.abc import Iterator

from rehydrate.explorer.walking import ExploredPosition, Explorer
from rehydrate.poker import view_of
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.seats import CHANCE, EVERYONE, only, sees
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.registry import open_spiel_errors
from rehydrate_solvers.support import spiel

MOST_HISTORIES = 20_000  # to list them all; beyond that, hands are sampled
PATIENCE = 20  # resamples for each hand found; with fewer finds than that, few hands are left
SECONDS = 2.0


def every_hand(node: ExploredPosition, most: int) -> list[Cards] | None:
    """All that the mover may have been dealt. None if that is many, or not their only secret."""
    if not isinstance(state := node.state, CardState) or spiel.hides_nothing(state.get_game()):
        return None
    position, seat = state.position, node.actor
    own = [pile for pile in position.deal.piles if pile.packet.seen_by == only(seat)]
    secrets = sum(seen_by == only(seat) for *_, seen_by, _ in position.log)
    if len(own) != 1 or own[0].fixed or secrets != position.shuffles * own[0].packet.size:
        return None
    played = Counter(own[0].cards) - Counter(private_cards(node))
    pool = Counter(position.settings.kinds) - played - Counter(cards_in_public(node, but=seat))
    size, hands = own[0].packet.size - played.total(), [tuple[Card, ...]()]
    for _ in range(size):
        hands = [(*h, c) for h in hands for c in pool if h[-1:] <= (c,) and h.count(c) < pool[c]]
        if len(hands) > 4 * most:
            return None
    return (
        [tuple(sorted((*hand, *played.elements()))) for hand in hands]
        if len(hands) <= most
        else None
    )


def cards_in_public(node: ExploredPosition, but: int | None = None) -> list[Card]:
    """Those of this deal that were dealt face up or openly played, by all `but` one player."""
    position, shuffle = node.state.get_game().opening, node.state.position.shuffles
    piles = node.state.position.deal.piles
    cards = [card for pile in piles if pile.packet.seen_by == EVERYONE for card in pile.cards]
    for action in node.state.history():
        is_others = position.shuffles == shuffle and position.current_player() not in (CHANCE, but)
        if is_others and position.public_label(action) is None:
            cards += position.touches(action)
        position = position.child(action)
    return cards


def dealt_to_the_mover(node: ExploredPosition) -> Cards:
    """In secret and by chance, at the latest shuffle."""
    if not isinstance(node.state, CardState):
        return ()
    piles = node.state.position.deal.piles[: len(node.state.position.packets())]
    own = [pile for pile in piles if pile.packet.seen_by == only(node.actor)]
    return tuple(sorted(card for pile in own for card in pile.drawn))


def private_cards(node: ExploredPosition) -> list[Card]:
    """Those that the mover sees, and some others do not."""
    state = node.state
    view = view_of(state, None)
    zones = state.position.zones() if isinstance(state, CardState) else view.zones if view else ()
    private = [z for z in zones if z.seen_by != EVERYONE and sees(node.actor, z.seen_by)]
    return [card for zone in private for card in zone.cards if isinstance(card, Card)]


def alike_in_public(
    explorer: Explorer, node: ExploredPosition, most: int
) -> tuple[list[ExploredPosition], bool]:
    """The public state: histories linked to this one by someone's not telling them apart."""
    if spiel.hides_nothing(explorer.game):
        return [], True
    everyone = _as_deep_as(explorer, node)
    if everyone is None:
        return list(_resampled(explorer, node, most)), False
    seats = range(explorer.game.num_players())
    keys = [{(p, n.state.information_state_string(p)) for p in seats} for n in everyone]
    linked = {(p, node.state.information_state_string(p)) for p in seats}
    while more := set().union(*(own for own in keys if own & linked)) - linked:
        linked |= more
    return [other for other, own in zip(everyone, keys, strict=True) if own & linked], True


def _as_deep_as(explorer: Explorer, node: ExploredPosition) -> list[ExploredPosition] | None:
    """Every history in which the same players have acted in turn. None if there are many."""
    line = explorer.line(node.path)
    level, work = line[:1], 0
    if math.prod(len(spiel.actions_of(n.state, n.actor)) for n in line[:-1]) > MOST_HISTORIES:
        return None
    for model in line[1:]:
        steps = [(at, a) for at in level for a in spiel.actions_of(at.state, at.actor)]
        if (work := work + len(steps)) > MOST_HISTORIES:
            return None
        level = [child for at, a in steps if (child := at.child(a)).actor == model.actor]
    return level


def _resampled(explorer: Explorer, node: ExploredPosition, most: int) -> Iterator[ExploredPosition]:
    """A random walk, in which each player in turn has all that they cannot see dealt again."""
    state, rng, deadline = node.state, random.Random(0), time.monotonic() + SECONDS
    seen = {explorer.key(node)}
    for turn in itertools.count(1):
        player = (node.actor + turn) % explorer.game.num_players()
        try:
            with open_spiel_errors("resample"):
                state = state.resample_from_infostate(player, rng.random)
        except RehydrateError:
            return
        if spiel.movers(state) == spiel.movers(node.state):
            yield (found := ExploredPosition(state, node.chosen))
            seen.add(explorer.key(found))
        if time.monotonic() > deadline or len(seen) >= most or turn > PATIENCE * len(seen):
            return
