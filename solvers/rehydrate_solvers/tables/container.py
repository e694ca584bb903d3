"""The file under a table: safetensors arrays, a JSON header and a checksum of both."""

import hashlib
import json
import mmap
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import parse_json
from rehydrate_solvers.support.atomic_write import replacing
from rehydrate_solvers.tables.rows import Array

FORMAT = 1
MAPS = os.name != "nt"  # Windows will not replace a file that is mapped, as resuming must
DAMAGE = (safetensors.SafetensorError, RehydrateError, KeyError, TypeError, ValueError)
_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "U8": "u1"}
_TYPES |= {"I64": "<i8", "I32": "<i4", "I16": "<i2", "I8": "i1"}


class NewerFormat(RehydrateError):
    """A later version wrote this table."""


def write_container(path: Path, header: dict[str, Any], arrays: dict[str, Array]) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"format": FORMAT} | header
    text = json.dumps(header | {"checksum": _checksum(header, arrays)}, allow_nan=False)
    with replacing(path) as temporary:
        try:
            safetensors.numpy.save_file(arrays, temporary, metadata={"rehydrate": text})
        except safetensors.SafetensorError as error:
            code = re.search(r"(?:os error|code:) (\d+)", str(error))
            raise (OSError(int(code[1]), "") if code else OSError(str(error))) from None


def read_container(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header, and the arrays mapped from the file."""
    if not os.path.isfile(path):
        fault = "is not a file" if os.path.exists(path) else "does not exist"
        raise RehydrateError(f"{path} {fault}. Name a table that `rehydrate solve` wrote.")
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if MAPS else file.read()
        header = stored_header(path)
        newer = header["format"] > FORMAT
        arrays = {} if newer else _mapped_arrays(mapped)
    except OSError as error:
        raise RehydrateError(f"Cannot read {path}: {error.strerror or error}.") from None
    except DAMAGE:
        raise RehydrateError(
            f"{path} is not a strategy table, or is cut short or damaged. Solve the game again."
        ) from None
    if newer:
        raise NewerFormat(
            f"{path} has the newer format {header['format']}. Upgrade rehydrate to open it."
        )
    if header.pop("checksum", None) != _checksum(header, arrays):
        raise RehydrateError(f"{path} is damaged: its checksum is wrong. Solve the game again.")
    return header, arrays


def stored_header(path: Path) -> Any:
    """Quick at any size, as it is not held to the checksum. Raises OSError or one of DAMAGE."""
    with safetensors.safe_open(path, "np") as opened:
        text = (opened.metadata() or {})["rehydrate"]
    header = parse_json(text, "The header")
    # The checksum is of numbers, and would miss a change to their last digit's spelling.
    if header["format"] <= FORMAT and json.dumps(header, allow_nan=False) != text:
        raise ValueError("the header is not as it was written")
    return header


def _mapped_arrays(mapped: mmap.mmap | bytes) -> dict[str, Array]:
    # safetensors has checked the layout by now, but its own numpy reader would copy each array.
    data_start = 8 + int.from_bytes(mapped[:8], "little")
    layout = parse_json(mapped[8:data_start].decode(), "The layout")
    del layout["__metadata__"]
    data = np.frombuffer(mapped, np.uint8, offset=data_start)
    return {
        name: data[slice(*part["data_offsets"])].view(_TYPES[part["dtype"]]).reshape(part["shape"])
        for name, part in layout.items()
    }


def _checksum(header: dict[str, Any], arrays: dict[str, Array]) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
