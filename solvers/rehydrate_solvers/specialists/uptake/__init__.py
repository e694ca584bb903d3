"""Uptake: the value of a position, from a ladder of claims that the kernel proves or refutes."""

import math

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.uptake import SUITS, Uptake, UptakeSettings
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.compiled import CompiledSearch, aligned_table
from rehydrate_solvers.specialists.uptake import board, kernel
from rehydrate_solvers.specialists.uptake.memory import Memory

LARGEST_TABLE_BITS = 22  # buckets of 64 bytes: 256 MB
TABLE_BITS = (20, 19, 13)  # without blocking, when the endgame has tables of its own: 100 MB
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
        self.gains_from_threads = self.values_are_slow = len(settings.deck) >= 20
        self._memory = _memory_for(settings)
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
                self._ranks[_key(child)] = best
                return action
        raise AssertionError("some move keeps the value")

    def ordered_actions(self, position: Uptake, player: int, rank: int) -> list[int]:
        """The legal actions, in the order that the kernel tries them for this claim."""
        claim, cells = self._new_claim(position, player, rank), _cells(position, player)
        pairs = map(kernel.unpack_move, kernel.ordered_moves(claim))
        return [cells[card] * self.settings.cells + cells[victim] for card, victim in pairs]

    def _winning_rank(
        self, position: Uptake, budget: Budget, low: float = -math.inf, high: float = math.inf
    ) -> int:
        """The rank of the top card at the end, negative if it is player 1's. It lies in bounds."""
        cards = [card for card in position.grid if card is not None]
        if position.is_terminal():
            return max(card.rank for card in cards) * (1 if position.returns()[0] > 0 else -1)
        key = _key(position)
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
        claim = self._new_claim(position, player, rank)

        def searched() -> int:
            return int(claim.status[kernel.POSITIONS])

        arguments = (claim, self._memory)
        holds = self.run(kernel.prove, arguments, searched, board.UNFINISHED, budget)
        return bool(holds), searched()

    def _new_claim(self, position: Uptake, player: int, rank: int) -> kernel.Claim:
        settings, cells = self.settings, _cells(position, player)
        laid = board.laid_out({card: divmod(cell, settings.cols) for card, cell in cells.items()})
        cards, turn = sum(1 << card for card in cells), int(position.player != player)
        rules = settings.blocking, settings.stuck == "end"
        return kernel.new_claim(laid, cards, turn, 2 * (rank - 2), *rules)

    def _points(self, rank: int) -> float:
        return math.copysign(self.settings.points(abs(rank)), rank)


def _memory_for(settings: UptakeSettings) -> Memory:
    most = min(max(len(settings.deck) - 1, 10), LARGEST_TABLE_BITS)
    sizes = (most, 0, 0) if settings.blocking else TABLE_BITS
    return Memory(*(aligned_table(min(bits, most)) for bits in sizes))


def _key(position: Uptake) -> str:
    return f"{position.player} {position.layout()}"


def _cells(position: Uptake, claimant: int) -> dict[int, int]:
    """The game's cell for each of the kernel's cards."""
    return {
        2 * (card.rank - 2) + (card.suit != SUITS[claimant]): cell
        for cell, card in enumerate(position.grid)
        if card is not None
    }
