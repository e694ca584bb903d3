"""The HTTP server: the front end's files, and one POST address for each request."""

import contextlib
import os
import socket
import sys
import threading
import webbrowser

import anyio.to_thread
import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from rehydrate.failures import explained
from rehydrate.web.api import Api
from rehydrate.web.markup import STATIC
from rehydrate.web.security import SecurityMiddleware, is_loopback, reply
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.text.files import parse_json

LARGEST_REQUEST = 2_000_000  # bytes
SWITCH_SECONDS = 0.001  # a request waits this long for a thinking bot, at each read or write
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def application(api: Api, host: str) -> ASGIApp:
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in _TYPES}

    async def file(request: Request) -> Response:
        path = files.get(request.path_params["name"] or "index.html")
        if path is None:
            return reply(404, {"error": "There is no such page."})
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    async def ask(request: Request) -> Response:
        # A page of another site cannot send this type without first asking leave.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return reply(415, {"error": "Send JSON, with the type application/json."})
        body = bytearray()
        with contextlib.suppress(ClientDisconnect):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_REQUEST:
                    limit = LARGEST_REQUEST // 10**6
                    return reply(413, {"error": f"A request may have at most {limit} MB."})
        try:
            fields = parse_json(body, "The request is not JSON")
        except RehydrateError as error:
            return reply(400, {"error": str(error)})
        name = request.path_params["name"]
        try:
            return reply(
                *await anyio.to_thread.run_sync(api.ask, name, fields, abandon_on_cancel=True)
            )
        except Exception as error:
            if (message := explained(error)) is None:
                raise
            return reply(500, {"error": message})

    routes = [Route("/api/{name}", ask, methods=["POST"]), Route("/{name:path}", file)]
    return SecurityMiddleware(Starlette(routes=routes), host)


def listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise RehydrateError(
            f"Cannot listen on {host} port {port}: {reason}. Choose another --port or --host."
        ) from None


def server_for(api: Api, host: str) -> uvicorn.Server:
    app = application(api, host)
    sys.setswitchinterval(SWITCH_SECONDS)
    return uvicorn.Server(
        uvicorn.Config(
            app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=1
        )
    )


def run(api: Api, host: str, port: int, opens_browser: bool) -> None:
    with listening(host, port) as listener:
        shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}/"
        print(f"The table is open at {address}", flush=True)
        if api.saved is not None:
            print(f"Games are saved in {api.saved.folder}. Ctrl-C stops the server.", flush=True)
        if not is_loopback(host):
            print("There are no accounts: anyone who can reach it can open any game.", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server_for(api, host).run([listener])
