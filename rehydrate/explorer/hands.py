"""Each hand that the mover might hold, with its mix of moves."""

import contextlib
import itertools
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rehydrate.explorer.public_state import (
    SECONDS,
    alike_in_public,
    cards_in_public,
    dealt_to_the_mover,
    every_hand,
    private_cards,
)
from rehydrate.explorer.walking import ExploredPosition, Explorer, information_at
from rehydrate.poker import is_poker, labels_of
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.cards.card import Card, join_cards
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.bots.habits import verb_of

MOST_HANDS = 500
MOST_KINDS = 7  # as many colours can be told apart; the rest share the eighth
OTHER = "other"


class Hand(NamedTuple):
    node: ExploredPosition
    cards: list[str]  # those that only the mover sees, if the game has a view
    knows: str  # the information state, if anything is hidden
    advice: list[Advice]
    reach: float  # the probability of the mover's own earlier moves with this hand
    alike: int  # how many hands it stands for


def hands_at(
    explorer: Explorer, node: ExploredPosition, most: int = MOST_HANDS, grouped: bool = False
) -> tuple[list[Hand], bool]:
    """Also whether none is missing. One of a group stands for all that a symmetry makes alike."""
    group_of = _grouping(node) if grouped else None
    sizes, found = Counter[object](), dict[object, ExploredPosition]()
    if (dealt := every_hand(node, MOST_HANDS)) is not None:
        complete, deadline, own = True, math.inf, dealt_to_the_mover(node)
        if own in dealt:  # the hand in view stands for its group
            found[group_of(own) if group_of else own] = node
        for cards in dealt:
            sizes[group := group_of(cards) if group_of else cards] += 1
            if group not in found and len(found) <= most:
                with contextlib.suppress(RehydrateError):
                    found[group] = explorer.with_hand(node, join_cards(cards, " "))
    else:
        others, complete = alike_in_public(explorer, node, most)
        deadline = time.monotonic() + SECONDS
        for key, other in {explorer.key(each): each for each in [node, *others, node]}.items():
            sizes[group := group_of(private_cards(other)) if group_of else key] += 1
            found.setdefault(group, other)
    known: dict[str, list[Advice]] = {}

    def mix(at: ExploredPosition) -> list[Advice]:
        if (key := explorer.key(at)) not in known:
            known[key] = explorer.advice(at, with_values=False)
        return known[key]

    hands = []
    for group, other in list(found.items())[:most]:
        reach = math.prod(
            next(move.probability for move in mix(at) if move.action == action)
            for at, action in zip(explorer.line(other.path), other.path, strict=False)
            if at.actor == node.actor
        )
        names = [card.name for card in private_cards(other)]
        hands.append(Hand(other, names, information_at(other), mix(other), reach, sizes[group]))
        if time.monotonic() > deadline:
            break
    hands.sort(key=lambda hand: (not hand.reach, _in_order(hand.node), hand.knows))
    return hands, complete and len(hands) == len(found)


def _in_order(node: ExploredPosition) -> list[int]:
    """In poker a hand's suits must not decide its place, since any may stand for its group."""
    by_rank = is_poker(node.state.get_game())
    return [card.rank if by_rank else card for card in private_cards(node)]


def by_kind(hands: list[Hand]) -> tuple[list[str], list[dict[str, float]]]:
    """The kinds of move that are played, the commonest first, and each hand's share of each."""
    named = [labels_of(hand.node.state, hand.node.actor) for hand in hands]
    played = [[move for move in hand.advice if move.probability >= 5e-4] for hand in hands]
    are_few = (
        len({own[m.action] for own, mix in zip(named, played, strict=True) for m in mix})
        <= MOST_KINDS
    )
    shares = [Counter[str]() for _ in hands]
    for hand, labels, mix, own in zip(hands, named, played, shares, strict=True):
        for move in mix:
            state, label = hand.node.state, labels[move.action]
            kind = (
                state.position.kind_of_move(move.action) if isinstance(state, CardState) else None
            )
            own[kind or (label if are_few else verb_of(label))] += move.probability  # type: ignore[assignment]
    kinds = [kind for kind, _ in sum(shares, Counter[str]()).most_common(MOST_KINDS)]
    mixes = [{kind: float(own.pop(kind)) for kind in kinds if kind in own} for own in shares]
    if not any(shares):
        return kinds, mixes
    rests = [{OTHER: float(own.total())} if own else {} for own in shares]
    return [*kinds, OTHER], [mix | rest for mix, rest in zip(mixes, rests, strict=True)]


def _grouping(node: ExploredPosition) -> Callable[[Iterable[Card]], object] | None:
    """What two hands share if renaming suits or ranks turns one into the other."""
    if is_poker(node.state.get_game()):
        has_flushes = node.state.get_game().get_parameters().get("numHoleCards", 1) > 1
        return None if has_flushes else lambda cards: tuple(card.rank for card in cards)
    if not isinstance(node.state, CardState) or not (alike := node.state.position.interchangeable):
        return None
    deck, public = node.state.position.settings.deck, cards_in_public(node)

    def renamings(trait: str) -> list[dict[int, int]]:
        names = sorted({getattr(card, trait) for card in deck})
        free = [n for n in names if trait in alike and all(getattr(c, trait) != n for c in public)]
        return [dict(zip(free, order, strict=True)) for order in itertools.permutations(free)]

    both = list(itertools.product(renamings("suit"), renamings("rank")))

    def group_of(cards: Iterable[Card]) -> object:
        traits = [(int(card.suit or 0), card.rank) for card in cards]
        return min(
            tuple(sorted((suits.get(suit, suit), ranks.get(rank, rank)) for suit, rank in traits))
            for suits, ranks in both
        )

    return group_of
