"""A folded table read as a strategy for the real game."""

import functools

import numpy as np

from rehydrate_games.liar import CHALLENGE
from rehydrate_solvers.specialists.liar import outlook
from rehydrate_solvers.specialists.liar.cuts import PublicNode
from rehydrate_solvers.specialists.liar.public import Answers, Public, ends_game, lies_in, subjects
from rehydrate_solvers.tables.rows import Array

ARRAYS = ("set_key", "set_first", "class_probability", "class_value")
TREMBLE = 1e-9  # so that a belief exists after a move that the table never makes
RARE = 1e-4  # a line that a player takes less often than this counts as a slip


class Strategy:
    """Set i has the key `set_key[i]` and owns entries `set_first[i]:set_first[i + 1]`.

    Outside the cut tree it plays by `outlook`.
    """

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.keys, self.first, self.probability, self.value = (arrays[name] for name in ARRAYS)
        if not (
            [arrays[name].dtype.kind for name in ARRAYS] == list("iiff")
            and self.first.shape == (self.keys.size + 1,)
            and self.probability.shape == self.value.shape == (self.first[-1],)
            and self.first[0] == 0
            and np.all(np.diff(self.first) > 0)
        ):
            raise ValueError("its arrays do not fit each other")

    @functools.cached_property
    def _first_by_key(self) -> dict[int, int]:
        return dict(zip(self.keys.tolist(), self.first.tolist(), strict=False))

    def odds(self, node: PublicNode, hand: int) -> list[tuple[int, float]]:
        """The moves that the mover may make with this hand, with their probabilities."""
        if hand in node.kept:
            return list(self._kept_odds(node, hand).items())
        moves, odds = node.public.moves(hand), dict[int, float]()
        if len(moves) == 1:
            return [(moves[0], 1.0)]
        scene = _scene(node.public)
        outlook.choose(scene, hand, moves, len(moves), self._appraised(node, scene, hand), odds)
        return [(action, often) for action, often in odds.items() if often]

    def values(self, node: PublicNode, hand: int) -> dict[int, float]:
        """Each legal move's value to the mover."""
        moves, kept = node.public.moves(hand), node.kept.get(hand, ())
        values = self.stored_values(node, hand)
        if len(values) < len(moves):
            values = self._appraised(node, _scene(node.public), hand) | values
        # Only an answer or a verdict can be the one move kept, and not end the game.
        if len(kept) == 1 and not ends_game(kept[0]) and (len(moves) == 1 or CHALLENGE in moves):
            values[kept[0]] = max(self._played_on(node, hand, kept[0]), 2 * outlook.HOPE - 1)
        return values

    def stored_values(self, node: PublicNode, hand: int) -> dict[int, float]:
        if len(moves := node.kept.get(hand, ())) <= 1:
            return {}
        key, classes = node.choice(hand)
        values = [self.value.item(self._first_by_key[key] + place) for place, _ in classes]
        return dict(zip(moves, values, strict=True))

    def covers(self, node: PublicNode, hand: int) -> bool:
        """Whether the table's own play leads here, so that its proof speaks of this position."""
        others = (self._credit(node, other) for other in node.public.other_hands(hand))
        return hand in node.kept and min(self._credit(node.before, hand), max(others)) >= RARE

    def _kept_odds(self, node: PublicNode, hand: int) -> dict[int, float]:
        if len(moves := node.kept[hand]) == 1:
            return {moves[0]: 1.0}
        if hand not in node.odds:
            key, classes = node.choice(hand)
            first, probability = self._first_by_key[key], self.probability.item
            node.odds[hand] = {
                action: probability(first + place) / size
                for action, (place, size) in zip(moves, classes, strict=True)
            }
        return node.odds[hand]

    def _appraised(self, node: PublicNode, scene: outlook.Scene, hand: int) -> dict[int, float]:
        moves, values = node.public.moves(hand), dict[int, float]()
        outlook.appraise(scene, hand, self._belief(node, scene, hand), moves, len(moves), values)
        return values

    def _belief(self, node: PublicNode, scene: outlook.Scene, hand: int) -> dict[int, float]:
        credit = {other: self._credit(node, other) for other in node.public.other_hands(hand)}
        belief: dict[int, float] = {}
        outlook.believe(scene, hand, credit, belief)
        return belief

    def _credit(self, node: PublicNode | None, hand: int) -> float:
        """How likely the player who is not to move was to play so, if they hold this hand now.

        A move that was cut counts for nothing. With no kept move to make, any legal one counts.
        """
        if node is None or (before := node.before) is None:
            return 1.0
        if hand not in node.credit:
            held = hand + before.public.unseen - node.public.unseen
            if held in before.kept:
                odds = self._kept_odds(before, held)
                often = odds[node.last] + TREMBLE if node.last in odds else 0.0
            else:
                often = float(node.public.could_hold(hand))
            node.credit[hand] = often and often * self._credit(before.before, held)
        return node.credit[hand]

    def _played_on(self, node: PublicNode, hand: int, action: int) -> float:
        """The mover's return after this answer or verdict, if both then follow the table."""
        child, value = node.next(action), 0.0
        going_on: dict[int, float] = {}
        for card, chance in self._belief(node, _scene(node.public), hand).items():
            other = node.public.unseen - hand - card
            for reply, often in self.odds(child, other) if chance > 1 / outlook.GRAIN else ():
                if ends_game(reply):
                    value += chance * (-often if child.public.wins(reply, other, hand) else often)
                elif often:
                    going_on[reply] = going_on.get(reply, 0.0) + chance * often
        for reply, chance in going_on.items():
            value += chance * self._worth(child.next(reply), hand)
        return value

    def _worth(self, node: PublicNode, hand: int) -> float:
        if hand not in node.worth:
            values = self.stored_values(node, hand) or self.values(node, hand)
            node.worth[hand] = sum([often * values[move] for move, often in self.odds(node, hand)])
        return node.worth[hand]


class _Lies(dict[int, int]):
    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    def __missing__(self, hand: int) -> int:
        self[hand] = lies_in(self._answers, hand)
        return self[hand]


def _scene(public: Public) -> outlook.Scene:
    settings, (own, others) = public.settings, public.answers
    return outlook.Scene(
        public.step,
        public.unseen,
        public.subject,
        others[-1][1] if others else 0,
        settings.lies,
        settings.challenge == "any",
        subjects(settings.suits, settings.ranks),
        _Lies(own),
        _Lies(others),
    )
