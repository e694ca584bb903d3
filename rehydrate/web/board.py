"""A view drawn as HTML. Nothing here knows a game."""

import dataclasses
import math
import re
from collections.abc import Collection, Mapping

import pyspiel

from rehydrate.session.messages import with_names
from rehydrate.web.card_svg import SHAPES, face, spoken
from rehydrate.web.click_targets import cell_key, zone_key
from rehydrate.web.markup import Html, joined, tag, with_cards
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_games.parts.view import Blank, Fact, View, Zone
from rehydrate_solvers.support import spiel

MOST_BACKS = 13  # more face-down cards than this are drawn as a pile, with their number
LONG_FAN = 6  # more cards than this overlap, unless they are the viewer's
BOARD_ROWS = 3  # a shared grid this tall has the middle of the table to itself
LONGEST_BESIDE = 36  # characters of a fact that stands beside a player
SMALL = 0.62  # the size of the others' cards, as in board.css
_OF_A_PLAYER = re.compile(r"(.+) of player (\d+)|Player (\d+)(?:(?:'s|:)? (.+))?")
_A_PLAYERS_SHARE = re.compile(r"[Pp]layer (\d+)(?::| has) (.+)")


def drawn(state: pyspiel.State, viewer: int | None, names: list[str]) -> Html:
    """Any state. A game with no view is written out, as far as the viewer knows it."""
    if isinstance(state, CardState):
        return Board(state.view(viewer), names).html()
    is_open = viewer is None or spiel.hides_nothing(state.get_game())
    text = str(state) if is_open else state.information_state_string(viewer)
    return tag("div", "rh-table-top", tag("pre", "rh-plain", text))


@dataclasses.dataclass
class Board:
    view: View
    names: list[str]
    marked: Collection[str] = ()  # the places that the last move changed
    said: Mapping[int, str] = dataclasses.field(default_factory=dict)  # each player's last move
    near: int | None = None  # who sits at the bottom, if not the viewer

    def __post_init__(self) -> None:
        self._pointed_at = {(s.zone, s.owner) for move in self.view.moves for s in move.targets}
        self.view = self.view.dressed()
        self._near = self.near if self.view.viewer is None else self.view.viewer

    def html(self) -> Html:
        seats, near = len(self.names), self._near or 0
        far = [(near + step) % seats for step in range(1, seats)]
        shared = self._zones(None)
        board = next((shared.pop(i) for i in shared if _is_board(self.view.zones[i])), None)
        middle = tag("div", "rh-zones", *shared.values()), self._facts(None)
        columns = max((zone.columns for zone in self.view.zones), default=0)
        cloth = tag(
            "div",
            "rh-cloth" + " rh-with-board" * bool(board),
            tag("div", "rh-far", *map(self._seat, far)),
            board and tag("div", "rh-board", board),
            tag("div", "rh-middle", *middle) if shared or middle[1] else None,
            tag("div", "rh-near", self._seat(near)),
            style=f"--rows:{self._height(near, far):.2f};--columns:{max(columns, 5)};"
            f"--across:{min(len(far), 4)}",
        )
        return tag("div", "rh-table-top", SHAPES, cloth)

    def _height(self, near: int, far: list[int]) -> float:
        """About how many cards high the table is, from which the style sheet sizes them."""

        def rows(owner: int | None) -> int:
            zones = [z for z in self.view.zones if z.owner == owner and not z.is_left_out]
            tallest = max((len(zone.rows) if zone.columns else 1 for zone in zones), default=0)
            return tallest + (len(zones) > 6)

        return max(rows(None) + rows(near) + SMALL * rows(far[0]) * math.ceil(len(far) / 4), 2)

    def _seat(self, seat: int) -> Html:
        view, name = self.view, self.names[seat]
        score = view.scores[seat] if view.scores else None
        plate = tag(
            "div",
            "rh-plate" + " rh-to-move" * (view.to_move == seat),
            self._token(seat),
            tag("span", "rh-name", name),
            None if score is None else tag("span", "rh-score", str(score), title="Score"),
        )
        said = tag("span", "rh-said", with_cards(self.said[seat])) if seat in self.said else None
        return tag(
            "section",
            "rh-seat",
            tag("div", "rh-who", plate, self._facts(seat), said),
            tag("div", "rh-zones", *self._zones(seat).values()),
            aria_label=name if score is None else f"{name}, score {score}",
            data_seat=seat,
        )

    def _token(self, seat: int) -> Html:
        name = self.names[seat]
        short = str(seat) if name.endswith(f" {seat}") else name[:1].upper()
        return tag("span", f"rh-token rh-colour{seat % 8}", short, aria_hidden="true")

    def _facts(self, seat: int | None) -> Html | None:
        facts = [
            tag(
                "div",
                "",
                tag("span", "rh-fact-name", with_names(name, self.names)) if name else None,
                tag("b", "", with_cards(with_names(text, self.names))),
            )
            for fact in self.view.facts
            for owner, name, text in _by_player(fact)
            if text and owner == seat
        ]
        return tag("div", "rh-facts", *facts) if facts else None

    def _zones(self, owner: int | None) -> dict[int, Html]:
        return {
            index: self._zone(index, zone)
            for index, zone in enumerate(self.view.zones)
            if zone.owner == owner
            and (not zone.is_left_out or (zone.name, owner) in self._pointed_at)
        }

    def _zone(self, index: int, zone: Zone) -> Html:
        count, backs = len(zone.cards), set(zone.cards) == {Blank.FACE_DOWN}
        title, cells = with_names(zone.name, self.names), list(range(count))
        if zone.columns:
            kind, style = "grid", f"--n:{zone.columns}"
        elif zone.stacked or (backs and count > MOST_BACKS):
            kind, style, cells = "pile" + " rh-thick" * (count > 1), None, cells[-1:]
        else:
            kind, style = (
                "fan" + " rh-backs" * backs + " rh-long" * (count > LONG_FAN),
                f"--n:{max(count, 2)}",
            )
        cards = [self._place(index, zone, cell) for cell in cells]
        is_counted = count and not zone.columns and (len(cells) < count or (backs and count > 1))
        owner = "" if zone.owner is None else f"{self.names[zone.owner]}: "
        return tag(
            "div",
            "rh-zone",
            tag("div", f"rh-{kind}", *cards or [tag("div", "rh-card rh-gap")], style=style),
            None
            if _is_board(zone)
            else tag("div", "rh-title", title, tag("b", "", str(count)) if is_counted else None),
            role="group",
            aria_label=owner + title + f", {count} card{'s' * (count != 1)}" * (not zone.columns),
            data_key=zone_key(index),
        )

    def _place(self, index: int, zone: Zone, cell: int) -> Html:
        card, key = zone.cards[cell], cell_key(index, cell)
        caption = zone.captions[cell] if cell < len(zone.captions) else ""
        caption = "" if caption == str(Blank.FACE_DOWN) else caption
        if isinstance(card, Card):
            picture, label = tag("div", "rh-card", face(card)), spoken(card)
        else:
            kind, label = ("gap", "empty") if card is Blank.GAP else ("back", "face down")
            written = tag("span", "", caption) if caption else None
            picture = tag("div", f"rh-card rh-{kind}", written)
        standing = [player for at, player in zone.tokens if at == cell]
        if zone.columns:
            row, column = divmod(cell, zone.columns)
            label += f", {caption or f'row {row + 1} column {column + 1}'}"
        label += "".join(f", token of {self.names[player]}" for player in standing)
        is_marked = key in self.marked
        return tag(
            "div",
            "rh-place" + " rh-marked" * is_marked,
            joined(
                picture, tag("div", "rh-tokens", *map(self._token, standing)) if standing else None
            ),
            role="img",
            aria_label=label + ", just changed" * is_marked,
            data_key=key,
            data_card=card.name if isinstance(card, Card) else None,
        )


def _is_board(zone: Zone) -> bool:
    return zone.owner is None and zone.columns > 0 and len(zone.rows) >= BOARD_ROWS


def _by_player(fact: Fact) -> list[tuple[int | None, str, str]]:
    """What a fact says of each player, to stand beside them. None stands for the whole table.

    >>> _by_player(Fact("Lives", 0, "player 0: 4, player 1: 3"))
    [(0, 'Lives', '4'), (1, 'Lives', '3')]
    """
    if len(fact.text) <= LONGEST_BESIDE and (match := _OF_A_PLAYER.fullmatch(fact.name)):
        return [(int(match[2] or match[3]), match[1] or match[4] or "", fact.text)]
    parts = [_A_PLAYERS_SHARE.fullmatch(part) for part in fact.text.split(", ")]
    if all(parts):
        return [(int(part[1]), fact.name, part[2]) for part in parts if part]
    return [(None, fact.name, fact.text)]
