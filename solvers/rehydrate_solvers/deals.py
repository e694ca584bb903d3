"""For an open-card game: solve every deal where that is small, or else draw one."""

import math
import random

import pyspiel

from rehydrate_games.parts.cards import ALL_CARDS, Cards, join_cards
from rehydrate_games.parts.game import CardGame
from rehydrate_solvers.states import draw

MOST_DEALS = 720
MOST_WORK = 2**25  # deals x 2^cards, since each card roughly doubles the cost of a deal


def with_deal_drawn(game: pyspiel.Game, seed: int) -> pyspiel.Game:
    """The game with its first deal completed from the seed, or the game itself if it can stay."""
    if not isinstance(game, CardGame) or game.about.hidden_cards or not game.opening.dealing:
        return game
    deal = game.opening.deal
    deals = math.perm(len(deal.stock), sum(pile.missing for pile in deal.piles))
    if deals <= MOST_DEALS and deals * 2 ** len(game.settings.deck) <= MOST_WORK:
        return game
    return game.with_parameters(deal=join_cards(completed_deal(game, seed)))


def completed_deal(game: CardGame, seed: int) -> Cards:
    """The whole first deal, in the order that chance would deal it."""
    deal, rng = game.opening.deal, random.Random(seed)
    while deal.open_pile is not None:
        deal = deal.with_card(ALL_CARDS[draw(deal.odds(), rng)])
    return tuple(card for pile in deal.piles for card in pile.cards)
