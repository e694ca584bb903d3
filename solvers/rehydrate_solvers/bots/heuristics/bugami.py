"""Bugami: weigh each card's chance of taking the trick against the bugs that may come with it."""

from collections.abc import Sequence

from rehydrate_games.bugami import MISERE, Bugami
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.cards.masks import mask_of
from rehydrate_solvers.bots.heuristic import Heuristic
from rehydrate_solvers.bots.heuristics.trick_odds import higher, length, lower

# In wins, for a player with no bug yet. Each bug taken halves them.
TRICK = 0.3
BUG = 0.5
HIGH_CARD = 0.12  # for keeping one, or for being rid of a high bug
DUMP = 0.1  # for dropping a bug on another's trick, and again for each trick that they have


class BugamiHeuristic(Heuristic[Bugami]):
    candidates = 5
    round_spread = 30.0

    def priors(self, position: Bugami) -> Sequence[float]:
        unseen = sum(map(mask_of, position.hands)) - mask_of(position.hand)
        if position.is_bidding:
            return [_bid_prior(position, bid, unseen) for bid in position.settings.bids]
        player, bid = position.player, position.bid_of(position.player)
        care = 1.0 if bid == MISERE else 0.5 ** position.taken[player][bid]
        best, holder = (position.best_card, position.holder) if position.trick else (None, player)
        priors = []
        for action in position.legal_actions():
            card = position.settings.by_number[action]
            is_unwanted = card.suit == bid or _must_duck(position)
            prior = care * HIGH_CARD * _height(card, unseen) ** 3 * (1 if is_unwanted else -1)
            if best is None or (card.suit == best.suit and card > best):
                prior += care * _gain_from_going_ahead(position, card, unseen)
            elif card.suit == (bug := position.bid_of(holder)):
                prior += DUMP * (1 + position.tricks[holder]) * 0.5 ** position.taken[holder][bug]
            priors.append(prior)
        return priors


def _height(card: Card, unseen: int) -> float:
    """The share of its suit that a card beats."""
    above, below = higher(card, unseen), lower(card, unseen)
    return below / (above + below) if above else 1.0


def _must_duck(position: Bugami) -> bool:
    return position.bids[position.player] == MISERE and not position.tricks[position.player]


def _gain_from_going_ahead(position: Bugami, card: Card, unseen: int) -> float:
    bid, others = position.bid_of(position.player), position.settings.players - 1
    later = others - len(position.trick)
    holds: float = (1 - later / others / 2) ** higher(card, unseen)
    if bid == MISERE:
        return holds * (-1 if _must_duck(position) else TRICK)
    void = (1 - 1 / others) ** length(card.suit or 0, unseen)
    bugs: float = sum([played.suit == bid for played in position.trick])
    if card.suit == bid:
        bugs += 1 + later * (1 - void)
    elif length(bid, unseen):
        bugs += later * void
    return holds * (TRICK - BUG * min(bugs, 2))


def _bid_prior(position: Bugami, bid: int, unseen: int) -> float:
    """Low cards make a suit safe to avoid, since they leave fewer to be dropped on one's tricks."""
    if bid == MISERE:
        return 0.4 - sum(0.2 * _height(card, unseen) ** 2 for card in position.hand)
    return sum(
        0.03 - 0.1 * _height(card, unseen) ** 2 for card in position.hand if card.suit == bid
    )


HEURISTIC = BugamiHeuristic
