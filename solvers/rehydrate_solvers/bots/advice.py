"""What a bot thinks of each legal move."""

import math
from typing import NamedTuple

from rehydrate_solvers.tables.header import Status
from rehydrate_solvers.tables.rows import Row


class Advice(NamedTuple):
    action: int
    label: str
    probability: float  # that the bot plays it
    value: float | None  # the player's own expected return after it; None if not known
    status: Status


def advice_from(row: Row, status: Status) -> list[Advice]:
    return [
        Advice(action, label, probability, None if math.isnan(value) else value, status)
        for action, label, probability, value in zip(*row[2:], strict=True)
    ]
