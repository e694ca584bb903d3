"""Keeps other sites out: a request must be addressed to this server and come from its own page."""

import ipaddress
import json
import re
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def reply(status: int, fields: dict[str, Any]) -> Response:
    return Response(json.dumps(fields, allow_nan=False), status, media_type="application/json")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" if address is None else address.is_loopback


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            app = reply(403, {"error": "Use the address that `rehydrate serve` printed."})
        elif headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            app = reply(403, {"error": "Only this server's own page may ask that."})
        await app(scope, receive, send_with_headers)

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, so names are refused."""
        match = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]+)?", host)
        if match is None:
            return False
        name = match[1] or match[2]
        is_shared = not is_loopback(self._host) and _address(name) is not None
        return name == self._host or is_loopback(name) or is_shared


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
