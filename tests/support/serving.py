"""A real server on a free local port, and a plain client for it."""

import contextlib
import http.client
import json
import threading

from rehydrate.web import server
from rehydrate.web.api import Api
from rehydrate.web.saved import SavedGames

QUICK = 0.02  # seconds for a move


class Served:
    def __init__(self, api, port):
        self.api, self.port = api, port
        self.url = f"http://127.0.0.1:{port}/"

    def request(self, method, path, body=None, headers=()):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(
                method, path, body, {"Content-Type": "application/json", **dict(headers)}
            )
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def post(self, request, **fields):
        status, text, _ = self.request("POST", f"/api/{request}", json.dumps(fields))
        return status, json.loads(text)

    def ask(self, request, **fields):
        status, reply = self.post(request, **fields)
        assert status == 200, reply
        return reply


@contextlib.contextmanager
def serving(folder, tables=(), think_seconds=QUICK):
    api = Api(SavedGames(folder), tables, think_seconds)
    running = server.server_for(api, "127.0.0.1")
    with server.listening("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield Served(api, listener.getsockname()[1])
        finally:
            running.should_exit = True
            thread.join()


def at(scene):
    return {"key": scene["key"], "version": scene["version"]}
