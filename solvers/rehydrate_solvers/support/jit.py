"""Compiling kernels, and keeping the result wherever that can be done."""

import contextlib
import enum
import functools
import hashlib
import inspect
import sys
import time
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic, register_jitable

from rehydrate_solvers.budget import Budget

_LIBRARIES = {"llvmlite", "numba", "numpy", *sys.stdlib_module_names}
_CONSTANTS = (int, float, str, bytes, enum.Enum, np.generic, np.dtype, numba.types.Type)


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit(cache=True)`, which compiles afresh if the cache cannot be written or read.

    numba tries NUMBA_CACHE_DIR, the folder of the source, and then the user's cache folder.
    A kernel may use functions and constants from other files: a change there compiles it again.
    """

    def compile_on_first_call(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(**options)(function)
        with contextlib.suppress(RuntimeError):  # no folder is writable
            compiled._cache = _Cache(function)
        return compiled

    return compile_on_first_call


# For code that allocates nothing, where reference counting (_nrt) would only cost time.
kernel = cached_njit(nogil=True, _nrt=False, error_model="numpy")
# For what only kernels call. `njit` would compile it anew for each constant that it is given.
helper = register_jitable(forceinline=True, _nrt=False, error_model="numpy")


@intrinsic
def count(typing: Any, bits: Any) -> Any:
    """How many bits are set. Like `lowest` and `highest`, it is for compiled code alone."""
    return numba.int64(numba.int64), lambda context, build, _, args: build.ctpop(args[0])


@intrinsic
def lowest(typing: Any, bits: Any) -> Any:
    """The lowest set bit, or 64 if there is none."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.cttz(args[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), emit


@intrinsic
def highest(typing: Any, bits: Any) -> Any:
    """The top set bit, or -1 if there is none."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        zeros = build.ctlz(args[0], context.get_constant(numba.boolean, False))
        return build.sub(context.get_constant(numba.int64, 63), zeros)

    return numba.int64(numba.int64), emit


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any) -> Any:
    """Start to bring the beginning of a row into the cache, and do not wait for it."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        kind, zero = signature.args[0], context.get_constant(numba.intp, 0)
        array = context.make_array(kind)(context, build, args[0])
        first = cgutils.get_item_pointer(context, build, kind, array, [args[1], zero])
        # To be read, to stay in every level of the cache, and data rather than code.
        given = [build.bitcast(first, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))]
        takes = ir.FunctionType(ir.VoidType(), [value.type for value in given])
        build.call(cgutils.get_or_insert_function(build.module, takes, "llvm.prefetch.p0"), given)
        return context.get_dummy_value()

    return numba.void(matrix, numba.intp), emit


class _CompileTimer(event.Listener):
    """Compiling happens once for an install, so no time limit counts it."""

    depth, began = 0, 0.0

    def on_start(self, _: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.began = time.perf_counter()

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        if not self.depth:
            Budget.seconds_compiling += time.perf_counter() - self.began


event.register("numba:compile", _CompileTimer())


class _Cache(FunctionCache):
    """Only ever saves time: a full disk or a damaged file is no reason to stop."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

    def _index_key(self, *arguments: Any) -> Any:
        """Asked at the first call, when every name that the kernel uses is defined."""
        used = repr(list(_ingredients(self._py_func, set())))
        return super()._index_key(*arguments), hashlib.sha256(used.encode()).hexdigest()

    def load_overload(self, *arguments: Any) -> Any:
        with contextlib.suppress(Exception):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(*arguments)


class _Files(IndexDataCacheFile):
    """numba lists a file before it writes it, under the first free number.

    So after a kill, or with two processes at once, its index can name the wrong code.
    """

    def save(self, key: Any, data: Any) -> None:
        name = self._data_name(int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:6]))
        self._save_data(name, data)
        listed = {}
        with contextlib.suppress(Exception):
            listed = self._load_index()
        self._save_index(listed | {key: name})


def _ingredients(thing: Any, seen: set[object]) -> Iterator[object]:
    """All that numba would compile in for `thing`, in a form that is the same in every process."""
    thing = getattr(thing, "__wrapped__", thing)  # of a jitted function or an intrinsic
    if isinstance(thing, types.FunctionType):
        if thing not in seen and str(thing.__module__).partition(".")[0] not in _LIBRARIES:
            seen.add(thing)
            yield _digest_of(thing.__code__.co_filename)
            yield from _ingredients((thing.__code__, *_used_by(thing)), seen)
    elif isinstance(thing, types.CodeType):
        yield thing.co_code
        yield from _ingredients(thing.co_consts, seen)
    elif isinstance(thing, tuple):
        yield from (list(_ingredients(part, seen)) for part in thing)
    elif isinstance(thing, np.ndarray):
        yield thing.dtype, thing.shape, hashlib.sha256(thing.tobytes()).digest()
    elif isinstance(thing, enum.EnumType):
        yield dict[str, object](thing.__members__)
    elif isinstance(thing, type):
        yield thing.__name__, getattr(thing, "_fields", ())  # a named tuple's layout
    elif isinstance(thing, _CONSTANTS):
        yield thing


def _used_by(function: types.FunctionType) -> Iterator[object]:
    """What its names stand for, also as attributes of modules, and the types of its arguments."""
    names = _names_in(function.__code__)
    spaces = [{**function.__globals__, **inspect.getclosurevars(function).nonlocals}]
    for space in spaces:  # it grows
        for value in (space[name] for name in names if name in space):
            if not isinstance(value, types.ModuleType):
                yield value
            elif value.__name__.partition(".")[0] not in _LIBRARIES and not any(
                vars(value) is known for known in spaces
            ):
                spaces.append(vars(value))
    yield from (function.__defaults__, *function.__annotations__.values())


def _names_in(code: types.CodeType) -> list[str]:
    inner = (part for part in code.co_consts if isinstance(part, types.CodeType))
    return [*code.co_names, *code.co_freevars, *(name for c in inner for name in _names_in(c))]


@functools.cache
def _digest_of(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest() if Path(file).is_file() else b""
