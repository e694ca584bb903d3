"""A game that begins at a position of the explorer."""

import random

from rehydrate.explorer.walking import ExploredPosition
from rehydrate.session.record import Record, moves_of
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import join_cards
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.deals import with_deal_drawn


def record_from(node: ExploredPosition, scores: tuple[int, ...], seed: int) -> Record:
    """The person takes the mover's seat. What they cannot see is dealt afresh, where it can be."""
    state, seat, game = node.state, node.actor, node.state.get_game()
    if seat < 0:
        raise RehydrateError("Nobody has a choice there.")
    if not isinstance(state, CardState):
        return Record(game, seed, "best", {seat: ""}, tuple(moves_of(state)))
    if scores and "score0" not in game.get_parameters():
        raise RehydrateError(f"A game of {game.about.title} can begin only at no score.")
    moves = moves_of(state.resample_from_infostate(seat, random.Random(seed).random))
    game = game.with_parameters(**{f"score{n}": score for n, score in enumerate(scores)})
    if with_deal_drawn(game, seed) is not game:  # a session names an open deal in its game
        piles = game.opening.deal.piles
        dealt = state.position.cards_dealt()[: sum(pile.packet.size for pile in piles)]
        moves = moves[sum(pile.missing for pile in piles) :]
        game = game.with_parameters(deal=join_cards(dealt))
    return Record(game, seed, "best", {seat: ""}, tuple(moves))
