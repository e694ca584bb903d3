"""The DIY Card Game, from Random Thoughts: shop, ask, gamble and buy your way to a set."""

import dataclasses
import enum
import functools
from collections.abc import Iterable

from rehydrate_games.diy_card_game.trails import TrailRules
from rehydrate_games.diy_card_game.wares import OF_STORE, OF_VALUE, WARES, parse_wares, store_of
from rehydrate_games.parts import (
    CHANCE,
    EVERYONE,
    NOBODY,
    About,
    Card,
    Cards,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Settings,
    Spot,
    Zone,
    counted,
    mask_of,
    numbers_in,
    only,
    passages,
    register,
    replaced,
    says,
    whole_number,
    win_shares,
)

# Seats, values and then cards follow these actions.
SHOP, GAMBLE, CASH, YES, NO, FIRST_SEAT = range(6)
# Where cards can be. The counter has the card drawn in the shop, and hands follow in seat order.
MALL, COUNTER, OFFER, FIRST_HAND = range(4)


class Step(enum.IntEnum):
    TURN = 0
    VALUE = 1  # to ask for
    KEEP = 2
    PAY = 3
    HAND_OVER = 4
    STAKE = 5
    CASH = 6
    ROLL = 7
    TAKE = 8  # after the top face in version 3


@dataclasses.dataclass(frozen=True)
class DiyCardGameSettings(Settings):
    version: int = whole_number(1, 1, 3)
    players: int = whole_number(2, 2, 16)
    hand_size: int = whole_number(3, 1, 3)
    stores: int = whole_number(8, 2, 16)
    values: int = whole_number(6, 2, 6)
    need: int = whole_number(4, 2)
    coins: int = whole_number(3, 0)
    supply: int = whole_number(21, 0)
    max_turns: int = whole_number(400, 1, 100_000)

    read_cards = staticmethod(parse_wares)

    @functools.cached_property
    def deck(self) -> Cards:
        return tuple(c for c in WARES if c.rank <= self.values and store_of(c) < self.stores)

    @functools.cached_property
    def first_value(self) -> int:
        """The action that asks for a 1."""
        return FIRST_SEAT + self.players

    @functools.cached_property
    def first_card(self) -> int:
        return self.first_value + self.values

    @property
    def limits(self) -> Limits:
        # The longest turn asks, offers a card for each pip of the price, and is accepted.
        actions, turns = self.first_card + len(self.deck), self.max_turns
        shown = (self.values + 1) * turns + len(self.deck)
        return Limits(
            actions, (self.values + 4) * turns, draws=True, shown=shown, chances=2 * turns
        )

    def check(self) -> None:
        if self.players > 2 * self.stores:
            raise RehydrateError(
                f"{self.stores} stores serve at most {2 * self.stores} players, "
                f"not {self.players}. Raise stores."
            )
        if self.players * self.hand_size > len(self.deck):
            raise RehydrateError(
                f"{len(self.deck)} cards cannot make {self.players} hands of {self.hand_size}. "
                "Lower hand_size, or raise stores or values."
            )
        if self.coins > self.supply:
            raise RehydrateError(f"coins must be at most supply, {self.supply}, not {self.coins}.")

    def winning_set(self, hand: int) -> str:
        """In words, what wins in a mask of cards. Empty if nothing does."""
        values = [(hand & cards).bit_count() for cards in OF_VALUE[1 : self.values + 1]]
        if all(values):
            return "every value"
        if max(values) >= self.need:
            return f"{self.need} of a value"
        if any((hand & cards).bit_count() >= self.need for cards in OF_STORE[: self.stores]):
            return f"{self.need} of a store"
        return ""


def can_pay(owed: int, coins: int, cards: Iterable[Card]) -> bool:
    """Exactly, with some of these coins and cards."""
    sums = (2 << min(coins, 6)) - 1  # a bit for each amount that can be made
    for card in cards:
        sums |= sums << card.rank
    return owed >= 0 and bool(sums >> owed & 1)


def has_not_won(settings: DiyCardGameSettings, hand: int, places: passages.Places) -> bool:
    return not settings.winning_set(places[hand])


_has_not_won = has_not_won  # the name in pickles of format 1


def _can_finish_paying(owed: int, coins: int, hand: int, places: passages.Places) -> bool:
    later = [WARES[n] for n in numbers_in(places[hand]) if 1 << n > places[OFFER]]
    return can_pay(owed, coins, later)


@register
class DiyCardGame(TrailRules[DiyCardGameSettings]):
    about = About(
        name="diy_card_game",
        title="DIY Card Game",
        designer="Random Thoughts",
        summary="Shop at the mall and ask the others, until you hold a winning set.",
        settings=DiyCardGameSettings,
        small="stores=3,values=3,need=3,hand_size=1,max_turns=2,deal=1a",
        hidden_cards=True,
        players=range(2, 17),
    )

    coins: tuple[int, ...]
    step = Step.TURN
    on_turn = 0
    turns = 0  # finished so far
    is_extra_turn = False
    asked: int | None = None  # the player
    price = 0  # the value asked for, turned up or gambled
    stake: Cards = ()  # the card shown for a gamble in version 2
    mall_draws = 0

    def __init__(self, settings: DiyCardGameSettings) -> None:
        self.places = (settings.deck, (), (), *[()] * settings.players)
        self.coins = (settings.coins if settings.version > 1 else 0,) * settings.players
        super().__init__(settings)

    def packets(self) -> list[Packet]:
        return [Packet(self.settings.hand_size, only(p)) for p in range(self.settings.players)]

    def set_up(self, piles: list[Cards]) -> None:
        self.carry_deal(range(FIRST_HAND, len(self.places)))
        self.test_hand()

    def hand_of(self, player: int) -> Cards:
        return self.places[FIRST_HAND + player]

    @property
    def bank(self) -> int:
        return self.settings.supply * len(self.coins) - sum(self.coins)

    @property
    def owed(self) -> int:
        return self.price - sum([card.rank for card in self.places[OFFER]])

    def action_for(self, card: Card) -> int:
        return self.settings.first_card + (card.rank - 1) * self.settings.stores + store_of(card)

    def moves(self) -> list[int]:
        step, settings, hand = self.step, self.settings, self.hand_of(self.player)
        others = [player for player in range(settings.players) if player != self.player]
        if step is Step.TURN:
            deeds = [SHOP] * bool(self.places[MALL]) + [NO] * self.is_extra_turn
            deeds += [GAMBLE, CASH] * bool(hand and settings.version > 1)
            return deeds + [FIRST_SEAT + player for player in others]
        if step is Step.VALUE:
            return list(range(settings.first_value, settings.first_card))
        if step is Step.KEEP:
            return [YES, NO]
        if step is Step.PAY:
            return self.ways_to_pay()
        if step is Step.TAKE:
            return [SHOP] + [FIRST_SEAT + player for player in others if self.hand_of(player)]
        if step is Step.HAND_OVER:
            cards = [self.action_for(card) for card in hand if card.rank == self.price]
            return [NO] * bool(self.places[OFFER]) + cards
        return [self.action_for(card) for card in hand]

    def ways_to_pay(self) -> list[int]:
        offer, owed, coins = self.places[OFFER], self.owed, self.coins[self.player]
        later = [card for card in self.hand_of(self.player) if not offer or card > offer[-1]]
        cards = [c for n, c in enumerate(later, 1) if can_pay(owed - c.rank, coins, later[n:])]
        return [YES] * (owed <= coins) + [NO] * (not offer) + list(map(self.action_for, cards))

    def play(self, action: int) -> None:
        settings = self.settings
        if action >= settings.first_card:
            self.use(settings.deck[action - settings.first_card])
        elif action >= settings.first_value:
            self.ask(1 + action - settings.first_value)
        elif self.step is Step.TAKE:
            self.take_from(None if action == SHOP else action - FIRST_SEAT)
        elif action >= FIRST_SEAT:
            self.step, self.asked = Step.VALUE, action - FIRST_SEAT
        elif action == SHOP:
            self.shop()
        elif action == YES:
            self.agree()
        elif action == NO:
            self.decline()
        else:
            self.step = Step.STAKE if action == GAMBLE else Step.CASH

    def shop(self) -> None:
        self.asked = None
        self.draw_from_mall(self.in_the_know)

    @property
    def in_the_know(self) -> int:
        """Who sees a card that is drawn or passed now."""
        if self.asked is not None:
            return only(self.on_turn) | only(self.asked)
        is_shown = self.settings.version > 1 and self.step in (Step.TURN, Step.PAY)
        return EVERYONE if is_shown else only(self.on_turn)

    def draw_from_mall(self, audience: int) -> None:
        place = self.settings.players * self.settings.hand_size + self.mall_draws
        self.mall_draws += 1
        self.draw(
            Packet(1, audience, at=place, among=() if self.deal.on_top else self.places[MALL])
        )

    def take_from(self, victim: int | None) -> None:
        self.asked = victim
        if victim is None:
            self.draw_from_mall(self.in_the_know)
        else:
            self.draw(Packet(1, self.in_the_know, among=self.hand_of(victim)))

    def receive(self, cards: Cards) -> None:
        (card,), drawn = cards, self.deal.piles[-1]
        audience = EVERYONE if drawn.fixed else drawn.packet.seen_by
        if self.step is Step.TAKE:
            source = MALL if self.asked is None else FIRST_HAND + self.asked
            self.carry(card, source, FIRST_HAND + self.player, audience)
            self.after_a_gain()
            return
        self.carry(card, MALL, COUNTER, audience)
        if self.settings.version == 1:
            self.step, self.price = Step.KEEP, 0
        else:
            self.step, self.price = Step.PAY, card.rank
            self.announce(says("{Who} [turns|turn] up {card}.", who=self.player, card=card))

    def ask(self, value: int) -> None:
        assert self.asked is not None
        asked, hand = self.asked, FIRST_HAND + self.asked
        if any(card.rank == value for card in self.places[hand]):
            self.note(passages.Passage(hand, hand, OF_VALUE[value]))
            self.announce(says("{Who} [has|have] a {value}.", who=asked, value=value))
            self.step, self.price = Step.PAY, value
            if self.settings.version == 1:
                self.step, self.player = Step.HAND_OVER, asked
            return
        self.note(passages.Absence(hand, OF_VALUE[value]))
        self.announce(says("{Who} [has|have] no {value}.", who=asked, value=value))
        if self.settings.version == 1 and self.places[MALL]:
            self.shop()
        else:
            self.end_turn()

    def use(self, card: Card) -> None:
        step, hand = self.step, FIRST_HAND + self.player
        if step is Step.HAND_OVER:
            self.carry(card, hand, FIRST_HAND + self.on_turn, self.in_the_know, OF_VALUE[card.rank])
            self.show((card,), self.in_the_know)
            if self.settings.version > 1:
                self.pay(seller=self.player)
            self.after_a_gain()
        elif step is Step.PAY:
            self.carry(card, hand, OFFER, self.who_sees_offer, OF_VALUE[card.rank])
            if self.asked is not None:
                self.show((card,), self.in_the_know)
        elif step is Step.CASH:
            self.carry(card, hand, MALL, EVERYONE)
            self.earn(card.rank)
        elif self.settings.version == 2:
            self.carry(card, hand, hand, EVERYONE)
            self.step, self.player, self.stake = Step.ROLL, CHANCE, (card,)
        else:
            self.carry(card, hand, MALL, only(self.player))
            self.step, self.player = Step.ROLL, CHANCE

    @property
    def who_sees_offer(self) -> int:
        return only(self.on_turn) if self.asked is None else self.in_the_know

    def agree(self) -> None:
        if self.asked is not None:
            self.step, self.player = Step.HAND_OVER, self.asked
            return
        self.clear(COUNTER, FIRST_HAND + self.player)
        if self.step is Step.PAY:
            self.pay(seller=None)
        self.after_a_gain()

    def decline(self) -> None:
        self.clear(COUNTER, MALL)
        self.clear(OFFER, FIRST_HAND + self.on_turn)
        self.end_turn()

    def clear(self, place: int, target: int) -> None:
        """Whoever saw these cards come knows them as they go, so no more need be told."""
        for card in self.places[place]:
            self.carry(card, place, target, NOBODY)

    def pay(self, seller: int | None) -> None:
        self.add_coins(self.on_turn, -self.owed)
        if seller is not None:
            self.add_coins(seller, self.owed)
        self.clear(OFFER, MALL if seller is None else FIRST_HAND + seller)

    def add_coins(self, player: int, coins: int) -> None:
        self.coins = replaced(self.coins, player, self.coins[player] + coins)

    def earn(self, coins: int) -> None:
        paid = _coins(min(coins, self.bank))
        self.announce(says("{Who} [gets|get] {paid} from the bank.", who=self.on_turn, paid=paid))
        self.add_coins(self.on_turn, min(coins, self.bank))
        self.end_turn()

    def odds(self) -> list[tuple[int, float]]:
        return [(face, 1 / self.settings.values) for face in range(self.settings.values)]

    def outcome_label(self, outcome: int) -> str:
        return f"roll {outcome + 1}"

    def happen(self, outcome: int) -> None:
        roll, self.player = outcome + 1, self.on_turn
        self.announce(says("{Who} [rolls|roll] {roll}.", who=self.player, roll=roll))
        if self.stake and roll == self.stake[0].rank:
            self.announce(f"{self.stake[0]} is lost to the mall.")
            self.carry(self.stake[0], FIRST_HAND + self.player, MALL, EVERYONE)
            self.end_turn()
        elif self.settings.version == 3 and roll == self.settings.values:
            self.step = Step.TAKE
        else:
            self.earn(roll)

    def after_a_gain(self) -> None:
        earns_a_turn = self.settings.version == 1 and self.step is Step.HAND_OVER
        self.player = self.on_turn
        self.test_hand()
        if self.final_returns:
            return
        if earns_a_turn and not self.is_extra_turn:
            self.start_turn(is_extra=True)
        else:
            self.end_turn()

    def start_turn(self, is_extra: bool) -> None:
        self.player, self.step, self.is_extra_turn = self.on_turn, Step.TURN, is_extra
        self.asked, self.price, self.stake = None, 0, ()

    def end_turn(self) -> None:
        self.turns, self.on_turn = self.turns + 1, (self.on_turn + 1) % len(self.coins)
        self.start_turn(is_extra=False)
        if self.turns == self.settings.max_turns:
            self.hit_limit = True
            self.finish((0.0,) * len(self.coins), "The turns have run out, so it is a draw.")
        else:
            self.test_hand()

    def test_hand(self) -> None:
        settings, player = self.settings, self.on_turn
        hand, cards = FIRST_HAND + player, self.hand_of(player)
        if len(cards) < min(settings.need, settings.values):
            return
        if not (words := settings.winning_set(mask_of(cards))):
            self.note(passages.Test(hand, functools.partial(has_not_won, settings, hand)))
            return
        self.show(cards, EVERYONE)
        self.note(passages.Absence(hand, passages.ANY_CARD ^ mask_of(cards)))
        for card in cards:
            self.carry(card, hand, hand, EVERYONE)
        news = says(
            "{Who} [shows|show] {cards} and [wins|win] with {why}.",
            who=player,
            cards=cards,
            why=words,
        )
        self.finish(win_shares([seat == player for seat in range(settings.players)]), news)

    def present_signs(self) -> list[passages.Sign]:
        hand, coins = FIRST_HAND + self.on_turn, self.coins[self.on_turn]
        test = passages.Test(hand, functools.partial(_can_finish_paying, self.owed, coins, hand))
        return [test] if self.places[OFFER] else []

    def label(self, action: int) -> str:
        settings, step = self.settings, self.step
        if action >= settings.first_card:
            return f"{self.verb} {settings.deck[action - settings.first_card]}"
        if action >= settings.first_value:
            return f"ask for {1 + action - settings.first_value}"
        if action >= FIRST_SEAT:
            return f"{'take from' if step is Step.TAKE else 'ask'} player {action - FIRST_SEAT}"
        if action == YES:
            return "yes, keep it" if step is Step.KEEP else f"yes, pay {_coins(self.owed)}"
        if action == NO:
            endings = {Step.TURN: "end the turn", Step.KEEP: "put it back", Step.PAY: "walk away"}
            return f"no, {endings.get(step, 'refuse')}"
        return "take from the mall" if step is Step.TAKE else ("shop", "gamble", "cash in")[action]

    def wording(self, player: int, action: int) -> str:
        if player < 0:
            return ""  # the news of a roll says who made it
        if FIRST_SEAT <= action < self.settings.first_value:
            verb = "take from" if self.step is Step.TAKE else "ask"
            return says("{verb} {whom}", verb=verb, whom=action - FIRST_SEAT)
        return self.label(action)

    @property
    def verb(self) -> str:
        """For a card that is named now."""
        verbs = {Step.HAND_OVER: "hand over", Step.PAY: "offer", Step.CASH: "cash"}
        return verbs.get(self.step, "stake")

    def public_label(self, action: int) -> str | None:
        if action < self.settings.first_card or self.step is Step.CASH:
            return None
        if self.step is Step.STAKE:
            return "stake a card" if self.settings.version == 3 else None
        return f"{self.verb} a {self.touches(action)[0].rank}"

    def touches(self, action: int) -> Cards:
        first = self.settings.first_card
        return (self.settings.deck[action - first],) if action >= first else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        if FIRST_SEAT <= action < self.settings.first_value:
            return (Spot("Hand", action - FIRST_SEAT),)
        return (Spot("Mall"),) if action == SHOP else ()

    def zones(self) -> list[Zone]:
        return [
            Zone("Mall", self.places[MALL], NOBODY, stacked=True),
            Zone("Drawn", self.places[COUNTER], self.in_the_know, optional=True),
            Zone("Offered", self.places[OFFER], self.who_sees_offer, optional=True),
            *[Zone("Hand", self.hand_of(p), only(p), p) for p in range(len(self.coins))],
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        settings, has_coins = self.settings, self.settings.version > 1
        purses = [
            Fact(f"Coins of player {p}", n, str(n)).of(p, "Coins") for p, n in enumerate(self.coins)
        ]
        turn, need = min(self.turns + 1, settings.max_turns), settings.need
        goal = f"all {settings.values} values, {need} of a value or {need} of a store (letter)"
        return [
            *([*purses, Fact("Bank", self.bank, str(self.bank))] if has_coins else []),
            Fact("To win", need, goal),
            Fact("Turn", turn, f"{turn} of {settings.max_turns}"),
            Fact("On turn", self.on_turn, ""),
            Fact("Step", self.step, ""),
            Fact("Extra turn", self.is_extra_turn, ""),
            Fact("Asked", 0 if self.asked is None else 1 + self.asked, ""),
            Fact("Price", self.price, ""),
            Fact("Owed", self.owed, ""),
        ]

    def prompt(self) -> str:
        step, version, price = self.step, self.settings.version, self.price
        if step is Step.TURN:
            extra = "You may take an extra turn. " * self.is_extra_turn
            return f"{extra}Choose one thing to do."
        if step is Step.VALUE:
            return says("Ask {whom} for a value.", whom=self.asked)
        if step is Step.PAY:
            if self.places[OFFER]:
                return f"{self.owed} of the price is left. Offer another card, or pay it in coins."
            return f"Buy the {price}? Offer any cards first, and then pay the rest in coins."
        if step is Step.HAND_OVER:
            terms = f" for {_coins(self.owed)}" * (version > 1)
            choice = " and the cards offered, or refuse" * bool(self.places[OFFER])
            return says(
                "Hand a {price} to {whom}{terms}.",
                price=price,
                whom=self.on_turn,
                terms=terms + choice,
            )
        risk = "You lose it if you roll its value." if version == 2 else "It goes to the mall."
        return {
            Step.KEEP: "Keep the card that you drew?",
            Step.STAKE: f"Choose a card to gamble. {risk}",
            Step.CASH: "Choose a card to sell to the mall for its value.",
            Step.TAKE: "Take a random card, free, from the mall or from a player.",
        }[step]


def _coins(count: int) -> str:
    return counted(count, "coin")
