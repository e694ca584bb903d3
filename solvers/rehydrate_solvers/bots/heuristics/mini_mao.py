"""Mini Mao: try the card that the fewest of the rules still possible would refuse."""

import functools
import random
import statistics

from rehydrate_games.mini_mao import MiniMao
from rehydrate_games.mini_mao.secret_rules import BIT, forbidding
from rehydrate_games.parts.cards.card import Card
from rehydrate_games.parts.families.rule_grammar import Grammar, Rule, plays_among
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.heuristics.rule_making import Array, InventingHeuristic, Survey, grid_of

REFUSAL = -0.5
AWKWARD_CARD = 0.15  # for shedding a card that one's own rules forbid on every top
HARD_TOP = 0.15  # for leaving a top on which they forbid every card
SAMPLES = 6  # of the rules, where one inventor's objections could be shared out in several ways
HARSHNESS = 0.25  # the share of plays that a first rule should forbid; more would often jam a round
WAY_ROUND = 0.6  # how much it matters that one's own cards are spared


class MiniMaoHeuristic(InventingHeuristic[MiniMao]):
    candidates = 4

    def priors(self, position: MiniMao) -> list[float]:
        own = position.rules_taken(position.player)
        as_card, as_top = _shares_forbidden(position.settings.full_grammar, own)
        priors = []
        for card in position.hand:
            risk = risk_of(position, card)
            gain = AWKWARD_CARD * as_card[card] + HARD_TOP * as_top[card]
            priors.append(risk * REFUSAL + (1 - risk) * gain)
        return priors

    def root_priors(self, state: CardState, determinization: MiniMao) -> list[float]:
        position: MiniMao = state.position  # type: ignore[assignment]
        inventors = [s.inventor for s in position.secrets if s.inventor != position.player]
        if len(set(inventors)) == len(inventors):
            return self.priors(determinization)
        sample, sampler, priors = determinization.copied(), random.Random(0).random, []
        for _ in range(SAMPLES):
            sample.secrets, _ = position.drawn_secrets((), position.player, sampler)
            priors.append(self.priors(sample))
        return [statistics.fmean(some) for some in zip(*priors, strict=True)]

    def liking(self, position: MiniMao, survey: Survey) -> Array:
        """It forbids many plays, but few of the cards in hand. Later rules are milder."""
        liking = -abs(survey.reach - HARSHNESS / (1 + position.rounds_played))
        if position.is_dealt:
            liking += WAY_ROUND * (survey.reach - survey.by_card[:, position.hand].mean(1))
        return liking


def risk_of(position: MiniMao, card: Card) -> float:
    """The odds of a refusal, for one who knows their own rules and the suspects of the others."""
    top = position.top
    if top is None:
        return 0.0
    against, safe = forbidding(card, top), 1.0
    for inventor, rule, suspects in position.secrets:
        if inventor != position.player:
            safe *= 1 - (suspects & against).bit_count() / suspects.bit_count()
        elif BIT[rule] & against:
            return 1.0
    if 0 < safe < 1 and any(o.card == card and o.top == top for o in position.objections):
        return 1.0
    return 1 - safe


@functools.lru_cache(maxsize=4096)
def _shares_forbidden(grammar: Grammar, rules: tuple[Rule, ...]) -> tuple[list[float], list[float]]:
    """For each card, the share of its plays that these rules forbid: as card, and as top."""
    plays = functools.reduce(int.__or__, (rule.plays for rule in rules), 0)
    grid = grid_of(plays & plays_among(grammar.cards)) / len(grammar.cards)
    return grid.sum(0).tolist(), grid.sum(1).tolist()


HEURISTIC = MiniMaoHeuristic
