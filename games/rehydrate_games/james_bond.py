"""James Bond, traditional: swap cards with the row until each of your piles is four of a kind."""

import dataclasses
import functools
import itertools

from rehydrate_games.parts import (
    NOBODY,
    RANK_KINDS,
    WAIT,
    About,
    Blank,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RealTime,
    RealTimeSettings,
    RehydrateError,
    Spot,
    Zone,
    ace_up,
    join_cards,
    only,
    ordinal,
    rank_kind,
    register,
    replaced,
    says,
    whole_number,
    without,
)

MOST_PILES = 6
FIRST_PICK, FIRST_SWAP = 1, 1 + MOST_PILES
# The rank given and the rank taken, by action.
SWAPS = dict(enumerate(itertools.permutations(RANK_KINDS, 2), FIRST_SWAP))
SWAP_ACTIONS = {ranks: action for action, ranks in SWAPS.items()}


def is_finished(pile: Cards) -> bool:
    return pile[0] == pile[-1]  # piles are sorted


@dataclasses.dataclass(frozen=True)
class JamesBondSettings(RealTimeSettings):
    players: int = whole_number(2, 2, 3)
    piles: int = whole_number(0, 0, MOST_PILES)
    suits: int = whole_number(4, 2, 4)
    speed2: int = whole_number(1, 1)
    max_steps: int = whole_number(400, 1)

    @functools.cached_property
    def goal(self) -> int:
        """The piles of each player."""
        return self.piles or 12 // self.players

    @functools.cached_property
    def deck(self) -> Cards:
        return ace_up(self.suits, self.players * self.goal + 1)

    def kind_of(self, card: Card) -> Card:
        return rank_kind(card)

    @property
    def limits(self) -> Limits:
        moves, shown = self.players * self.max_steps, 2 * len(self.deck)
        return Limits(FIRST_SWAP + len(SWAPS), moves, draws=True, shown=shown, chances=moves)

    def check(self) -> None:
        if (ranks := self.players * self.goal + 1) > len(RANK_KINDS):
            raise RehydrateError(
                f"{self.players} players with {self.piles} piles each need {ranks} ranks, and a "
                f"deck has 13. Set piles to {12 // self.players} or fewer."
            )


@register
class JamesBond(RealTime[JamesBondSettings]):
    """Its `hands` are the piles: player 0's in order, then each other player's."""

    about = About(
        name="james_bond",
        title="James Bond",
        designer="Traditional",
        summary="No turns: swap cards with the middle until every pile is four of a kind.",
        settings=JamesBondSettings,
        small="piles=2,suits=2,max_steps=4,deal=AS-2S-AH-3S-4S-5S-2H",
        hidden_cards=True,
        players=range(2, 4),
    )

    row: Cards = ()  # sorted
    held: tuple[int | None, ...] = (None,) * 3  # each player's pile, as an index of `hands`
    looked_at: frozenset[int] = frozenset()
    followed: tuple[Cards, ...] = ((),) * 12  # for each pile, what all saw go in and not come out

    @property
    def hand_count(self) -> int:
        return self.settings.players * self.settings.goal

    def piles_of(self, player: int) -> range:
        return range(player * self.settings.goal, (player + 1) * self.settings.goal)

    def who_sees_hand(self, hand: int) -> int:
        return only(hand // self.settings.goal) if hand in self.looked_at else NOBODY

    def packets(self) -> list[Packet]:
        size = self.settings.suits
        return [Packet(size), *(self.packet_for(pile, size) for pile in range(self.hand_count))]

    def set_up(self, piles: list[Cards]) -> None:
        self.row = piles[0]
        self.go_on()

    def moves(self) -> list[int]:
        held, piles = self.held[self.player], self.piles_of(self.player)
        picks = [action for action, pile in enumerate(piles, FIRST_PICK) if pile != held]
        pairs = itertools.product(() if held is None else self.hands[held], self.row)
        swaps = {SWAP_ACTIONS[given, taken] for given, taken in pairs if given != taken}
        return [WAIT, *picks, *sorted(swaps)]

    def make_move(self, action: int) -> None:
        if action in SWAPS:
            self.swap(*SWAPS[action])
        else:
            self.pick(self.piles_of(self.player)[action - FIRST_PICK])
        self.end_step()

    def pick(self, pile: int) -> None:
        self.held = replaced(self.held, self.player, pile)
        if pile not in self.looked_at:
            self.looked_at |= {pile}
            self.expose(pile, only(self.player))

    def swap(self, given: Card, taken: Card) -> None:
        pile = self.held[self.player]
        assert pile is not None
        self.shed(pile, given)
        self.pick_up(pile, taken)
        self.row = tuple(sorted((*without(self.row, taken), given)))
        known = self.followed[pile]
        kept = without(known, given) if given in known else known
        self.followed = replaced(self.followed, pile, tuple(sorted((*kept, taken))))

    def standings(self) -> list[int]:
        finished, each = list(map(is_finished, self.hands)), self.settings.goal
        return [sum(finished[first : first + each]) for first in range(0, len(finished), each)]

    def victory(self) -> str:
        return 'with the call "James Bond"'

    def measure(self) -> str:
        return "finished piles"

    def label(self, action: int) -> str:
        if action in SWAPS:
            return "swap {} for {}".format(*SWAPS[action])
        return "wait" if action == WAIT else f"pick {action - FIRST_PICK}"

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and FIRST_PICK <= action < FIRST_SWAP:
            return f"pick up the {ordinal(action - FIRST_PICK)} pile"
        return super().wording(player, action)

    def targets(self, action: int) -> tuple[Spot, ...]:
        """A swap names its pile, since the player's other piles may show the same rank."""
        held = self.held[self.player]
        if held is not None and action in SWAPS:
            given, taken = SWAPS[action]
            pile = Spot(f"Pile {held % self.settings.goal}", self.player, card=given)
            return pile, Spot("Row", card=taken)
        return () if action == WAIT else (Spot(f"Pile {action - FIRST_PICK}", self.player),)

    def zones(self) -> list[Zone]:
        return [*map(self.pile_zone, range(self.hand_count)), Zone("Row", self.row)]

    def pile_zone(self, pile: int) -> Zone:
        """The backs of the cards name those that everyone could follow."""
        size, (owner, number) = self.settings.suits, divmod(pile, self.settings.goal)
        captions = (*(card.name for card in self.followed[pile]), *("??",) * size)[:size]
        cards = self.hands[pile] or (Blank.FACE_DOWN,) * size
        name = says("{place} pile", f"Pile {number}", place=ordinal(number))
        return Zone(name, cards, self.who_sees_hand(pile), owner, size, captions)

    def facts(self, viewer: int | None) -> list[Fact]:
        facts = []
        for player, pile in enumerate(self.held[: self.settings.players]):
            number = -1 if pile is None else pile % self.settings.goal
            text = "nothing" if pile is None else f"pile {number}"
            if pile is not None and viewer == player:
                text += f": {join_cards(self.hands[pile], ' ')}"
            held = {player: "nothing" if pile is None else f"the {ordinal(number)} pile"}
            facts.append(
                Fact(f"Held by player {player}", number + 1, text).of_each("Holding", held)
            )
        return facts + self.clock_facts()

    def prompt(self) -> str:
        if (pile := self.held[self.player]) is None:
            return f"Pick up one of your piles, {self.or_wait()}."
        number = pile % self.settings.goal
        other = " pick another pile," if self.settings.goal > 1 else ""
        pile_words = says("your {place} pile", f"pile {number}", place=ordinal(number))
        rest = f"{other} {self.or_wait()}"
        return says("Swap a card of {pile} for one of the row,{rest}.", pile=pile_words, rest=rest)
