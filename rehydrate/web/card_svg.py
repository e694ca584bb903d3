"""The faces of the cards, as SVG of 100 by 140."""

import functools

from markupsafe import Markup, escape

from rehydrate_games.parts.cards.card import ACE, JACK, KING, QUEEN, Card, card_named
from rehydrate_games.parts.cards.custom import Piece

_SUITS = (
    "M0-10C2-6 9.5-2 9.5 2.5A4.6 4.6 0 0 1 1 4.6Q1.4 8 3.6 10H-3.6"
    "Q-1.4 8-1 4.6A4.6 4.6 0 0 1-9.5 2.5C-9.5-2-2-6 0-10Z",
    "M0 10C-2 6-10 1-10-4.2A5.1 5.1 0 0 1 0-5.6A5.1 5.1 0 0 1 10-4.2C10 1 2 6 0 10Z",
    "M0-10.5Q3.6-4.6 8.4 0Q3.6 4.6 0 10.5Q-3.6 4.6-8.4 0Q-3.6-4.6 0-10.5Z",
    "M-3-1.8A4.7 4.7 0 1 1 3-1.8A4.7 4.7 0 1 1 1 4Q1.4 8 3.6 10H-3.6"
    "Q-1.4 8-1 4A4.7 4.7 0 1 1-3-1.8Z",
)
_GOLD, _SKIN, _BLUE = 'fill="#e2b03f"', 'fill="#fbe6cb"', 'fill="#35619f"'
_ROBE = (
    '<path d="M28 70V64Q30 54 43 52H57Q70 54 72 64V70Z"/>'
    f'<path {_BLUE} d="M40 53L50 66L60 53L64 55L55 70H45L36 55Z"/>'
    f'<path {_GOLD} d="M42 52H58L50 63Z"/>'
)
_HEAD = (
    f'<ellipse {_SKIN} cx="50" cy="41" rx="9" ry="11"/>'
    '<path fill="none" stroke-width="1.4" d="M45 39.5h2.5m5 0H55"/>'
)
_MOUTH = '<path fill="none" stroke="#b3262d" stroke-width="1.2" d="M47.5 46q2.5 2 5 0"/>'
# The upper half of each figure.
_FIGURES = {
    JACK: f'{_ROBE}<path {_GOLD} d="M39 32H61L63 48H37Z"/>{_HEAD}{_MOUTH}'
    f'<path d="M37 34Q35 23 50 23T64 33Z"/><path {_BLUE} d="M55 27Q58 16 69 17Q66 26 55 27Z"/>',
    QUEEN: f'{_ROBE}<path fill="#8a4d25" d="M40 31H60Q63 44 67 55L56 52H44L33 55Q37 44 40 31Z"/>'
    f'{_HEAD}{_MOUTH}<path {_GOLD} d="M40 33L38 23L45 27L50 20L55 27L62 23L60 33Q50 29 40 33Z"/>',
    KING: f'{_ROBE}<path fill="#ddd" d="M39 32H61L63 49H37Z"/>{_HEAD}'
    f'<path fill="#ddd" d="M41 42Q45 46 50 43Q55 46 59 42Q59 54 50 58Q41 54 41 42Z"/>{_MOUTH}'
    f'<path {_GOLD} d="M38 33L35 18L43 25L50 16L57 25L65 18L62 33Z"/>',
}
_JESTER = (
    f'<path d="M34 58L41 49H59L66 58L57 56L50 64L43 56Z"/>{_HEAD}{_MOUTH}'
    '<path d="M40 35Q38 27 29 31Q34 17 45 26Q46 17 50 13Q54 17 55 26Q66 17 71 31Q62 27 60 35Z"/>'
    + "".join(
        f'<circle {_GOLD} cx="{x}" cy="{y}" r="2.5"/>' for x, y in ((29, 33), (50, 13), (71, 33))
    )
)
# For each rank: the heights of the pairs of pips, and of the single ones between them.
_PIPS = {
    2: ((), (30, 110)),
    3: ((), (30, 70, 110)),
    4: ((30, 110), ()),
    5: ((30, 110), (70,)),
    6: ((30, 70, 110), ()),
    7: ((30, 70, 110), (50,)),
    8: ((30, 70, 110), (50, 90)),
    9: ((26, 55, 85, 114), (70,)),
    10: ((26, 55, 85, 114), (40.5, 99.5)),
}
_RANKS = {JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace"}

# Faces refer to these shapes, so a page needs them once.
SHAPES = Markup(
    '<svg class="rh-shapes" aria-hidden="true" width="0" height="0"><defs>'
    + "".join(f'<path id="rh-suit{suit}" d="{path}"/>' for suit, path in enumerate(_SUITS))
    + "".join(
        f'<g id="rh-figure{rank}" stroke="#2b2320" stroke-width=".7" stroke-linejoin="round">'
        f"{figure}</g>"
        for rank, figure in (_FIGURES | {0: _JESTER}).items()
    )
    + "</defs></svg>"
)


def spoken(card: Card) -> str:
    if isinstance(card, Piece):
        return (
            card.suit.name.lower() if _is_bare_suit(card) and card.suit is not None else card.pretty
        )
    if card.suit is None:
        return "red joker" if card.is_red else "black joker"
    return f"{_RANKS.get(card.rank, card.rank)} of {card.suit.name.lower()}"


def face(card: Card) -> Markup:
    return _piece(card) if isinstance(card, Piece) else _face(getattr(card, "like", card).name)


def _is_bare_suit(piece: Piece) -> bool:
    return piece.suit is not None and not piece.rank


def _piece(piece: Piece) -> Markup:
    """A game's own card shows its suit alone, or its name on a colour for its rank."""
    if _is_bare_suit(piece):
        return _framed(piece, _pip(piece, 17, 20, 1.2), _pip(piece, 50, 70, 2.3))
    name = escape(piece.pretty)
    disc = f'<circle class="rh-disc rh-colour{piece.rank % 8}" cx="50" cy="70" r="30"/>'
    names = [f'<text x="{x}" y="{y}" font-size="29">{name}</text>' for x, y in ((22, 29), (50, 80))]
    return _framed(piece, "", disc + "".join(names))


@functools.cache
def _face(name: str) -> Markup:
    card = card_named(name)
    if card.suit is None:
        letters = (
            f'<text x="12" y="{19 + 15 * n}" font-size="17">{c}</text>'
            for n, c in enumerate("JOKER")
        )
        corner = "".join(letters)
        middle = '<use href="#rh-figure0" transform="translate(-15 18) scale(1.3)"/>'
    else:
        squeezed = ' textLength="25" lengthAdjust="spacingAndGlyphs"' * (card.rank == 10)
        rank = f'<text x="15" y="28" font-size="29"{squeezed}>{card.pretty[:-1]}</text>'
        corner, middle = rank + _pip(card, 15, 43, 0.95), _middle(card)
    return _framed(card, corner, middle)


def _framed(card: Card, corner: str, middle: str) -> Markup:
    return Markup(
        f'<svg class="rh-face{" rh-red" * card.is_red}" viewBox="0 0 100 140" aria-hidden="true">'
        f"{middle}{corner}{_upside_down(corner)}</svg>"
    )


def _middle(card: Card) -> str:
    if card.rank == ACE:
        return _pip(card, 50, 70, 2.3)
    if card.rank in _FIGURES:
        figure = f'<use href="#rh-figure{card.rank}"/>'
        frame = (
            '<rect x="28" y="11" width="44" height="118" rx="3" fill="#f7edd3" stroke="#c9b27a"/>'
        )
        return frame + figure + _upside_down(figure)
    pairs, singles = _PIPS[card.rank]
    places = [(x, y) for y in pairs for x in (38, 62)] + [(50, y) for y in singles]
    size = 1.25 if card.rank < 4 else 1.0 if card.rank < 7 else 0.88
    return "".join(_pip(card, x, y, -size if y > 70 else size) for x, y in places)


def _pip(card: Card, x: float, y: float, size: float) -> str:
    return f'<use href="#rh-suit{card.suit:d}" transform="translate({x} {y}) scale({size})"/>'


def _upside_down(drawing: str) -> str:
    return f'<g transform="rotate(180 50 70)">{drawing}</g>'
