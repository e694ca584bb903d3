"""Running HiGHS, which cannot be interrupted, where Ctrl-C and the clock can leave it behind."""

import concurrent.futures
import threading
from collections.abc import Callable
from typing import Any

from rehydrate_solvers.budget import Budget, Stopped


def on_highs(solve: Callable[..., Any], stage: str, budget: Budget, **options: Any) -> Any:
    """`solve` is a function of scipy's that lacks only its `options`."""
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()
    options["time_limit"] = min(max(budget.left, 0.01), 1e9)

    def run() -> None:
        try:
            future.set_result(solve(options=options))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not concurrent.futures.wait([future], timeout=0.1).done:
        budget.report(stage)
        if budget.spent:
            raise Stopped
    return future.result()
