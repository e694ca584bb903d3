"""Poker Menteur. Name the parts to run: ladder, loss, response, arena. The default is all."""

import resource
import sys

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate.analysis import shipped_table
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.tournament import Tournament
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur.hands import hands_of
from rehydrate_solvers.specialists.poker_menteur.learned.exact_response import ExactResponse
from rehydrate_solvers.specialists.poker_menteur.learned.network import unpacked
from rehydrate_solvers.specialists.poker_menteur.learned.response import (
    LearnedResponder,
    learn_response,
)
from rehydrate_solvers.specialists.poker_menteur.learned.training import trained, usual_lessons
from rehydrate_solvers.specialists.poker_menteur.scores import match_gain

# Ranks, cards in the hand, and claims. Each deck has four suits.
RUNGS = [
    (2, 5, "detailed"),
    (3, 5, "coarse"),
    (3, 5, "main"),
    (3, 5, "detailed"),
    (4, 5, "coarse"),
    (4, 5, "main"),
    (4, 5, "detailed"),
    (5, 4, "coarse"),
    (5, 4, "main"),
    (6, 4, "coarse"),
    (6, 4, "main"),
    (7, 4, "coarse"),
]
# Ranks, claims, lessons if not the usual number, and rounds in each seat for the learned response.
KNOWN_TRUTH = [
    (3, "coarse", None, 0),
    (3, "main", None, 0),
    (3, "detailed", None, 0),
    (4, "coarse", 0, 400),
    (4, "coarse", None, 400),
    (4, "detailed", None, 600),
    (4, "main", None, 0),
]
RESPONSE_STAGES = {4: 5000, 13: 1000}  # by ranks: about half a minute with detailed claims
FULL_PACK_ROUNDS = 50
ISMCTS_SIMULATIONS = 100
TOURNAMENTS = [("target=1,players=3", "ismcts", 90), ("target=1,players=4", "ismcts", 120)]


def ladder():
    rehydrate.solve("poker_menteur(small)")
    titles = ("deck", "hand", "claims", "positions", "seconds", "peak MB", "one round", "to three")
    print_header(*titles)
    for ranks, size, claims in RUNGS:
        game = rehydrate.load_game(f"poker_menteur(ranks={ranks},hand_size={size},claims={claims})")
        table, took = timed(rehydrate.solve, game)
        assert table.status == "exact"
        evidence, peak = table.header.evidence, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        sizes = [4 * ranks, size, f"{len(game.settings.all_claims)} {claims}"]
        costs = [f"{evidence['positions']:,}", f"{took.cpu:.3g}", peak // 1024]
        print_row([*sizes, *costs, f"{evidence['round_value']:+.6f}", f"{table.value:+.6f}"])


def responded(guide, rounds):
    """The learned response is scored on deals of its own."""
    stages = RESPONSE_STAGES[guide.hands.settings.ranks]
    weights = unpacked(learn_response(guide, stages, 1, Budget()))
    return LearnedResponder(guide, weights).scored(rounds, 2, Budget())


def loss():
    titles = ("pack", "claims", "lessons", "one round", "to three")
    print_header(*titles, "the response wins in a round (95%)", "share")
    for ranks, claims, lessons, rounds in KNOWN_TRUTH:
        hands = hands_of(
            rehydrate.load_game(f"poker_menteur(ranks={ranks},claims={claims})").settings
        )
        lessons = usual_lessons(hands) if lessons is None else lessons
        guide, found = trained(hands, lessons), ["", ""]
        truth, _ = ExactResponse(guide).solve(Budget())
        if rounds:
            low, high = responded(guide, rounds).interval(1)
            found = [f"{low:+.4f} to {high:+.4f}", f"{(low + high) / 2 / match_gain(1, truth):.0%}"]
        gains = [f"{match_gain(target, truth):.4f}" for target in (1, 3)]
        print_row([4 * ranks, claims, lessons, *gains, *found])


def response():
    print_header("52 cards, detailed claims", "one round (95%)", "to three (95%)")
    shipped = shipped_table("poker_menteur").specialist.guide
    for name, guide in {"shipped": shipped, "untrained": trained(shipped.hands, 0)}.items():
        bound = responded(guide, FULL_PACK_ROUNDS)
        print_row([name, *("{:+.4f} to {:+.4f}".format(*bound.interval(n)) for n in (1, 3))])


def arena():
    print_header("game", "against", "games", "`best` gets", "95% interval")
    for parameters, rival, games in TOURNAMENTS:
        thinking = ThinkingTime(simulations=ISMCTS_SIMULATIONS)
        outcome = Tournament(
            f"poker_menteur({parameters})", ("best", rival), games, 0, thinking
        ).run(Budget())
        assert outcome.fault is None, outcome.fault
        _, mean, low, high = outcome.standings[0]
        cells = [f"`{parameters}`", rival, outcome.games]
        print_row([*cells, f"{mean:+.3f}", f"{low:+.3f} to {high:+.3f}"])


if __name__ == "__main__":
    print_machine()
    parts = {part.__name__: part for part in (ladder, loss, response, arena)}
    for name in sys.argv[1:] or parts:
        parts[name]()
