"""Pit, by Edgar Cayce: trade cards unseen, all at once, until you hold a whole suit."""

import dataclasses
import functools

from rehydrate_games.parts import (
    WAIT,
    About,
    Card,
    Cards,
    Determinizer,
    Fact,
    Limits,
    Packet,
    RealTime,
    RealTimeSettings,
    Spot,
    Zone,
    ace_up,
    counted,
    only,
    register,
    replaced,
    says,
    whole_number,
    without_all,
)
from rehydrate_games.pit.bundles import (
    BUNDLE_ACTIONS,
    BUNDLES,
    FIRST_BUNDLE,
    JOKER,
    KING,
    LONGEST_SUIT,
    bundles_in,
    in_words,
    longest_suit,
    suit_kind,
)
from rehydrate_games.pit.secret_trades import Call, retraded, story_of

OFFER, WITHDRAW, FIRST_ACCEPT = 1, 2, 3


@dataclasses.dataclass(frozen=True)
class PitSettings(RealTimeSettings):
    players: int = whole_number(3, 3, 4)
    ranks: int = whole_number(9, 2, LONGEST_SUIT)
    king: bool = False
    joker: bool = False
    speed2: int = whole_number(1, 1)
    speed3: int = whole_number(1, 1)

    @property
    def goal(self) -> int:
        return self.ranks

    @functools.cached_property
    def deck(self) -> Cards:
        extras = (KING.like,) * self.king + (JOKER.like,) * self.joker
        return tuple(sorted(ace_up(self.players, self.ranks) + extras))

    def kind_of(self, card: Card) -> Card:
        return suit_kind(card)

    @property
    def limits(self) -> Limits:
        return Limits(
            actions=FIRST_BUNDLE + len(BUNDLES),
            moves=(self.players + 1) * self.max_steps,
            draws=True,
            shown=2 * (self.ranks + 1) * self.max_steps + len(self.deck),
            chances=self.players * self.max_steps,
        )


@register
class Pit(RealTime[PitSettings]):
    about = About(
        name="pit",
        title="Pit",
        designer="Edgar Cayce",
        summary="No turns: trade cards unseen until you hold a whole suit.",
        settings=PitSettings,
        small="ranks=2,max_steps=2",
        hidden_cards=True,
        players=range(3, 5),
    )

    offers: tuple[Cards, ...] = ((),) * 4  # each still part of its hand
    calls: tuple[Call, ...] = ()  # the offers and trades so far
    is_offering = False  # the mover has said "offer" and must now choose the bundle
    partner: int | None = None  # the same after "accept"

    def packets(self) -> list[Packet]:
        settings = self.settings
        extras = settings.king + settings.joker
        return [self.packet_for(p, settings.ranks + (p < extras)) for p in range(settings.players)]

    def set_up(self, piles: list[Cards]) -> None:
        self.go_on()

    def moves(self) -> list[int]:
        bundles = bundles_in(self.hand)
        if self.is_offering:
            return [BUNDLE_ACTIONS[bundle] for bundle in bundles]
        if self.partner is not None:
            size = len(self.offers[self.partner])
            return [BUNDLE_ACTIONS[bundle] for bundle in bundles if len(bundle) == size]
        sizes = set(map(len, bundles))
        partners = [p for p, offer in enumerate(self.offers) if len(offer) in sizes]
        accepts = [FIRST_ACCEPT + partner for partner in partners if partner != self.player]
        return [WAIT, OFFER, *[WITHDRAW] * bool(self.offers[self.player]), *accepts]

    def make_move(self, action: int) -> None:
        if action == OFFER:
            self.is_offering = True
        elif FIRST_ACCEPT <= action < FIRST_BUNDLE:
            self.partner = action - FIRST_ACCEPT
        else:
            if action == WITHDRAW:
                self.offers = replaced(self.offers, self.player, ())
            elif self.partner is None:
                self.offer(*self.touches(action))
            else:
                self.trade(self.partner, *self.touches(action))
            self.is_offering, self.partner = False, None
            self.end_step()

    def offer(self, *bundle: Card) -> None:
        self.offers = replaced(self.offers, self.player, bundle)
        self.calls += (Call((self.player,), (bundle,)),)

    def trade(self, partner: int, *bundle: Card) -> None:
        offered = self.offers[partner]
        self.calls += (Call((self.player, partner), (bundle, offered)),)
        for player, given, got in ((self.player, bundle, offered), (partner, offered, bundle)):
            hand = tuple(sorted(without_all(self.hands[player], given) + got))
            self.hands = replaced(self.hands, player, hand)
            self.offers = replaced(self.offers, player, ())
            self.show(got, only(player))
            told = "{Who} [gets|get] {bundle}."
            self.remark(told, only(player), who=player, cards=got, bundle=in_words(got))
        traders = [self.player, partner]
        self.announce(says("{Who} trade {count}.", who=traders, count=_cards(len(bundle))))

    def standings(self) -> list[int]:
        return [min(longest_suit(hand), self.settings.ranks) for hand in self.hands]

    def victory(self) -> str:
        return "with a whole suit"

    def measure(self) -> str:
        return "the longest suit"

    def determinizer(self, player: int) -> Determinizer | None:
        if self.dealing:
            return None
        return functools.partial(retraded, story_of(self, player), self.deal.piles)

    def label(self, action: int) -> str:
        if action >= FIRST_BUNDLE:
            return in_words(self.touches(action))
        if action >= FIRST_ACCEPT:
            return f"accept {action - FIRST_ACCEPT}"
        return ("wait", "offer", "withdraw")[action]

    def wording(self, player: int, action: int) -> str:
        if player < 0 or action == WAIT:
            return super().wording(player, action)
        if action >= FIRST_BUNDLE:
            return f"{'offer' if self.is_offering else 'give'} {self.label(action)}"
        if action >= FIRST_ACCEPT:
            partner = action - FIRST_ACCEPT
            return says(
                "trade {count} with {whom}", count=_cards(len(self.offers[partner])), whom=partner
            )
        return "make an offer" if action == OFFER else "withdraw the offer"

    def public_label(self, action: int) -> str | None:
        return _cards(len(self.touches(action))) if action >= FIRST_BUNDLE else None

    def touches(self, action: int) -> Cards:
        return BUNDLES[action - FIRST_BUNDLE] if action >= FIRST_BUNDLE else ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        is_accept = FIRST_ACCEPT <= action < FIRST_BUNDLE
        return (Spot("Offer", action - FIRST_ACCEPT),) if is_accept else ()

    def zones(self) -> list[Zone]:
        zones = []
        for player, (hand, offer) in enumerate(zip(self.hands, self.offers, strict=False)):
            zones.append(Zone("Hand", without_all(hand, offer), only(player), player))
            zones.append(Zone("Offer", offer, only(player), player, optional=True))
        return zones

    def facts(self, viewer: int | None) -> list[Fact]:
        return [
            self.last_trade(viewer),
            Fact("Offering", self.is_offering, ""),
            Fact("Accepting", 0 if self.partner is None else self.partner + 1, ""),
            *self.clock_facts(),
        ]

    def last_trade(self, viewer: int | None) -> Fact:
        for players, bundles in reversed(self.calls):
            if len(players) == 2 and viewer in players:
                given, got = bundles if viewer == players[0] else bundles[::-1]
                text = f"gave {in_words(given)}, got {in_words(got)}"
                return Fact("Your last trade", BUNDLE_ACTIONS[got], text)
        return Fact("Your last trade", 0, "")

    def prompt(self) -> str:
        if self.is_offering:
            return "Choose the cards to offer. The others learn only how many."
        if self.partner is not None:
            count = _cards(len(self.offers[self.partner]))
            return says("Choose {count} for {whom}.", count=count, whom=self.partner)
        return f"Offer cards of one suit, accept another player's offer, {self.or_wait()}."


def _cards(count: int) -> str:
    return counted(count, "card")
