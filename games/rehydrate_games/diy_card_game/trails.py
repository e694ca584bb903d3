"""Cards that pass back and forth between hidden places, seen by some players and not by others."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from rehydrate_games.parts import (
    EVERYONE,
    Card,
    Cards,
    ChanceRules,
    Determinization,
    Determinizer,
    Sampler,
    Settings,
    mask_of,
    numbers_in,
    passages,
    sees,
    without,
)

S = TypeVar("S", bound=Settings)


class Mark(NamedTuple):
    """One thing that happened: as its audience knows it, and as the rest do."""

    audience: int
    seen: passages.Sign
    unseen: passages.Sign


class TrailRules(ChanceRules[S]):
    """For a deck without duplicates, which starts in place 0. Every card moves by `carry`.

    The first thing that a draw or a secret move does must be to carry its card.
    """

    places: tuple[Cards, ...]  # each sorted
    trail: tuple[Mark, ...] = ()
    draws: tuple[int, ...] = ()  # where in the trail each pile of the deal begins

    # What a game defines.

    def action_for(self, card: Card) -> int:
        """The secret move that names this card."""
        raise NotImplementedError

    def present_signs(self) -> list[passages.Sign]:
        """What everyone can tell now, beyond the trail."""
        return []

    # What a game calls.

    def carry_deal(self, hands: Iterable[int]) -> None:
        """From place 0 to these places, one for each packet of the deal."""
        for hand, pile in zip(hands, self.deal.piles, strict=True):
            self.draws += (len(self.trail),)
            for card in pile.fixed + pile.drawn:
                self.carry(card, 0, hand, EVERYONE if card in pile.fixed else pile.packet.seen_by)

    def carry(
        self, card: Card, source: int, target: int, audience: int, one_of: int = passages.ANY_CARD
    ) -> None:
        """The others learn only that it is `one_of` a mask of cards."""
        places = list(self.places)
        places[source] = without(places[source], card)
        places[target] = tuple(sorted((*places[target], card)))
        self.places = tuple(places)
        seen, unseen = (
            passages.Passage(source, target, 1 << card),
            passages.Passage(source, target, one_of),
        )
        self.trail += (Mark(audience, seen, unseen),)
        if not places[source]:
            self.note(passages.Absence(source, passages.ANY_CARD))

    def note(self, sign: passages.Sign) -> None:
        """Everyone learns this. A test must pickle."""
        self.trail += (Mark(EVERYONE, sign, sign),)

    # What the rest of rehydrate calls.

    def signs_for(self, player: int) -> list[passages.Sign]:
        return [seen if sees(player, who) else unseen for who, seen, unseen in self.trail]

    def determinizer(self, player: int) -> Determinizer | None:
        if not self.trail:
            return None
        signs = self.signs_for(player) + self.present_signs()
        tracer = passages.Tracer(signs, len(self.places), mask_of(self.settings.deck))
        blank, by_number = self.without_past(), self.settings.by_number
        blank.trail, blank.draws = (), ()

        def determinize(sampler: Sampler) -> Determinization:
            past, position = tracer.trace(sampler), blank.copied()
            position.places = tuple(
                tuple([by_number[n] for n in numbers_in(mask)]) for mask in past.places[-1]
            )

            def carried(start: int, stop: int) -> Cards:
                return tuple(by_number[number] for number in past.moved_at(range(start, stop)))

            def move(at: Any) -> int:
                return self.action_for(*carried(len(at.trail), len(at.trail) + 1))

            def deals() -> Iterator[list[Cards]]:
                piles = zip(self.draws, self.deal.piles, strict=False)
                yield [carried(time + len(p.fixed), time + p.packet.size) for time, p in piles]

            return Determinization(deals(), move, position)

        return determinize

    def _hand_over(self) -> None:
        self.draws += (len(self.trail),) * (self._then is not None)
        super()._hand_over()
