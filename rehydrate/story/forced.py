"""Following a story by force: a hidden card becomes whatever the story needs it to be.

Such a position may contradict its own past, but what it records of the one player's evidence is
true. The game's determinizer reads nothing else, so at the end it can find a history that fits.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self, cast

import pyspiel

from rehydrate.story import asking
from rehydrate.story.questions import Impossible, Option, Teller
from rehydrate_games.parts.cards.card import Card, Cards, replaced, without
from rehydrate_games.parts.determinize.constraints import Evidence
from rehydrate_games.parts.determinize.replay import Replayer
from rehydrate_games.parts.determinize.sampler import Namer
from rehydrate_games.parts.hands import HandRules
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import CHANCE, EVERYONE, sees
from rehydrate_games.parts.spiel.game import CardGame, state_after
from rehydrate_solvers.support.plugins import module_for

# The random numbers that a search for a history may use: at least, and for each entry of the log.
LEAST_EFFORT, EFFORT_AN_ENTRY = 60_000, 1_500


class Forcing(Rules[Any]):
    """Mixed into a game's rules. A game's own goes in `games/`, under the name FORCING."""

    seat: int
    teller: Teller

    def holding(self, cards: Cards) -> "Forcing":
        """A copy in which the mover has just these cards."""
        return self

    def offers(self) -> Iterator[list[Option]]:
        """The moves of another player, with any hand."""
        yield self._options()
        if (with_all := self.holding(self.settings.kinds)) is not self:
            yield with_all._options()
            for card in dict.fromkeys(self.settings.kinds):
                yield self.holding((card,))._options()

    def unspoken_move(self) -> int | None:
        """One of another player's that a person need not mention, since they learn nothing."""
        return None

    def forced(self, action: int) -> Self:
        child = self.copied()
        child.log += (self._move_event(action),)
        child.play(action)
        return child

    def fault(self) -> str | None:
        """Why no history can fit, if that is quick to tell."""
        return None

    def could_be_held(self) -> set[Card] | None:
        """By the mover. None for any card."""
        return None

    def shown_by(self, player: int, count: int) -> Cards:
        name = asking.name_of(player, self.seat, self.settings.seats)
        return self.teller.cards(self, f"Which cards did {name} show?", count)

    def dealt(self, card: Card) -> Self:
        child, deal = self.copied(), self.deal
        pile = deal.piles[deal.complete]
        if not pile.packet.among and card not in deal.stock:  # it was standing in for another
            for number, other in enumerate(deal.piles):
                is_unseen = not (sees(self.seat, other.packet.seen_by) or other.packet.among)
                if is_unseen and other.pool == pile.pool and card in other.drawn:
                    other = other._replace(drawn=(*without(other.drawn, card), deal.stock[0]))
                    stock = tuple(sorted((*deal.stock[1:], card)))
                    child.deal = deal._replace(
                        piles=replaced(deal.piles, number, other), stock=stock
                    )
                    break
            else:
                raise asking.seen_twice(card, self)
        child._take_card(card)
        return child

    def _options(self) -> list[Option]:
        return asking.options_at(self, self.player, self.seat, self.moves())


class ForcingHands(Forcing, HandRules[Any]):
    _has_swapped = False

    def holding(self, cards: Cards) -> "Forcing":
        if sees(self.seat, self.who_sees_hand(self.player)):
            return self
        copy = self.copied()
        copy.hands = replaced(self.hands, self.player, cards)
        return copy

    def shed(self, hand: int, *cards: Card) -> None:
        self.hold(hand, cards)
        super().shed(hand, *cards)

    def hold(self, hand: int, cards: Sequence[Card]) -> None:
        spare = list((Counter(self.hands[hand]) - Counter(cards)).elements())
        if (room := len(self.hands[hand]) - len(cards)) < 0:
            raise Impossible("That hand has too few cards for it.")
        self.hands = replaced(self.hands, hand, tuple(sorted([*cards, *spare[:room]])))

    def swap_hands(self, first: int, second: int) -> None:
        self._has_swapped = True
        super().swap_hands(first, second)
        self._has_swapped = False

    def expose(self, hand: int, audience: int = EVERYONE) -> None:
        size = len(self.hands[hand])
        if hand == self.seat and self._has_swapped:
            self.hold(hand, self.teller.cards(self, asking.OWN_CARDS, size))
        elif hand >= self.settings.seats:
            self.hold(hand, self.teller.cards(self, "Which cards were turned over?", size))
        elif hand != self.seat and sees(self.seat, audience):
            self.hold(hand, self.shown_by(hand, size))
        super().expose(hand, audience)

    def could_be_held(self) -> set[Card] | None:
        evidence = self.evidence(self.seat)
        return {*_never_seen(evidence), *evidence.hands[self.player].known}

    def fault(self) -> str | None:
        deals = (*self.earlier, (self.deal, self.clues))
        faults = (
            self._fault_in(Evidence(deal, clues, len(self.hands), self.seat))
            for deal, clues in deals
        )
        return next(filter(None, faults), None)

    def _fault_in(self, evidence: Evidence) -> str | None:
        sighted = Counter(sighting.card for sighting in evidence.sightings)
        for card in sighted - sum(evidence.unseen, Counter()):
            return str(asking.seen_twice(card, self))
        taken: set[int] = set()
        for (hand, time, card), slots in zip(
            evidence.sightings, Namer(evidence).places, strict=True
        ):
            # With one stock, giving each card the earliest draw that it can have is never wrong.
            free = [slot for slot in slots if slot not in taken or evidence.unseen[1:]]
            taken.update(free[:1])
            if not free:
                name = asking.name_of(evidence.hands.index(hand), self.seat, self.settings.seats)
                if hand.last_without(card, time) < 0:
                    return f"It leaves no room for a card that {name} is known to hold."
                lacked = "none of that suit" if hand.lacks else "no such card"
                return f"Earlier play showed that {name} had {lacked}, so {card} cannot be there."
        return None


def _never_seen(evidence: Evidence) -> Counter[Card]:
    return sum(evidence.unseen, Counter()) - Counter(each.card for each in evidence.sightings)


def forcing_for(game: pyspiel.Game) -> type[Forcing] | None:
    """None for a game that must be followed by sampling."""
    if not (isinstance(game, CardGame) and game.hidden_cards):
        return None
    if module := module_for(game, f"{__package__}.games"):
        return cast(type[Forcing], module.FORCING)
    leaves_clues = issubclass(game.rules, HandRules) and not game.opening.has_secret_moves
    if leaves_clues and game.rules.determinizer is HandRules.determinizer:
        return type(game.rules.__name__, (ForcingHands, game.rules), {})
    return None


class Forced:
    def __init__(self, game: CardGame, forcing: type[Forcing], seat: int, teller: Teller) -> None:
        self._game, self._seat, self._teller = game, seat, teller
        self.position = object.__new__(forcing)
        self.position.__dict__ = vars(game.opening) | {"seat": seat, "teller": teller}

    def step(self) -> None:
        position, seat, teller = self.position, self._seat, self._teller
        if position.dealing:
            told = asking.told_deal(position, seat, teller)
            for _, cards in sorted((told | asking.unseen_fillers(position, told)).items()):
                for card in cards:
                    position = position.dealt(card)
                    teller.accept(position)
        elif (mover := position.current_player()) == CHANCE:
            position = position.child(asking.told_event(position, teller))
        elif mover != seat and (action := position.unspoken_move()) is not None:
            position = position.forced(action)
        else:
            offers = [position._options()] if mover == seat else position.offers()
            question = asking.about_a_move(mover, seat, position.settings.seats)
            position = position.forced(teller.choose(position, question, offers).action)
        teller.accept(position)
        self.position = position

    def state_at(self, position: Forcing) -> pyspiel.State:
        """A whole game that the player could not tell from this one."""
        if fault := position.fault():
            raise Impossible(fault)
        rng, effort = random.Random(0), LEAST_EFFORT + EFFORT_AN_ENTRY * len(position.log)
        numbers = (rng.random() for _ in range(effort))
        replayer = Replayer(self._game.opening, position, [], self._seat)
        replayer.most_steps = effort // 50
        try:
            replay = replayer.using(position.determinizer(self._seat))(numbers.__next__)
        except (StopIteration, RuntimeError, ValueError, LookupError):  # what gives up, and how
            raise Impossible("No hidden cards were found that fit it and all before it.") from None
        return state_after(self._game, replay.actions)
