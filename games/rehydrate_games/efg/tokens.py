"""The words of Gambit's two formats: quoted strings, numbers and braces. Commas count as spaces."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from rehydrate_games.errors import RehydrateError, quoted

MOST_PLAYERS = 100
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}"]|[^\s{},"]+', re.DOTALL)
_NUMBER = re.compile(
    r"[+-]?(?:[0-9]{1,400}/0{0,400}[1-9][0-9]{0,400}"
    r"|(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][+-]?[0-9]{1,3})?)"
)
LARGEST_PAYOFF = 1e100

Item = TypeVar("Item")


class Tokens:
    def __init__(self, text: str, source: str) -> None:
        """`source` names the text in errors."""
        self.text, self.source = text, source
        self.tokens = _TOKEN.finditer(text)
        self.ahead = next(self.tokens, None)
        self.offset = 0  # of the token last taken

    def header(self, kind: str, version: str) -> tuple[str, list[str]]:
        """The title and the players."""
        for allowed in ([kind], [version], ["R", "D"]):
            if self.take(f"the header {kind} {version} R").upper() not in allowed:
                raise self.error(f"an .{kind.lower()} file begins with {kind} {version} R")
        title, players = self.string("the title"), self.braced(lambda: self.string("a name or }"))
        if len(players) > MOST_PLAYERS:
            raise self.error(f"a game may have at most {MOST_PLAYERS} players")
        return title, players

    def braced(self, read: Callable[[], Item], may_be_empty: bool = False) -> list[Item]:
        if self.take("a list in braces") != "{":
            raise self.error("a list in braces must come here")
        items = []
        while not self.at("}"):
            items.append(read())
        self.take("}")
        if not (items or may_be_empty):
            raise self.error("a list may not be empty")
        return items

    def at(self, beginning: str) -> bool:
        return self.ahead is not None and self.text.startswith(beginning, self.ahead.start())

    def take(self, wanted: str) -> str:
        if self.ahead is None:
            raise self.error(f"the file ends where {wanted} should come")
        token, self.ahead = self.ahead, next(self.tokens, None)
        self.offset = token.start()
        if token[0] == '"':
            raise self.error("a quotation mark is never closed")
        return token[0]

    def string(self, wanted: str) -> str:
        token = self.take(wanted)
        if not token.startswith('"'):
            raise self.error(f'{wanted} must come here in plain "quotes", not {quoted(token)}')
        return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if "\\" in token else token[1:-1]

    def optional_string(self) -> str:
        return self.string("a name") if self.at('"') else ""

    def whole(self, wanted: str) -> int:
        token = self.take(wanted)
        if not (token.isascii() and token.isdigit() and len(token) < 19):
            raise self.error(f"{wanted} must be a whole number, not {quoted(token)}")
        return int(token)

    def number(self) -> Fraction:
        token = self.take("a number").replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(token) or abs(number := Fraction(token)) > LARGEST_PAYOFF:
            raise self.error(f"{quoted(token)} is not a number like 2, -0.5 or 1/3, up to 1e100")
        return number

    def error(self, fault: str) -> RehydrateError:
        line = self.text.count("\n", 0, self.offset) + 1
        return RehydrateError(f"{self.source}, line {line}: {fault}.")
