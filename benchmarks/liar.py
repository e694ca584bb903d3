"""Liar! on nine cards. Name the parts to run: solve, advice, levels or habits."""

import functools
import random
import resource
import sys

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate.analysis import shipped_table
from rehydrate_games.liar import ACCEPT, CHALLENGE
from rehydrate_games.parts.seats import CHANCE
from rehydrate_solvers.bots.levels import LEVELS
from rehydrate_solvers.budget import Budget, on_one_core
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.liar.folding import roots
from rehydrate_solvers.specialists.liar.positions import Position
from rehydrate_solvers.specialists.liar.proof import EVERY_STEP, Response
from rehydrate_solvers.specialists.liar.public import ANSWER, VERDICT, Public
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.protocol import Opponent
from rehydrate_solvers.tables.cache import shipped_path

TARGET = 1e-4
GAMES = 2000
SECONDS_TO_ASK = 10


def solve():
    small = rehydrate.load_game("liar(small)")
    rehydrate.solve("kuhn_poker", method="pcfr+")
    print_header("to 1e-4", "general solver", "specialist", "ratio")
    general = timed(lambda: rehydrate.solve(small, method="pcfr+", target=TARGET))[1]
    special = timed(lambda: rehydrate.solve(small, method="specialist", target=TARGET))[1]
    print_row(["liar(small)", general, special, f"{general.cpu / special.cpu:,.0f}x"])

    job = Job(Request(rehydrate.load_game("liar"), target=TARGET), Budget())
    table, took = timed(job.run)
    print_header(
        "nine cards", "fold", "solve", "slips", "prove", "all", "exploitability", "peak MB"
    )
    phases = [f"{job.seconds[phase]:.1f}" for phase in ("build", "solve", "slips", "proof")]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    iterations = f"{table.header.settings['iterations']:,} iterations"
    print_row([iterations, *phases, took, f"{table.exploitability:.2e}", peak])


def advice():
    """How quick and how sound the table's answers are, starting with none remembered."""
    print_header("random moves", "answers", "ms each", "estimated", "worst loss of a mix")
    for slip in (0, 0.2, 1):
        table, rng = (
            rehydrate.load_table(shipped_path(rehydrate.load_game("liar"))),
            random.Random(0),
        )
        seconds, losses, estimated = 0.0, [], 0
        for _ in range(GAMES):
            position = table.game.opening
            while position.current_player() == CHANCE:
                position = position.child(
                    rng.choices(*zip(*position.chance_outcomes(), strict=True))[0]
                )
            while not position.is_terminal():
                (row, status), took = timed(table.reader.answer, position, position.player, None)
                seconds, estimated = seconds + took.cpu, estimated + (status == "estimated")
                mix = sum(p * v for p, v in zip(row.probabilities, row.values, strict=True))
                losses.append(max(row.values) - mix)
                odds = None if rng.random() < slip else row.probabilities
                position = position.child(rng.choices(row.actions, odds)[0])
        each, share = 1000 * seconds / len(losses), estimated / len(losses)
        print_row(
            [f"{slip:.0%}", f"{len(losses):,}", f"{each:.2f}", f"{share:.1%}", f"{max(losses):.4f}"]
        )


def levels():
    """The exact response to the usual levels, with its leaks."""
    table = shipped_table("liar")
    print_header("level", "gain going first", "going second", "seconds", "replies stored")
    for name in ("best", "easy", "random"):
        opponent = Opponent(None, table, *LEVELS[name])
        found, took = timed(table.specialist.best_response, opponent, Budget(), True)
        gains = [f"{gain:.6f}" for gain in found.by_seat]
        print_row([name, *gains, took, f"{len(found.table().extras['response_key']):,}"])


def said(public):
    return public.answers[1][-1][1]


# The move that a habit dictates, or None.
HABITS = {
    "none": lambda public, hand: None,
    "never lies": lambda public, hand: public.truth(hand) if public.step == ANSWER else None,
    "never challenges": lambda public, hand: ACCEPT if public.step == VERDICT else None,
    'challenges every "one"': lambda public, hand: (
        CHALLENGE if public.step == VERDICT and said(public) == 1 else None
    ),
}


class Duel(Strategy):
    """The table with a habit, but for one seat, which may play a response's replies."""

    def __init__(self, table, habit, seat):
        super().__init__(table.extras)
        self.specialist, self.habit, self.seat = table.specialist, habit, seat

    def odds(self, node, hand):
        if node.public.mover == self.seat:
            least = Position.at(node, hand).least(node.public.settings)
            return list(self.specialist.replies.odds(*least).items()) or super().odds(node, hand)
        move = self.habit(node.public, hand)
        return super().odds(node, hand) if move is None else [(move, 1.0)]


def habits():
    """What asking finds, beside a true best response. Both are summed exactly over the deals."""
    table = shipped_table("liar")
    settings = table.game.settings

    def mean_return(table, habit, free):
        walks = [Response(Duel(table, habit, seat), Budget(), seat, free) for seat in (0, 1)]
        return sum(walk.worth(roots(settings)) for walk in walks) / 2

    print_header("habit", "best response", "by asking", "method")
    for name, habit in HABITS.items():

        def odds(state, player, habit=habit):
            position = table.specialist.position_of(state.position, player)
            public = functools.reduce(Public.after, position.actions, Public.start(settings, 0))
            move, row = habit(public, position.hand), table.row_at(state.position, player)
            return row.probabilities if move is None else [float(a == move) for a in row.actions]

        with on_one_core():
            found = table.specialist.best_response(Opponent(odds), Budget(SECONDS_TO_ASK), False)
        best, won = mean_return(table, habit, EVERY_STEP), mean_return(found.table(), habit, ())
        print_row([name, f"{best:.4f}", f"{won:.4f}", found.method])


if __name__ == "__main__":
    print_machine()
    parts = {part.__name__: part for part in (solve, advice, levels, habits)}
    for name in sys.argv[1:] or parts:
        parts[name]()
