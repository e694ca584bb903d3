"""Files that cannot be written, files that were damaged, and caches that are shared."""

import concurrent.futures
import ctypes
import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import rehydrate
from forked import Forked
from helpers import DATA
from rehydrate.experiments import census_file
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables import container
from rehydrate_solvers.tables.cache import known_table

pytestmark = pytest.mark.rough

UPTAKE = "uptake(rows=3,cols=3,deal=3H-2C-4C-5H-2H-5C-4H-3C)"
TABLE = DATA / "format-1" / "uptake.safetensors"
CAPABILITIES_VERSION = 0x20080522
WRITERS = {
    "solve": ["solve", "leduc_poker", "--out", "old.safetensors"],
    "cache": ["solve", "leduc_poker"],
    "census": ["census", "abstrac(small)", "--deals", 50, "--out", "old.parquet"],
    "export": ["export", "leduc_poker", "--out", "old.efg"],
    "record": ["play", "abstrac(small)", "--record", "new.json"],
}
READERS = {
    "verify": ["verify", "bad.safetensors"],
    "verify a folder": ["verify", "."],
    "export": ["export", "bad.safetensors", "--out", "rows.csv"],
    "play": ["play", "--table", "bad.safetensors"],
    "review": ["review", DATA / "record-1.json", "--table", "bad.safetensors"],
    "serve": ["serve", "--port", 0, "--no-browser", "--table", "bad.safetensors"],
    "arena": ["arena", UPTAKE, "bad.safetensors", "random"],
    "exploit": ["exploit", UPTAKE, "bad.safetensors"],
    "resume": ["solve", UPTAKE, "--out", "bad.safetensors", "--resume"],
    "lock": ["solve", UPTAKE, "--lock", "lock.json"],
}


def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def forbid_writing():
    os.chmod(".", 0o555)
    if os.getuid() == 0:  # root writes anywhere, until it gives up its capabilities
        header, none = (ctypes.c_uint32 * 2)(CAPABILITIES_VERSION), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, none) == 0


def assert_one_line(run, cause):
    status, printed = run.ending()
    assert (status, printed.count("Error: "), "Traceback" in printed) == (2, 1, False), printed
    assert cause in printed.splitlines()[-1]
    return printed


def old_files():
    for suffix in ("safetensors", "parquet", "efg"):
        Path(f"old.{suffix}").write_bytes(b"old")
    return files_here()


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("obstacle", [lambda: limit_files_to(0), forbid_writing])
@pytest.mark.parametrize("command", WRITERS)
def test_a_place_that_takes_nothing_is_refused_before_any_work(command, obstacle):
    def prepare():
        obstacle()
        Budget.report = lambda *_, **__: sys.exit(99)  # work has begun

    before = old_files()
    try:
        assert_one_line(Forked(WRITERS[command], prepare), "Cannot write")
    finally:
        os.chmod(".", 0o755)
    assert files_here() == before


@pytest.mark.parametrize("command", ["solve", "census", "export"])
def test_a_disk_that_fills_in_mid_run_keeps_the_old_file(command, monkeypatch):
    for module in ("tables.destination", "support.atomic_write"):
        monkeypatch.setattr(f"rehydrate_solvers.{module}.check_writable", lambda *_: None)
    monkeypatch.setattr(census_file, "check_writable", lambda *_: None)
    before = old_files()
    assert_one_line(Forked(WRITERS[command], lambda: limit_files_to(500)), "File too large")
    assert files_here() == before


def flipped(whole, place, bit):
    return whole[:place] + bytes([whole[place] ^ 1 << bit]) + whole[place + 1 :]


def overwrite(path, content):
    path.unlink(missing_ok=True)  # some disks flush a file that is truncated, which is slow
    path.write_bytes(content)


def test_every_flipped_bit_and_every_cut_of_a_table_is_refused():
    whole, path = (DATA / "format-1" / "bluff.safetensors").read_bytes(), Path("bad")
    for place in range(len(whole)):
        for damaged in (whole[:place], *(flipped(whole, place, bit) for bit in range(8))):
            overwrite(path, damaged)
            with pytest.raises(rehydrate.RehydrateError, match=r"^bad "):
                rehydrate.load_table(path)


def test_a_flipped_bit_in_a_census_is_refused_or_changes_nothing():
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        path = rehydrate.census("abstrac(small)", 3, out="census.parquet", executor=pool).path
    whole, true, rng, refused = (
        path.read_bytes(),
        census_file.read_census(path),
        random.Random(0),
        0,
    )
    for place in range(len(whole)):
        overwrite(path, flipped(whole, place, rng.randrange(8)))
        try:
            assert census_file.read_census(path) == true, place
        except rehydrate.RehydrateError:
            refused += 1
    assert refused > len(whole) / 4


@pytest.mark.parametrize("damage", ["cut short", "checksum", "newer format", "other rules"])
@pytest.mark.parametrize("command", READERS)
def test_every_command_refuses_a_bad_table_by_name(command, damage, monkeypatch):
    bad, table = Path("bad.safetensors"), rehydrate.load_table(TABLE)
    with monkeypatch.context() as patch:
        if damage == "newer format":
            patch.setattr(container, "FORMAT", container.FORMAT + 1)
        if damage == "other rules":
            patch.setattr("rehydrate_solvers.tables.table.fingerprint", lambda game: "0" * 32)
        table.save(bad)
    whole = bad.read_bytes()
    damaged = {"cut short": whole[:-1], "checksum": flipped(whole, len(whole) - 1, 0)}
    bad.write_bytes(damaged.get(damage, whole))
    Path("lock.json").write_text('{"player": 0, "policy": "bad.safetensors"}')
    assert "bad.safetensors" in assert_one_line(Forked(READERS[command]), damage)


def test_several_processes_fill_the_cache_of_tables_at_once(monkeypatch):
    monkeypatch.setattr(Budget, "checkpoint_seconds", 0)
    alone = rehydrate.solve("kuhn_poker", iterations=20_000)
    runs = [Forked(["solve", "kuhn_poker", "--iterations", 20_000]) for _ in range(4)]
    assert [run.ending()[0] for run in runs] == [0] * 4
    assert known_table(alone.game).header == alone.header
    assert len(os.listdir("cache")) == 1


KERNEL = """
import os, resource, sys, time
from rehydrate_solvers.support.jit import _Files, cached_njit

@cached_njit()
def doubled(number):
    return number * 2

load_index = _Files._load_index

def load_index_in_step(files):
    '''Both processes see the empty index before either saves.'''
    index = load_index(files)
    if sys._getframe(1).f_code.co_name == "save":
        open(f"saving-{os.getpid()}", "w").close()
        while sum(name.startswith("saving") for name in os.listdir()) < 2:
            time.sleep(0.01)
    return index

_Files._load_index = load_index_in_step
if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
numbers = [eval(word) for word in sys.argv[1:] if word != "full"]
print([doubled(number) for number in numbers], sum(doubled.stats.cache_hits.values()))
"""


def test_compiled_code_survives_a_rival_damage_and_a_full_disk():
    def start(*arguments):
        command, env = [sys.executable, "kernel.py", *arguments], {"NUMBA_CACHE_DIR": "compiled"}
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env)

    def printed(process):
        return process.communicate(timeout=300)[0].strip()

    Path("kernel.py").write_text(KERNEL)
    assert list(map(printed, [start("2"), start("0.25")])) == ["[4] 0", "[0.5] 0"]
    assert len(list(Path().rglob("*.nbc"))) == 2
    assert printed(start("2", "0.25")) in ("[4, 0.5] 1", "[4, 0.5] 2")
    for path in Path().rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:30])
    assert printed(start("2", "full")) == "[4] 0"
