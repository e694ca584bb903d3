"""Ohio for two: close in on a margin with the kernel's bounds. Plaat et al. (1996), MTD(f)."""

import numpy as np

from rehydrate_games.ohio import ACTION_OF, CARDS, OHIO, Ohio, OhioSettings
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.compiled import CompiledSearch
from rehydrate_solvers.search.margin import MarginSearch
from rehydrate_solvers.specialists.ohio import kernel


def search(game: CardGame) -> "OhioSearch | None":
    assert isinstance(game.settings, OhioSettings)
    return OhioSearch(game.settings) if game.settings.players == 2 else None


class OhioSearch(MarginSearch, CompiledSearch):
    name = "Ohio null-window search"

    def __init__(self, settings: OhioSettings) -> None:
        super().__init__()
        self.settings = settings
        self.only_the_win_counts = settings.returns == "win"
        suit = settings.hands[0]
        hands = np.arange(1 << len(suit), dtype=np.int64)
        holds = hands[:, None] >> np.arange(len(suit)) & 1
        self._costs = holds @ [settings.cost_of_holding((card,)) for card in suit]
        self._table = np.zeros((len(hands), len(hands), 2), np.int16)

    def margin(self, position: Ohio, budget: Budget) -> int:
        so_far = position.scores[0] - position.scores[1]
        if position.is_terminal():
            return so_far
        low, high, guess = -kernel.BEYOND, kernel.BEYOND, 0
        while low < high:
            need = max(guess, low + 1)
            guess = self._bound(position, need, budget)
            low, high = (guess, high) if guess >= need else (low, guess)
        return so_far + (-low if position.player else low)

    def _bound(self, position: Ohio, need: int, budget: Budget) -> int:
        stack = np.zeros(kernel.STACK_SHAPE, np.int64)
        hands = [sum(1 << ACTION_OF[card] for card in hand) for hand in position.hands]
        stack[0, kernel.MOVER] = hands[position.player]
        stack[0, kernel.OTHER] = hands[1 - position.player]
        stack[0, kernel.ALLOWED] = _below(position.ceiling) if position.table else kernel.LEAD
        stack[0, kernel.POT], stack[0, kernel.NEED] = position.pot, need
        status = np.zeros(kernel.STATUS_SIZE, np.int64)
        status[kernel.OHIO_WORTH] = self.settings.worth(CARDS[0][OHIO])
        status[kernel.AFTER_LED_OHIO] = _below(self.settings.ceiling_after_led_ohio)

        def searched() -> int:
            return int(status[kernel.POSITIONS])

        arguments = (stack, self._table, self._costs, status)
        return self.run(kernel.bound, arguments, searched, kernel.UNFINISHED, budget)


def _below(ceiling: int) -> int:
    """The Ohio and the numbers below a ceiling."""
    return (1 << ceiling) - 1
