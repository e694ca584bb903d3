import concurrent.futures
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from helpers import DATA
from rehydrate import RehydrateError
from rehydrate.web import api, server
from rehydrate.web.security import SecurityMiddleware
from serving import Served, at, serving

LIAR = "liar(deal=JS-QS-KH-JD-KS-JH-QD-KD-QH)"
TWO_PEOPLE = [{"seat": 0, "name": "North"}, {"seat": 1, "name": "South"}]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("records")) as running:
        yield running


def moved(served, scene, label):
    action = next(move["action"] for move in scene["moves"] if move["label"] == label)
    return served.ask("move", **at(scene), action=action)


def test_a_stale_or_illegal_move_changes_nothing(served):
    first = served.ask("start", game=LIAR, level="random")
    assert served.post("move", **at(first), action=10**30)[0] == 400
    assert served.post("step", **at(first))[0] == 400
    second = moved(served, first, "lay JS ask spades")
    status, reply = served.post("move", **at(first), action=first["moves"][0]["action"])
    assert (status, reply["scene"]) == (409, second)
    assert "not your turn" in served.post("move", **at(second), action=0)[1]["error"]
    assert served.post("hint", **at(second))[0] == 400
    assert served.ask("look", key=first["key"]) == second


def test_a_move_from_before_an_undo_is_stale_too(served):
    first = served.ask("start", game=LIAR, level="random")
    again = served.ask("undo", **at(moved(served, first, "guess KS")))
    assert again | {"version": ""} == first | {"version": ""}
    assert served.post("move", **at(first), action=first["moves"][0]["action"])[0] == 409


def test_the_seed_and_the_record_come_only_at_the_end(served):
    scene = served.ask("start", game=LIAR, level="random", seed=987654321)
    early = [served.post(ask, key=scene["key"], index=0) for ask in ("record", "review", "look")]
    assert [status for status, _ in early] == [400, 400, 200]
    assert "987654321" not in json.dumps([early, served.ask("lobby")])
    assert moved(served, scene, "guess QH")["ending"]["headline"] == "You win"
    assert json.loads(served.ask("record", key=scene["key"])["text"])["seed"] == 987654321


def test_a_thinking_bot_holds_up_neither_another_table_nor_an_undo(served, monkeypatch):
    slow = moved(served, served.ask("start", game=LIAR, level="random"), "lay JS ask spades")
    bot = served.api.tables[slow["key"]].session.bots[1]
    began, may_end = threading.Event(), threading.Event()

    def think(state):
        began.set()
        may_end.wait(60)
        return state.legal_actions()[0]

    monkeypatch.setattr(bot, "step", think)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        budget = pool.submit(served.ask, "step", **at(slow))
        began.wait(60)
        other = moved(served, served.ask("start", game=LIAR, level="random"), "lay JS ask jacks")
        assert served.ask("step", **at(other))["phase"] == "yours"
        assert served.post("step", **at(slow)) == (202, {"busy": True})
        undone = served.ask("undo", **at(slow))
        assert not budget.done()
        may_end.set()
        assert budget.result() == undone


def test_a_shared_screen_shows_the_next_hand_only_when_asked(served):
    north = served.ask("start", game=LIAR, people=TWO_PEOPLE)
    waiting = moved(served, north, "lay JS ask spades")
    assert (waiting["phase"], waiting["moves"]) == ("handover", [])
    assert "king of spades" not in waiting["felt"]
    south = served.ask("hand_over", **at(waiting))
    assert "king of spades" in south["felt"]
    assert "king of hearts" not in south["felt"]


def test_a_bid_stays_secret_until_all_have_bid(served):
    def after(bid):
        return moved(served, served.ask("start", game="gops", people=TWO_PEOPLE, seed=1), bid)

    low, high, unnamed = after("AS bids 1"), after("KS bids 13"), {"key": "", "version": ""}
    assert low | unnamed == high | unnamed
    log = moved(served, high, "2C bids 2")["log"]
    assert [line["text"] for line in log if line["kind"] == "move"] == ["bid KS", "bid 2C"]


def test_a_game_outlives_its_place_in_memory_and_the_server(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "MOST_TABLES", 2)
    with serving(tmp_path) as first:
        scene = moved(first, first.ask("start", game=LIAR, level="random"), "lay JS ask spades")
        for _ in range(3):
            first.ask("start", game="put", level="random")
        assert len(first.api.tables) == 2
        assert first.ask("look", key=scene["key"])["log"] == scene["log"]
    with serving(tmp_path) as second:
        assert [game["key"] for game in second.ask("lobby")["recent"]] == [scene["key"]]
        assert second.ask("look", key=scene["key"])["log"] == scene["log"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_host_and_origin_are_checked(served, headers, status):
    assert served.request("POST", "/api/game", '{"name": "liar"}', headers)[0] == status


def test_a_server_for_the_network_takes_addresses_but_still_no_names():
    shared, private = SecurityMiddleware(None, "0.0.0.0"), SecurityMiddleware(None, "127.0.0.1")
    assert shared._is_ours("192.0.2.7:8000")
    assert not private._is_ours("192.0.2.7:8000")
    assert not shared._is_ours("other.example:8000")


def test_the_page_may_load_nothing_from_elsewhere(served):
    status, _, headers = served.request("GET", "/")
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_a_request_cannot_name_a_file_or_a_module(served):
    for name in ("game.efg", "liar(small).efg"):
        shutil.copy(DATA / "bluff.efg", name)
    record = json.loads((DATA / "record-1.json").read_text())
    modules = set(sys.modules)
    for name in (
        "game.efg",
        "liar(small).efg",
        "python_kuhn_poker",
        "kuhn_poker",
        "open_spiel:liar",
    ):
        replies = [served.post("start", game=name), served.post("game", name=name)]
        replies.append(served.post("open", text=json.dumps(record | {"game": name})))
        assert all("not a game of this lobby" in reply["error"] for _, reply in replies)
    assert not any("open_spiel" in name for name in set(sys.modules) - modules)
    outside = Path(shutil.copy(DATA / "record-1.json", "uptake-0123456789abcdef.json")).resolve()
    assert served.post("look", key=str(outside.with_suffix("")))[0] == 404
    assert served.request("GET", "/../server.py")[0] == 404


@pytest.mark.parametrize(
    ("request_name", "body", "status", "cause"),
    [
        ("lobby", " " * (server.LARGEST_REQUEST + 1), 413, "2 MB"),
        ("lobby", "[" * 100_000, 400, "not JSON"),
        ("lobby", b"\xff", 400, "not JSON"),
        ("shuffle", "{}", 404, "no request"),
        ("start", "[]", 400, "missing"),
        ("start", '{"game": 3}', 400, "must be text"),
        ("start", '{"game": "liar", "seed": true}', 400, "whole number"),
        ("start", '{"game": "liar", "level": "x"}', 400, "Unknown level"),
        ("start", '{"game": "liar", "parameters": {"ranks": [9]}}', 400, "whole number"),
        ("start", '{"game": "liar", "parameters": {"self": 1}}', 400, "Unknown parameter"),
        ("start", '{"game": "liar", "people": []}', 400, "Every seat"),
        ("start", '{"game": "liar", "people": [{"seat": 2}]}', 400, "no seat"),
        ("start", '{"game": "liar", "people": [{"seat": 0, "name": "\\ud800"}]}', 400, "printable"),
        ("look", '{"key": "liar-0"}', 404, "not here"),
        ("position", '{"table": -1, "path": []}', 400, "no such table"),
        ("position", '{"table": 0, "path": ["a"]}', 400, "whole numbers"),
        ("position", '{"table": 0, "path": [-7]}', 400, "not legal"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_its_fault(served, request_name, body, status, cause):
    answered, text, _ = served.request("POST", f"/api/{request_name}", body)
    assert answered == status
    assert cause in text


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_the_command_serves_on_this_machine_until_ctrl_c():
    command = [sys.executable, "-m", "rehydrate", "serve", "--port", "0", "--records", "games"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", child.stdout.readline())[1]
            scene = Served(None, int(port)).ask("start", game="liar", level="random")
        finally:
            child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.communicate()[1]
    assert Path("games", f"{scene['key']}.json").is_file()


def test_a_port_in_use_is_a_mistake(served):
    with pytest.raises(RehydrateError, match="another --port"):
        server.listening("127.0.0.1", served.port)
