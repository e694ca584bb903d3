"""Cards and moves as people spell them."""

import re
import unicodedata

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.cards.card import Cards, parse_cards, plain_card_text
from rehydrate_games.parts.settings import Settings

_RANKS = {"ace": "A", "two": "2", "deuce": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_RANKS |= {
    "seven": "7",
    "eight": "8",
    "nine": "9",
    "ten": "T",
    "jack": "J",
    "queen": "Q",
    "king": "K",
}
_RANK = rf"(?:{'|'.join(_RANKS)}|10|[2-9TJQKA])"
_SPELT_OUT = re.compile(rf"\b({_RANK}) (?:of )?(spade|heart|diamond|club)s?\b", re.IGNORECASE)
_SUIT_AND_RANKS = re.compile(r"([♠♥♦♣]) ?((?:10|[2-9TJQKA])+)", re.IGNORECASE)
_SPEAKER = r"i|me|we|you|he|she|they|then|and|(?:the |my )?(?:opponent|other player|bot)|the other"
_LEAD_IN = re.compile(rf"^(?:[^\W\d][\w' ]{{0,24}}:|(?:{_SPEAKER}|player \d+)\b)\s*", re.IGNORECASE)
_HOLDING = re.compile(
    r"^(?:(?:have|has|had|hold|holds|got|get|drew|draw|show|shows|showed|see|saw|my|hand|cards?"
    r"|is|are|was|the)\b\s*|an? (?=ace|eight|[a-z]{3}))+",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"^(?:(?:claim\w*|says?|said|of|with|over|an?(?= [a-z]{3})) +)+", re.IGNORECASE
)
_PRESENT = {"drew": "draw", "took": "take", "led": "lead", "laid": "lay", "threw": "throw"}
_PRESENT |= {"said": "say", "gave": "give", "kept": "keep", "saw": "see", "deck": "stock"}


def without_lead_in(answer: str) -> str:
    """
    >>> without_lead_in("Then they: discard 7h"), without_lead_in("my cards: AS KH ?")
    ('discard 7h', 'AS KH')
    """
    answer = unicodedata.normalize("NFKC", answer).replace("?", " ").strip()
    while match := _LEAD_IN.match(answer):
        answer = answer[match.end() :]
    return answer.strip(" ,")


def as_a_move(typed: str, vocabulary: set[str]) -> str:
    """In the present tense, and with short names for cards.

    >>> as_a_move("discarded the queen of hearts", {"discard"})
    'discard the QH'
    """

    def present(word: str) -> str:
        lower = word.lower()
        stems = (_PRESENT.get(lower, ""), *(lower.removesuffix(end) for end in ("d", "ed", "es")))
        return word if lower in vocabulary else next((s for s in stems if s in vocabulary), word)

    typed = re.sub(r"\bwith an? (?=\w)", "with ", typed)  # that is no ace
    return " ".join(map(present, _short_names(typed).split()))


def is_card_or_number(word: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_RANK}|\d+)[SHDC♠♥♦♣]?,?", word, re.IGNORECASE))


def plainer(move: str) -> str:
    """Less an opening word that says nothing, or with an opening plural as a rank.

    >>> plainer("claimed a pair of 9s"), plainer("kings and 9s"), plainer("10s")
    ('pair of 9s', 'K and 9s', 'T')
    """
    if _FILLER.match(move):
        return _FILLER.sub("", move)
    plural = re.compile(rf"^({_RANK})(?:'?e?s)?\b", re.IGNORECASE)
    return plural.sub(lambda rank: ranks_in(rank[1])[0], move)


def read_cards(typed: str, settings: Settings) -> Cards:
    """As the rules know them. Where suits never matter they may be left out."""
    text = _short_names(_HOLDING.sub("", typed))
    text = re.sub(r"\band\b", " ", text, flags=re.IGNORECASE)
    if not _SUIT_AND_RANKS.sub("", text).strip(" ,-"):  # as in ♠AK4 ♥92
        runs = _SUIT_AND_RANKS.findall(text.replace("10", "T"))
        text = " ".join(rank + suit for suit, ranks in runs for rank in ranks)
    if not settings.faces:
        cards = settings.read_cards(text)
    else:
        cards = parse_cards(" ".join(f"{rank}S" for rank in ranks_in(text)))
    for card in cards:
        if not any(
            own is card or (settings.faces and own.rank == card.rank) for own in settings.deck
        ):
            raise RehydrateError(f"This game has no {card.name[0] if settings.faces else card}.")
    return tuple(map(settings.kind_of, cards))


def ranks_in(text: str) -> list[str]:
    """
    >>> ranks_in("2-2-2"), ranks_in("king, 10h q")
    (['2', '2', '2'], ['K', 'T', 'Q'])
    """
    text = re.sub(r"[a-z]{3,}", lambda word: _RANKS.get(word[0], word[0]), text.lower())
    letters = re.sub(r"[\W_]", "", plain_card_text(text).replace("10", "T"))
    if not re.fullmatch(r"(?:[2-9TJQKA][SHDC]?)*", letters):
        raise RehydrateError(f"{quoted(text)} is not a list of cards. Write them as in K 10 3.")
    return re.findall(r"[2-9TJQKA]", letters)


def _short_names(text: str) -> str:
    def short(card: re.Match[str]) -> str:
        return _RANKS.get(card[1].lower(), card[1]).upper() + card[2][0].upper()

    return _SPELT_OUT.sub(short, text)
