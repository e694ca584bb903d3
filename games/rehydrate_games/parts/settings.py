"""A game's parameters: declared once as dataclass fields, and checked on the way in."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.cards.card import ALL_CARDS, JOKERS, Card, Cards, join_cards, parse_cards
from rehydrate_games.parts.cards.decks import named_ranks, set_of_ranks

# Keeps every derived length within OpenSpiel's 32-bit integers and every tensor small.
LARGEST_NUMBER = 1000


def whole_number(default: int, low: int, high: int = LARGEST_NUMBER) -> Any:
    return dataclasses.field(default=default, metadata={"allowed": range(low, high + 1)})


def one_of(default: str, *others: str) -> Any:
    return dataclasses.field(default=default, metadata={"allowed": (default, *others)})


class Limits(NamedTuple):
    """The bounds that OpenSpiel asks a game for."""

    actions: int  # every action is below this
    moves: int  # the most moves by players in one game
    highest_return: float = 1.0
    rounds: int = 1  # the most times that the deck is dealt
    draws: bool = False  # whether chance also deals in mid-game
    shown: int = 0  # the most cards passed to `show` in one game
    chances: int = 0  # the most chance nodes beyond one for each card of each round


@dataclasses.dataclass(frozen=True)
class Settings:
    """Subclass this as a frozen dataclass, with one field for each parameter."""

    takes_deal: ClassVar[bool] = True  # false for a game that shuffles nothing
    hides_stock: ClassVar[bool] = False  # true if the order of a stock is all that is hidden
    has_tokens: ClassVar[bool] = False  # true if the players' tokens can stand on a grid
    deal: str = ""

    @property
    def deck(self) -> Cards:
        """The cards in play, sorted. With two packs a card is listed twice."""
        raise NotImplementedError

    @property
    def limits(self) -> Limits:
        raise NotImplementedError

    @property
    def seats(self) -> int:
        return int(getattr(self, "players", 2))

    @property
    def packs(self) -> int:
        """The most copies of one card in play."""
        return 1

    @property
    def shows_all(self) -> bool:
        """Whether these parameters lay open a game whose cards are otherwise hidden."""
        return False

    def check(self) -> None:
        """Raise RehydrateError if the parameters do not fit each other."""

    def kind_of(self, card: Card) -> Card:
        """What the rules see of a card. Where suits never matter, that is `rank_kind(card)`."""
        return card

    @staticmethod
    def read_cards(text: str) -> Cards:
        return parse_cards(text)

    @functools.cached_property
    def kinds(self) -> Cards:
        """The deck as chance deals it."""
        return tuple(sorted(map(self.kind_of, self.deck)))

    @functools.cached_property
    def faces(self) -> dict[Card, Cards]:
        """The cards of each kind, if some are alike."""
        if all(self.kind_of(card) is card for card in self.deck):
            return {}
        return {k: tuple(c for c in self.deck if self.kind_of(c) == k) for k in self.kinds}

    @functools.cached_property
    def by_number(self) -> dict[int, Card]:
        """The card that each of chance's actions deals."""
        return {int(card): card for card in ALL_CARDS + self.kinds}

    @functools.cached_property
    def fixed_cards(self) -> Cards:
        return self.read_cards(self.deal)

    def fixed_for(self, shuffle: int) -> Cards:
        """The cards that `deal` puts on top of the deck at this shuffle, counting from 0."""
        return () if shuffle else self.fixed_cards

    def without_deal(self) -> dict[str, Any]:
        """The changes of parameters that leave the same cards to chance."""
        return {"deal": ""}

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields()}

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {name: field.default for name, field in cls._fields().items()}

    @classmethod
    def free_texts(cls) -> list[str]:
        """The parameters that list things, such as cards, and so may be typed with commas."""
        return ["deal", *(name for name, default in cls.defaults().items() if default == "")]

    @classmethod
    def _fields(cls) -> dict[str, dataclasses.Field[Any]]:
        fields = dataclasses.fields(cls)
        return {field.name: field for field in fields if cls.takes_deal or field.name != "deal"}

    @classmethod
    def checked(cls, parameters: Mapping[str, Any]) -> Self:
        """Settings from typed values or a user's text, with the deal in its one standard form."""
        fields = cls._fields()
        values = {}
        for name, given in parameters.items():
            if name not in fields:
                raise unknown("parameter", name, fields)
            values[name] = _allowed(fields[name], converted(name, given, fields[name].default))
        values["deal"] = join_cards(cls.read_cards(values.get("deal", "")))
        settings = cls(**values)
        settings.check()
        settings._check_deal()
        return settings

    def _check_deal(self) -> None:
        for card, copies in Counter(self.fixed_cards).items():
            held = self.deck.count(card)
            if copies <= held:
                continue
            times = {1: "once", 2: "twice"}.get(held, f"{held} times")
            fault = f"more than {times}" if held else "but this game has no such card"
            unused = [other for other in self.deck if other not in self.fixed_cards]
            mend = f"Not yet named: {join_cards(unused, ' ')}." if unused else "Take it out."
            raise RehydrateError(f"The deal names {card} {fault}. {mend}")


_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def converted(name: str, given: Any, default: Any) -> Any:
    """`given` as the type of `default`. OpenSpiel itself converts nothing."""
    text = str(given).strip()
    try:
        return _TRUTH[text.lower()] if isinstance(default, bool) else type(default)(text)
    except (KeyError, ValueError):
        kind = {bool: "true or false", int: "a whole number", float: "a number"}[type(default)]
        raise RehydrateError(f"{name} must be {kind}, not {quoted(given)}.") from None


def _allowed(field: dataclasses.Field[Any], value: Any) -> Any:
    if tidy := field.metadata.get("tidy"):
        return tidy(field.name, value)
    allowed = field.metadata.get("allowed")
    if isinstance(allowed, range) and value not in allowed:
        raise RehydrateError(
            f"{field.name} must be from {allowed[0]} to {allowed[-1]}, not {quoted(value)}."
        )
    if isinstance(allowed, tuple):
        if value.lower() not in allowed:
            raise unknown(f"value for {field.name}:", value, allowed)
        return value.lower()
    return value


@dataclasses.dataclass(frozen=True)
class RankSetSettings(Settings):
    """A subclass may add `suits`, which is otherwise 4, and `jokers`, which is otherwise 0."""

    rank_set: str = set_of_ranks()

    @functools.cached_property
    def deck(self) -> Cards:
        suits, jokers = getattr(self, "suits", 4), getattr(self, "jokers", 0)
        return named_ranks(suits, self.rank_set) + JOKERS[:jokers]

    def check_deck_has(self, cards: int, to_lower: str) -> None:
        if len(self.deck) < cards:
            raise RehydrateError(
                f"This game needs {cards} cards, but its deck has {len(self.deck)}. "
                f"Use a larger deck, or lower {to_lower}."
            )
