"""The front end as a Jupyter widget. Its requests travel as the widget's own messages."""

import os
import re
import traceback
from pathlib import Path
from typing import Any

import anywidget
import pyspiel
import traitlets

from rehydrate.session.session import Session
from rehydrate.web.api import Api
from rehydrate.web.markup import STATIC, static_text
from rehydrate_games.errors import RehydrateError

_IMPORT = re.compile(r'^import .* from "\./(.+)";$', re.MULTILINE)


def bundled(name: str, seen: set[str]) -> str:
    """A widget has one module, so each import is replaced by its text, once."""
    if name in seen:
        return ""
    seen.add(name)
    return _IMPORT.sub(lambda match: bundled(match[1], seen), static_text(name))


class TableWidget(anywidget.AnyWidget):
    """Shows itself as the last value of a cell."""

    _esm = bundled("widget.js", set())
    _css = static_text(*sorted(path.name for path in STATIC.glob("*.css")))
    route = traitlets.Unicode().tag(sync=True)

    def __init__(self, api: Api, route: str) -> None:
        super().__init__(route=route)
        self._api = api
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return "<a live widget: run this cell in Jupyter to use it>"

    @property
    def state(self) -> pyspiel.State:
        """A copy of the position at the table, hidden cards and all."""
        return self._session.state.clone()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record of the game so far."""
        self._session.record().save(Path(path))

    @property
    def _session(self) -> Session:
        if not self._api.tables:
            raise RehydrateError("No game has begun in this widget. Start one first.")
        return next(reversed(self._api.tables.values())).session

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        try:
            status, reply = self._api.ask(str(message.get("request")), message.get("fields"))
        except (Exception, KeyboardInterrupt) as error:  # unanswered, the page would wait for ever
            traceback.print_exc()
            status, reply = 500, {"error": f"The kernel stopped that: {error!r}"}
        self.send({"id": message.get("id"), "status": status, "reply": reply})
