import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import rehydrate
from helpers import ROOT
from rehydrate import analysis
from rehydrate.experiments import census_file
from rehydrate.verification import census
from rehydrate.verification.manifest import Manifest

GAME = "uptake(rows=3,cols=3)"


def write_manifest(folder, **changes):
    files = {
        path.name: {
            "command": f"make {path.name}",
            "seed": 0,
            "status": "measured" if path.suffix == ".csv" else "exact",
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        }
        | changes
        for path in sorted(folder.iterdir())
        if path.name != "manifest.json"
    }
    (folder / "manifest.json").write_text(json.dumps({"rehydrate_manifest": 1, "files": files}))


@pytest.fixture
def folder():
    rehydrate.solve("kuhn_poker", out="results/kuhn.safetensors")
    rehydrate.census(GAME, 6, out="results/deals.parquet", executor=ThreadPoolExecutor(1))
    Path("results/times.csv").write_text("seconds\n1\n")
    write_manifest(Path("results"))
    return Path("results")


def faults(run, path, *flags):
    status, out, _ = run("verify", path, "--json", *flags)
    report = json.loads(out)
    found = [fault for file in report["tables"] + report["files"] for fault in file["faults"]]
    assert (status, report["ok"]) == ((1, False) if found else (0, True))
    return " ".join(found)


def test_a_true_folder_passes_and_says_what_it_only_hashed(run, folder):
    status, out, _ = run("verify", folder)
    assert status == 0
    assert "deals.parquet: ok, exact\n" in out
    assert "To recompute it: make times.csv" in out


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda folder: (folder / "times.csv").write_text("seconds\n2\n"), "Its sha256 is"),
        (lambda folder: (folder / "kuhn.safetensors").unlink(), "It is missing"),
        (lambda folder: (folder / "deals.parquet").unlink(), "It is missing"),
        (lambda folder: (folder / "more.csv").touch(), "does not list it"),
        (lambda folder: write_manifest(folder, seed=1), "Its seed is 0"),
        (lambda folder: write_manifest(folder, status="bounded"), "Its status is exact"),
    ],
)
def test_a_folder_that_differs_from_its_manifest_fails(run, folder, change, named):
    change(folder)
    assert named in faults(run, folder, "--quick")


def rewrite(path, change):
    table = pyarrow.parquet.read_table(path)
    rows = table.to_pylist()
    change(rows)
    metadata = table.schema.metadata
    counts = [census_file.Count(**row) for row in rows]
    checksum = census_file._checksum(json.loads(metadata[census_file.KEY]), counts)
    schema = table.schema.with_metadata(metadata | {census_file.CHECKSUM: checksum})
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), path)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda rows: rows[0].update(value=-rows[0]["value"]), "Deal 0 is worth"),
        (lambda rows: rows[0].update(values=[0.0, 0.0]), "Deal 0 is worth"),
        (lambda rows: rows[0].update(exploitability=float("nan")), "Deal 0 is worth"),
        (lambda rows: rows[3].update(deal=rows[2]["deal"]), "Deal 3 is not the one"),
        (lambda rows: rows[0].update(best_move="KH takes 2C"), "is not a best move"),
        (lambda rows: rows.pop(), "only 5 of its 6"),
        (lambda rows: rows.append(rows[0]), "each once"),
    ],
)
def test_a_false_census_fails_though_its_checksum_is_redone(run, folder, change, named):
    rewrite(folder / "deals.parquet", change)
    write_manifest(folder)
    assert named in faults(run, folder, "--quick")


def test_any_move_that_keeps_the_value_may_be_named(run, folder):
    path = folder / "deals.parquet"
    table = rehydrate.solve(GAME, seed=0)
    for label, value in analysis.move_values(table).items():
        rewrite(path, lambda rows, label=label: rows[0].update(best_move=label))
        assert bool(faults(run, path, "--quick")) == (value != table.value)


def test_quick_says_how_few_deals_it_solved(run, folder, monkeypatch):
    monkeypatch.setattr(census, "QUICK_SECONDS", -1)
    assert "Only 1 of its 6 deals" in run("verify", folder / "deals.parquet", "--quick")[1]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"rehydrate_manifest": 1, "files": {', "is damaged"),
        ('{"rehydrate_manifest": 1, "files": {"../x": {}}}', "not a file in its folder"),
        ('{"rehydrate_manifest": 1, "files": {"x": {"seed": 0}}}', "needs a command"),
        ('{"rehydrate_manifest": 2}', "newer format"),
    ],
)
def test_a_bad_manifest_is_refused_by_name(run, text, named):
    Path("manifest.json").write_text(text)
    status, _, error = run("verify", ".")
    assert status == 2
    assert "manifest.json" in error
    assert named in error


def test_another_programs_manifest_is_left_alone(run, folder):
    (folder / "manifest.json").write_text('{"name": "a web app"}')
    assert not faults(run, folder)


def test_our_manifest_lists_each_result_with_its_checksum():
    manifest = Manifest.of(ROOT / "results")
    files = manifest.listed_and_present()
    assert {file.name: found for file in files if (found := manifest.faults(file))} == {}
    assert sum(file.stat().st_size for file in files) < 40e6
