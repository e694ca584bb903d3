"""A response in one seat and a bot in all the others: what it gains, and how."""

import dataclasses
from collections.abc import Callable, Iterable

import pyspiel

from rehydrate_games.registry import load_game
from rehydrate_solvers.arena.match import MatchRunner
from rehydrate_solvers.arena.players import USUAL_THINKING, BotMaker, BotSpec, ThinkingTime
from rehydrate_solvers.arena.watching import Watched
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.habits import MOST_LEAKS, Habits
from rehydrate_solvers.specialists.protocol import Leak

PROBES_ADVANTAGE = 4  # times the bot's budget


class Duel:
    def __init__(self, response: BotSpec, bot: BotMaker, seed: int) -> None:
        amounts = dataclasses.astuple(bot.thinking)
        more = ThinkingTime(*(amount and amount * PROBES_ADVANTAGE for amount in amounts))
        self.game, self.makers, self.seed = bot.game, [response.maker(bot.game, more), bot], seed
        self._runner = MatchRunner(self.game, None, self.makers, seed)

    def warmed_up(self) -> "Duel":
        self._runner.warmed_up()
        return self

    def gain(self, deal: int) -> float:
        """Over the bot's own play of that deal, as a mean over the seats."""
        game, total = self.game, self.game.utility_sum()
        if total is None:
            usual = (
                MatchRunner(game, None, [self.makers[1]] * 2, self.seed).play_deal(deal).means[0]
            )
        else:
            usual = total / game.num_players()
        return float(self._runner.play_deal(deal).means[0] - usual)

    def leaks(self, deals: Iterable[int]) -> list[Leak]:
        """The bot's costliest kinds of move in these games, by the values of our own bot."""
        adviser = Adviser(self.game, None, self.seed, None, USUAL_THINKING.simulations)
        mistakes, bot, games = Habits(), Watched(self.makers[1], self.seed), 0

        def judge(state: pyspiel.State, player: int, odds: list[float]) -> None:
            advice = adviser.advise(state, player, with_values=True)
            best = max(advice, key=lambda move: move.probability)
            for move, often in zip(advice, odds, strict=True):
                if often and move.value is not None and move.value < (best.value or 0.0):
                    mistakes.add(move.label, best.label, often * ((best.value or 0.0) - move.value))

        bot.watcher, seats = judge, self.game.num_players()
        runner = MatchRunner(self.game, None, [self.makers[0], bot], self.seed)
        for games, deal in enumerate(deals, start=1):
            runner.play_game(deal, 0, [int(seat != games % seats) for seat in range(seats)])
        return [
            Leak(f"{habit.words}, such as {habit.worst}", habit.cost / games)
            for habit in mistakes.costliest(MOST_LEAKS)
        ]


def set_up(
    game: str | pyspiel.Game, probe: BotSpec, bot: BotSpec, thinking: ThinkingTime, seed: int
) -> Callable[[int], float]:
    """In a worker."""
    return Duel(probe, bot.maker(load_game(game), thinking), seed).warmed_up().gain
