"""Poker Menteur. With two players a take leaves nothing secret, so the game falls into stages.

A table holds only the value of taking each hand at each claim. A bot solves the stage in play from
those: exactly in a small deck, and from a model's values in a large one.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np

from rehydrate_games.parts.cards.card import join_cards
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.poker_menteur import TAKE, Phase, PokerMenteur, PokerMenteurSettings
from rehydrate_games.poker_menteur.poker_hands import in_words
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.driver import Driver, Steps
from rehydrate_solvers.specialists.poker_menteur import choices, crowd
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide, count_positions
from rehydrate_solvers.specialists.poker_menteur.hands import Situation, hands_of, suits_matter
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.scores import RoundValues, match_values
from rehydrate_solvers.specialists.poker_menteur.side_cards import SideCardGuide, model_for
from rehydrate_solvers.specialists.poker_menteur.solve import NAME, estimated, solve_stages
from rehydrate_solvers.specialists.poker_menteur.stage import Stage
from rehydrate_solvers.specialists.poker_menteur.verify import check
from rehydrate_solvers.specialists.protocol import Specialist
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

MOST_STAGES, MOST_STAGES_UNASKED = 50_000_000, 100_000
MOST_SECONDS_UNASKED = 9
MOST_HANDS_FOR_SIDE_CARDS = 600  # in a model that is solved unasked


def specialist(game: CardGame, table: StrategyTable | None) -> Specialist | None:
    return None if game.settings.deal else PokerMenteurSpecialist(game, table)


class PokerMenteurSpecialist(Specialist):
    name = NAME

    def __init__(self, game: CardGame, table: StrategyTable | None) -> None:
        super().__init__(game, table)
        assert isinstance(game.settings, PokerMenteurSettings)
        self.settings, self.hands = game.settings, hands_of(game.settings)
        self.solves = self.settings.players == 2
        self.stages = count_positions(self.settings) * len(self.hands.claims)
        self.proves = self.solves and not suits_matter(self.settings) and self.stages <= MOST_STAGES
        self._stage = functools.lru_cache(maxsize=32)(self._solved_stage)
        if table is not None:
            self.guide = self._guide_of(table)

    def solve(self, driver: Driver) -> Steps:
        if self.proves:
            return (yield from solve_stages(driver, ExactGuide(self.hands)))
        return estimated(model_for(self.hands), driver.request, driver.budget)

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        assert self.table is not None
        assert self.guide is not None
        return check(self.table, self.guide, budget, quick)

    def answer(self, position: PokerMenteur, player: int, budget: Budget) -> Answer | None:
        if self.guide is None or not (self.table is None or self.table.header.finished):
            return None
        hands, actions = self.hands, list(position.legal_actions())
        if position.phase == Phase.JUDGE and not self.solves:
            odds = choices.verdict_odds(
                position, crowd.challenge_odds(hands, self._stage, position)
            )
            values = [math.nan] * len(actions)
        elif position.phase == Phase.JUDGE:
            stage = self._stage(choices.situation_of(hands, position))
            odds = choices.verdict_odds(position, choices.challenge_odds(hands, stage, position))
            values = choices.judges_values(stage, position)
        else:
            stage = self._stage(choices.situation_of(hands, position))
            odds, values = (
                choices.holders_odds(hands, stage, position),
                choices.holders_values(stage, position),
            )
            if not any(odds):
                odds[int(np.argmax(values))] = 1.0
        key, labels = position.information_state_string(player), map(position.label, actions)
        row = Row(player, key, actions, list(labels), odds, self._over_match(position, values))
        return Answer(row, "exact" if isinstance(self.guide, ExactGuide) else "estimated")

    def rows(self) -> Iterator[Row]:
        """What it is worth over one round to take each hand at each claim."""
        assert self.guide is not None
        for (hand, stock, claim, _), value in self.guide.listed():
            key = f"{join_cards(hand, ' ')} claimed as {in_words(self.hands.claims[claim])}"
            key += f"; stock {join_cards(stock, ' ') or 'empty'}" * isinstance(
                self.guide, ExactGuide
            )
            yield Row(0, key, [TAKE], ["take"], [1.0], [value])

    @functools.cached_property
    def guide(self) -> ExactGuide | ModelGuide | None:
        """With no table: that of a game with the same rounds, or what can be solved at once."""
        for target in dict.fromkeys([self.settings.target, 3, 1]):  # the score changes no round
            table = known_table(self.game.with_parameters(players=2, target=target))
            if table is None or table.specialist is None:
                continue
            if self.solves or "model_values" in table.extras:
                return self._guide_of(table)
        if self.proves and self.stages <= MOST_STAGES_UNASKED:
            return self._guide_of(self.solved_unasked())
        is_small = len(self.hands) <= MOST_HANDS_FOR_SIDE_CARDS
        guide = model_for(self.hands) if is_small else ModelGuide(self.hands)
        try:
            guide.solve(Budget(MOST_SECONDS_UNASKED))
        except Stopped:
            return None
        return guide

    def _guide_of(self, table: "StrategyTable") -> ExactGuide | ModelGuide:
        arrays = table.extras
        if "model_in_full" in arrays:
            return SideCardGuide(self.hands, arrays["model_values"], arrays["model_in_full"])
        if "model_values" in arrays:
            return ModelGuide(self.hands, arrays["model_values"])
        if not self.proves:
            raise ValueError("its deck is too large for stage values")
        return ExactGuide(self.hands, arrays["stage_values"])

    def _solved_stage(self, situation: Situation) -> Stage:
        assert self.guide is not None
        return self._opening if situation == self.hands.opening else Stage(self.guide, situation)

    @functools.cached_property
    def _opening(self) -> Stage:
        assert self.guide is not None
        return Stage(self.guide, self.hands.opening)

    @functools.cached_property
    def _match_values(self) -> Array:
        value = self._opening.best.value
        return match_values(self.settings.target, RoundValues(value, -value))

    def _over_match(self, position: PokerMenteur, values: list[float]) -> list[float]:
        if not self.solves:
            return [math.nan] * len(values)
        own, other = position.scores[position.player], position.scores[1 - position.player]
        won, lost = self._match_values[own, other + 1, 1], self._match_values[own + 1, other, 0]
        return [float(lost + (won - lost) * (1 + value) / 2) for value in values]
