"""Runs each page's examples from top to bottom, in an empty folder, as a reader would.

A Python block that begins `# NAME.py` is saved under that name. The others make one script.
A command that asks for a move is told `quit`, and a server is stopped once it is listening.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import manual
from helpers import DATA

pytestmark = pytest.mark.rough

# These would take minutes, so they are run smaller. test_documents.py checks them as written.
SMALLER = {
    r"solve uptake --": 'solve "uptake(rows=3,cols=4)" --',
    r"play uptake --table": 'play "uptake(rows=3,cols=4)" --table',
    r"gops\((returns=margin)\)": r"gops(\1,cards=5)",
    r"solve gops$": 'solve "gops(cards=5)"',
    r"gops\(cards=11\)": "gops(cards=5)",
    r"poker_menteur\(ranks=4,": "poker_menteur(ranks=3,",
    r"arena liar ": "arena liar --games 6 ",
    r"--seconds 120": "--seconds 1",
    r"--games \d\d+": "--games 4",
    r"(rehydrate sweep \S+)": r"\1 --games 4",
    r"--deals (\d)000": r"--deals \1",
    r"publish notebooks ": "publish . ",
    r" --scheduler \S+": "",  # tests/rehydrate/api/test_measuring.py starts a cluster
    r"^rehydrate serve": "rehydrate serve --port 0",  # 8000 may be taken
}
# `.ci/run` and `.ci/installs` do the installing. Benchmarks and studies take hours.
NOT_RUN = re.compile(r"python3 -m venv|\. \.venv|pip install|pytest|dask |python (benchm|studies)")


@pytest.mark.parametrize("page", list(filter(manual.blocks, manual.PAGES)), ids=manual.name_of)
def test_a_page_s_examples_run(page, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("data").resolve()))
    shutil.copytree(DATA, "tests/data")
    script = ""
    for language, text in manual.blocks(page):
        if language == "python" and (named := re.match(r"# (\w+\.py)\n", text)):
            Path(named[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            script += text
        for line, shown in manual.shell_lines(language, text):
            commands = [part for part in line.split(" && ") if not NOT_RUN.match(part)]
            printed = "".join(run(smaller(command)) for command in commands)
            assert shown is None or printed.split() == shown.split()
    if script:
        Path("example.py").write_text(script, encoding="utf-8")
        run(f'"{sys.executable}" example.py')


def smaller(command):
    for pattern, replacement in SMALLER.items():
        command = re.sub(pattern, replacement, command)
    return command


def run(command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["bash", "-c", command], encoding="utf-8", **pipes) as process:
        is_serving = (
            command.startswith("rehydrate serve") and "open at" in process.stdout.readline()
        )
        if is_serving:
            process.terminate()
        try:
            printed, errors = process.communicate("quit\n", timeout=900)
        finally:
            process.kill()
    assert process.returncode == (-signal.SIGTERM if is_serving else 0), f"{command}\n{errors}"
    assert not re.search("Traceback|Warning", errors), f"{command}\n{errors}"
    return printed
