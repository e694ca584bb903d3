"""Rummy, traditional: lay sets and runs on the table, and be the first with no cards."""

import dataclasses
import functools

from rehydrate_games.parts import (
    About,
    Cards,
    Fact,
    Limits,
    Move,
    RummiesSettings,
    RummyRules,
    Sequel,
    Spot,
    Zone,
    melds,
    register,
    replaced,
    rummy,
    says,
    whole_number,
)

# A longer meld is one of these and then lay-offs.
THREES = tuple(meld for meld in melds.all_melds(3) if meld.bit_count() == 3)
MELD = rummy.OWN_ACTIONS  # plus the meld's place in THREES
LAY_ON_SET = MELD + len(THREES)  # plus the number of the card
LAY_ON_RUN = LAY_ON_SET + 52
USUAL_HAND = {2: 10, 3: 7, 4: 7, 5: 6, 6: 6}  # by the number of players

Table = tuple[int, ...]  # melds, by their lowest cards


@dataclasses.dataclass(frozen=True)
class RummySettings(RummiesSettings):
    players: int = whole_number(2, 2, 6)
    hand_size: int = whole_number(0, 0, 25)
    max_turns: int = whole_number(300, 1)
    rounds: int = whole_number(1, 1)
    reshuffle: bool = False

    @property
    def cards_each(self) -> int:
        return self.hand_size or USUAL_HAND[self.players]

    @property
    def limits(self) -> Limits:
        margin = self.rounds * self.most_pips((self.players - 1) * self.cards_each)
        return Limits(
            actions=LAY_ON_RUN + 52,
            moves=self.rounds * (2 * self.max_turns + len(self.deck)),
            highest_return=margin if self.returns == "margin" else 1,
            rounds=self.rounds,
            draws=True,
            shown=self.rounds * (len(self.deck) + self.max_turns * (not self.reshuffle)),
            chances=self.rounds * self.max_turns * self.reshuffle,
        )

    def check(self) -> None:
        self.check_stock(1, "players")


def cards_laid(action: int) -> int:
    return THREES[action - MELD] if action < LAY_ON_SET else melds.BIT[(action - LAY_ON_SET) % 52]


def table_after(table: Table, action: int) -> Table:
    cards = cards_laid(action)
    if action < LAY_ON_SET:
        return tuple(sorted((*table, cards), key=lambda meld: meld & -meld))
    on_set = action < LAY_ON_RUN
    place = next(
        i
        for i, meld in enumerate(table)
        if melds.fits(meld) & cards and melds.is_set(meld) == on_set
    )
    return replaced(table, place, table[place] | cards)


@functools.lru_cache(maxsize=1 << 10)
def openings(table: Table) -> tuple[int, int]:
    """The cards that can be laid on a set, and those that can be laid on a run."""
    on_sets = on_runs = 0
    for meld in table:
        if melds.is_set(meld):
            on_sets |= melds.fits(meld)
        else:
            on_runs |= melds.fits(meld)
    return on_sets, on_runs


@register
class Rummy(RummyRules[RummySettings]):
    about = About(
        name="rummy",
        title="Rummy",
        designer="Traditional",
        summary="Lay sets and runs on the table, and be the first with no cards.",
        settings=RummySettings,
        small="ranks=3,suits=3,hand_size=2,max_turns=2,deal=2S",
        hidden_cards=True,
        players=range(2, 7),
    )

    table: Table
    may_meld: bool

    def shuffle_and_deal(self) -> None:
        self.table, self.may_meld = (), True
        super().shuffle_and_deal()

    def draw_from_stock(self) -> None:
        if not self.deal.cards_left:
            if self.settings.reshuffle:
                self.deal = self.deal.restocked(self.discards)
                self.announce("The pile is shuffled into a new stock.")
            else:
                self.deal = self.deal.stacked(self.discards)
                self.announce("The pile is turned over, unshuffled, as a new stock.")
            self.discards = ()
        super().draw_from_stock()

    def moves_after_drawing(self) -> list[int]:
        hand, (on_sets, on_runs) = melds.meld_mask(self.hand), openings(self.table)
        held = melds.melds_in(hand) if self.may_meld else []
        plays = [MELD + THREES.index(meld) for meld in held if meld.bit_count() == 3]
        plays += [LAY_ON_SET + card for card in melds.cards_of(hand & on_sets)]
        plays += [LAY_ON_RUN + card for card in melds.cards_of(hand & on_runs)]
        plays = [action for action in sorted(plays) if self.lets_the_turn_end(hand, action)]
        return [rummy.DISCARD + card for card in self.discardable()] + plays

    def lets_the_turn_end(self, hand: int, action: int) -> bool:
        """The card from the pile cannot be discarded, so if it is left alone it must fit a meld."""
        left = hand ^ cards_laid(action)
        if self.taken is None or left != melds.BIT[self.taken]:
            return True
        return any(melds.fits(meld) & left for meld in table_after(self.table, action))

    def play(self, action: int) -> None:
        if action < MELD:
            super().play(action)
            return
        self.table, self.may_meld = table_after(self.table, action), False
        self.shed(self.player, *self.touches(action))
        if not self.hand:
            self.go_out()

    def end_turn(self) -> None:
        self.may_meld = True
        if self.hand:
            super().end_turn()
        else:
            self.go_out()

    def go_out(self) -> None:
        points = 0
        for player, hand in enumerate(map(melds.meld_mask, self.hands)):
            if hand:
                self.lay_open(player)
                stored = f"Player {player} is left with {melds.named(hand)}."
                told, cards = (
                    "{Who} [is|are] left with {cards}, worth {pips}.",
                    melds.cards_of(hand),
                )
                self.announce(says(told, stored, who=player, cards=cards, pips=melds.pips(hand)))
                points += melds.pips(hand)
        news = says(
            "{Who} [goes|go] out and [scores|score] {points}.", who=self.player, points=points
        )
        self.end_round(replaced((0,) * self.settings.players, self.player, points), news)

    def label(self, action: int) -> str:
        if action < MELD:
            return super().label(action)
        cards = melds.named(cards_laid(action))
        if action < LAY_ON_SET:
            return f"meld {cards}"
        return f"lay {cards} on {'set' if action < LAY_ON_RUN else 'run'}"

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and action >= LAY_ON_SET:
            return (
                f"lay off {self.touches(action)[0]} on a {'set' if action < LAY_ON_RUN else 'run'}"
            )
        return super().wording(player, action)

    def sequels(self) -> list[Sequel]:
        """A meld of more than three cards is its first three, and then lay-offs."""
        held = melds.melds_in(melds.meld_mask(self.hand)) if self.has_drawn else []
        found = []
        for meld in [meld for meld in held if meld.bit_count() > 3]:
            cards, position = melds.cards_of(meld), self
            first = MELD + THREES.index(melds.meld_mask(cards[:3]))
            rest = [(LAY_ON_SET if melds.is_set(meld) else LAY_ON_RUN) + card for card in cards[3:]]
            for action in (first, *rest):
                if action not in position.legal_actions():
                    break
                position = position.child(action)
            else:
                move = Move(first, f"meld {melds.named(meld)}", cards, self.targets(first))
                found.append(Sequel(move, tuple(rest)))
        return found

    def touches(self, action: int) -> Cards:
        return super().touches(action) if action < MELD else melds.cards_of(cards_laid(action))

    def targets(self, action: int) -> tuple[Spot, ...]:
        if action < MELD:
            return super().targets(action)
        makes_set = melds.is_set(cards_laid(action)) if action < LAY_ON_SET else action < LAY_ON_RUN
        return (Spot("Sets" if makes_set else "Runs"),)

    def zones(self) -> list[Zone]:
        sets = Zone("Sets", rummy.spread_out(meld for meld in self.table if melds.is_set(meld)))
        runs = Zone("Runs", rummy.spread_out(meld for meld in self.table if not melds.is_set(meld)))
        return [*self.pile_zones(), sets, runs, *self.hand_zones()]

    def facts(self, viewer: int | None) -> list[Fact]:
        return [Fact("May meld", self.may_meld, ""), *self.turn_facts(viewer)]

    def prompt(self) -> str:
        if not self.has_drawn:
            return super().prompt()
        if not self.discardable():
            return f"Lay off {self.taken}: it came from the pile, so you cannot discard it."
        options = "Meld three cards or lay off" if self.may_meld else "Lay off"
        return f"{options} if you wish. To end your turn, discard {self.what_to_discard()}."
