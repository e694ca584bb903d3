"""The questions about a card game's deals and moves, put to one player."""

import contextlib
import random
from collections.abc import Iterable, Mapping
from typing import Any

from rehydrate.session.messages import worded
from rehydrate.story.questions import Impossible, Option, Question, Teller
from rehydrate_games.parts.cards.card import Card, Cards, without_all
from rehydrate_games.parts.chance import picked
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import EVERYONE, SIMULTANEOUS, only, sees
from rehydrate_games.parts.words import YOU

OWN_CARDS, OWN_MOVE = "Your cards?", "What did you do?"


def names_for(seat: int, seats: int) -> list[str]:
    others = [f"Player {other}" if seats > 2 else "Opponent" for other in range(seats)]
    return [YOU if other == seat else name for other, name in enumerate(others)]


def name_of(player: int, seat: int, seats: int) -> str:
    """In mid-sentence."""
    return "you" if player == seat else f"player {player}" if seats > 2 else "the other player"


def about_a_move(mover: int, seat: int, seats: int) -> Question:
    return Question(f"What did {name_of(mover, seat, seats)} do?", player=mover)


def options_at(position: Rules[Any], mover: int, seat: int, actions: Iterable[int]) -> list[Option]:
    """Each move as that seat would see it. Secret ones that look alike are one."""
    names, found = names_for(seat, position.settings.seats), dict[str, Option]()
    is_open = mover == seat or position.current_player() == SIMULTANEOUS
    for action in actions:
        if (public := None if is_open else position.public_label(action)) is not None:
            logged = public and f"; {mover} {public}"
            option = Option(action, public or "nothing", public or "nothing", (), logged)
        else:
            label, words = position.action_to_string(mover, action), position.wording(mover, action)
            at_once = position.current_player() == SIMULTANEOUS
            cards = position.touches_of(mover, action) if at_once else position.touches(action)  # type: ignore[attr-defined]
            option = Option(action, label, worded(words, names), cards, f"; {mover} {label}")
        found.setdefault(option.label, option)
    return list(found.values())


def told_event(position: Rules[Any], teller: Teller) -> int:
    """What chance did, where it dealt no card."""
    labels = {action: position.action_to_string(-1, action) for action in position.legal_actions()}
    options = [Option(action, text, text, (), f"; {text}") for action, text in labels.items()]
    return teller.choose(position, Question("What came up?"), [options]).action


def told_deal(position: Rules[Any], seat: int, teller: Teller) -> dict[int, Cards]:
    """The cards that this seat sees of each pile that is being dealt. Their own are asked first."""
    piles = {n: p for n, p in enumerate(position.deal.piles) if p.missing}
    seen = {n: pile for n, pile in piles.items() if sees(seat, pile.packet.seen_by)}
    if position._then is None:
        texts = _questions_of_a_deal(position, seat)
    else:
        is_own = [pile.packet.seen_by == only(seat) for pile in seen.values()]
        texts = dict.fromkeys(seen, "What did you draw?" if all(is_own) else "What was turned up?")
    order = sorted(seen, key=lambda number: texts[number] != OWN_CARDS)
    if order and texts[order[0]] == OWN_CARDS:
        teller.own_hand = len(teller.answers)
    asked = {
        n: Question(texts[n], seen[n].missing, is_ordered=seen[n].packet.ordered) for n in order
    }
    return teller.deal(position, asked)


def unseen_fillers(position: Rules[Any], told: Mapping[int, Cards]) -> dict[int, Cards]:
    """For the piles that are dealt unseen: any cards but those that are about to be seen."""
    rng, spare, found = random.Random(0), position.deal.stock, {}
    for card in (card for cards in told.values() for card in cards):
        with contextlib.suppress(ValueError):
            spare = without_all(spare, [card])
    for number, pile in enumerate(position.deal.piles):
        if pile.missing and number not in told:
            cards = picked(pile.packet.among or spare, pile.missing, rng.random)
            spare = spare if pile.packet.among else without_all(spare, cards)
            found[number] = tuple(cards if pile.packet.ordered else sorted(cards))
    return found


def seen_twice(card: Card, position: Rules[Any]) -> Impossible:
    if position.settings.kinds.count(card) > 1:
        return Impossible(f"Every {card} has been seen already.")
    return Impossible(f"{card} has been seen already, somewhere else.")


def _questions_of_a_deal(position: Rules[Any], seat: int) -> dict[int, str]:
    """Packets have no names, so a trial deal shows in which zone each one lands."""
    trial, seats = position, position.settings.seats
    while trial.dealing and trial._then is None:
        trial = trial.child(trial.legal_actions()[0])
    texts = {}
    for number, pile in enumerate(trial.deal.piles):
        zones = [z for z in trial.zones() if z.cards and z.seen_by == pile.packet.seen_by]
        zone = max(zones, key=lambda z: len(set(z.cards) & set(pile.cards)), default=None)
        if pile.packet.seen_by != EVERYONE or (zone and zone.owner == seat):
            texts[number] = OWN_CARDS
        elif zone is None or zone.owner is not None:
            owner = (
                name_of(zone.owner, seat, seats) if zone and zone.owner is not None else "others"
            )
            texts[number] = f"The cards of {owner}?"
        else:
            what = "card is" if pile.packet.size == 1 else "cards are"
            order = ", in reading order" * (pile.packet.ordered and pile.packet.size > 1)
            texts[number] = f"Which {what} face up ({zone.name.lower()}{order})?"
    return texts
