"""Playing the games of one deal, in a worker."""

import itertools
import random
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.arena.players import Baselines, BotMaker
from rehydrate_solvers.bots.bot import Bot
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Array


class Sheet(NamedTuple):
    """The score of one deal, by bot."""

    means: Array  # return for each game
    wins: Array  # [bot, other]: the games in which it got more than the other; a tie is half
    work: Array  # by bot: its moves with a choice, their seconds and simulations, and those stored
    by_seat: Array  # [bot, seat]: return for each game


def seatings(players: int, bots: int) -> list[tuple[int, ...]]:
    """The bot in each seat, for each game of a deal. The first bot never has two seats."""
    filled = (0, *itertools.islice(itertools.cycle(range(1, bots)), players - 1))
    line_ups = list(itertools.combinations(range(bots), players)) or [filled]
    return [order[turn:] + order[:turn] for order in line_ups for turn in range(players)]


class MatchRunner:
    """`secret` holds a deal that chance must follow, and that the bots are not told."""

    def __init__(
        self, game: pyspiel.Game, secret: Any, makers: Sequence[BotMaker], seed: int
    ) -> None:
        self.game, self.secret, self.makers, self.seed = game, secret, makers, seed
        self._work = np.zeros((len(makers), 4))  # of all deals so far

    def warmed_up(self) -> Self:
        for maker in self.makers:
            maker.warm_up()
        return self

    def play_deal(self, deal: int) -> Sheet:
        bots, before = len(self.makers), self._work.copy()
        (totals, games), wins = np.zeros((2, bots, self.game.num_players())), np.zeros((bots, bots))
        for maker in self.makers:
            maker.forget()
        for number, seating in enumerate(seatings(self.game.num_players(), bots)):
            # Every other deal goes round the other way, so no bot always follows the same one.
            seating = seating[::-1] if deal % 2 else seating
            try:
                results = list(zip(seating, self.play_game(deal, number, seating), strict=True))
            except RehydrateError as error:
                raise RehydrateError(f"{error} (In deal {deal + 1}.)") from error
            for seat, (bot, won) in enumerate(results):
                totals[bot, seat] += won
                games[bot, seat] += 1
            for (bot, won), (other, lost) in itertools.permutations(results, 2):
                wins[bot, other] += (bot != other) * ((won > lost) + (won == lost) / 2)
        means = totals.sum(axis=1) / games.sum(axis=1)
        return Sheet(means, wins, self._work - before, totals / games)

    def play_game(self, deal: int, number: int, seating: Sequence[int]) -> list[float]:
        """The returns of that game of the deal, with these bots by seat."""
        dealer, chance_steps = Dealer(f"{self.seed} {deal}", self.secret), 0
        rng = random.Random(f"{self.seed} {deal} {number}")
        makers = [self.makers[bot] for bot in seating]
        bots = [maker.bot(p, int(rng.random() * 2**31)) for p, maker in enumerate(makers)]
        state = self.game.new_initial_state()
        for maker, bot in zip(makers, bots, strict=True):
            maker.begin(bot, state)
        while (actor := bare(state).current_player()) != TERMINAL:
            if actor == CHANCE:
                actions = [dealer.action(state, chance_steps)]
                chance_steps += 1
            elif actor == SIMULTANEOUS:
                movers = spiel.movers(state)
                actions = [
                    self._move(seating[p], bot, state, p) if p in movers else 0
                    for p, bot in enumerate(bots)
                ]
            else:
                actions = [self._move(seating[actor], bots[actor], state, actor)]
            for player, maker in enumerate(makers):
                if player != actor:
                    maker.inform(bots[player], state, actions)
            if actor == SIMULTANEOUS:
                state.apply_actions(actions)
            else:
                state.apply_action(*actions)
        return list(state.returns())

    def _move(self, number: int, bot: Any, state: pyspiel.State, player: int) -> int:
        maker, actions = self.makers[number], spiel.actions_of(bare(state), player)
        is_ours = not maker.is_outsider
        if len(actions) == 1 and is_ours:
            return actions[0]
        if isinstance(maker, Baselines):
            maker.rivals_seconds = self._slowest_rival()
        shown, began = state if is_ours else state.clone(), time.thread_time()
        action = maker.move(bot, shown, player)
        if len(actions) > 1:
            simulations = bot.simulations if isinstance(maker, Baselines) else 0
            is_stored = isinstance(bot, Bot) and bot.adviser.used_table
            self._work[number] += (1, time.thread_time() - began, simulations, is_stored)
        return action

    def _slowest_rival(self) -> float:
        """The longest mean time for a move so far, of any bot but a baseline."""
        paces = [
            float(seconds / moves)
            for maker, (moves, seconds, *_) in zip(self.makers, self._work, strict=True)
            if moves and not isinstance(maker, Baselines)
        ]
        return max(paces, default=0.0)
