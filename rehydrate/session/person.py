"""One person's games, from many records."""

import dataclasses
import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from rehydrate.session.record import Record, load_record
from rehydrate.session.session import Session
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.bots.adviser import Adviser
from rehydrate_solvers.bots.bot import check_seat
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tables.table import StrategyTable

MOST_RECORDS = 20_000


def load_records(given: Sequence[str | os.PathLike[str]]) -> dict[Path, Record]:
    """A folder stands for its .json files. A game that was saved twice counts once."""
    paths = [file for path in map(Path, given) for file in _files(path)]
    if not 0 < len(paths) <= MOST_RECORDS:
        raise RehydrateError(f"Name from 1 to {MOST_RECORDS:,} records, not {len(paths):,}.")
    records = {path: load_record(path) for path in paths}
    first = {(fingerprint(r.game), r.seed, r.moves): path for path, r in reversed(records.items())}
    kept = set(first.values())
    return {path: record for path, record in records.items() if path in kept}


def _files(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    if not (files := sorted(f for f in path.iterdir() if f.suffix.lower() == ".json")):
        raise RehydrateError(f"{path} holds no .json file. Name records, or their folder.")
    return [file for file in files if not file.name.startswith(".")]


def of_one_person(
    records: dict[Path, Record], seat: int | None, name: str | None
) -> dict[Path, Record]:
    """With that person as the only one. A record that they are not in is left out."""
    if seat is not None and name is not None:
        raise RehydrateError("Give a seat or a name, but not both.")
    theirs = {}
    for path, record in records.items():
        seats = list(record.people) if seat is None else [seat]
        if name is not None:
            seats = [s for s in seats if _plain(record.people[s]) == _plain(name)]
        if len(seats) > 1:
            raise RehydrateError(f"Several people played in {path}. Say whose seat or name.")
        for own in seats:
            check_seat(record.game, own)
            theirs[path] = dataclasses.replace(record, people={own: record.people.get(own, "")})
    if not theirs:
        names = sorted({name for record in records.values() for name in record.people.values()})
        known = (
            f"They name {quoted(', '.join(filter(None, names)))}." if any(names) else "Give a seat."
        )
        raise RehydrateError(f"No record has a player called {quoted(name or '')}. {known}")
    return theirs


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def replayed(
    records: dict[Path, Record],
    table: StrategyTable | None = None,
    think_seconds: float | None = None,
) -> Iterator[Session]:
    """Records of one game in a row share a coach, whose table may be slow to load."""
    shared: dict[str, Adviser] = {}
    for path, record in records.items():
        try:
            session = Session.resumed(record, table, think_seconds)
        except RehydrateError as error:
            raise RehydrateError(f"{path}: {error}" if len(records) > 1 else str(error)) from None
        game = fingerprint(session.game)
        shared = {game: shared.get(game, session.coach.adviser)}
        session.coach.adviser, shared[game].seed = shared[game], session.seed
        yield session
