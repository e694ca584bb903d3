"""How strong `best` is, in every game at full size. Rebuilds results/strength.csv.

docs/measuring.md gives the method and the columns.
"""

import rehydrate
from evidence import cells, finished, main
from rehydrate_solvers.arena.baselines import baseline_for
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.tournament import Tournament

SEED, GAMES, THINK_SECONDS, LEAST_SIMULATIONS = 1, 200, 0.01, 100
# Where the baseline is so slow that this many take five to ten CPU minutes.
FEWER_GAMES = {
    "bartok": 12,
    "james_bond": 16,
    "mini_mao": 54,
    "pit": 45,
    "so_long_sucker": 48,
    "top_card": 16,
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


if __name__ == "__main__":
    main(__doc__, "strength.csv", {"best_v_peer": against_the_baseline}, lambda rows: [])
