"""Features for a game with no simulator: from a player's view, their tensor, or else their text.

They are part of a stored network. A better kind gets a new name in DESCRIBERS.
"""

import functools
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts import Card, Move, View, Zone
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.view import top_cards
from rehydrate_games.registry import short_name
from rehydrate_solvers.simulators.kernel import END, MOVE_FEATURES, POSITION_FEATURES
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tree_size import smaller

# From a bare state and a player: the position's features, and then each legal move's.
Describer = Callable[[State, int], list[int]]
LAST_WORDS, LARGEST_TENSOR = 200, 10_000_000
BY_VERB = "view_by_verb"


def kind_for(game: pyspiel.Game, of_a_view: str = "view") -> str:
    kind = game.get_type()
    if isinstance(game, CardGame):
        return of_a_view
    if kind.provides_information_state_tensor:
        return _unless_vast("information_state_tensor", game)
    return _unless_vast("observation_tensor", game) if kind.provides_observation_tensor else "text"


def _unless_vast(tensor: str, game: pyspiel.Game) -> str:
    if not 0 <= math.prod(getattr(game, f"{tensor}_shape")()) <= LARGEST_TENSOR:  # it may overflow
        raise RehydrateError(
            f"{short_name(game)} describes a position in over {LARGEST_TENSOR:,} numbers, too "
            f"many for self-play. Use {smaller(game)}."
        )
    return tensor


@functools.lru_cache(maxsize=1 << 17)
def _number(*parts: Any) -> int:
    """The same in every process, unlike `hash`. Parts that are equal must print alike."""
    return zlib.crc32(repr(parts).encode(errors="replace"))


def _with_actions(position: list[int], state: State, player: int) -> list[int]:
    features = [*(number % POSITION_FEATURES for number in position), END]
    for action in spiel.actions_of(state, player):
        features += (action % MOVE_FEATURES, END)
    return features


def _from_tensor(method: str, state: State, player: int) -> list[int]:
    """An entry that is not 0 or 1 has a feature for each value, to two digits."""
    tensor = enumerate(getattr(state, method)(player))
    on = [at if value == 1 else _number(at, f"{value:.2g}") for at, value in tensor if value]
    return _with_actions([_number("seat", player), *on], state, player)


def _from_text(state: State, player: int) -> list[int]:
    is_open = isinstance(state, pyspiel.State) and spiel.hides_nothing(state.get_game())
    text = str(state) if is_open else state.information_state_string(player)
    words = re.findall(r"\w+|[^\w\s]", text)[-LAST_WORDS:]
    on = [_number("seat", player), *map(_number, words), *map(_number, range(len(words)), words)]
    return _with_actions(on, state, player)


def _from_view(state: State, player: int, by_verb: bool = False) -> list[int]:
    """`by_verb` lets moves that begin with a card's name, as bids do, share their features."""
    view, seats = state.view(player), state.settings.seats
    on = [_number("seat", player)]
    for zone in view.zones:
        owner = None if zone.owner is None else (zone.owner - player) % seats
        on += _of_zone(zone, (zone.name, owner))
        on += [_number("token", cell, (seat - player) % seats) for cell, seat in zone.tokens]
    on += [_number(fact.name, round(fact.number)) for fact in view.facts]
    for seat, score in enumerate(view.scores):
        on.append(_number("lead", (seat - player) % seats, score - view.scores[player]))
    features = [*(number % POSITION_FEATURES for number in on), END]
    tops, held = top_cards(view), _held(view)
    for move in view.moves:
        if by_verb and move.cards:
            move = move._replace(label=move.label.removeprefix(f"{move.cards[0].name} "))
        features += [number % MOVE_FEATURES for number in _of_move(move, tops, held)]
        features.append(END)
    return features


def _of_zone(zone: Zone, name: tuple[str, int | None]) -> Iterator[int]:
    yield _number(name, len(zone.cards))
    shown = [(cell, card) for cell, card in enumerate(zone.cards) if isinstance(card, Card)]
    for cell, card in shown[-1:] if zone.stacked else shown:
        yield _number(name, cell if zone.columns else None, "rank", card.rank)
        yield _number(name, cell if zone.columns else None, "suit", int(card.suit or 0))


def _held(view: View) -> Counter[tuple[str, object]]:
    cards = [card for zone in view.zones if zone.owner == view.viewer for card in zone.cards]
    shown = [card for card in cards if isinstance(card, Card)]
    return Counter([("rank", c.rank) for c in shown] + [("suit", c.suit) for c in shown])


def _of_move(
    move: Move, tops: list[tuple[str, Card]], held: Counter[tuple[str, object]]
) -> Iterator[int]:
    verb, *words = move.label.split() or [""]
    verb = verb if words or not move.cards else "card"
    yield from (_number("action", move.action), _number(verb), *map(_number, words[:3]))
    for place, card in enumerate(move.cards[:3]):
        yield _number(verb, place, "rank", card.rank)
        yield _number(verb, place, "ranks held", held["rank", card.rank])
        yield _number(verb, place, "suits held", held["suit", card.suit])
        for name, top in tops[:4] if not place else ():
            yield _number(verb, name, card.suit == top.suit, card.rank - top.rank)


DESCRIBERS: dict[str, Describer] = {
    "view": _from_view,
    BY_VERB: functools.partial(_from_view, by_verb=True),
    "information_state_tensor": functools.partial(_from_tensor, "information_state_tensor"),
    "observation_tensor": functools.partial(_from_tensor, "observation_tensor"),
    "text": _from_text,
}
