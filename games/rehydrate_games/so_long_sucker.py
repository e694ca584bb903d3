"""So Long Sucker, by Nash, Hausner, Shapley and Shubik: be the last with a card to play."""

import dataclasses
import enum
import functools
import itertools
import re
from typing import ClassVar

from rehydrate_games.parts import (
    SUIT_WORDS,
    About,
    Cards,
    Fact,
    Limits,
    Packet,
    RehydrateError,
    Rules,
    Settings,
    Spot,
    Suit,
    Zone,
    join_cards,
    joined,
    mask_of,
    one_of,
    ordinal,
    piece,
    plain_card_text,
    quoted,
    register,
    replaced,
    says,
    whole_number,
    win_shares,
    without,
)

# Ranks play no part, so a card is just its suit, and equals the number of its owner.
LETTERS, SYMBOLS = "SHDC", "♠♥♦♣"
CARDS: Cards = tuple(piece(s, LETTERS[s], SYMBOLS[s], 0, s) for s in Suit)

PLACES = 28
NEW = PLACES - 1  # whoever still holds a card can see no stack of this number
# The first action of each kind. A play adds `PLACES * suit + stack`, a gift `4 * suit + player`.
PLAY, NEXT, KILL, DISCARD, GIVE, DONE = 0, 112, 116, 120, 124, 140


class Step(enum.IntEnum):
    ASIDE = 0  # out of turn, to part with prisoners
    PLAY = 1
    NEXT = 2
    KILL = 3


def _tidy_entries(name: str, typed: str) -> str:
    entries = re.findall(r"[^\W_]+", plain_card_text(typed))
    words = ("NONE", "OUT") if name == "hands" else ()
    for entry in entries or [typed] * bool(typed):
        if entry not in words and set(entry) - set(LETTERS):
            example = "SSH-none-out-C" if words else "SH-D"
            raise RehydrateError(
                f"{quoted(entry)} in {name} is not a row of suits. Write as in {name}={example}."
            )
    return "-".join(entry.lower() if entry in words else entry for entry in entries)


def _cards_of(entry: str) -> Cards:
    return tuple(CARDS[LETTERS.index(letter)] for letter in entry if letter.isupper())


@dataclasses.dataclass(frozen=True)
class SoLongSuckerSettings(Settings):
    takes_deal: ClassVar[bool] = False
    players: int = whole_number(4, 2, 4)
    cards: int = whole_number(7, 1, 7)
    gifts: str = one_of("any", "rescue", "never")
    first: int = whole_number(0, 0, 3)
    hands: str = dataclasses.field(default="", metadata={"tidy": _tidy_entries})
    stacks: str = dataclasses.field(default="", metadata={"tidy": _tidy_entries})

    @functools.cached_property
    def deck(self) -> Cards:
        return tuple(sorted(CARDS[: self.players] * self.cards))

    @property
    def packs(self) -> int:
        return self.cards

    @property
    def limits(self) -> Limits:
        # Only a capture, which costs a card, brings cards back. A turn has under 120 actions.
        plays = len(self.deck) * (len(self.deck) + 1) // 2
        return Limits(DONE + 1, 120 * (plays + self.players), rounds=0)

    @property
    def seat_entries(self) -> list[str]:
        whole = [letter * self.cards for letter in LETTERS[: self.players]]
        return self.hands.split("-") if self.hands else whole

    @property
    def stack_entries(self) -> list[str]:
        return self.stacks.split("-") if self.stacks else []

    def check(self) -> None:
        seats = self.seat_entries
        if self.stacks and not self.hands:
            raise RehydrateError("stacks needs hands. Name those too, as in hands=SS-H-D-none.")
        if len(seats) != self.players:
            raise RehydrateError(
                f"hands lists {len(seats)} for {self.players} players. "
                "Give one entry a seat, or change players."
            )
        still_in = [seat for seat, entry in enumerate(seats) if entry != "out"]
        if len(still_in) < 2:
            raise RehydrateError("hands leaves fewer than two players in. Put one back.")
        if self.first not in still_in:
            raise RehydrateError(
                f"first must be a player who is in, not {self.first}. "
                f"Choose from {', '.join(map(str, still_in))}."
            )
        for card in CARDS:
            count = (self.hands + self.stacks).count(card.name)
            if count > self.deck.count(card):
                mend = "raise cards" if card < self.players else "raise players"
                raise RehydrateError(
                    f"The position has {count} of {card}, but this game has "
                    f"{self.deck.count(card)}. Take some out, or {mend}."
                )
            if card.name * 2 in self.stacks:
                raise RehydrateError(
                    f"Two of {card} touch in a stack, which would have been captured. Part them."
                )


@register
class SoLongSucker(Rules[SoLongSuckerSettings]):
    about = About(
        name="so_long_sucker",
        title="So Long Sucker",
        designer="John Nash, Mel Hausner, Lloyd Shapley and Martin Shubik",
        summary="Stack cards, take prisoners, and hand the turn to whoever can least afford it.",
        settings=SoLongSuckerSettings,
        small="players=2,cards=3",
        hidden_cards=False,
        players=range(2, 5),
    )

    hands: tuple[Cards, ...]  # each sorted
    stacks: tuple[Cards, ...]  # each from the bottom
    still_in: tuple[int, ...]
    played_last: tuple[int, ...] = ()  # those still in who have played a card, the latest first
    on_turn: int
    step: Step
    waiting: tuple[int, ...] = ()  # holders of prisoners who may still act before this turn
    in_question = 0  # the stack that was just played on, during NEXT and KILL

    def packets(self) -> list[Packet]:
        return []

    def set_up(self, piles: list[Cards]) -> None:
        seats = self.settings.seat_entries
        self.hands = tuple(tuple(sorted(_cards_of(entry))) for entry in seats)
        self.stacks = tuple(map(_cards_of, self.settings.stack_entries))
        self.still_in = tuple(seat for seat, entry in enumerate(seats) if entry != "out")
        self.start_turn(self.settings.first)

    def prisoners(self, player: int) -> list[int]:
        """The suits of them."""
        return [int(card) for card in dict.fromkeys(self.hands[player]) if card != player]

    def moves(self) -> list[int]:
        if self.step is Step.NEXT:
            return [NEXT + player for player in self.may_follow(self.stacks[self.in_question])]
        if self.step is Step.KILL:
            return [KILL + card for card in sorted(set(self.stacks[self.in_question]))]
        if self.step is Step.ASIDE:
            return [*self.partings(), DONE]
        places = (*range(len(self.stacks)), NEW)
        suits = dict.fromkeys(self.hands[self.player])
        plays = [PLAY + PLACES * suit + place for suit in suits for place in places]
        return plays + self.partings() if self.settings.gifts == "any" else plays

    def partings(self) -> list[int]:
        suits, others = self.prisoners(self.player), without(self.still_in, self.player)
        gifts = [GIVE + 4 * suit + other for suit in suits for other in others]
        return [DISCARD + suit for suit in suits] + gifts

    def may_follow(self, stack: Cards) -> list[int]:
        absent = [player for player in self.still_in if player not in stack]
        return absent or [max(self.still_in, key=stack[::-1].index)]

    def suit_and_stack(self, action: int) -> tuple[int, Cards]:
        """What a play lays, and on what."""
        suit, place = divmod(action - PLAY, PLACES)
        return suit, () if place == NEW else self.stacks[place]

    def play(self, action: int) -> None:
        if action < NEXT:
            self.lay(*divmod(action - PLAY, PLACES))
        elif action < KILL:
            self.start_turn(action - NEXT)
        elif action < DISCARD:
            self.capture(killed=action - KILL)
        elif action < GIVE:
            self.part_with(action - DISCARD, receiver=None)
        elif action < DONE:
            self.part_with(*divmod(action - GIVE, 4))
        else:
            self.ask_the_next()

    def start_turn(self, player: int) -> None:
        self.on_turn, self.in_question, gifts = player, 0, self.settings.gifts
        if gifts == "any" or (gifts == "rescue" and not self.hands[player]):
            others = (*range(player + 1, len(self.hands)), *range(player))
            self.waiting = tuple([p for p in others if self.hands[p].count(p) < len(self.hands[p])])
        self.ask_the_next()

    def ask_the_next(self) -> None:
        if self.waiting:
            self.player, self.waiting, self.step = self.waiting[0], self.waiting[1:], Step.ASIDE
        else:
            self.take_turn()

    def take_turn(self) -> None:
        self.player, self.step = self.on_turn, Step.PLAY
        if not self.hands[self.player]:
            self.drop_out()

    def part_with(self, suit: int, receiver: int | None) -> None:
        self.remove_from_hand(suit)
        if receiver is not None:
            self.add_to_hand(receiver, (CARDS[suit],))
        if self.step is Step.PLAY:
            self.take_turn()
        elif not self.prisoners(self.player):
            self.ask_the_next()

    def lay(self, suit: int, place: int) -> None:
        self.remove_from_hand(suit)
        self.played_last = (self.player, *[p for p in self.played_last if p != self.player])
        self.in_question = place = min(place, len(self.stacks))
        below = self.stacks[place] if place < len(self.stacks) else ()
        stack = (*below, CARDS[suit])
        self.stacks = replaced(self.stacks, place, stack)
        if not below or below[-1] != suit:
            self.step, choices = Step.NEXT, self.may_follow(stack)
            if len(choices) == 1:
                self.start_turn(choices[0])
        elif suit in self.still_in:
            self.player, self.step = suit, Step.KILL
            if len(set(stack)) == 1:
                self.capture(killed=suit)
        else:
            self.announce(says("{Who} [is|are] out, so the captured stack is discarded.", who=suit))
            self.lift_stack()
            self.start_turn(self.player)

    def capture(self, killed: int) -> None:
        won = without(self.lift_stack(), CARDS[killed])
        self.add_to_hand(self.player, won)
        told = "{Who} [captures|capture] the stack and [keeps|keep] {count} of its cards."
        self.announce(says(told, who=self.player, count=len(won)))
        self.start_turn(self.player)

    def lift_stack(self) -> Cards:
        place, stacks = self.in_question, self.stacks
        self.stacks = stacks[:place] + stacks[place + 1 :]
        return stacks[place]

    def drop_out(self) -> None:
        player = self.player
        self.still_in = without(self.still_in, player)
        self.played_last = tuple(other for other in self.played_last if other != player)
        news = says("{Who} [has|have] no card to play and [is|are] out.", who=player)
        if len(self.still_in) == 1:
            survivors = [seat in self.still_in for seat in range(len(self.hands))]
            result = says("{Who} [wins|win].", who=self.still_in)
            self.finish(win_shares(survivors), joined([news, result]))
            return
        self.announce(news)
        later = [other for other in self.still_in if other > player]
        self.start_turn((self.played_last or later or self.still_in)[0])

    def remove_from_hand(self, suit: int) -> None:
        hand = without(self.hands[self.player], CARDS[suit])
        self.hands = replaced(self.hands, self.player, hand)

    def add_to_hand(self, player: int, cards: Cards) -> None:
        self.hands = replaced(self.hands, player, tuple(sorted(self.hands[player] + cards)))

    def label(self, action: int) -> str:
        suit = join_cards(self.touches(action))
        if action < NEXT:
            place = (action - PLAY) % PLACES
            return f"play {suit} on {'new stack' if place == NEW else f'stack {place}'}"
        if action < KILL:
            return f"next player {action - NEXT}"
        if action < DISCARD:
            return f"kill {CARDS[action - KILL]}"
        if action < GIVE:
            return f"discard {suit}"
        return f"give {suit} to player {(action - GIVE) % 4}" if action < DONE else "done"

    def wording(self, player: int, action: int) -> str:
        if NEXT <= action < KILL:
            return says("give the turn to {whom}", whom=action - NEXT)
        if action == DONE:
            return "keep the prisoners"
        if KILL <= action < DISCARD:
            return f"kill a {SUIT_WORDS[action - KILL][:-1]}"
        card = f"a {SUIT_WORDS[self.touches(action)[0]][:-1]}"
        if action >= GIVE:
            return says("give {card} to {whom}", card=card, whom=(action - GIVE) % 4)
        if action >= DISCARD:
            return f"discard {card}"
        place = (action - PLAY) % PLACES
        return f"play {card} on {'a new' if place == NEW else f'the {ordinal(place)}'} stack"

    def touches(self, action: int) -> Cards:
        if action < NEXT:
            return (CARDS[(action - PLAY) // PLACES],)
        if DISCARD <= action < DONE:
            return (CARDS[action - DISCARD if action < GIVE else (action - GIVE) // 4],)
        return ()

    def targets(self, action: int) -> tuple[Spot, ...]:
        if action < NEXT:
            return (Spot(f"Stack {min((action - PLAY) % PLACES, len(self.stacks))}"),)
        if action < KILL:
            return (self.hand_spot(action - NEXT),)
        if action < DISCARD:
            return (Spot(f"Stack {self.in_question}", card=CARDS[action - KILL]),)
        return (self.hand_spot((action - GIVE) % 4),) if GIVE <= action < DONE else ()

    def hand_spot(self, player: int) -> Spot:
        return Spot(f"Hand {SYMBOLS[player]}", player)

    def all_places(self) -> enumerate[Cards]:
        return enumerate(self.stacks + ((),) * (len(self.settings.deck) - len(self.stacks)))

    def zones(self) -> list[Zone]:
        stacks = [Zone(_stack_title(n), stack, optional=True) for n, stack in self.all_places()]
        return stacks + [
            Zone(self.hand_spot(seat).zone, hand, owner=seat, optional=seat not in self.still_in)
            for seat, hand in enumerate(self.hands)
        ]

    def facts(self, viewer: int | None) -> list[Fact]:
        out = [seat for seat in range(len(self.hands)) if seat not in self.still_in]
        names = ", ".join(f"player {seat} ({SUIT_WORDS[seat]})" for seat in out)
        # A zone's tensor only counts cards, and the order of each suit's highest matters too.
        orders = [Fact(f"Order of stack {n}", _order(s[::-1]), "") for n, s in self.all_places()]
        return [
            *orders,
            Fact("Out", mask_of(out), names).of_each("", dict.fromkeys(out, "out")),
            Fact("Played last", _order(self.played_last), ""),
            Fact("Waiting", _order(self.waiting), ""),
            Fact("On turn", self.on_turn, ""),
            Fact("Step", self.step, ""),
            Fact("Stack in question", self.in_question, ""),
        ]

    def prompt(self) -> str:
        stack = says("the {n} stack", f"stack {self.in_question}", n=ordinal(self.in_question))
        if self.step is Step.NEXT:
            return says("Give the next turn to a player whose suit is not in {stack}.", stack=stack)
        if self.step is Step.KILL:
            return says(
                "You capture {stack}. Kill one of its cards and keep the rest.", stack=stack
            )
        if self.step is Step.ASIDE:
            plight = "" if self.hands[self.on_turn] else ", who is out unless given a card"
            told = "{Who} [is|are] next{plight}. Give or discard prisoners, or be done."
            return says(told, who=self.on_turn, plight=plight)
        may_part = self.settings.gifts == "any" and self.prisoners(self.player)
        first = " You may first give or discard prisoners." if may_part else ""
        return f"Play a card on a stack, or start a new one.{first}"

    def layout(self) -> str:
        hands, stacks = (
            "/".join([join_cards(cards, "") for cards in piles])
            for piles in (self.hands, self.stacks)
        )
        # Between two players the turn never goes back: the first one out ends the game.
        order = self.played_last if len(self.still_in) > 2 else ()
        players = "".join(map(str, itertools.chain(self.still_in, "<", order, ">", self.waiting)))
        return f"{hands} {stacks} {players} {self.on_turn} {self.step.name} {self.in_question}"


@functools.cache
def _stack_title(number: int) -> str:
    return says("{place} stack", f"Stack {number}", place=ordinal(number))


def _order(suits: tuple[int, ...]) -> int:
    """The suits in the order that they first appear, as one number."""
    return sum((suit + 1) * 5**place for place, suit in enumerate(dict.fromkeys(suits)))
