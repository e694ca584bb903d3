"""Playing one whole game, and what is counted in it."""

import dataclasses
import math
import random
from collections.abc import Sequence

import pyspiel

from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.bots.quick import Player
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.support import spiel


@dataclasses.dataclass(frozen=True)
class Tally:
    """Of one game, with all players counted together."""

    returns: tuple[float, ...]
    turns: int  # unbroken runs of one player's moves, forced ones too
    decisions: int  # moves with a choice
    digits: float  # log10 of the product of the numbers of choices
    cut_off: bool | None  # by a limit on its length; None if the game does not say

    @property
    def drawn(self) -> bool:
        return len(self.returns) > 1 and min(self.returns) == max(self.returns)


def play(
    game: pyspiel.Game, players: Sequence[Player], dealer: Dealer, rngs: Sequence[random.Random]
) -> tuple[Tally, spiel.State]:
    """Also returns the last position."""
    state = game.new_initial_state()
    chances, turns, last_turn, choices = 0, 0, None, list[int]()
    while (actor := (position := bare(state)).current_player()) != TERMINAL:
        if actor == CHANCE:
            state.apply_action(dealer.action(state, chances))
            chances += 1
            continue
        moves = [0] * len(players)  # OpenSpiel's action for a player with no move
        for seat in spiel.movers(position):
            # A game where players also answer during another's turn says whose turn it is.
            turn = (getattr(position, "on_turn", seat), getattr(position, "rounds_played", 0))
            turns, last_turn = turns + (turn != last_turn), turn
            actions = spiel.actions_of(position, seat)
            choices += [len(actions)] * (len(actions) > 1)
            moves[seat] = players[seat](state, seat, rngs[seat]) if actions[1:] else actions[0]
        if actor == SIMULTANEOUS:
            state.apply_actions(moves)
        else:
            state.apply_action(moves[actor])
    digits, cut_off = math.fsum(map(math.log10, choices)), getattr(position, "hit_limit", None)
    return Tally(tuple(position.returns()), turns, len(choices), digits, cut_off), position
