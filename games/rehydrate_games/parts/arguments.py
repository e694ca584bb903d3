"""Turns the failure that an argument of the wrong type causes into an error that names it."""

import functools
import inspect
import os
import types
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted

P = ParamSpec("P")
T = TypeVar("T")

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
    """For public functions. typeguard checks their arguments only once a call has failed.

    So it costs nothing, and an argument that merely acts like the right type is never refused.
    """

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if not isinstance(error, RehydrateError):
                _check_types(function, args, kwargs)
            raise

    return checked


def _check_types(function: Callable[..., Any], args: Any, kwargs: Any) -> None:
    from typeguard import CollectionCheckStrategy, TypeCheckError, check_type

    signature = inspect.signature(function)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError:
        return  # Python's own message names a missing or unknown argument
    for name, value in given.items():
        wanted = signature.parameters[name].annotation
        if wanted in (bool, signature.empty):
            continue
        plain = value.tolist() if hasattr(value, "tolist") else value  # from numpy or pandas
        if get_origin(wanted) is Iterable and isinstance(plain, Sequence):
            wanted = types.GenericAlias(Sequence, get_args(wanted))  # so that its items are checked
        try:
            check_type(plain, wanted, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)
        except TypeCheckError:
            fault = f"{name} must be {_described(wanted)}, not {quoted(value)}"
            raise RehydrateError(f"In {function.__name__}, {fault}.") from None


def _described(wanted: Any) -> str:
    kind, parts = get_origin(wanted) or wanted, get_args(wanted)
    if kind in (types.UnionType, Union):
        return " or ".join(_described(part) for part in parts if part is not types.NoneType)
    if kind in (list, Sequence, Collection, Iterable):
        return f"a list in which each is {_described(*parts)}"
    return _IN_WORDS.get(kind) or f"a{'n' * (kind.__name__[0] in 'AEIOUaeiou')} {kind.__name__}"
