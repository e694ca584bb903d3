"""Gin Rummy: another's moves are listed card by card, as melding the whole pack takes seconds."""

from collections.abc import Iterator

from rehydrate.story.forced import ForcingHands
from rehydrate.story.questions import Option
from rehydrate_games.gin_rummy import GinRummy


class Knocks(ForcingHands, GinRummy):
    def offers(self) -> Iterator[list[Option]]:
        yield self._options()
        if self.has_drawn and not self.has_knocked:
            yield from (self.holding((card,))._options() for card in self.settings.kinds)


FORCING = Knocks
