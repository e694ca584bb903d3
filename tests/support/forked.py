"""A command run in a fork of this process, which spares it the imports, to be treated roughly."""

import functools
import importlib
import os
import select
import signal
import sys
import tempfile
import traceback

from rehydrate import cli

PATIENCE_SECONDS = 300


class Forked:
    """`prepare` runs in the child, before the command."""

    def __init__(self, arguments, prepare=lambda: None):
        _warm_up()
        self._output, writing = os.pipe()
        started, starting = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            _run(arguments, prepare, writing, starting)
        os.close(writing)
        os.close(starting)
        os.read(started, 1)
        os.close(started)

    def signal_after(self, seconds, number):
        """Ctrl-C goes to the workers too, as a terminal sends it."""
        select.select([], [], [], seconds)
        (os.killpg if number == signal.SIGINT else os.kill)(self.pid, number)

    def ending(self):
        """The exit status and all that was printed. Fails if a worker outlives the command."""
        printed = b""
        try:
            # Workers share the pipe, so it closes only when the last of them has gone.
            while select.select([self._output], [], [], PATIENCE_SECONDS)[0]:
                if not (more := os.read(self._output, 1 << 16)):
                    return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]), printed.decode()
                printed += more
            os.killpg(self.pid, signal.SIGKILL)
            raise AssertionError(f"A process would not end. It printed: {printed.decode()}")
        finally:
            os.close(self._output)


@functools.cache
def _warm_up():
    """Import once what each fork would."""
    for module in ("api.measuring", "web.server", "terminal.play", "terminal.measurements"):
        importlib.import_module(f"rehydrate.{module}")
    for module in ("pyarrow.parquet", "pandas"):
        importlib.import_module(module)
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["solve", "kuhn_poker", "--json", "--out", f"{folder}/table"]
        cli.app(arguments, standalone_mode=False)


def _run(arguments, prepare, output, starting):
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        with open(os.devnull) as sys.stdin, open(output, "w", buffering=1) as sys.stdout:
            sys.stderr, sys.argv = sys.stdout, ["rehydrate", *map(str, arguments)]
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                prepare()
                os.close(starting)
                cli.main()
            except SystemExit as stop:
                status = stop.code or 0
            except Exception:
                traceback.print_exc()
    except KeyboardInterrupt:
        status = 130
    finally:
        os._exit(status)
