"""Reading invented rules as people type them."""

import re
from typing import NamedTuple

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.cards.card import plain_card_text
from rehydrate_games.parts.families.rule_grammar import KINDS, PLAIN_TESTS, TESTS, Rule

MOST_RULES = 100

_CARD = re.compile(r"[2-9tjqka][shdc]")
_TEST_NAMES = {
    spelling: name
    for name, test in TESTS.items()
    for word in [test.word.replace(" ", "_")]
    for spelling in (name.lower(), word, word.removesuffix("s"), f"{word}s")
    if not _CARD.fullmatch(spelling)
}


class TypedRule(NamedTuple):
    inventor: int | None
    rule: Rule

    def __str__(self) -> str:
        return str(self.rule) if self.inventor is None else f"{self.inventor}.{self.rule}"


def read_rules(text: str) -> tuple[TypedRule, ...]:
    """In any letter case, with words or symbols for suits and ranks. A seat may lead each rule.

    >>> [str(rule) for rule in read_rules("Ban clubs on ♥; 2.require.same-color.10")]
    ['ban.C.H', '2.require.same_colour.T']
    """
    plain = plain_card_text(text).lower().replace("color", "colour")
    plain = re.sub(r"\b(same|other)[-\s]{1,9}(?=suit|colour|parity|rank)", r"\1_", plain)
    pieces = re.split(r"[-\u2010-\u2015,;\r\n]", plain)
    listed = [words for piece in pieces if (words := re.findall(r"[^\s.:'\"]+", piece))]
    if len(listed) > MOST_RULES:
        raise RehydrateError(f"rules lists {len(listed)} rules. Keep it to {MOST_RULES}.")
    if text.strip() and not listed:
        raise RehydrateError(f"{quoted(text)} names no rule. Write one as in ban.C.H.")
    return tuple(map(_read_rule, listed))


def _read_rule(words: list[str]) -> TypedRule:
    shown = quoted(".".join(words))
    inventor = int(words.pop(0)) if re.fullmatch(r"[0-9]{1,3}", words[0]) else None
    if words[2:3] == ["on"]:
        del words[2]
    if len(words) != 3:
        raise RehydrateError(
            f"The rule {shown} must have three parts, kind.card.top, as in ban.C.H. "
            "Join several rules with -."
        )
    kind, card, top = words[0], *(_TEST_NAMES.get(word, word) for word in words[1:])
    if kind not in KINDS:
        raise unknown(f"kind in the rule {shown}:", kind, KINDS)
    for test, known in ((card, TESTS), (top, PLAIN_TESTS)):
        if _CARD.fullmatch(test):
            raise RehydrateError(
                f"The rule {shown} names a single card. Test a rank or a suit: "
                f"{test[0].upper()} or {test[1].upper()}."
            )
        if test not in TESTS:
            raise unknown(f"test in the rule {shown}:", test, known)
    if top not in PLAIN_TESTS:
        raise RehydrateError(
            f"In the rule {shown}, {top} compares a card with the top, so it cannot test the top. "
            f"Put it second, as in {kind}.{top}.any."
        )
    return TypedRule(inventor, Rule(kind, card, top))


def join_rules(_name: str, text: str) -> str:
    """A `rules` parameter in its one standard form."""
    return "-".join(map(str, read_rules(text)))
