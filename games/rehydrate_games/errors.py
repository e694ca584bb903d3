"""The one error that a user's mistake raises, and help with wording it."""

import difflib
from collections.abc import Iterable


class RehydrateError(ValueError):
    """A user's mistake. The message is one line that names the cause and the mend."""


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for, if any is close."""
    matches = difflib.get_close_matches(str(word)[:100].lower(), list(known), n=1)
    return matches[0] if matches else None


def unknown(kind: str, word: str, known: Iterable[str]) -> RehydrateError:
    """The error for a word that is not in a short list."""
    choices = list(known)
    guess = nearest(word, choices)
    hint = f" Did you mean {guess}?" if guess else ""
    mend = f"Choose from: {', '.join(choices)}." if choices else "Leave it out."
    return RehydrateError(f"Unknown {kind} {quoted(word)}.{hint} {mend}")


def quoted(text: object) -> str:
    """A user's text, made short and safe for a one-line message."""
    try:
        shown = " ".join(repr(text).splitlines())
    except (ValueError, RecursionError):  # Python will not print a vast number or a deep list
        return f"a vast {type(text).__name__}"
    return shown if len(shown) <= 60 else f"{shown[:56]}...{shown[-1]}"
