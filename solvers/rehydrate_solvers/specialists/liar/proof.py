"""A best response to a table over the real tree of Liar!, depth first and with no cut.

It skips only what cannot change the answer: lines that the table never plays, hands that have a
move which is sure to win, and, if asked, moves that mirror one already searched.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

from rehydrate_games.liar import LiarSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.folding import roots
from rehydrate_solvers.specialists.liar.public import ANSWER, TURN, VERDICT, ends_game, hand_after
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.specialists.liar.symmetry import Symmetry

ByHand = dict[int, float]
EVERY_STEP = (TURN, ANSWER, VERDICT)


class Proof(NamedTuple):
    value: float  # player 0's, when both follow the table
    best: list[float]  # what each player gets by a best response
    nodes: int

    @property
    def exploitability(self) -> float:
        return max(sum(self.best) / 2, 0.0)


def prove(settings: LiarSettings, strategy: Strategy, budget: Budget, mirror: bool = True) -> Proof:
    walks = [
        Response(strategy, budget, player, free)
        for player, free in ((0, ()), (0, EVERY_STEP), (1, EVERY_STEP))
    ]
    totals = []
    for index, walk in enumerate(walks):
        budget.report("Proving it in the real game", index, len(walks))
        totals.append(walk.worth(roots(settings), mirror))
    return Proof(totals[0], totals[1:], sum(walk.nodes for walk in walks))


class Response:
    """Values `player`'s hands against the table, which they follow too but at `free` steps."""

    def __init__(
        self, strategy: Strategy, budget: Budget, player: int, free: Container[int]
    ) -> None:
        self.strategy, self.budget, self.player, self.free = strategy, budget, player, free
        self.nodes = 0

    def worth(self, starts: Iterable[tuple[PublicNode, float]], mirror: bool = True) -> float:
        total = 0.0
        for root, chance in starts:
            hands = sorted(root.others)
            fixers = root.frames if mirror else root.frames[:1]
            total += sum(self.values(root, dict.fromkeys(hands, chance), hands, fixers).values())
        return total

    def values(
        self, node: PublicNode, reach: ByHand, hands: list[int], fixers: list[Symmetry]
    ) -> ByHand:
        """Each hand's return, weighted by the `reach` of the table's hands that fit beside it.

        `fixers` are the symmetries that leave this history as it is.
        """
        self.nodes += 1
        if self.nodes % 5000 == 0:
            self.budget.report(*self.budget.progress._replace(detail=f"{self.nodes:,} nodes"))
            self.budget.stop_if_interrupted()
        is_own_move = node.public.mover == self.player
        return (self._own_move if is_own_move else self._reply)(node, reach, hands, fixers)

    def _own_move(
        self, node: PublicNode, reach: ByHand, hands: list[int], fixers: list[Symmetry]
    ) -> ByHand:
        public, values, deviates = node.public, {}, node.public.step in self.free
        going_on: dict[int, ByHand] = {}  # for each move, how often each hand makes it
        for hand in hands:
            others = [(o, reach[o]) for o in public.other_hands(hand) if o in reach]
            if not others:
                continue
            moves = self._moves(node, hand)
            ends = [
                often * sum([p if public.wins(action, hand, other) else -p for other, p in others])
                for action, often in moves
                if ends_game(action)
            ]
            at_stake = sum([p for _, p in others])
            values[hand] = max(ends, default=-at_stake) if deviates else sum(ends)
            if not (deviates and values[hand] >= at_stake):
                for action, often in moves:
                    if often and not ends_game(action):
                        going_on.setdefault(action, {})[hand] = often

        later: dict[int, ByHand] = {}
        for action, makers in sorted(going_on.items()):
            mirror = _mirror(action, fixers)
            if mirror.actions[action] == action:
                child = node.child(action)
                fitting = {o: p for o, p in reach.items() if o & child.public.unseen == o}
                left = [hand_after(hand, action) for hand in makers]
                later[action] = self.values(child, fitting, left, _fixing(action, fixers))
            for hand, often in makers.items():
                value = later[mirror.actions[action]].get(mirror[hand_after(hand, action)], 0.0)
                values[hand] = (
                    max(values[hand], value) if deviates else values[hand] + often * value
                )
        return values

    def _moves(self, node: PublicNode, hand: int) -> list[tuple[int, float]]:
        if node.public.step in self.free:
            return [(action, 1.0) for action in node.public.moves(hand)]
        return self.strategy.odds(node, hand)

    def _reply(
        self, node: PublicNode, reach: ByHand, hands: list[int], fixers: list[Symmetry]
    ) -> ByHand:
        public, values = node.public, dict.fromkeys(hands, 0.0)
        going_on: dict[int, ByHand] = {}
        for other, before in reach.items():
            facing = [hand for hand in public.other_hands(other) if hand in values]
            for action, often in self.strategy.odds(node, other) if facing else ():
                if often and ends_game(action):
                    for hand in facing:
                        values[hand] += before * (
                            -often if public.wins(action, other, hand) else often
                        )
                elif often:
                    going_on.setdefault(action, {})[hand_after(other, action)] = before * often

        later: dict[int, ByHand] = {}
        for action, after in sorted(going_on.items()):
            mirror = _mirror(action, fixers)
            unseen = hand_after(public.unseen, action)
            left = [hand for hand in hands if hand & unseen == hand]
            if mirror.actions[action] == action:
                later[action] = self.values(
                    node.child(action), after, left, _fixing(action, fixers)
                )
            for hand in left:
                values[hand] += later[mirror.actions[action]].get(mirror[hand], 0.0)
        return values


def _mirror(action: int, fixers: list[Symmetry]) -> Symmetry:
    """A symmetry that takes this move to the least like it: the identity, if it is that one."""
    return min(fixers, key=lambda symmetry: symmetry.actions[action])


def _fixing(action: int, fixers: list[Symmetry]) -> list[Symmetry]:
    return [symmetry for symmetry in fixers if symmetry.actions[action] == action]
