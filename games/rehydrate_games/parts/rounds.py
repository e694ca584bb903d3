"""Games of several rounds, whose points add up, and matches played to a target."""

import copy
import math
from collections.abc import Sequence
from typing import Self

from rehydrate_games.parts.cards.card import replaced
from rehydrate_games.parts.rules import Rules, S
from rehydrate_games.parts.scoring import RETURNS, result_in_words, sole_winner
from rehydrate_games.parts.view import Fact
from rehydrate_games.parts.words import joined, says


class Rounds(Rules[S]):
    """For settings with `returns`, and with `rounds` unless there is only one."""

    lowest_wins = False
    rounds_played = 0

    def __init__(self, settings: S) -> None:
        self.scores = (0,) * settings.seats
        super().__init__(settings)

    # What a game may define.

    def is_decided(self) -> bool:
        return self.rounds_played == self.most_rounds

    def next_round(self) -> None:
        self.shuffle_and_deal()

    def outcome(self) -> tuple[tuple[float, ...], str]:
        """The returns of a decided game, and its result in words."""
        return self.returns_for(self.scores), result_in_words(self.scores, self.lowest_wins)

    def start_at(self, scores: tuple[int, ...]) -> None:
        if self.most_rounds == 1 or not self.scores:
            super().start_at(scores)
        self.start_below(getattr(self.settings, "target", math.inf), scores, -math.inf)

    # What a game calls.

    @property
    def most_rounds(self) -> int:
        return int(getattr(self.settings, "rounds", 1))

    @property
    def starter(self) -> int:
        return self.rounds_played % self.settings.seats

    def end_round(self, points: Sequence[int], news: str) -> None:
        self.scores = tuple(map(sum, zip(self.scores, points, strict=True)))
        self.close_round(news)

    def close_round(self, news: str) -> None:
        """`end_round` for a game that keeps lives or chips in place of scores."""
        self.show_round()
        self.rounds_played += 1
        if self.is_decided():
            returns, result = self.outcome()
            self.finish(returns, joined([news, result]))
        else:
            self.announce(news)
            self.next_round()

    def returns_for(self, scores: Sequence[float]) -> tuple[float, ...]:
        signed = [-score for score in scores] if self.lowest_wins else list(scores)
        return RETURNS[getattr(self.settings, "returns", "win")](signed)

    def round_fact(self) -> Fact:
        number = min(self.rounds_played + (not self.final_returns), self.most_rounds)
        return Fact("Round", number, f"{number} of {self.most_rounds}" * (self.most_rounds > 1))

    # What the rest of rehydrate calls.

    def position_key(self) -> str:
        key = super().position_key()
        return f"{key} {self.rounds_played} {self.scores}" if self.rounds_played else key


class Match(Rules[S]):
    """Rules for two players with a `target` parameter. A target of 0 means one single deal."""

    rounds_played = 0

    def __init__(self, settings: S) -> None:
        self.target: int = getattr(settings, "target")  # noqa: B009 (not every Settings has one)
        self.scores = (0,) * settings.seats if self.target else ()
        super().__init__(settings)

    @property
    def starter(self) -> int:
        return self.rounds_played % self.settings.seats

    def end_round(self, winner: int, points: int, reason: str) -> None:
        news = says("{Who} [scores|score] {points} {why}", who=winner, points=points, why=reason)
        if not self.target:
            self.finish(sole_winner(winner, points), says("{news}.", news=news))
            return
        self.scores = replaced(self.scores, winner, self.scores[winner] + points)
        if self.scores[winner] >= self.target:
            news = says("{news} and [wins|win] the match.", who=winner, news=news)
            self.finish(sole_winner(winner), news)
            return
        self.show_round()
        self.announce(says("{news}.", news=news))
        self.rounds_played += 1
        self.shuffle_and_deal()

    def start_at(self, scores: tuple[int, ...]) -> None:
        if not self.target:
            super().start_at(scores)
        self.start_below(self.target, scores)

    def single_deal(self) -> Self:
        """This position as if the game ended with the deal in play."""
        position = copy.copy(self)
        position.target = 0
        return position

    def match_outlook(self, player: int, points: float) -> float:
        """A rough estimate of the match's return if `player` wins the deal in play by `points`."""
        own = self.scores[player] + max(points, 0)
        other = self.scores[1 - player] + max(-points, 0)
        if max(own, other) >= self.target:
            return math.copysign(1, points)
        return (own - other) / (2 * self.target - own - other)

    def position_key(self) -> str:
        key = super().position_key()
        if not self.target:
            return key
        # The first deal is marked because `deal` may fix cards in it alone.
        turn = "first" if self.rounds_played == 0 else self.starter
        return f"{key} {turn} {' '.join(map(str, self.scores))}"
