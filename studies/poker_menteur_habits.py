"""The first claim in the shipped 52-card table with main claims, which is `estimated`.

Writes results/poker_menteur-hands.csv and -claims.csv, in shares of all deals but for `challenge`,
and -rules.csv: the starter's value if one side keeps to a rule of thumb that the other knows.
"""

import numpy as np

from first_claim import FirstClaim
from rehydrate.analysis import shipped_table
from rehydrate_games.parts.cards.card import ACE
from rehydrate_games.poker_menteur.poker_hands import Category, in_words
from writing import write_csv

RAREST = 1e-4  # of deals
ACE_HIGH = (Category.HIGH_CARD, ACE)
# The odds of challenging each claim from this one up.
CHALLENGES = {(Category.PAIR, 2): 1 / 6, (Category.PAIR, 9): 1 / 2}


def hand_rows(first):
    dealt = [first.hands.descriptions[hand] for hand in first.dealt]
    kinds = [hand[: 2 if hand[0] == Category.HIGH_CARD else 1] for hand in dealt]
    for kind in sorted(set(kinds)):
        own = np.array([each == kind for each in kinds])
        lies = (first.made * first.is_lie)[own].sum()
        yield {"hand": in_words(kind), "dealt": first.odds[own].sum(), "lies": lies}


def claim_rows(first):
    made, false = first.made.sum(axis=0), (first.made * first.is_lie).sum(axis=0)
    for claim in np.flatnonzero(made > RAREST):
        shares = {"made": made[claim], "false": false[claim]}
        challenge = first.stage.challenge(0)[claim]
        yield {"claim": in_words(first.hands.claims[claim]), **shares, "challenge": challenge}


def rule_rows(first):
    """Below ace high, claim ace high or else a pair of any rank, on a coin. Name a better hand."""
    claims, hands = first.hands.claims, first.hands.descriptions
    is_pair = np.array([len(claim) == 2 and claim[0] == Category.PAIR for claim in claims])
    bluff = (is_pair / is_pair.sum() + [claim == ACE_HIGH for claim in claims]) / 2
    is_poor = np.array([hands[hand] < ACE_HIGH for hand in first.dealt])
    made = first.odds[:, None] * np.where(is_poor[:, None], bluff, first.named)
    yield {"rule": "claim by a coin", "value": first.worth(made)}
    odds = [max([p for c, p in CHALLENGES.items() if claim >= c], default=0) for claim in claims]
    yield {"rule": "challenge by a die", "value": first.conceded(np.array(odds))}


if __name__ == "__main__":
    first = FirstClaim(shipped_table("poker_menteur(claims=main)").specialist.guide)
    for name, rows in (("hands", hand_rows), ("claims", claim_rows), ("rules", rule_rows)):
        write_csv(f"poker_menteur-{name}", rows(first))
