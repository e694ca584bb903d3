"""From real cards to the kernels' rows, and back."""

import functools
import itertools

import numpy as np

from rehydrate_games.parts.cards.card import Cards
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation, suits_matter
from rehydrate_solvers.specialists.poker_menteur.learned import draws
from rehydrate_solvers.specialists.poker_menteur.learned.draws import WHOLE, Outcomes
from rehydrate_solvers.specialists.poker_menteur.learned.pack import pack_of
from rehydrate_solvers.tables.rows import Array


class Dealer:
    """`claims` has the claim of each level."""

    def __init__(self, hands: Hands) -> None:
        self.hands, (self.pack, self.claims) = hands, pack_of(hands)
        self._lowest, self._suits_matter = (
            hands.settings.kept_ranks[0],
            suits_matter(hands.settings),
        )
        self.throws = functools.lru_cache(maxsize=256)(self._throws)
        self.kept = functools.lru_cache(maxsize=2048)(self._kept)
        self.suited = functools.lru_cache(maxsize=16)(self._suited)

    def claimed(self, claims: Array | int) -> Array:
        """The highest level that does not top each claim, or -1."""
        levels: Array = self.claims.searchsorted(claims, "right") - 1
        return levels

    def least(self, situation: Situation) -> int:
        """The lowest level that may be claimed."""
        return int(self.claims.searchsorted(situation.claim, "right"))

    def outcomes(
        self, situation: Situation, throws: list[Cards], effort: float = WHOLE
    ) -> Outcomes:
        """For throws of one size."""
        kept = np.array([self.kept(situation.hand, thrown) for thrown in throws])
        count = len(throws[0]) if situation.hand else self.hands.settings.hand_size
        least, suited = self.least(situation), self.suited(situation.stock)
        return Outcomes(*draws.outcomes_of(self.pack, kept, suited, count, least, effort))

    def held(self, hand: Cards, stock: Cards) -> Outcomes:
        """The one outcome of having these cards."""
        counts = self.suited(stock).sum(axis=0, dtype=np.int8)[None]
        return Outcomes(np.array([self.hands.number(hand)]), counts, np.ones(1), np.zeros(1, int))

    def chances(self, outcomes: Outcomes, claimed: Array) -> Array:
        chances: Array = draws.chances_of(self.pack, outcomes.hand, outcomes.stock, claimed)
        return chances

    def after(
        self, situation: Situation, thrown: Cards, outcome: Outcomes, claim: int
    ) -> Situation:
        """A stage that can follow this throw, with the first draw that makes this one outcome."""
        kept = tuple(card for card in situation.hand if card not in thrown)
        counts = self.suited(situation.stock).sum(axis=0) - outcome.stock[0]
        by_rank = [
            itertools.combinations([c for c in situation.stock if c.rank == rank], count)
            for rank, count in enumerate(counts.tolist(), self._lowest)
            if count
        ]
        hands = (sum(drawn, kept) for drawn in itertools.product(*by_rank))
        hand = next(hand for hand in hands if self.hands.number(hand) == outcome.hand[0])
        stock = tuple(card for card in situation.stock if card not in hand)
        return self.hands.situation(tuple(sorted(hand)), stock, claim)

    def _kept(self, hand: Cards, thrown: Cards) -> tuple[int, int]:
        """All that matters of a throw: the multiset that it keeps, and their one suit."""
        cards = [card for card in hand if card not in thrown]
        ranks, suits = sorted(c.rank - self._lowest for c in cards), {c.suit for c in cards}
        number = sum(self.pack.multisets.item(rank, size) for size, rank in enumerate(ranks, 1))
        if len(suits) > 1 or not self._suits_matter:
            return number, draws.MIXED_SUITS
        return number, int(suits.pop() or 0) if suits else draws.ANY_SUIT

    def _throws(self, hand: Cards, count: int) -> list[Cards]:
        """One of each kind."""
        kinds = {self.kept(hand, some): some for some in itertools.combinations(hand, count)}
        return list(kinds.values())

    def _suited(self, stock: Cards) -> Array:
        suited = np.zeros((4, 13), np.int8)
        suited.put(stock, 1)
        return np.ascontiguousarray(suited[:, -self.hands.settings.ranks :])


dealer_of = functools.lru_cache(maxsize=4)(Dealer)
