"""What one player sees. Screens and tensors are drawn from this, so they know no game."""

import dataclasses
import enum
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.seats import EVERYONE, sees


class Blank(enum.Enum):
    """A place that shows no card's face."""

    GAP = ".."
    FACE_DOWN = "??"

    def __str__(self) -> str:
        return self.value


class Zone(NamedTuple):
    """A hand, pile or grid."""

    name: str
    cards: tuple[Card | Blank, ...]
    seen_by: int = EVERYONE
    owner: int | None = None
    columns: int = 0  # above 0 for a grid, whose cells are listed in reading order
    captions: tuple[str, ...] = ()  # for a grid: what screens write in each cell that shows no face
    stacked: bool = False  # for a pile of which screens draw only the last card, and the count
    tokens: tuple[tuple[int, int], ...] = ()  # for a grid: each token's cell, and its player
    optional: bool = False  # screens leave it out while it is empty, unless a move points at it

    @property
    def is_left_out(self) -> bool:
        return self.optional and not self.cards

    def shown_to(self, viewer: int | None) -> "Zone":
        if sees(viewer, self.seen_by):
            return self
        backs = tuple(card if card is Blank.GAP else Blank.FACE_DOWN for card in self.cards)
        return self._replace(cards=backs)

    @property
    def rows(self) -> list[tuple[Card | Blank, ...]]:
        width = self.columns or len(self.cards) or 1
        return [self.cards[start : start + width] for start in range(0, len(self.cards), width)]


class Fact(NamedTuple):
    """Something on show that is not a card. Tensors take `number`; screens skip an empty `text`."""

    name: str
    number: int
    text: str

    def of(self, player: int, title: str) -> "PlayersFact":
        """Screens put its text beside that player, under this title."""
        return self.of_each(title, {player: self.text})

    def of_each(self, title: str, texts: Mapping[int, object]) -> "PlayersFact":
        fact = PlayersFact(*self)
        fact.title, fact.texts = title, texts
        return fact


class PlayersFact(Fact):
    title: str
    texts: Mapping[int, object]  # by player


class Spot(NamedTuple):
    """Where a move points: a whole zone, one cell of it, or one of its cards."""

    zone: str
    owner: int | None = None
    cell: int | None = None
    card: Card | None = None


class Move(NamedTuple):
    action: int
    label: str
    cards: Cards  # the cards that it touches, in the order that a hand would touch them
    targets: tuple[Spot, ...] = ()  # what the hand touches after those cards


class Sequel(NamedTuple):
    """A move, and those of the same player that follow it at once."""

    move: Move  # with the words and the cards of them all
    then: tuple[int, ...]


@dataclasses.dataclass(frozen=True)
class View:
    viewer: int | None
    zones: tuple[Zone, ...]
    facts: tuple[Fact, ...]
    scores: tuple[int, ...]  # empty unless the game keeps a running score
    to_move: int | None  # None during a deal and after the end; the viewer if all move at once
    prompt: str
    moves: tuple[Move, ...]  # empty unless the viewer is to move
    returns: tuple[float, ...]  # empty until the end
    # The real cards that each Kind stands for.
    faces: Mapping[Card, Cards] = dataclasses.field(default_factory=dict, repr=False)

    def dressed(self) -> "View":
        """With a real card for each Kind in the zones, chosen from what the viewer sees alone."""
        spare = {kind: list(cards) for kind, cards in self.faces.items()}

        def face(card: Card | Blank, zone: Zone) -> Card | Blank:
            if isinstance(card, Blank) or card not in spare:
                return card
            # Taking from opposite ends keeps the viewer's own cards steady as others move.
            return (spare[card] or list(self.faces[card])).pop(-(zone.owner != self.viewer))

        zones = [z._replace(cards=tuple(face(card, z) for card in z.cards)) for z in self.zones]
        return dataclasses.replace(self, zones=tuple(zones), faces={})

    def __str__(self) -> str:
        lines = []
        for zone in (zone for zone in self.zones if not zone.is_left_out):
            owner = "" if zone.owner is None else f" {zone.owner}"
            cards = " / ".join(" ".join(map(str, row)) for row in zone.rows)
            lines.append(f"{zone.name}{owner}: {cards}".rstrip())
            lines += [f"Token {player}: on {zone.cards[cell]}" for cell, player in zone.tokens]
        lines += [f"{fact.name}: {fact.text}" for fact in self.facts if fact.text]
        if self.scores:
            lines.append(f"Scores: {' '.join(map(str, self.scores))}")
        if self.to_move is not None:
            lines.append(f"Player {self.to_move} to move")
        return "\n".join([*lines, self.prompt])


def top_cards(view: View) -> list[tuple[str, Card]]:
    """The last card of each zone on the table, which a move most often answers."""
    last = [(zone.name, zone.cards[-1]) for zone in view.zones if zone.cards and zone.owner is None]
    return [(name, card) for name, card in last if isinstance(card, Card)]


def tally_facts(name: str, numbers: Sequence[int], texts: Sequence[object] = ()) -> list[Fact]:
    """A number for each player in the tensor, and one line for all of them on a screen."""
    each = dict(enumerate(texts or numbers))
    line = Fact(name, 0, ", ".join(f"player {player}: {text}" for player, text in each.items()))
    return [line.of_each(name, each), *(Fact(f"{name} {p}", n, "") for p, n in enumerate(numbers))]
