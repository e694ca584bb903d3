"""Cards, decks and dealing."""

from rehydrate_games.parts.cards.card import Suit, card_named

__all__ = ["Suit", "card_named"]  # pickles of format 1 look for these here
