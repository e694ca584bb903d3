"""Uptake, by Stephen Sniderman: take a higher enemy card in your row or column."""

import dataclasses
import functools

from rehydrate_games.parts import (
    About,
    Blank,
    Card,
    Cards,
    Fact,
    Limits,
    Match,
    Packet,
    Settings,
    Suit,
    Zone,
    deck_of,
    one_of,
    register,
    says,
    whole_number,
)

SUITS = (Suit.HEARTS, Suit.CLUBS)  # by player


@dataclasses.dataclass(frozen=True)
class UptakeSettings(Settings):
    rows: int = whole_number(5, 2, 5)
    cols: int = whole_number(5, 2, 5)
    target: int = whole_number(0, 0)
    blocking: bool = False
    stuck: str = one_of("pass", "end")
    court_ten: bool = False

    @functools.cached_property
    def cells(self) -> int:
        return self.rows * self.cols

    @functools.cached_property
    def deck(self) -> Cards:
        return deck_of(SUITS, range(2, self.cells // 2 + 2))

    @property
    def limits(self) -> Limits:
        # A deal scores at least 2, so each player can win only so many and stay short.
        rounds = 2 * ((self.target - 1) // 2) + 1 if self.target else 1
        top_score = 1 if self.target else self.points(self.deck[-1].rank)
        return Limits(self.cells**2, rounds * (len(self.deck) - 2), top_score, rounds)

    def points(self, rank: int) -> int:
        return min(rank, 10) if self.court_ten else rank


@functools.cache
def rays(rows: int, cols: int) -> list[list[range]]:
    """For each cell, the cells to its left, right, top and bottom, nearest first."""
    return [
        [
            range(cell - 1, cell - cell % cols - 1, -1),
            range(cell + 1, cell - cell % cols + cols),
            range(cell - cols, -1, -cols),
            range(cell + cols, rows * cols, cols),
        ]
        for cell in range(rows * cols)
    ]


@register
class Uptake(Match[UptakeSettings]):
    """An action is `source * cells + target`, with cells numbered in reading order."""

    about = About(
        name="uptake",
        title="Uptake",
        designer="Stephen Sniderman",
        summary="Take higher cards along the lines of a grid, and own the top card left.",
        settings=UptakeSettings,
        small="rows=2,cols=3",
        hidden_cards=False,
    )

    grid: tuple[Card | None, ...] = ()
    captures: tuple[int, ...] = ()

    def packets(self) -> list[Packet]:
        return [Packet(len(self.settings.deck), ordered=True)]

    def set_up(self, piles: list[Cards]) -> None:
        (cards,) = piles
        half, hole = len(cards) // 2, (None,) * (self.settings.cells % 2)
        self.grid = (*cards[:half], *hole, *cards[half:])
        # If nobody ever moves, a tie goes to the player who did not start.
        self.next_turn(last_mover=1 - self.starter)

    def moves(self) -> tuple[int, ...]:
        return self.captures

    def captures_by(self, player: int) -> tuple[int, ...]:
        settings, grid, suit = self.settings, self.grid, SUITS[player]
        actions = []
        for source, lines in enumerate(rays(settings.rows, settings.cols)):
            card = grid[source]
            if card is None or card.suit != suit:
                continue
            for line in lines:
                for target in line:
                    other = grid[target]
                    if other is None:
                        continue
                    if other.suit != suit and other.rank > card.rank:
                        actions.append(source * settings.cells + target)
                    if settings.blocking:
                        break
        return tuple(sorted(actions))

    def play(self, action: int) -> None:
        source, target = divmod(action, self.settings.cells)
        grid = list(self.grid)
        grid[source], grid[target] = None, grid[source]
        self.grid = tuple(grid)
        self.next_turn(last_mover=self.player)

    def next_turn(self, last_mover: int) -> None:
        self.player = 1 - last_mover
        self.captures = self.captures_by(self.player)
        if not self.captures and self.settings.stuck == "pass":
            self.player = last_mover
            self.captures = self.captures_by(self.player)
        if not self.captures:
            self.score(last_mover)

    def score(self, last_mover: int) -> None:
        cards = [card for card in self.grid if card is not None]
        top = max(cards, key=lambda card: (card.rank, card.suit == SUITS[last_mover]))
        if sum(card.rank == top.rank for card in cards) > 1:
            told = "The top cards tie, so the deal goes to the last to move: {who}."
            if len(cards) == len(self.settings.deck):
                told = "The top cards tie with no move made, so the second player wins: {who}."
            self.remark(told, who=last_mover)
        self.end_round(SUITS.index(top.suit), self.settings.points(top.rank), f"with {top}")

    def label(self, action: int) -> str:
        return " takes ".join([card.name for card in self.touches(action)])

    def touches(self, action: int) -> Cards:
        cards = (self.grid[cell] for cell in divmod(action, self.settings.cells))
        return tuple(card for card in cards if card is not None)

    def zones(self) -> list[Zone]:
        grid = (None,) * self.settings.cells if self.dealing else self.grid
        cards = tuple(Blank.GAP if card is None else card for card in grid)
        return [Zone("Grid", cards, columns=self.settings.cols)]

    def facts(self, viewer: int | None) -> list[Fact]:
        return (
            [Fact("Started by", self.starter, says("{who}", who=self.starter))]
            if self.target
            else []
        )

    def prompt(self) -> str:
        own, enemy = ("heart", "club") if self.player == 0 else ("club", "heart")
        return f"Move a {own} onto a higher {enemy} in its row or column."

    def layout(self) -> str:
        return "".join([".." if card is None else card.name for card in self.grid])
