"""Aces and Faces, by Eugene Fitzgerald: line up four alike, with cards that your opponent picks."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence

from rehydrate_games.parts import (
    About,
    Blank,
    Cards,
    Limits,
    Packet,
    Rules,
    Settings,
    Zone,
    card_named,
    one_of,
    register,
    says,
    sole_winner,
    without,
)

# A card is its place in this list, so that each bit of its number is one trait.
CARDS: Cards = tuple(card_named(rank + suit) for suit in "CSHD" for rank in "AJQK")
TRAITS = (("female", "male"), ("followers", "rulers"), ("round", "pointed"), ("black", "red"))

SIDE = 4  # of the square that the cards must fit in
SPAN = 2 * SIDE - 1  # of all that such a square can cover, around the first card
MIDDLE = SPAN * SPAN // 2
FIRST_CELL_ACTION = len(CARDS)
CALL, PASS = (FIRST_CELL_ACTION + SPAN * SPAN + n for n in range(2))  # with `call_lines`


@dataclasses.dataclass(frozen=True)
class AcesAndFacesSettings(Settings):
    takes_deal = False
    grid: str = one_of("floating", "touching", "fixed")
    opening: str = ""
    call_lines: bool = False

    @functools.cached_property
    def deck(self) -> Cards:
        return tuple(sorted(CARDS))

    @property
    def limits(self) -> Limits:
        more = 2 * self.call_lines
        return Limits(CALL + more, 2 * len(CARDS) + more)

    @functools.cached_property
    def span(self) -> int:
        return SIDE if self.grid == "fixed" else SPAN

    @functools.cached_property
    def cells(self) -> tuple[int, ...]:
        return tuple(SPAN * row + column for row in range(self.span) for column in range(self.span))


@functools.cache
def cell_name(cell: int) -> str:
    row, column = divmod(cell, SPAN)
    return f"{'abcdefg'[column]}{row + 1}"


@functools.cache
def cells_within(distance: int, cell: int) -> frozenset[int]:
    """The other cells that are at most so many rows and columns away."""
    row, column = divmod(cell, SPAN)
    return frozenset(
        other
        for other in range(SPAN * SPAN)
        if 0 < max(abs(other // SPAN - row), abs(other % SPAN - column)) <= distance
    )


@functools.cache
def lines_through(cell: int) -> list[frozenset[int]]:
    row, column = divmod(cell, SPAN)
    lines = [
        [(row + down * step, column + across * step) for step in range(start, start + SIDE)]
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        for start in range(1 - SIDE, 1)
    ]
    on_grid = [line for line in lines if all(0 <= r < SPAN and 0 <= c < SPAN for r, c in line)]
    return [frozenset(SPAN * r + c for r, c in line) for line in on_grid]


def shared_traits(cards: Iterable[int]) -> list[str]:
    first, *others = cards
    return [
        sides[first >> bit & 1]
        for bit, sides in enumerate(TRAITS)
        if not any((first ^ card) >> bit & 1 for card in others)
    ]


@register
class AcesAndFaces(Rules[AcesAndFacesSettings]):
    """An action is a card to hand over, or `16 + 7 * row + column` to place one."""

    about = About(
        name="aces_and_faces",
        title="Aces and Faces",
        designer="Eugene Fitzgerald",
        summary="Place the card that you are handed, and complete a line of four alike.",
        settings=AcesAndFacesSettings,
        small="opening=AD-d4-JH-b4-JC-e7-KD-b5-QS-b7-QD-d6-JD-e6-AS-e5-KH-d5-KC-c5-QC-e4",
        hidden_cards=False,
    )

    left: tuple[int, ...] = tuple(range(len(CARDS)))
    handed: int | None = None
    placed: tuple[tuple[int, int], ...] = ()  # cells with their cards, in the order of play
    in_reach: frozenset[int] = frozenset()  # empty cells that keep all cards inside one square
    has_passed = False  # on calling the last card

    def packets(self) -> list[Packet]:
        return []

    def set_up(self, piles: list[Cards]) -> None:
        self.in_reach = frozenset(self.settings.cells)

    def moves(self) -> Sequence[int]:
        calls = [CALL] * (self.settings.call_lines and len(self.placed) >= SIDE)
        if self.handed is None:
            return [*self.left, *calls] if self.left else [CALL, PASS]
        return [FIRST_CELL_ACTION + cell for cell in sorted(self.open_cells())] + calls

    def open_cells(self) -> frozenset[int]:
        if not self.placed and self.settings.grid != "fixed":
            return frozenset([MIDDLE])
        if self.settings.grid == "touching":
            touching = [cells_within(1, cell) for cell, _ in self.placed]
            return self.in_reach & frozenset().union(*touching)
        return self.in_reach

    def play(self, action: int) -> None:
        if action == CALL:
            self.call(self.winning_line(self.placed[-1][0]))
        elif action == PASS and self.has_passed:
            self.end_in_a_draw()
        elif action == PASS:
            self.has_passed = True
            self.pass_turn()
        elif self.handed is None:
            self.handed, self.left = action, without(self.left, action)
            self.pass_turn()
        else:
            self.place(action - FIRST_CELL_ACTION)

    def place(self, cell: int) -> None:
        assert self.handed is not None
        self.placed, self.handed = (*self.placed, (cell, self.handed)), None
        self.in_reach &= cells_within(SIDE - 1, cell)
        if self.settings.call_lines:
            return
        if line := self.winning_line(cell):
            self.call(line)
        elif not self.left:
            self.end_in_a_draw()

    def call(self, line: str) -> None:
        winner = self.player if line else 1 - self.player
        why = line or "the last card completed no line, so the call was wrong"
        self.finish(sole_winner(winner), says("{Who} [wins|win]: {why}.", who=winner, why=why))

    def end_in_a_draw(self) -> None:
        self.finish((0.0, 0.0), "All the cards are placed, so it is a draw.")

    def winning_line(self, cell: int) -> str:
        """In words, a line of four alike through this cell. Empty if there is none."""
        grid = dict(self.placed)
        for line in filter(frozenset(grid).issuperset, lines_through(cell)):
            cards = [grid[other] for other in sorted(line)]
            if traits := shared_traits(cards):
                names = " ".join(CARDS[card].name for card in cards)
                return f"{names} are all {' and '.join(traits)}"
        return ""

    def label(self, action: int) -> str:
        if action >= CALL:
            return "call" if action == CALL else "pass"
        if action < FIRST_CELL_ACTION:
            return f"give {CARDS[action]}"
        return f"place {cell_name(action - FIRST_CELL_ACTION)}"

    def wording(self, player: int, action: int) -> str:
        if FIRST_CELL_ACTION <= action < CALL:
            return f"place {self.touches(action)[0]} on {cell_name(action - FIRST_CELL_ACTION)}"
        return "call a line" if action == CALL else self.label(action)

    def touches(self, action: int) -> Cards:
        if action >= CALL:
            return ()
        return (CARDS[action if self.handed is None else self.handed],)

    def zones(self) -> list[Zone]:
        grid, cells = dict(self.placed), self.settings.cells
        open_cells = frozenset() if self.is_terminal() else self.open_cells()
        cards = tuple([CARDS[grid[cell]] if cell in grid else Blank.GAP for cell in cells])
        names = tuple([cell_name(cell) if cell in open_cells else "" for cell in cells])
        return [
            Zone("Grid", cards, columns=self.settings.span, captions=names),
            Zone("Left", tuple(CARDS[card] for card in self.left)),
            Zone("To place", () if self.handed is None else (CARDS[self.handed],)),
        ]

    def prompt(self) -> str:
        call = " If the last card completed a line, call it." * (CALL in self.legal_actions())
        if self.handed is not None:
            return f"Place {CARDS[self.handed]} in one of the named cells.{call}"
        return (
            f"Give your opponent a card to place.{call}" if self.left else f"No card is left.{call}"
        )

    def layout(self) -> str:
        cards = [f"{CARDS[card]}{cell_name(cell)}" for cell, card in sorted(self.placed)]
        if self.settings.call_lines and self.placed:
            cards.append(cell_name(self.placed[-1][0]) + "!" * self.has_passed)
        return " ".join([*cards, ".." if self.handed is None else CARDS[self.handed].name])
