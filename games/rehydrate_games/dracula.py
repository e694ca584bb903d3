"""Dracula, by David Parlett: fill a grid of nine. One player scores a row, the other a column."""

import dataclasses
import math
from collections.abc import Sequence

from rehydrate_games.parts import (
    ALL_CARDS,
    JACK,
    JOKER,
    KING,
    QUEEN,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    HandRules,
    Limits,
    Packet,
    RankSetSettings,
    RehydrateError,
    Rounds,
    Settings,
    Spot,
    Zone,
    join_cards,
    one_of,
    register,
    replaced,
    says,
    whole_number,
)

CELLS, BEST_LINE = 9, 145
ROWS, COLUMNS = 0, 1  # the players who score them
LINES = (((0, 1, 2), (3, 4, 5), (6, 7, 8)), ((0, 3, 6), (1, 4, 7), (2, 5, 8)))
NEIGHBOURS = tuple(
    [other for other in range(CELLS) if math.dist(divmod(cell, 3), divmod(other, 3)) == 1]
    for cell in range(CELLS)
)
CELL_WORDS = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)
FACE_UP_CELLS = (4, 1, 3, 5, 7, 0, 8)

Grid = tuple[Card | None, ...]


@dataclasses.dataclass(frozen=True)
class DraculaSettings(RankSetSettings):
    rounds: int = whole_number(6, 1)
    reshuffle: bool = False
    hand_size: int = whole_number(4, 1, 4)
    jokers: int = whole_number(2, 0, 2)
    returns: str = one_of("win", "margin")

    @property
    def limits(self) -> Limits:
        most = BEST_LINE * self.rounds if self.returns == "margin" else 1
        moves, shuffles = 2 * self.hand_size * self.rounds, self.rounds if self.reshuffle else 1
        return Limits(len(ALL_CARDS) * CELLS, moves, most, shuffles, draws=self.rounds > 1)

    def fixed_for(self, shuffle: int) -> Cards:
        if self.reshuffle:
            return self.fixed_cards[shuffle * CELLS : (shuffle + 1) * CELLS]
        return self.fixed_cards

    def check(self) -> None:
        if len(self.deck) < CELLS:
            raise RehydrateError(
                f"A grid needs 9 cards, but the deck has {len(self.deck)}. Add to rank_set."
            )
        if not self.reshuffle:
            self.check_deck_has(CELLS * self.rounds, "rounds, or set reshuffle=true")

    def _check_deal(self) -> None:
        if self.reshuffle and len(self.fixed_cards) > CELLS * self.rounds:
            raise RehydrateError(
                f"The deal names {len(self.fixed_cards)} cards, but the game deals "
                f"{CELLS * self.rounds}. Name fewer, or raise rounds."
            )
        for shuffle in range(self.limits.rounds):
            Settings._check_deal(
                dataclasses.replace(self, deal=join_cards(self.fixed_for(shuffle)))
            )


def card_value(card: Card, player: int) -> int:
    if card.rank < JACK or card.rank > KING:
        return card.pips
    return 10 if card.rank == (QUEEN if player == ROWS else KING) else 0


def line_score(cards: Sequence[Card], player: int) -> int:
    """A line that is not yet full scores as it stands."""
    if any(card.rank == JOKER for card in cards):
        return 0
    suits, colours = len({card.suit for card in cards}), len({card.is_red for card in cards})
    if len(cards) == 3 and colours == 1:
        multiplier = 5 if suits == 1 else 3
    else:
        multiplier = 2 if suits < len(cards) else 1
    return multiplier * sum(card_value(card, player) for card in cards)


def line_scores(grid: Grid, player: int) -> list[int]:
    lines = ([card for cell in line if (card := grid[cell]) is not None] for line in LINES[player])
    return [line_score(cards, player) for cards in lines]


def open_cells(grid: Grid) -> list[int]:
    return [
        cell
        for cell in range(CELLS)
        if grid[cell] is None and any(grid[other] is not None for other in NEIGHBOURS[cell])
    ]


@register
class Dracula(Rounds[DraculaSettings], HandRules[DraculaSettings]):
    """An action is `9 * card + cell`."""

    about = About(
        name="dracula",
        title="Dracula",
        designer="David Parlett",
        summary="Fill a grid of nine together. You score its best row, or its best column.",
        settings=DraculaSettings,
        small="rounds=1,hand_size=2,rank_set=7QK,jokers=1,deal=7S-QH-KC-7D-7H",
        hidden_cards=True,
    )

    grid: Grid = (None,) * CELLS

    def packets(self) -> list[Packet]:
        size = self.settings.hand_size
        return [Packet(CELLS - 2 * size, ordered=True), *self.hand_packets(size)]

    def set_up(self, piles: list[Cards]) -> None:
        for cell, card in zip(FACE_UP_CELLS, piles[0], strict=False):
            self.grid = replaced(self.grid, cell, card)
        self.player = self.starter

    def moves(self) -> list[int]:
        cells = open_cells(self.grid)
        return [CELLS * card + cell for card in self.hand for cell in cells]

    def play(self, action: int) -> None:
        card, cell = ALL_CARDS[action // CELLS], action % CELLS
        self.shed(self.player, card)
        self.grid = replaced(self.grid, cell, card)
        self.pass_turn()
        if not self.hand:
            self.score_grid()

    def score_grid(self) -> None:
        points = [max(line_scores(self.grid, player)) for player in (ROWS, COLUMNS)]
        rows = " / ".join(" ".join(str(self.grid[cell]) for cell in row) for row in LINES[ROWS])
        news = f"The best row of {rows} scores {points[ROWS]} for player 0"
        stored = f"{news}, and the best column {points[COLUMNS]} for player 1."
        told = "{Who's} best row scores {row}, and {whom's} best column scores {column}."
        self.end_round(
            points,
            says(told, stored, who=ROWS, whom=COLUMNS, row=points[ROWS], column=points[COLUMNS]),
        )

    def next_round(self) -> None:
        self.discards += tuple([card for card in self.grid if card is not None])
        self.grid = (None,) * CELLS
        if self.settings.reshuffle:
            self.shuffle_and_deal()
        else:
            self.draw(self.packets()[0])

    def receive(self, cards: Cards) -> None:
        """A later round is dealt from the same stock: the grid, and then each hand."""
        if self.grid[FACE_UP_CELLS[0]] is None:
            self.set_up([cards])
        if not all(self.hands):
            self.draw(self.packet_for(self.hands.index(()), self.settings.hand_size))

    def label(self, action: int) -> str:
        return f"{ALL_CARDS[action // CELLS]} on {action % CELLS}"

    def wording(self, player: int, action: int) -> str:
        if player < 0:
            return super().wording(player, action)
        return f"put {ALL_CARDS[action // CELLS]} at the {CELL_WORDS[action % CELLS]}"

    def touches(self, action: int) -> Cards:
        return (ALL_CARDS[action // CELLS],)

    def targets(self, action: int) -> tuple[Spot, ...]:
        return (Spot("Grid", cell=action % CELLS),)

    def zones(self) -> list[Zone]:
        cards = tuple([Blank.GAP if card is None else card for card in self.grid])
        free = open_cells(self.grid)
        numbers = tuple([str(cell) * (cell in free) for cell in range(CELLS)])
        return [
            Zone("Grid", cards, columns=3, captions=numbers),
            Zone("Used", tuple(sorted(self.discards)), optional=True),
            self.stock_zone(),
            *self.hand_zones(),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        facts = [self.round_fact()]
        for player, name in enumerate(("Rows", "Columns")):
            scores = line_scores(self.grid, player)
            whose = "yours" if player == viewer else f"player {player}'s"
            lines = ", ".join(map(str, scores))
            facts.append(
                Fact(name, max(scores), f"{lines} ({whose})").of_each(name, {player: lines})
            )
        return facts

    def prompt(self) -> str:
        line, face = ("row", "queen") if self.player == ROWS else ("column", "king")
        return f"Put a card on a numbered cell. You score the best {line}, where a {face} is 10."
