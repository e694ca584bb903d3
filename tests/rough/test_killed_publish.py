"""However `publish` ends, the old site or the new one is whole, and no kernel lives on."""

import functools
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rehydrate
from notebooks import code, contents, processes_in, prose, write
from rehydrate.site import folder, running
from site_checking import broken_links

pytestmark = [
    pytest.mark.rough,
    pytest.mark.skipif(sys.platform != "linux", reason="it forks, and reads /proc"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

BOOKS, SITE, OLD = Path("books"), Path("site"), Path("old")
COMMAND = [sys.executable, "-m", "rehydrate", "publish", BOOKS, "--out", SITE]
PATIENCE = 300  # seconds


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def write_edition(edition, *cells):
    """Each has a page and a file that the other lacks."""
    shutil.rmtree(BOOKS, ignore_errors=True)
    write(BOOKS / "a.ipynb", prose(f"# {edition}?\n[more]({edition}/b.ipynb)"), *cells)
    write(BOOKS / edition / "b.ipynb", prose("[data](data.csv)"))
    (BOOKS / edition / "data.csv").write_text(edition)


def restore():
    shutil.rmtree(SITE)
    shutil.copytree(OLD, SITE)


def shown():
    return {name: data for name, data in contents(SITE).items() if ".tmp/" not in name}


def assert_a_later_run_mends_all(new):
    rehydrate.publish(BOOKS, SITE)
    assert contents(SITE) == new
    assert list(Path.cwd().rglob(".rehydrate-*.tmp")) == []


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (SITE / ".git").mkdir(parents=True)
    (SITE / ".git/HEAD").write_text("ref")
    (SITE / "CNAME").write_text("cards")
    write_edition("old")
    rehydrate.publish(BOOKS, SITE)
    shutil.copytree(SITE, OLD)
    return contents(OLD)


def heed_interrupts():
    """A shell's background jobs start with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def publishing_child(prepare):
    """A fork has its imports done, so every moment of its life is one of publishing."""
    if (child := os.fork()) == 0:
        try:
            prepare()
            rehydrate.publish(BOOKS, SITE)
            os._exit(0)
        except KeyboardInterrupt:
            os._exit(130)
        finally:
            os._exit(1)
    return child


def was_cut_short(child):
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 130, -signal.SIGKILL)
    return status != 0


def test_signals_at_random_moments(old):
    write_edition("new", code("import time; time.sleep(0.3); 6 * 7"))
    began = time.monotonic()
    assert not was_cut_short(publishing_child(heed_interrupts))
    whole, new, rng, cut_short = time.monotonic() - began, contents(SITE), random.Random(0), 0
    for sent in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL] * 3:
        restore()
        child = publishing_child(heed_interrupts)
        time.sleep(whole * rng.uniform(0.05, 1))
        os.kill(child, sent)
        cut_short += was_cut_short(child)
        assert shown() in (old, new)
        wait_until(lambda: not processes_in(BOOKS.resolve()))
    assert cut_short
    assert_a_later_run_mends_all(new)


def die_at(step):
    """Counting the calls to the system that put the new site in place."""
    steps, install = itertools.count(), folder.SiteFolder.install

    def count(event, _):
        if event.startswith(("open", "os.", "ctypes.")) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    folder.SiteFolder.install = lambda self: (sys.addaudithook(count), install(self))


@pytest.mark.parametrize("can_swap", [True, False])
def test_kills_all_through_the_swap(old, monkeypatch, can_swap):
    if not can_swap:
        monkeypatch.setattr(folder, "exchange", lambda *_: False)
    write_edition("new")
    rehydrate.publish(BOOKS, SITE)
    new, rng, step, left = contents(SITE), random.Random(0), 0, []
    restore()
    while was_cut_short(publishing_child(functools.partial(die_at, step))):
        left.append(shown())
        assert broken_links(SITE) == []
        for name, data in left[-1].items():
            assert data in (old.get(name), new.get(name)) or name == folder.MANIFEST
        assert_a_later_run_mends_all(new)
        restore()
        step += rng.randint(1, 15)
    assert len(left) >= 15
    assert (left[0], left[-1]) == (old, new)
    assert all(site in (old, new) for site in left) == can_swap


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stuck_kernel_and_its_children_end_too(old, sent, status):
    stuck = "import subprocess; subprocess.Popen(['sleep', '600'])\n"
    write_edition("new", code(stuck + "open('ready', 'w').close(); sum(range(10**11))"))
    with subprocess.Popen(
        COMMAND, stderr=subprocess.PIPE, text=True, preexec_fn=heed_interrupts
    ) as run:
        wait_until((BOOKS / "ready").exists)
        assert len(processes_in(BOOKS.resolve())) >= 2
        run.send_signal(sent)
        said = run.stderr.read().splitlines()
    wait_until(lambda: not processes_in(BOOKS.resolve()))
    assert (run.returncode, contents(SITE)) == (status, old)
    assert all(line.startswith(("Running", "Interrupted.")) for line in said)


RUNAWAYS = {
    "ran over 1 seconds": "import time; time.sleep(600)",
    "killed its kernel": "import os; os._exit(1)",
    "took the output over 1 MB": "while True: print('x' * 100_000, flush=True)",
    "cannot publish its own folder": "import rehydrate; rehydrate.publish('.', '../again')",
}


@pytest.mark.parametrize("cause", RUNAWAYS)
def test_a_runaway_cell_is_named_and_stops_the_others(old, monkeypatch, capfd, cause):
    monkeypatch.setattr(running, "MOST_OUTPUT", 1_000_000)
    write_edition("new", code(RUNAWAYS[cause]))
    if cause == "killed its kernel":
        write(BOOKS / "slow.ipynb", code("import time; time.sleep(6000)"))
    with pytest.raises(rehydrate.RehydrateError, match=rf"a\.ipynb, cell 2 .*{cause}"):
        rehydrate.publish(BOOKS, SITE, cell_seconds=1 if "ran over" in cause else 6000, jobs=2)
    wait_until(lambda: not processes_in(BOOKS.resolve()))
    assert (contents(SITE), capfd.readouterr()) == (old, ("", ""))
