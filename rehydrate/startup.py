"""Ctrl-C while the command is still loading ends it quietly. A program's import is left alone."""

import os
import signal
import sys
from pathlib import Path

INTERRUPTED = 130


def _quit(*_: object) -> None:
    os.write(2, b"Interrupted.\n")
    os._exit(INTERRUPTED)


def loaded() -> None:
    if signal.getsignal(signal.SIGINT) is _quit:
        signal.signal(signal.SIGINT, signal.default_int_handler)


_words = sys.orig_argv[1:3]
_is_the_command = _words == ["-m", "rehydrate"] or any(
    Path(word).name in ("rehydrate", "rehydrate.exe") for word in _words[:1]
)
if _is_the_command and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _quit)
