"""Drawing a world that one player cannot tell from the real one."""

from typing import Any

from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.chance import Sampler
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import CHANCE, sees

History = list[tuple[int, int]]  # each actor with their action
ATTEMPTS = 100_000


def resampled_history(
    opening: Rules[Any],
    position: Rules[Any],
    history: History,
    player: int,
    sampler: Sampler,
) -> list[int]:
    """Actions that lead from `opening` to a position that looks to `player` like `position`.

    The cards of the current deal that the player cannot see are shuffled afresh, and the moves
    are replayed. A shuffle is rejected if a move turns illegal or the player would have noticed,
    so all fitting worlds are equally likely.
    The result depends on nothing but the player's information state and the sampler.
    """
    dealt = len(list(position.deal.drawn_cards()))
    chance_steps = [step for step, (actor, _) in enumerate(history) if actor == CHANCE]
    first = chance_steps[-dealt] if dealt else len(history)
    actions = [action for _, action in history]
    before, after = actions[:first], actions[first + dealt :]
    start = _replayed(opening, before)
    assert start is not None
    known = position.information_state_string(player)
    for _ in range(ATTEMPTS):
        redone = [*_reshuffled(position, player, sampler), *after]
        determinization = _replayed(start, redone)
        if (
            determinization is not None
            and determinization.information_state_string(player) == known
        ):
            return before + redone
    raise RuntimeError(f"None of {ATTEMPTS} shuffles fits what player {player} has seen.")


def _reshuffled(position: Rules[Any], player: int, sampler: Sampler) -> list[int]:
    """The deal's chance actions, with each card now out of the player's sight drawn anew."""
    zones, piles = position.view(player).zones, position.deal.piles
    in_sight = {card for zone in zones for card in zone.cards if isinstance(card, Card)}
    in_sight.update(c for pile in piles if sees(player, pile.packet.seen_by) for c in pile.drawn)
    pool = sorted({*position.deal.drawn_cards(), *position.deal.stock} - in_sight)
    actions: list[int] = []
    for pile in piles:
        cards = [card for card in pile.drawn if card in in_sight]
        fresh = [pool.pop(int(sampler() * len(pool))) for _ in range(len(pile.drawn) - len(cards))]
        if pile.packet.ordered:
            cards = [card if card in in_sight else fresh.pop() for card in pile.drawn]
        else:
            # Half-way through a packet, the cards so far are the lowest of the whole packet.
            fresh += [
                pool.pop(int(sampler() * len(pool))) for _ in range(pile.missing * bool(fresh))
            ]
            cards = sorted(cards + fresh)[: len(pile.drawn)]
        actions += map(int, cards)
    return actions


def _replayed(position: Rules[Any], actions: list[int]) -> Rules[Any] | None:
    for action in actions:
        if action not in position.legal_actions():
            return None
        position = position.child(action)
    return position
