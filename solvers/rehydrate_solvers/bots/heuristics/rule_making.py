"""What the bots of Bartok and Mini Mao share: judging a round by hand sizes, and inventing."""

import collections
import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import numpy.typing as npt

from rehydrate_games.parts.families.rule_grammar import (
    CARDS,
    FORBIDDING,
    WORDS,
    Grammar,
    Rule,
    legal_plays,
    plays_among,
)
from rehydrate_games.parts.families.rule_making import InventingRules
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares
from rehydrate_solvers.bots.search_budget import MoveValues, SearchBudget

R = TypeVar("R", bound=InventingRules[Any])
Array = npt.NDArray[np.floating[Any]]

HORIZON = 30  # turns of a rollout
CARDS_OF_DOUBT = 3.0  # how far a lead in cards may swing before a round ends
TASTE = 0.05  # a rule this far from the best liked is picked e times less often
TIGHTEST = 0.55  # a rule that forbids more than this on some top, or of some card, stalls a round


class InventingHeuristic(Heuristic[R]):
    round_spread = 0.7

    def liking(self, position: R, survey: "Survey") -> Array:
        """How well each permitted rule suits the mover. Read only what they can see."""
        raise NotImplementedError

    def search(self, state: CardState, player: int, budget: SearchBudget) -> MoveValues | None:
        """A rule is drawn from those that are liked, since a bot's habit would give it away."""
        position: Any = state.position
        if not position.inventors:
            return None
        taken, place = position.rules_taken(player), len(position.chosen)
        grammar = position.settings.inventable
        survey = survey_of(grammar)
        stalling = np.maximum(survey.bottleneck - TIGHTEST, 0)
        likings = np.exp((self.liking(position, survey) - stalling) / TASTE).tolist()
        weights = collections.defaultdict[str, float](float)
        for rule in grammar.permitted(position.chosen):
            if rule not in taken:
                weights[rule[place]] += likings[survey.row_of[rule]]
        total = sum(weights.values())
        odds = [weights[word] / total for word in sorted(weights, key=WORDS.index)]
        return MoveValues(odds, [math.nan] * len(odds))

    def evaluate(self, position: R, start: R) -> Sequence[float] | None:
        if position.rounds_played > start.rounds_played or position.turns < start.turns + HORIZON:
            return super().evaluate(position, start)
        seats, evaluate = len(position.hands), [0.0] * len(position.hands)
        rounds_left = position.most_rounds - position.rounds_played - 1
        shares = likely_shares([-len(hand) for hand in position.hands], CARDS_OF_DOUBT)
        for winner, share in enumerate(shares):
            scores = [score + (seat == winner) for seat, score in enumerate(position.scores)]
            returns: Sequence[float] = position.returns_for(scores)
            if rounds_left and position.settings.returns == "win":
                returns = likely_shares(scores, self.round_spread * math.sqrt(rounds_left))
            odds = (share * (seats - 1) + 1) / seats
            evaluate = [sum_ + odds * won for sum_, won in zip(evaluate, returns, strict=True)]
        return evaluate


def grid_of(plays: int) -> npt.NDArray[np.uint8]:
    """A row for each top, and a column for each card."""
    packed = np.frombuffer(plays.to_bytes(len(CARDS) ** 2 // 8, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").reshape(len(CARDS), len(CARDS))


class Survey(NamedTuple):
    """What each permitted rule does, in shares of the plays that the base game allows."""

    row_of: dict[Rule, int]
    reach: Array  # the plays that it changes
    by_card: Array  # the same, in a column for each card played
    bottleneck: Array  # the most that it forbids on any one top, or of any one card


@functools.cache
def survey_of(grammar: Grammar) -> Survey:
    rules, among = grammar.permitted(), plays_among(grammar.cards)
    base = legal_plays((), grammar.must_match) & among
    by_card, by_top = np.zeros((2, len(rules), len(CARDS)), np.float64)
    for row, rule in enumerate(rules):
        grid = grid_of(rule.plays & (among & ~base if rule.kind == "allow" else base))
        by_card[row], by_top[row] = grid.sum(0, np.uint8), grid.sum(1, np.uint8)
    ways = max(base.bit_count() / len(grammar.cards), 1)  # on from any one card
    forbids = np.array([rule.kind in FORBIDDING for rule in rules])
    return Survey(
        {rule: row for row, rule in enumerate(rules)},
        by_card.sum(1) / ways / len(grammar.cards),
        by_card / ways,
        np.maximum(by_card, by_top).max(1) / ways * forbids,
    )
