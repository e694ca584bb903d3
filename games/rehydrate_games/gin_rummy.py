"""Gin Rummy, traditional: gather sets and runs, and knock when little else is left."""

import dataclasses

from rehydrate_games.parts import (
    ALL_CARDS,
    About,
    Card,
    Cards,
    Fact,
    Limits,
    RummiesSettings,
    RummyRules,
    Spot,
    Zone,
    joined,
    melds,
    register,
    replaced,
    rummy,
    says,
    whole_number,
)

KNOCK = rummy.OWN_ACTIONS  # plus the number of the card discarded
DONE = KNOCK + 52
MELD = DONE + 1  # plus the meld's place in `all_melds`


@dataclasses.dataclass(frozen=True)
class GinRummySettings(RummiesSettings):
    target: int = whole_number(100, 1)
    rounds: int = whole_number(30, 1)
    knock_below: int = whole_number(10, 1)
    gin_bonus: int = whole_number(20, 0)
    undercut_bonus: int = whole_number(10, 0)
    gin_safe: bool = False
    wall: int = whole_number(2, 0, 48)
    min_meld: int = whole_number(3, 2, 3)
    discard_taken: bool = False

    @property
    def shortest(self) -> int:
        return self.min_meld

    @property
    def limits(self) -> Limits:
        a_round = self.most_pips(self.hand_size) + max(self.gin_bonus, self.undercut_bonus)
        margin = min(self.rounds * a_round, self.target - 1 + a_round)
        return Limits(
            actions=MELD + len(melds.all_melds(self.min_meld)),
            moves=self.rounds * (2 * self.max_turns + self.hand_size // self.min_meld + 1),
            highest_return=margin if self.returns == "margin" else 1,
            rounds=self.rounds,
            draws=True,
            shown=self.rounds * 2 * self.hand_size,
        )

    def check(self) -> None:
        self.check_stock(self.wall + 1, "wall")


@register
class GinRummy(RummyRules[GinRummySettings]):
    about = About(
        name="gin_rummy",
        title="Gin Rummy",
        designer="Traditional",
        summary="Gather sets and runs in secret, and knock when little else is left.",
        settings=GinRummySettings,
        small="ranks=4,suits=2,hand_size=2,min_meld=2,knock_below=5,wall=0,max_turns=2,rounds=1,"
        "returns=margin,deal=2S",
        hidden_cards=True,
    )

    has_knocked: bool
    melds: tuple[int, ...]  # that the knocker has laid
    defence: tuple[int, tuple[int, ...], int] | None = None  # the other hand's counted Layout

    def shuffle_and_deal(self) -> None:
        self.has_knocked, self.melds, self.defence = False, (), None
        super().shuffle_and_deal()

    def discardable(self) -> list[Card]:
        return list(self.hand) if self.settings.discard_taken else super().discardable()

    def is_low(self, hand: int) -> bool:
        return melds.deadwood(hand, self.settings.min_meld) < self.settings.knock_below

    def moves_after_drawing(self) -> list[int]:
        hand, shortest = melds.meld_mask(self.hand), self.settings.min_meld
        if self.has_knocked:
            fitting = [meld for meld in melds.melds_in(hand, shortest) if self.is_low(hand ^ meld)]
            done = [DONE] if melds.pips(hand) < self.settings.knock_below else []
            return done + sorted(MELD + melds.all_melds(shortest).index(meld) for meld in fitting)
        cards = self.discardable()
        discards = [rummy.DISCARD + card for card in cards]
        if melds.deadwood(hand, shortest) - 10 >= self.settings.knock_below:
            return discards  # no card is worth more than 10
        return discards + [KNOCK + card for card in cards if self.is_low(hand ^ melds.BIT[card])]

    def play(self, action: int) -> None:
        if action < KNOCK:
            super().play(action)
        elif action < DONE:
            self.discard(ALL_CARDS[action - KNOCK])
            self.has_knocked = True
            self.lay_open(self.player)
        elif action == DONE:
            self.count_the_hands()
        else:
            self.melds += (self.meld_of(action),)
            self.shed(self.player, *self.touches(action))

    def end_turn(self) -> None:
        if self.deal.cards_left <= self.settings.wall:
            self.end_void_round("The stock has run low.")
        else:
            super().end_turn()

    def count_the_hands(self) -> None:
        settings, knocker, other = self.settings, self.player, 1 - self.player
        self.lay_open(other)
        own, held = melds.pips(melds.meld_mask(self.hand)), melds.meld_mask(self.hands[other])
        is_safe = settings.gin_safe and not own
        self.defence = melds.best_layout(held, () if is_safe else self.melds, settings.min_meld)
        theirs, laid, laid_off = self.defence
        if own < theirs or is_safe:
            winner, points = knocker, theirs - own + (0 if own else settings.gin_bonus)
            reason = "the knock" if own else "gin"
        else:
            winner, points, reason = other, own - theirs + settings.undercut_bonus, "the undercut"
        kept = held - sum(laid) - laid_off
        steps = [("[melds|meld]", melds.named(*laid)), ("[lays|lay] off", melds.named(laid_off))]
        steps += [("[keeps|keep]", melds.named(kept) or "nothing")]
        done = [says(f"{verb} {{cards}}", who=other, cards=cards) for verb, cards in steps if cards]
        bonus = settings.undercut_bonus if winner == other else settings.gin_bonus * (not own)
        count = f"That is {theirs} against {own}."
        told = "That is {theirs} in deadwood, against {whom's} {own}."
        why = f"{reason}: a difference of {points - bonus}" + f" and a bonus of {bonus}" * bool(
            bonus
        )
        news = says(
            "{Whom} {done}. {count} {Who} [scores|score] {points} for {why}.",
            who=winner,
            whom=other,
            done=joined(done, "; "),
            count=says(told, count, theirs=theirs, whom=knocker, own=own),
            points=points,
            why=says("{why}", reason, why=why),
        )
        self.end_round(replaced((0, 0), winner, points), news)

    def is_decided(self) -> bool:
        return max(self.scores) >= self.settings.target or super().is_decided()

    def meld_of(self, action: int) -> int:
        return melds.all_melds(self.settings.min_meld)[action - MELD]

    def label(self, action: int) -> str:
        if action < KNOCK:
            return super().label(action)
        if action < DONE:
            return f"knock {ALL_CARDS[action - KNOCK]}"
        return "done" if action == DONE else f"meld {melds.named(self.meld_of(action))}"

    def wording(self, player: int, action: int) -> str:
        if player >= 0 and KNOCK <= action <= DONE:
            return (
                "count the hands" if action == DONE else f"knock with {ALL_CARDS[action - KNOCK]}"
            )
        return super().wording(player, action)

    def touches(self, action: int) -> Cards:
        if action < KNOCK:
            return super().touches(action)
        if action < DONE:
            return (ALL_CARDS[action - KNOCK],)
        return () if action == DONE else melds.cards_of(self.meld_of(action))

    def targets(self, action: int) -> tuple[Spot, ...]:
        if action < KNOCK:
            return super().targets(action)
        return () if action == DONE else (Spot("Knock"),)

    def zones(self) -> list[Zone]:
        return [*self.pile_zones(), Zone("Knock", rummy.spread_out(self.melds)), *self.hand_zones()]

    def screen_zones(self) -> list[Zone]:
        """Once the hands are counted, each is laid out in its parts."""
        if self.defence is None:
            return self.zones()
        zones, (_, laid, laid_off) = self.pile_zones(), self.defence
        for player, hand in enumerate(map(melds.meld_mask, self.hands)):
            own, off = (self.melds, 0) if player == self.player else (laid, laid_off)
            parts = {
                "Melds": rummy.spread_out(own),
                "Laid off": melds.cards_of(off),
                "Deadwood": melds.cards_of(hand & ~sum(own) & ~off),
            }
            zones += [
                Zone(name, cards, owner=player, optional=True) for name, cards in parts.items()
            ]
        return zones

    def facts(self, viewer: int | None) -> list[Fact]:
        target = self.settings.target
        hand = 0 if viewer is None or self.final_returns else melds.meld_mask(self.hands[viewer])
        least, laid, _ = melds.best_layout(hand, (), self.settings.min_meld)
        loose = f"{least}: {melds.named(hand - sum(laid))}" if least else "none"
        return [
            Fact("Your deadwood", least, loose * bool(hand)),
            Fact("Has knocked", self.has_knocked, ""),
            Fact("Target", target, str(target) * (self.most_rounds > 1)),
            *self.turn_facts(viewer),
        ]

    def prompt(self) -> str:
        limit = self.settings.knock_below
        if self.has_knocked:
            return f"Lay out your melds one by one. You can be done once under {limit} is left."
        if self.has_drawn:
            return (
                f"Discard {self.what_to_discard()}. "
                f"You may knock with it if that leaves under {limit} in deadwood."
            )
        return super().prompt()
