"""One hand that passes between players, who change cards in secret, and what each can know."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from rehydrate_games.parts.cards.card import Card, Cards
from rehydrate_games.parts.chance import Sampler, picked
from rehydrate_games.parts.determinize.rejection import ATTEMPTS, History
from rehydrate_games.parts.seats import CHANCE


@dataclasses.dataclass(frozen=True)
class Turn:
    """One player's time with the hand. Others know only the claim and how many were thrown."""

    player: int
    taken: Cards  # empty for the player who was dealt the hand
    hand: Cards
    thrown: Cards = ()
    claim: tuple[int, ...] = ()


def chosen_cards(hand: Cards, bits: int) -> Cards:
    return tuple(card for place, card in enumerate(hand) if bits >> place & 1)


def rethrown_history(
    opening: Any, position: Any, history: History, player: int, sampler: Sampler
) -> list[int]:
    """As in resampling.py, for rules with `turns`, in which turn i draws pile i of the deal.

    The others' secret moves are throws, and each one that fits is taken to be equally likely.
    """
    piles, throws = _determinized(position, player, sampler)
    determinization, actions = opening, []
    for actor, action in history:
        if determinization.shuffles == position.shuffles and actor == CHANCE:
            pile, number = determinization.deal.open_pile, len(determinization.deal.piles) - 1
            action = int(sorted(set(piles[number]) - set(pile.fixed))[len(pile.drawn)])
        elif (
            determinization.shuffles == position.shuffles
            and determinization.public_label(action) is not None
        ):
            thrown = throws[len(determinization.turns) - 1]
            action = next(
                a
                for a in determinization.legal_actions()
                if set(determinization.touches(a)) == thrown
            )
        actions.append(action)
        determinization = determinization.child(action)
    return actions


class _Slot:
    """A card that was dealt. `card` is None until the player's sightings, or a guess, name it."""

    def __init__(self, card: Card | None) -> None:
        self.card = card


def _determinized(
    position: Any, player: int, sampler: Sampler
) -> tuple[list[Cards], list[set[Card]]]:
    """What each turn of this round drew and threw, in a world that fits the player's sightings."""
    turns: Sequence[Turn] = position.turns or [Turn(position.player, (), ())]
    piles = []
    for turn, pile in zip(turns, position.deal.piles, strict=False):
        known = pile.fixed + (pile.drawn if turn.player == player else ())
        piles.append(
            [*map(_Slot, known), *(_Slot(None) for _ in range(pile.packet.size - len(known)))]
        )

    hand: list[_Slot] = []
    throws: list[list[_Slot]] = []
    sightings = [(index, turn) for index, turn in enumerate(turns) if turn.player == player]
    for index, turn in sightings:
        hand = _fitting_turns(hand, piles[len(throws) : index], turn.taken, throws, sampler)
        throws.append([slot for slot in hand if slot.card in turn.thrown])
        hand = [slot for slot in hand if slot not in throws[-1]]
        hand += piles[index] if index < len(piles) else []
    shown_at_end = position.hand if position.is_terminal() else None
    _fitting_turns(hand, piles[len(throws) :], shown_at_end, throws, sampler)

    slots = [slot for pile in piles for slot in pile]
    named = {slot.card for slot in slots} | set(position.deal.on_top)
    pool = [card for card in position.settings.deck if card not in named]
    own = position.deal.open_pile if turns[-1].player == player else None
    if own is not None and own.drawn:
        # Half-way through a draw of one's own, which rises: the rest of it is still in the stock.
        higher = picked([card for card in pool if card > own.drawn[-1]], own.missing, sampler)
        for slot, card in zip(slots[-own.missing :], higher, strict=True):
            slot.card = card
            pool.remove(card)
    for slot in slots:
        if slot.card is None:
            (slot.card,) = picked(pool, 1, sampler)
            pool.remove(slot.card)
    return [_cards(pile) for pile in piles], [set(_cards(throw)) for throw in throws]


def _fitting_turns(
    hand: list[_Slot],
    piles: list[list[_Slot]],
    seen_next: Cards | None,
    throws: list[list[_Slot]],
    sampler: Sampler,
) -> list[_Slot]:
    """Play others' turns at random until they leave `seen_next`. Adds to `throws`."""
    kept = seen_next or ()
    for _ in range(ATTEMPTS):
        held, tried = hand, []
        for pile in piles:
            spare = [slot for slot in held if slot.card not in kept]
            tried.append(picked(spare, len(pile) if held else 0, sampler))
            held = [slot for slot in held if slot not in tried[-1]] + pile
        if seen_next is None or all(slot.card in (None, *kept) for slot in held):
            throws += tried
            new = [card for card in kept if card not in _cards(held)]
            blanks = [slot for slot in held if slot.card is None]
            for slot, card in zip(blanks, picked(new, len(new), sampler), strict=False):
                slot.card = card
            return held
    raise RuntimeError(f"None of {ATTEMPTS} ways to throw fits the hand that was seen.")


def _cards(slots: list[_Slot]) -> Cards:
    return tuple(slot.card for slot in slots if slot.card is not None)
