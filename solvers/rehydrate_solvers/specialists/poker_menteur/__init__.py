"""Poker Menteur. With two players a take leaves nothing secret, so the game falls into stages.

A table holds only the value of taking each hand at each claim. A bot solves the stage in play from
those: exactly in a small deck, and from a network's values in a large one.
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
from rehydrate_solvers.specialists.poker_menteur import choices, crowd, exploit
from rehydrate_solvers.specialists.poker_menteur.exact import ExactGuide, count_positions
from rehydrate_solvers.specialists.poker_menteur.hands import Situation, hands_of, suits_matter
from rehydrate_solvers.specialists.poker_menteur.learned.network import unpacked
from rehydrate_solvers.specialists.poker_menteur.learned.response import Responder
from rehydrate_solvers.specialists.poker_menteur.learned.stage import LearnedGuide, LearnedStage
from rehydrate_solvers.specialists.poker_menteur.learned.training import trained
from rehydrate_solvers.specialists.poker_menteur.model import ModelGuide
from rehydrate_solvers.specialists.poker_menteur.scores import RoundValues, match_values
from rehydrate_solvers.specialists.poker_menteur.side_cards import SideCardGuide
from rehydrate_solvers.specialists.poker_menteur.solve import NAME, estimated, learn, solve_stages
from rehydrate_solvers.specialists.poker_menteur.stage import Advice, Stage
from rehydrate_solvers.specialists.poker_menteur.verify import check, check_network
from rehydrate_solvers.specialists.protocol import Opponent, Response, Specialist
from rehydrate_solvers.tables.cache import known_table
from rehydrate_solvers.tables.reader import Answer
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

MOST_STAGES, MOST_STAGES_UNASKED = 50_000_000, 100_000
MOST_STAGES_TO_RESPOND = 1_100_000  # exactly, to a network: a few minutes
MOST_SECONDS_UNASKED, LESSONS_UNASKED = 9, 8

AnyGuide = ExactGuide | LearnedGuide | ModelGuide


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
        self._turn = functools.lru_cache(maxsize=8)(functools.partial(crowd.Turn, self.hands))
        self._responder: Responder | None = None
        if table is not None:
            self.guide = guide = self._guide_of(table)
            if isinstance(guide, LearnedGuide):
                self._responder = exploit.stored_responder(guide, table.extras)

    def solve(self, driver: Driver) -> Steps:
        if self.proves:
            return (yield from solve_stages(driver, ExactGuide(self.hands)))
        if self.settings.truth == "contains":
            return estimated(ModelGuide(self.hands), driver.request, driver.budget)
        return (yield from learn(driver, self.hands))

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        assert self.table is not None
        assert self.guide is not None
        if isinstance(self.guide, LearnedGuide):
            return check_network(self.table, self.guide, budget, quick)
        return check(self.table, self.guide, budget, quick)

    def best_response(self, opponent: Opponent, budget: Budget, exact: bool) -> Response | None:
        """Only to the level `best`, since a response solves each stage as that bot does."""
        table = opponent.table
        bot = self if table is None else table.specialist
        if opponent.slip or not self.solves or not isinstance(bot, PokerMenteurSpecialist):
            return None
        if bot._responder or not (
            table.header.finished if table else exploit.plays_as(opponent, bot)
        ):
            return None
        if isinstance(bot.guide, LearnedGuide):
            is_small = self.proves and self.stages <= MOST_STAGES_TO_RESPOND
            is_proved = exact and is_small and table is not None
            return exploit.to_network(self.game, bot.guide, budget, is_proved)
        if exact and table is not None and isinstance(bot.guide, ExactGuide):
            return exploit.to_exact(table, bot.guide, budget)
        return None

    def answer(self, position: PokerMenteur, player: int, budget: Budget) -> Answer | None:
        actions = list(position.legal_actions())
        if not self.solves:
            odds, values = self._in_a_crowd(position), [math.nan] * len(actions)
        elif self.guide is not None and (self.table is None or self.table.header.finished):
            odds, values = self._against_one(position)
        else:
            return None
        key, labels = position.information_state_string(player), map(position.label, actions)
        is_exact = self.solves and isinstance(self.guide, ExactGuide)
        row = Row(player, key, actions, list(labels), odds, values)
        return Answer(row, "exact" if is_exact else "estimated")

    def _against_one(self, position: PokerMenteur) -> tuple[list[float], list[float]]:
        hands, stage = self.hands, self._stage(choices.situation_of(self.hands, position))
        if position.phase == Phase.JUDGE:
            challenge, values = stage.verdict(*choices.last_claim(hands, position))
            odds = choices.verdict_odds(position, challenge)
        else:
            odds = choices.holders_odds(hands, stage, position)
            values = choices.holders_values(hands, stage, position)
            if not any(odds):
                odds[int(np.argmax(values))] = 1.0
        return odds, self._over_match(position, values[: len(odds)])

    def _in_a_crowd(self, position: PokerMenteur) -> list[float]:
        if position.phase == Phase.JUDGE:
            return choices.verdict_odds(position, crowd.challenge_odds(self.hands, position))
        turn = self._turn(choices.situation_of(self.hands, position))
        odds = choices.holders_odds(self.hands, turn, position)
        if not any(odds):  # after a step that it would not take, the least claim is the safest
            odds[0] = 1.0
        return odds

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
    def guide(self) -> AnyGuide | None:
        """With no table: that of a game with the same rounds, or what can be solved at once."""
        for target in dict.fromkeys([self.settings.target, 3, 1]):  # the score changes no round
            table = known_table(self.game.with_parameters(target=target))
            if table is not None and table.specialist is not None:
                return self._guide_of(table)
        if self.proves and self.stages <= MOST_STAGES_UNASKED:
            return self._guide_of(self.solved_unasked())
        if self.settings.truth == "at_least":
            return trained(self.hands, LESSONS_UNASKED)
        guide = ModelGuide(self.hands)
        try:
            guide.solve(Budget(MOST_SECONDS_UNASKED))
        except Stopped:
            return None
        return guide

    def _guide_of(self, table: StrategyTable) -> AnyGuide:
        arrays = table.extras
        if "network" in arrays:
            if not self.solves or self.settings.truth == "contains":
                raise ValueError("its game has no network")
            return LearnedGuide(self.hands, unpacked(arrays["network"]))
        if "model_in_full" in arrays:
            return SideCardGuide(self.hands, arrays["model_values"], arrays["model_in_full"])
        if "model_values" in arrays:
            return ModelGuide(self.hands, arrays["model_values"])
        if not self.proves:
            raise ValueError("its deck is too large for stage values")
        return ExactGuide(self.hands, arrays["stage_values"])

    def _solved_stage(self, situation: Situation) -> Advice:
        assert self.guide is not None
        if self._responder is not None:
            return self._responder.stage(situation)
        return self._opening if situation == self.hands.opening else self.guide.stage(situation)

    @functools.cached_property
    def _opening(self) -> Stage | LearnedStage:
        assert self.guide is not None
        return self.guide.stage(self.hands.opening)

    @functools.cached_property
    def _match_values(self) -> Array:
        value = self._opening.value
        return match_values(self.settings.target, RoundValues(value, -value))

    def _over_match(self, position: PokerMenteur, values: list[float]) -> list[float]:
        own, other = position.scores[position.player], position.scores[1 - position.player]
        won, lost = self._match_values[own, other + 1, 1], self._match_values[own + 1, other, 0]
        return [float(lost + (won - lost) * (1 + value) / 2) for value in values]
