"""Six Card Golf, traditional: trade the cards of a half-hidden grid for lower ones and pairs."""

import dataclasses
from collections.abc import Iterable

from rehydrate_games.parts import (
    KING,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RankSetSettings,
    RehydrateError,
    Rounds,
    Spot,
    Zone,
    one_of,
    register,
    replaced,
    says,
    tally_facts,
    whole_number,
    without,
)

FLIP, STOCK, PILE, PLACE, DISCARD = 0, 6, 7, 8, 14  # add a slot to FLIP or PLACE
WIDEST_COLUMN_GAP = 22  # between a jack on a queen and a two on a king

Grid = tuple[Card | None, ...]  # None is face down


@dataclasses.dataclass(frozen=True)
class SixCardGolfSettings(RankSetSettings):
    hides_stock = True
    players: int = whole_number(2, 2, 4)
    rounds: int = whole_number(9, 1)
    columns: int = whole_number(3, 1, 3)
    flips: int = whole_number(2, 0, 5)
    suits: int = whole_number(4, 2, 4)
    must_place: bool = False
    max_turns: int = whole_number(120, 1)
    returns: str = one_of("win", "margin")

    @property
    def slots(self) -> int:
        return 2 * self.columns

    @property
    def limits(self) -> Limits:
        moves = self.rounds * (self.players * self.flips + 2 * self.max_turns)
        most = WIDEST_COLUMN_GAP * self.columns * self.rounds if self.returns == "margin" else 1
        draws = self.rounds * self.max_turns
        return Limits(DISCARD + 1, moves, most, self.rounds, draws=True, chances=draws)

    def check(self) -> None:
        if self.flips >= self.slots:
            raise RehydrateError(
                f"flips must be below the {self.slots} cards of a grid, not {self.flips}."
            )
        self.check_deck_has(self.players * self.slots + 2, "players or columns")


def points(card: Card | None) -> int:
    return 0 if card is None or card.rank == KING else -2 if card.rank == 2 else card.pips


def grid_score(grid: Grid) -> int:
    """Of the cards that are face up."""
    half = len(grid) // 2
    return sum(
        points(top) + points(bottom)
        for top, bottom in zip(grid[:half], grid[half:], strict=True)
        if top is None or bottom is None or top.rank != bottom.rank
    )


def ranks_of(cards: Iterable[Card | None]) -> str:
    return "".join(["?" if card is None else card.name[0] for card in cards])


@register
class SixCardGolf(Rounds[SixCardGolfSettings]):
    """Nobody knows a face-down card, so chance deals each one only when it is turned up."""

    about = About(
        name="six_card_golf",
        title="Six Card Golf",
        designer="Traditional",
        summary="Swap your six cards for low ones and pairs, without a look at those face down.",
        settings=SixCardGolfSettings,
        small="rounds=1,columns=1,flips=1,rank_set=25K,suits=2,max_turns=4,deal=5S",
        hidden_cards=False,
        players=range(2, 5),
    )
    lowest_wins = True

    grids: tuple[Grid, ...] = ()
    discards: Cards = ()  # the top card last
    reshuffled: Cards = ()  # the stock, once it is made of discards
    held: Card | None = None
    may_discard = True
    turning = (0, 0)  # the owner and the slot of the card that chance is naming
    first_stock = flips_left = turns = 0

    def shuffle_and_deal(self) -> None:
        settings = self.settings
        self.grids = ((None,) * settings.slots,) * settings.players
        self.first_stock = len(settings.deck) - settings.players * settings.slots - 1
        self.flips_left = settings.players * settings.flips
        self.discards, self.reshuffled, self.turns, self.player = (), (), 0, self.starter
        super().shuffle_and_deal()

    def packets(self) -> list[Packet]:
        return [Packet(1)]

    def set_up(self, piles: list[Cards]) -> None:
        (self.discards,) = piles

    def moves(self) -> list[int]:
        grid = self.grids[self.player]
        if self.flips_left:
            return [FLIP + slot for slot, card in enumerate(grid) if card is None]
        if self.held is None:
            return [STOCK, PILE]
        return [*range(PLACE, PLACE + len(grid)), *[DISCARD] * self.may_discard]

    def play(self, action: int) -> None:
        if action < STOCK:
            self.turning = (self.player, action - FLIP)
            self.draw(self.packet_in(*self.turning), SixCardGolf.finish_flip)
        elif action == STOCK:
            self.draw_from_stock()
        elif action == PILE:
            self.held, self.discards = self.discards[-1], self.discards[:-1]
            self.may_discard = not self.settings.must_place
        else:
            self.use_held_card(action)

    def packet_in(self, owner: int, slot: int) -> Packet:
        return Packet(1, at=1 + owner * self.settings.slots + slot)

    def put(self, owner: int, slot: int, card: Card) -> None:
        self.grids = replaced(self.grids, owner, replaced(self.grids[owner], slot, card))

    def finish_flip(self, cards: Cards) -> None:
        self.put(*self.turning, *cards)
        self.flips_left -= 1
        if self.flips_left % self.settings.flips == 0:
            self.pass_turn()

    def draw_from_stock(self) -> None:
        if self.first_stock:
            self.first_stock -= 1
            self.draw(Packet(1, at=len(self.settings.deck) - self.first_stock - 1))
            return
        if not self.reshuffled:
            self.reshuffled, self.discards = tuple(sorted(self.discards[:-1])), self.discards[-1:]
            self.announce("The discards are shuffled into a new stock.")
        self.draw(Packet(1, among=self.reshuffled))

    def receive(self, cards: Cards) -> None:
        (self.held,) = cards
        if self.reshuffled:
            self.reshuffled = without(self.reshuffled, self.held)
        self.announce(says("{Who} [draws|draw] {cards}.", who=self.player, cards=cards))

    def use_held_card(self, action: int) -> None:
        assert self.held is not None
        card, slot, self.held, self.may_discard = self.held, action - PLACE, None, True
        if action == DISCARD:
            self.end_turn((card,))
            return
        old = self.grids[self.player][slot]
        self.put(self.player, slot, card)
        if old is None:
            self.draw(self.packet_in(self.player, slot), SixCardGolf.end_turn)
        else:
            self.end_turn((old,))

    def end_turn(self, discarded: Cards) -> None:
        self.discards += discarded
        self.turns += 1
        if None in self.grids[self.player] and self.turns < self.settings.max_turns:
            self.pass_turn()
        else:
            self.hit_limit |= None in self.grids[self.player]
            self.turn_up_the_rest()

    def turn_up_the_rest(self, cards: Cards = ()) -> None:
        if cards:
            self.put(*self.turning, *cards)
        for owner, grid in enumerate(self.grids):
            if None in grid:
                self.turning = (owner, grid.index(None))
                self.draw(self.packet_in(*self.turning), SixCardGolf.turn_up_the_rest)
                return
        scores, half = [grid_score(grid) for grid in self.grids], self.settings.columns
        for owner, grid in enumerate(self.grids):
            rows = " / ".join(" ".join(map(str, row)) for row in (grid[:half], grid[half:]))
            stored = f"Player {owner} scores {scores[owner]} with {rows}."
            columns = ", ".join([str(grid_score(grid[column::half])) for column in range(half)])
            told = "{Who} [scores|score] {points}: by columns, {columns}."
            self.announce(says(told, stored, who=owner, points=scores[owner], columns=columns))
        self.end_round(scores, f"Round {self.rounds_played + 1} is over.")

    def label(self, action: int) -> str:
        if action < STOCK:
            return f"flip {action - FLIP}"
        words = {STOCK: "stock", PILE: "pile", DISCARD: "discard"}
        return words.get(action, f"place {action - PLACE}")

    def wording(self, player: int, action: int) -> str:
        if player < 0:
            return super().wording(player, action)
        if action in (STOCK, PILE):
            return "draw from the stock" if action == STOCK else f"take {self.discards[-1]}"
        if action == DISCARD:
            return f"discard {self.held}"
        row, column = divmod(action - (FLIP if action < STOCK else PLACE), self.settings.columns)
        across = (("",), (" left", " right"), (" left", " middle", " right"))[
            self.settings.columns - 1
        ]
        slot = ("top", "bottom")[row] + across[column]
        return f"flip the {slot} card" if action < STOCK else f"put {self.held} at the {slot}"

    def targets(self, action: int) -> tuple[Spot, ...]:
        if action in (STOCK, PILE, DISCARD):
            return (Spot("Stock" if action == STOCK else "Pile"),)
        return (Spot("Grid", self.player, action - (FLIP if action < STOCK else PLACE)),)

    def zones(self) -> list[Zone]:
        columns, slots = self.settings.columns, tuple(map(str, range(self.settings.slots)))
        faces = [tuple([Blank.FACE_DOWN if c is None else c for c in grid]) for grid in self.grids]
        stock = (Blank.FACE_DOWN,) * (self.first_stock + len(self.reshuffled))
        return [
            *(
                Zone("Grid", cards, owner=owner, columns=columns, captions=slots)
                for owner, cards in enumerate(faces)
            ),
            Zone("Stock", stock, stacked=True),
            Zone("Pile", self.discards, stacked=True),
            Zone("Taken", () if self.held is None else (self.held,), optional=True),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        turns_left = self.settings.max_turns - self.turns
        return [
            self.round_fact(),
            Fact("Turns left", turns_left, str(turns_left) * (turns_left <= 10)),
            Fact("Top of the pile", self.discards[-1].low_rank if self.discards else 0, ""),
            Fact("May discard", self.may_discard, ""),
            *tally_facts("Points face up", [grid_score(grid) for grid in self.grids]),
        ]

    def prompt(self) -> str:
        if self.flips_left:
            return "Flip one of your face-down cards."
        if self.held is None:
            return f"Take the top card of the stock, or {self.discards[-1]} from the pile."
        way_out = ", or discard it" * self.may_discard
        stored = f"Place {self.held} in a slot, counting from 0 at the top left{way_out}."
        told = "Put {card} in place of one of your cards{way_out}."
        return says(told, stored, card=self.held, way_out=way_out)

    def layout(self) -> str:
        buried, stock = (sorted(ranks_of(cards)) for cards in (self.discards[:-1], self.reshuffled))
        held = ranks_of([self.held]) + "!" * (not self.may_discard)
        piles = [ranks_of(self.discards[-1:]), "".join(buried), "".join(stock), held]
        return f"{self.turns} {self.first_stock} {'/'.join([*map(ranks_of, self.grids), *piles])}"
