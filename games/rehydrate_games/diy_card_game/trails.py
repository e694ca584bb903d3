"""Cards that pass back and forth between hidden places, seen by some players and not by others."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from rehydrate_games.diy_card_game.passages import Absence, Passage, Sign, Tracer
from rehydrate_games.parts.cards.card import Card, Cards, without
from rehydrate_games.parts.cards.masks import mask_of, numbers_in
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.chance_events import ChanceRules
from rehydrate_games.parts.determinize.rejection import History, resampled_history
from rehydrate_games.parts.rules import S
from rehydrate_games.parts.seats import EVERYONE, sees

ANY_CARD = 2**128 - 1


class Mark(NamedTuple):
    """One thing that happened: as its audience knows it, and as the rest do."""

    audience: int
    seen: Sign
    unseen: Sign


def retraced_history(
    opening: "TrailRules[Any]",
    position: "TrailRules[Any]",
    history: History,
    player: int,
    sampler: Sampler,
) -> list[int]:
    """As in resampling.py, with each draw and secret move that the player missed made afresh."""
    if not position.trail:
        return resampled_history(opening, position, history, player, sampler)
    moved = position.tracer(player).trace(sampler).cards_moved()
    dealt = moved[: sum(pile.packet.size for pile in opening.deal.piles)]
    actions, determinization = [card for card in dealt if card not in opening.deal.listed], opening
    for step, (actor, action) in enumerate(history):
        if step == len(actions):
            if determinization.dealing:
                action = moved[len(determinization.trail)]
            elif actor >= 0 and determinization.public_label(action) is not None:
                action = determinization.action_for(
                    determinization.settings.by_number[moved[len(determinization.trail)]]
                )
            actions.append(action)
        determinization = determinization.child(actions[step])
    return actions


class TrailRules(ChanceRules[S]):
    """For a deck without duplicates, which starts in place 0. Every card moves by `carry`.

    The first thing that a draw or a secret move does must be to carry its card.
    """

    resampler = staticmethod(retraced_history)

    places: tuple[Cards, ...]  # each sorted
    trail: tuple[Mark, ...] = ()

    # What a game defines.

    def action_for(self, card: Card) -> int:
        """The secret move that names this card."""
        raise NotImplementedError

    def present_signs(self) -> list[Sign]:
        """What everyone can tell now, beyond the trail."""
        return []

    # What a game calls.

    def carry_deal(self, hands: Iterable[int]) -> None:
        """From place 0 to these places, one for each packet of the deal."""
        for hand, pile in zip(hands, self.deal.piles, strict=True):
            for card in pile.fixed + pile.drawn:
                self.carry(card, 0, hand, EVERYONE if card in pile.fixed else pile.packet.seen_by)

    def carry(
        self, card: Card, source: int, target: int, audience: int, one_of: int = ANY_CARD
    ) -> None:
        """The others learn only that it is `one_of` a mask of cards."""
        places = list(self.places)
        places[source] = without(places[source], card)
        places[target] = tuple(sorted((*places[target], card)))
        self.places = tuple(places)
        seen, unseen = Passage(source, target, 1 << card), Passage(source, target, one_of)
        self.trail += (Mark(audience, seen, unseen),)
        if not places[source]:
            self.note(Absence(source, ANY_CARD))

    def note(self, sign: Sign) -> None:
        """Everyone learns this. A test must pickle."""
        self.trail += (Mark(EVERYONE, sign, sign),)

    # What the rest of rehydrate calls.

    def signs_for(self, player: int) -> list[Sign]:
        return [seen if sees(player, who) else unseen for who, seen, unseen in self.trail]

    def tracer(self, player: int) -> Tracer:
        signs = self.signs_for(player) + self.present_signs()
        return Tracer(signs, len(self.places), mask_of(self.settings.deck))

    def imaginer(self, player: int) -> Callable[[Sampler], Self] | None:
        tracer, blank, by_number = self.tracer(player), self.copied(), self.settings.by_number
        blank.log, blank.trail, blank.deal = (), (), self.deal.without_piles()

        def determinize(sampler: Sampler) -> Any:
            position, masks = blank.copied(), tracer.trace(sampler).places[-1]
            position.places = tuple(
                tuple([by_number[n] for n in numbers_in(mask)]) for mask in masks
            )
            return position

        return determinize
