"""How strong `best` is, in every game at full size. Rebuilds results/strength.csv.

docs/measuring.md gives the method and the columns.
"""

import functools
import statistics

import rehydrate
from evidence import cells, finished, in_words, main
from rehydrate_games.registry import short_name
from rehydrate_solvers.arena.baselines import baseline_for
from rehydrate_solvers.arena.exploit import Exploit
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.tournament import Tournament
from rehydrate_solvers.budget import Budget, on_one_core
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.tables.cache import known_table, trained_table

SEED, GAMES, THINK_SECONDS, LEAST_SIMULATIONS = 1, 200, 0.01, 100
RESPONSE_SECONDS = 45
# Where the baseline is so slow that this many take about five CPU minutes.
FEWER_GAMES = {
    "bartok": 12,
    "james_bond": 16,
    "mini_mao": 28,
    "pit": 21,
    "put": 100,
    "so_long_sucker": 24,
    "speed": 100,
    "top_card": 8,
}
# In the usual game one deal would take it half an hour.
SHORTER = {"top_card": "top_card(players=2,max_turns=100)"}


def against_the_baseline(row, budget, executor):
    name = row["game"]
    setting = SHORTER.get(name, row["setting"])
    game, thinking = rehydrate.load_game(setting), ThinkingTime(THINK_SECONDS)
    bots, games = ("best", baseline_for(game)), FEWER_GAMES.get(name, GAMES)
    tournament = Tournament(game, bots, games, SEED, thinking, (), LEAST_SIMULATIONS)
    outcome = finished(tournament.run(budget, executor), budget)
    own, other = outcome.paces
    return {
        "peer": bots[1],
        "peer_setting": setting,
        "players": game.num_players(),
        "seed": SEED,
        "games": outcome.games,
        **cells("best_v_peer", outcome.standings[0]),
        "peer_think_ms": 1000 * THINK_SECONDS,
        "best_v_peer_ms": 1000 * own.seconds,
        "best_v_peer_rival_ms": 1000 * other.seconds,
        "peer_simulations": other.simulations,
        "moves": own.moves / outcome.games,
    }


@functools.cache
def shipped_table(setting):
    game = rehydrate.load_game(setting)
    if table := has_simulator(game) and trained_table(game):
        return rehydrate.StrategyTable(game, table.header, table.rows, table.extras)
    return known_table(game)


def shipped(game, player, seed):
    """The table's own probabilities, with no search on top."""
    return shipped_table(short_name(game))


def against_a_response(row, budget, executor):
    """A proved table has its exploitability instead. Poker Menteur's is of the whole match."""
    setting = row["setting"] if shipped_table(row["setting"]) else row["game"]
    if (table := shipped_table(setting)) is None:
        return {}
    if table.exploitability is not None:
        return {"exploitability": f"{table.exploitability:.2g}"}
    with on_one_core():
        bot = "__main__:shipped" if has_simulator(table.game) else "best"
        job = Exploit(table.game, bot, seed=SEED, seconds=RESPONSE_SECONDS)
        found = finished(job.run(own := Budget(on_progress=budget.on_progress)), own)
    return cells("response", found.responses[0]) | {"lower_bound": found.lower_bound}


def summary(rows):
    lines, played = [], [row for row in rows if "best_v_peer" in row]
    for kind, compiled in (("With a simulator", True), ("With none", False)):
        own = [row for row in played if has_simulator(rehydrate.load_game(row["game"])) == compiled]
        unclear = [row for row in own if row["best_v_peer_low"] <= 0]
        lost = sum(row["best_v_peer_high"] < 0 for row in own)
        simulations = statistics.median([row["peer_simulations"] for row in own] or [0])
        lines.append(
            f"{kind}, best clearly beats the baseline in {len(own) - len(unclear)} of {len(own)} "
            f"games and loses in {lost}. The baseline's median is {simulations:,.0f} simulations."
        )
        lines += [f"  {row['game']}: {in_words(row, 'best_v_peer')}" for row in unclear]
    answered = [row for row in rows if "response" in row]
    lines.append("What the learned response wins from each strategy that is not proved:")
    return lines + [f"  {row['game']}: {in_words(row, 'response')}" for row in answered]


if __name__ == "__main__":
    parts = {"best_v_peer": against_the_baseline, "response": against_a_response}
    main(__doc__, "strength.csv", parts, summary)
