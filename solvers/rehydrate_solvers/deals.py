"""Deals from a seed: one for a solver to take as known, or a secret one for play."""

import math
import random

import pyspiel

from rehydrate_games.parts.cards.card import Cards, join_cards, without_all
from rehydrate_games.parts.cards.deal import Pile
from rehydrate_games.parts.chance import drawn, shuffled
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.settings import Settings
from rehydrate_games.parts.spiel.game import CardGame, CardState

MOST_DEALS = 720
MOST_WORK = 2**25  # deals x 2^cards, since each card roughly doubles the cost of a deal


def with_deal_drawn(game: pyspiel.Game, seed: int) -> pyspiel.Game:
    """An open-card game with its first deal completed, unless it is cheap to solve every deal."""
    if not isinstance(game, CardGame) or game.hidden_cards or not game.opening.dealing:
        return game
    if game.settings.hides_stock:
        return game
    deal = game.opening.deal
    deals = math.perm(len(deal.stock), sum(pile.missing for pile in deal.piles))
    if deals <= MOST_DEALS and deals * 2 ** len(game.settings.deck) <= MOST_WORK:
        return game
    return with_deal_completed(game, seed)


def with_deal_completed(game: CardGame, seed: int) -> CardGame:
    return game.with_parameters(deal=join_cards(_completed_deal(game, seed)))


def _completed_deal(game: CardGame, seed: int) -> Cards:
    """The whole first deal, in the order that chance would deal it."""
    deal, rng = game.opening.deal, random.Random(seed)
    while deal.open_pile is not None:
        deal = deal.with_card(drawn(deal.odds(), rng.random))
    return tuple(card for pile in deal.piles for card in pile.cards)


class Dealer:
    """Takes chance's actions. The same seed shuffles the same decks, whatever the players do."""

    def __init__(self, seed: int | str, secret: Settings | None = None) -> None:
        self.seed, self._secret = seed, secret
        self._orders: dict[int, Cards] = {}

    def action(self, state: pyspiel.State, steps: int | None = None) -> int:
        """`steps` is how often chance has acted so far, which is slow to count in a long game."""
        if isinstance(state, CardState):
            position = state.position
            action = position.chance_action(self.order(position.settings, position.shuffles - 1))
            if action is None:
                action = self._listed(position.deal.open_pile, position.shuffles - 1)
            # A game that was taken up midway may have used that card.
            if action is not None and action in position.legal_actions():
                return int(action)
        if steps is None:
            steps = sum(step.player == CHANCE for step in state.full_history())
        rng = random.Random(f"{self.seed} {steps}" + " event" * isinstance(state, CardState))
        return int(drawn(state.chance_outcomes(), rng.random))

    def _listed(self, pile: Pile | None, shuffle: int) -> int | None:
        """The card that a secret deal names for a draw which does not come from the stock."""
        if self._secret is None or pile is None or pile.packet.at is None:
            return None
        return next(map(int, self._secret.fixed_for(shuffle)[pile.packet.at :]), None)

    def order(self, settings: Settings, shuffle: int) -> Cards:
        """The deck as that shuffle left it."""
        if shuffle not in self._orders:
            on_top = (self._secret or settings).fixed_for(shuffle)
            deck = tuple(shuffled(settings.deck, random.Random(f"{self.seed} {shuffle}").random))
            self._orders[shuffle] = on_top + without_all(deck, on_top)
        return self._orders[shuffle]


def without_secret_deal(game: pyspiel.Game) -> tuple[pyspiel.Game, Settings | None]:
    """A deal in a game's name is known to its bots, so a hidden one must go to a Dealer."""
    if isinstance(game, CardGame) and game.has_secret_deal:
        return game.with_parameters(**game.settings.without_deal()), game.settings
    return game, None


def dealt_by_chance(state: CardState) -> CardState:
    """The same position in the game with no `deal`, which must name whole shuffles."""
    game, secret = without_secret_deal(state.get_game())
    assert secret is not None
    dealer, twin, actions = Dealer(0, secret), game.new_initial_state(), state.history()
    while True:
        if twin.is_chance_node() and secret.fixed_for(twin.position.shuffles - 1):
            twin.apply_action(dealer.action(twin))
        elif actions:
            twin.apply_action(actions.pop(0))
        else:
            assert isinstance(twin, CardState)
            return twin
