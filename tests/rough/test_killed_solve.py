"""`solve` and `census`, killed at seeded moments, leave whole files and resume unchanged."""

import itertools
import json
import os
import random
import signal
import time
from pathlib import Path

import pytest

import rehydrate
from forked import Forked
from rehydrate.experiments import census_file, checkpoints
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.aces_and_faces import openings

pytestmark = pytest.mark.rough

SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
STATUS = {signal.SIGKILL: -9, signal.SIGTERM: -15, signal.SIGINT: 130}
BOOK = "aces_and_faces(opening=KC-d4-QS-d7-KH-g4-AD-g7-AH-e6-QH-f6-JH-f5-AC-e4)"

# Each takes a few tenths of a second.
SOLVES = {
    "cfr": ("leduc_poker", {"method": "cfr", "iterations": 3000}),
    "cfr+": ("leduc_poker", {"method": "cfr+", "target": 1e-4}),
    "dcfr": ("leduc_poker", {"method": "dcfr", "iterations": 3000}),
    "pcfr+": ("kuhn_poker(players=3)", {"method": "pcfr+", "iterations": 30_000}),
    "locked": ("kuhn_poker", {"lock": "lock.json", "iterations": 100_000}),
    "lp": ("leduc_poker", {"method": "lp"}),
    "mccfr": ("kuhn_poker", {"method": "mccfr", "iterations": 1000}),
    "minimax": ("uptake(rows=4,cols=4)", {}),
    "liar": ("liar(suits=2,ranks=4)", {"method": "specialist", "iterations": 2000}),
    "gops": ("gops(cards=7)", {}),
    "put": ("put(ranks=3,target=2)", {"target": 1e-4}),
    "menteur": ("poker_menteur(ranks=4,claims=coarse)", {}),
    "book": (BOOK, {}),
}


def at_write(nth, number, rng):
    """The signal comes with the nth file half written, or else just before it is renamed."""
    writes, share, fsync = itertools.count(1), rng.choice([rng.random(), 1]), os.fsync

    def signal_then_sync(file):
        if next(writes) == nth:
            if number == signal.SIGKILL:
                os.ftruncate(file, int(share * os.fstat(file).st_size))
            os.kill(os.getpid(), number)
        fsync(file)

    return lambda: setattr(os, "fsync", signal_then_sync)


def kill_and_resume(command, out, is_finished, rng):
    """Five kills: each signal at a random time, and two in mid-write. Then the last resume."""
    began = time.perf_counter()
    assert Forked([*command, "--out", "whole" + out.suffix]).ending()[0] == 0
    seconds, whole = time.perf_counter() - began, Path("whole" + out.suffix).read_bytes()
    old, aside = out.read_bytes(), out.with_stem(f"{out.stem}.unfinished")
    kills = [(number, False) for number in SIGNALS]
    kills += [(signal.SIGKILL, True), (rng.choice(SIGNALS), True)]
    rng.shuffle(kills)
    while kills:
        number, in_mid_write = kills[-1]
        arguments = [*command, "--out", out, *["--resume"] * aside.exists()]
        if in_mid_write:
            run = Forked(arguments, at_write(rng.choice([1, 2]), number, rng))
        else:
            run = Forked(arguments)
            run.signal_after(rng.uniform(0.05, 0.6) * seconds, number)
        status, printed = run.ending()
        assert status in (STATUS[number], 0), printed
        assert "Traceback" not in printed
        assert out.read_bytes() in (old, whole)
        assert not (aside.exists() and is_finished(aside))
        assert len(list(out.parent.glob(".*"))) <= (number == signal.SIGKILL) + 1
        if status:
            kills.pop()
        elif not in_mid_write:
            seconds *= 0.7  # it came too late
        if out.read_bytes() == whole:
            out.write_bytes(old)
    assert Forked([*command, "--out", out, *["--resume"] * aside.exists()]).ending()[0] == 0
    assert out.read_bytes() == whole
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("kind", SOLVES)
def test_a_killed_solve_loses_nothing(kind, monkeypatch):
    game, options = SOLVES[kind]
    out = Path("tables", "out.safetensors")
    monkeypatch.setattr(openings, "BOOK_CARDS", 10)
    monkeypatch.setattr(Budget, "checkpoint_seconds", 0.05)
    monkeypatch.setattr("rehydrate_solvers.mccfr.solve.TRIAL_GAMES", 50)
    Path("lock.json").write_text(json.dumps({"player": 0, "at": {"0": "Pass"}}))
    rehydrate.solve(game, seed=1, out=out, **options)  # the old file, and the kernels warm
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    kill_and_resume(
        ["solve", game, *flags, "--json"],
        out,
        lambda path: rehydrate.load_table(path).header.finished,
        random.Random(kind),
    )


def test_a_killed_census_loses_nothing_and_leaves_no_worker(monkeypatch):
    out, command = Path("censuses", "out.parquet"), ["census", "abstrac(small)", "--json"]
    monkeypatch.setattr(checkpoints, "CHECKPOINT_SECONDS", 0.05)
    monkeypatch.setenv("REHYDRATE_THREADS", "2")
    out.parent.mkdir()
    out.write_bytes(b"an older file")
    kill_and_resume(
        [*command, "--deals", 300],
        out,
        lambda path: len(census_file.read_census(path)[1]) == 300,
        random.Random(0),
    )
