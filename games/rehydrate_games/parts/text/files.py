"""Reading a text file however an editor saved it, and the JSON in one."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

from rehydrate_games.errors import RehydrateError, quoted


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RehydrateError(f"Cannot read {path}: {reason}. Check the path.") from None
    if len(data) > most_bytes:
        raise RehydrateError(f"{path} is over the limit of {most_bytes // 10**6} MB.")
    return data


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    from bs4 import UnicodeDammit

    data = read_bytes(path, most_bytes)
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # an empty file would make the library warn
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text[:8]:
        raise RehydrateError(f"{path} is not text. Check the path, or save the file as UTF-8.")
    if not str(decoded.original_encoding).startswith("utf"):
        _refuse_damaged_utf8(data.decode(errors="replace"), path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _refuse_damaged_utf8(text: str, path: Path) -> None:
    """Read as Windows-1252 for the sake of a stray byte, every ♥ in it would become â™¥."""
    stray = text.count("\ufffd")
    # In Windows-1252, ß before a quotation mark is by chance a letter of UTF-8, from U+07C0 on.
    sound = len(re.findall("[^\0-\x7f\u07c0-\u07ff\ufffd]", text))
    if sound >= stray > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise RehydrateError(
            f"{path} has a byte on line {line} that is not UTF-8. Retype it, or save as UTF-8."
        )


def parse_json(
    text: str | bytes | bytearray, fault: str, mend: str = "Mend the JSON.", deepest: int = 32
) -> Any:
    """An error reads "`fault`: the cause. `mend`"."""
    cause = f"it is nested over {deepest} deep"
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_int=_whole_number)
        if _nesting_of(value) <= deepest:
            return value
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = f"its JSON breaks at {place} ({error.msg})" if text.strip() else "it is empty"
    except ValueError as error:
        cause = str(error)
    except RecursionError:
        pass
    raise RehydrateError(f"{fault}: {cause}. {mend}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"it names {quoted(name)} twice")
        fields[name] = value
    return fields


def _whole_number(digits: str) -> int:
    if len(digits) > 300:  # no float could hold it
        raise ValueError("a number in it has over 300 digits")
    return int(digits)


def _nesting_of(value: Any) -> int:
    level, depth = [value], 0
    while level := [part for part in level if isinstance(part, list | dict)]:
        level = [x for part in level for x in (part.values() if isinstance(part, dict) else part)]
        depth += 1
    return depth
