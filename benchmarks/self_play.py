"""The simulators, the learner and the trained bots. Name the parts to run, and perhaps the games.

`released` needs `--checkout`, a clone at the release to compare with.
Every match's seed and size are fixed here, and no network was trained or tuned on these deals.
"""

import argparse
import os
import random
import resource
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import on_one_core
from rehydrate_solvers.self_play.network import first_weights
from rehydrate_solvers.self_play.playing import Workspace, play_games
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.cache import shipped_path

SEED = 20261230
RIVALS = Path(__file__).with_name("rivals.py")
NETWORK, RELEASED = f"{RIVALS}:network", f"{RIVALS}:released"
ONE_ROUND = "rounds=1,returns=margin"
# The setting of a match; its games against the release and the bare network; a changed parameter.
GAMES = {
    "gin_rummy": (ONE_ROUND, 400, 400, "knock_below=7"),
    "rummy": ("returns=margin", 200, 200, "players=3"),
    "german_whist": ("", 300, 300, "hand_size=9"),
    "bugami": ("", 140, 280, "players=3"),
    "thirty_one": ("lives=1", 600, 900, "table_size=2"),
    "six_card_golf": (ONE_ROUND, 360, 500, "must_place=true"),
    "chinese_ten": ("returns=margin", 400, 500, "players=3"),
    "dracula": (ONE_ROUND, 400, 800, "jokers=0"),
    "verish_ne_verish": ("", 160, 400, "max_play=2"),
    "last_man_standing": ("", 40, 60, "kings=true"),
}
# Games with no simulator, and how many times each meets random play.
OTHERS = {
    "phantom_ttt": 400,
    "dark_hex": 400,
    "bartok(rounds=1)": 300,
    "diy_card_game": 100,
    "james_bond": 40,
    "mini_mao(rounds=1)": 300,
    "pit": 90,
    "runger": 400,
    "so_long_sucker": 120,
    "speed": 100,
    "top_card": 120,
}


def match(game, bots, games, seconds=None, table=""):
    """The first bot's mean return, with its 95% interval, on duplicate deals and one core."""
    os.environ.update(RIVAL_SECONDS=str(seconds), RIVAL_TABLE=str(table))
    with ThreadPoolExecutor(1) as executor:
        outcome = rehydrate.arena(
            game, bots, games=games, seed=SEED, think_seconds=seconds, executor=executor
        )
    if outcome.fault:
        raise SystemExit(outcome.fault)
    _, mean, low, high = outcome.standings[0]
    return [outcome.games, f"{mean:+.3f} ({low:+.3f} to {high:+.3f})"]


def trained(game, seconds, folder):
    """In so many CPU seconds of one core."""
    with on_one_core():
        path = Path(folder, "table.safetensors")
        rehydrate.solve(game, method="self-play", seconds=seconds, out=path)
    return path


def speed(names, options):
    print_header("game", "random steps a second", "times the Python rules", "decisions learned")
    for name in names:
        game = rehydrate.load_game(name)
        simulation, returns = simulation_of(game), np.zeros((5000, game.num_players()))
        rules, blank = simulation.kernels, simulation.blank
        arguments = rules, first_weights(0), blank, blank.copy(), Workspace.new(), -1
        play_games(*arguments, returns[:1])
        steps, took = timed(play_games, *arguments, returns)
        ours, python = steps / took.cpu, 5000 / timed(_python_steps, game, 5000)[1].cpu
        with on_one_core():
            learned = rehydrate.solve(game, method="self-play", seconds=3).header.settings
        print_row([name, f"{ours:,.0f}", f"{ours / python:,.0f}", f"{learned['decisions'] // 3:,}"])
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000} MB")


def _python_steps(game, steps):
    """A step is a player's move with the cards that follow it, as in a simulator."""
    rng, position = random.Random(0), game.opening
    for _ in range(steps):
        position = spiel.past_chance(game.opening if position.is_terminal() else position, rng)
        position = spiel.past_chance(spiel.random_step(position, rng), rng)


def released(names, options):
    os.environ["RIVAL_CHECKOUT"] = str(options.checkout.resolve())
    print_header("game", "games", "`best` against the release's, at 50 ms")
    for name in names:
        game = f"{name}({GAMES[name][0]})".removesuffix("()")
        print_row([game, *match(game, ["best", RELEASED], GAMES[name][1], 0.05)])


def search(names, options):
    print_header("game", "games", "`best` at 20 ms against its bare network")
    for name in names:
        game = f"{name}({GAMES[name][0]})".removesuffix("()")
        table = shipped_path(rehydrate.load_game(name))
        print_row([game, *match(game, ["best", NETWORK], GAMES[name][2], 0.02, table)])


def brief(names, options):
    print_header("game", "games", f"the bare network of {options.seconds} s against `easy`")
    for name in names:
        for changed in ("", GAMES[name][3]):
            game = f"{name}({','.join(filter(None, [GAMES[name][0], changed]))})".removesuffix("()")
            with tempfile.TemporaryDirectory() as folder:
                table = trained(game, options.seconds, folder)
                print_row([game, *match(game, [NETWORK, "easy"], 120, 0.002, table)])


def others(names, options):
    print_header("game", "games", f"the bare network of {options.seconds} s against `random`")
    for game in options.games or OTHERS:
        with tempfile.TemporaryDirectory() as folder:
            table = trained(game, options.seconds, folder)
            print_row([game, *match(game, [NETWORK, "random"], OTHERS[game], None, table)])


def exploitability(names, options):
    print_header("game", "CPU seconds", "exploitability", "of random play", "largest return")
    for game in options.games or [f"{name}(small)" for name in GAMES]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["RIVAL_TABLE"] = str(trained(game, options.seconds, folder))
            found = [rehydrate.exploit(game, bot).exploitability for bot in (NETWORK, "random")]
        most = rehydrate.load_game(game).max_utility()
        print_row([game, options.seconds, *(f"{gap:.3f}" for gap in found), f"{most:g}"])


if __name__ == "__main__":
    parts = {p.__name__: p for p in (speed, released, search, brief, others, exploitability)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--seconds", type=int, default=10, help="of training")
    options = parser.parse_args()
    if options.part == "released" and options.checkout is None:
        parser.error("released needs --checkout")
    print_machine()
    with tempfile.TemporaryDirectory() as os.environ["REHYDRATE_CACHE"]:
        parts[options.part](options.games or GAMES, options)
