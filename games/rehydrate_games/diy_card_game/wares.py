"""The cards of the DIY Card Game: a value from 1 to 6 in a store from a to p."""

import re
import unicodedata

from rehydrate_games.parts import Card, Cards, RehydrateError, mask_of, piece, quoted

STORES, VALUES = "abcdefghijklmnop", range(1, 7)
_NAMES = [f"{value}{store}" for value in VALUES for store in STORES]

# In order of value and then store. A card's rank is its value.
WARES: Cards = tuple(piece(n, name, name, int(name[0]), None) for n, name in enumerate(_NAMES))


def store_of(card: Card) -> int:
    return card % len(STORES)


# Masks of cards, by value and by store.
OF_VALUE = tuple(mask_of(c for c in WARES if c.rank == value) for value in (0, *VALUES))
OF_STORE = tuple(mask_of(c for c in WARES if store_of(c) == store) for store in range(len(STORES)))


def parse_wares(text: str) -> Cards:
    """Read cards in any letter case, with any punctuation or none between them.

    >>> parse_wares("1a, 6H 2 b")
    (1a, 6h, 2b)
    """
    plain = re.sub(r"(?<=\d) (?=[a-z]\b)", "", unicodedata.normalize("NFKC", text).lower())
    names = re.findall(r"\d+[^\W\d_]*|[^\W_]+", plain)
    for name in names or [text] * bool(text.strip()):
        if name not in _NAMES:
            raise RehydrateError(
                f"{quoted(name)} is not a card. Write value and store, as in 1a, 6h."
            )
    return tuple(WARES[_NAMES.index(name)] for name in names)
