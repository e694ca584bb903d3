"""The DIY Card Game: go for the set that lacks least, and remember who has which value."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from rehydrate_games.diy_card_game import (
    CASH,
    COUNTER,
    FIRST_HAND,
    FIRST_SEAT,
    GAMBLE,
    NO,
    OFFER,
    SHOP,
    YES,
    DiyCardGame,
    Step,
)
from rehydrate_games.diy_card_game.wares import OF_VALUE, WARES, store_of
from rehydrate_games.parts import Card, Cards, without, without_all
from rehydrate_games.parts.determinize.passages import Absence, Passage
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristic import Heuristic, likely_shares

# Each card that a set lacks multiplies its worth by this. A store cannot be asked for.
RUN, VALUE, STORE = 0.5, 0.38, 0.28
FULL_PURSE, PURSE_SCALE = 0.25, 10  # the worth of any number of coins, and the coins for most of it
SETBACK = 0.05  # to a rival who loses a card
ALL_BUT_WON = 0.45  # only the last card of a set adds this much
TURNS_AHEAD = 12
LATELY = 40  # signs: several turns

Odds = Callable[[int, int], float]  # that a seat has a value


class Prospects(NamedTuple):
    """What a hand is worth, and what one more card of each value and store would add."""

    worth: float
    by_value: dict[int, float]
    by_store: list[float]

    def gain(self, card: Card) -> float:
        return self.by_value[card.rank] + self.by_store[store_of(card)]

    def gain_from(self, value: int) -> float:
        return self.by_value[value] + sum(self.by_store) / len(self.by_store)


@functools.lru_cache(maxsize=4096)
def prospects(hand: Cards, values: int, stores: int, need: int) -> Prospects:
    def step(rate: float, lacking: int) -> float:
        return rate ** (lacking - 1) - rate**lacking if lacking > 0 else 0.0

    of_value, of_store = Counter(card.rank for card in hand), Counter(map(store_of, hand))
    gaps = values - len(of_value)
    worth = RUN**gaps + sum([VALUE ** max(need - n, 0) - VALUE**need for n in of_value.values()])
    worth += sum([STORE ** max(need - n, 0) - STORE**need for n in of_store.values()])
    by_value = {
        value: step(VALUE, need - of_value[value]) + step(RUN, gaps) * (value not in of_value)
        for value in range(1, values + 1)
    }
    return Prospects(worth, by_value, [step(STORE, need - of_store[s]) for s in range(stores)])


def purse(coins: float) -> float:
    return FULL_PURSE * (1 - math.exp(-coins / PURSE_SCALE))


def beliefs(position: DiyCardGame, player: int) -> list[list[float]]:
    """By place and value, roughly how many cards are there, from what the player has seen."""
    values = range(position.settings.values + 1)
    sure = [[0.0 for _ in values] for _ in position.places]
    vague = [[0.0 for _ in values] for _ in position.places]
    for sign in position.signs_for(player):
        if isinstance(sign, Absence):
            for value in (v for v in values if not OF_VALUE[v] & ~sign.cards):
                sure[sign.place][value] = vague[sign.place][value] = 0
        elif isinstance(sign, Passage):
            source, target, cards = sign
            if value := next((v for v in values if not cards & ~OF_VALUE[v]), 0):
                vague[source][value] *= 1 if sure[source][value] else 0.6
                sure[source][value] = max(sure[source][value] - 1, 0)
                sure[target][value] += 1
                continue
            # Any card of the source is as likely to have gone, and any value from the mall.
            size = sum(sure[source]) + sum(vague[source])
            for value in values[1:]:
                held = sure[source][value] + vague[source][value]
                share = held / max(size, 1) if source and size else 1 / values[-1]
                if source and sure[source][value] and size <= 1:
                    sure[target][value] += 1
                else:
                    vague[target][value] += share
                sure[source][value], vague[source][value] = 0, max(held - share, 0)
    return [
        [1.0 if known else 1 - math.exp(-1.2 * cards) for known, cards in zip(*place, strict=True)]
        for place in zip(sure, vague, strict=True)
    ]


def _fought_over(position: DiyCardGame, player: int) -> set[int]:
    """The values that have lately gone to and from the player's hand and another."""
    hand, ways = FIRST_HAND + player, set()
    for sign in position.signs_for(player)[-LATELY:]:
        if isinstance(sign, Passage) and min(sign[:2]) >= FIRST_HAND and sign[:2].count(hand) == 1:
            ways.add((WARES[sign.cards.bit_length() - 1].rank, sign.source == hand))
    return {value for value, is_lost in ways if (value, not is_lost) in ways}


class Shopper(Heuristic[DiyCardGame]):
    priors_read_hidden = False
    trust, candidates = 200.0, 4  # luck swamps the small differences between asks

    def root_priors(self, state: CardState, position: DiyCardGame) -> Sequence[float]:
        assert isinstance(state.position, DiyCardGame)
        odds = beliefs(state.position, position.player)
        choice = _Choice(position, lambda seat, value: odds[FIRST_HAND + seat][value])
        choice.fought_over = _fought_over(state.position, position.player)
        return choice.priors()

    def priors(self, position: DiyCardGame) -> Sequence[float]:
        """A glance at the determinized hands stands in for what asking would have taught."""

        def odds(seat: int, value: int) -> float:
            return 0.7 if value in [card.rank for card in position.hand_of(seat)] else 0.2

        return _Choice(position, odds).priors()

    def evaluate(self, position: DiyCardGame, start: DiyCardGame) -> Sequence[float] | None:
        if position.final_returns or position.turns < start.turns + TURNS_AHEAD:
            return position.final_returns or None
        rules = position.settings.values, position.settings.stores, position.settings.need
        worths = [
            prospects(position.hand_of(p), *rules).worth + purse(n)
            for p, n in enumerate(position.coins)
        ]
        return likely_shares(worths, spread=0.6)


class _Choice:
    """What each move is likely to add to the mover's hand and purse."""

    fought_over: Collection[int] = ()

    def __init__(self, position: DiyCardGame, odds: Odds) -> None:
        self.position, self.odds, self.settings = position, odds, position.settings
        self.hand, self.coins = position.hand_of(position.player), position.coins[position.player]
        self.now, self.values = self.prospects(self.hand), range(1, self.settings.values + 1)

    def prospects(self, hand: Cards) -> Prospects:
        return prospects(hand, self.settings.values, self.settings.stores, self.settings.need)

    def priors(self) -> list[float]:
        return list(map(self.prior, self.position.legal_actions()))

    def prior(self, action: int) -> float:
        position, settings, step = self.position, self.settings, self.position.step
        if action == NO:
            return 0.0
        if step is Step.PAY:
            return self.paying(position.touches(action), is_over=action == YES)
        if action >= settings.first_card:
            deed = {Step.STAKE: self.staking, Step.CASH: self.cashing}.get(step, self.handing_over)
            return deed(*position.touches(action))
        if action >= settings.first_value:
            assert position.asked is not None
            return self.asking(position.asked, 1 + action - settings.first_value)
        if action >= FIRST_SEAT:
            seat = action - FIRST_SEAT
            return SETBACK if step is Step.TAKE else max(self.asking(seat, v) for v in self.values)
        if action in (GAMBLE, CASH):
            return max(map(self.staking if action == GAMBLE else self.cashing, self.hand))
        return self.shopping * (step is Step.TURN) if action == SHOP else 0.2

    def income(self, coins: float) -> float:
        return purse(self.coins + min(coins, self.position.bank)) - purse(self.coins)

    def loss(self, card: Card) -> float:
        return self.now.worth - self.prospects(without(self.hand, card)).worth

    def buying(self, value: int) -> float:
        if self.settings.version == 1:
            return self.now.gain_from(value)
        return self.now.gain_from(value) + self.income(-value) if value <= self.coins else 0.0

    @functools.cached_property
    def shopping(self) -> float:
        return sum([max(self.buying(value), 0) for value in self.values]) / len(self.values)

    def asking(self, seat: int, value: int) -> float:
        odds, gain = self.odds(seat, value), self.buying(value)
        # A card can be asked or bought straight back, and that can go on for ever.
        wins = self.now.by_value[value] > ALL_BUT_WON
        lasts = wins or value not in self.fought_over
        if self.settings.version > 1:
            return odds * gain * (1 if wins else 0.7 * lasts)
        if self.position.is_extra_turn:
            return odds * (gain + SETBACK) * lasts + (1 - odds) * self.shopping
        return odds * (gain + SETBACK) + self.shopping

    def staking(self, card: Card) -> float:
        faces = len(self.values)
        if self.settings.version == 2:
            return self.income((sum(self.values) - card.rank) / faces) - self.loss(card) / faces
        free_card = sum(map(self.now.gain_from, self.values)) / faces + SETBACK
        return self.income((faces - 1) / 2) + free_card / faces - self.loss(card)

    def cashing(self, card: Card) -> float:
        return self.income(card.rank) - self.loss(card)

    def handing_over(self, card: Card) -> float:
        hand = tuple(sorted(without(self.hand, card) + self.position.places[OFFER]))
        return (
            self.prospects(hand).worth - self.now.worth + self.income(self.position.owed) - SETBACK
        )

    def paying(self, cards: Cards, is_over: bool) -> float:
        """The best purchase that goes on from offering these cards too."""
        position = self.position
        owed, kept = (
            position.owed - sum([card.rank for card in cards]),
            without_all(self.hand, cards),
        )
        left, prior = self.prospects(kept), -1.0
        if owed <= self.coins:
            drawn = position.places[COUNTER]
            gain = left.gain(*drawn) if drawn else left.gain_from(position.price) + SETBACK / 2
            prior = left.worth + gain - self.now.worth + self.income(-owed)
        more = [] if is_over else [card for card in kept if cards[-1] < card and card.rank <= owed]
        return max([prior, *[self.paying((*cards, card), is_over=False) for card in more]])


HEURISTIC = Shopper
