"""Far past the limits of docs/formats.md, a refusal comes quickly and in little memory."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from helpers import DATA

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.rough

BLUFF, HEAD = DATA / "bluff.efg", 'EFG 2 R "" { "a" "b" }\n'
MEMORY, CPU_SECONDS = 2 * 10**9, 15


def capped(*arguments, cpu_seconds=CPU_SECONDS, **streams):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    # Each thread reserves address space, which would make the cap depend on the cores.
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "REHYDRATE_THREADS": "1"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | streams
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | one_thread,
        preexec_fn=cap,
        **streams,
    )


def assert_refused(cause, *arguments, **streams):
    ended = capped("-m", "rehydrate", *arguments, **streams)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1), ended.stderr
    assert cause in ended.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [(["rules"], "200 MB"), (["review"], "20 MB"), (["solve", BLUFF, "--lock"], "100 MB")],
)
def test_a_vast_file(command, cause):
    with open("vast.efg", "wb") as file:
        file.truncate(10**10)  # sparse, so it takes no room
    assert_refused(cause, *command, "vast.efg")


def test_files_that_never_end_or_hold_nothing():
    Path("zero.efg").symlink_to("/dev/zero")
    assert_refused("200 MB", "rules", "zero.efg")
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[b""], daemon=True).start()
    assert_refused("is empty", "review", "pipe")
    with open("/dev/zero") as zeros:
        assert_refused("10,000 characters", "play", BLUFF, stdin=zeros)


def test_a_pipe_with_a_writer_is_read():
    reader, writer = os.pipe()
    with open(writer, "w") as pipe:
        pipe.write("{}")
    with open(reader) as pipe:
        assert_refused("names its player", "solve", BLUFF, "--lock", "/dev/stdin", stdin=pipe)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[" * 10**6, "32 deep"), ("9" * 10**6, "300 digits")],
    ids=["very deep", "a long number"],
)
def test_json(text, cause):
    Path("record.json").write_text(text)
    assert_refused(cause, "review", "record.json")


UNLIKE_FRACTIONS = "".join(
    f'p "" 1 {n} {{ "" }} {n} {{ 1/{10**300 + n} 0 }}\n' for n in range(1, 10_000)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + 't "" 1 { 1e999999999999 0 }', "up to 1e100"),
        (HEAD + f't "" 1 {{ 1/{"0" * 10**6}1 0 }}', "not a number"),
        (HEAD + UNLIKE_FRACTIONS, "4,000 digits"),
        (HEAD + 'p "" 1 1 {' + ' ""' * 50_000 + " } 0" + ' p "" 1 1 0' * 50_000, "ends before"),
    ],
    ids=["exponent", "digits", "fractions", "actions"],
)
def test_efg(text, cause):
    Path("game.efg").write_text(text)
    assert_refused(cause, "rules", "game.efg")


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("misere(game=" * 5000 + "nim" + ")" * 5000, "10 brackets"),
        ("dark_hex(board_size=100000)", "2 GB"),
        ("blotto(coins=100000)", "OpenSpiel cannot load"),
    ],
    ids=lambda text: text[:12],
)
def test_a_games_name(game, cause):
    assert_refused(cause, "solve", game)


@pytest.mark.parametrize("command", [["games", "--json"], ["rules", "liar"]])
def test_a_closed_pipe_ends_a_command_in_silence(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        ended = capped("-m", "rehydrate", *command, stdout=pipe)
    assert (ended.returncode, ended.stderr) == (141, "")


EVERY_USE = """
import json, sys
import rehydrate
from rehydrate import analysis
from rehydrate.session import review
from rehydrate.session.session import Session

def use(game):
    for method in ["minimax", "lp", "cfr", "cfr+", "dcfr", "pcfr+", "mccfr"]:
        table = rehydrate.solve(game, method=method, iterations=2 if "cfr" in method else None)
        assert rehydrate.verify(table).ok
        if method == "minimax":
            best = table
    rehydrate.export(best, "copy.efg")
    session = Session(game, 0, "best", 0, best)
    while not session.state.is_terminal():
        session.advance(1 if session.is_persons_turn else None)
    again = Session.resumed(session.record(), best)
    return {
        "value": best.value,
        "copy": rehydrate.load_game("copy.efg").max_game_length(),
        "graph": len(analysis.game_graph(best).edges),
        "played": len(again.moves),
        "cost": sum(review.judge(again, d).cost for d in review.decisions(again)),
    }

import chain
print(json.dumps([use(rehydrate.load_game(name)) for name in ("chain.efg", "chain")]))
"""

LONG_REVIEW = """
import pathlib, chain, rehydrate
from rehydrate.session.review import decisions
from rehydrate.session.session import Session

session = Session(rehydrate.load_game("chain"), {0: "Ann", 1: "Ben"}, "random", 0)
while not session.state.is_terminal():
    session.apply({session.state.current_player(): 1})
made = [session.state_after(each.moves_before).position.steps for each in decisions(session)]
assert made == list(range(20000))
# Not getrusage, whose peak includes that of the process which started this one.
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""

CHAIN = """
import dataclasses
from rehydrate_games.parts import About, Limits, Rules, Settings, register, sole_winner

@dataclasses.dataclass(frozen=True)
class ChainSettings(Settings):
    takes_deal, deck, limits = False, (), Limits(actions=2, moves=DEPTH)

@register
class Chain(Rules):
    about, steps = About("chain", "Chain", "", "", ChainSettings, "", False), 0
    def packets(self): return []
    def set_up(self, piles): pass
    def moves(self): return [0, 1]
    def label(self, action): return ("stop", "go")[action]
    def zones(self): return []
    def prompt(self): return "Go on?"
    def layout(self): return str(self.steps)
    def play(self, action):
        self.steps += 1
        if not action:
            self.finish(sole_winner(1 - self.player), "Stopped.")
        elif self.steps == DEPTH:
            self.finish((0.5, -0.5), "The end.")
        self.pass_turn()
"""


def test_a_game_deeper_than_pythons_stack():
    """Whoever stops loses, so best play goes all the way down."""
    depth = 1100  # Python allows 1,000 calls within each other
    stops = ['1 "" { -1 1 }', '2 "" { 1 -1 }']
    nodes = [
        f'p "" {1 + n % 2} {n + 1} {{ "stop" "go" }} 0 t "" {stops[n % 2]}\n' for n in range(depth)
    ]
    Path("chain.efg").write_text(HEAD + "".join(nodes) + 't "" 3 "" { 1/2 -1/2 }')
    Path("chain.py").write_text(CHAIN.replace("DEPTH", str(depth)))
    ended = capped("-c", EVERY_USE, cpu_seconds=300)
    assert ended.returncode == 0, ended.stderr
    found = {"value": 0.5, "copy": depth, "graph": 2 * depth, "played": depth, "cost": 0}
    assert json.loads(ended.stdout) == [found, found]


def test_a_long_record_is_replayed_in_little_memory():
    Path("chain.py").write_text(CHAIN.replace("DEPTH", "20000"))
    ended = capped("-c", LONG_REVIEW, cpu_seconds=60)
    assert ended.returncode == 0, ended.stderr
    assert int(ended.stdout) < 400_000  # kB
