"""Last Man Standing on the smallest board: alpha-beta that ignores suits where they cannot tell."""

from collections.abc import Iterable, Sequence

from rehydrate_games.last_man_standing import (
    GO,
    PICK,
    REMOVE,
    LastManStanding,
    LastManStandingSettings,
    Step,
)
from rehydrate_games.parts import Card
from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.search.guided import GuidedSearch


def search(game: CardGame) -> "SmallBoardSearch | None":
    settings = game.settings
    assert isinstance(settings, LastManStandingSettings)
    return SmallBoardSearch() if settings.size == 3 else None


class SmallBoardSearch(GuidedSearch[LastManStanding]):
    name = "Last Man Standing alpha-beta"

    def key(self, position: LastManStanding) -> object:
        settings = position.settings
        is_ordered = settings.redeal == "ordered" and position.redeal_pile
        if settings.kings or is_ordered or not position.first_order:
            return position.position_key()
        piles = (*position.reserves, *position.collections, position.redeal_pile)
        drawn = position.deal.piles[-1].drawn if position.dealing else None
        return (
            _ranks((*position.board, position.in_question, *(drawn or ()))),
            b"/".join([bytes(sorted(_ranks(pile))) for pile in piles]),
            position.tokens,
            position.player,
            position.step,
            position.dealing,
        )

    def best_first(self, position: LastManStanding) -> Sequence[int]:
        actions, rival = position.legal_actions(), position.tokens[1 - position.player]
        if rival is None or position.step is Step.START:
            return actions
        if position.step is Step.REMOVE:
            return sorted(actions, key=lambda a: _doubt(position, a - REMOVE, rival))
        rank = position.card_on(rival).rank
        return sorted(
            actions, key=lambda a: 2 * (position.card_on(a - GO).rank == rank) if a < PICK else 1
        )

    def outcomes(self, position: LastManStanding) -> list[tuple[int, float]]:
        outcomes = position.chance_outcomes()
        if position.settings.kings or not position.first_order:
            return outcomes
        by_rank: dict[int, tuple[int, float]] = {}
        for card, odds in outcomes:
            first, so_far = by_rank.get(ALL_CARDS[card].rank, (card, 0.0))
            by_rank[ALL_CARDS[card].rank] = first, so_far + odds
        return list(by_rank.values())


def _doubt(position: LastManStanding, cell: int, rival: int) -> int:
    """Removals near the rival come first. A redeal is costly to search, so its cards come last."""
    distance, pile = position.settings.distance(cell, rival), position.redeal_pile
    is_for_the_pile = bool(pile) and position.card_on(cell).rank == pile[0].rank
    return distance and distance + len(position.board) * is_for_the_pile


def _ranks(cards: Iterable[Card | None]) -> bytes:
    return bytes([0 if card is None else card.rank for card in cards])
