"""Gops: backward induction beside a prototype in C and OpenSpiel's CFR+, and what estimates cost.

With --full it also makes the two solves behind results/, which take about six minutes each.
With --loss it measures only the exploitability of the method that `solve gops` uses.
"""

import random
import statistics
import sys
import time

import numpy as np
import pyspiel

import rehydrate
from gops_response import exploitability
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import follow
from rehydrate_solvers.specialists.gops.fit import Fit
from rehydrate_solvers.specialists.gops.fitting import EXACT_CARDS, Fitting
from rehydrate_solvers.specialists.gops.matrix_game import value_of
from rehydrate_solvers.specialists.gops.payoffs import Round, _advantage, _wins
from rehydrate_solvers.specialists.gops.positions import HOLDS, RANKS, Layer, Start
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import SOLVED_WITHIN

# CPU seconds of the prototype. Those with a ~ were extrapolated.
IN_C = {(9, "margin"): "0.6", (10, "margin"): "4.8", (11, "margin"): "26", (9, "win"): "11"}
IN_C_FULL = {(10, "win"): "~95", (11, "win"): "~780", (13, "margin"): "~1500"}
PEER_SECONDS = 30
GAMES = 50


def beside_c(figures: dict[tuple[int, str], str]) -> None:
    print_header("cards", "returns", "positions", "ours", "C", "ours / C")
    for (cards, returns), in_c in figures.items():
        table, ours = timed(rehydrate.solve, f"gops(cards={cards},returns={returns})")
        positions, ratio = table.header.settings["positions"], ours.cpu / float(in_c.strip("~"))
        print_row([cards, returns, f"{positions:,}", ours, in_c, f"{ratio:.2f}"])
        del table


def peer_seconds(cards: int) -> float | None:
    """CFR+ on `goofspiel` until it counts as solved. Checks of its exploitability are free."""
    game = pyspiel.load_game_as_turn_based(f"goofspiel(num_cards={cards},points_order=random)")
    began = time.process_time()
    solver = pyspiel.CFRPlusSolver(game)
    while time.process_time() - began < PEER_SECONDS:
        for _ in range(10):
            solver.evaluate_and_update_policy()
        gap, check = timed(pyspiel.exploitability, game, solver.average_policy())
        began += check.cpu
        if gap <= SOLVED_WITHIN:
            return time.process_time() - began
    return None


def beside_open_spiel() -> None:
    print_header("cards, win", "OpenSpiel, CPU", "ours", "ratio")
    for cards in (3, 4):  # five cards have 125 times as many histories as four
        peer, (_, ours) = peer_seconds(cards), timed(rehydrate.solve, f"gops(cards={cards})")
        if peer is None:
            print_row([cards, f"over {PEER_SECONDS}", ours, ""])
        else:
            print_row([cards, f"{peer:.3g}", ours, f"{peer / ours.cpu:,.0f}x"])


def cost_of_estimates(name: str) -> list[str]:
    """What the bot's first three bids lose, each, to a player who knows its odds and the table."""
    table, rng, costs = rehydrate.solve(name), random.Random(0), []
    bots = [rehydrate.make_bot(name, player, simulations=1) for player in (0, 1)]
    for _ in range(GAMES):
        state = table.root()
        for _ in range(3):
            state = spiel.past_chance(state, rng)
            payoffs = Round(Start.of(state.position)).payoffs(table.specialist.stored)
            odds = np.array([move.probability for move in bots[0].advise(state)])
            worst = np.array([min(odds @ payoffs), min(payoffs.mean(axis=0))])
            costs.append(value_of(payoffs) - worst)
            state = spiel.after(state, {bot.player: bot.step(state) for bot in bots})
    return [f"{statistics.fmean(column):.3f}" for column in zip(*costs, strict=True)]


def loss_of_fitting(cards: int = 9) -> None:
    """The method of `solve gops`, where the truth is known, and with no search to help it."""
    exact = rehydrate.solve(f"gops(cards={cards})").specialist.stored
    start, layers, fit = exact.start, list(exact.layers.values()), Fit()
    follow(Fitting(start, fit, layers, seed=0).steps(budget := Budget()), budget)

    def fitted(layer: Layer) -> np.ndarray:
        return fit.columns(layer.cards, *layer.contents())

    def by_formula(layer: Layer) -> np.ndarray:
        hands, (prizes, leads) = np.divmod(layer.ladders, 1 << RANKS), layer.contents()
        columns = []
        for mask in layer.prizes:
            points = tuple(np.flatnonzero(HOLDS[mask]) + 1)
            lead = leads[prizes == mask]
            wins = _wins(_advantage(hands, points)[:, None] + lead, points)
            columns.append(np.where(np.abs(lead) > sum(points), np.sign(lead), wins))
        return np.hstack(columns)

    print_header(f"gops(cards={cards}), bids by", "exploitability")
    for name, estimates in {
        "exact values": lambda layer: exact.values[layer.cards],
        "fitted values": fitted,
        "the formula of a bot with no table": by_formula,
    }.items():
        print_row([name, f"{exploitability(exact, estimates, EXACT_CARDS + 1):.4f}"])


if __name__ == "__main__":
    print_machine()
    rehydrate.solve("gops(small)")
    loss_of_fitting()
    if "--loss" in sys.argv:
        sys.exit()
    beside_c(IN_C | IN_C_FULL if "--full" in sys.argv else IN_C)
    beside_open_spiel()
    print_header("cost of a bid", "estimated", "random")
    for name in ("gops(cards=9)", "gops(cards=10,returns=margin)"):
        print_row([name, *cost_of_estimates(name)])
