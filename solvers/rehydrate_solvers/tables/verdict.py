"""What checking a table found."""

import dataclasses
from typing import Any

from rehydrate_games.errors import quoted
from rehydrate_solvers.tables.header import is_number

AGREE_WITHIN = 1e-9  # of the largest return


@dataclasses.dataclass
class Verdict:
    faults: list[str] = dataclasses.field(default_factory=list)
    unchecked: list[str] = dataclasses.field(default_factory=list)
    values: list[float] | None = None  # as recomputed
    exploitability: float | None = None  # as recomputed

    @property
    def ok(self) -> bool:
        return not self.faults


def misstated(what: str, stated: Any, true: float | list[float], within: float) -> list[str]:
    """The fault, if there is one, in a figure of a header or in a list of them."""
    if not isinstance(true, list):
        agree = is_number(stated) and abs(stated - true) <= within
        return [] if agree else [f"{what} is {true:.12g}, but the table says {quoted(stated)}."]
    if not isinstance(stated, list) or len(stated) != len(true):
        return [f"{what} is {true}, but the table says {quoted(stated)}."]
    return [f for pair in zip(stated, true, strict=True) for f in misstated(what, *pair, within)]
