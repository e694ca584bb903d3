"""Finding the notebooks of a folder, and reading each without its old outputs."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import nbformat.validator

from rehydrate.site.folder import MANIFEST
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.text.files import parse_json, read_text

MOST_BYTES, MOST_CELLS, MOST_NOTEBOOKS, DEEPEST_NESTING = 50_000_000, 5_000, 1_000, 100
# A published site, a virtual environment and a conda one hold notebooks that are not the user's.
NOT_SEARCHED = (MANIFEST, "pyvenv.cfg", "conda-meta")
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_RESAVE = "Open it in Jupyter and save it again."


class Source(NamedTuple):
    name: str  # its path within the folder, with forward slashes
    path: Path
    notebook: nbformat.NotebookNode


def read_folder(folder: Path) -> list[Source]:
    """In the order of their names, with each folder's own before those of its sub-folders."""
    if not os.path.isdir(folder):
        fault = "is not a folder" if os.path.exists(folder) else "does not exist"
        raise RehydrateError(f"{folder} {fault}. Name the folder that holds the notebooks.")
    paths = list(_notebooks_in(folder))
    if not paths:
        raise RehydrateError(f"{folder} holds no notebook. `rehydrate notebook GAME` writes one.")
    if len(paths) > MOST_NOTEBOOKS:
        raise RehydrateError(
            f"{folder} holds over {MOST_NOTEBOOKS:,} notebooks. Name a part of it."
        )
    return [Source(p.relative_to(folder).as_posix(), p, read_notebook(p)) for p in paths]


def _notebooks_in(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise RehydrateError(f"Cannot read {error.filename}: {error.strerror}. Check the path.")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [
            name
            for name in _visible(folders)
            if not any(os.path.exists(Path(parent, name, mark)) for mark in NOT_SEARCHED)
        ]
        yield from (Path(parent, n) for n in _visible(files) if n.lower().endswith(".ipynb"))


def _visible(names: list[str]) -> list[str]:
    """Sorted as a person would, with 2 before 10."""

    def order(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name

    return sorted((name for name in names if not name.startswith(".")), key=order)


def read_notebook(path: Path) -> nbformat.NotebookNode:
    fields = _parsed(path)
    version = fields.get("nbformat") if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise RehydrateError(f"{path} is JSON, but not a notebook. Move it or rename it.")
    if version != 4:
        mend = _RESAVE if version < 4 else "Save it in format 4."
        raise RehydrateError(f"{path} is in notebook format {version}, not 4. {mend}")
    cells, metadata = fields.get("cells"), fields.get("metadata", {})
    if not (isinstance(cells, list) and isinstance(metadata, dict)):
        raise RehydrateError(f"{path} is damaged: it lacks its cells or metadata. {_RESAVE}")
    if len(cells) > MOST_CELLS:
        raise RehydrateError(f"{path} has over {MOST_CELLS:,} cells. Split it.")
    if not (language := _language(metadata)).lower().startswith(("python", "ipython")):
        raise RehydrateError(
            f"{path} is in {quoted(language)}, and only Python is run. Move it out of the folder."
        )
    metadata.pop("widgets", None)
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": metadata | {"kernelspec": KERNEL, "language_info": {"name": "python"}},
        "cells": [_fresh(cell, number, path) for number, cell in enumerate(cells, start=1)],
    }
    for error in nbformat.validator.iter_validate(notebook):
        place = list(error.absolute_path)
        where = f"cell {place[1] + 1}" if place[:1] == ["cells"] else "its metadata"
        raise RehydrateError(f"{path} is damaged in {where}: {error.message[:100]}. {_RESAVE}")
    return nbformat.from_dict(notebook)  # type: ignore[no-any-return]


def _parsed(path: Path) -> Any:
    if path.exists() and not path.is_file():
        raise RehydrateError(f"{path} is not an ordinary file. Move it out of the folder.")
    mend = "Mend it in an editor, or remove it."
    return parse_json(
        read_text(path, MOST_BYTES), f"{path} is not valid JSON", mend, DEEPEST_NESTING
    )


def _language(metadata: dict[str, Any]) -> str:
    for section, key in (("kernelspec", "language"), ("language_info", "name")):
        if isinstance(metadata.get(section), dict) and metadata[section].get(key):
            return str(metadata[section][key])
    return "python"


def _fresh(cell: Any, number: int, path: Path) -> dict[str, Any]:
    cell = cell if isinstance(cell, dict) else {}
    kind, lines = cell.get("cell_type"), cell.get("source")
    is_text = isinstance(lines, str | list) and all(isinstance(line, str) for line in lines)
    if kind not in ("code", "markdown", "raw") or not is_text:
        raise RehydrateError(f"{path} is damaged: cell {number} has no type or text. {_RESAVE}")
    # JSON can spell half of a UTF-16 pair, which cannot be sent to a kernel.
    source = re.sub(r"\r\n?", "\n", "".join(lines)).encode(errors="replace").decode()
    fresh = {"id": f"cell-{number}", "cell_type": kind, "source": source}
    fresh["metadata"] = cell.get("metadata", {})
    if kind == "code":
        return fresh | {"outputs": [], "execution_count": None}
    return fresh | ({"attachments": cell["attachments"]} if cell.get("attachments") else {})
