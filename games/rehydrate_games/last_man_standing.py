"""Last Man Standing: walk a board of cards, and take the floor from under the others."""

import dataclasses
import enum
import functools
from collections.abc import Iterable
from typing import ClassVar

from rehydrate_games.parts import (
    ALL_CARDS,
    KING,
    SUIT_WORDS,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rules,
    Settings,
    Spot,
    Zone,
    joined,
    named_ranks,
    one_of,
    rank_plural,
    register,
    replaced,
    says,
    whole_number,
    win_shares,
    without,
    without_all,
)

RANKS = {3: "JQK", 5: "789TJQK", 7: "A23456789TJQK"}  # by size: three cards are left over
# The first action of each kind. PICK adds a card, and the others a cell in reading order.
GO, REMOVE, PICK, PLACE, ACTIONS = 0, 49, 98, 150, 199


class Step(enum.IntEnum):
    START = 0
    TURN = 1  # go, or pick a reserve
    PLACE = 2
    GO = 3
    REMOVE = 4
    PROMOTE = 5  # one of four collected cards to a reserve
    CLAIM = 6  # one of the reserves that belonged to nobody


@dataclasses.dataclass(frozen=True)
class LastManStandingSettings(Settings):
    has_tokens: ClassVar[bool] = True
    size: int = whole_number(7, 3, 7)
    kings: bool = False
    collect: bool = False
    capture: str = one_of("off", "win", "lose")
    beaming: bool = False
    players: int = whole_number(2, 2, 4)
    redeal: str = one_of("shuffle", "ordered", "off")
    reserves: bool = True

    @functools.cached_property
    def deck(self) -> Cards:
        return named_ranks(4, RANKS[self.size])

    @property
    def limits(self) -> Limits:
        # The board is cleared at most twice, and of four cards collected one may come back.
        turns = 2 * len(self.deck) * 4 // 3 + self.players
        shuffles = self.redeal == "shuffle"
        moves = 5 * turns + self.players + 1
        return Limits(ACTIONS, moves, draws=shuffles, chances=shuffles * self.size**2)

    def check(self) -> None:
        if self.size not in RANKS:
            raise RehydrateError(f"size must be 3, 5 or 7, not {self.size}.")
        if self.players > 2 and self.size == 3:
            raise RehydrateError(f"{self.players} players need more room. Set size to 5 or 7.")

    def distance(self, cell: int, other: int) -> int:
        size = self.size
        return abs(cell // size - other // size) + abs(cell % size - other % size)

    @functools.cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        cells = range(self.size**2)
        return tuple(tuple(o for o in cells if self.distance(cell, o) == 1) for cell in cells)

    @functools.cached_property
    def cell_names(self) -> tuple[str, ...]:
        rows = range(1, self.size + 1)
        return tuple(f"{column}{row}" for row in rows for column in "abcdefg"[: self.size])

    def starts(self, player: int) -> list[int]:
        last = self.size**2 - 1
        corners = (0, self.size - 1, last, last - self.size + 1)
        if self.players == 2:
            return sorted(corners[2 * player : 2 * player + 2])
        return sorted((corners[player], *self.neighbours[corners[player]]))


@register
class LastManStanding(Rules[LastManStandingSettings]):
    about = About(
        name="last_man_standing",
        title="Last Man Standing",
        designer="Anonymous",
        summary="Step across a board of cards, removing one each turn, until the others fall.",
        settings=LastManStandingSettings,
        small="size=3,reserves=false,redeal=off,deal=JS-QS-KS-QH-KH-JH-KD-JD-QD-JC-QC-KC",
        hidden_cards=False,
        players=range(2, 5),
    )

    board: tuple[Card | None, ...]
    tokens: tuple[int | None, ...]  # each player's cell
    reserves: tuple[Cards, ...]
    collections: tuple[Cards, ...]
    unclaimed: Cards = ()  # the dealt reserves, while more than two players are in
    redeal_pile: Cards = ()  # empty once the redeal is over
    discards: Cards = ()
    first_order: Cards = ()
    step = Step.START
    in_question: Card | None = None  # the reserve picked, or the card left or just collected

    def __init__(self, settings: LastManStandingSettings) -> None:
        self.board, self.tokens = (None,) * settings.size**2, (None,) * settings.players
        self.reserves = self.collections = ((),) * settings.players
        super().__init__(settings)

    def packets(self) -> list[Packet]:
        return [Packet(len(self.settings.deck), ordered=True)]

    def set_up(self, piles: list[Cards]) -> None:
        (self.first_order,) = piles
        *board, first, second, redeal = _after_exchange(self.first_order)
        self.board, self.redeal_pile = tuple(board), (redeal,)
        if not self.settings.reserves:
            self.discards = (first, second)
        elif self.settings.players == 2:
            self.reserves = ((first,), (second,))
        else:
            self.unclaimed = (first, second)

    def card_on(self, cell: int | None) -> Card:
        card = None if cell is None else self.board[cell]
        assert card is not None
        return card

    @property
    def still_in(self) -> list[int]:
        return [player for player, cell in enumerate(self.tokens) if cell is not None]

    @property
    def holes(self) -> list[int]:
        return [cell for cell, card in enumerate(self.board) if card is None]

    @property
    def may_jump(self) -> bool:
        return self.settings.beaming and not self.redeal_pile

    def moves(self) -> list[int]:
        step, player = self.step, self.player
        if step is Step.REMOVE:
            return [REMOVE + cell for cell in self.removable()]
        if step is Step.START:
            return [GO + cell for cell in self.settings.starts(player)]
        if step is Step.PLACE:
            assert self.in_question is not None
            return [PLACE + cell for cell in self.holes_for(self.in_question)]
        if step in (Step.PROMOTE, Step.CLAIM):
            cards = self.unclaimed if step is Step.CLAIM else self.four_of_a_rank()
            return sorted(PICK + card for card in cards)
        picks = [PICK + c for c in self.reserves[player] if step is Step.TURN and self.holes_for(c)]
        return [GO + cell for cell in self.destinations(player)] + picks

    def destinations(self, player: int) -> list[int]:
        here, board = self.tokens[player], self.board
        assert here is not None
        cells = [cell for cell in self.settings.neighbours[here] if board[cell] is not None]
        if self.may_jump:
            rank = self.card_on(here).rank
            alike = [cell for cell, c in enumerate(board) if c is not None and c.rank == rank]
            cells = sorted({*cells, *alike} - {here})
        if self.settings.capture == "off":
            return [cell for cell in cells if cell not in self.tokens]
        return cells

    def holes_for(self, reserve: Card) -> list[int]:
        """Those in which it leaves the player a move."""
        here = self.tokens[self.player]
        assert here is not None
        makes_a_jump = self.may_jump and reserve.rank == self.card_on(here).rank
        if makes_a_jump or self.destinations(self.player):
            return self.holes
        return [cell for cell in self.settings.neighbours[here] if self.board[cell] is None]

    def removable(self) -> list[int]:
        left, own = self.in_question, self.tokens[self.player]
        assert left is not None
        rank, suit = left.rank, left.suit if self.settings.kings and left.rank == KING else None
        return [
            cell
            for cell, card in enumerate(self.board)
            if card is not None and (card.rank == rank or card.suit is suit) and cell != own
        ]

    def four_of_a_rank(self) -> Cards:
        last = self.in_question
        alike = [
            c for c in self.collections[self.player] if last is not None and c.rank == last.rank
        ]
        return tuple(alike) if len(alike) == 4 else ()

    def play(self, action: int) -> None:
        if self.step is Step.START:
            self.start_on(action - GO)
        elif action < REMOVE:
            self.go(action - GO)
        elif action < PICK:
            self.remove(action - REMOVE)
        elif action < PLACE:
            self.pick(ALL_CARDS[action - PICK])
        else:
            self.place(action - PLACE)

    def start_on(self, cell: int) -> None:
        self.tokens = replaced(self.tokens, self.player, cell)
        if None in self.tokens:
            self.pass_turn()
        else:
            self.end_turn()

    def pick(self, card: Card) -> None:
        player = self.player
        if self.step is Step.TURN:
            self.step, self.in_question = Step.PLACE, card
            return
        self.reserves = _with(self.reserves, player, card)
        if self.step is Step.CLAIM:
            (other,) = set(self.still_in) - {player}
            self.reserves = _with(self.reserves, other, *without(self.unclaimed, card))
            self.unclaimed = ()
            self.start_turn()
        else:
            four = self.four_of_a_rank()
            kept = without_all(self.collections[player], four)
            self.collections = replaced(self.collections, player, kept)
            self.discards += without(four, card)
            self.end_turn()

    def place(self, cell: int) -> None:
        card, player = self.in_question, self.player
        assert card is not None
        self.reserves = replaced(self.reserves, player, without(self.reserves[player], card))
        self.board = replaced(self.board, cell, card)
        self.step, self.in_question = Step.GO, None

    def go(self, cell: int) -> None:
        here = self.tokens[self.player]
        assert here is not None
        if cell in self.tokens and self.settings.capture == "lose":
            self.put_out(self.player, "[walks|walk] into a token")
            self.end_turn()
            return
        if cell in self.tokens:
            self.put_out(self.tokens.index(cell), "[is|are] captured")
        self.tokens = replaced(self.tokens, self.player, cell)
        if self.final_returns:
            return
        if cell in self.settings.neighbours[here]:
            self.step, self.in_question = Step.REMOVE, self.card_on(here)
        else:
            self.remove(here)

    def remove(self, cell: int) -> None:
        card = self.in_question = self.card_on(cell)
        self.board = replaced(self.board, cell, None)
        if cell in self.tokens:
            self.put_out(self.tokens.index(cell), f"[falls|fall] with {card}")
        if self.redeal_pile and card.rank == self.redeal_pile[0].rank:
            self.redeal_pile = tuple(sorted((*self.redeal_pile, card)))
        elif self.settings.collect:
            self.collections = _with(self.collections, self.player, card)
        else:
            self.discards += (card,)
        if self.final_returns:
            return
        if len(self.redeal_pile) == 4 and self.settings.redeal != "off":
            self.redeal()
        elif self.settings.collect and self.four_of_a_rank():
            self.step = Step.PROMOTE
        else:
            self.end_turn()

    def redeal(self) -> None:
        self.announce(f"All four {rank_plural(self.redeal_pile[0].rank)} are off: the redeal.")
        cards = tuple(sorted(sum(self.collections, self.redeal_pile + self.discards)))
        self.redeal_pile, self.collections, self.discards = (), ((),) * len(self.tokens), cards
        count = min(len(cards), len(self.holes))
        if self.settings.redeal == "ordered":
            self.receive(tuple(sorted(cards, key=self.first_order.index)[:count]))
        else:
            self.draw(Packet(count, ordered=True, among=cards))

    def receive(self, cards: Cards) -> None:
        def distance(hole: int) -> int:
            return min(self.settings.distance(hole, c) for c in self.tokens if c is not None)

        filled = dict(
            zip(sorted(sorted(self.holes, key=distance)[: len(cards)]), cards, strict=True)
        )
        self.board = tuple(filled.get(cell, card) for cell, card in enumerate(self.board))
        self.discards = without_all(self.discards, cards)
        self.end_turn()

    def put_out(self, player: int, reason: str) -> None:
        self.tokens, news = (
            replaced(self.tokens, player, None),
            says(f"{{Who}} {reason}.", who=player),
        )
        if len(self.still_in) > 1:
            self.announce(joined([news, says("{Who} [is|are] out.", "They are out.", who=player)]))
        else:
            standing = [cell is not None for cell in self.tokens]
            result = says("{Who} [wins|win].", who=self.still_in[0])
            self.finish(win_shares(standing), joined([news, result]))

    def end_turn(self) -> None:
        if not self.final_returns:
            self.pass_turn()
            while self.tokens[self.player] is None:
                self.pass_turn()
            self.start_turn()

    def start_turn(self) -> None:
        self.step, self.in_question, player = Step.TURN, None, self.player
        if self.unclaimed and len(self.still_in) == 2:
            self.step = Step.CLAIM
        elif not self.destinations(player) and not any(map(self.holes_for, self.reserves[player])):
            self.put_out(player, "cannot move")
            self.end_turn()

    def label(self, action: int) -> str:
        if action >= PLACE:
            return f"place {self.settings.cell_names[action - PLACE]}"
        (card,) = self.touches(action)
        if action >= REMOVE:
            return f"{'remove' if action < PICK else 'pick'} {card}"
        if (here := self.tokens[self.player]) is None:
            return f"start on {card}"
        return f"{'go' if action - GO in self.settings.neighbours[here] else 'jump'} to {card}"

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and action >= PLACE:
            return f"place {self.in_question} on {self.settings.cell_names[action - PLACE]}"
        return super().wording(player, action)

    def touches(self, action: int) -> Cards:
        if action < PICK:
            return (self.card_on(action - GO if action < REMOVE else action - REMOVE),)
        return (ALL_CARDS[action - PICK],) if action < PLACE else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        return (Spot("Board", cell=action - PLACE),) if action >= PLACE else ()

    def zones(self) -> list[Zone]:
        settings = self.settings
        cards = tuple([Blank.GAP if card is None else card for card in self.board])
        tokens = tuple(
            (cell, player) for player, cell in enumerate(self.tokens) if cell is not None
        )
        names = settings.cell_names if self.step is Step.PLACE else ()
        owned = [
            Zone(name, pile, owner=player, optional=True)
            for name, piles in (("Reserve", self.reserves), ("Collected", self.collections))
            for player, pile in enumerate(piles)
        ]
        return [
            Zone("Board", cards, columns=settings.size, captions=names, tokens=tokens),
            *owned,
            Zone("Reserves for the last two", self.unclaimed, optional=True),
            Zone("Redeal pile", self.redeal_pile, optional=True),
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        card, is_over = self.in_question, bool(self.first_order) and not self.redeal_pile
        return [
            Fact("Redeal", is_over, "over" * is_over),
            Fact("Step", self.step, ""),
            Fact("Card in question", 0 if card is None else card + 1, ""),
        ]

    def prompt(self) -> str:
        step, card = self.step, self.in_question
        if step is Step.START:
            return "Choose a card for your token to start on."
        if step is Step.CLAIM:
            return "Pick one of the two reserves. Your opponent gets the other."
        if card is None:
            jump = ", or jump to a card of the rank that you stand on" * self.may_jump
            may_place = step is Step.TURN and self.reserves[self.player] and self.holes
            first = " You may first pick a reserve to fill a hole." if may_place else ""
            return f"Step off {self.card_on(self.tokens[self.player])} to a neighbour{jump}.{first}"
        if step is Step.PLACE:
            return f"Place {card} in a hole."
        if step is Step.PROMOTE:
            return f"You have four {rank_plural(card.rank)}. Pick one to keep as a reserve."
        assert card.suit is not None
        suit = f" or {SUIT_WORDS[card.suit]}" * (self.settings.kings and card.rank == KING)
        return f"You stepped off {card}. Remove one of the {rank_plural(card.rank)}{suit}."

    def layout(self) -> str:
        is_to_come = self.redeal_pile and self.settings.redeal == "ordered"
        piles = [*self.reserves, *self.collections, self.unclaimed, self.redeal_pile]
        off_board = "/".join(map(_names, [*piles, self.first_order if is_to_come else ()]))
        tokens = " ".join(["-" if cell is None else str(cell) for cell in self.tokens])
        step = f"{self.step.name} {_names([self.in_question])}"
        return f"{_names(self.board)} {tokens} {off_board} {step}"


def _after_exchange(cards: Cards) -> list[Card]:
    """Swaps the last card, if need be, so that the other three of its rank lie on the board."""
    dealt, rank = list(cards), cards[-1].rank
    unlike = [place for place in (-3, -2) if cards[place].rank != rank]
    if len(unlike) < 2:
        places = (*unlike, (len(cards) - 3) // 2, *range(len(cards)))
        other = next(place for place in places if cards[place].rank != rank)
        dealt[other], dealt[-1] = dealt[-1], dealt[other]
    return dealt


def _with(piles: tuple[Cards, ...], player: int, *cards: Card) -> tuple[Cards, ...]:
    return replaced(piles, player, tuple(sorted(piles[player] + cards)))


def _names(cards: Iterable[Card | None]) -> str:
    return "".join([".." if card is None else card.name for card in cards])
