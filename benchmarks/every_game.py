"""Every game: steps and clones a second beside OpenSpiel's Python dominoes, and its small solve.

Name the parts to run: speed, small. The default is both.
"""

import random
import sys

import pyspiel
from open_spiel.python.games import block_dominoes  # noqa: F401  (registers the game)

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.support.spiel import draw, movers

PEER = "python_block_dominoes"
STEPS = 4000
CLONED_STATES, CLONES_OF_EACH = 100, 10


def step(state: pyspiel.State, rng: random.Random) -> None:
    if state.is_chance_node():
        state.apply_action(draw(state.chance_outcomes(), rng))
    elif state.is_simultaneous_node():
        state.apply_actions([rng.choice(state.legal_actions(player)) for player in movers(state)])
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def random_play(game: pyspiel.Game, keep_every: int = 0) -> list[pyspiel.State]:
    """Through OpenSpiel's own interface, dealing included."""
    rng, state, kept = random.Random(0), game.new_initial_state(), []
    for number in range(1, STEPS + 1):
        if state.is_terminal():
            state = game.new_initial_state()
        step(state, rng)
        if keep_every and number % keep_every == 0:
            kept.append(state.clone())
    return kept


def rates(game: pyspiel.Game) -> tuple[float, float]:
    states = random_play(game, STEPS // CLONED_STATES) * CLONES_OF_EACH
    _, stepping = timed(random_play, game)
    _, cloning = timed(lambda: all(state.clone() is not None for state in states))
    return STEPS / stepping.cpu, len(states) / cloning.cpu


def speed() -> None:
    print_header("game", "steps a second", "ratio", "clones a second", "ratio")
    peer = rates(pyspiel.load_game(PEER))
    print_row([PEER, f"{peer[0]:,.0f}", "", f"{peer[1]:,.0f}", ""])
    for name in rehydrate.game_names():
        steps, clones = rates(rehydrate.load_game(name))
        ratios = [
            f"{ours / theirs:.1f}x" for ours, theirs in zip((steps, clones), peer, strict=True)
        ]
        print_row([name, f"{steps:,.0f}", ratios[0], f"{clones:,.0f}", ratios[1]])


def small() -> None:
    rehydrate.solve("kuhn_poker", method="pcfr+")
    print_header("small setting of", "players", "CPU seconds", "status", "exploitability", "solved")
    for name in rehydrate.game_names():
        table, took = timed(rehydrate.solve, f"{name}(small)")
        gap = "" if table.exploitability is None else f"{table.exploitability:.1g}"
        solved = "yes" if table.solved else "no"
        print_row([name, table.game.num_players(), f"{took.cpu:.1f}", table.status, gap, solved])


if __name__ == "__main__":
    print_machine()
    parts = {part.__name__: part for part in (speed, small)}
    for name in sys.argv[1:] or parts:
        parts[name]()
