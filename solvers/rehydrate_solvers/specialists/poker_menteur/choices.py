"""From a stage's play to the game's own actions. Only what the mover has seen is read."""

import bisect

import numpy as np

from rehydrate_games.poker_menteur import CATEGORY, RANK, STOP, Phase, PokerMenteur
from rehydrate_solvers.specialists.poker_menteur.hands import Hands, Situation
from rehydrate_solvers.specialists.poker_menteur.stage import Advice, Holder


def situation_of(hands: Hands, position: PokerMenteur) -> Situation:
    """The stage that the holder is in, or else the one that began when the judge last passed on.

    With more than two players, its stock also holds the cards that others drew and threw unseen.
    """
    own = [turn for turn in position.turns if turn.player == position.player]
    if position.phase == Phase.JUDGE:
        if not own:
            return hands.opening
        hand, claim, done = own[-1].hand, own[-1].claim, own
    elif not own[-1].taken:
        return hands.opening
    else:
        hand, claim, done = own[-1].taken, position.claim, own[:-1]
    seen = {card for turn in done for card in turn.taken + turn.hand}.union(hand)
    stock = tuple(card for card in position.settings.deck if card not in seen)
    situation = hands.situation(hand, stock, hands.claim_number(claim))
    return (
        situation._replace(most=position.most_to_throw)
        if position.phase == Phase.THROW
        else situation
    )


def last_claim(hands: Hands, position: PokerMenteur) -> tuple[int, int]:
    """How many cards were thrown before the claim to be judged, and its number."""
    return len(position.turns[-1].thrown), hands.claim_number(position.claim)


def verdict_odds(position: PokerMenteur, challenge: float) -> list[float]:
    return [challenge, 1 - challenge] if len(position.legal_actions()) > 1 else [1.0]


def holders_odds(hands: Hands, play: Holder, position: PokerMenteur) -> list[float]:
    """Zeros, if the claim so far is one that `play` never begins."""
    actions = position.legal_actions()
    if position.phase == Phase.THROW:
        return [play.throws.get(position.touches(action), 0.0) for action in actions]
    hand, claims = np.array([hands.number(position.hand)]), np.arange(len(hands.claims))
    odds = play.claim_odds(position.turns[-1].thrown, hand, claims)[0]
    by_step = [float(odds[_claims_after(hands, position, action)].sum()) for action in actions]
    return [odds / (sum(by_step) or 1) for odds in by_step]


def holders_values(hands: Hands, stage: Advice, position: PokerMenteur) -> list[float]:
    """Each action's value over the round, with the best claim after it."""
    if position.phase == Phase.THROW:
        return [stage.throw_value(position.touches(a)) for a in position.legal_actions()]
    payoffs = stage.claim_values(position.turns[-1].thrown, hands.number(position.hand))
    steps = [_claims_after(hands, position, action) for action in position.legal_actions()]
    return [float(payoffs[step].max()) for step in steps]


def _claims_after(hands: Hands, position: PokerMenteur, action: int) -> slice:
    """The legal claims that this step leads to."""
    said = position.said
    if action == STOP:
        low, high = said, (*said, 0)
    else:
        number = action - (RANK if said else CATEGORY)
        low, high = (*said, number), (*said, number + 1)
    first, end = (bisect.bisect_left(hands.claims, claim) for claim in (low, high))
    return slice(max(first, hands.claim_number(position.claim) + 1), end)
