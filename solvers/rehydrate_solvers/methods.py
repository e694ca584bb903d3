"""The methods of `solve`, and their parameters, as in `dcfr(alpha=1.5,beta=0,gamma=3)`."""

import math
import re
from collections.abc import Callable
from typing import Any

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.settings import converted

CFR_METHODS = ("cfr", "cfr+", "lcfr", "dcfr", "pcfr+")
SEARCHES = ("minimax", "backward-induction")
PROGRAMMES = ("lp", "milp")
ESTIMATING = ("mccfr", "self-play")
METHODS = ("auto", *SEARCHES, *CFR_METHODS, *ESTIMATING, *PROGRAMMES, "specialist")
SAMPLINGS = ("outcome", "external")


def _number(low: float, high: float, *others: float) -> Callable[[str, str], float]:
    def read(name: str, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if low <= number <= high or number in others:
            return number
        span = f"from {low:g} to {high:g}" + "".join(f" or {other}" for other in others)
        raise RehydrateError(f"{name} must be a number {span}, not {quoted(text)}.")

    return read


def _sampling(name: str, text: str) -> str:
    if text not in SAMPLINGS:
        raise unknown(name, text, SAMPLINGS)
    return text


_CFR_PARAMETERS = {
    "alpha": _number(-10, 10, math.inf),
    "beta": _number(-10, 10, math.inf, -math.inf),
    "gamma": _number(0, 10),
    "prediction": _number(0, 10),
    "last": lambda name, text: converted(name, text, False),
}
_PARAMETERS: dict[str, dict[str, Callable[[str, str], Any]]] = {
    **dict.fromkeys(CFR_METHODS, _CFR_PARAMETERS),
    "mccfr": {"sampling": _sampling},
}


def parse_method(text: object) -> tuple[str, dict[str, Any]]:
    """Its name and its parameters."""
    match = re.fullmatch(r"([^()]*)(?:\(([^()]*)\))?", "".join(str(text).lower().split()))
    if match is None:
        raise RehydrateError(
            f"The brackets in {quoted(text)} do not match. Write it as dcfr(alpha=1.5,beta=0)."
        )
    name, parameters = match[1], {}
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    for item in filter(None, (match[2] or "").split(",")):
        key, equals, value = item.partition("=")
        if name not in _PARAMETERS:
            raise RehydrateError(f"The method {name} takes no parameters. Leave them out.")
        if key not in _PARAMETERS[name]:
            raise unknown("parameter", key, _PARAMETERS[name])
        if key in parameters:
            raise RehydrateError(f"The parameter {key} is given twice. Keep one.")
        parameters[key] = _PARAMETERS[name][key](key, value if equals or key != "last" else "true")
    return name, parameters
