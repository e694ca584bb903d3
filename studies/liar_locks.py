"""What a habit costs in the nine-card Liar!, which is too large for the general solver's locks.

Writes results/liar-locks.csv. A habit fixes a player's answers, verdicts or both. The rest of the
folded game is solved around it. Best responses in the uncut game then bound the player's return:
`low` against an opponent who is free to make any move, and `high` if the player is free to make any
that the habit leaves open. `against_table` is the most that they get from the shipped table.
"""

import numpy as np

from rehydrate.analysis import shipped_table
from rehydrate_games.liar import ACCEPT, CHALLENGE, SAY
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, follow
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.folding import fold, roots
from rehydrate_solvers.specialists.liar.proof import EVERY_STEP, Response
from rehydrate_solvers.specialists.liar.public import ANSWER, VERDICT
from rehydrate_solvers.specialists.liar.strategy import Strategy
from writing import write_csv

TARGET = 3e-4
RAREST_MOVE = 1e-3  # each move that is kept adds to the walks


def truth(public, hand):
    return {public.truth(hand): 1.0}


def trust(public, hand):
    return {ACCEPT: 1.0}


def lie_by_die(public, hand):
    """In the first four questions: "one" for two on 4 to 6, and swap "none" and "one" on a 6."""
    if questions(public) > 4 or len(public.moves(hand)) == 1:
        return truth(public, hand)
    held = public.truth(hand) - SAY
    often = 1 / 2 if held == 2 else 1 / 6
    return {SAY + held: 1 - often, SAY + (held != 1): often}


def challenge_by_die(public, hand):
    """What cannot be true; and on a 6, a first answer of "one" with two of the kind unseen."""
    out_of_sight = (public.subject & public.unseen - hand).bit_count()
    if questions(public) <= 2 and out_of_sight == 2 and public.answers[1][-1][1] == 1:
        return {ACCEPT: 5 / 6, CHALLENGE: 1 / 6}
    others = filter(public.could_hold, public.other_hands(hand))
    return {CHALLENGE if all(public.wins(CHALLENGE, hand, o) for o in others) else ACCEPT: 1.0}


def questions(public):
    return len(public.settings.deck) - public.unseen.bit_count()


HABITS = {
    "never lies": {ANSWER: truth},
    "never challenges": {VERDICT: trust},
    "follows the die": {ANSWER: lie_by_die, VERDICT: challenge_by_die},
}
NEITHER = "neither lies"  # as `liar(lies=0)`, which checks the method


class Locked(Strategy):
    """A strategy under `locks`, which gives a habit's rule by player and step."""

    def __init__(self, arrays, locks):
        super().__init__(arrays)
        self.locks = locks

    def odds(self, node, hand):
        rule = self.locks.get((node.public.mover, node.public.step))
        return list(rule(node.public, hand).items()) if rule else super().odds(node, hand)


def solved(game, locks):
    """The strategy, and the kind of node that it is read with."""
    fixed = {}  # the odds at each locked set, by its key

    class LockedNode(PublicNode):
        def _moves(self, hand, must_guess):
            moves = super()._moves(hand, must_guess)
            rule = locks.get((self.public.mover, self.public.step))
            return tuple(sorted(rule(self.public, hand))) if rule and moves else moves

        def choice(self, hand):
            key, classes = super().choice(hand)
            if key not in fixed and (rule := locks.get((self.public.mover, self.public.step))):
                fixed[key] = [often for _, often in sorted(rule(self.public, hand).items())]
            return key, classes

    folded = fold(game.settings, Budget(), LockedNode)
    form, free = folded.form, ~np.isin(folded.keys, list(fixed))
    start = form.uniform()
    start[form.by_sequence(~free, False)] = [p for key in folded.keys[~free] for p in fixed[key]]
    driver = Driver(Request(game, target=TARGET), Budget())
    run = Convergence(Cfr(form, VARIANTS["auto"], free, start), driver)
    follow(run.steps(), driver.budget)
    best = run.best_strategy()
    strategy = best_response.normalised_where(form, free, best * (best >= RAREST_MOVE), best)
    return Locked(folded.arrays(strategy, np.zeros(form.sequences)), locks), LockedNode


def best_return(game, strategy, player, kind=PublicNode):
    free = [step for step in EVERY_STEP if (player, step) not in strategy.locks]
    return Response(strategy, Budget(), player, free).worth(roots(game.settings, kind))


def bounds(game, locks, player):
    strategy, kind = solved(game, locks)
    low = -best_return(game, strategy, 1 - player, kind)
    return {"low": low, "high": best_return(game, strategy, player, kind)}


def rows(habit):
    table = shipped_table("liar")
    if habit == NEITHER:
        locks = {(player, ANSWER): truth for player in range(2)}
        yield {"habit": habit, "player": 0} | bounds(table.game, locks, 0)
        return
    for player in range(2):
        print(f"Player {player} {habit}", flush=True)
        locks = {(player, step): rule for step, rule in HABITS[habit].items()}
        row = {"habit": habit, "player": player} | bounds(table.game, locks, player)
        yield row | {"against_table": best_return(table.game, Locked(table.extras, locks), player)}


if __name__ == "__main__":
    write_csv("liar-locks", (row for habit in (*HABITS, NEITHER) for row in rows(habit)))
