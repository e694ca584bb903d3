"""How strong the bots are, in every game at full size. Rebuilds results/strength.csv.

Each pairing plays the same deals, from seed 0, with the seats rotated. The first bot has one seat
and the second has all the others. Thinking is timed in the thread's CPU seconds, so a busy machine
gives neither side less. Each row is saved as it is finished, and rows of other games are kept.
"""

import argparse
import csv
import itertools
import json
import math
import statistics
import sys
import time
from pathlib import Path

import rehydrate
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.errors import unknown
from rehydrate_solvers.arena.baselines import baseline_for
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.ratings import standing
from rehydrate_solvers.arena.tournament import Tournament
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.support.parallel import LocalWorkers

TABLE = Path(__file__).parents[1] / "results" / "strength.csv"
SEED, GAMES, THINK_SECONDS = 0, 200, 0.005
MATCH_LENGTHS = ("rounds", "lives", "target")  # the first of these that a game has is set to 1
SETTINGS = {"put": "put"}  # in place of that rule: a put stakes the match, so it needs one
LEVELS = ("easy", "medium", "hard", "best")
# `random` is the common opponent of the levels, since it takes no time. The top two both beat it
# nearly always, so they also meet each other.
PAIRINGS = [("best", "peer"), ("best", "easy"), *((level, "random") for level in LEVELS)]
PAIRINGS += [("best", "hard")]
# In a long game the pairings without the peer think less, to take about this many seconds.
LEVELS_BUDGET, LEAST_THINK_SECONDS = 60.0, 0.001
SHARE_TO_BEAT_THE_PEER = 22 / 28
FEW_SIMULATIONS = 10
TEXTS = ("game", "setting", "peer")


def one_round(name):
    defaults = rehydrate.load_game(name).settings.defaults()
    length = next((key for key in MATCH_LENGTHS if key in defaults), None)
    return SETTINGS.get(name, f"{name}({length}=1)" if length and defaults[length] > 1 else name)


def measure(name, options, budget, executor):
    """One game's row, or None after Ctrl-C."""
    game, games, seconds = (
        rehydrate.load_game(one_round(name)),
        options.games,
        options.think_seconds,
    )
    row = {"game": name, "setting": one_round(name), "players": game.num_players()}
    row |= {
        "seed": SEED,
        "games": games,
        "peer": baseline_for(game),
        "peer_think_ms": 1000 * seconds,
    }
    for bot, rival in PAIRINGS:
        bots, pairing = (bot, row["peer"] if rival == "peer" else rival), f"{bot}_v_{rival}"
        outcome = Tournament(game, bots, games, SEED, ThinkingTime(seconds)).run(budget, executor)
        if outcome.fault:
            raise rehydrate.RehydrateError(outcome.fault)
        if budget.interrupted:
            return None
        _, mean, low, high = outcome.standings[0]
        own, other = outcome.paces
        row |= {"games": outcome.games, pairing: mean}
        row |= {f"{pairing}_low": low, f"{pairing}_high": high, f"{pairing}_ms": 1000 * own.seconds}
        if rival != "random":
            row[f"{pairing}_rival_ms"] = 1000 * other.seconds
        if rival == "peer":
            row["peer_simulations"] = other.simulations or 0.0
            row["moves"] = own.moves / outcome.games
            timed_moves = GAMES * row["moves"] * (len(LEVELS) + game.num_players())
            seconds = min(seconds, max(options.levels_budget / timed_moves, LEAST_THINK_SECONDS))
            row["levels_think_ms"] = 1000 * seconds
    return {key: round(cell, 4) if isinstance(cell, float) else cell for key, cell in row.items()}


def read_rows(path):
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {
        row["game"]: {key: cell if key in TEXTS else json.loads(cell) for key, cell in row.items()}
        for row in rows
    }


def write_rows(path, rows):
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, next(iter(rows.values())), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[name] for name in sorted(rows))


def in_words(row, pairing):
    return f"{row[pairing]:+.2f} ({row[f'{pairing}_low']:+.2f} to {row[f'{pairing}_high']:+.2f})"


def summary(rows):
    """Which targets hold in these rows, with the games that miss each."""

    def target(holds, claim, exceptions=()):
        return [
            f"{'MET   ' if holds else 'MISSED'} {claim}",
            *(f"         {e}" for e in exceptions),
        ]

    def short_of(pairing):
        missing = [row for row in rows if row[f"{pairing}_low"] <= 0]
        return [f"{row['game']}: {in_words(row, pairing)}" for row in missing]

    count, fewest = len(rows), min(row["games"] for row in rows)
    absent = sorted(set(rehydrate.game_names()) - {row["game"] for row in rows})
    lines = target(
        not absent, f"Every game has a row: {count} do.", [", ".join(absent)] * bool(absent)
    )
    lines += target(fewest >= GAMES, f"At least {GAMES} games a pairing: the fewest is {fewest}.")
    for rival in ("random", "easy"):
        short = short_of(f"best_v_{rival}")
        lines += target(not short, f"best beats {rival} in all: {count - len(short)}.", short)
    short = short_of("best_v_peer")
    wanted, beaten = math.ceil(SHARE_TO_BEAT_THE_PEER * count - 1e-9), count - len(short)
    lines += target(beaten >= wanted, f"best beats the peer in at least {wanted}: {beaten}.", short)
    lost = [row["game"] for row in rows if row["best_v_peer_high"] < 0]
    lines += target(not lost, "best loses to the peer in none.", lost)
    slower = [
        f"{row['game']}: {row['best_v_peer_ms']:.1f} ms to {row['best_v_peer_rival_ms']:.1f}"
        for row in rows
        if row["best_v_peer_ms"] > 1.1 * row["best_v_peer_rival_ms"]
    ]
    lines += target(not slower, "best takes at most a tenth more time than the peer.", slower)
    steps = list(itertools.pairwise(f"{level}_v_random" for level in LEVELS))
    swapped = [
        f"{row['game']}: " + ", ".join(f"{row[f'{level}_v_random']:+.2f}" for level in LEVELS)
        for row in rows
        if any(row[lower] > row[upper] for lower, upper in steps)
    ]
    claim = f"The means of {', '.join(LEVELS)} against random are in order in all"
    lines += target(not swapped, f"{claim}: {count - len(swapped)}.", swapped)
    inverted = [
        row["game"]
        for row in rows
        if any(
            row[f"{lower}_v_random_low"] > row[f"{upper}_v_random_high"]
            for lower, upper in itertools.combinations(LEVELS, 2)
        )
    ]
    lines += target(not inverted, "No level's interval lies above a higher level's.", inverted)
    # Games differ in their returns, so each step is taken as a share of what best wins.
    skilful = [row for row in rows if row["best_v_random_low"] > 0]
    gaps = {f"{b} is above {a}": [row[b] - row[a] for row in skilful] for a, b in steps}
    gaps["best beats hard when they meet"] = [row["best_v_hard"] for row in skilful]
    for pair, gap in gaps.items() if len(skilful) > 1 else []:
        shares = [own / row["best_v_random"] for own, row in zip(gap, skilful, strict=True)]
        _, mean, low, high = standing("", shares)
        pair = pair.replace("_v_random", "")
        edge = f"{mean:.0%} of best's edge ({low:.0%} to {high:.0%})"
        lines += target(low > 0, f"Over {len(skilful)} games together, {pair}, by {edge}.")
    ahead = sum(row["best_v_hard_low"] > 0 for row in rows)
    behind = [row["game"] for row in rows if row["best_v_hard_high"] < 0]
    lines += target(not behind, f"best loses to hard in none, and beats it in {ahead}.", behind)
    simulations = statistics.median(row["peer_simulations"] for row in rows)
    lines.append(f"The peer ran {simulations:.1f} simulations a move in the median game.")
    if hurried := [row["game"] for row in rows if row["peer_simulations"] < FEW_SIMULATIONS]:
        lines.append(f"With under {FEW_SIMULATIONS} it is near random: {', '.join(hurried)}.")
    return lines


def rebuild(names, rows, options):
    """Returns whether every row was finished."""
    budget, is_whole = Budget(), True
    with LocalWorkers() as executor, budget.noting_interrupts():
        for name in names:
            began = time.perf_counter()
            try:
                with progress_bar(sys.stderr.isatty()) as budget.on_progress:
                    row = measure(name, options, budget, executor)
            except rehydrate.RehydrateError as error:
                print(f"{name}: FAILED, so its row is as it was. {error}", flush=True)
                is_whole = False
                continue
            if row is None:
                print("Interrupted. To carry on, repeat the command with --resume.")
                return False
            rows[name] = row
            write_rows(options.out, rows)
            results = (f"{r} {in_words(row, f'best_v_{r}')}" for r in ("random", "easy", "peer"))
            took = time.perf_counter() - began
            print(f"{row['setting']}, {took:.0f} s: {', '.join(results)}", flush=True)
    return is_whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help="default: every game")
    parser.add_argument("--games", type=int, default=GAMES, help="for each pairing")
    parser.add_argument("--think-seconds", type=float, default=THINK_SECONDS)
    parser.add_argument("--levels-budget", type=float, default=LEVELS_BUDGET, metavar="SECONDS")
    parser.add_argument("--out", type=Path, default=TABLE)
    parser.add_argument("--resume", action="store_true", help="skip games that have a row")
    parser.add_argument("--summary", action="store_true", help="play nothing")
    options, known = parser.parse_args(), rehydrate.game_names()
    for name in set(options.names) - set(known):
        parser.error(str(unknown("game", name, known)))
    if options.games < 10:
        parser.error("An interval needs --games of 10 or more.")
    check_writable(options.out)
    rows = read_rows(options.out)
    done = {name for name in rows if options.resume and rows[name]["games"] >= options.games}
    names = [name for name in options.names or known if name not in done]
    is_whole = options.summary or rebuild(names, rows, options)
    if rows:
        print("", *summary(list(rows.values())), sep="\n")
    sys.exit(not is_whole)


if __name__ == "__main__":
    main()
