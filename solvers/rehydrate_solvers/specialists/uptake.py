"""Uptake: the value of a position, from a ladder of claims that the kernel proves or refutes."""

import json
import math
from pathlib import Path

import numpy as np

from rehydrate_games.parts.game import CardGame
from rehydrate_games.uptake import SUITS, Uptake, UptakeSettings
from rehydrate_solvers.effort import Effort
from rehydrate_solvers.specialists import uptake_kernel as kernel
from rehydrate_solvers.specialists.uptake_kernel import Ints

# Written by benchmarks/tune_uptake.py. The weights order moves, and cannot change a value.
WEIGHTS_FILE = Path(__file__).with_name("uptake_weights.json")
ENDGAME_CARDS, OPENING_CARDS = 8, 19

POSITIONS_PER_CALL = 100_000
LARGEST_TABLE_BITS = 22  # buckets of 64 bytes
USUAL_WINNING_RANK = 6


def search(game: CardGame) -> "UptakeSearch":
    assert isinstance(game.settings, UptakeSettings)
    return UptakeSearch(game.settings)


def weights_by_cards(ends: np.ndarray) -> Ints:
    """From weights [turn, endgame or opening, feature] to [turn, cards left, feature]."""
    opening = np.interp(np.arange(25), [ENDGAME_CARDS, OPENING_CARDS], [0, 1])[:, None]
    return np.round(ends[:, :1] * (1 - opening) + ends[:, 1:] * opening).astype(np.int64)  # type: ignore[no-any-return]


def new_table(bits: int) -> Ints:
    """Untouched pages cost no memory. Each bucket is aligned to one cache line."""
    words = np.zeros((8 << bits) + 8, np.int64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + (8 << bits)].reshape(-1, 8)


class UptakeSearch:
    name = "Uptake bitboard search"

    def __init__(self, settings: UptakeSettings) -> None:
        self.settings = settings
        self.weights = weights_by_cards(np.array(json.loads(WEIGHTS_FILE.read_text())))
        self.table = new_table(min(len(settings.deck), LARGEST_TABLE_BITS))
        self._scratch = np.zeros(kernel.SCRATCH_SHAPE, np.int64)
        self._stack = np.zeros(kernel.STACK_SHAPE, np.int64)
        self._status = np.zeros(kernel.STUCK_ENDS + 1, np.int64)
        self._status[kernel.BLOCKING] = settings.blocking
        self._status[kernel.STUCK_ENDS] = settings.stuck == "end"
        self._ranks: dict[str, int] = {}

    @property
    def positions(self) -> int:
        return int(self._status[kernel.POSITIONS])

    def value(self, position: Uptake, effort: Effort) -> float:
        if position.dealing:
            outcomes = position.chance_outcomes()
            return math.fsum(p * self.value(position.child(card), effort) for card, p in outcomes)
        return self._points(self._winning_rank(position, effort))

    def value_after(self, position: Uptake, action: int, effort: Effort) -> float:
        best = self._winning_rank(position, effort)
        low, high = (-13, best) if position.player == 0 else (best, 13)
        return self._points(self._winning_rank(self._child(position, action), effort, low, high))

    def best_action(self, position: Uptake, effort: Effort) -> int:
        best, mover = self._winning_rank(position, effort), position.player
        winner = int(best < 0)
        # The winner must keep their claim true. The loser must keep the next one up false.
        rank = abs(best) + (mover != winner)
        return next(
            action
            for action in self.ordered_actions(position, winner, rank)
            if self.claim(self._child(position, action), winner, rank, effort) == (mover == winner)
        )

    def claim(self, position: Uptake, player: int, rank: int, effort: Effort) -> bool:
        """Can this player force a win with a card of this rank or more?"""
        if position.is_terminal():
            top = max(card.rank for card in position.grid if card is not None)
            return position.returns()[player] > 0 and top >= rank
        self._load(position, player, rank)
        arrays = (self._scratch, self._stack, self.table, self._status, self.weights)
        while (answer := kernel.prove(*arrays, POSITIONS_PER_CALL)) == kernel.UNFINISHED:
            effort.spend(POSITIONS_PER_CALL, f"{self.positions / 1e6:.1f} million positions")
        return bool(answer)

    def ordered_actions(self, position: Uptake, player: int, rank: int) -> list[int]:
        """The legal actions, in the order that the kernel tries them for this claim."""
        cells = self._load(position, player, rank)
        frame, status = self._stack[0], self._status
        cards, turn = frame[kernel.CARDS], frame[kernel.TURN]
        bar, blocking = status[kernel.BAR], status[kernel.BLOCKING]
        count = kernel.list_moves(self._scratch, cards, turn, bar, blocking, self.weights, frame)
        moves = map(kernel.unpack_move.py_func, frame[kernel.MOVES :][:count].tolist())
        return [cells[card] * self.settings.cells + cells[victim] for card, victim in moves]

    def _load(self, position: Uptake, player: int, rank: int) -> dict[int, int]:
        """Set the kernel up for a claim. Returns the game's cell for each of the kernel's cards."""
        cells = {
            2 * (card.rank - 2) + (card.suit != SUITS[player]): cell
            for cell, card in enumerate(position.grid)
            if card is not None
        }
        for card, cell in cells.items():
            row, column = divmod(cell, self.settings.cols)
            self._scratch[kernel.CELL, card] = 5 * row + column
        self._stack[0, kernel.CARDS] = sum(1 << card for card in cells)
        self._stack[0, kernel.TURN] = position.player != player
        self._status[kernel.DEPTH], self._status[kernel.BAR] = 0, 2 * (rank - 2)
        return cells

    def _winning_rank(
        self, position: Uptake, effort: Effort, low: int = -13, high: int = 13
    ) -> int:
        """The rank of the top card at the end, negative if it is player 1's. It lies in bounds."""
        key = f"{position.player} {position.layout()}"
        if key not in self._ranks:
            cards = [card for card in position.grid if card is not None]
            signed = [card.rank if card.suit == SUITS[0] else -card.rank for card in cards]
            ranks = sorted(rank for rank in signed if low <= rank <= high)
            while len(ranks) > 1:
                split = self._next_split(ranks)
                if ranks[split] > 0:
                    is_higher = self.claim(position, 0, ranks[split], effort)
                else:
                    is_higher = not self.claim(position, 1, -ranks[split - 1], effort)
                ranks = ranks[split:] if is_higher else ranks[:split]
            self._ranks[key] = ranks[0]
        return self._ranks[key]

    @staticmethod
    def _next_split(ranks: list[int]) -> int:
        """Claims cost most next to the truth, so close in on the usual ranks from outside."""

        def claimed(split: int) -> int:
            return ranks[split] if ranks[split] > 0 else -ranks[split - 1]

        return min(range(1, len(ranks)), key=lambda s: abs(claimed(s) - USUAL_WINNING_RANK - 0.4))

    def _child(self, position: Uptake, action: int) -> Uptake:
        return position.single_deal().child(action)

    def _points(self, rank: int) -> float:
        return math.copysign(self.settings.points(abs(rank)), rank)
