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
from rehydrate_solvers.specialists.put.mending import no_worse_in_any_case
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
    is_reached: bool  # by both seats' play. Elsewhere a best response proves nothing.


class Cases(NamedTuple):
    """What the other seat may hold, or do next."""

    weights: Array
    values: Array  # [case, move]

    @property
    def mean(self) -> Array:
        return np.asarray(self.weights @ self.values / self.weights.sum())


class Reader:
    def __init__(self, strategy: HandStrategy, stakes: Stakes) -> None:
        self.strategy, self.tree, self.stakes = strategy, strategy.tree, stakes
        self.ranks = self.tree.shape.ranks
        self._values: dict[int, Array] = {}
        self._mended: dict[Turn, Choice] = {}

    @functools.cached_property
    def _trembling(self) -> Array:
        return self.strategy.trembling(TREMBLE).plan

    def choice(self, turn: Turn) -> Choice:
        """Where the strategy's own play never comes, the odds are a best response's."""
        own, other = self._sequences(turn, turn.seat), self._sequences(turn, 1 - turn.seat)
        if ending := self._near_the_end(turn, other):
            odds, values = ending[0], ending[1].mean
        else:
            odds, values = self._from_tree(turn, other)
        is_stored = bool(odds.any() and self.strategy.plan[own[self._hand(turn)]].any())
        if not is_stored:
            odds = np.eye(len(values))[values.argmax()]
        is_reached = is_stored and self._other_comes(turn, other)
        return Choice(odds / odds.sum(), np.clip(values, -1, 1), is_reached)

    def mended(self, turn: Turn, choice: Choice) -> Choice:
        """For a mix that trails the best-valued move. See `mending.py`."""
        if turn not in self._mended:
            other = self._sequences(turn, 1 - turn.seat)
            ending = self._near_the_end(turn, other)
            cases = ending[1] if ending else self._against_each_hand(turn, other)
            odds, values = no_worse_in_any_case(choice.odds, *cases)
            self._mended[turn] = Choice(odds, np.clip(values, -1, 1), False)
        return self._mended[turn]

    def _hand(self, turn: Turn) -> int:
        return holdings(self.ranks, len(turn.held)).number[turn.held]

    @property
    def _last_lead(self) -> int:
        return 2 * self.tree.shape.hand_size - 2

    def _near_the_end(self, turn: Turn, other: Array) -> tuple[Array, Cases] | None:
        """The turns whose values the tree does not hold."""
        shown, is_seen = len(turn.played), turn.put_at != NO_PUT and not turn.answering
        if is_seen and shown >= self._last_lead - 1:
            return self._after_seen_put(turn, self._hand(turn), other)
        return self._after_last_lead(turn) if shown > self._last_lead else None

    def _other_comes(self, turn: Turn, other: Array) -> bool:
        if turn.put_at > self._last_lead and turn.answering:
            return bool(np.dot(*self._follower(turn, self.strategy.plan)) > 0)
        return bool(self._chances(turn) @ self.strategy.plan[other].sum(axis=1) > 0)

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

    def _chances(self, turn: Turn) -> Array:
        """Of the deal of each hand of the other seat, with the mover's cards and those played."""
        shape = self.tree.shape
        size = shape.hand_size - sum(seat != turn.seat for seat, _ in turn.played)
        copies = np.bincount([*turn.cards, *turn.held], minlength=self.ranks)
        ways = np.array([math.perm(shape.suits, n) for n in range(2 * shape.hand_size + 1)])
        deals = ways[copies + holdings(self.ranks, size).copies].prod(axis=1)
        return np.asarray(deals / shape.ordered_deals)

    def _weights(self, turn: Turn, other: Array) -> Array:
        chances = self._chances(turn)
        weights: Array = chances * self._trembling[other].sum(axis=1)
        # Even a trembling strategy never plays a dominated card.
        return weights if weights.any() else chances

    def _moves(self, turn: Turn) -> Array:
        site = self._site(turn, len(turn.played), turn.put_at, turn.answering)
        sequences = site[0][self._hand(turn)]
        return np.asarray(sequences[sequences > 0])

    def _from_tree(self, turn: Turn, other: Array) -> tuple[Array, Array]:
        seat, sequences = turn.seat, self._moves(turn)
        if seat not in self._values:
            self._values[seat] = self.strategy.values(seat, self.stakes, False, self._trembling)
        odds = self.strategy.odds[sequences]
        values = self._values[seat][sequences] / self._weights(turn, other).sum()
        if len(turn.held) > 1 or turn.answering:
            return odds, values
        ways, worth = odds[:-1], values[:-1]
        played = ways @ worth / ways.sum() if ways.any() else worth.max()
        return np.array([ways.sum(), odds[-1]]), np.array([played, values[-1]])

    def _against_each_hand(self, turn: Turn, other: Array) -> Cases:
        """Each hand of the other seat, as it plays on and as it punishes one move or all of them.

        Its values against one move of this one hand are that move's, negated.
        """
        seat, sequences, weights = turn.seat, self._moves(turn), self._weights(turn, other)
        rival, hands, moves = self.strategy.trembling(TREMBLE), weights > 0, np.eye(len(sequences))
        if len(turn.held) == 1 and not turn.answering:
            ways, worth = self.strategy.odds[sequences[:-1]], self._values[seat][sequences[:-1]]
            played = ways / ways.sum() if ways.any() else moves[worth.argmax(), :-1]
            moves = np.array([[*played, 0], moves[-1]])
        values = np.empty((2, len(moves), hands.sum()))
        for number, move in enumerate(moves):
            plan = np.zeros(self.tree.size)
            plan[sequences] = move
            self.strategy.play_on(seat, plan, self._values[seat])
            for responds in (False, True):
                found = rival.values(1 - seat, self.stakes, responds, plan)
                values[int(responds), number] = -found[other[hands, 0]]
        usual, worst = (values / self._chances(turn)[hands]).transpose(0, 2, 1)
        punished = [np.where(move, worst, usual) for move in np.eye(len(moves), dtype=bool)]
        cases = np.vstack([usual, *punished, worst])
        return Cases(np.pad(weights[hands], (0, len(cases) - len(usual))), cases)

    def _after_seen_put(self, turn: Turn, hand: int, other: Array) -> tuple[Array, Cases]:
        """No choice follows this one, and the other seat has one card left at most."""
        shown, seen = len(turn.played), self.stakes.of(turn.seat).seen
        if len(turn.held) == 1 and shown % 2:
            margin = turn.margin + np.sign(turn.held[0] - turn.cards[-1])
            return np.ones(1), Cases(np.ones(1), seen[[np.sign(margin) + 1]][None])
        weights, values = self._weights(turn, other), []
        for place, card in enumerate(turn.held):
            margin = turn.margin + np.sign(turn.held[~place] - np.arange(self.ranks))
            if len(turn.held) == 2:
                margin += np.sign(card - turn.cards[-1])
            values.append(seen[np.sign(margin) + 1])
        odds = np.ones(1)
        if len(turn.held) == 2:
            sequences = self._site(turn, shown, turn.put_at, False)[0][hand]
            odds = self.strategy.odds[sequences] if sequences.all() else (sequences > 0) * 1.0
        distinct, hands = holdings(self.ranks, len(turn.held)).distinct[hand], weights > 0
        return odds[distinct], Cases(weights[hands], np.array(values)[distinct].T[hands])

    @functools.cached_property
    def _last_play(self) -> AsStored:
        return AsStored.of(self.strategy.stakes, self.stakes, self.tree.shape.follower_may_put)

    def _last_row(self, turn: Turn) -> int:
        return self._site(turn, self._last_lead, NO_PUT, False)[1]

    def _follower(self, turn: Turn, plan: Array) -> tuple[Array, Array]:
        """After the last lead: its reach and its odds of putting, as it loses, draws or wins."""
        (leader, led), tricks, row = turn.played[-1], self.tree.last_tricks, self._last_row(turn)
        mass = np.empty((3, self.ranks))
        split_by_result(plan, tricks.follow[row, :, 0], tricks.left[row], abs(turn.margin), mass)
        bluffs = odds_of_bluffing(self._last_play.bluffs[leader], *mass[:, led])
        return mass[:, led], np.array([bluffs, 1, 1])

    def _after_last_lead(self, turn: Turn) -> tuple[Array, Cases]:
        """The follower plays or puts, or the leader answers that put."""
        (leader, led), play = turn.played[-1], self._last_play
        see, _, quiet, seen = (part[leader] for part in play[1:])
        ways = self.tree.last_tricks.lead[self._last_row(turn), led, :PUT]
        if turn.answering:
            reach, odds = self._follower(turn, self._trembling)
            puts, mixed = reach * (odds + TREMBLE), self.strategy.plan[ways]
            values = -np.column_stack([seen, np.full(3, quiet[2])])
            cases = Cases(puts[puts > 0], values[puts > 0])
            return np.array([mixed @ see, mixed @ (1 - see)]), cases
        result = RESULT[abs(turn.margin), np.sign(turn.held[0] - led) + 1]
        if not play.follower_may_put:
            return np.ones(1), Cases(np.ones(1), quiet[[result]][None])
        put = self._follower(turn, self.strategy.plan)[1][result]
        after_put = see * seen[result] + (1 - see) * quiet[2]
        values = np.column_stack([np.full_like(after_put, quiet[result]), after_put])
        return np.array([1 - put, put]), Cases(self._trembling[ways], values)
