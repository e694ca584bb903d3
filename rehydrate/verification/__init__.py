"""What `rehydrate verify` checks: a table, a census, or a folder of them with its manifest."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rehydrate.experiments.census_file import is_census, read_census
from rehydrate.terminal.progress import progress_bar
from rehydrate.verification.census import verify_census
from rehydrate.verification.manifest import Manifest
from rehydrate_games.errors import RehydrateError
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables.table import StrategyTable, load_table
from rehydrate_solvers.tables.verdict import Verdict
from rehydrate_solvers.verify.table import verify_table


class Finding(NamedTuple):
    path: Path
    status: str | None  # None for a file that is missing or not listed
    verdict: Verdict
    table: StrategyTable | None = None


class _Opened(NamedTuple):
    """A file that can be proved again, and what it says of itself."""

    status: str
    seed: int
    prove: Callable[[Budget, bool], Verdict]
    table: StrategyTable | None = None


def verify_path(path: Path, quick: bool, modules: Sequence[str]) -> Iterator[Finding]:
    manifest = Manifest.of(path) if path.is_dir() else None
    if manifest is not None:
        files = manifest.listed_and_present()
    else:
        files = sorted(path.rglob("*.safetensors")) if path.is_dir() else [path]
    if not files:
        raise RehydrateError(f"{path} holds no .safetensors file. Name a table or its folder.")
    # Opening all of them first finds a damaged file before any long proof starts.
    opened = {file: _opened(file, modules, manifest is not None) for file in files}
    for file, claim in opened.items():
        if claim is None:
            assert manifest is not None
            yield _by_checksum(file, manifest)
            continue
        with progress_bar() as show:
            verdict = claim.prove(Budget(on_progress=show), quick)
        if manifest is not None:
            verdict.faults += manifest.faults(file, status=claim.status, seed=claim.seed)
        yield Finding(file, claim.status, verdict, claim.table)


def _opened(file: Path, modules: Sequence[str], may_be_other: bool) -> _Opened | None:
    if is_census(file):
        about, rows = read_census(file)
        weakest = max((row.status for row in rows), key=_doubt, default="exact")
        return _Opened(
            weakest, about["seed"], functools.partial(verify_census, about, rows, modules)
        )
    if may_be_other and not (file.suffix == ".safetensors" and file.exists()):
        return None
    table = load_table(file)
    return _Opened(table.status, table.header.seed, functools.partial(verify_table, table), table)


def _doubt(status: str) -> int:
    return {"exact": 0, "bounded": 1}.get(status, 2)


def _by_checksum(file: Path, manifest: Manifest) -> Finding:
    if faults := manifest.faults(file):
        return Finding(file, None, Verdict(faults))
    entry = manifest.entry(file)
    assert entry is not None
    unchecked = f"Only its checksum is compared. To recompute it: {entry.command}"
    return Finding(file, entry.status, Verdict(unchecked=[unchecked]))
