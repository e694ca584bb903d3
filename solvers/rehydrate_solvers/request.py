"""What a user asked a solver for, checked."""

import dataclasses
import numbers
import sys
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_solvers.methods import parse_method
from rehydrate_solvers.support.spiel import half_range

USUAL_TARGET = 1e-4
LARGEST_NUMBER = 10**100
_PLAIN_TYPES = {"target": float, "seconds": float, "iterations": int, "seed": int}


@dataclasses.dataclass(frozen=True)
class Request:
    game: pyspiel.Game
    method: str = "auto"
    target: float | None = None
    seconds: float | None = None
    iterations: int | None = None
    seed: int = 0
    after: Any = ()
    lock: Any = None
    line_only: bool = False
    parameters: dict[str, Any] = dataclasses.field(default_factory=dict)  # taken out of `method`

    def __post_init__(self) -> None:
        method, parameters = parse_method(self.method)
        object.__setattr__(self, "method", method)
        object.__setattr__(self, "parameters", self.parameters | parameters)
        check_positive("target", self.target)
        check_positive("seconds", self.seconds)
        check_whole("iterations", self.iterations, least=1)
        check_whole("seed", self.seed, least=0, optional=False)
        # numpy's numbers pass those checks, but `random` and JSON take only Python's own.
        for name, plain in _PLAIN_TYPES.items():
            if (number := getattr(self, name)) is not None:
                object.__setattr__(self, name, plain(number))

    @property
    def goal(self) -> float:
        """The exploitability that counts as meeting the target."""
        scale = half_range(self.game)
        return self.target or min(max(USUAL_TARGET, 1e-7 * scale), USUAL_TARGET * scale)

    @property
    def is_open_ended(self) -> bool:
        """With no accuracy or budget asked for, `auto` may take an exact method."""
        return not (self.target or self.iterations or self.seconds)

    @property
    def stops_at_goal(self) -> bool:
        """`iterations` alone asks for just that many."""
        return self.target is not None or self.iterations is None


def check_positive(name: str, number: Any) -> None:
    # numpy would warn on comparing a float32 with the largest float.
    plain = number.item() if isinstance(number, np.generic) else number
    if plain is not None and not (
        isinstance(plain, numbers.Real) and plain <= sys.float_info.max and not plain <= 0
    ):
        raise RehydrateError(f"{name} must be a number above 0, not {quoted(number)}.")


def check_whole(name: str, number: Any, least: int, optional: bool = True) -> None:
    if number is None and optional:
        return
    if not (isinstance(number, numbers.Integral) and least <= int(number) <= LARGEST_NUMBER):
        raise RehydrateError(
            f"{name} must be a whole number from {least} up to 1e100, not {quoted(number)}."
        )
