"""So Long Sucker between two: alpha-beta that ignores the order of the stacks."""

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.so_long_sucker import DISCARD, DONE, KILL, NEXT, SoLongSucker, Step
from rehydrate_solvers.search.guided import GuidedSearch


def search(game: CardGame) -> "DuelSearch | None":
    return DuelSearch() if game.num_players() == 2 else None


class DuelSearch(GuidedSearch[SoLongSucker]):
    """It also takes a larger game once only two players are left."""

    name = "So Long Sucker alpha-beta"

    def key(self, position: SoLongSucker) -> object:
        stacks, step = position.stacks, position.step
        in_question = stacks[position.in_question] if step in (Step.NEXT, Step.KILL) else ()
        return (
            position.hands,
            *sorted(stacks),
            in_question,
            step,
            position.player,
            position.still_in,
        )

    def best_first(self, position: SoLongSucker) -> list[int]:
        return sorted(position.legal_actions(), key=lambda a: _promise(position, a), reverse=True)


def _promise(position: SoLongSucker, action: int) -> tuple[int, int]:
    """Capture, shed prisoners, then cover the longest stack: that keeps the proof small."""
    player = position.player
    if action < NEXT:
        suit, stack = position.suit_and_stack(action)
        if suit != player:
            return 0, 0
        return 4 if stack and stack[-1] == player else 2, len(stack)
    if action < DISCARD:
        return int(action not in (NEXT + player, KILL + player)), 0
    sheds_the_rivals = action - DISCARD in position.still_in
    return 3 if sheds_the_rivals else int(action == DONE), 0
