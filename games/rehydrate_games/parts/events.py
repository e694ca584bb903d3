"""What happens in one step of a game, for screens. Solvers never make these."""

from typing import Any, Literal, NamedTuple

from rehydrate_games.parts.cards.card import Cards
from rehydrate_games.parts.seats import EVERYONE


class Event(NamedTuple):
    """`words` made by `says` have the fields: who did what to whom, with which cards, and why."""

    kind: Literal["move", "chance", "news", "dealt", "drawn", "shown", "round"]
    words: str = ""
    who: int | None = None  # for a move
    cards: Cards = ()  # those dealt, drawn or shown
    seen_by: int = EVERYONE
    otherwise: str = ""  # what the others are told
    table: Any = None  # for a round: as it ended
