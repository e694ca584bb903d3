"""Walking a strategy table: at any point of play, what the mover does with each hand."""

import itertools
import math
import random
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyspiel

from rehydrate.session.session import LONGEST_THINKING
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE, EVERYONE, sees
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.registry import open_spiel_errors
from rehydrate_solvers.bots.advice import Advice, advice_from
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable

MOST_HANDS = 500
MOST_HISTORIES = 20_000  # to list them all; beyond that, hands are sampled
PATIENCE = 20  # resamples for each hand found; with fewer finds than that, few hands are left
SECONDS = 2.0  # for finding hands, and again for looking them up
SAMPLING_SECONDS = 0.1  # for a position that the table does not hold


class ExploredPosition(NamedTuple):
    """A state, and the moves of those who have already chosen if all move at once."""

    state: pyspiel.State
    chosen: tuple[int, ...] = ()

    @property
    def actor(self) -> int:
        movers = spiel.movers(self.state)
        return movers[len(self.chosen)] if movers else int(self.state.current_player())

    @property
    def path(self) -> list[int]:
        return [*self.state.history(), *self.chosen]

    def child(self, action: int) -> "ExploredPosition":
        state, chosen = self.state, (*self.chosen, action)
        if state.is_terminal() or action not in spiel.actions_of(state, self.actor):
            raise RehydrateError(f"Action {quoted(action)} is not legal there.")
        actors = spiel.movers(state) or [CHANCE]
        if len(chosen) < len(actors):
            return ExploredPosition(state, chosen)
        return ExploredPosition(spiel.after(state, dict(zip(actors, chosen, strict=True))))


class Hand(NamedTuple):
    node: ExploredPosition
    cards: list[str]  # those that only the mover sees, if the game has a view
    knows: str  # the information state, if anything is hidden
    advice: list[Advice]
    reach: float  # the probability of the mover's own earlier moves with this hand


class Explorer:
    def __init__(self, table: StrategyTable) -> None:
        self.table, self.game = table, table.game
        self._adviser = Adviser(self.game, table, 0, LONGEST_THINKING, None)
        self._adviser.sampling_seconds = SAMPLING_SECONDS
        self._key_kind = spiel.knowledge_key_kind(self.game)

    def line(self, path: Sequence[int]) -> list[ExploredPosition]:
        """Every node from the start to the end of the path."""
        nodes = [ExploredPosition(self.game.new_initial_state())]
        for action in path:
            nodes.append(nodes[-1].child(action))
        return nodes

    def advice(self, node: ExploredPosition, with_values: bool = True) -> list[Advice]:
        if self.table.header.keys == "network":  # the table's own mix, and not a search's
            row = self.table.stored_row(node.state, node.actor)
            assert row is not None
            return advice_from(row, self.table.status)
        return self._adviser.advise(node.state, node.actor, with_values)

    def hands(self, node: ExploredPosition, most: int = MOST_HANDS) -> tuple[list[Hand], bool]:
        """All that the mover might hold, to one who sees no hand, and whether none is missing."""
        alike, complete = self._alike(node, most)
        found = {self._key(other): other for other in [node, *alike]}
        known: dict[str, list[Advice]] = {}

        def mix(at: ExploredPosition) -> list[Advice]:
            if (key := self._key(at)) not in known:
                known[key] = self.advice(at, with_values=False)
            return known[key]

        hands, deadline = [], time.monotonic() + SECONDS
        for other in list(found.values())[:most]:
            reach = math.prod(
                next(move.probability for move in mix(at) if move.action == action)
                for at, action in zip(self.line(other.path), other.path, strict=False)
                if at.actor == node.actor
            )
            hands.append(Hand(other, _holding(other), information_at(other), mix(other), reach))
            if time.monotonic() > deadline:
                break
        hands.sort(key=lambda hand: (not hand.reach, _private_cards(hand.node), hand.knows))
        return hands, complete and len(hands) == len(found)

    def _key(self, node: ExploredPosition) -> str:
        return f"{node.actor} {spiel.key_of(node.state, node.actor, self._key_kind)}"

    def _alike(self, node: ExploredPosition, most: int) -> tuple[list[ExploredPosition], bool]:
        """The public state: histories linked to this one by someone's not telling them apart."""
        if spiel.hides_nothing(self.game):
            return [], True
        everyone = self._as_deep_as(node)
        if everyone is None:
            return list(self._resampled(node, most)), False
        seats = range(self.game.num_players())
        keys = [{(p, n.state.information_state_string(p)) for p in seats} for n in everyone]
        linked = {(p, node.state.information_state_string(p)) for p in seats}
        while more := set().union(*(own for own in keys if own & linked)) - linked:
            linked |= more
        return [other for other, own in zip(everyone, keys, strict=True) if own & linked], True

    def _as_deep_as(self, node: ExploredPosition) -> list[ExploredPosition] | None:
        """Every history in which the same players have acted in turn. None if there are many."""
        line = self.line(node.path)
        level, work = line[:1], 0
        if math.prod(len(spiel.actions_of(n.state, n.actor)) for n in line[:-1]) > MOST_HISTORIES:
            return None
        for model in line[1:]:
            steps = [(at, a) for at in level for a in spiel.actions_of(at.state, at.actor)]
            if (work := work + len(steps)) > MOST_HISTORIES:
                return None
            level = [child for at, a in steps if (child := at.child(a)).actor == model.actor]
        return level

    def _resampled(self, node: ExploredPosition, most: int) -> Iterator[ExploredPosition]:
        """A random walk, in which each player in turn has all that they cannot see dealt again."""
        state, rng, deadline = node.state, random.Random(0), time.monotonic() + SECONDS
        seen = {self._key(node)}
        for turn in itertools.count(1):
            player = (node.actor + turn) % self.game.num_players()
            try:
                with open_spiel_errors("resample"):
                    state = state.resample_from_infostate(player, rng.random)
            except RehydrateError:
                return
            if spiel.movers(state) == spiel.movers(node.state):
                yield (found := ExploredPosition(state, node.chosen))
                seen.add(self._key(found))
            if time.monotonic() > deadline or len(seen) >= most or turn > PATIENCE * len(seen):
                return


def _private_cards(node: ExploredPosition) -> list[tuple[int, int, str]]:
    if not isinstance(node.state, CardState):
        return []
    zones = node.state.position.zones()
    private = [z for z in zones if z.seen_by != EVERYONE and sees(node.actor, z.seen_by)]
    return [
        (place, int(card), card.name)
        for place, zone in enumerate(private)
        for card in zone.cards
        if isinstance(card, int)
    ]


def _holding(node: ExploredPosition) -> list[str]:
    return [name for *_, name in _private_cards(node)]


def information_at(node: ExploredPosition) -> str:
    is_open = spiel.hides_nothing(node.state.get_game())
    return "" if is_open else str(node.state.information_state_string(node.actor))
