"""Reading a text file however an editor saved it."""

import codecs
from pathlib import Path

from rehydrate_games.parts.errors import RehydrateError


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8 or UTF-16, else Windows-1252, with any line ends and with or without a mark."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise RehydrateError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > most_bytes:
        raise RehydrateError(f"{path} is over the limit of {most_bytes // 10**6} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
