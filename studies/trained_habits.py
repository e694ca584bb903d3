"""Prints what each trained strategy does when it plays itself. The games' pages quote this.

The networks play their own probabilities with no search, from seed 0.
"""

import random
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rehydrate import analysis
from rehydrate_games import bugami, chinese_ten, dracula, gin_rummy, rummy, thirty_one
from rehydrate_games import last_man_standing as standing
from rehydrate_games import six_card_golf as golf
from rehydrate_games import verish_ne_verish as verish
from rehydrate_games.parts import ACE, JOKER, melds
from rehydrate_games.parts.families.rummy import PILE
from rehydrate_games.parts.families.tricks import beats
from rehydrate_solvers.support import spiel

DECISIONS = 12_000
Habits = Iterator[tuple[str, float]]  # what is counted at a move, and this move's number for it


def _taking_the_pile(position: Any, action: int) -> Habits:
    if not position.has_drawn:
        top = melds.BIT[position.discards[-1]]
        does_meld = bool(melds.meldable(melds.meld_mask(position.hand) | top) & top)
        yield f"takes the pile's card if it melds is {does_meld}", action == PILE


def of_gin_rummy(position: Any, action: int) -> Habits:
    yield from _taking_the_pile(position, action)
    if not position.has_knocked and position.legal_actions()[-1] >= gin_rummy.KNOCK:
        late = "after" if position.turns >= 16 else "in"
        yield f"knocks when it may, {late} its first eight turns", action >= gin_rummy.KNOCK
        if action >= gin_rummy.KNOCK:
            yield "the turn of its own on which it knocks", position.turns // 2 + 1


def of_rummy(position: Any, action: int) -> Habits:
    yield from _taking_the_pile(position, action)
    if position.may_meld and position.legal_actions()[-1] >= rummy.MELD:
        yield "lays cards in a turn when it may", action >= rummy.MELD


def of_german_whist(position: Any, action: int) -> Habits:
    cards, trumps = position.settings.by_number, position.trumps
    if position.prize and position.trick:
        wins = [beats(cards[a], position.trick[0], trumps) for a in position.legal_actions()]
        (prize,) = position.prize
        kind = "a trump" if prize.suit == trumps else "an ace" if prize.rank == ACE else "the rest"
        if any(wins) and not all(wins) and (kind != "the rest" or prize.rank < 10):
            yield f"takes the trick for {kind}", beats(cards[action], position.trick[0], trumps)
    elif position.prize:
        yield "leads a trump for a prize", cards[action].suit == trumps


def of_bugami(position: Any, action: int) -> Habits:
    if position.is_bidding:
        yield "bids misere", action - bugami.BID == bugami.MISERE
        suits = [[c.rank for c in position.hand if c.suit == suit] for suit in range(4)]
        if (bid := action - bugami.BID) < bugami.MISERE:
            yield "avoids a suit in which it has the ace", ACE in suits[bid]
            yield "the length of the suit that it avoids", len(suits[bid])


def of_thirty_one(position: Any, action: int) -> Habits:
    if position.taken is None and position.knocker is None:
        when = "on its first turn" if position.turns < len(position.still_in) else "later"
        low = int(thirty_one.worth(position.hand)) // 4 * 4
        if low >= 16:
            yield f"knocks with {low} to {low + 3} {when}", action == thirty_one.KNOCK


def of_six_card_golf(position: Any, action: int) -> Habits:
    grid = position.grids[position.player]
    if action in (golf.STOCK, golf.PILE):
        top = position.discards[-1]
        if all(card is None or card.rank != top.rank for card in grid):
            yield f"takes an unpaired {golf.points(top):2} from the pile", action == golf.PILE
    elif grid.count(None) == 1 and action == golf.PLACE + grid.index(None):
        other = position.grids[1 - position.player]
        yield "the other's cards face down when it goes out", other.count(None)


def of_chinese_ten(position: Any, action: int) -> Habits:
    if position.fishing is None:
        card, points = (
            position.settings.by_number[action - chinese_ten.PLAY],
            position.settings.points,
        )
        if any(points[c] for own in position.hand for c in position.matches(own)):
            yield "claims when a red card is to be had", bool(position.matches(card))
        if not position.matches(card) and len({c.is_red for c in position.hand}) == 2:
            yield "lays down a black card when it does not claim", not card.is_red


def of_dracula(position: Any, action: int) -> Habits:
    card = position.settings.by_number[action // dracula.CELLS]
    if card.rank == JOKER:
        yield "keeps a joker for its last play", len(position.hand) == 1
    if len(position.hand) == 4:
        yield "the worth to it of its first card", dracula.card_value(card, position.player)
    if len(position.hand) == 1:
        yield "the worth to it of its last card", dracula.card_value(card, position.player)


def of_verish_ne_verish(position: Any, action: int) -> Habits:
    if position.step is verish.Step.ANSWER:
        cards, when = (
            position.pile[-1].cards,
            "a lead" if len(position.pile) == 1 else "a later play",
        )
        yield f"{when} is a lie", set(cards) != {position.named}
        yield f"challenges {when}", action == verish.CHALLENGE


def of_last_man_standing(position: Any, action: int) -> Habits:
    if position.step is standing.Step.REMOVE and len(cells := position.removable()) > 1:
        rival = position.tokens[1 - position.player]
        far = [
            position.settings.distance(cell, rival) for cell in (action - standing.REMOVE, *cells)
        ]
        yield "removes the card nearest to its rival", far[0] == min(far)
    first, last = position.legal_actions()[0], position.legal_actions()[-1]
    if position.step is standing.Step.TURN and first < standing.PICK <= last:
        yield "spends its reserve while it has a move", action >= standing.PICK


def main() -> None:
    counters = {name[3:]: count for name, count in globals().items() if name.startswith("of_")}
    for name in sys.argv[1:] or counters:
        table, rng, found = analysis.shipped_table(name), random.Random(0), defaultdict(list)
        position = table.game.opening
        for _ in range(DECISIONS):
            position = spiel.past_chance(
                table.game.opening if position.is_terminal() else position, rng
            )
            if not position.is_terminal():
                row = table.row_at(position, position.player)
                action = spiel.draw(zip(row.actions, row.probabilities, strict=True), rng)
                for habit, number in counters[name](position, action):
                    found[habit].append(number)
                position = position.child(action)
        print(name)
        for habit, numbers in sorted(found.items()):
            print(f"  {habit}: {statistics.fmean(numbers):.2f} of {len(numbers):,}")


if __name__ == "__main__":
    main()
