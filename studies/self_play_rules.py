"""What it costs to replace one choice of a trained network by a rule: results/self_play-*.csv.

Each deal is played by the network in both seats, and again with one seat following the rule and
otherwise playing as before. Cards and lots stay the same, so a cost is a mean of paired
differences. One set of deals is for choosing among the rules, and another for scoring them.
"""

import functools
import random
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import rehydrate
from playing import columns
from rehydrate import analysis
from rehydrate_games import gin_rummy
from rehydrate_games import six_card_golf as golf
from rehydrate_games.parts import melds, replaced
from rehydrate_games.parts.families.tricks import beats
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from working import on_every_core
from writing import write_csv

DEALS = {"choosing": range(1000), "scoring": range(1000, 4000)}
UNSEEN_CARD = 5  # points in Golf, near the mean of the pack

Rule = Callable[[int, int], bool]  # from a choice's two numbers: do it?


class Choice(NamedTuple):
    doing: list[int]  # the legal actions that knock, fight or go out
    situation: tuple[int, int]


def knocking(position: Any) -> Choice | None:
    """By the player's own turn, and the deadwood that a knock would leave."""
    knocks = [a for a in position.legal_actions() if gin_rummy.KNOCK <= a < gin_rummy.DONE]
    if not knocks:
        return None
    hand = melds.meld_mask(position.hand)
    least = min(melds.deadwood(hand ^ melds.BIT[action - gin_rummy.KNOCK]) for action in knocks)
    return Choice(knocks, (position.turns // 2 + 1, least))


def fighting(position: Any) -> Choice | None:
    """For the second to play: by whether the prize is a trump, and its rank."""
    if not (position.prize and position.trick):
        return None
    (prize,), cards, trumps = position.prize, position.settings.by_number, position.trumps
    wins = [a for a in position.legal_actions() if beats(cards[a], position.trick[0], trumps)]
    return Choice(wins, (int(prize.suit == trumps), int(prize.rank)))


def going_out(position: Any) -> Choice | None:
    """By the other's cards that are face down, and the lead that going out would seem to keep."""
    own, other = position.grids[position.player], position.grids[1 - position.player]
    if position.held is None or own.count(None) != 1:
        return None
    slot, unseen = own.index(None), other.count(None)
    theirs = golf.grid_score(other) + UNSEEN_CARD * unseen
    lead = theirs - golf.grid_score(replaced(own, slot, position.held))
    return Choice([golf.PLACE + slot], (unseen, lead))


class Study(NamedTuple):
    setting: str
    choice_at: Callable[[Any], Choice | None]
    rules: dict[str, Rule]


_RANKS = {"an ace": 14, "a king or better": 13, "a jack or better": 11, "a nine or better": 9}
STUDIES = {
    "gin_rummy": Study(
        "gin_rummy(rounds=1,returns=margin)",
        knocking,
        {"as soon as you may": lambda turn, deadwood: True}
        | {f"with {n} or less": lambda turn, deadwood, n=n: deadwood <= n for n in (7, 5, 3)}
        | {"only with gin": lambda turn, deadwood: deadwood == 0},
    ),
    "german_whist": Study(
        "german_whist",
        fighting,
        {"always": lambda is_trump, rank: True}
        | {
            f"for a trump, or {words}": lambda is_trump, rank, n=n: bool(is_trump) or rank >= n
            for words, n in _RANKS.items()
        }
        | {"only for a trump": lambda is_trump, rank: bool(is_trump)}
        | {"never": lambda is_trump, rank: False},
    ),
    "six_card_golf": Study(
        "six_card_golf(rounds=1,returns=margin)",
        going_out,
        {"as soon as you can": lambda unseen, lead: True}
        | {"unless you are behind": lambda unseen, lead: lead >= 0}
        | {f"when {n} ahead": lambda unseen, lead, n=n: lead >= n for n in (5, 10, 15)}
        | {"unless you are 5 behind": lambda unseen, lead: lead > -5},
    ),
}


class Turn:
    """A point of one deal at which someone is to move. The plays of that deal share it."""

    def __init__(self, study: Study, table: StrategyTable, dealer: Dealer, state: CardState):
        while state.is_chance_node():
            state = state.child(dealer.action(state))
        self.state, self._after = state, dict[int, Turn]()
        self._new = functools.partial(Turn, study, table, dealer)
        if not state.is_terminal():
            self.row: Row = table.row_at(state.position, state.current_player())
            self.choice = study.choice_at(state.position)
            if self.choice and len(self.choice.doing) in (0, len(self.row.actions)):
                self.choice = None
            lot = random.Random(f"{dealer.seed} {len(state.history())}")
            self.usual = spiel.draw(zip(self.row.actions, self.row.probabilities, strict=True), lot)

    def after(self, action: int) -> "Turn":
        if action not in self._after:
            self._after[action] = self._new(self.state.child(action))
        return self._after[action]

    def action_by(self, rule: Rule | None) -> int:
        """The network's move if the rule allows it, or else its likeliest that the rule does."""
        if rule is None or self.choice is None:
            return self.usual
        does = rule(*self.choice.situation)
        odds = dict(zip(self.row.actions, self.row.probabilities, strict=True))
        allowed = [action for action in odds if (action in self.choice.doing) == does]
        return self.usual if self.usual in allowed else max(allowed, key=odds.__getitem__)


class Findings(NamedTuple):
    """Of one deal."""

    habits: list[tuple[tuple[int, int], bool]]  # each choice that the network met, and if it did it
    costs: dict[str, float]  # of each rule, as the mean of the two seats
    foretold: dict[str, float]  # the same by the network's own values of the moves


def played(turn: Turn, seat: int, rule: Rule | None) -> tuple[list[tuple[Turn, int]], float]:
    """That seat's moves, and its return."""
    moves = []
    while not turn.state.is_terminal():
        is_own = turn.state.current_player() == seat
        action = turn.action_by(rule if is_own else None)
        moves += [(turn, action)] * is_own
        turn = turn.after(action)
    return moves, turn.state.returns()[seat]


def findings_of(study: Study, table: StrategyTable, deal: int) -> Findings:
    start = Turn(study, table, Dealer(f"rules {deal}"), table.game.new_initial_state())
    found = Findings([], defaultdict(float), defaultdict(float))
    for seat in (0, 1):
        moves, usual_return = played(start, seat, None)
        found.habits.extend((t.choice.situation, a in t.choice.doing) for t, a in moves if t.choice)
        for name, rule in study.rules.items():
            moves, own_return = played(start, seat, rule)
            found.costs[name] += (usual_return - own_return) / 2
            for turn, action in moves:
                values = dict(zip(turn.row.actions, turn.row.values, strict=True))
                found.foretold[name] += (values[turn.usual] - values[action]) / 2
    return found


def set_up(name: str) -> Callable[[int], Findings]:
    study, shipped = STUDIES[name], analysis.shipped_table(name)
    game = rehydrate.load_game(study.setting)
    table = StrategyTable(game, shipped.header, shipped.rows, shipped.extras)
    return functools.partial(findings_of, study, table)


def main() -> None:
    habits, costs = [], []
    for name, study in STUDIES.items():
        count = sum(map(len, DEALS.values()))
        found = list(on_every_core(functools.partial(set_up, name), count, name))
        met = defaultdict(list)
        for situation, does in (habit for deal in found for habit in deal.habits):
            met[situation].append(does)
        habits += [
            {"game": name, "row": row, "column": column, "met": len(done), "did": sum(done)}
            for (row, column), done in sorted(met.items())
        ]
        costs += [
            {"game": name, "setting": study.setting, "rule": rule, "use": use, "deals": len(deals)}
            | columns("cost", analysis.mean_of(found[n].costs[rule] for n in deals))
            | columns("foretold", analysis.mean_of(found[n].foretold[rule] for n in deals))
            for use, deals in DEALS.items()
            for rule in study.rules
        ]
    write_csv("self_play-habits", habits)
    write_csv("self_play-rules", costs)


if __name__ == "__main__":
    main()
