"""How long one table of `rehydrate serve` waits for its replies while twenty others think."""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from typing import Any

THINKING = ("bartok", "top_card", "gin_rummy", "pit", "so_long_sucker")
TABLES, REPLIES = 20, 150


def ask(address: str, request: str, **fields: Any) -> dict[str, Any]:
    headers = {"Content-Type": "application/json"}
    sent = urllib.request.Request(f"{address}api/{request}", json.dumps(fields).encode(), headers)
    with urllib.request.urlopen(sent) as reply:
        return json.load(reply)


def go_on(address: str, game: str, scene: dict[str, Any] | None, level: str) -> dict[str, Any]:
    if scene is None or scene["phase"] == "over":
        return ask(address, "start", game=game, level=level, seed=1)
    at = {"key": scene["key"], "version": scene["version"]}
    if scene["phase"] == "waiting":
        return ask(address, "step", **at)
    return ask(address, "move", **at, action=scene["moves"][0]["action"])


def waits(address: str) -> str:
    scene, seconds = None, []
    for _ in range(REPLIES):
        began = time.perf_counter()
        scene = go_on(address, "german_whist", scene, "random")
        seconds.append(time.perf_counter() - began)
        time.sleep(0.05)
    return f"median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as records:
        command = [sys.executable, "-m", "rehydrate", "serve", "--port", "0", "--records", records]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            address, is_over = server.stdout.readline().split()[-1], threading.Event()

            def keep_thinking(game: str) -> None:
                scene = None
                while not is_over.is_set():
                    scene = go_on(address, game, scene, "best")

            games = THINKING * (TABLES // len(THINKING))
            threads = [threading.Thread(target=keep_thinking, args=[game]) for game in games]
            print(f"Alone: {waits(address)}")
            for thread in threads:
                thread.start()
            time.sleep(8)  # until every bot is loaded
            print(f"Beside {TABLES} tables whose bots think: {waits(address)}")
            is_over.set()
            for thread in threads:
                thread.join()
            server.terminate()


if __name__ == "__main__":
    main()
