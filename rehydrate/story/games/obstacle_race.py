"""Obstacle Race for three or more, whose moves show a rank alone."""

from collections import Counter

from rehydrate.story.forced import Forcing
from rehydrate_games.obstacle_race import DECK, RANKS, ObstacleRace
from rehydrate_games.parts.cards.card import Cards, rank_plural, replaced


class Ranks(Forcing, ObstacleRace):
    def holding(self, cards: Cards) -> Forcing:
        copy = self.copied()
        copy.hands = replaced(self.hands, self.player, cards)
        return copy

    def play(self, action: int) -> None:
        if not self.touches(action):
            card = next(card for card in DECK if card.rank == RANKS[action])
            self.hands = replaced(self.hands, self.player, (card, *self.hands[self.player][1:]))
        super().play(action)

    def fault(self) -> str | None:
        seen = Counter(card.rank for card in self.hands[self.seat] + self.leftovers)
        seen.update(RANKS[action] for action in self.played)
        surplus = seen - Counter(card.rank for card in DECK)
        return next(
            (f"All four {rank_plural(rank)} have been seen already." for rank in surplus), None
        )


FORCING = Ranks
