"""Reading `.efg` text into a tree.

An information set is its player and its number; names are decoration. Actions match children by
position. A leaf pays the sum of the outcomes on its path, and outcome 0 pays nothing.
"""

import dataclasses
import functools
import re
from fractions import Fraction
from typing import NamedTuple

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.seats import CHANCE, TERMINAL

MOST_PLAYERS = 100
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}"]|[^\s{},"]+', re.DOTALL)
_NUMBER = re.compile(
    r"[+-]?(?:[0-9]{1,400}/0{0,400}[1-9][0-9]{0,400}"
    r"|(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][+-]?[0-9]{1,3})?)"
)
LARGEST_PAYOFF = 1e100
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

    def player_at(self, node: int) -> int:
        infoset = self.sets[node]
        return TERMINAL if infoset is None else infoset.player


def read_tree(text: str, source: str) -> Tree:
    """`source` names the text in errors."""
    return _Reader(text, source).tree()


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.tokens = _TOKEN.finditer(text)
        self.ahead = next(self.tokens, None)
        self.offset = 0  # of the token last taken
        self.sets: dict[tuple[int, int], InfoSet] = {}
        self.outcomes: dict[int, tuple[Fraction, ...]] = {}

    def tree(self) -> Tree:
        for allowed in (["EFG"], ["2"], ["R", "D"]):
            if self.take("the header EFG 2 R").upper() not in allowed:
                raise self.error("an .efg file begins with EFG 2 R")
        tree = Tree(self.string("the title"), [name for name, _ in self.actions(with_odds=False)])
        if len(tree.players) > MOST_PLAYERS:
            raise self.error(f"a game may have at most {MOST_PLAYERS} players")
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
        if parent >= 0:
            tree.children[parent].append(len(tree.sets))
        tree.sets.append(infoset)
        tree.parents.append(parent)
        tree.children.append([])
        tree.payoffs.append(payoffs)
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
        if self.take("a list in braces") != "{":
            raise self.error("a list in braces must come here")
        items = []
        while not self.at("}"):
            items.append((self.string("a name or }"), self.number() if with_odds else _ZERO))
        self.take("}")
        if not items:
            raise self.error("a list may not be empty")
        return items

    def outcome(self, players: int) -> tuple[Fraction, ...]:
        number = self.whole("the outcome's number")
        self.optional_string()
        if not self.at("{"):
            if number and number not in self.outcomes:
                raise self.error(f"outcome {number} is new, so it needs its payoffs")
            return self.outcomes.get(number, ())
        self.take("{")
        payoffs = []
        while not self.at("}"):
            payoffs.append(self.number())
        self.take("}")
        if len(payoffs) != players:
            raise self.error(f"an outcome needs {players} payoffs, not {len(payoffs)}")
        if number == 0:
            if any(payoffs):
                raise self.error("outcome 0 pays nothing, so give this one another number")
            return ()
        if self.outcomes.setdefault(number, tuple(payoffs)) != tuple(payoffs):
            raise self.error(f"outcome {number} had other payoffs before")
        return self.outcomes[number]

    def at(self, beginning: str) -> bool:
        return self.ahead is not None and self.text.startswith(beginning, self.ahead.start())

    def take(self, wanted: str) -> str:
        if self.ahead is None:
            raise self.error(f"the file ends where {wanted} should come")
        token, self.ahead = self.ahead, next(self.tokens, None)
        self.offset = token.start()
        if token[0] == '"':
            raise self.error("a quotation mark is never closed")
        return token[0]

    def string(self, wanted: str) -> str:
        token = self.take(wanted)
        if not token.startswith('"'):
            raise self.error(f'{wanted} must come here in plain "quotes", not {quoted(token)}')
        return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if "\\" in token else token[1:-1]

    def optional_string(self) -> str:
        return self.string("a name") if self.at('"') else ""

    def whole(self, wanted: str) -> int:
        token = self.take(wanted)
        if not (token.isascii() and token.isdigit() and len(token) < 19):
            raise self.error(f"{wanted} must be a whole number, not {quoted(token)}")
        return int(token)

    def number(self) -> Fraction:
        token = self.take("a number").replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(token) or abs(number := Fraction(token)) > LARGEST_PAYOFF:
            raise self.error(f"{quoted(token)} is not a number like 2, -0.5 or 1/3, up to 1e100")
        return number

    def added(self, first: Fraction, second: Fraction) -> Fraction:
        return self.not_too_fine(first + second)

    def not_too_fine(self, number: Fraction) -> Fraction:
        if number.denominator > FINEST_SUM:
            raise self.error("the fractions up to here need over 4,000 digits, so round them")
        return number

    def error(self, fault: str) -> RehydrateError:
        line = self.text.count("\n", 0, self.offset) + 1
        return RehydrateError(f"{self.source}, line {line}: {fault}.")


_ZERO = Fraction(0)
