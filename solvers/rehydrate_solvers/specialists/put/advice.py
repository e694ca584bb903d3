"""Reading one hand's strategy at one turn, from the mover's own cards and those on the table."""

import functools
import math
from typing import NamedTuple

import numpy as np

from rehydrate_games.put import Put
from rehydrate_solvers.specialists.put.hand import HandStrategy
from rehydrate_solvers.specialists.put.holdings import holdings, with_card
from rehydrate_solvers.specialists.put.last_trick import PUT, RESULT, AsStored, Stakes
from rehydrate_solvers.specialists.put.last_trick_kernel import odds_of_bluffing, split_by_result
from rehydrate_solvers.specialists.put.tree import NO_PUT, SiteKey
from rehydrate_solvers.tables.rows import Array

# Values take the other seat to slip this often, so that they exist after any of its moves.
TREMBLE = 1e-8


class Turn(NamedTuple):
    """All that the mover knows of the hand. Seat 0 led the first trick."""

    seat: int
    held: tuple[int, ...]
    played: tuple[tuple[int, int], ...] = ()  # seat and rank
    put_at: int = NO_PUT
    answering: bool = False

    @classmethod
    def at(cls, position: Put) -> "Turn":
        mover, first = position.player, position.first_leader
        played = tuple((player ^ first, int(rank)) for player, rank in position.played)
        put_at = NO_PUT if position.put_at is None else position.put_at
        held = tuple(map(int, position.hand))
        return cls(mover ^ first, held, played, put_at, position.answering)

    @property
    def cards(self) -> list[int]:
        return [rank for _, rank in self.played]

    def tricks(self, shown: int) -> tuple[int, ...]:
        """How each trick of the first `shown` cards went for its leader."""
        cards = self.cards
        return tuple(int(np.sign(cards[i] - cards[i + 1])) for i in range(0, shown - 1, 2))

    @property
    def margin(self) -> int:
        """By how many tricks the mover is ahead."""
        leaders = (1 if seat == self.seat else -1 for seat, _ in self.played[::2])
        return sum(a * b for a, b in zip(leaders, self.tricks(len(self.played)), strict=False))


class Choice(NamedTuple):
    """For each legal move, in the order of their actions."""

    odds: Array
    values: Array
    is_stored: bool  # false where the strategy never comes, and the odds are a best response's


class Reader:
    def __init__(self, strategy: HandStrategy, stakes: Stakes) -> None:
        self.strategy, self.tree, self.stakes = strategy, strategy.tree, stakes
        self.ranks = self.tree.shape.ranks
        self._values: dict[int, Array] = {}

    @functools.cached_property
    def _trembling(self) -> Array:
        return self.strategy.trembling(TREMBLE).plan

    def choice(self, turn: Turn) -> Choice:
        shown, is_seen = len(turn.played), turn.put_at != NO_PUT and not turn.answering
        last_lead = 2 * self.tree.shape.hand_size - 2
        own, other = self._sequences(turn, turn.seat), self._sequences(turn, 1 - turn.seat)
        hand = holdings(self.ranks, len(turn.held)).number[turn.held]
        if is_seen and shown >= last_lead - 1:
            odds, values = self._after_seen_put(turn, hand, other)
        elif shown > last_lead:
            odds, values = self._after_last_lead(turn)
        else:
            odds, values = self._from_tree(turn, hand, other)
        is_stored = bool(odds.any() and self.strategy.plan[own[hand]].any())
        if not is_stored:
            odds = np.eye(len(values))[values.argmax()]
        return Choice(odds / odds.sum(), np.clip(values, -1, 1), is_stored)

    def _site(self, turn: Turn, shown: int, put_at: int, answering: bool) -> tuple[Array, int]:
        """[hand, action] sequences at this or an earlier turn, and its row among last tricks."""
        site = self.tree.sites[SiteKey(shown, turn.tricks(shown), put_at, answering)]
        code = functools.reduce(lambda n, card: n * self.ranks + card, turn.cards[:shown], 0)
        line = int(np.searchsorted(site.lines, code))
        return site.sequences[line], site.row + line

    def _sequences(self, turn: Turn, seat: int) -> Array:
        """[hand, way]: how the seat comes here with each hand that it may now hold."""
        sequences: Array = self.tree.dealt[seat][:, None]
        held = self.tree.shape.hand_size
        last_lead = 2 * held - 2
        upcoming = (turn.seat ^ turn.answering, None)
        for shown, (mover, rank) in enumerate([*turn.played, upcoming]):
            if shown == turn.put_at <= last_lead and mover == seat:
                sequences = self._site(turn, shown, NO_PUT, False)[0][:, -1:]
            elif shown == turn.put_at <= last_lead and not turn.answering:
                sequences = self._site(turn, shown, shown, True)[0][:, :1]
            if mover != seat or rank is None:
                continue
            held -= 1
            put_at = turn.put_at if turn.put_at <= shown else NO_PUT
            if held:
                hand, place = with_card(self.ranks, held)
                moves = self._site(turn, shown, put_at, False)[0]
                sequences = moves[hand[rank], place[rank]][:, None]
            elif put_at == NO_PUT:
                sequences = self._site(turn, shown, put_at, False)[0][rank, None, :PUT]
            else:
                sequences = sequences[rank, None]
        return sequences

    def _weights(self, turn: Turn, other: Array, size: int) -> Array:
        """The odds of each hand of the other seat, with the mover's cards and those played."""
        shape = self.tree.shape
        copies = np.bincount([*turn.cards, *turn.held], minlength=self.ranks)
        ways = np.array([math.perm(shape.suits, n) for n in range(2 * shape.hand_size + 1)])
        odds = ways[copies + holdings(self.ranks, size).copies].prod(axis=1) / shape.ordered_deals
        weights: Array = odds * self._trembling[other].sum(axis=1)
        # Even a trembling strategy never plays a dominated card.
        return weights if weights.any() else odds

    def _from_tree(self, turn: Turn, hand: int, other: Array) -> tuple[Array, Array]:
        seat, shown = turn.seat, len(turn.played)
        if seat not in self._values:
            self._values[seat] = self.strategy.values(seat, self.stakes, False, self._trembling)
        sequences = self._site(turn, shown, turn.put_at, turn.answering)[0][hand]
        sequences = sequences[sequences > 0]
        hidden = 2 * self.tree.shape.hand_size - shown - len(turn.held)
        odds = self.strategy.odds[sequences]
        values = self._values[seat][sequences] / self._weights(turn, other, hidden).sum()
        if len(turn.held) > 1 or turn.answering:
            return odds, values
        ways, worth = odds[:-1], values[:-1]
        played = ways @ worth / ways.sum() if ways.any() else worth.max()
        return np.array([ways.sum(), odds[-1]]), np.array([played, values[-1]])

    def _after_seen_put(self, turn: Turn, hand: int, other: Array) -> tuple[Array, Array]:
        """No choice follows this one, and the other seat has one card left at most."""
        shown, seen = len(turn.played), self.stakes.of(turn.seat).seen
        if len(turn.held) == 1 and shown % 2:
            margin = turn.margin + np.sign(turn.held[0] - turn.cards[-1])
            return np.ones(1), seen[[np.sign(margin) + 1]]
        weights, values = self._weights(turn, other, 1), []
        for place, card in enumerate(turn.held):
            margin = turn.margin + np.sign(turn.held[~place] - np.arange(self.ranks))
            if len(turn.held) == 2:
                margin += np.sign(card - turn.cards[-1])
            values.append(seen[np.sign(margin) + 1] @ weights / weights.sum())
        odds = np.ones(1)
        if len(turn.held) == 2:
            sequences = self._site(turn, shown, turn.put_at, False)[0][hand]
            odds = self.strategy.odds[sequences] if sequences.all() else (sequences > 0) * 1.0
        distinct = holdings(self.ranks, len(turn.held)).distinct[hand]
        return odds[distinct], np.array(values)[distinct]

    def _after_last_lead(self, turn: Turn) -> tuple[Array, Array]:
        """The follower plays or puts, or the leader answers that put."""
        (leader, led), ahead = turn.played[-1], abs(turn.margin)
        tricks = self.tree.last_tricks
        _, row = self._site(turn, len(turn.played) - 1, NO_PUT, False)
        play = AsStored.of(self.strategy.stakes, self.stakes, self.tree.shape.follower_may_put)
        see, bluffs, quiet, seen = (part[leader] for part in play[1:])
        ways = tricks.lead[row, led, :PUT]

        def follower(plan: Array) -> tuple[Array, Array]:
            """Its reach and its odds of putting, as it loses, draws or wins."""
            mass = np.empty((3, self.ranks))
            split_by_result(plan, tricks.follow[row, :, 0], tricks.left[row], ahead, mass)
            return mass[:, led], np.array([odds_of_bluffing(bluffs, *mass[:, led]), 1, 1])

        if turn.answering:
            reach, odds = follower(self._trembling)
            puts, mixed = reach * (odds + TREMBLE), self.strategy.plan[ways]
            values = -np.array([seen @ puts / puts.sum(), quiet[2]])
            return np.array([mixed @ see, mixed @ (1 - see)]), values
        result = RESULT[ahead, np.sign(turn.held[0] - led) + 1]
        if not play.follower_may_put:
            return np.ones(1), quiet[[result]]
        put = follower(self.strategy.plan)[1][result]
        is_seen = np.average(see, weights=self._trembling[ways])
        after_put = is_seen * seen[result] + (1 - is_seen) * quiet[2]
        return np.array([1 - put, put]), np.array([quiet[result], after_put])
