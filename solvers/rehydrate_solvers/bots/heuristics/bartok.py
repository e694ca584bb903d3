"""Bartok: never foul, save jokers, and keep cards that lead to each other."""

from rehydrate_games.bartok import BARTOK, DRAW, NAME, PLAY, Bartok
from rehydrate_games.parts.cards.card import ALL_CARDS, JOKERS, Card, Cards, without
from rehydrate_games.parts.families.rule_grammar import cards_on
from rehydrate_solvers.bots.heuristics.rule_making import Array, InventingHeuristic, Survey

FOUL, DRAWING, SPENT_JOKER = -0.6, -0.3, -0.15
EFFECTS = {"again": 0.1, "skip": 0.06, "feed": 0.08, "reverse": 0.0}
FOLLOW_UP = 0.06  # of a hand whose every card could go on the one just played
LIVELY = 0.25  # the share of plays that a new rule should change


class BartokHeuristic(InventingHeuristic[Bartok]):
    candidates = 4

    def priors(self, position: Bartok) -> list[float]:
        actions, hand = position.legal_actions(), position.hand
        if position.named is not None:
            return [0.0 if action == BARTOK else FOUL for action in actions]
        if position.laid is not None:
            return [_worth(position, ALL_CARDS[action - NAME], hand) for action in actions]
        playable = position.playable(hand, position.top)

        def prior(card: Card) -> float:
            if card not in playable:
                return FOUL
            return SPENT_JOKER if card in JOKERS else _worth(position, card, without(hand, card))

        return [DRAWING if a == DRAW else prior(ALL_CARDS[a - PLAY]) for a in actions]

    def liking(self, position: Bartok, survey: Survey) -> Array:
        """No rule can favour a player, so it likes those that show but do not take over."""
        return -abs(survey.reach - LIVELY)


def _worth(position: Bartok, card: Card, rest: Cards) -> float:
    if position.top is not None and not cards_on(position.eligible, position.top) >> card & 1:
        return FOUL
    followers = cards_on(position.eligible, card)
    links = sum(followers >> other & 1 for other in rest) / (len(rest) or 1)
    return FOLLOW_UP * links + sum(EFFECTS[effect] for effect in position.effects(card))


HEURISTIC = BartokHeuristic
