"""Files that version 0.1.0 wrote. Never write them again: add new ones beside them.

Finished tables are opened in test_tables.py, and a record in test_record.py.
"""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rehydrate
from helpers import DATA
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.mccfr.sampler import IN_PYTHON
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from rehydrate_solvers.specialists.aces_and_faces import openings
from serving import at, serving

STORED = DATA / "format-1"
# What each checkpoint's solve was asked.
CHECKPOINTS = {
    "aces_and_faces": {},
    "auto": {"target": 1e-6},
    "dcfr": {"method": "dcfr"},
    "gops": {},
    "liar": {"method": "specialist", "iterations": 40},
    "mccfr": {"method": "mccfr", "iterations": 200},
    "minimax": {},
    "poker_menteur": {"method": "specialist"},
    "put": {"method": "specialist"},
}


class Counting(Budget):
    """The driver asks at each step whether to stop."""

    steps = 0

    @property
    def spent(self):
        self.steps += 1
        return False


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_checkpoint_resumes_to_the_unbroken_table_in_fewer_steps(name, monkeypatch):
    monkeypatch.setattr(openings, "BOOK_CARDS", 10)  # as it was for the book, to be quick
    monkeypatch.setattr(
        "rehydrate_solvers.mccfr.solve._quickest", lambda *_: IN_PYTHON
    )  # as it was
    path = Path(shutil.copy(STORED / "checkpoints" / f"{name}.safetensors", "."))
    stored = rehydrate.load_table(path)
    assert not stored.header.finished
    request = Request(stored.game, **CHECKPOINTS[name])
    resuming, unbroken = Job(request, Counting()), Job(request, Counting())
    resumed, whole = resuming.run(path, resume=True), unbroken.run()
    assert resuming.budget.steps < unbroken.budget.steps
    assert (resumed.header.finished, resumed.status) == (True, whole.status)
    # Put's stored stages were solved in 32 bits, which another processor rounds otherwise.
    slack = resumed.exploitability + whole.exploitability if name == "put" else 1e-6
    assert resumed.values == pytest.approx(whole.values, abs=slack)
    np.testing.assert_allclose(resumed.rows.probability, whole.rows.probability, atol=1e-6)


def test_a_lock_gives_the_table_that_it_gave():
    stored = rehydrate.load_table(STORED / "kuhn-locked.safetensors")
    assert rehydrate.verify(stored).ok
    table = rehydrate.solve("kuhn_poker", lock=STORED / "lock.json")
    assert table.value == pytest.approx(stored.value)
    ours, theirs = ([row for row in each.rows if row.player == 0] for each in (table, stored))
    assert [row.probabilities for row in ours] == [pytest.approx(r.probabilities) for r in theirs]
    assert {row.key: row.probabilities for row in ours}["1"] == [0.75, 0.25]


@pytest.mark.parametrize(("name", "missing"), [("census", 0), ("census-unfinished", 3)])
def test_a_census_keeps_its_deals_and_solves_only_the_rest(name, missing):
    class Noting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *task):
            self.tasks += 1
            return super().submit(*task)

    shutil.copy(STORED / f"{name}.parquet", "deals.parquet")
    with Noting(1) as executor:
        options = {"seed": 3, "executor": executor}
        resumed = rehydrate.census("uptake(small)", 6, out="deals.parquet", resume=True, **options)
        assert executor.tasks == missing
        assert resumed.rows == rehydrate.census("uptake(small)", 6, **options).rows
    assert [row.value for row in resumed.rows] == [-3, -2, -2, 2, -2, -2]


def test_the_server_carries_on_a_saved_game():
    (saved,) = (STORED / "saved").iterdir()
    with serving(Path(shutil.copytree(saved.parent, "saved"))) as served:
        assert [game["key"] for game in served.ask("lobby")["recent"]] == [saved.stem]
        scene = served.ask("look", key=saved.stem)
        assert scene["log"][-1]["text"] == "lay QS and ask for spades"
        scene = served.ask("hand_over", **at(scene))
        assert (scene["phase"], "Süd" in scene["felt"]) == ("yours", True)


def test_a_record_of_an_efg_game_needs_no_other_file(run):
    status, printed, _ = run("review", STORED / "record-efg.json", "--json")
    report = json.loads(printed)
    assert (status, report["returns"]) == (0, [-2, 2])
    assert [move["label"] for move in report["moves"]] == ["bet"]
