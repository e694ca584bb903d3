"""The public tree of Liar!, folded by symmetry and cut down to the moves that can matter.

With `challenge=last`, three moves are never better than a guess or a true answer:
laying one's last card, asking with two cards against one, and lying at two against two, where
the answerer is about to guess. Under either rule a sure win is taken and a sure loss is dropped,
as judged by the hands with which the other player can have kept to these cuts.
"""

from collections import Counter
from collections.abc import Iterable

from rehydrate_games.liar import ACCEPT, ASK_RANK, CHALLENGE, FIRST_CARD_ACTION, LiarSettings
from rehydrate_solvers.specialists.liar.public import (
    ANSWER,
    TURN,
    Public,
    asks,
    guesses,
    hand_after,
)
from rehydrate_solvers.specialists.liar.symmetry import Symmetry, subsets, symmetries

KEY_MODULUS = 2**61 - 1  # a prime
ACTION_BASE, HAND_BASE = 131, 1 << 20


class PublicNode:
    """A public history. It may leave the cut tree, and then `kept` is empty."""

    def __init__(
        self,
        public: Public,
        hands: Iterable[int],
        others: Iterable[int],
        frames: list[Symmetry],
        path: int,
        before: "PublicNode | None" = None,
        last: int = 0,
    ) -> None:
        self.public = public
        self.before, self.last = before, last  # the node and the action that led here
        self.others = set(others)  # the hands that the cut tree allows the player not to move
        self.frames = frames  # the symmetries that turn this history into the least like one
        self.path = path  # a number for that least history
        # An ask that only shows a card, since its answer and verdict are forced.
        cuts = public.settings.challenge == "last"
        self.is_quiet: bool = cuts and public.sizes == (2, 2)
        if before is not None and public.step != TURN:
            self.is_quiet = before.is_quiet
        must_guess = cuts and public.sizes in ((1, 0), (1, 1), (2, 1))
        # The mover's hands that the cut tree allows, each with its moves there.
        self.kept = {hand: moves for hand in hands if (moves := self._moves(hand, must_guess))}
        self._children: dict[int, PublicNode] = {}
        # By hand: what the one strategy that reads this node has worked out.
        self.odds: dict[int, dict[int, float]] = {}
        self.credit: dict[int, float] = {}
        self.worth: dict[int, float] = {}

    @classmethod
    def root(cls, settings: LiarSettings, face_up: int) -> "PublicNode":
        public, group = Public.start(settings, face_up), symmetries(settings.suits, settings.ranks)
        least = min(symmetry[face_up] for symmetry in group)
        frames = [symmetry for symmetry in group if symmetry[face_up] == least]
        hands = subsets(public.unseen, settings.cards_each)
        return cls(public, hands, hands, frames, least + 1)

    def child(self, action: int) -> "PublicNode":
        frames, path = self.frames, self.path
        if self.public.step == TURN:
            least = self.least_like(action, frames)
            if len(frames) > 1:
                frames = [frame for frame in frames if self.least_like(action, [frame]) == least]
            path = path * ACTION_BASE + least
        elif not self.is_quiet:
            path = path * ACTION_BASE + action
        moved = [hand_after(hand, action) for hand, moves in self.kept.items() if action in moves]
        public = self.public.after(action)
        waiting = [hand for hand in self.others if hand & public.unseen == hand]
        return type(self)(public, waiting, moved, frames, path, self, action)

    def next(self, action: int) -> "PublicNode":
        """A child that is kept for the next time."""
        if action not in self._children:
            self._children[action] = self.child(action)
        return self._children[action]

    def least_like(self, action: int, frames: list[Symmetry]) -> int:
        """The least image of an ask or a guess. A quiet ask is the same for suit and rank."""
        least = min([frame.actions[action] for frame in frames])
        return least - (self.is_quiet and (least - FIRST_CARD_ACTION) % 3 == ASK_RANK)

    def choice(self, hand: int) -> tuple[int, list[tuple[int, int]]]:
        """The key of the hand's folded information set, and how its kept moves fall into classes.

        For each move: the place of its class among the set's classes, and the size of the class.
        """
        frames = self.frames
        least = min([frame[hand] for frame in frames])
        if len(frames) > 1:
            frames = [frame for frame in frames if frame[hand] == least]
        key = (self.path * HAND_BASE + least) % KEY_MODULUS
        if self.public.step != TURN:
            return key, [(place, 1) for place in range(len(self.kept[hand]))]
        classes = [self.least_like(action, frames) for action in self.kept[hand]]
        sizes = Counter(classes)
        places = {like: place for place, like in enumerate(sorted(sizes))}
        return key, [(places[like], sizes[like]) for like in classes]

    def _moves(self, hand: int, must_guess: bool) -> tuple[int, ...]:
        public = self.public
        others = [other for other in public.other_hands(hand) if other in self.others]
        if not others:
            return ()
        if public.step == TURN:
            likely = guesses(sum([public.unseen - hand - other for other in others]))
            return likely if must_guess or len(likely) == 1 else asks(hand) + likely
        if public.step == ANSWER:
            return (public.truth(hand),) if self.is_quiet else public.moves(hand)
        caught = sum([public.wins(CHALLENGE, hand, other) for other in others])
        return (ACCEPT,) * (caught < len(others)) + (CHALLENGE,) * (caught > 0)
