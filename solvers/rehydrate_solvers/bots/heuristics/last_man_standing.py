"""Last Man Standing: keep off the others' ranks, and keep more room than they have."""

import math
from collections.abc import Sequence

from rehydrate_games.last_man_standing import GO, PICK, PLACE, REMOVE, LastManStanding, Step
from rehydrate_games.parts.cards.card import KING
from rehydrate_solvers.bots.depth_limited import DepthLimited

SAFE_STEPS = (-0.6, -0.2, 0.0, 0.06, 0.1)  # the worth of having so many
STEP_BEYOND, RESERVE = 0.04, 0.25
ISLAND, ROOM_ENOUGH = 0.6, 12  # the worth of e times as many cards in reach, up to so many
AS_GOOD_AS_OUT = 0.98


class Footing(DepthLimited[LastManStanding]):
    def standing(self, position: LastManStanding, player: int) -> float:
        still_in, floor = position.still_in, self.worst_return
        if position.step is Step.START:
            return 0.0
        if player not in still_in:
            return floor
        rooms = {seat: self._room(position, seat) for seat in still_in}
        for seat in still_in:
            if seat != position.player and _is_exposed(position, seat, to=position.player):
                rooms[seat] = -math.inf
        odds = math.exp(2 * rooms[player]) / sum([math.exp(2 * room) for room in rooms.values()])
        return AS_GOOD_AS_OUT * (floor + (1 - floor) * odds)

    def promising(self, position: LastManStanding) -> Sequence[int]:
        actions, settings = position.legal_actions(), position.settings
        here = position.tokens[position.player]
        if here is None:
            return actions
        if position.step is Step.REMOVE:
            others = [cell for cell in position.tokens if cell is not None and cell != here]
            return sorted(
                actions, key=lambda a: min([settings.distance(a - REMOVE, c) for c in others])
            )
        if position.step is Step.PLACE:
            return [a for a in actions if a - PLACE in settings.neighbours[here]] or actions[:1]
        if position.step is Step.TURN and actions[-1] >= PICK:
            steps = [action for action in actions if action < PICK]
            safe = [a for a in steps if _is_safe(position, position.player, a - GO)]
            return steps if len(safe) > 1 else actions
        return actions

    def _room(self, position: LastManStanding, player: int) -> float:
        board, neighbours, here = (
            position.board,
            position.settings.neighbours,
            position.tokens[player],
        )
        assert here is not None
        steps = [cell for cell in neighbours[here] if _is_safe(position, player, cell)]
        beyond = {far for cell in steps for far in neighbours[cell] if board[far] is not None}
        reserves = RESERVE * len(position.reserves[player])
        island = ISLAND * math.log(_cards_in_reach(position, here))
        return SAFE_STEPS[len(steps)] + STEP_BEYOND * len(beyond) + reserves + island


def _cards_in_reach(position: LastManStanding, start: int) -> int:
    board, neighbours, cells = position.board, position.settings.neighbours, [start]
    for cell in cells:
        cells += [
            near for near in neighbours[cell] if board[near] is not None and near not in cells
        ]
        if len(cells) >= ROOM_ENOUGH:
            return ROOM_ENOUGH
    return len(cells)


def _is_safe(position: LastManStanding, player: int, cell: int) -> bool:
    """Whether there is a free card there, of a rank that no other player stands on."""
    card, tokens = position.board[cell], position.tokens
    if card is None or cell in tokens:
        return False
    for seat, other in enumerate(tokens):
        if seat != player and other is not None and position.card_on(other).rank == card.rank:
            return False
    return True


def _is_exposed(position: LastManStanding, player: int, to: int) -> bool:
    settings, cell, other = position.settings, position.tokens[player], position.tokens[to]
    assert cell is not None
    assert other is not None
    card, weapon = position.card_on(cell), position.card_on(other)
    if settings.capture == "win" and cell in settings.neighbours[other]:
        return True
    by_suit = settings.kings and weapon.rank == KING and weapon.suit is card.suit
    return by_suit or weapon.rank == card.rank


HEURISTIC = Footing
