"""What objections tell about secret rules, and drawing rules that fit them.

A set of rules is one integer, with a bit for each of FORBIDDERS.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from rehydrate_games.parts import Card, Rule, Sampler, rule_grammar, shuffled

FORBIDDERS = tuple(
    Rule(k, card, top)
    for k in rule_grammar.FORBIDDING
    for card in rule_grammar.TESTS
    for top in rule_grammar.PLAIN_TESTS
)
BIT = {rule: 1 << place for place, rule in enumerate(FORBIDDERS)}
MOST_SWEEPS = 100_000
MIXING_SWEEPS = 2


class Secret(NamedTuple):
    inventor: int
    rule: Rule
    suspects: int  # what it may be, to one who has seen every play; nothing else here is hidden


class Objection(NamedTuple):
    inventor: int
    card: Card
    top: Card
    rules_made: int  # by all players, at the time


@functools.cache
def all_of(grammar: rule_grammar.Grammar) -> int:
    return sum(BIT[rule] for rule in grammar.permitted())


@functools.cache
def forbidding(card: Card, top: Card) -> int:
    """The rules that forbid this play."""
    width = len(rule_grammar.PLAIN_TESTS)
    tops = sum(
        1 << place for place, t in enumerate(rule_grammar.PLAIN_TESTS.values()) if t.fits(top, top)
    )
    # FORBIDDERS has a run of top tests for each card test: the bans, and then the requires.
    runs = (
        place + len(rule_grammar.TESTS) * (not t.fits(card, top))
        for place, t in enumerate(rule_grammar.TESTS.values())
    )
    return sum(tops << width * run for run in runs)


def after_play(secrets: Sequence[Secret], card: Card, top: Card) -> tuple[list[Secret], list[int]]:
    """The secrets with fewer suspects, and the inventors who object to the play."""
    against = forbidding(card, top)
    objectors = sorted({secret.inventor for secret in secrets if BIT[secret.rule] & against})
    blamable = [s.inventor for s in secrets if s.suspects & against] if objectors else []
    narrowed = []
    for inventor, rule, suspects in secrets:
        if inventor not in objectors:
            suspects &= ~against
        elif blamable.count(inventor) == 1 and suspects & against:
            suspects &= against
        narrowed.append(Secret(inventor, rule, suspects))
    return narrowed, objectors


def any_rule(rules: int, sampler: Sampler) -> Rule:
    """One of a set, all being equally likely."""
    skipped, low, high = int(sampler() * rules.bit_count()), 0, rules.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if (rules >> middle).bit_count() > skipped else (low, middle)
    return FORBIDDERS[low]


def redrawn(
    secrets: Sequence[Secret], objections: Sequence[Objection], player: int, sampler: Sampler
) -> tuple[Secret, ...]:
    """The others' rules drawn afresh from their suspects, so as to explain every objection.

    The new suspects of a rule are those that could stand in for it, the rest being as drawn.
    """
    drawn = list(secrets)
    for inventor in sorted({secret.inventor for secret in secrets} - {player}):
        places = [place for place, secret in enumerate(secrets) if secret.inventor == inventor]
        needs = [
            (
                forbidding(objection.card, objection.top),
                sum(p < objection.rules_made for p in places),
            )
            for objection in objections
            if objection.inventor == inventor
        ]
        fitted = _explaining([secrets[place].suspects for place in places], needs, sampler)
        for place, (rule, suspects) in zip(places, fitted, strict=True):
            drawn[place] = Secret(inventor, rule, suspects)
    return tuple(drawn)


def _explaining(
    suspects: list[int], needs: list[tuple[int, int]], sampler: Sampler
) -> list[tuple[Rule, int]]:
    """A different rule for each set of suspects. A need is a set that one of the first n is in.

    Each step redraws one rule to meet what the others leave, the needs that failed most coming
    first: the breakout method of Morris (1993). Once all are met, the steps are Gibbs sampling.
    """
    if len(suspects) == 1:
        return [(any_rule(suspects[0], sampler), suspects[0])]
    bits, pools, failures = [0] * len(suspects), list(suspects), [1] * len(needs)
    sweeps_left = MIXING_SWEEPS
    for _ in range(MOST_SWEEPS):
        for place in shuffled(range(len(bits)), sampler):
            bits[place] = 0
            pool = suspects[place] & ~sum(set(bits)) or suspects[place]
            unmet = [need for need in _unmet(needs, bits) if place < needs[need][1]]
            for need in sorted(unmet, key=lambda need: -failures[need] * sampler()):
                pool = pool & needs[need][0] or pool
            bits[place], pools[place] = BIT[any_rule(pool, sampler)], pool
        unmet = _unmet(needs, bits)
        for need in unmet:
            failures[need] += 1
        if len(set(bits)) < len(bits):
            bits = [bit * (bits.count(bit) == 1 and sampler() < 0.5) for bit in bits]
        elif not unmet:
            if not sweeps_left:
                return [
                    (FORBIDDERS[b.bit_length() - 1], p) for b, p in zip(bits, pools, strict=True)
                ]
            sweeps_left -= 1
    raise RuntimeError(f"No rules that fit were found in {MOST_SWEEPS} sweeps.")


def _unmet(needs: list[tuple[int, int]], bits: list[int]) -> list[int]:
    firsts = [0]
    for bit in bits:
        firsts.append(firsts[-1] | bit)
    return [need for need, (rules, count) in enumerate(needs) if not rules & firsts[count]]
