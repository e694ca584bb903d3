"""The three commands, on local processes and on a real Dask cluster."""

import concurrent.futures
import contextlib
import importlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pyarrow.parquet
import pytest

from helpers import ROOT
from rehydrate import cli
from rehydrate.cli import options
from rehydrate.experiments import cluster
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_solvers.support import parallel, plugins

PATIENCE = 120  # seconds, before a wait counts as a hang

# A worker with STALL set stops dead after some work, and says so in that file. One with AWAIT
# set holds back until then, so that it cannot take all the work.
LAB = """
import os, pathlib, random, threading, time, types

calls = 0

def work():
    global calls
    calls += 1
    while "AWAIT" in os.environ and not os.path.exists(os.environ["AWAIT"]):
        pathlib.Path("waiting").touch()
        time.sleep(0.05)
    if calls == 15 and "STALL" in os.environ:
        pathlib.Path(os.environ["STALL"]).touch()
        threading.Event().wait()

def coin(game, player, seed):
    work()
    print("a bot's chatter")
    rng = random.Random(seed)
    return types.SimpleNamespace(step=lambda state: rng.choice(state.legal_actions()))

def crashes(game, player, seed):
    if calls == 8:
        os._exit(1)
    return coin(game, player, seed)

first_set_up = Ends.set_up
Ends.set_up = lambda self, piles: work() or first_set_up(self, piles)
"""
ARENA = ["arena", "ends(cards=6)", "lab:coin", "mcts", "random", "--games=120", "--simulations=5"]
CENSUS = ["census", "ends(cards=8)", "--deals=60", "--seed=7"]


@pytest.fixture
def run(monkeypatch, capfd):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rehydrate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code or 0, *capfd.readouterr()

    yield run
    options.IMPORTED.clear()
    REGISTRY.pop("ends", None)
    sys.modules.pop("lab", None)


@pytest.fixture
def lab():
    """A user's file, with the manual's game and some bots."""
    page = (ROOT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    Path("lab.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0] + LAB)
    return ["--import", "lab.py", "--json"]


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextlib.contextmanager
def started(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def dask(role, *arguments, **environment):
    Path("elsewhere").mkdir(exist_ok=True)
    loopback = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    environment = os.environ | environment | {"DASK_TEMPORARY_DIRECTORY": "."}
    options = {"cwd": "elsewhere", "env": environment, "stdout": subprocess.DEVNULL}
    return started("dask", role, *loopback, *arguments, **options)


def results(printed):
    report = json.loads(printed)
    for bot in report.get("bots", []):
        del bot["seconds_per_move"]
    return report, "out" in report and Path(report["out"]).read_bytes()


def test_a_cluster_gives_the_local_results_though_a_worker_dies_midway(run, lab):
    contact, stalled = Path("scheduler.json").resolve(), Path("stalled").resolve()
    with contextlib.ExitStack() as running:
        scheduler = running.enter_context(
            dask("scheduler", "--port=0", f"--scheduler-file={contact}")
        )
        wait_until(lambda: contact.exists() and contact.read_text().strip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        worker = ("worker", address, "--no-nanny", "--nthreads=1")
        running.enter_context(dask(*worker, AWAIT=str(stalled)))
        for command in (ARENA, CENSUS):
            status, printed, _ = run(*command, *lab)
            assert status == 0
            local = results(printed)
            with open("lab.py", "a") as file:
                file.write("# The worker that lives on must run this new text.\n")
            doomed = running.enter_context(dask(*worker, STALL=str(stalled)))
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(2, PATIENCE)
            with concurrent.futures.ThreadPoolExecutor(1) as aside:
                killing = aside.submit(lambda w: wait_until(stalled.exists) or w.kill(), doomed)
                status, printed, _ = run(*command, *lab, "--scheduler", address)
                killing.result()
            assert (status, doomed.wait()) == (0, -signal.SIGKILL)
            assert results(printed) == local
            stalled.unlink()
        # With the scheduler gone too, the command must end and say why.
        with concurrent.futures.ThreadPoolExecutor(1) as aside:
            Path("elsewhere/waiting").unlink(missing_ok=True)
            aside.submit(lambda: wait_until(Path("elsewhere/waiting").exists) or scheduler.kill())
            status, _, said = run(*CENSUS, *lab, "--scheduler", address)
        assert status == 2
        assert "Check that the scheduler is running" in said


def test_a_worker_runs_the_text_that_was_sent_even_with_no_file(run, monkeypatch):
    parcels = []
    for answer in (1, 2):
        Path("lab.py").write_text(f"answer = {answer}")
        parcels.append(plugins.Parcel.of("lab.py"))
    Path("lab.py").unlink()
    monkeypatch.setattr(plugins, "_sources", {})
    for answer, parcel in enumerate(parcels, start=1):
        parcel.install()
        assert sys.modules["lab"].answer == answer


def test_a_bot_that_kills_its_process_is_named_and_the_games_so_far_are_kept(run, lab, monkeypatch):
    monkeypatch.setenv("REHYDRATE_THREADS", "1")
    status, printed, said = run("arena", "kuhn_poker", "random", "lab.py:crashes", "--json")
    assert (status, json.loads(printed)["games"]) == (2, 8)
    assert "'lab.py:crashes'" in said


def test_ctrl_c_saves_a_census_although_a_deal_is_in_hand(lab):
    stalled, pipes = Path("stalled"), {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = os.environ | {"REHYDRATE_THREADS": "1", "STALL": "stalled"}
    with started("rehydrate", *CENSUS, *lab, env=environment, process_group=0, **pipes) as census:
        wait_until(stalled.exists)
        os.killpg(census.pid, signal.SIGINT)
        printed, said = census.communicate(timeout=PATIENCE)
    report = json.loads(printed)
    assert (census.returncode, report["finished"]) == (130, False)
    assert pyarrow.parquet.read_table(report["out"]).num_rows == report["deals"] > 0
    assert b"Traceback" not in said
    assert b"Warning" not in said


def test_a_scheduler_that_does_not_answer_and_a_missing_extra_are_explained(run, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        command = ("arena", "kuhn_poker", "random", "random", "--scheduler", address)
        status, _, said = run(*command)
    assert status == 2
    assert "No Dask scheduler answers" in said
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '-m pip install "dask[distributed]>=' in run(*command)[2]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("arena kuhn_poker ismcts random random --simulations=3", ["Rating", "ran 3.0 simul"]),
        ("arena kuhn_poker random random --games=1", ["needs two deals", "2 games"]),
        ("exploit kuhn_poker random", ["0.4583", "0.375 as player 0", "exact"]),
        ("exploit kuhn_poker random --safety=0.5", ["safety 0.5", "Risk", "in place of"]),
        ("exploit kuhn_poker random --probe=random", ["proves nothing", "100 games against"]),
        ("census uptake(small) --deals=5", ["5 exact", "█", "Wrote census-uptake-rows=2"]),
    ],
)
def test_reports(run, monkeypatch, command, shown):
    monkeypatch.setattr(parallel, "LocalWorkers", lambda: concurrent.futures.ThreadPoolExecutor(1))
    status, printed, _ = run(*command.split())
    assert status == 0
    assert [words for words in shown if words not in printed] == []
    assert json.loads(run(*command.split(), "--json")[1])["fault"] is None


def test_the_evidence_is_saved_and_each_game_that_is_not_clear_is_named(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    evidence, strength = map(importlib.import_module, ("evidence", "strength"))
    assert [evidence.one_round(name) for name in ("uptake", "poker_menteur")] == [
        "uptake",
        "poker_menteur(target=1)",
    ]
    good = {"game": "liar", "peer_simulations": 50} | evidence.cells("best_v_peer", ("", 2, 1, 3))
    bad = good | {"game": "ohio"} | evidence.cells("best_v_peer", ("", -2, -3, -1))
    bad |= evidence.cells("response", ("", 0.5, 0.25, 0.75))
    evidence.write_rows(Path("table.csv"), {"ohio": bad, "liar": good})
    assert evidence.read_rows(Path("table.csv")) == {"liar": good, "ohio": bad}
    summary = "\n".join(strength.summary([good, bad]))
    assert "in 1 of 2 games and loses in 1" in summary
    assert "ohio: -2.00 (-3.00 to -1.00)" in summary
    assert "ohio: +0.50" in summary
    assert "liar" not in summary
