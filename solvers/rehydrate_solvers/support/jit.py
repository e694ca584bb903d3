"""Compiling kernels, and keeping the result wherever that can be done."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit(cache=True)`, which compiles afresh if the cache cannot be written or read.

    numba tries NUMBA_CACHE_DIR, the folder of the source, and then the user's cache folder.
    """

    def compile_on_first_call(function: Callable[..., Any]) -> Any:
        kernel = numba.njit(**options)(function)
        with contextlib.suppress(RuntimeError):  # no folder is writable
            kernel._cache = _Cache(function)
        return kernel

    return compile_on_first_call


class _Cache(FunctionCache):
    """Only ever saves time: a full disk or a damaged file is no reason to stop."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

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
