"""Reading a text file however an editor saved it, and the JSON in one."""

import codecs
import json
import os
import select
from pathlib import Path
from typing import Any, BinaryIO

from rehydrate_games.errors import RehydrateError, quoted

DEEPEST_JSON = 32
PIPE_SECONDS = 1.0  # for a program to open the other end


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8 or UTF-16, else Windows-1252, with any line ends and with or without a mark."""
    try:
        with _opened(path) as file:
            is_large = os.fstat(file.fileno()).st_size > most_bytes
            data = b"" if is_large else file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RehydrateError(f"Cannot read {path}: {reason}. Check the path.") from None
    if is_large or len(data) > most_bytes:
        raise RehydrateError(f"{path} is over the limit of {most_bytes // 10**6} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text[:8]:
        raise RehydrateError(f"{path} is not text. Check the path, or save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _opened(path: Path) -> BinaryIO:
    if not path.is_fifo():
        return path.open("rb")
    # A plain `open` would wait for ever on a pipe that has no writer. This one reads as empty.
    pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    select.select([pipe], [], [], PIPE_SECONDS)
    os.set_blocking(pipe, True)
    return open(pipe, "rb")


def parse_json(text: str | bytearray, fault: str, mend: str = "Mend the JSON.") -> Any:
    """An error reads "`fault`: the cause. `mend`"."""
    too_deep = f"it is nested more than {DEEPEST_JSON} deep"
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = f"its JSON breaks at {place} ({error.msg})" if text.strip() else "it is empty"
    except RecursionError:
        cause = too_deep
    except ValueError as error:
        cause = str(error)
    else:
        if nesting_of(value) <= DEEPEST_JSON:
            return value
        cause = too_deep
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


def nesting_of(value: Any) -> int:
    level, depth = [value], 0
    while level := [part for part in level if isinstance(part, list | dict)]:
        level = [x for part in level for x in (part.values() if isinstance(part, dict) else part)]
        depth += 1
    return depth
