"""Uptake: the value of a position, from a ladder of claims that the kernel proves or refutes."""

import math

import numpy as np

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.uptake import SUITS, Uptake, UptakeSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.compiled import CompiledSearch, Ints, aligned_table
from rehydrate_solvers.specialists.uptake import kernel

LARGEST_TABLE_BITS = 22  # buckets of 64 bytes: 256 MB
USUAL_WINNING_RANK = 6
PROVES_ANY_DEAL = True


def search(game: CardGame) -> "UptakeSearch":
    assert isinstance(game.settings, UptakeSettings)
    return UptakeSearch(game.settings)


class UptakeSearch(CompiledSearch):
    """Searches the deal in play. Threads may share one instance."""

    name = "Uptake bitboard search"

    def __init__(self, settings: UptakeSettings) -> None:
        super().__init__()
        self.settings = settings
        self.gains_from_threads = len(settings.deck) >= 20
        self._table = aligned_table(min(max(len(settings.deck) - 1, 10), LARGEST_TABLE_BITS))
        self._ranks: dict[str, int] = {}

    def value(self, position: Uptake, budget: Budget) -> float:
        if position.dealing:
            outcomes = position.chance_outcomes()
            return math.fsum(p * self.value(position.child(card), budget) for card, p in outcomes)
        return self._points(self._winning_rank(position, budget))

    def value_after(self, position: Uptake, action: int, budget: Budget) -> float:
        best, child = self._winning_rank(position, budget), position.single_deal().child(action)
        low, high = (-math.inf, best) if position.player == 0 else (best, math.inf)
        return self._points(self._winning_rank(child, budget, low, high))

    def best_action(self, position: Uptake, budget: Budget) -> int:
        best, mover = self._winning_rank(position, budget), position.player
        winner = int(best < 0)
        # The winner must keep their claim true. The loser must keep the next one up false.
        rank = abs(best) + (mover != winner)
        for action in self.ordered_actions(position, winner, rank):
            child = position.single_deal().child(action)
            if self._claim(child, winner, rank, budget)[0] == (mover == winner):
                return action
        raise AssertionError("some move keeps the value")

    def ordered_actions(self, position: Uptake, player: int, rank: int) -> list[int]:
        """The legal actions, in the order that the kernel tries them for this claim."""
        board, stack, status = self._arrays(position, player, rank)
        cells, frame = _cells(position, player), stack[0]
        count = kernel.first_moves(board, frame, status)
        moves = sorted(frame[kernel.MOVES :][:count].tolist(), reverse=True)
        pairs = map(kernel.unpack_move, moves)
        return [cells[card] * self.settings.cells + cells[victim] for card, victim in pairs]

    def _winning_rank(
        self, position: Uptake, budget: Budget, low: float = -math.inf, high: float = math.inf
    ) -> int:
        """The rank of the top card at the end, negative if it is player 1's. It lies in bounds."""
        cards = [card for card in position.grid if card is not None]
        if position.is_terminal():
            return max(card.rank for card in cards) * (1 if position.returns()[0] > 0 else -1)
        key = f"{position.player} {position.layout()}"
        if key not in self._ranks:
            signed = [card.rank if card.suit == SUITS[0] else -card.rank for card in cards]
            possible = sorted(rank for rank in signed if low <= rank <= high)
            self._ranks[key] = self._narrow(position, possible, budget)
        return self._ranks[key]

    def _narrow(self, position: Uptake, ranks: list[int], budget: Budget) -> int:
        """Rule out signed ranks until one is left.

        Claims begin at the usual winning rank. A refutation costs more the nearer it is to the
        truth, so the player whose last claim was harder to refute gets the next one.
        """
        cost = [math.inf, math.inf]
        while len(ranks) > 1:
            claims = [(0, rank) for rank in ranks[1:] if rank > 0]
            claims += [(1, -rank) for rank in ranks[:-1] if rank < 0]
            player, rank = min(claims, key=lambda c: (-cost[c[0]], abs(c[1] - USUAL_WINNING_RANK)))
            holds, positions = self._claim(position, player, rank, budget)
            cost[player] = positions + (cost[player] if cost[player] < math.inf else 0)
            sign = 1 - 2 * player
            ranks = [other for other in ranks if (sign * other >= rank) == holds]
        return ranks[0]

    def _claim(self, position: Uptake, player: int, rank: int, budget: Budget) -> tuple[bool, int]:
        """Whether this player can force a win with this rank or more, and the positions it took."""
        if position.is_terminal():
            return self._winning_rank(position, budget) * (1 - 2 * player) >= rank, 0
        board, stack, status = self._arrays(position, player, rank)

        def searched() -> int:
            return int(status[kernel.POSITIONS])

        arguments = (board, stack, self._table, status)
        holds = self.run(kernel.prove, arguments, searched, kernel.UNFINISHED, budget)
        return bool(holds), searched()

    def _arrays(self, position: Uptake, player: int, rank: int) -> tuple[Ints, Ints, Ints]:
        """The kernel's board, stack and status for a claim."""
        board = np.zeros(kernel.BOARD_SHAPE, np.int64)
        stack = np.zeros(kernel.STACK_SHAPE, np.int64)
        cells = _cells(position, player)
        for card, cell in cells.items():
            row, column = divmod(cell, self.settings.cols)
            for kind, line in ((kernel.ROW, row), (kernel.COLUMN, 5 + column)):
                board[kind, card] = line
                board[kernel.LINE_CARDS, line] |= 1 << card
        stack[0, kernel.CARDS] = sum(1 << card for card in cells)
        stack[0, kernel.TURN] = position.player != player
        status = np.zeros(kernel.STATUS_SIZE, np.int64)
        status[kernel.BAR] = 2 * (rank - 2)
        status[kernel.BLOCKING] = self.settings.blocking
        status[kernel.STUCK_ENDS] = self.settings.stuck == "end"
        return board, stack, status

    def _points(self, rank: int) -> float:
        return math.copysign(self.settings.points(abs(rank)), rank)


def _cells(position: Uptake, claimant: int) -> dict[int, int]:
    """The game's cell for each of the kernel's cards."""
    return {
        2 * (card.rank - 2) + (card.suit != SUITS[claimant]): cell
        for cell, card in enumerate(position.grid)
        if card is not None
    }
