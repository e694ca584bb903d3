"""What becomes of a solve when its disk fills, or when it is stopped at an awkward moment."""

import collections
import errno
import re
import shutil
import tempfile
from pathlib import Path

import pytest
import safetensors.numpy

import rehydrate
from rehydrate import RehydrateError
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.tables import container
from rehydrate_solvers.tables.cache import cache_path, known_table

OUT = Path("full", "table")
Disk = collections.namedtuple("Disk", "total used free")


def fill(monkeypatch, folder):
    """From now on, a write anywhere under this folder stops halfway."""
    save_file = safetensors.numpy.save_file

    def save_unless_full(arrays, path, metadata):
        if Path(path).resolve().is_relative_to(folder.resolve()):
            Path(path).write_bytes(b"half")
            raise OSError(errno.ENOSPC, "full")
        save_file(arrays, path, metadata)

    monkeypatch.setattr(safetensors.numpy, "save_file", save_unless_full)


def safe_place(refusal):
    return re.search(r"No space left on device\. The work is safe in (\S+)\. ", str(refusal))[1]


def test_a_finished_table_that_does_not_fit_goes_elsewhere(monkeypatch):
    rehydrate.solve("kuhn_poker", iterations=5, out=OUT)
    before = OUT.read_bytes()
    fill(monkeypatch, OUT.parent)
    with pytest.raises(RehydrateError, match="Move it") as refusal:
        rehydrate.solve("kuhn_poker", out=OUT)
    assert [path.read_bytes() for path in OUT.parent.iterdir()] == [before]
    assert rehydrate.load_table(safe_place(refusal.value)).value == pytest.approx(-1 / 18)


def test_a_checkpoint_that_does_not_fit_resumes_from_elsewhere(monkeypatch):
    fill(monkeypatch, OUT.parent)
    monkeypatch.setattr(Budget, "checkpoint_seconds", -1)
    with pytest.raises(RehydrateError, match="--resume") as refusal:
        rehydrate.solve("kuhn_poker", iterations=50, out=OUT)
    place = safe_place(refusal.value)
    assert not rehydrate.load_table(place).header.finished
    resumed = rehydrate.solve("kuhn_poker", iterations=50, out=place, resume=True)
    assert resumed.header == rehydrate.solve("kuhn_poker", iterations=50).header


def test_with_every_disk_full_python_still_gets_the_table(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path.cwd()))
    fill(monkeypatch, Path())
    with pytest.raises(RehydrateError, match="Make room") as refusal:
        rehydrate.solve("kuhn_poker", out=OUT)
    assert refusal.value.table.value == pytest.approx(-1 / 18)
    assert sorted(map(str, Path().rglob("*"))) == ["cache", "full"]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("leduc_poker", {"iterations": 10}),
        ("gops(cards=7)", {}),
        ("liar(suits=2,ranks=4)", {"method": "specialist", "iterations": 10}),
        ("poker_menteur(ranks=3,claims=coarse)", {}),
    ],
)
def test_a_table_is_refused_before_it_is_solved_if_it_cannot_fit(game, options, monkeypatch):
    rehydrate.solve(game, out=OUT, **options)
    size, stages = OUT.stat().st_size, []
    monkeypatch.setattr(shutil, "disk_usage", lambda _: Disk(1, 0, 0.7 * size))
    budget = Budget(on_progress=lambda now: stages.append(now.stage))
    job = Job(Request(rehydrate.load_game(game), **options), budget)
    with pytest.raises(RehydrateError, match="it needs about"):
        job.run(OUT)
    assert not any(re.match("Solving|Working", stage) for stage in stages)
    sizes = []
    budget.on_sized = sizes.append
    job.run()
    assert max(sizes) <= size


def stopped_at(stage, game, nth=1, **options):
    def on_progress(now):
        seen.extend([now] * (stage in now.stage))
        budget.interrupted = len(seen) >= nth

    seen, budget = [], Budget(on_progress=on_progress)
    return Job(Request(rehydrate.load_game(game), **options), budget).run(OUT)


def test_a_stop_while_a_lock_is_priced_is_not_called_finished():
    options = {"lock": {"player": 0, "at": {"0": "Pass"}}, "iterations": 100}
    reports = []
    budget = Budget(on_progress=lambda now: reports.append(now.stage))
    Job(Request(rehydrate.load_game("kuhn_poker"), **options), budget).run(Path("whole"))
    cut = stopped_at("Solving", "kuhn_poker", reports.count("Solving") - 1, **options)
    assert (cut.header.finished, cut.header.settings["iterations"]) == (False, 100)
    rehydrate.solve("kuhn_poker", out=OUT, resume=True, **options)
    assert OUT.read_bytes() == Path("whole").read_bytes()


def test_a_specialists_plain_table_resumes():
    after = "KC,d4,QS,d7,KH,g4,AD,g7,AH,e6,QH,f6,JH,f5"
    assert not stopped_at("Valuing", "aces_and_faces", after=after).header.finished
    assert rehydrate.solve("aces_and_faces", after=after, out=OUT, resume=True).header.finished


def test_ctrl_c_while_sizing_stops_within_a_few_positions(monkeypatch):
    spent, spend = [], Budget.spend
    monkeypatch.setattr(Budget, "spend", lambda *given: spent.append(given[1]) or spend(*given))
    with pytest.raises(KeyboardInterrupt):
        stopped_at("Sizing", "six_card_golf")
    assert sum(spent) <= 20


def test_a_checkpoint_spares_a_table_of_a_newer_format(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT", container.FORMAT + 1)
        rehydrate.solve("kuhn_poker", out=OUT)
    before = OUT.read_bytes()
    stopped_at("Solving", "kuhn_poker", iterations=100)
    assert OUT.read_bytes() == before


def test_a_damaged_table_in_the_cache_is_passed_over_with_one_warning(caplog):
    game = rehydrate.load_game("kuhn_poker")
    assert known_table(game) is None
    rehydrate.solve(game, out=(path := cache_path(game)))
    assert known_table(game) is not None
    path.write_bytes(path.read_bytes()[:-1])
    assert known_table(game) is known_table(game) is None
    assert [str(path) in message for message in caplog.messages] == [True]
