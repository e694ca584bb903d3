"""The rules that players invent in shedding games. `ban.C.H` is "no club on a heart".

A set of plays is one integer: 52 masks of the cards played, one for each top card.
"""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rehydrate_games.parts.cards.card import ALL_CARDS, Card, Cards, Suit
from rehydrate_games.parts.cards.decks import ACE_LOW, ace_up
from rehydrate_games.parts.cards.masks import mask_of

CARDS = ALL_CARDS[:52]
WHOLE_ROW = (1 << 52) - 1


class CardTest(NamedTuple):
    word: str  # its label as a move
    phrase: str  # its place in a sentence
    fits: Callable[[Card, Card], bool]  # given the card that is tested, and the top card


def _suit_test(suit: Suit) -> CardTest:
    return CardTest(suit.name.lower(), f"a {suit.name.lower()[:-1]}", lambda c, _: c.suit == suit)


def _rank_test(rank: int) -> CardTest:
    word = {1: "ace", 11: "jack", 12: "queen", 13: "king"}.get(rank, str(rank))
    phrase = f"an {word}" if rank in (1, 8) else f"a {word}"
    return CardTest(word, phrase, lambda c, _: c.low_rank == rank)


def _comparison(word: str, phrase: str, fits: Callable[[Card, Card], bool]) -> tuple[str, CardTest]:
    return word.replace(" ", "_"), CardTest(word, f"a card of {phrase}", fits)


PLAIN_TESTS = {
    "any": CardTest("any", "any card", lambda c, _: True),
    **{suit.name[0]: _suit_test(suit) for suit in Suit},
    "red": CardTest("red", "a red card", lambda c, _: c.is_red),
    "black": CardTest("black", "a black card", lambda c, _: not c.is_red),
    "odd": CardTest("odd", "an odd card", lambda c, _: c.low_rank % 2 == 1),
    "even": CardTest("even", "an even card", lambda c, _: c.low_rank % 2 == 0),
    "face": CardTest("face", "a face card", lambda c, _: c.low_rank > 10),
    "pip": CardTest("pip", "a pip card (A-10)", lambda c, _: c.low_rank <= 10),
    "low": CardTest("low", "a low card (A-7)", lambda c, _: c.low_rank <= 7),
    "high": CardTest("high", "a high card (8-K)", lambda c, _: c.low_rank > 7),
    **{letter: _rank_test(rank) for rank, letter in enumerate(ACE_LOW, start=1)},
}
TESTS = PLAIN_TESTS | dict(
    [
        _comparison("same suit", "the same suit", lambda c, t: c.suit == t.suit),
        _comparison("other suit", "another suit", lambda c, t: c.suit != t.suit),
        _comparison("same colour", "the same colour", lambda c, t: c.is_red == t.is_red),
        _comparison("other colour", "the other colour", lambda c, t: c.is_red != t.is_red),
        _comparison("same parity", "the same parity", lambda c, t: _gap(c, t) % 2 == 0),
        _comparison("other parity", "the other parity", lambda c, t: _gap(c, t) % 2 == 1),
        _comparison("same rank", "the same rank", lambda c, t: _gap(c, t) == 0),
        _comparison("adjacent", "an adjacent rank", lambda c, t: abs(_gap(c, t)) == 1),
        _comparison("higher", "a higher rank", lambda c, t: _gap(c, t) > 0),
        _comparison("lower", "a lower rank", lambda c, t: _gap(c, t) < 0),
    ]
)
KINDS = {
    "ban": "{} may not go on {}",
    "require": "only {} may go on {}",
    "allow": "{} may go on {} with no match",
    "skip": "{} on {} makes the next player miss a turn",
    "reverse": "{} on {} reverses the order of play",
    "again": "{} on {} earns another turn",
    "feed": "{} on {} makes the next player draw",
}
FORBIDDING = ("ban", "require")
EFFECTS = ("skip", "reverse", "again", "feed")
# An inventor picks three of these: the kind, the test of the card, and the test of the top.
WORDS = (*KINDS, *TESTS)
Words = tuple[str, ...]


def _gap(card: Card, top: Card) -> int:
    return card.low_rank - top.low_rank


class Rule(NamedTuple):
    """
    >>> Rule("require", "odd", "H").meaning
    'only an odd card may go on a heart'
    """

    kind: str
    card: str
    top: str

    def __str__(self) -> str:
        return ".".join(self)

    @property
    def meaning(self) -> str:
        return KINDS[self.kind].format(TESTS[self.card].phrase, TESTS[self.top].phrase)

    @property
    def number(self) -> int:
        """Above 0, and different for every rule."""
        kind, card, top = map(WORDS.index, self)
        return (kind * len(WORDS) + card) * len(WORDS) + top

    @property
    def plays(self) -> int:
        """The plays that it forbids, allows or gives an effect."""
        tops, cards = _plays_on(self.top), _plays_of(self.card)
        return tops & ~cards if self.kind == "require" else tops & cards

    def fires(self, card: Card, top: Card) -> bool:
        fits = TESTS[self.card].fits(card, top) != (self.kind == "require")
        return fits and TESTS[self.top].fits(top, top)


@functools.cache
def _plays_of(test: str) -> int:
    fits = TESTS[test].fits
    return sum(sum(1 << card for card in CARDS if fits(card, top)) << 52 * top for top in CARDS)


@functools.cache
def _plays_on(test: str) -> int:
    return sum(WHOLE_ROW << 52 * top for top in CARDS if TESTS[test].fits(top, top))


def cards_on(plays: int, top: Card) -> int:
    """The mask of the cards that these plays put on `top`."""
    return plays >> 52 * top & WHOLE_ROW


def legal_plays(rules: Iterable[Rule], must_match: bool) -> int:
    """The newest rule that forbids or allows a play decides it."""
    plays = _plays_of("same_suit") | _plays_of("same_rank") if must_match else _plays_of("any")
    for rule in rules:
        if rule.kind in FORBIDDING:
            plays &= ~rule.plays
        elif rule.kind == "allow":
            plays |= rule.plays
    return plays


@functools.cache
def plays_among(cards: Cards) -> int:
    """Every play of one of these cards on another."""
    row = mask_of(cards)
    return sum((row & ~(1 << top)) << 52 * top for top in cards)


class Grammar(NamedTuple):
    """Which rules may be invented. It depends on no other rule, so it gives no secret away."""

    suits: int
    ranks: int
    must_match: bool  # a card must follow suit or rank; without it a rule can only forbid
    tiny: bool = False

    @property
    def cards(self) -> Cards:
        return _cards(self.suits, self.ranks)

    @property
    def kinds(self) -> Words:
        return ("ban",) if self.tiny else tuple(KINDS) if self.must_match else FORBIDDING

    def fault_of(self, rule: Rule) -> str | None:
        """Why a rule is not permitted, judged alone with the base game."""
        base, legal = legal_plays((), self.must_match), legal_plays((rule,), self.must_match)
        affected = base & rule.plays if rule.kind in EFFECTS else base ^ legal
        if not affected & plays_among(self.cards):
            return "it would change no play with these cards"
        if rule.kind in FORBIDDING and not _all_lead_to_all(legal, self.cards):
            return "it would jam the game, since some card could never be reached from another"
        return None

    def permitted(self, chosen: Words = ()) -> tuple[Rule, ...]:
        """The rules that begin with the words chosen so far."""
        return _permitted(self, chosen)

    def next_words(self, chosen: Words, taken: tuple[Rule, ...]) -> tuple[int, ...]:
        """The places in WORDS of those that can be completed to a rule that is not taken."""
        return _next_words(self, chosen, tuple(r for r in taken if r[: len(chosen)] == chosen))


_cards = functools.cache(ace_up)


@functools.cache
def _permitted(grammar: Grammar, chosen: Words) -> tuple[Rule, ...]:
    if chosen:
        place = len(chosen) - 1
        return tuple(rule for rule in _permitted(grammar, chosen[:-1]) if rule[place] == chosen[-1])
    cards, tops = ("SHDC", "SHDC") if grammar.tiny else (TESTS, PLAIN_TESTS)
    rules = (Rule(kind, card, top) for kind in grammar.kinds for card in cards for top in tops)
    return tuple(rule for rule in rules if grammar.fault_of(rule) is None)


@functools.lru_cache(maxsize=1024)
def _next_words(grammar: Grammar, chosen: Words, taken: tuple[Rule, ...]) -> tuple[int, ...]:
    words = {rule[len(chosen)] for rule in grammar.permitted(chosen) if rule not in taken}
    return tuple(sorted(map(WORDS.index, words)))


def _all_lead_to_all(plays: int, cards: Cards) -> bool:
    """Whether the first card leads to every other, and every other back to it."""
    everything = mask_of(cards)
    follows = [(1 << top, cards_on(plays, top) & everything) for top in cards]
    reached = reaching = 1 << cards[0]
    while reached & reaching != everything:
        before = reached, reaching
        for top, followers in follows:
            if top & reached:
                reached |= followers
            if followers & reaching:
                reaching |= top
        if (reached, reaching) == before:
            return False
    return True
