"""Reading `.efg` text into a tree.

An information set is its player and its number; names are decoration. Actions match children by
position. A leaf pays the sum of the outcomes on its path, and outcome 0 pays nothing.
"""

import dataclasses
import functools
from fractions import Fraction
from typing import NamedTuple

from rehydrate_games.efg.tokens import Tokens
from rehydrate_games.errors import quoted
from rehydrate_games.parts.seats import CHANCE, TERMINAL

FINEST_SUM = 10**4000  # each unlike denominator makes an exact sum longer and slower


class InfoSet(NamedTuple):
    player: int  # from 0, or CHANCE
    number: int
    name: str
    labels: tuple[str, ...]
    odds: tuple[Fraction, ...]  # for chance alone


@dataclasses.dataclass
class Tree:
    """Nodes in the order of the file. A leaf's set is None."""

    title: str
    players: list[str]
    sets: list[InfoSet | None] = dataclasses.field(default_factory=list)
    parents: list[int] = dataclasses.field(default_factory=list)
    children: list[list[int]] = dataclasses.field(default_factory=list)
    payoffs: list[tuple[Fraction, ...]] = dataclasses.field(default_factory=list)  # so far
    depth: int = 0

    def add(self, parent: int, infoset: InfoSet | None, payoffs: tuple[Fraction, ...]) -> None:
        if parent >= 0:
            self.children[parent].append(len(self.sets))
        self.sets.append(infoset)
        self.parents.append(parent)
        self.children.append([])
        self.payoffs.append(payoffs)

    def player_at(self, node: int) -> int:
        infoset = self.sets[node]
        return TERMINAL if infoset is None else infoset.player


def read_tree(text: str, source: str) -> Tree:
    """`source` names the text in errors."""
    return _Reader(text, source).tree()


class _Reader(Tokens):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self.sets: dict[tuple[int, int], InfoSet] = {}
        self.outcomes: dict[int, tuple[Fraction, ...]] = {}

    def tree(self) -> Tree:
        tree = Tree(*self.header("EFG", "2"))
        self.optional_string()
        waiting = [(-1, 0)]  # a parent and a depth for each node still to come
        while waiting:
            parent, depth = waiting.pop()
            infoset = self.node(tree, parent)
            waiting += [(len(tree.sets) - 1, depth + 1)] * len(infoset.labels if infoset else ())
            tree.depth = max(tree.depth, depth)
            if len(waiting) > len(self.text):
                raise self.error("the file ends before all these actions have their nodes")
        if self.ahead is not None:
            raise self.error(f"{quoted(self.take(''))} follows the last node of the tree")
        return tree

    def node(self, tree: Tree, parent: int) -> InfoSet | None:
        kind = self.take("another node").lower()
        if kind not in ("p", "c", "t"):
            raise self.error(f"a node begins with p, c or t, not {quoted(kind)}")
        self.string("the node's name")
        infoset = None
        if kind != "t":
            player = CHANCE if kind == "c" else self.whole("the player") - 1
            if kind == "p" and player not in range(len(tree.players)):
                raise self.error(f"players are numbered from 1 to {len(tree.players)}")
            infoset = self.infoset(player)
        payoffs = tree.payoffs[parent] if parent >= 0 else (Fraction(0),) * len(tree.players)
        if outcome := self.outcome(len(tree.players)):
            summed = map(self.added, payoffs, outcome)
            payoffs = tuple(summed) if any(payoffs) else outcome
        tree.add(parent, infoset, payoffs)
        return infoset

    def infoset(self, player: int) -> InfoSet:
        number, name = self.whole("the information set's number"), self.optional_string()
        known = self.sets.get((player, number))
        if not self.at("{"):
            if known is None:
                raise self.error(f"information set {number} is new, so it needs its actions")
            return known
        labels, odds = zip(*self.actions(with_odds=player == CHANCE), strict=True)
        if player == CHANCE:
            # Files often round: three times 0.333.
            total = functools.reduce(self.added, odds)
            if min(odds) < 0 or abs(total - 1) > Fraction(2, 1000):
                raise self.error("the probabilities here must be 0 or more and sum to 1")
            odds = tuple(self.not_too_fine(share / total) for share in odds)
        if known is not None and known.odds != odds:
            raise self.error(f"information set {number} had other actions before")
        return self.sets.setdefault((player, number), InfoSet(player, number, name, labels, odds))

    def actions(self, with_odds: bool) -> list[tuple[str, Fraction]]:
        return self.braced(
            lambda: (self.string("a name or }"), self.number() if with_odds else _ZERO)
        )

    def outcome(self, players: int) -> tuple[Fraction, ...]:
        number = self.whole("the outcome's number")
        self.optional_string()
        if not self.at("{"):
            if number and number not in self.outcomes:
                raise self.error(f"outcome {number} is new, so it needs its payoffs")
            return self.outcomes.get(number, ())
        payoffs = self.braced(self.number, may_be_empty=True)
        if len(payoffs) != players:
            raise self.error(f"an outcome needs {players} payoffs, not {len(payoffs)}")
        if number == 0:
            if any(payoffs):
                raise self.error("outcome 0 pays nothing, so give this one another number")
            return ()
        if self.outcomes.setdefault(number, tuple(payoffs)) != tuple(payoffs):
            raise self.error(f"outcome {number} had other payoffs before")
        return self.outcomes[number]

    def added(self, first: Fraction, second: Fraction) -> Fraction:
        return self.not_too_fine(first + second)

    def not_too_fine(self, number: Fraction) -> Fraction:
        if number.denominator > FINEST_SUM:
            raise self.error("the fractions up to here need over 4,000 digits, so round them")
        return number


_ZERO = Fraction(0)
