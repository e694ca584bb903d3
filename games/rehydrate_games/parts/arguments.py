"""Turns the failure that an argument of the wrong type causes into an error that names it."""

import functools
import inspect
import numbers
import os
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted

P = ParamSpec("P")
T = TypeVar("T")

_ALIKE: dict[Any, Any] = {int: numbers.Integral, float: numbers.Real, bool: object}
_IN_WORDS: dict[Any, str] = {
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Mapping: "a dict",
    pyspiel.Game: "a game",
    pyspiel.State: "a state",
}


def names_wrong_types(function: Callable[P, T]) -> Callable[P, T]:
    """For public functions. It reads their annotations only once a call has failed.

    So it costs nothing, and an argument that merely acts like the right type is never refused.
    """

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except RehydrateError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError):
            if (fault := _misfit(function, args, kwargs)) is None:
                raise
        raise RehydrateError(fault)

    return checked


def _misfit(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> str | None:
    signature = inspect.signature(function)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError:
        return None  # Python's own message names a missing or unknown argument
    for name, value in given.items():
        wanted = signature.parameters[name].annotation
        if not _fits(value, wanted):
            return (
                f"In {function.__name__}, {name} must be {_described(wanted)}, not {quoted(value)}."
            )
    return None


def _fits(value: object, wanted: Any) -> bool:
    kind, parts = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if kind in (types.UnionType, typing.Union):
        return any(_fits(value, part) for part in parts)
    if kind in (Any, inspect.Parameter.empty) or not isinstance(kind, type):
        return True
    if _is_a_list(kind):
        items = value if isinstance(value, list | tuple) and len(parts) == 1 else ()
        is_iterable = isinstance(value, Iterable if kind is Iterable else Sequence)
        return (
            is_iterable
            and not isinstance(value, str)
            and all(_fits(item, *parts) for item in items)
        )
    return isinstance(value, _ALIKE.get(kind, kind))


def _described(wanted: Any) -> str:
    kind, parts = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if kind in (types.UnionType, typing.Union):
        return " or ".join(_described(part) for part in parts if part is not types.NoneType)
    if _is_a_list(kind):
        return "a list" + (f" in which each is {_described(*parts)}" if len(parts) == 1 else "")
    return _IN_WORDS.get(kind) or f"a{'n' * (kind.__name__[0] in 'AEIOU')} {kind.__name__}"


def _is_a_list(kind: type) -> bool:
    return issubclass(list, kind) and issubclass(kind, Iterable)
