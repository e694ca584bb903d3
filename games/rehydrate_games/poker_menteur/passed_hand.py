"""One hand that passes between players, who change cards in secret, and what each can know."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from rehydrate_games.parts import (
    Card,
    Cards,
    Deal,
    Determinization,
    Determinizer,
    Sampler,
    mask_of,
    passages,
)

STOCK, HAND, THROWN = range(3)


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


def rethrower(
    turns: Sequence[Turn], deal: Deal, shown: Cards, player: int, by_number: dict[int, Card]
) -> Determinizer:
    """Turn i draws pile i of the deal. `shown` is the hand, if a challenge has ended the game."""
    signs, throws, draws = list[passages.Sign](), list[range](), list[range]()

    def add(source: int, target: int, known: Cards, unknown: int = 0, among: int = -1) -> range:
        start = len(signs)
        signs.extend([passages.Passage(source, target, 1 << card) for card in known])
        signs.extend([passages.Passage(source, target, passages.ANY_CARD & among)] * unknown)
        return range(start, len(signs))

    def see(hand: Cards) -> None:
        signs.extend([passages.Absence(HAND, passages.ANY_CARD ^ mask_of(hand))] * bool(hand))
        add(HAND, HAND, hand)

    for number, turn in enumerate(turns):
        is_own = turn.player == player
        see(turn.taken * is_own)
        for packet, fixed, drawn, _ in deal.piles[number : number + 1]:
            throws.append(add(HAND, THROWN, turn.thrown * is_own, len(turn.thrown) * (not is_own)))
            add(STOCK, HAND, fixed)
            # A draw rises, so the rest of one's own lies above the cards so far.
            known = drawn * is_own
            higher = -2 << max(known) if known else -1
            draws.append(add(STOCK, HAND, known, packet.size - len(fixed + known), higher))
    see(shown)
    tracer = passages.Tracer(signs, THROWN + 1, mask_of(deal.pools[0] + deal.listed))

    def determinize(sampler: Sampler) -> Determinization:
        past = tracer.trace(sampler)

        def cards(times: range) -> Cards:
            return tuple(by_number[number] for number in past.moved_at(times))

        def throw(at: Any) -> int:
            thrown = cards(throws[len(at.turns) - 1])
            return int(next(a for a in at.legal_actions() if set(at.touches(a)) == set(thrown)))

        return Determinization([list(map(cards, draws))], throw)

    return determinize
