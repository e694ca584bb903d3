"""Sets each game's levels, and then tests them on other deals. Rebuilds results/levels.csv.

docs/measuring.md gives the method and the columns.
"""

import itertools
import math
import time

import numpy as np

import rehydrate
from evidence import cells, in_words, main
from rehydrate_solvers.arena.match import MatchRunner, seatings
from rehydrate_solvers.arena.players import BotSpec, OwnBots, ThinkingTime
from rehydrate_solvers.arena.ratings import standing
from rehydrate_solvers.arena.watching import Watched
from rehydrate_solvers.bots.levels import LEVELS, level_with
from rehydrate_solvers.budget import on_one_core

SETTING_SEED, TESTING_SEED, THINKING = 100, 3, ThinkingTime(simulations=2)
PAIRS = [f"{upper}_v_{lower}" for upper, lower in itertools.pairwise(reversed(LEVELS))]
LONGER = 4  # times the games, in a second match
SLIPS = np.linspace(0.02, 1, 50)
POSITIONS = 200  # whose values give the cost of each slip
# As shares of what random play loses: the most for each level, and its steps below `best`.
MOST_LOST = {"hard": 0.25, "medium": 0.5, "easy": 0.75}
STEPS = {"hard": 1, "medium": 2.2, "easy": 3.8}
WIDEST_STEP = 0.45  # standard deviations of a game's result: about seven wins in ten
POWER = 3.8  # standard errors in a step
PILOT_SECONDS, PAIR_SECONDS = 6, 35  # of CPU time
FEWEST_GAMES, MOST_GAMES = 120, 1200


class Straying(OwnBots):
    def __init__(self, game, slip):
        super().__init__(BotSpec.named("random" if slip == 1 else "best"), game, THINKING)
        self.straying = level_with(slip) if slip else LEVELS["best"]

    def bot(self, player, seed):
        bot = super().bot(player, seed)
        bot.straying = self.straying
        return bot


def shares_lost(game):
    """For each of SLIPS: what it loses by the bot's own values, beside random play."""
    maker, lost, seen = Straying(game, 0.5), np.zeros(len(SLIPS)), []
    watched, coach = Watched(maker, SETTING_SEED), Straying(game, 0).bot(0, 0).adviser
    watched.watcher = lambda state, player, _: seen.append(coach.advise(state, player, True))
    runner = MatchRunner(game, None, [watched], SETTING_SEED)
    for deal in itertools.takewhile(lambda _: len(seen) < POSITIONS, itertools.count()):
        runner.play_game(deal, 0, [0] * game.num_players())
    for advice in seen:
        values = [move.value for move in advice]
        worst = min((value for value in values if value is not None), default=0.0)
        known = np.array([worst if value is None else value for value in values])
        for place, slip in enumerate(SLIPS):
            lost[place] += slip * (known.max() - known @ level_with(slip).slip_odds(values))
    return lost / lost[-1]


def match(game, slips, seed):
    """The first bot's returns in a deal, by seat.

    A seat draws the same lots in each game, so two levels play alike until one slips alone.
    """
    runner = MatchRunner(game, None, [Straying(game, slip) for slip in slips], seed).warmed_up()
    orders = seatings(game.num_players(), 2)
    return lambda deal: [runner.play_game(deal, 0, order)[order.index(0)] for order in orders]


def set_levels(row, budget, executor):
    game = rehydrate.load_game(row["setting"])
    with on_one_core():
        shares = shares_lost(game)
        slip = float(np.interp(MOST_LOST["hard"], shares, SLIPS))
        play, results, seats = match(game, (0, slip), SETTING_SEED), [], game.num_players()
        began = time.thread_time()
        while time.thread_time() - began < PILOT_SECONDS or len(results) < FEWEST_GAMES / 5:
            budget.report("A pilot match", detail=f"{len(results):,} games")
            results += play(len(results))
    pace = (time.thread_time() - began) / len(results)
    step = max(np.mean(results), 1e-3) / max(np.std(results), 1e-3)
    share = MOST_LOST["hard"] * min(1, WIDEST_STEP / min(step, 4))
    # A pilot that was lucky must not make the test too short.
    wanted = (POWER / min(max(step - 1.7 / math.sqrt(len(results)), 0.01), WIDEST_STEP)) ** 2
    games = max(min(wanted, PAIR_SECONDS / pace, MOST_GAMES), FEWEST_GAMES)
    slips = {
        level: round(float(np.interp(min(share * STEPS[level], most), shares, SLIPS)), 2)
        for level, most in MOST_LOST.items()
    }
    return slips | {"games": math.ceil(games / seats) * seats}


def tested(row, pair, games, seed, budget):
    game, slips = rehydrate.load_game(row["setting"]), {"best": 0, "random": 1} | row
    deals, (upper, lower) = games // game.num_players(), pair.split("_v_")
    with on_one_core():
        play, means = match(game, (slips[upper], slips[lower]), seed), []
        for deal in range(deals):
            budget.report(f"{upper} against {lower}", deal, deals)
            means.append(np.mean(play(deal)))
    return standing(upper, means, (game.min_utility(), game.max_utility()))


def test_levels(row, budget, executor):
    found = {"seed": TESTING_SEED}
    for pair in PAIRS:
        found |= cells(pair, tested(row, pair, row["games"], TESTING_SEED, budget))
    return found


def unclear(row):
    return [pair for pair in PAIRS if row[f"{pair}_low"] <= 0]


def test_again(row, budget, executor):
    """A game's one unclear pair gets one longer match on fresh deals, however that ends."""
    if len(pairs := unclear(row)) != 1:
        return {}
    return cells("again", tested(row, pairs[0], LONGER * row["games"], TESTING_SEED + 1, budget))


def summary(rows):
    rows, lines = [row for row in rows if "best_v_hard" in row], []
    for row in filter(unclear, rows):
        figures = [f"{pair} {in_words(row, pair)}" for pair in unclear(row)]
        figures += [f"again {in_words(row, 'again')}"] if "again" in row else []
        lines.append(f"  {row['game']}, {row['games']} games: {'; '.join(figures)}")
    again = sum(row.get("again_low", 0) > 0 for row in rows)
    clear = (
        f"Each level clearly beats the one below in {len(rows) - len(lines)} of {len(rows)} games, "
        f"and in {again} more after a second match."
    )
    return [clear, *lines]


if __name__ == "__main__":
    parts = {"hard": set_levels, "best_v_hard": test_levels, "again": test_again}
    main(__doc__, "levels.csv", parts, summary)
