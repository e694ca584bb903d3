"""Running notebooks side by side, each in a kernel of this interpreter."""

import asyncio
import concurrent.futures
import contextlib
import dataclasses
import logging
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from rich.markup import escape

from rehydrate.site.sources import Source
from rehydrate.text import printable
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.atomic_write import scratch_in
from rehydrate_solvers.support.plugins import Parcel

MOST_OUTPUT = 50_000_000  # characters from one notebook
LONGEST_SOCKET_FOLDER = 80  # bytes: the whole path of a socket may have 103
START_SECONDS, POLL_SECONDS = 120, 0.05
PUBLISHING = "REHYDRATE_PUBLISHING"  # tells a kernel which folder it is being run for

_QUIET = logging.Logger(__name__, logging.CRITICAL + 1)


class _OwnKernel(AsyncKernelManager):
    """Takes no notice of the installed kernelspecs."""

    @property
    def kernel_spec(self) -> KernelSpec:
        launcher = [sys.executable, "-P", str(Path(__file__).with_name("kernel.py"))]
        options = ["-f", "{connection_file}", "--HistoryManager.enabled=False"]
        return KernelSpec(argv=launcher + options, language="python")


class _Client(NotebookClient):
    """Stops a notebook that prints without end, before it fills the memory."""

    printed = 0

    def process_message(self, msg: dict[str, Any], *place: Any) -> Any:
        self.printed += len(str(msg["content"]))
        if self.printed <= MOST_OUTPUT:
            return super().process_message(msg, *place)
        assert self.task_poll_for_reply is not None
        self.task_poll_for_reply.cancel()
        raise asyncio.CancelledError


@dataclasses.dataclass
class Runner:
    folder: Path
    cell_seconds: int
    jobs: int
    parcels: list[Parcel]

    def __post_init__(self) -> None:
        if os.environ.get(PUBLISHING) == str(self.folder.resolve()):
            raise RehydrateError("A notebook cannot publish its own folder. Do that from outside.")
        self._cells_begun: dict[str, int] = {}
        self._seconds: dict[str, float] = {}
        self._ending = False

    def run(self, sources: list[Source], budget: Budget) -> list[float]:
        """Fills in the outputs, and returns each notebook's seconds. The first failure ends all."""
        cells = sum(len(source.notebook.cells) for source in sources)
        with contextlib.ExitStack() as stack:
            self._sockets = stack.enter_context(scratch_in(Path(tempfile.gettempdir())))
            self._sockets.chmod(0o700)
            self._lifeline, held = os.pipe()
            stack.callback(os.close, self._lifeline)
            # A loop in a thread of its own also works where one is running, as in a notebook.
            thread = stack.enter_context(concurrent.futures.ThreadPoolExecutor(1))
            stack.callback(os.close, held)
            stack.callback(setattr, self, "_ending", True)
            work = thread.submit(asyncio.run, self._run_all(sources))
            while not concurrent.futures.wait([work], POLL_SECONDS).done:
                if budget.interrupted:
                    break
                begun = self._cells_begun.copy()
                places = [f"{n} cell {at}" for n, at in begun.items() if n not in self._seconds]
                detail = "; ".join([f"{len(self._seconds)} of {len(sources)} done", *places[:2]])
                budget.report("Running", sum(begun.values()), cells, escape(printable(detail)))
        if budget.interrupted:
            raise KeyboardInterrupt
        work.result()
        return [self._seconds[source.name] for source in sources]

    async def _run_all(self, sources: list[Source]) -> None:
        waiting = iter(enumerate(sources))

        async def work() -> None:
            for number, source in waiting:
                await self._run_one(source, self._sockets / str(number))

        # Leaving the loop cancels the workers, and each then stops its kernel.
        workers = {asyncio.create_task(work()) for _ in range(min(self.jobs, len(sources)))}
        while workers and not self._ending:
            done, workers = await asyncio.wait(workers, timeout=POLL_SECONDS)
            for failure in [worker.exception() for worker in done]:
                if failure is not None:
                    self._ending = True
                    raise failure

    async def _run_one(self, source: Source, address: Path) -> None:
        began, cells, is_whole = time.perf_counter(), source.notebook.cells, False
        self._cells_begun[source.name] = 0
        if any(cell.cell_type == "code" for cell in cells):
            kernel = _OwnKernel(log=_QUIET, connection_file=f"{address}.json")
            if sys.platform != "win32" and len(bytes(self._sockets)) <= LONGEST_SOCKET_FOLDER:
                kernel.transport, kernel.ip = "ipc", str(address)
            client = _Client(source.notebook, kernel, log=_QUIET, record_timing=False)
            client.timeout, client.startup_timeout = self.cell_seconds, START_SECONDS
            client.iopub_timeout, client.raise_on_iopub_timeout = self.cell_seconds, True
            try:
                await self._start(client, source)
                for index in range(len(cells)):
                    self._cells_begun[source.name] = index + 1
                    await self._run_cell(client, source, index)
                is_whole = True
            except RehydrateError:
                if self._ending:
                    raise asyncio.CancelledError from None
                raise
            finally:
                if client.kc is not None:
                    client.kc.stop_channels()
                if kernel.has_kernel:
                    await kernel.shutdown_kernel(now=not is_whole)
        self._seconds[source.name] = time.perf_counter() - began

    async def _start(self, client: _Client, source: Source) -> None:
        programs = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
        try:
            await client.async_start_new_kernel(
                cwd=source.path.parent.resolve(),
                env=os.environ | {"PATH": programs, PUBLISHING: str(self.folder.resolve())},
                stdin=self._lifeline if sys.platform != "win32" else None,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            connection: Any = await client.async_start_new_kernel_client()
        except (OSError, RuntimeError) as error:
            raise RehydrateError(
                f"No kernel started for {source.path}: {error}. See if a file beside it has the "
                "name of a Python module, and that `python -m ipykernel --version` works."
            ) from None
        for parcel in self.parcels:
            sent = connection.execute(_importing(parcel), silent=True)
            try:
                reply: Any = await client.async_wait_for_reply(sent)
                fault = reply["content"].get("evalue")
            except DeadKernelError:
                fault = "the kernel died."
            if fault is not None:
                raise RehydrateError(f"Beside {source.path}, {parcel.name} failed: {fault}")

    async def _run_cell(self, client: _Client, source: Source, index: int) -> None:
        cell, fault = source.notebook.cells[index], None
        try:
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
        except CellExecutionError as error:
            said = " ".join(re.sub(r"\x1b\[[\d;]*m", "", error.evalue).split())
            fault = f"failed with {error.ename}: {said[:300]}".rstrip(":. ") + ". Mend the cell"
        except CellTimeoutError:
            fault = f"ran over {self.cell_seconds} seconds. Allow more with --cell-seconds"
        except DeadKernelError:
            fault = "killed its kernel. See if it exits, crashes or runs out of memory"
        if client.printed > MOST_OUTPUT:
            fault = f"took the output over {MOST_OUTPUT // 10**6} MB. Show less"
        if fault is not None:
            line = quoted(cell.source.strip().splitlines()[0])
            raise RehydrateError(
                f"{source.path}, cell {index + 1} ({line}), {fault}. The site was not changed."
            )


def _importing(parcel: Parcel) -> str:
    """Code that imports a user's module, and leaves no name behind."""
    path = parcel.path and f"Path({str(parcel.path)!r})"
    code = "from pathlib import Path; from rehydrate_solvers.support.plugins import Parcel; "
    code += f"Parcel({parcel.name!r}, {path}, None).install()"
    return f"exec({code!r}, {{}})"
