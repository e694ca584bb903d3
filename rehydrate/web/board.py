"""A view drawn as HTML. Nothing here knows a game."""

import dataclasses
import math
from collections.abc import Collection, Mapping

import pyspiel
from markupsafe import Markup

from rehydrate.poker import view_of
from rehydrate.session.messages import facts_in_words, worded
from rehydrate.session.narrator import Narrator, screen_view
from rehydrate.web.card_svg import SHAPES, face, spoken
from rehydrate.web.click_targets import cell_key, zone_key
from rehydrate.web.markup import render
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import Blank, View, Zone
from rehydrate_solvers.support import spiel

CENTRE_ROWS = 3  # a shared grid this tall has the centre of the board to itself
SMALL = 0.62  # the size of the others' cards, as in board.css


def drawn(
    state: pyspiel.State, viewer: int | None, names: list[str], narrator: Narrator | None = None
) -> Markup:
    """Any state. A game with no view is written out, as far as the viewer knows it."""
    if isinstance(state, CardState):
        view = screen_view(state.position, viewer)
        return Board(narrator.dressed(view) if narrator else view, names).html()
    if (cards := view_of(state, viewer)) is not None:
        return Board(cards, names).html()
    is_open = viewer is None or spiel.hides_nothing(state.get_game())
    text = str(state) if is_open else state.information_state_string(viewer)
    return Markup('<div class="rh-board"><pre class="rh-plain">{}</pre></div>').format(text)


@dataclasses.dataclass
class Board:
    """What templates/board.html draws."""

    view: View
    names: list[str]
    marked: Collection[str] = ()  # the places that the last move changed
    said: Mapping[int, str] = dataclasses.field(default_factory=dict)  # each player's last move
    near: int | None = None  # who sits at the bottom, if not the viewer
    names_seats: bool = True  # false if the game's own text may speak of "player 1"

    def __post_init__(self) -> None:
        self._pointed_at = {(s.zone, s.owner) for move in self.view.moves for s in move.targets}
        self.view = self.view.dressed()

    def html(self) -> Markup:
        near = (self.near if self.view.viewer is None else self.view.viewer) or 0
        far = [(near + step) % len(self.names) for step in range(1, len(self.names))]
        centre = next((i for i in self.zones(None) if _is_tall_grid(self.view.zones[i])), None)
        seating = {"near": near, "far": far, "centre": centre, "rows": self._height(near, far)}
        return render("web/templates/board.html", board=self, **seating, **_FOR_THE_TEMPLATE)

    def zones(self, owner: int | None) -> list[int]:
        """The indices of those that are drawn."""
        return [
            index
            for index, zone in enumerate(self.view.zones)
            if zone.owner == owner
            and (not zone.is_left_out or (zone.name, owner) in self._pointed_at)
        ]

    def facts(self, seat: int | None) -> list[tuple[str, str]]:
        facts = facts_in_words(self.view, self.names)
        return [(title, text) for owner, title, text in facts if owner == seat]

    def spoken(self, zone: Zone, cell: int, caption: str) -> str:
        """A place as a screen reader says it."""
        card = zone.cards[cell]
        blank = "empty" if card is Blank.GAP else "face down"
        parts = [spoken(card) if isinstance(card, Card) else blank]
        if zone.columns:
            row, column = divmod(cell, zone.columns)
            parts.append(caption or f"row {row + 1} column {column + 1}")
        parts += [f"token of {self.names[player]}" for at, player in zone.tokens if at == cell]
        return ", ".join(parts)

    def _height(self, near: int, far: list[int]) -> float:
        """About how many cards high the board is, from which the style sheet sizes them."""

        def rows(owner: int | None) -> int:
            zones = [z for z in self.view.zones if z.owner == owner and not z.is_left_out]
            tallest = max((len(zone.rows) if zone.columns else 1 for zone in zones), default=0)
            return tallest + (len(zones) > 6)

        return max(rows(None) + rows(near) + SMALL * rows(far[0]) * math.ceil(len(far) / 4), 2)


def _is_tall_grid(zone: Zone) -> bool:
    return zone.owner is None and zone.columns > 0 and len(zone.rows) >= CENTRE_ROWS


_FOR_THE_TEMPLATE = {"Blank": Blank, "SHAPES": SHAPES, "is_tall_grid": _is_tall_grid} | {
    helper.__name__: helper for helper in (cell_key, face, worded, zone_key)
}
