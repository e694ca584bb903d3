"""Text that says in fields whom it concerns, so that a screen can word it with their names."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

YOU = "You"  # the one name that is worded in the second person
_SLOT = re.compile(r"\{(\w+)('s)?\}|\[([^\]]*)\]")


class Words(str):
    """As a string it is what information states and observations store."""

    template: str
    fields: Mapping[str, Any]


def says(template: str, stored: str | None = None, **fields: Any) -> Words:
    """`who` and `whom` are players, or lists of them. `[wins|win|tie]` is the verb of `who`: for
    one other player, for "you", and if that differs, for several. Any other field is text, a
    number, a card or a tuple of cards. Give `stored` to reword text that tables already hold.

    >>> news = says("{Who} [takes|take] {whom's} trick.", who=0, whom=1)
    >>> news, worded(news, ["You", "Ben"]), worded(news, ["Ann", "You"])
    ("Player 0 takes player 1's trick.", "You take Ben's trick.", 'Ann takes your trick.')
    """
    words = Words(_filled(template, fields, None) if stored is None else stored)
    words.template, words.fields = template, fields
    return words


def joined(parts: Iterable[str], separator: str = " ") -> Words:
    """As `str.join`, less the empty parts, and keeping the fields of the others."""
    kept = {f"part{n}": part for n, part in enumerate(parts) if part or isinstance(part, Words)}
    template = separator.join([f"{{{name}}}" for name in kept])
    return says(template, separator.join(filter(None, kept.values())), **kept)


def worded(text: str, names: Sequence[str]) -> str:
    """For a screen. Plain text stays as it is."""
    return _filled(text.template, text.fields, names) if isinstance(text, Words) else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def ordinal(index: int) -> str:
    """Labels count from 0, and people from the 1st."""
    number = index + 1
    return f"{number}{'th' if 10 < number % 100 < 14 else _ENDINGS.get(number % 10, 'th')}"


_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else items[0]


@functools.lru_cache(maxsize=1024)
def _slots(template: str) -> tuple[list[tuple[str, ...]], str]:
    """The text before each slot, with the slot's parts; and the text after the last."""
    *parts, last = _SLOT.split(template)
    return [tuple(parts[start : start + 4]) for start in range(0, len(parts), 4)], last


def _filled(template: str, fields: Mapping[str, Any], names: Sequence[str] | None) -> str:
    (slots, last), text = _slots(template), ""
    for before, name, owns, verbs in slots:
        if name is None:
            text += before + _verb(verbs.split("|"), fields["who"], names)
        elif (role := name.lower()) in ("who", "whom"):
            text += before + _players(fields[role], names, name != role, bool(owns))
        elif isinstance(value := fields[name], tuple):
            text += before + " ".join(map(str, value))
        else:
            text += before + str(value if names is None else worded(value, names))
    return text + last


def _verb(forms: list[str], who: int | Sequence[int], names: Sequence[str] | None) -> str:
    if not isinstance(who, int):
        if who[1:]:
            return forms[-1]
        who = who[0]
    return forms[names is not None and names[who] == YOU]


def _players(who: int | Sequence[int], names: Sequence[str] | None, opens: bool, owns: bool) -> str:
    seats = [who] if isinstance(who, int) else who
    if names is None:
        noun = ("Player" if opens else "player") + "s" * (len(seats) > 1)
        return f"{noun} {listed([str(int(seat)) for seat in seats])}" + "'s" * owns
    called = [
        names[seat] if names[seat] != YOU or (opens and not place) else "you"
        for place, seat in enumerate(seats)
    ]
    return listed(called) + ("r" if names[seats[-1]] == YOU else "'s") * owns
