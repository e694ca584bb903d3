"""Where batch work runs: on this machine's cores, or on a Dask cluster."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from typing import Any, TypeVar

from rehydrate.extras import require
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support.parallel import GLANCE_SECONDS

CONNECT_SECONDS = 10.0

T = TypeVar("T")


@contextlib.contextmanager
def executor_at(scheduler: str | None, budget: Budget) -> Iterator[Executor | None]:
    """None stands for local processes, which start only once there is work for them."""
    if scheduler is None:
        yield None
        return
    require("distributed", extra="cluster")
    import distributed

    for chatty in ("distributed.batched", "distributed.client"):  # we tell of a lost scheduler
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    budget.report("Connecting to the scheduler")
    try:
        if not scheduler.strip():  # Dask would start a cluster of its own
            raise ValueError("the address is empty")
        client = distributed.Client(
            scheduler.strip(), timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise RehydrateError(
            f"No Dask scheduler answers at {quoted(scheduler)} ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None
    with client:
        while not client.nthreads():
            budget.report("Waiting for a worker", detail=f"run `dask worker {scheduler}`")
            time.sleep(GLANCE_SECONDS)
        yield _Cluster(client)


class _Cluster(Executor):
    """Dask's own executor waits for ever if the scheduler dies, and is slow to cancel its tasks.

    These tasks end together when the client closes.
    """

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = Future[T]()
        future.set_running_or_notify_cancel()

        def relay(remote: Any) -> None:
            try:
                if remote.cancelled():
                    raise CancelledError
                future.set_result(remote.result())
            except Exception as error:
                future.set_exception(error)

        self._client.submit(fn, *args, pure=False, **kwargs).add_done_callback(relay)
        return future
