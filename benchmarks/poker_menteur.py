"""Poker Menteur. Name the parts to run: ladder, loss, arena. The default is all three."""

import functools
import resource
import sys

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.arena.players import ThinkingTime
from rehydrate_solvers.arena.tournament import Tournament
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.poker_menteur import responses, rivals
from rehydrate_solvers.specialists.poker_menteur.hands import Hands
from rehydrate_solvers.specialists.poker_menteur.scores import match_gain
from rehydrate_solvers.specialists.poker_menteur.side_cards import model_for
from rehydrate_solvers.specialists.poker_menteur.stage import Stage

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
KNOWN_TRUTH = ["ranks=3,claims=coarse", "ranks=3,claims=main", "ranks=3"]
RIVALS = rivals.__name__
ISMCTS_SIMULATIONS = 200
TOURNAMENTS = [
    ("target=1", f"{RIVALS}:truthful", 3000),
    ("target=1", f"{RIVALS}:bluffer", 600),
    ("target=1", "ismcts", 300),
    ("target=1,players=3", "random", 150),
    ("target=1,players=3", "ismcts", 150),
]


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


def loss():
    print_header("deck", "strategy", "exploitability", "the exploiter wins (95%)")
    for parameters in KNOWN_TRUTH:
        hands = Hands(rehydrate.load_game(f"poker_menteur({parameters})").settings)
        model = model_for(hands)
        model.solve(Budget())
        strategies = {"the model's": functools.partial(Stage, model)}
        if hands.settings.claims != "detailed":  # where these would take minutes
            strategies["always truthful"] = functools.partial(rivals.PlainPlay, hands, 0.0)
            strategies["bluffer"] = functools.partial(rivals.PlainPlay, hands, rivals.BLUFF_RATE)
        for name, strategy in strategies.items():
            truth = match_gain(1, responses.best_response(hands, strategy, Budget()))
            low, high = responses.local_best_response(model, strategy, 300, 0, Budget()).interval(1)
            print_row([f"`{parameters}`", name, f"{truth:.3f}", f"{low:+.3f} to {high:+.3f}"])


def arena():
    print_header("game", "against", "games", "`best` gets", "95% interval")
    for parameters, rival, games in TOURNAMENTS:
        thinking = ThinkingTime(simulations=ISMCTS_SIMULATIONS)
        outcome = Tournament(
            f"poker_menteur({parameters})", ("best", rival), games, 0, thinking
        ).run(Budget())
        assert outcome.fault is None, outcome.fault
        _, mean, low, high = outcome.standings[0]
        cells = [f"`{parameters}`", rival.rpartition(":")[2], outcome.games]
        print_row([*cells, f"{mean:+.3f}", f"{low:+.3f} to {high:+.3f}"])


if __name__ == "__main__":
    print_machine()
    parts = {part.__name__: part for part in (ladder, loss, arena)}
    for name in sys.argv[1:] or parts:
        parts[name]()
